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
DISH, AFFIX, SETTING, ANY_AFFIX, GLOSS, GLOSS_TOTAL, ORDER = map(int64, range(1, 8))
LEMMA, ANY_STEM, ORIGIN, EDITS, SHAPES, KNOWN, REJECTED, EXCESS = map(int64, range(8, 16))
FIRST, REST, VOWELS, ALLOMORPH = map(int64, range(16, 20))
PARTS = 1000  # An excess is kept as a whole number of these.
LOW = 0xFFFFFFFF  # The lower half of a number.
SPACE = ord(" ") + 1
HASH_BASE = 0x2545F4914F6CDD1D
POWERS = np.cumprod(np.array([1] + [HASH_BASE] * POSITIONS, dtype=np.int64))


@compiled
def key(kind: int, first: int, second: int) -> int:
    mixed = (first * 32 + kind) * 0x2127599BF4325C37
    mixed = (mixed ^ (mixed >> 32 & LOW) ^ second) * 0x369DEA0F31A53F85
    return (mixed ^ (mixed >> 32 & LOW)) | 1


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


@inner
def serve(table: Array, urn: int, dish: int, sign: int) -> bool:
    """Put a draw into an urn, or take it out. Returns whether it is the only one of its kind there.

    Only such a draw is passed on to the next, more general urn. An urn's own key holds its draws, and in
    the upper half their kinds.
    """
    alone = bump(table, key(DISH, urn, dish), sign)
    bump(table, urn, sign + (alone << 32))
    return alone != 0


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
            here.shape = text[at - 1].shape * HASH_BASE + (1 if here.sound == VOWEL else here.code)
            here.beats = text[at - 1].beats * HASH_BASE + (here.sound == VOWEL)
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
def shaped(text: Array, start: int, end: int) -> int:
    """The hash of a span's shape, in which all vowels are alike."""
    return text[end - 1].shape - text[start - 1].shape * POWERS[end - start]


@inner
def affix_urns(
    text: Array, own: int, side: int, start: int, end: int
) -> tuple[int, int, int, int, int, int, int]:
    """A shape's letter next to the stem, and the urns for what may decide an allomorph.

    That letter is counted for the unit, by vowel or consonant beside it, and by the letter there. The rest
    of the shape goes by what is on its far side. Its vowels are counted by their places, and also by the
    nearest vowel towards the stem.
    """
    inside, outside = (text[start - 1], text[end]) if side else (text[end], text[start - 1])
    first = shaped(text, start, start + 1) if side else shaped(text, end - 1, end)
    vowels = key(VOWELS, own, text[end - 1].beats - text[start - 1].beats * POWERS[end - start])
    return (
        first,
        key(FIRST, own, int64(NONE)),
        key(FIRST, own, int64(inside.sound)),
        key(FIRST, own, 3 + inside.letter),
        key(REST, own, 3 * first + (EDGE if outside.code == SPACE else outside.sound)),
        vowels,
        key(SETTING, vowels, int64(inside.vowels[side])),
    )


@inner
def stem_urns(text: Array, word: Record, start: int, end: int) -> tuple[int, int]:
    """A lemma's own urn, and the one for vowel, consonant or edge on each side."""
    own = key(LEMMA, int64(word.lemma), int64(0))
    return own, key(SETTING, own, 3 * text[start - 1].sound + text[end].sound)


@inner
def set_out(table: Array, text: Array, words: Array, word: Record, scratch: Record) -> None:
    """Note on the scratch what is known of the word's lemma, and forget the last word's probabilities."""
    for at in range(word.length + 1):
        for kind in range(6):
            scratch.grams[at, kind] = -1.0
        scratch.edits[at, 0] = scratch.edits[at, 1] = -1.0
    scratch.match[2] = 0
    best = _match(text, word, scratch, int64(word.spelling[0]), int64(word.spelling[1]), int64(0))
    for k in range(3):
        whole = 0 < scratch.match[2] == scratch.source[1] - scratch.source[0]
        if word.kin[k] >= 0 and words[word.kin[k]].seated and not whole:
            other = words[word.kin[k]]
            reached = int64(other.start)
            for piece in range(other.path.size):
                end = int64(other.start + other.path.ends[piece])
                if other.path.units[piece] == STEM:
                    best = _match(text, word, scratch, reached, end, best)
                reached = end


@inner
def _match(text: Array, word: Record, scratch: Record, start: int, end: int, best: int) -> int:
    """Take this span for the source if the word shares more than `best` letters with it. Returns the best.

    They must be in one stretch, vowels aside, and too many to be an accident.
    """
    for there in range(start, end):
        for here in range(word.start, word.start + word.length):
            if end - there <= best:
                break
            run = alike = 0
            while there + run < end:
                ours, theirs = text[here + run], text[there + run]
                same, run = ours.plain == theirs.plain, run + 1
                if not (same or (alike and ours.sound == theirs.sound == VOWEL)):
                    break
                alike += same
                if alike > best and 3 * alike >= end - start:
                    best, scratch.match[0], scratch.match[1], scratch.match[2] = alike, here, there, run
                    scratch.source[0], scratch.source[1] = start, end
    return best


@inner
def edit(text: Array, scratch: Record, side: int, at: int) -> tuple[int, int, int, int, int]:
    """How a stem that begins (PREFIX) or ends (SUFFIX) at `at` departs from the source at that edge.

    Returns the span that it drops, the span that it adds, and how many letters it keeps beyond them: `k`,
    `g` and 1, from `kuponki` to `kupongi`.
    """
    shift, beyond = scratch.match[1] - scratch.match[0], 0
    if side == SUFFIX:
        start = min(at, scratch.match[0] + scratch.match[2])
        gone, till, end = start + shift, scratch.source[1], at
    else:
        end = max(at, scratch.match[0])
        gone, till, start = scratch.source[0], end + shift, at
    while (
        gone < till
        and start < end
        and text[till - 1 if side else gone].plain == text[end - 1 if side else start].plain
    ):
        gone, till, start, end, beyond = (
            gone + 1 - side,
            till - side,
            start + 1 - side,
            end - side,
            beyond + 1,
        )
    return gone, till, start, end, beyond


@inner
def edit_draws(text: Array, scratch: Record, side: int, at: int) -> tuple[int, int, int, int]:
    """The urn for the source's outermost letter and the edit in it, and the same for the edit's lengths."""
    gone, till, start, end, beyond = edit(text, scratch, side, at)
    setting = 3 * side + text[at - 1 + side].sound
    return (
        key(EDITS, setting, int64(text[scratch.source[side] - side].letter)),
        key(DISH, spelled(text, gone, till) + beyond, spelled(text, start, end)),
        key(SHAPES, setting, int64(0)),
        1 + EDIT * (EDIT * min(beyond, 1) + min(till - gone, EDIT - 1)) + min(end - start, EDIT - 1),
    )


@inner
def is_variant(scratch: Record, start: int, end: int) -> bool:
    """Whether a stem has some of the stretch that its word shares with the source."""
    return max(start, scratch.match[0]) < min(end, scratch.match[0] + scratch.match[2])


@inner
def tally(
    model: Record, table: Array, text: Array, units: Array, word: Record, scratch: Record, stem: bool
) -> None:
    """Put a word's path into the counts, or take it out if it is in. Putting it in needs `set_out` first."""
    sign = -1 if word.seated else 1
    word.seated = not word.seated
    path, side, first, start = word.path, int64(PREFIX), 0, int64(word.start)
    for k in range(word.size):
        units[word.units[k]].words += sign
    for piece in range(path.size):
        number, end = int64(path.units[piece]), int64(word.start + path.ends[piece])
        string, unit = spelled(text, start, end), units[number]
        if number == STEM:
            own, setting = stem_urns(text, word, start, end)
            if stem and serve(table, setting, string, sign):
                _tally_edits(table, text, scratch, key(ORIGIN, setting, string), start, end, sign)
                if serve(table, own, string, sign):
                    _tally_stem(model, table, text, start, end, sign)
            side, first = int64(SUFFIX), piece
        else:
            unit.tokens[side] += sign
            own, shape = key(AFFIX, number, side), shaped(text, start, end)
            letter, anywhere, by_sound, by_letter, rest, vowels, harmony = affix_urns(
                text, own, side, start, end
            )
            for urn in (anywhere, by_sound, by_letter):
                serve(table, urn, letter, sign)
            for urn in (own, rest):
                serve(table, urn, shape, sign)
            if serve(table, harmony, string - shape, sign):
                serve(table, vowels, string - shape, sign)
            if bump(table, key(ALLOMORPH, own, string), sign):
                _tally_allomorph(model, table, text, unit, side, start, end, sign)
            for earlier in range(first, piece):
                other = int64(path.units[earlier])
                if other:
                    bump(table, key(ORDER, other, number), sign)
                    units[other].ahead[0] += sign
                    unit.ahead[1] += sign
        start = end


@inner
def _tally_edits(
    table: Array, text: Array, scratch: Record, origin: int, start: int, end: int, sign: int
) -> None:
    """The source may change while a variant lasts, so its edits are kept in the table, under `origin`."""
    for side in range(2):
        draws = scratch.origin[side]
        for k in range(4):
            place = key(ORIGIN, origin, 4 * side + k)
            if sign < 0:
                draws[k] = count(table, place)
            elif scratch.match[2] != NONE:  # With NONE, they are put back just as they were taken out.
                variant = is_variant(scratch, start, end)
                draws[k] = edit_draws(text, scratch, side, end if side else start)[k] if variant else 0
            if draws[k]:
                bump(table, place, sign * draws[k])
        if draws[0] and serve(table, draws[0], draws[1], sign):
            serve(table, draws[2], draws[3], sign)


@inner
def _tally_stem(model: Record, table: Array, text: Array, start: int, end: int, sign: int) -> None:
    model.stems += sign
    if bump(table, key(ANY_STEM, 0, spelled(text, start, end)), sign):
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


@inner
def _tally_allomorph(
    model: Record, table: Array, text: Array, unit: Record, side: int, start: int, end: int, sign: int
) -> None:
    string = spelled(text, start, end)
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
