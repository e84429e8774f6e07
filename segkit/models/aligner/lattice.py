"""All analyses of one word at once: a lattice over (the items placed so far, the position reached).

An item is the stem or one of the word's units. A unit with no morph is placed without using a letter.
"""

import numpy as np

from segkit.models.aligner.counts import (
    set_out,
    tally,
    uniform,
)
from segkit.models.aligner.records import (
    BEAM,
    CANDIDATES,
    LIKELY_STEM,
    LONGEST,
    NO,
    NONE,
    STEM,
    YES,
    Array,
    Record,
    compiled,
    inner,
    int64,
)
from segkit.models.aligner.weights import (
    SCALE,
    affix_weight,
    precedes,
    prefixed,
    presence,
    stem_weight,
)

NEGLIGIBLE = 1e-4  # Orders this much less likely than the best are left out.
_DRAWS = 12


@inner
def list_items(model: Record, table: Array, units: Array, word: Record, scratch: Record) -> None:
    """Note the word's items, their weights when empty, and the probability of each order of two."""
    scratch.size, scratch.items[0], scratch.empty[0] = 1, STEM, 0.0
    for k in range(word.size):
        a, number = scratch.size, int64(word.units[k])
        empty, overt = presence(model, units[number])
        if overt < model.unheard * empty and not (
            word.approved or units[number].heavy or units[number].optional
        ):
            continue
        scratch.size, scratch.items[a] = a + 1, number
        scratch.empty[a] = empty / overt
        left = prefixed(model, units[number])
        scratch.before[a, 0], scratch.before[0, a] = left, 1 - left
        for b in range(1, a):
            apart, reverse = left * scratch.before[0, b], (1 - left) * scratch.before[b, 0]
            inside = precedes(model, table, units, number, scratch.items[b])
            scratch.before[a, b] = apart + (1 - apart - reverse) * inside
            scratch.before[b, a] = 1 - scratch.before[a, b]


@inner
def build_orders(model: Record, scratch: Record, beam: int, negligible: float) -> None:
    """Keep, for each number of items placed, the `beam` likeliest sets. That bounds a long bundle's cost.

    An arc that places an item pays for its standing before all the items still to come.
    """
    scratch.masks[0], scratch.masses[0], scratch.states, scratch.arcs = 0, 1.0, 1, 0
    layer = 0
    for _ in range(scratch.size):
        first, first_arc, last = scratch.states, scratch.arcs, scratch.states
        for state in range(layer, first):
            mask = scratch.masks[state]
            for item in range(scratch.size):
                if mask >> item & 1:
                    continue
                weight = 1.0
                for other in range(scratch.size):
                    if other != item and not mask >> other & 1:
                        weight *= scratch.before[item, other]
                target = first
                while target < last and scratch.masks[target] != mask | 1 << item:
                    target += 1
                if target == last:
                    scratch.masks[last], scratch.masses[last] = mask | 1 << item, 0.0
                    last += 1
                scratch.masses[target] += scratch.masses[state] * weight
                scratch.arc[scratch.arcs, 0], scratch.arc[scratch.arcs, 1], scratch.arc[scratch.arcs, 2] = (
                    state,
                    target,
                    item,
                )
                scratch.arc_weights[scratch.arcs] = weight
                scratch.arcs += 1
        _prune(model, scratch, first, last, first_arc, beam, negligible)
        layer = first


@inner
def _prune(
    model: Record, scratch: Record, first: int, last: int, first_arc: int, beam: int, negligible: float
) -> None:
    best = 0.0
    for state in range(first, last):
        best = max(best, scratch.masses[state])
        scratch.renamed[state] = NONE
        if last - first > beam:  # Equally likely sets take turns.
            scratch.masses[state] *= 1 + 1e-9 * uniform(model)
    for _ in range(min(beam, last - first)):
        chosen, mass = NONE, negligible * best
        for state in range(first, last):
            if scratch.renamed[state] == NONE and scratch.masses[state] > mass:
                chosen, mass = state, scratch.masses[state]
        if chosen == NONE:
            break
        scratch.renamed[chosen] = 0
    for state in range(first, last):
        if scratch.renamed[state] != NONE:
            scratch.renamed[state] = scratch.states
            scratch.masks[scratch.states], scratch.masses[scratch.states] = (
                scratch.masks[state],
                scratch.masses[state] / best,
            )
            scratch.states += 1
    kept = first_arc
    for arc in range(first_arc, scratch.arcs):
        source, target, weight = (
            scratch.arc[arc, 0],
            scratch.renamed[scratch.arc[arc, 1]],
            scratch.arc_weights[arc] / best,
        )
        if target != NONE and scratch.masses[source] * weight > negligible:
            scratch.arc[kept, 0], scratch.arc[kept, 1], scratch.arc[kept, 2] = (
                source,
                target,
                scratch.arc[arc, 2],
            )
            scratch.arc_weights[kept] = weight
            kept += 1
    scratch.arcs = kept


@inner
def _memo_row(scratch: Record, width: int, item: int, side: int, start: int) -> int:
    """Where the weights of an item's morphs that begin at `start` are kept, less one for length 1."""
    if item == 0:
        return start * width - 1
    return width * width + ((2 * item - 2 + side) * width + start) * LONGEST - 1


@inner
def _thin(forward: Array, row: int, width: int, beam: float) -> None:
    """Drop a position that is far less likely than a later one, or whose last letters cost very much."""
    bar = 0.0
    for at in range(row + width - 1, row - 1, -1):
        bar = max(bar / SCALE, forward[at] * beam)
        if forward[at] < bar:
            forward[at] = 0.0
    bar = 0.0
    for at in range(row, row + width):
        bar = max(bar / 3, forward[at] * beam * 1e-3)
        if forward[at] < bar:
            forward[at] = 0.0


@inner
def fill(
    model: Record, table: Array, text: Array, units: Array, word: Record, scratch: Record, held: bool
) -> float:
    """The forward pass. Returns the weight of all paths, or if `held`, of those with the scratch's cuts."""
    length = int64(word.length)
    width, forward, memo = length + 1, scratch.forward, scratch.memo
    for at in range(scratch.states * width):
        forward[at] = 0.0
    forward[0], thinned = 1.0, 0
    for arc in range(scratch.arcs):
        source, target, item = (
            scratch.arc[arc, 0] * width,
            scratch.arc[arc, 1] * width,
            int64(scratch.arc[arc, 2]),
        )
        side, final = scratch.masks[scratch.arc[arc, 0]] & 1, scratch.arc[arc, 1] == scratch.states - 1
        if source != thinned:
            _thin(forward, source, width, model.beam)
            thinned = source
        for start in range(width):
            mass = forward[source + start] * scratch.arc_weights[arc]
            if mass == 0:
                continue
            forward[target + start] += mass * scratch.empty[item]
            shortest = max(length - start, 1) if final else 1
            longest = min(length - start - (1 - side), LONGEST) if item else length - start
            if held:
                shortest, longest = (
                    max(shortest, scratch.next_cut[start] - start),
                    min(longest, scratch.next_cut[start] - start),
                )
            row = _memo_row(scratch, width, item, side, start)
            for size in range(shortest, longest + 1):
                if memo[row + size] < 0:
                    at = word.start + start
                    if item:
                        weight = affix_weight(
                            model, table, text, units, word, scratch.items[item], side, at, at + size
                        )
                    else:
                        weight = stem_weight(model, table, text, word, scratch, at, at + size)
                    pin = scratch.pins[start] if held else NONE
                    if pin != NONE and max(pin, STEM) != scratch.items[item]:
                        weight *= 0.05 if pin == LIKELY_STEM else 1e-12
                    memo[row + size] = weight
                forward[target + start + size] += mass * memo[row + size]
    return forward[scratch.states * width - 1]


@inner
def draw(model: Record, word: Record, scratch: Record, held: bool, sharpness: float, path: Record) -> None:
    """Walk back through the filled lattice. Sharpness 1 samples a path, and 0 takes the heaviest steps."""
    width = word.length + 1
    state, end, last, size = scratch.states - 1, int64(word.length), scratch.arcs, 0
    while state:
        total, chosen, begins = 0.0, 0, 0
        for arc in range(last - 1, -1, -1):
            if scratch.arc[arc, 1] != state:
                continue
            source, item = scratch.arc[arc, 0], int64(scratch.arc[arc, 2])
            for start in range(max(0, end - LONGEST) if item else 0, end + 1):
                mass = scratch.forward[source * width + start] * scratch.arc_weights[arc]
                if mass == 0 or (held and start < end and scratch.next_cut[start] != end):
                    continue
                row = _memo_row(scratch, width, item, scratch.masks[source] & 1, start)
                mass *= scratch.memo[row + end - start] if start < end else scratch.empty[item]
                if mass <= 0:
                    continue
                if sharpness == 0:
                    taken, total = mass > total, max(mass, total)
                else:
                    mass = mass if sharpness == 1 else mass**sharpness
                    total += mass
                    taken = uniform(model) * total <= mass
                if taken:
                    chosen, begins = arc, start
        if begins < end:
            path.units[size], path.ends[size] = scratch.items[scratch.arc[chosen, 2]], end
            size += 1
        state, end, last = int64(scratch.arc[chosen, 0]), begins, chosen
    path.size = size
    for a in range(size // 2):
        b = size - 1 - a
        path.units[a], path.units[b] = path.units[b], path.units[a]
        path.ends[a], path.ends[b] = path.ends[b], path.ends[a]


@inner
def hold(word: Record, path: Record, scratch: Record) -> int:
    """Note a path's cuts on the scratch, and return a signature of them."""
    for at in range(word.length + 1):
        scratch.next_cut[at], scratch.pins[at] = NONE, NONE
    start, signature = 0, 1
    for piece in range(path.size):
        scratch.next_cut[start] = path.ends[piece]
        scratch.pins[start] = word.pins[piece] if word.approved else NONE
        start = int64(path.ends[piece])
        signature = signature * 0x2545F4914F6CDD1D + start
    return signature


@inner
def open_lattice(
    model: Record, table: Array, text: Array, units: Array, word: Record, scratch: Record
) -> float:
    """Fill the lattice of a word that is out of the counts. An approved word keeps its cuts."""
    list_items(model, table, units, word, scratch)
    build_orders(model, scratch, BEAM if word.size < 12 else 4, 0.0 if word.approved else NEGLIGIBLE)
    for at in range(_memo_row(scratch, word.length + 1, scratch.size, int64(0), int64(0)) + 1):
        scratch.memo[at] = -1.0
    if word.approved:
        hold(word, word.path, scratch)
    return fill(model, table, text, units, word, scratch, word.approved)


@inner
def resample(
    model: Record, table: Array, text: Array, units: Array, word: Record, scratch: Record, sharpness: float
) -> bool:
    """Give the word a new path. Returns whether it has one that can be counted."""
    if word.size == 0 and not word.approved:
        word.path.size, word.path.units[0], word.path.ends[0] = 1, STEM, word.length
    elif 0 < open_lattice(model, table, text, units, word, scratch) < np.inf:
        draw(model, word, scratch, word.approved, sharpness, word.path)
    else:
        return False
    return True


@compiled
def sweep(
    models: Array,
    table: Array,
    text: Array,
    units: Array,
    words: Array,
    scratches: Array,
    chosen: Array,
    sharpness: float,
) -> None:
    """Analyse each chosen word anew, in the light of all the others."""
    model, scratch = models[0], scratches[0]
    for number in chosen:
        word = words[number]
        if word.seated:
            tally(model, table, text, units, word, scratch, YES)
        set_out(table, text, words, word, scratch)
        if resample(model, table, text, units, word, scratch, sharpness):
            tally(model, table, text, units, word, scratch, YES)


@inner
def copy_path(source: Record, target: Record) -> None:
    target.size = source.size
    for piece in range(source.size):
        target.units[piece], target.ends[piece] = source.units[piece], source.ends[piece]


@compiled
def decode(
    models: Array,
    table: Array,
    text: Array,
    units: Array,
    words: Array,
    scratches: Array,
    chosen: Array,
    say: float,
    found: Array,
    totals: Array,
) -> None:
    """Add each chosen word's likeliest sets of cuts, with their shares of its weight, to its row of `found`.

    A word's own counts are left out, and the counts are afterwards as they were.
    """
    model, scratch = models[0], scratches[0]
    for row in range(len(chosen)):
        word = words[chosen[row]]
        seated, approved = word.seated, word.approved
        if seated:
            tally(model, table, text, units, word, scratch, YES)
        word.approved = False
        model.random = np.uint64(text[word.start + word.length - 1].hash)  # No word depends on its batch.
        set_out(table, text, words, word, scratch)
        total = open_lattice(model, table, text, units, word, scratch)
        if 0 < total < np.inf:
            orders = 1.0
            for item in range(1, scratch.size):
                orders *= presence(model, units[scratch.items[item]])[1]
            totals[row] += total * orders
            _gather(model, table, text, units, word, scratch, total / say, found[row])
        word.approved = approved
        if seated:
            scratch.match[2] = NONE
            tally(model, table, text, units, word, scratch, YES)


@inner
def _gather(
    model: Record,
    table: Array,
    text: Array,
    units: Array,
    word: Record,
    scratch: Record,
    total: float,
    found: Array,
) -> None:
    drawn = 0
    for attempt in range(_DRAWS if word.size else 1):
        if drawn < CANDIDATES:
            # Flattened weights bring up runners-up even when one analysis has nearly all the weight.
            draw(
                model,
                word,
                scratch,
                NO,
                0.0 if attempt == 0 else 1.0 if attempt < 6 else 0.4,
                scratch.drawn[drawn],
            )
            scratch.signatures[drawn] = hold(word, scratch.drawn[drawn], scratch)
            new = True
            for earlier in range(drawn):
                new &= scratch.signatures[earlier] != scratch.signatures[drawn]
            drawn += new
    for k in range(drawn):
        signature = hold(word, scratch.drawn[k], scratch)
        share = fill(model, table, text, units, word, scratch, YES) / total
        slot = found[0]
        for other in found:
            if other.signature == signature or (slot.signature != signature and other.share < slot.share):
                slot = other
        if slot.signature != signature:
            if slot.share >= share:
                continue
            slot.signature, slot.share, slot.best = signature, 0.0, 0.0
        slot.share += share
        if share > slot.best:
            slot.best = share
            draw(model, word, scratch, YES, 0.0, slot.path)
