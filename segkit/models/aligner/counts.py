"""The counts that the aligner learns from: putting a word's path in, and taking it out again.

Counts of strings live in one hash table, whose rows are (key, count). The rest are fields of the records.
"""

import numpy as np

from segkit.models.aligner.records import (
    DEPTH,
    EDGE,
    EDIT,
    LETTERS,
    LONGEST,
    NONE,
    POSITIONS,
    PREFIX,
    STEM,
    SUFFIX,
    VOWEL,
    Array,
    Record,
    compiled,
    inner,
    int64,
    uint8,
)

# What a key counts.
ANY_AFFIX, GLOSS, GLOSS_TOTAL, ALLOMORPH, SOUND, HARMONY, NEIGHBOUR, ORDER = map(int64, range(1, 9))
ANY_STEM, LEMMA_STEM, LEMMA_TOKENS, LEMMA_TYPES, VARIANT, KNOWN, REJECTED = map(int64, range(9, 16))
THEME, THEME_TOKENS, EXCESS, ROOT = map(int64, range(16, 20))
WHOLE = 60  # An edit's weight is shared among the words that have its stem, in this many parts.
PARTS = 1000  # An excess is kept as a whole number of these.
APPROVED_WEIGHT = 3  # An approved word counts as this many.
SPACE = ord(" ") + 1
HASH_BASE = 0x2545F4914F6CDD1D
POWERS = np.cumprod(np.array([1] + [HASH_BASE] * POSITIONS, dtype=np.int64))


@compiled
def key(kind: int, first: int, second: int) -> int:
    mixed = (first * 32 + kind) * 0x2127599BF4325C37
    mixed = (mixed ^ (mixed >> 29) ^ second) * 0x369DEA0F31A53F85
    return (mixed ^ (mixed >> 32)) | 1


@inner
def spelled(text: Array, start: int, end: int) -> int:
    """The hash of a span of the text."""
    return text[end - 1].hash - text[start - 1].hash * POWERS[end - start]


@inner
def count(table: Array, wanted: int) -> int:
    mask = len(table) - 1
    at = (wanted >> 8) & mask
    while table[at, 0] != wanted and table[at, 0] != 0:
        at = (at + 1) & mask
    return table[at, 1]


@compiled
def bump(table: Array, wanted: int, change: int) -> int:
    """Returns 1 if the key has just come into being, -1 if it has just ceased to be, and otherwise 0."""
    mask = len(table) - 1
    at = (wanted >> 8) & mask
    while table[at, 0] != wanted and table[at, 0] != 0:
        at = (at + 1) & mask
    table[at, 1] += change
    if table[at, 0] == 0:
        table[at, 0] = wanted
        return 1
    if table[at, 1]:
        return 0
    later = (at + 1) & mask
    while table[later, 0] != 0:  # Close the gap, so that later keys can still be found.
        if (later - (table[later, 0] >> 8)) & mask >= (later - at) & mask:
            table[at, 0], table[at, 1] = table[later, 0], table[later, 1]
            at = later
        later = (later + 1) & mask
    table[at, 0] = table[at, 1] = 0
    return -1


@compiled
def enter_excesses(table: Array, rows: Array) -> None:
    for row in rows:
        bump(table, key(EXCESS, 2 * row[0] + row[1], row[2]), row[3])


@inner
def uniform(model: Record) -> float:
    model.random = model.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (float(model.random >> np.uint64(11)) + 0.5) / 2.0**53


@compiled
def index_text(text: Array) -> None:
    """Fill in each grapheme's running hash and nearest vowels."""
    for at in range(1, len(text) - 1):
        here, back = text[at], text[len(text) - 1 - at]
        if here.sound != EDGE:
            here.hash = text[at - 1].hash * HASH_BASE + here.code
            here.spaces = text[at - 1].spaces + (here.code == SPACE)
            here.vowels[SUFFIX] = here.letter if here.sound == VOWEL else text[at - 1].vowels[SUFFIX]
        if back.sound != EDGE:
            back.vowels[PREFIX] = back.letter if back.sound == VOWEL else text[len(text) - at].vowels[PREFIX]


@inner
def gram_rows(text: Array, start: int, at: int) -> tuple[int, int, int, int]:
    """The contexts of the letter at `at` in a stem, from none to its two letters before."""
    letter, sound = (text[at - 1].letter, text[at - 1].sound) if at > start else (uint8(0), uint8(0))
    second, kind = (text[at - 2].letter, text[at - 2].sound) if at > start + 1 else (uint8(0), uint8(0))
    return 0, 1 + 3 * kind + sound, 10 + LETTERS * kind + letter, 10 + LETTERS * (3 + second) + letter


@inner
def junction(text: Array, side: int, start: int, end: int) -> tuple[int, int, int]:
    """The place of the grapheme that an affix attaches to, and the affix's own nearest sound and vowel."""
    step = 2 * side - 1
    at = start if side == SUFFIX else end - 1
    neighbour, sound = at - step, text[at].sound
    while start <= at < end and text[at].sound != VOWEL:
        at += step
    return neighbour, int64(sound), int64(text[at].letter) if start <= at < end else 0


@inner
def set_out(table: Array, text: Array, words: Array, word: Record, scratch: Record) -> None:
    """Note on the scratch what is known of the word's lemma, and forget the last word's probabilities."""
    for at in range(word.length + 1):
        for kind in range(6):
            scratch.grams[at, kind] = -1.0
        scratch.edits[at, 0] = scratch.edits[at, 1] = -1.0
    scratch.lemma[0] = count(table, key(LEMMA_TOKENS, word.lemma, 0))
    scratch.lemma[1] = count(table, key(LEMMA_TYPES, word.lemma, 0))
    scratch.source[0], scratch.source[1] = word.spelling[0], word.spelling[1]
    if _match(text, word, scratch):
        return
    for k in range(3):
        if word.kin[k] >= 0 and words[word.kin[k]].seated:
            other = words[word.kin[k]]
            reached = other.start
            for piece in range(other.path.size):
                if other.path.units[piece] == STEM:
                    scratch.source[0], scratch.source[1] = reached, other.start + other.path.ends[piece]
                reached = other.start + other.path.ends[piece]
            if _match(text, word, scratch):
                return


@inner
def _match(text: Array, word: Record, scratch: Record) -> bool:
    """Find the longest stretch that the word shares with the source, if it is more than chance."""
    best, start, end = 0, scratch.source[0], scratch.source[1]
    for there in range(start, end):
        for here in range(word.start, word.start + word.length):
            if end - there <= best:
                break
            run = 0
            while there + run < end and text[here + run].code == text[there + run].code:
                run += 1
            if run > best:
                best = run
                scratch.match[0], scratch.match[1] = here, there
    scratch.match[2] = best if 3 * best >= end - start else 0
    return scratch.match[2] > 0


@inner
def edit(text: Array, scratch: Record, side: int, at: int) -> tuple[int, int, int, int, int]:
    """How a stem that begins (PREFIX) or ends (SUFFIX) at `at` departs from the source at that edge.

    Returns the edit's key, the source's outermost letter, the edit's shape, and the span that it adds.
    From `kitap` to `kitab`, the tail drops `p` and adds `b`.
    """
    shift = scratch.match[1] - scratch.match[0]
    if side == SUFFIX:
        kept = min(at, scratch.match[0] + scratch.match[2])
        start, end, gone, till = kept, at, kept + shift, scratch.source[1]
        letter = int64(text[till - 1].letter)
    else:
        kept = max(at, scratch.match[0])
        start, end, gone, till = at, kept, scratch.source[0], kept + shift
        letter = int64(text[gone].letter)
    found = key(VARIANT, key(side, letter, spelled(text, gone, till)), spelled(text, start, end))
    return found, letter, EDIT * min(till - gone, EDIT - 1) + min(end - start, EDIT - 1), start, end


@inner
def tally(model: Record, table: Array, text: Array, units: Array, word: Record, scratch: Record) -> None:
    """Put a word's path into the counts, or take it out if it is in. Putting it in needs `set_out` first."""
    sign = -1 if word.seated else 1
    word.seated = not word.seated
    weight = sign * (APPROVED_WEIGHT if word.approved else 1)
    path, side, first, start = word.path, int64(PREFIX), 0, int64(word.start)
    for k in range(word.size):
        units[word.units[k]].words += weight
    for piece in range(path.size):
        unit, end = int64(path.units[piece]), int64(word.start + path.ends[piece])
        if unit == STEM:
            _tally_stem(model, table, text, word, scratch, start, end, sign)
            side, first = int64(SUFFIX), piece
        else:
            _tally_affix(model, table, text, units[unit], unit, side, start, end, weight)
            units[unit].outer += weight * (path.units[piece - 1 if side else piece + 1] != STEM)
            if units[unit].optional:
                themes = key(THEME_TOKENS, word.lemma, unit)
                bump(table, themes, weight)
                bump(table, key(THEME, themes, spelled(text, start, end)), weight)
            for earlier in range(first, piece):
                other = int64(path.units[earlier])
                if other:
                    bump(table, key(ORDER, other, unit), weight)
                    units[other].ahead[0] += weight
                    units[unit].ahead[1] += weight
        start = end


@inner
def _tally_stem(
    model: Record, table: Array, text: Array, word: Record, scratch: Record, start: int, end: int, sign: int
) -> None:
    string, lemma = spelled(text, start, end), int64(word.lemma)
    bump(table, key(LEMMA_TOKENS, lemma, 0), sign)
    if bump(table, key(LEMMA_STEM, lemma, string), sign):
        bump(table, key(LEMMA_TYPES, lemma, 0), sign)
        model.stems += sign
        if bump(table, key(ANY_STEM, 0, string), sign):
            model.stem_types += sign
            model.stem_letters += sign * (end - start)
            model.stem_lengths[end - start] += sign
            for at in range(start, end + 1):
                letter = text[at].letter if at < end else uint8(EDGE)
                for row in gram_rows(text, start, at):
                    was = model.grams[row, letter]
                    model.grams[row, letter] = was + sign
                    model.gram_totals[row, 0] += sign
                    model.gram_totals[row, 1] += sign * (was == 0 or was + sign == 0)
    if sign > 0 and scratch.match[2] != NONE:  # With NONE, it is put back just as it was taken out.
        word.edit_weight = 0
        if scratch.match[2] and start < scratch.match[0] + scratch.match[2] and end > scratch.match[0]:
            word.edit_weight = max(1, WHOLE // count(table, key(LEMMA_STEM, lemma, string)))
            for side in range(2):
                found = edit(text, scratch, side, end if side else start)
                word.edit_keys[side], word.edit_letters[side], word.edit_shapes[side] = found[:3]
    change = sign * word.edit_weight
    if change:
        model.edit_total += change
        for side in range(2):
            bump(table, word.edit_keys[side], change)
            model.edits[side, word.edit_letters[side]] += change
            model.shapes[side, word.edit_shapes[side]] += change


@inner
def _tally_affix(
    model: Record,
    table: Array,
    text: Array,
    unit: Record,
    number: int,
    side: int,
    start: int,
    end: int,
    weight: int,
) -> None:
    string = spelled(text, start, end)
    allomorph = key(ALLOMORPH, 2 * number + side, string)
    unit.tokens[side] += weight
    sign = bump(table, allomorph, weight)
    if sign:
        bump(table, key(ANY_AFFIX, side, string), sign)
        bump(table, key(GLOSS, 2 * unit.gloss + side, string), sign)
        bump(table, key(GLOSS_TOTAL, unit.gloss, 0), sign)
        unit.types += sign
        unit.lengths[min(end - start, LONGEST)] += sign
        model.affix_types[side] += sign
        model.affix_lengths[min(end - start, LONGEST)] += sign
        for depth in range(end - start):
            here, row = text[end - 1 - depth if side else start + depth], min(depth, DEPTH - 1)
            unit.letters[row, here.letter] += sign
            unit.reach[row, here.sound] += sign
            unit.reach[row, EDGE] += sign
            unit.bag[here.letter] += sign
            unit.bag_sounds[here.sound] += sign
    place, sound, vowel = junction(text, side, start, end)
    neighbour = text[place]
    trigger = int64(neighbour.vowels[side])
    bump(table, key(SOUND, neighbour.sound, allomorph), weight)
    bump(table, key(HARMONY, trigger, allomorph), weight)
    bump(table, key(NEIGHBOUR, neighbour.letter, allomorph), weight)
    unit.sounds[neighbour.sound] += weight
    unit.vowels[trigger] += weight
    unit.neighbours[neighbour.letter] += weight
    model.neighbours[side, neighbour.letter] += weight
    for row in (sound, 3):
        model.junctions[side, row, neighbour.sound] += weight
        model.junctions[side, row, 3] += weight
    for row in (vowel, LETTERS):
        model.harmony[side, row, trigger] += weight
        model.harmony[side, row, LETTERS] += weight
