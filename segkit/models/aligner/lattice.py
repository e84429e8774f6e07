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
    NONE,
    STEM,
    Array,
    Record,
    boolean,
    compiled,
    inner,
    int64,
)
from segkit.models.aligner.weights import SCALE, affix_weight, precedes, prefixed, presence, stem_weight

NEGLIGIBLE = 1e-4  # Orders this much less likely than the best are left out.
_DRAWS = 12


@inner
def list_items(model: Record, table: Array, units: Array, word: Record, desk: Record) -> None:
    """Note the word's items, their weights when empty, and the probability of each order of two."""
    desk.size, desk.items[0], desk.empty[0] = word.size + 1, STEM, 0.0
    for a in range(1, desk.size):
        number = desk.items[a] = int64(word.units[a - 1])
        empty, overt = presence(model, units[number])
        desk.empty[a] = empty / overt
        left = prefixed(model, units[number])
        desk.before[a, 0], desk.before[0, a] = left, 1 - left
        for b in range(1, a):
            apart, reverse = left * desk.before[0, b], (1 - left) * desk.before[b, 0]
            inside = precedes(model, table, units, number, desk.items[b])
            desk.before[a, b] = apart + (1 - apart - reverse) * inside
            desk.before[b, a] = 1 - desk.before[a, b]


@inner
def build_orders(model: Record, desk: Record, beam: int, negligible: float) -> None:
    """Keep, for each number of items placed, the `beam` likeliest sets. That bounds a long bundle's cost.

    An arc that places an item pays for its standing before all the items still to come.
    """
    desk.masks[0], desk.masses[0], desk.states, desk.arcs = 0, 1.0, 1, 0
    layer = 0
    for _ in range(desk.size):
        first, first_arc, last = desk.states, desk.arcs, desk.states
        for state in range(layer, first):
            mask = desk.masks[state]
            for item in range(desk.size):
                if mask >> item & 1:
                    continue
                weight = 1.0
                for other in range(desk.size):
                    if other != item and not mask >> other & 1:
                        weight *= desk.before[item, other]
                target = first
                while target < last and desk.masks[target] != mask | 1 << item:
                    target += 1
                if target == last:
                    desk.masks[last], desk.masses[last] = mask | 1 << item, 0.0
                    last += 1
                desk.masses[target] += desk.masses[state] * weight
                desk.arc[desk.arcs, 0], desk.arc[desk.arcs, 1], desk.arc[desk.arcs, 2] = state, target, item
                desk.arc_weights[desk.arcs] = weight
                desk.arcs += 1
        _prune(model, desk, first, last, first_arc, beam, negligible)
        layer = first


@inner
def _prune(
    model: Record, desk: Record, first: int, last: int, first_arc: int, beam: int, negligible: float
) -> None:
    best = 0.0
    for state in range(first, last):
        best = max(best, desk.masses[state])
        desk.renamed[state] = NONE
        if last - first > beam:  # Equally likely sets take turns.
            desk.masses[state] *= 1 + 1e-9 * uniform(model)
    for _ in range(min(beam, last - first)):
        chosen, mass = NONE, negligible * best
        for state in range(first, last):
            if desk.renamed[state] == NONE and desk.masses[state] > mass:
                chosen, mass = state, desk.masses[state]
        if chosen == NONE:
            break
        desk.renamed[chosen] = 0
    for state in range(first, last):
        if desk.renamed[state] != NONE:
            desk.renamed[state] = desk.states
            desk.masks[desk.states], desk.masses[desk.states] = desk.masks[state], desk.masses[state] / best
            desk.states += 1
    kept = first_arc
    for arc in range(first_arc, desk.arcs):
        source, target, weight = (
            desk.arc[arc, 0],
            desk.renamed[desk.arc[arc, 1]],
            desk.arc_weights[arc] / best,
        )
        if target != NONE and desk.masses[source] * weight > negligible:
            desk.arc[kept, 0], desk.arc[kept, 1], desk.arc[kept, 2] = source, target, desk.arc[arc, 2]
            desk.arc_weights[kept] = weight
            kept += 1
    desk.arcs = kept


@inner
def _memo_row(desk: Record, width: int, item: int, side: int, start: int) -> int:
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
    model: Record, table: Array, text: Array, units: Array, word: Record, desk: Record, held: bool
) -> float:
    """The forward pass. Returns the weight of all paths, or if `held`, of those with the desk's cuts."""
    length = int64(word.length)
    width, forward, memo = length + 1, desk.forward, desk.memo
    for at in range(desk.states * width):
        forward[at] = 0.0
    forward[0], thinned = 1.0, 0
    for arc in range(desk.arcs):
        source, target, item = desk.arc[arc, 0] * width, desk.arc[arc, 1] * width, int64(desk.arc[arc, 2])
        side, final = desk.masks[desk.arc[arc, 0]] & 1, desk.arc[arc, 1] == desk.states - 1
        if source != thinned:
            _thin(forward, source, width, model.beam)
            thinned = source
        for start in range(width):
            mass = forward[source + start] * desk.arc_weights[arc]
            if mass == 0:
                continue
            forward[target + start] += mass * desk.empty[item]
            shortest = max(length - start, 1) if final else 1
            longest = min(length - start - (1 - side), LONGEST) if item else length - start
            if held:
                shortest, longest = (
                    max(shortest, desk.next_cut[start] - start),
                    min(longest, desk.next_cut[start] - start),
                )
            row = _memo_row(desk, width, item, side, start)
            for size in range(shortest, longest + 1):
                if memo[row + size] < 0:
                    at = word.start + start
                    if item:
                        weight = affix_weight(
                            model, table, text, units, word, desk.items[item], side, at, at + size
                        )
                    else:
                        weight = stem_weight(model, table, text, word, desk, at, at + size)
                    pin = desk.pins[start] if held else NONE
                    if pin != NONE and max(pin, STEM) != desk.items[item]:
                        weight *= 0.05 if pin == LIKELY_STEM else 1e-12
                    memo[row + size] = weight
                forward[target + start + size] += mass * memo[row + size]
    return forward[desk.states * width - 1]


@inner
def draw(model: Record, word: Record, desk: Record, held: bool, sharpness: float, path: Record) -> None:
    """Walk back through the filled lattice. Sharpness 1 samples a path, and 0 takes the heaviest steps."""
    width = word.length + 1
    state, end, last, size = desk.states - 1, int64(word.length), desk.arcs, 0
    while state:
        total, chosen, begins = 0.0, 0, 0
        for arc in range(last - 1, -1, -1):
            if desk.arc[arc, 1] != state:
                continue
            source, item = desk.arc[arc, 0], int64(desk.arc[arc, 2])
            for start in range(max(0, end - LONGEST) if item else 0, end + 1):
                mass = desk.forward[source * width + start] * desk.arc_weights[arc]
                if mass == 0 or (held and start < end and desk.next_cut[start] != end):
                    continue
                row = _memo_row(desk, width, item, desk.masks[source] & 1, start)
                mass *= desk.memo[row + end - start] if start < end else desk.empty[item]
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
            path.units[size], path.ends[size] = desk.items[desk.arc[chosen, 2]], end
            size += 1
        state, end, last = int64(desk.arc[chosen, 0]), begins, chosen
    path.size = size
    for a in range(size // 2):
        b = size - 1 - a
        path.units[a], path.units[b] = path.units[b], path.units[a]
        path.ends[a], path.ends[b] = path.ends[b], path.ends[a]


@inner
def hold(word: Record, path: Record, desk: Record) -> int:
    """Note a path's cuts on the desk, and return a signature of them."""
    for at in range(word.length + 1):
        desk.next_cut[at], desk.pins[at] = NONE, NONE
    start, signature = 0, 1
    for piece in range(path.size):
        desk.next_cut[start] = path.ends[piece]
        desk.pins[start] = word.pins[piece] if word.approved else NONE
        start = int64(path.ends[piece])
        signature = signature * 0x2545F4914F6CDD1D + start
    return signature


@inner
def open_lattice(model: Record, table: Array, text: Array, units: Array, word: Record, desk: Record) -> float:
    """Fill the lattice of a word that is out of the counts. An approved word keeps its cuts."""
    list_items(model, table, units, word, desk)
    build_orders(model, desk, BEAM if word.size < 12 else 4, 0.0 if word.approved else NEGLIGIBLE)
    for at in range(_memo_row(desk, word.length + 1, desk.size, int64(0), int64(0)) + 1):
        desk.memo[at] = -1.0
    if word.approved:
        hold(word, word.path, desk)
    return fill(model, table, text, units, word, desk, word.approved)


@inner
def resample(
    model: Record, table: Array, text: Array, units: Array, word: Record, desk: Record, sharpness: float
) -> bool:
    """Give the word a new path. Returns whether it has one that can be counted."""
    if word.size == 0 and not word.approved:
        word.path.size, word.path.units[0], word.path.ends[0] = 1, STEM, word.length
    elif 0 < open_lattice(model, table, text, units, word, desk) < np.inf:
        draw(model, word, desk, word.approved, sharpness, word.path)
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
    desks: Array,
    chosen: Array,
    sharpness: float,
) -> None:
    """Analyse each chosen word anew, in the light of all the others."""
    model, desk = models[0], desks[0]
    for number in chosen:
        word = words[number]
        if word.seated:
            tally(model, table, text, units, word, desk)
        set_out(table, text, words, word, desk)
        if resample(model, table, text, units, word, desk, sharpness):
            tally(model, table, text, units, word, desk)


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
    desks: Array,
    chosen: Array,
    found: Array,
    totals: Array,
) -> None:
    """Add each chosen word's likeliest sets of cuts, with their shares of its weight, to its row of `found`.

    A word's own counts are left out, and the counts are afterwards as they were.
    """
    model, desk = models[0], desks[0]
    for row in range(len(chosen)):
        word = words[chosen[row]]
        seated, approved = word.seated, word.approved
        if seated:
            tally(model, table, text, units, word, desk)
        word.approved = False
        model.random = np.uint64(text[word.start + word.length - 1].hash)  # No word depends on its batch.
        set_out(table, text, words, word, desk)
        total = open_lattice(model, table, text, units, word, desk)
        if 0 < total < np.inf:
            orders = 1.0
            for item in range(1, desk.size):
                orders *= presence(model, units[desk.items[item]])[1]
            totals[row] += total * orders
            _gather(model, table, text, units, word, desk, total, found[row])
        word.approved = approved
        if seated:
            desk.match[2] = NONE
            tally(model, table, text, units, word, desk)


@inner
def _gather(
    model: Record,
    table: Array,
    text: Array,
    units: Array,
    word: Record,
    desk: Record,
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
                desk,
                boolean(False),
                0.0 if attempt == 0 else 1.0 if attempt < 6 else 0.4,
                desk.drawn[drawn],
            )
            desk.signatures[drawn] = hold(word, desk.drawn[drawn], desk)
            new = True
            for earlier in range(drawn):
                new &= desk.signatures[earlier] != desk.signatures[drawn]
            drawn += new
    for k in range(drawn):
        signature = hold(word, desk.drawn[k], desk)
        share = fill(model, table, text, units, word, desk, boolean(True)) / total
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
            draw(model, word, desk, boolean(True), 0.0, slot.path)
