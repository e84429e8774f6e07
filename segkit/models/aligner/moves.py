"""Changes to many words at once.

One word alone cannot leave an analysis that fifty others share, however poor it is. So words that have
something in common are changed together, and the change is kept if it makes them likelier as a whole.
"""

import numpy as np

from segkit.models.aligner.counts import key, set_out, spelled, tally, uniform
from segkit.models.aligner.lattice import copy_path, resample
from segkit.models.aligner.records import (
    LONGEST,
    NONE,
    PREFIX,
    STEM,
    SUFFIX,
    Array,
    Record,
    compiled,
    inner,
    int64,
)
from segkit.models.aligner.weights import path_score

# What the words of a group have in common. The first five move a cut.
OUTER_MORPH, OUTER_UNIT, INNER_MORPH, INNER_UNIT, ANY_LETTERS, SWAP_MORPH, SWAP_UNIT = range(7)
REDO_MORPH, REDO_UNIT, REDO_CELL, REDO_LEMMA = range(7, 11)
ALL = 99  # As a step: all the letters of the morph that shrinks.
FLIP = 1  # As the step of REDO_UNIT: on the other side of the stem.
_HOPELESS = 40.0


@inner
def _span(word: Record, piece: int) -> tuple[int, int]:
    start = word.start + (word.path.ends[piece - 1] if piece else 0)
    return int64(start), int64(word.start + word.path.ends[piece])


@inner
def _side(word: Record, piece: int) -> int:
    side = PREFIX
    for earlier in range(piece):
        side |= word.path.units[earlier] == STEM
    return side


@inner
def _morph(text: Array, word: Record, piece: int) -> int:
    start, end = _span(word, piece)
    return key(0, int64(word.path.units[piece]), spelled(text, start, end))


@inner
def _moved_cut(word: Record, piece: int, step: int) -> tuple[int, int, int]:
    """For a step that lengthens the affix `piece` at its inner edge, or shortens it if negative: the piece
    on the other side of that edge, and the cut before and after. The piece is NONE if it cannot be done."""
    suffix = _side(word, piece) == SUFFIX
    inner = piece - 1 if suffix else piece + 1
    start, end = _span(word, piece)
    low, high = _span(word, inner)
    giver, taker = (inner, piece) if step > 0 else (piece, inner)
    spare, held = (high - low, end - start) if step > 0 else (end - start, high - low)
    size = spare if abs(step) == ALL else abs(step)
    if size > spare or (size == spare and word.path.units[giver] == STEM):
        return NONE, 0, 0
    if word.path.units[taker] != STEM and held + size > LONGEST:
        return NONE, 0, 0
    cut = start if suffix else end
    return inner, cut, cut + (size if (step > 0) != suffix else -size)


@inner
def _group(text: Array, word: Record, kind: int, piece: int, step: int) -> int:
    """What the word would have in common with the others of its group, or 0 if the move does not apply."""
    if word.approved or not word.seated or not word.size or piece >= word.path.size:
        return 0
    unit = int64(word.path.units[piece])
    if kind >= REDO_CELL:
        return 0 if piece else key(kind, int64(word.cell if kind == REDO_CELL else word.lemma), step)
    if unit == STEM:
        return 0
    own = _morph(text, word, piece) if kind in (OUTER_MORPH, SWAP_MORPH, REDO_MORPH) else unit
    if kind >= REDO_MORPH:
        return key(kind, own, step * (1 + _side(word, piece)))
    if kind >= SWAP_MORPH:  # Here the step is the unit to swap with.
        for k in range(word.size):
            if word.units[k] == step != unit:
                return key(kind, own, step)
        return 0
    inner, cut, moved = _moved_cut(word, piece, step)
    if inner == NONE:
        return 0
    if kind == INNER_MORPH:
        own = _morph(text, word, inner)
    elif kind == INNER_UNIT:
        own = 2 * word.path.units[inner] + (inner < piece)
    letters = 0 if kind == ANY_LETTERS else spelled(text, min(cut, moved), max(cut, moved))
    return key(kind, key(step, own, letters), 0)


@compiled
def list_moves(text: Array, words: Array, chosen: Array, kinds: Array, found: Array) -> int:
    """Fill `found` with rows of (group, word, kind, piece, step), given `kinds` as rows of (kind, step)."""
    rows = 0
    for number in chosen:
        word = words[number]
        for piece in range(word.path.size):
            for k in range(len(kinds)):
                kind = kinds[k, 0]
                swaps = kind in (SWAP_MORPH, SWAP_UNIT)
                for other in range(word.size if swaps else 1):
                    step = int64(word.units[other]) if swaps else kinds[k, 1]
                    group = _group(text, word, kind, piece, step)
                    if group:
                        found[rows, 0], found[rows, 1], found[rows, 2] = group, number, kind
                        found[rows, 3], found[rows, 4] = piece, step
                        rows += 1
    return rows


@inner
def _apply(word: Record, kind: int, piece: int, step: int) -> None:
    path = word.path
    if kind >= SWAP_MORPH:
        for other in range(path.size):
            if path.units[other] == step:
                path.units[other] = path.units[piece]
        path.units[piece] = step
        return
    inner, _, moved = _moved_cut(word, piece, step)
    path.ends[min(inner, piece)] = moved - word.start
    kept, reached = 0, 0
    for at in range(path.size):
        if path.ends[at] > reached:
            reached = path.ends[at]
            path.units[kept], path.ends[kept] = path.units[at], reached
            kept += 1
    path.size = kept


@compiled
def try_moves(
    models: Array,
    table: Array,
    text: Array,
    units: Array,
    words: Array,
    scratches: Array,
    moves: Array,
    saved: Array,
    scores: Array,
) -> int:
    """Try each run of `moves` that has one group, and return how many were kept."""
    first, kept = 0, 0
    while first < len(moves):
        last, size, group = first, 0, moves[first, 0]
        while last < len(moves) and moves[last, 0] == group:
            # An earlier move may have changed the word, and a word may have the same thing twice.
            fits = (
                _group(text, words[moves[last, 1]], moves[last, 2], moves[last, 3], moves[last, 4]) == group
            )
            if fits and (size == 0 or moves[first + size - 1, 1] != moves[last, 1]):
                for column in range(5):
                    moves[first + size, column] = moves[last, column]
                size += 1
            last += 1
        if size > 1:
            kept += _attempt(
                models[0], table, text, units, words, scratches[0], moves[first : first + size], saved, scores
            )
        first = last
    return kept


@inner
def _attempt(
    model: Record,
    table: Array,
    text: Array,
    units: Array,
    words: Array,
    scratch: Record,
    moves: Array,
    saved: Array,
    scores: Array,
) -> bool:
    """The probability of a group is the product of each word's, given those before it."""
    for k in range(len(moves) - 1, -1, -1):
        word = words[moves[k, 1]]
        copy_path(word.path, saved[k])
        tally(model, table, text, units, word, scratch)
        set_out(table, text, words, word, scratch)
        scores[k] = path_score(model, table, text, units, word, scratch)
    gain, changed, done = 0.0, False, 0
    while done < len(moves) and gain > -_HOPELESS:
        word = words[moves[done, 1]]
        set_out(table, text, words, word, scratch)
        if moves[done, 2] < REDO_MORPH:
            _apply(word, moves[done, 2], moves[done, 3], moves[done, 4])
        else:
            unit = units[word.path.units[moves[done, 3]]]
            side = unit.side
            if moves[done, 4] == FLIP and side == NONE:
                unit.side = 1 - _side(word, moves[done, 3])
            resample(model, table, text, units, word, scratch, 1.0)
            unit.side = side
        step = path_score(model, table, text, units, word, scratch) - scores[done]
        gain, changed = gain + step, changed or abs(step) > 1e-9
        tally(model, table, text, units, word, scratch)
        done += 1
    chance = uniform(model)
    if done == len(moves) and (not changed or gain > np.log(chance / (1 - chance))):
        return changed
    for k in range(done):
        tally(model, table, text, units, words[moves[k, 1]], scratch)
    for k in range(len(moves)):
        word = words[moves[k, 1]]
        copy_path(saved[k], word.path)
        set_out(table, text, words, word, scratch)
        tally(model, table, text, units, word, scratch)
    return False


@compiled
def seat(
    models: Array, table: Array, text: Array, units: Array, words: Array, scratches: Array, chosen: Array
) -> float:
    """Count the paths that the chosen words have, and return their joint log weight."""
    total = 0.0
    for number in chosen:
        set_out(table, text, words, words[number], scratches[0])
        total += path_score(models[0], table, text, units, words[number], scratches[0])
        tally(models[0], table, text, units, words[number], scratches[0])
    return total
