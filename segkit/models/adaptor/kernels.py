"""The sampler's inner loops. They check no index, so only `chain.py` calls them.

One move takes a label out of the counts, freezes the counts as a PCFG, fills its inside chart, draws
another label from it, and keeps one of the two by the Hastings test. `c` is the chain's `Arrays`.
They share one file because numba does not recompile a kernel when one that it calls changes in another.
"""

import numpy as np

from segkit.models.adaptor.layout import CACHE, CHOICE, CUT, LIST, PAIR, TEXT, Array, Arrays, Packed
from segkit.models.shared.jit import kernel

# Nothing here allocates, and without numba's runtime no call pays for counting references to the arrays.
entry = kernel(_nrt=False)
helper = kernel(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
at = np.uintp  # An index that numba need not test for a minus sign.

# Chart values are multiplied by 20 for each letter, so that a word of 200 letters does not underflow.
SCALE = 20.0 ** np.arange(210)
DRAW, COUNT, WORDS = range(3)  # Stages. Those after `WORDS` redraw the labels of one cache each.
FINISHED, PAUSED, FULL = range(3)


@helper
def _random(c: Arrays) -> float:
    """SplitMix64, uniform on [0, 1)."""
    state = c.state[0]
    state.random += np.uint64(0x9E3779B97F4A7C15)
    z = state.random
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@helper
def _shift(tables: Array, t: int, customers: int, occupied: int) -> None:
    while t:
        tables[at(t)].all_customers += customers
        tables[at(t)].all_tables += occupied
        t = tables[at(t)].parent


@helper
def _open(c: Arrays, t: int) -> None:
    """Hang an empty table on the lighter side of its string's tree."""
    tables, table = c.tables, c.tables[at(t)]
    slot = c.nodes[at(table.node)].slot
    table.parent = table.low = table.high = table.all_customers = table.all_tables = 0
    below, low = c.roots[table.string, slot], False
    while below:
        table.parent, above = below, tables[at(below)]
        low = tables[at(above.low)].all_tables <= tables[at(above.high)].all_tables
        below = above.low if low else above.high
    if not table.parent:
        c.roots[table.string, slot] = t
    elif low:
        tables[at(table.parent)].low = t
    else:
        tables[at(table.parent)].high = t


@helper
def _relink(c: Arrays, old: int, new: int) -> None:
    table = c.tables[at(old)]
    if not table.parent:
        c.roots[table.string, c.nodes[at(table.node)].slot] = new
    elif c.tables[at(table.parent)].low == old:
        c.tables[at(table.parent)].low = new
    else:
        c.tables[at(table.parent)].high = new


@helper
def _close(c: Arrays, t: int) -> None:
    """Take an empty table out of its tree, moving a leaf into its place."""
    tables, table, leaf = c.tables, c.tables[at(t)], t
    while tables[at(leaf)].low or tables[at(leaf)].high:
        leaf = max(tables[at(leaf)].low, tables[at(leaf)].high)
    _relink(c, leaf, 0)
    if leaf != t:
        moved = tables[at(leaf)]
        _shift(tables, moved.parent, -moved.customers, -1)
        _relink(c, t, leaf)
        moved.parent, moved.low, moved.high = table.parent, table.low, table.high
        moved.all_customers, moved.all_tables = table.all_customers, table.all_tables
        tables[at(moved.low)].parent = tables[at(moved.high)].parent = leaf
        _shift(tables, leaf, moved.customers, 1)


@helper
def _mass(c: Arrays, t: int, discount: float) -> float:
    return float(c.tables[at(t)].all_customers - discount * c.tables[at(t)].all_tables)


@helper
def _pick_table(c: Arrays, t: int, discount: float, u: float) -> int:
    while True:
        table = c.tables[at(t)]
        u -= table.customers - discount
        if u < 0 or not (table.low or table.high):
            return t
        low = _mass(c, table.low, discount)
        if u < low or not table.high:
            t = table.low
        else:
            t, u = table.high, u - low


@helper
def _fill(
    c: Arrays, corpus: Packed, x: int, position: int, w: int, i0: int, i1: int, j0: int, j1: int
) -> None:
    """Inside probabilities of node `x`, for starts `i0` to `i1` and ends `j0` to `j1`, in rows of `w`."""
    node, chart, rules, strings = c.nodes[at(x)], c.chart, c.rules, corpus.strings
    kind, shortest, longest, slot = node.kind, node.shortest, node.longest, node.slot
    node.share = share = 1.0 / (node.count + node.prior)
    own, i0, i1 = x * w * w, max(i0, j0 - longest), min(i1, j1 - shortest)
    if kind == CACHE:
        discount, inner = node.discount, node.left * w * w
        node.fresh = fresh = (node.tables * discount + node.prior) * share
        for i in range(i0, i1 + 1):
            row = corpus.rows[at(position + i)] - i - 1
            for j in range(max(i + shortest, j0), min(i + longest, j1) + 1):
                cached = (
                    _mass(c, c.roots[at(strings[at(row + j)]), at(slot)], discount) * share * SCALE[at(j - i)]
                )
                chart[at(own + i * w + j)] = cached + fresh * chart[at(inner + i * w + j)]
    elif kind == TEXT:
        for i in range(i0, i1 + 1):
            row = corpus.rows[at(position + i)] - i - 1
            for j in range(max(i + shortest, j0), min(i + longest, j1) + 1):
                string, value = strings[at(row + j)], 0.0
                if string < corpus.spelled.shape[1] and corpus.spelled[slot, string]:
                    rule = rules[at(corpus.spelled[slot, string] - 1)]
                    rule.frozen = rule.count + rule.prior
                    value = rule.frozen * share * SCALE[at(j - i)]
                chart[at(own + i * w + j)] = value
    elif kind == CHOICE:
        for r in range(node.first_rule, node.end_rule):
            rules[at(r)].frozen = rules[at(r)].count + rules[at(r)].prior
        for i in range(i0, i1 + 1):
            for j in range(max(i + shortest, j0), min(i + longest, j1) + 1):
                value = 0.0
                for r in range(node.first_rule, node.end_rule):
                    value += rules[at(r)].frozen * _cell(c, rules[at(r)].child, w, i, j)
                chart[at(own + i * w + j)] = value * share
    else:
        left, right = _halves(c, x)
        stop, go = 0.0, 1.0
        if kind == LIST:
            for r in range(node.first_rule, node.end_rule):
                rules[at(r)].frozen = rules[at(r)].count + rules[at(r)].prior
            stop, go = (
                rules[at(node.first_rule)].frozen * share,
                rules[at(node.first_rule + 1)].frozen * share,
            )
        left_min, left_max = c.nodes[at(left)].shortest, c.nodes[at(left)].longest
        right_min, right_max = c.nodes[at(right)].shortest, c.nodes[at(right)].longest
        single, single_max = node.left * w * w, c.nodes[at(node.left)].longest * (kind == LIST)
        for i in range(i1, i0 - 1, -1):
            row = (left * w + i) * w
            for j in range(max(i + shortest, j0), min(i + longest, j1) + 1):
                value, column = 0.0, right * w * w + j
                for k in range(max(i + left_min, j - right_max), min(i + left_max, j - right_min) + 1):
                    value += chart[at(row + k)] * chart[at(column + k * w)]
                alone = chart[at(single + i * w + j)] if j - i <= single_max else 0.0
                chart[at(own + i * w + j)] = go * value + stop * alone


@helper
def _halves(c: Arrays, x: int) -> tuple[int, int]:
    node = c.nodes[at(x)]
    if node.kind == PAIR:
        return node.left, node.right
    return (x, node.left) if node.leftward else (node.left, x)


@helper
def _cell(c: Arrays, x: int, w: int, i: int, j: int) -> float:
    fits = c.nodes[at(x)].shortest <= j - i <= c.nodes[at(x)].longest
    return float(c.chart[at((x * w + i) * w + j)]) if fits else 0.0


@helper
def _inside(c: Arrays, corpus: Packed, root: int, position: int, n: int) -> bool:
    """Fill the chart for `n` letters, and say whether `root` can spell them."""
    s = c.nodes[at(root)].first_step
    while s < c.nodes[at(root)].end_step:
        loop = c.steps[s].loop
        for span in range(n * n if loop else 1):
            for step in c.steps[s : s + max(loop, 1)]:
                i0, i1, j0, j1 = step.first, step.last, n - step.far, n - step.near
                if loop:
                    i0 = i1 = n - 1 - span // n
                    j0 = j1 = span % n + 1
                c.nodes[at(step.node)].leftward = step.leftward
                _fill(c, corpus, step.node, position, n + 1, i0, i1, j0, j1)
        s += max(loop, 1)
    return _cell(c, root, n + 1, 0, n) > 0


@helper
def _pick_rule(c: Arrays, x: int, w: int, i: int, j: int, u: float) -> int:
    node, picked = c.nodes[at(x)], 0
    for r in range(node.first_rule, node.end_rule):
        rule = c.rules[at(r)]
        p = rule.frozen * node.share * _cell(c, rule.child, w, i, j)
        if p > 0 and u >= 0:
            picked, u = r, u - p
    return picked


@helper
def _pick_middle(c: Arrays, x: int, w: int, i: int, j: int, u: float) -> int:
    """Where the two halves of a pair or a list meet, or 0 for a list of one."""
    node, middle, (left, right) = c.nodes[at(x)], 0, _halves(c, x)
    if node.kind == LIST:
        u -= c.rules[at(node.first_rule)].frozen * node.share * _cell(c, node.left, w, i, j)
        u /= c.rules[at(node.first_rule + 1)].frozen * node.share
    a, b = c.nodes[at(left)], c.nodes[at(right)]
    k, last = max(i + a.shortest, j - b.longest), min(i + a.longest, j - b.shortest)
    while u >= 0 and k <= last:
        p = c.chart[at((left * w + i) * w + k)] * c.chart[at((right * w + k) * w + j)]
        middle, u, k = k if p > 0 else middle, u - p, k + 1
    return middle


@helper
def _draw(c: Arrays, corpus: Packed, root: int, position: int, n: int) -> int:
    """Sample a label from the chart, top down. Its new tables have no customers yet."""
    state, items, tables, stack, w = c.state[0], c.items, c.tables, c.stack, n + 1
    owner = waiting = offset = tail = i = 0
    stack[0], stack[1], depth = root, n, 2
    while depth:
        depth -= 2
        x, j = stack[at(depth)], stack[at(depth + 1)]
        node, u = c.nodes[at(x)], _random(c) * c.chart[at((x * w + i) * w + j)]
        start, string = i, corpus.strings[at(corpus.rows[at(position + i)] + j - i - 1)]
        if node.kind == TEXT:
            choice, i = corpus.spelled[at(node.slot), at(string)] - 1, j
        elif node.kind == CACHE:
            top, u = c.roots[at(string), at(node.slot)], u / (node.share * SCALE[at(j - i)])
            if u < _mass(c, top, node.discount) or not _cell(c, node.left, w, i, j):
                choice = _pick_table(c, top, node.discount, u)
            else:
                choice, table = state.free_table, tables[at(state.free_table)]
                state.free_table, state.free_tables = table.next, state.free_tables - 1
                table.node, table.string, table.position, table.length = x, string, position + i, j - i
                table.next, waiting = waiting, choice
            tables[at(choice)].frozen, i = tables[at(choice)].customers, j
        elif node.kind == CHOICE:
            choice = _pick_rule(c, x, w, i, j, u)
            stack[at(depth)], depth = c.rules[at(choice)].child, depth + 2
        else:
            middle, (left, right) = _pick_middle(c, x, w, i, j, u), _halves(c, x)
            choice = node.first_rule + (middle > 0)
            stack[at(depth)], stack[at(depth + 2)] = right if middle else node.left, left
            stack[at(depth + 3)], depth = middle, depth + (4 if middle else 2)
        if node.kind != PAIR:
            items[at(tail)].next = tail = state.free_item
            item = items[at(tail)]
            state.free_item, state.free_items = item.next, state.free_items - 1
            item.node, item.choice, item.start, item.end, item.next = x, choice, start - offset, j - offset, 0
        if not depth:  # This label is whole. Item 0 and table 0 serve as the places to hang it from.
            tables[at(owner)].label, tail = items[0].next, 0
            if waiting:
                owner, table = waiting, tables[at(waiting)]
                waiting, offset, i = table.next, table.position - position, table.position - position
                stack[0], stack[1], depth = c.nodes[at(table.node)].left, offset + table.length, 2
    return int(tables[0].label)


@helper
def _discard(c: Arrays, label: int, waiting: int) -> None:
    """Free an uncounted label, or a `waiting` table, with the empty tables below it."""
    state = c.state[0]
    while label or waiting:
        if not label:
            t, table = waiting, c.tables[at(waiting)]
            label, waiting = table.label, table.next
            table.next, state.free_table, state.free_tables = state.free_table, t, state.free_tables + 1
        item = c.items[at(label)]
        if c.nodes[at(item.node)].kind == CACHE:
            table = c.tables[at(item.choice)]
            if not table.customers and table.length:  # A table that the label uses twice is freed once.
                table.length, table.next, waiting = 0, waiting, item.choice
        state.free_item, item.next, label = label, state.free_item, item.next
        state.free_items += 1


@helper
def _remove(c: Arrays, label: int) -> None:
    """Take a label out of the counts. A table that empties keeps its own label, which goes out too."""
    waiting = 0
    while label or waiting:
        if not label:
            label, waiting = c.tables[at(waiting)].label, c.tables[at(waiting)].next
        item = c.items[at(label)]
        node, label = c.nodes[at(item.node)], item.next
        node.count -= 1
        if node.kind != CACHE:
            c.rules[at(item.choice)].count -= 1
            continue
        table = c.tables[at(item.choice)]
        table.customers = table.frozen = table.customers - 1
        _shift(c.tables, item.choice, -1, 0 if table.customers else -1)
        if not table.customers:
            _close(c, item.choice)
            node.tables -= 1
            table.next, waiting = waiting, item.choice


@helper
def _add(c: Arrays, label: int, position: int, w: int, join: bool) -> float:
    """Count a label in, and return its true probability divided by the chance of its being proposed.

    The frozen PCFG cannot seat both halves of `papa` at one new table. So with `join`, a table about to be
    opened may give way to one that this label has just opened, and the ratio allows for that either way.
    With `w` of 0 there is no chart, and the ratio means nothing.
    """
    tables, above, below, waiting, opened, base = c.tables, 1.0, 1.0, 0, 0, position
    while label or waiting:
        if not label:
            table = tables[at(waiting)]
            label, base, waiting = table.label, table.position, table.next
        item = c.items[at(label)]
        node, label = c.nodes[at(item.node)], item.next
        below *= (node.count + node.prior) * node.share
        node.count += 1
        if above > 1e100 or below > 1e100:
            above, below = above / below, 1.0
        if node.kind != CACHE:
            rule = c.rules[at(item.choice)]
            above, below = above * (rule.count + rule.prior), below * rule.frozen
            rule.count += 1
            continue
        table, discount = tables[at(item.choice)], node.discount
        if table.frozen:
            above, below = above * (table.customers - discount), below * (table.frozen - discount)
        else:
            new, twins, t = node.tables * discount + node.prior, 0.0, opened
            while t:
                if tables[at(t)].string == table.string and tables[at(t)].node == item.node:
                    twins += tables[at(t)].customers - discount
                t = tables[at(t)].opened
            if twins and w:
                i = base + item.start - position
                inner = _cell(c, node.left, w, i, i + table.length) / SCALE[table.length]
                u, t = _random(c) * (twins + new * inner) if join else twins, opened
                if u < twins:
                    table.next = 0
                    _discard(c, 0, item.choice)
                    while t and u >= 0:
                        if tables[at(t)].string == table.string and tables[at(t)].node == item.node:
                            item.choice, u = t, u - (tables[at(t)].customers - discount)
                        t = tables[at(t)].opened
                    table = tables[at(item.choice)]
                new += twins / inner
            above, below = above * new * node.share, below * node.fresh
        first = not table.customers
        if first:
            _open(c, item.choice)
            node.tables += 1
            table.position, table.next, table.opened = base + item.start, waiting, opened
            waiting = opened = item.choice
        table.customers += 1
        _shift(tables, item.choice, 1, 1 if first else 0)
    return above / below


@helper
def _move(c: Arrays, corpus: Packed, old: int, root: int, position: int, n: int) -> int:
    """One Metropolis-Hastings move. Returns the label that is counted in afterwards."""
    _remove(c, old)
    parsed = _inside(c, corpus, root, position, n)
    before = _add(c, old, position, n + 1, False)
    if not parsed:
        return old
    _remove(c, old)
    new = _draw(c, corpus, root, position, n)
    if _random(c) * before > _add(c, new, position, n + 1, True):
        _remove(c, new)
        _add(c, old, position, 0, False)
        old, new = new, old
    _discard(c, old, 0)
    return new


@helper
def _has_room(c: Arrays, n: int) -> bool:
    """A parse has under `2 * n` spans, and no node is over one span twice."""
    state = c.state[0]
    return bool(state.free_items > 2 * n * len(c.nodes) and state.free_tables > 2 * n * c.roots.shape[1])


@entry
def sweep(c: Arrays, corpus: Packed, root: int, relabelled: Array, budget: int) -> int:
    """Carry on with the current sweep until it ends, `budget` is spent or the arrays have to grow.

    Before the first sweep, every parse is drawn from the prior, and only then are they counted.
    """
    state, queue = c.state[0], c.queue
    while budget > 0:
        if state.left < 0:
            state.left = 0
            for k in range(len(c.labels) if state.stage <= WORDS else len(c.tables)):
                table = c.tables[k if state.stage > WORDS else 0]
                if state.stage <= WORDS or (
                    table.customers and table.node == relabelled[state.stage - WORDS - 1]
                ):
                    queue[state.left] = k
                    state.left += 1
        if not state.left:
            state.stage, state.left = state.stage + 1, -1
            if state.stage > WORDS + len(relabelled):
                state.stage = WORDS
                return FINISHED
            continue
        pick = int(_random(c) * state.left)
        k = queue[pick]
        if state.stage <= WORDS:
            label, x, position = c.labels[k], root, corpus.bounds[k]
            n = corpus.bounds[k + 1] - position
        else:
            table = c.tables[at(k)]
            label, x = table.label, c.nodes[at(table.node)].left
            position, n = table.position, table.length
        if not _has_room(c, n):
            return FULL
        state.left -= 1
        queue[pick] = queue[state.left]
        budget -= 200 + n * n * n
        if state.stage == DRAW:
            label = _draw(c, corpus, x, position, n) if _inside(c, corpus, x, position, n) else 0
        elif state.stage == COUNT:
            _add(c, label, position, 0, False)
        elif label:
            label = _move(c, corpus, label, x, position, n)
        if state.stage <= WORDS:
            c.labels[k] = label
        else:
            c.tables[at(k)].label = label
    return PAUSED


@helper
def _tally(c: Arrays, label: int, base: int, votes: Array) -> None:
    """Vote for where a word's morphs begin. A morph is a node with a role that is inside no other such."""
    stack, depth, covered = c.stack, 0, base
    while label or depth:
        if not label:
            depth -= 2
            label, base = stack[depth], stack[depth + 1]
            continue
        item = c.items[at(label)]
        node, label, start, end = c.nodes[at(item.node)], item.next, base + item.start, base + item.end
        if start >= covered and node.role:
            votes[start, CUT] += start > covered
            votes[end, CUT] += 1
            for letter in range(start, end):
                votes[letter, node.role] += 1
            covered = end
        elif start >= covered and node.kind == CACHE:
            stack[depth], stack[depth + 1] = label, base
            label, base, depth = c.tables[at(item.choice)].label, start, depth + 2


@entry
def tally(c: Arrays, corpus: Packed, votes: Array) -> None:
    """Add the votes of every word's present parse. Word `k` is moved along by `k`, to give its end a row."""
    for k in range(len(c.labels)):
        _tally(c, c.labels[k], corpus.bounds[k] + k, votes)


@entry
def parse(c: Arrays, corpus: Packed, root: int, seeds: Array, draws: int, votes: Array) -> None:
    """Vote on new words with parses drawn from the frozen grammar, which they leave as it was."""
    for k in range(len(seeds)):
        position = corpus.bounds[k]
        n = corpus.bounds[k + 1] - position
        c.state[0].random = seeds[k]
        if _inside(c, corpus, root, position, n):
            for _ in range(draws):
                label = _draw(c, corpus, root, position, n)
                _tally(c, label, position + k, votes)
                _discard(c, label, 0)


@entry
def forget(c: Arrays, k: int) -> None:
    """Remove the parse of word `k` for good."""
    _remove(c, c.labels[k])
    _discard(c, c.labels[k], 0)
    c.labels[k] = 0
