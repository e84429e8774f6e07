"""The probability of each part of an analysis, given the counts of all other words.

A morph's probability is multiplied by SCALE for each of its letters. Every analysis of a word gets the same
factor, and a word of 200 letters does not underflow.
"""

import numpy as np

from segkit.models.aligner.counts import (
    ALLOMORPH,
    ANY_AFFIX,
    ANY_STEM,
    GLOSS,
    GLOSS_TOTAL,
    HARMONY,
    KNOWN,
    LEMMA_STEM,
    NEIGHBOUR,
    ORDER,
    REJECTED,
    SOUND,
    WHOLE,
    count,
    edit,
    gram_rows,
    junction,
    key,
    spelled,
)
from segkit.models.aligner.records import (
    CONSONANT,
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
    Array,
    Record,
    compiled,
)

SCALE = 12.0
SCALES = SCALE ** np.arange(POSITIONS + 1)
TINY = 1e-300
_LENGTHS = np.arange(LONGEST + 2) * 0.45 ** np.arange(LONGEST + 2)
_LENGTHS /= _LENGTHS.sum()
_SHAPES = np.outer(0.7 * 0.3 ** np.arange(EDIT), 0.7 * 0.3 ** np.arange(EDIT)).ravel()


@compiled
def _cached(seen: float, tokens: float, types: float, discount: float, strength: float, base: float) -> float:
    """(max(seen − d, 0) + (α + d · types) · base) / (tokens + α)"""
    return (max(seen - discount, 0.0) + (strength + discount * types) * base) / (tokens + strength)


@compiled
def _gram(model: Record, text: Array, word: Record, desk: Record, start: int, at: int, ends: bool) -> float:
    """The probability that a stem goes on with the letter at `at`, or that it ends there."""
    slot = 2 * min(at - start, 2) + ends
    if desk.grams[at - word.start, slot] < 0:
        letter = np.uint8(EDGE) if ends else text[at].letter
        found = model.frequency[letter]
        for row in gram_rows(text, start, at):
            tokens, types = float(model.gram_totals[row, 0]), float(model.gram_totals[row, 1])
            seen = float(model.grams[row, letter])
            found = _cached(seen, tokens, types, model.gram_discount, model.gram_strength, found)
        desk.grams[at - word.start, slot] = found if ends else SCALE * found
    return desk.grams[at - word.start, slot]


@compiled
def _edited(
    model: Record, table: Array, text: Array, word: Record, desk: Record, side: int, at: int
) -> float:
    if desk.edits[at - word.start, side] < 0:
        found, letter, shape, start, end = edit(text, desk, side, at)
        base = (model.shapes[side, shape] / WHOLE + 3 * _SHAPES[shape]) / (model.edit_total / WHOLE + 3)
        for added in range(start, end):
            base *= text[added].flow
        seen, total = count(table, found) / WHOLE, model.edits[side, letter] / WHOLE
        desk.edits[at - word.start, side] = (seen + model.edit_strength * base) / (
            total + model.edit_strength
        )
    return desk.edits[at - word.start, side]


@compiled
def stem_weight(
    model: Record, table: Array, text: Array, word: Record, desk: Record, start: int, end: int
) -> float:
    """A stem is one of its lemma's, or a variant of one, or another lemma's, or new letters."""
    length, string = end - start, spelled(text, start, end)
    found = 1.0
    for at in range(start, end + 1):
        found *= _gram(model, text, word, desk, start, at, at == end)
    # A letter model takes the shortest stems to be the likeliest, which they are not.
    stop = (model.stem_types + 1) / (model.stem_letters + 5)
    expected = model.stem_types * stop * (1 - stop) ** (length - 1)
    found *= ((model.stem_lengths[length] + 2) / (expected + 2)) ** model.stem_length
    lemmas = count(table, key(ANY_STEM, np.int64(0), string))
    reused = model.homonym if word.named else model.known_stem
    found = (1 - reused) * found + reused * lemmas * SCALES[length] / (model.stems + 10)
    if desk.match[2]:
        found *= 1 - model.variant
        if start < desk.match[0] + desk.match[2] and end > desk.match[0]:
            variant = model.variant * SCALES[length]
            for side in range(2):
                variant *= _edited(model, table, text, word, desk, side, end if side else start)
            found += variant
    seen = float(count(table, key(LEMMA_STEM, np.int64(word.lemma), string))) if lemmas else 0.0
    found /= SCALES[length] if seen else 1.0
    found = _cached(seen, desk.lemma[0], desk.lemma[1], model.stem_discount, model.stem_strength, found)
    return found * (SCALES[length] if seen else 1.0) * text[start].bias


@compiled
def _letters(model: Record, text: Array, unit: Record, side: int, start: int, end: int) -> float:
    """A new allomorph resembles the unit's others, most of all at its outer edge: -den, -ten, -dan."""
    length = min(end - start, LONGEST)
    usual = (model.affix_lengths[length] + 5 * _LENGTHS[length]) / (
        model.affix_types[0] + model.affix_types[1] + 5
    )
    near = 0.7 * unit.lengths[length] + 0.15 * (unit.lengths[length - 1] + unit.lengths[length + 1])
    found = (near + model.length_strength * usual) / (unit.types + model.length_strength)
    for depth in range(end - start):
        at = end - 1 - depth if side else start + depth
        letter, row = text[at].letter, min(depth, DEPTH - 1)
        chance = model.frequency[letter] if at == start else float(text[at].flow)
        chance = (unit.bag[letter] + model.bag_strength * chance) / (unit.bag_size + model.bag_strength)
        found *= (unit.letters[row, letter] + model.position_strength * chance) / (
            unit.reach[row] + model.position_strength
        )
    return found


@compiled
def _lift(seen: float, total: float, expected: float, prior: float, strength: float) -> float:
    """How many times likelier than `expected` a context is, given that it was `seen` of `total` times."""
    return (seen / expected + strength * prior) / (total + strength)


@compiled
def _conditioning(
    model: Record,
    table: Array,
    text: Array,
    unit: Record,
    allomorph: int,
    seen: float,
    side: int,
    start: int,
    end: int,
) -> float:
    """P(context | allomorph) / P(context | unit), for vowel or consonant, nearest vowel, and which consonant.

    A rare allomorph takes after the language's others that begin with the same sound, or the same vowel.
    """
    place, sound, vowel = junction(text, side, start, end)
    neighbour = text[place]
    beside, trigger, letter = (
        np.int64(neighbour.sound),
        np.int64(neighbour.vowels[side]),
        np.int64(neighbour.letter),
    )
    tokens, everything = float(unit.tokens[0] + unit.tokens[1]), model.junctions[side, 3, 3]

    usual = (model.junctions[side, 3, beside] + 1) / (everything + 2)
    prior = _lift(model.junctions[side, sound, beside], model.junctions[side, sound, 3], usual, 1.0, 10.0)
    alike = float(count(table, key(SOUND, beside, allomorph))) if seen else 0.0
    expected = (unit.sounds[beside] + model.sound_strength * usual) / (tokens + model.sound_strength)
    found = _lift(
        alike, seen, expected, prior * usual / expected if not seen else prior, model.sound_strength
    )

    usual = (model.harmony[side, LETTERS, trigger] + 1) / (everything + 8)
    prior = _lift(model.harmony[side, vowel, trigger], model.harmony[side, vowel, LETTERS], usual, 1.0, 20.0)
    agreeing = float(count(table, key(HARMONY, trigger, allomorph))) if seen else 0.0
    expected = (unit.vowels[trigger] + model.harmony_strength * usual) / (tokens + model.harmony_strength)
    found *= _lift(agreeing, seen, expected, prior, model.harmony_strength)

    if alike and beside == CONSONANT:
        usual = (model.neighbours[side, letter] + 1) / (model.junctions[side, 3, beside] + 20)
        expected = (unit.neighbours[letter] + model.letter_strength * usual) / (
            unit.sounds[beside] + model.letter_strength
        )
        found *= _lift(
            float(count(table, key(NEIGHBOUR, letter, allomorph))),
            alike,
            expected,
            1.0,
            model.letter_strength,
        )
    return found


@compiled
def affix_weight(
    model: Record,
    table: Array,
    text: Array,
    units: Array,
    word: Record,
    number: int,
    side: int,
    start: int,
    end: int,
) -> float:
    """An affix is one of its unit's allomorphs, or another unit's, or new letters."""
    unit, string = units[number], spelled(text, start, end)
    allomorph = key(ALLOMORPH, 2 * number + side, string)
    found, seen, same_gloss = _letters(model, text, unit, side, start, end), 0.0, 0.0
    users = count(table, key(ANY_AFFIX, side, string))
    if users:
        seen = float(count(table, allomorph))
        same_gloss = count(table, key(GLOSS, 2 * unit.gloss + side, string)) - min(seen, 1.0)
    shared = model.shared / (1 + unit.types / 4)
    found += shared * ((users - (seen > 0)) / (model.affix_types[side] + 3) - found)
    elsewhere = count(table, key(GLOSS_TOTAL, np.int64(unit.gloss), np.int64(0))) - unit.types
    if elsewhere:
        found = (found + same_gloss / (elsewhere + 1)) / 2  # The same tag in another word class.
    if unit.optional:
        found *= 0.01
    ruling = 1.0
    if model.rulings:
        for gloss in (np.int64(unit.gloss), np.int64(NONE)):
            if count(table, key(KNOWN, 2 * gloss + side, string)):
                found, ruling = max(found, 0.2), 4 * ruling
            if count(table, key(REJECTED, 2 * gloss + side, string)) and not word.approved:
                return 0.0
    tokens = float(unit.tokens[0] + unit.tokens[1])
    found = _cached(seen, tokens, float(unit.types), model.affix_discount, model.affix_strength, found)
    found *= _conditioning(model, table, text, unit, allomorph, seen, side, start, end)
    if model.stem_ending and not word.named:
        letter = text[start - 1 if side else end].letter
        usual = (model.neighbours[side, letter] + 1) / (model.junctions[side, 3, 3] + 30)
        found *= _lift(float(unit.neighbours[letter]), tokens, usual, 1.0, 10.0) ** model.stem_ending
    return found * ruling * SCALES[end - start] * text[start].bias


@compiled
def presence(model: Record, unit: Record) -> tuple[float, float]:
    """The weights of the unit's having no morph, and of its having one."""
    prior = 0.5 if unit.optional else 1e-9 if unit.required else model.empty
    empty = (unit.words - unit.tokens[0] - unit.tokens[1] + prior) / (unit.words + 1.0)
    return empty * (1.0 if unit.optional else 1e-4 if unit.required else model.empty_cost), 1 - empty


@compiled
def prefixed(model: Record, unit: Record) -> float:
    """The probability that the unit stands before the stem."""
    if unit.side != NONE:
        return 1.0 - unit.side
    usual = (model.affix_types[PREFIX] + 0.5) / (model.affix_types[PREFIX] + model.affix_types[SUFFIX] + 1)
    return (unit.tokens[PREFIX] + model.order_strength * usual) / (
        unit.tokens[0] + unit.tokens[1] + model.order_strength
    )


@compiled
def precedes(model: Record, table: Array, units: Array, first: int, second: int) -> float:
    """The probability of this order for two units on one side. A new pair goes by their places among others."""
    one, other = units[first], units[second]
    odds = np.sqrt(
        (one.ahead[0] + 1.0) * (other.ahead[1] + 1.0) / ((one.ahead[1] + 1.0) * (other.ahead[0] + 1.0))
    )
    along, against = count(table, key(ORDER, first, second)), count(table, key(ORDER, second, first))
    return (along + model.order_strength * odds / (1 + odds)) / (along + against + model.order_strength)


@compiled
def path_score(model: Record, table: Array, text: Array, units: Array, word: Record, desk: Record) -> float:
    """The log weight of the path of a word that is out of the counts, and whose desk is set out."""
    path, side, first, start = word.path, np.int64(PREFIX), 0, np.int64(word.start)
    found = 1.0
    for k in range(word.size):
        overt = False
        for piece in range(path.size):
            overt |= path.units[piece] == word.units[k]
        found *= presence(model, units[word.units[k]])[int(overt)]
    for piece in range(path.size):
        unit, end = np.int64(path.units[piece]), np.int64(word.start + path.ends[piece])
        if unit == STEM:
            found *= stem_weight(model, table, text, word, desk, start, end)
            side, first = np.int64(SUFFIX), piece + 1
        else:
            found *= affix_weight(model, table, text, units, word, unit, side, start, end)
            found *= abs(side - prefixed(model, units[unit]))
            for earlier in range(first, piece):
                found *= precedes(model, table, units, np.int64(path.units[earlier]), unit)
        start = end
    return np.log(found + TINY)
