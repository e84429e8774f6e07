"""Changes to many words at once.

One word alone cannot leave an analysis that fifty others share, however poor it is. So words that have
something in common are changed together, and the change is kept if it makes them likelier as a whole.
"""

import numpy as np

from segkit.models.aligner.counts import (
    AFFIX,
    DISH,
    count,
    key,
    set_out,
    shaped,
    spelled,
    stem_urns,
    tally,
    uniform,
)
from segkit.models.aligner.lattice import copy_path, resample
from segkit.models.aligner.records import (
    ITEMS,
    LONGEST,
    NONE,
    PREFIX,
    STEM,
    SUFFIX,
    YES,
    Array,
    Record,
    compiled,
    inner,
    int64,
)
from segkit.models.aligner.weights import path_score

# A kind below SWAP moves a cut. Its digits in threes say what the words of a group have in common: on the
# outer side of the cut, on the inner side, and in the letters that move, whose UNIT is their shape.
ANY, UNIT, MORPH = range(3)
SWAP, REDO_MORPH, REDO_UNIT, REDO_CELL, REDO_LEMMA = range(27, 32)
ALL = 99  # As a step: all the letters of the morph that shrinks.
TRIM = 98  # As a step: those that it has beyond a shorter shape of its own.
FLIP = 1  # As the step of REDO_UNIT: on the other side of the stem.
_HOPELESS = 120.0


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
def _likeness(text: Array, word: Record, piece: int, degree: int) -> int:
    unit, (start, end) = int64(word.path.units[piece]), _span(word, piece)
    if degree != MORPH:
        return degree * (1 + unit)
    return key(0, unit, spelled(text, start, end) if unit == STEM else shaped(text, start, end))


@inner
def _surplus(table: Array, text: Array, word: Record, piece: int, leading: bool) -> int:
    """The letters at one end of a morph without which it has its commonest shorter shape, or else ALL."""
    unit, (start, end), found, most = int64(word.path.units[piece]), _span(word, piece), ALL, 0
    for size in range(1, end - start):
        low, high = (start + size, end) if leading else (start, end - size)
        if unit == STEM:
            string = spelled(text, low, high)
            uses = count(table, key(DISH, stem_urns(text, word, low, high)[0], string))
            uses += string == spelled(text, word.spelling[0], word.spelling[1])
        else:
            uses = count(table, key(DISH, key(AFFIX, unit, _side(word, piece)), shaped(text, low, high)))
        if uses > most:
            found, most = size, uses
    return found


@inner
def _moved_cut(table: Array, text: Array, word: Record, piece: int, step: int) -> tuple[int, int, int]:
    """For a step that lengthens the affix `piece` at its inner edge, or shortens it if negative: the piece
    on the other side of that edge, and the cut before and after. The piece is NONE if it cannot be done."""
    suffix = _side(word, piece) == SUFFIX
    inner = piece - 1 if suffix else piece + 1
    start, end = _span(word, piece)
    low, high = _span(word, inner)
    giver, taker = (inner, piece) if step > 0 else (piece, inner)
    spare, held = (high - low, end - start) if step > 0 else (end - start, high - low)
    size = spare if abs(step) == ALL else abs(step)
    if abs(step) == TRIM:
        size = _surplus(table, text, word, giver, (giver > taker))
    if size > spare or (size == spare and word.path.units[giver] == STEM):
        return NONE, 0, 0
    if word.path.units[taker] != STEM and held + size > LONGEST:
        return NONE, 0, 0
    cut = start if suffix else end
    return inner, cut, cut + (size if (step > 0) != suffix else -size)


@inner
def _group(table: Array, text: Array, word: Record, kind: int, piece: int, step: int) -> int:
    """What the word would have in common with the others of its group, or 0 if the move does not apply."""
    if word.approved or not word.seated or not word.size or piece >= word.path.size:
        return 0
    unit = int64(word.path.units[piece])
    if kind >= REDO_CELL:
        return 0 if piece else key(kind, int64(word.cell if kind == REDO_CELL else word.lemma), step)
    if unit == STEM:
        return 0
    degree = kind // 9 if kind < SWAP else MORPH if kind in (SWAP, REDO_MORPH) else UNIT
    own = _likeness(text, word, piece, degree)
    if kind >= REDO_MORPH:
        return key(kind, own, step * (1 + _side(word, piece)))
    if kind >= SWAP:  # Here the step is the unit to swap with.
        for k in range(word.size):
            if word.units[k] == step != unit:
                return key(kind, own, step)
        return 0
    inner, cut, moved = _moved_cut(table, text, word, piece, step)
    if inner == NONE:
        return 0
    start, end = min(cut, moved), max(cut, moved)
    letters = spelled(text, start, end) if kind % 3 == MORPH else shaped(text, start, end) * (kind % 3)
    beside = 2 * _likeness(text, word, inner, kind // 3 % 3) + (inner < piece)
    return key(0, key(0, key(word.word_class & 31, 256 * kind + step, own), letters), beside)


@compiled
def list_moves(table: Array, text: Array, words: Array, chosen: Array, kinds: Array, found: Array) -> int:
    """Fill `found` with rows of (group, word, kind, piece, step), given `kinds` as rows of (kind, step)."""
    rows = 0
    for number in chosen:
        word = words[number]
        for piece in range(word.path.size):
            for k in range(len(kinds)):
                kind = kinds[k, 0]
                swaps = kind == SWAP
                for other in range(word.size if swaps else 1):
                    step = int64(word.units[other]) if swaps else kinds[k, 1]
                    group = _group(table, text, word, kind, piece, step)
                    if group:
                        found[rows, 0], found[rows, 1], found[rows, 2] = group, number, kind
                        found[rows, 3], found[rows, 4] = piece, step
                        rows += 1
    return rows


@inner
def _apply(word: Record, kind: int, piece: int, step: int) -> None:
    path = word.path
    if kind >= SWAP:
        for other in range(path.size):
            if path.units[other] == step:
                path.units[other] = path.units[piece]
        path.units[piece] = step
        return
    suffix = _side(word, piece) == SUFFIX
    path.ends[piece - suffix] += -step if suffix else step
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
    gains: Array,
    least: float,
) -> None:
    """Try each run of `moves` that has one group, and put what it would gain in `gains`, at its first row.

    It is kept if it gains more than `least`, give or take chance.
    """
    first = 0
    while first < len(moves):
        last, size, group = first, 0, moves[first, 0]
        while last < len(moves) and moves[last, 0] == group:
            # An earlier move may have changed the word, and a word may have the same thing twice.
            _, number, kind, piece, step = (
                moves[last, 0],
                moves[last, 1],
                moves[last, 2],
                moves[last, 3],
                moves[last, 4],
            )
            if _group(table, text, words[number], kind, piece, step) == group and (
                size == 0 or moves[first + size - 1, 1] != number
            ):
                if kind < SWAP:  # The step becomes a number of letters.
                    _, cut, moved = _moved_cut(table, text, words[number], piece, step)
                    moves[last, 4] = abs(moved - cut) * np.sign(step)
                for column in range(5):
                    moves[first + size, column] = moves[last, column]
                size += 1
            last += 1
        if size > 1:
            gains[first] = _attempt(
                models[0],
                table,
                text,
                units,
                words,
                scratches[0],
                moves[first : first + size],
                saved,
                scores,
                least,
            )
        first = last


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
    least: float,
) -> float:
    """The probability of a group is the product of each word's, given those before it."""
    stems = moves[0, 2] > SWAP  # Stems stay in the counts unless one may change.
    for move in moves if moves[0, 2] < SWAP else moves[:0]:
        word = words[move[1]]
        stems |= word.path.units[move[3] + 1 - 2 * _side(word, move[3])] == STEM
    for k in range(len(moves) - 1, -1, -1):
        word = words[moves[k, 1]]
        copy_path(word.path, saved[k])
        scores[k] = _take_out(model, table, text, units, words, word, scratch, stems)
    gain, done = 0.0, 0
    while done < len(moves) and gain > -_HOPELESS - done:
        word = words[moves[done, 1]]
        if stems:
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
        gain += path_score(model, table, text, units, word, scratch, stems) - scores[done]
        tally(model, table, text, units, word, scratch, stems)
        done += 1
    chance = uniform(model)
    if done < len(moves) or gain < least + np.log(chance / (1 - chance)):
        for k in range(done):
            tally(model, table, text, units, words[moves[k, 1]], scratch, stems)
        for k in range(len(moves)):
            word = words[moves[k, 1]]
            copy_path(saved[k], word.path)
            if stems:
                set_out(table, text, words, word, scratch)
            tally(model, table, text, units, word, scratch, stems)
    return gain * len(moves) / done


@inner
def _take_out(
    model: Record,
    table: Array,
    text: Array,
    units: Array,
    words: Array,
    word: Record,
    scratch: Record,
    stem: bool,
) -> float:
    """Returns the word's log weight, given those that are left."""
    tally(model, table, text, units, word, scratch, stem)
    if stem:
        set_out(table, text, words, word, scratch)
    return path_score(model, table, text, units, word, scratch, stem)


@inner
def _exchange(word: Record, other: Record) -> None:
    word.size, other.size = other.size, word.size
    word.path.size, other.path.size = other.path.size, word.path.size
    for k in range(ITEMS):
        word.units[k], other.units[k] = other.units[k], word.units[k]
        word.path.units[k], other.path.units[k] = other.path.units[k], word.path.units[k]
        word.path.ends[k], other.path.ends[k] = other.path.ends[k], word.path.ends[k]


@compiled
def replace(
    models: Array,
    table: Array,
    text: Array,
    units: Array,
    words: Array,
    scratches: Array,
    chosen: Array,
    others: Array,
    least: float,
) -> float:
    """Exchange the chosen words' units and paths for those in `others`, and return the gain in log weight.

    A word that is given no path takes its best.
    """
    model, scratch, gain = models[0], scratches[0], 0.0
    for k in range(len(chosen) - 1, -1, -1):
        gain -= _take_out(model, table, text, units, words, words[chosen[k]], scratch, YES)
    for k in range(len(chosen)):
        word = words[chosen[k]]
        _exchange(word, others[k])
        set_out(table, text, words, word, scratch)
        if not word.path.size:
            word.path.size, word.path.units[0], word.path.ends[0] = 1, STEM, word.length
            resample(model, table, text, units, word, scratch, 0.0)
        gain += path_score(model, table, text, units, word, scratch, YES)
        tally(model, table, text, units, word, scratch, YES)
    if gain <= least:
        for number in chosen:
            tally(model, table, text, units, words[number], scratch, YES)
        for k in range(len(chosen)):
            _exchange(words[chosen[k]], others[k])
            set_out(table, text, words, words[chosen[k]], scratch)
            tally(model, table, text, units, words[chosen[k]], scratch, YES)
    return gain


@compiled
def seat(
    models: Array, table: Array, text: Array, units: Array, words: Array, scratches: Array, chosen: Array
) -> float:
    """Count the paths that the chosen words have, and return their joint log weight."""
    total = 0.0
    for number in chosen:
        set_out(table, text, words, words[number], scratches[0])
        total += path_score(models[0], table, text, units, words[number], scratches[0], YES)
        tally(models[0], table, text, units, words[number], scratches[0], YES)
    return total
