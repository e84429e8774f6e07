"""The probability of each part of an analysis, given the counts of all other words.

A morph's probability is multiplied by SCALE for each of its letters. Every analysis of a word gets the same
factor, and a word of 200 letters does not underflow.
"""

import numpy as np

from segkit.models.aligner.counts import (
    ALLOMORPH,
    ANY_AFFIX,
    ANY_STEM,
    EXCESS,
    GLOSS,
    GLOSS_TOTAL,
    HARMONY,
    KNOWN,
    LEMMA_STEM,
    NEIGHBOUR,
    ORDER,
    PARTS,
    REJECTED,
    ROOT,
    SOUND,
    SPACE,
    THEME,
    THEME_TOKENS,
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
    inner,
    int64,
    uint8,
)

SCALE = 12.0
SCALES = SCALE ** np.arange(POSITIONS + 1)
TINY = 1e-300
_SHAPES = np.outer(0.7 * 0.3 ** np.arange(EDIT), 0.7 * 0.3 ** np.arange(EDIT)).ravel()


@inner
def _smoothed(seen: float, total: float, prior: float, strength: float) -> float:
    return (seen + strength * prior) / (total + strength)


@inner
def _cached(seen: float, tokens: float, types: float, discount: float, strength: float, base: float) -> float:
    """(max(seen − d, 0) + (α + d · types) · base) / (tokens + α)"""
    return (max(seen - discount, 0.0) + (strength + discount * types) * base) / (tokens + strength)


@inner
def _gram(
    model: Record, text: Array, word: Record, scratch: Record, start: int, at: int, ends: bool
) -> float:
    """The probability that a stem goes on with the letter at `at`, or that it ends there."""
    slot = 2 * min(at - start, 2) + ends
    if scratch.grams[at - word.start, slot] < 0:
        letter = uint8(EDGE) if ends else text[at].letter
        found = model.frequency[letter]
        for row in gram_rows(text, start, at):
            tokens, types = float(model.gram_totals[row, 0]), float(model.gram_totals[row, 1])
            seen = float(model.grams[row, letter])
            found = _cached(seen, tokens, types, 0.75, model.gram_strength, found)
        if not ends:
            found *= SCALE * model.stem_letter * (found / model.frequency[letter]) ** (model.gram_power - 1)
        scratch.grams[at - word.start, slot] = found
    return scratch.grams[at - word.start, slot]


@inner
def _edited(
    model: Record, table: Array, text: Array, word: Record, scratch: Record, side: int, at: int
) -> float:
    if scratch.edits[at - word.start, side] < 0:
        found, letter, shape, start, end = edit(text, scratch, side, at)
        base = _smoothed(model.shapes[side, shape] / WHOLE, model.edit_total / WHOLE, _SHAPES[shape], 3.0)
        for added in range(start, end):
            base *= text[added].flow
        seen, total = count(table, found) / WHOLE, model.edits[side, letter] / WHOLE
        scratch.edits[at - word.start, side] = _smoothed(seen, total, base, 5.0)
    return scratch.edits[at - word.start, side]


@inner
def stem_weight(
    model: Record, table: Array, text: Array, word: Record, scratch: Record, start: int, end: int
) -> float:
    """A stem is one of its lemma's, or a variant of one, or another lemma's, or new letters."""
    length, string = end - start, spelled(text, start, end)
    found = 1.0
    for at in range(start, end + 1):
        found *= _gram(model, text, word, scratch, start, at, at == end)
    # A letter model takes the shortest stems to be the likeliest, which they are not.
    if length <= 3:
        stop = (model.stem_types + 1) / (model.stem_letters + 5)
        expected = model.stem_types * stop * (1 - stop) ** (length - 1)
        found *= ((model.stem_lengths[length] + 1) / (expected + 1)) ** model.short_stems
    lemmas = count(table, key(ANY_STEM, 0, string))
    reused = model.homonym if word.named else model.known_stem
    found = (1 - reused) * found + reused * lemmas * SCALES[length] / (model.stems + 10)
    if scratch.match[2]:
        found *= 1 - model.variant
        if start < scratch.match[0] + scratch.match[2] and end > scratch.match[0]:
            variant = model.variant * SCALES[length]
            for side in range(2):
                variant *= _edited(model, table, text, word, scratch, side, end if side else start)
            found += variant
    seen = float(count(table, key(LEMMA_STEM, word.lemma, string))) if lemmas else 0.0
    scale = SCALES[length] if seen else 1.0  # A long new stem is too unlikely to be unscaled.
    tokens, types = scratch.lemma[0], scratch.lemma[1]
    found = scale * _cached(seen, tokens, types, model.stem_discount, model.stem_strength, found / scale)
    return found * text[start].bias


@inner
def _letters(model: Record, text: Array, unit: Record, side: int, start: int, end: int) -> float:
    """A new allomorph resembles the unit's others, most of all at its outer edge: -den, -ten, -dan."""
    length, types = min(end - start, LONGEST), model.affix_types[PREFIX] + model.affix_types[SUFFIX]
    usual = _smoothed(
        model.affix_lengths[length], types, model.lengths[length], model.language_length_strength
    )
    if length == 1 and not unit.types:
        usual *= model.one_letter
    near = 0.9 * unit.lengths[length] + 0.05 * (unit.lengths[length - 1] + unit.lengths[length + 1])
    found = _smoothed(near, unit.types, usual, model.unit_length_strength)
    for depth in range(end - start):
        at, row = end - 1 - depth if side else start + depth, min(depth, DEPTH - 1)
        letter, sound = text[at].letter, text[at].sound
        strength = model.consonant_strength if sound == CONSONANT else model.vowel_strength
        turn = model.sounds[sound] if at == start else text[at].turn
        chance = (model.frequency[letter] if at == start else text[at].flow) / turn
        chance = _smoothed(unit.bag[letter], unit.bag_sounds[sound], chance, 6 * strength)
        found *= _smoothed(unit.letters[row, letter], unit.reach[row, sound], chance, strength)
        found *= _smoothed(unit.reach[row, sound], unit.reach[row, EDGE], turn, 1.0)
    return found


@inner
def _conditioning(
    model: Record, table: Array, text: Array, unit: Record, allomorph: int, side: int, start: int, end: int
) -> float:
    """P(context | allomorph) / P(context | unit), for vowel or consonant, nearest vowel, and which consonant.

    A rare allomorph takes after the language's others that begin with the same sound, or the same vowel.
    """
    place, sound, vowel = junction(text, side, start, end)
    beside, trigger, letter = text[place].sound, text[place].vowels[side], text[place].letter
    seen, tokens = count(table, allomorph), unit.tokens[PREFIX] + unit.tokens[SUFFIX]
    junctions, harmony = model.junctions[side], model.harmony[side]

    usual = _smoothed(junctions[3, beside], junctions[3, 3], 0.5, 2.0)
    prior = _smoothed(junctions[sound, beside], junctions[sound, 3], usual, 10.0)
    alike = count(table, key(SOUND, beside, allomorph)) if seen else 0
    found = _smoothed(alike, seen, prior, 2.0) / _smoothed(unit.sounds[beside], tokens, usual, 2.0)

    usual = _smoothed(harmony[LETTERS, trigger], junctions[3, 3], 0.125, 8.0)
    prior = _smoothed(harmony[vowel, trigger], harmony[vowel, LETTERS], usual, 20.0)
    agreeing = count(table, key(HARMONY, trigger, allomorph)) if seen else 0
    found *= _smoothed(agreeing, seen, prior, 4.0) / _smoothed(unit.vowels[trigger], tokens, usual, 4.0)

    if alike and beside == CONSONANT:
        usual = _smoothed(model.neighbours[side, letter], junctions[3, beside], 0.05, 20.0)
        found *= _smoothed(count(table, key(NEIGHBOUR, letter, allomorph)), alike, usual, 10.0)
        found /= _smoothed(unit.neighbours[letter], unit.sounds[beside], usual, 10.0)
    return found


@inner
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
    if unit.auxiliary:
        # A root may have a letter more, as a stem may: Finnish ol-i-n, ole-n.
        shorter = spelled(text, start + 1 - side, end - side) if end - start > 1 else string
        known = count(table, key(ROOT, 0, string)) or count(table, key(ROOT, 0, shorter))
        if (model.roots and not known) or text[start if side else end - 1].code != SPACE:
            return 0.0
    allomorph = key(ALLOMORPH, 2 * number + side, string)
    found, seen, same_gloss = _letters(model, text, unit, side, start, end), 0.0, 0.0
    users = count(table, key(ANY_AFFIX, side, string))
    if users:
        seen = float(count(table, allomorph))
        same_gloss = count(table, key(GLOSS, 2 * unit.gloss + side, string)) - min(seen, 1.0)
    shared = model.shared / (1 + unit.types / 4)
    found += shared * ((users - (seen > 0)) / (model.affix_types[side] + 3) - found)
    elsewhere = count(table, key(GLOSS_TOTAL, unit.gloss, 0)) - unit.types
    if elsewhere:
        found = (found + same_gloss / (elsewhere + 1)) / 2  # The same tag in another word class.
    if model.association and not unit.optional:
        edge = text[start - 1].sound == EDGE or text[end].sound == EDGE
        found += model.association * (count(table, key(EXCESS, 2 * number + edge, string)) / PARTS - found)
    if unit.optional and not unit.auxiliary:
        found *= 0.01
    ruling = 1.0
    if model.rulings:
        for gloss in (int64(unit.gloss), int64(NONE)):
            if count(table, key(KNOWN, 2 * gloss + side, string)):
                found, ruling = max(found, 0.2), 4 * ruling
            if count(table, key(REJECTED, 2 * gloss + side, string)) and not word.approved:
                return 0.0
    tokens = float(unit.tokens[PREFIX] + unit.tokens[SUFFIX])
    found *= model.novelty
    found = _cached(seen, tokens, float(unit.types), model.affix_discount, model.affix_strength, found)
    if unit.optional and not unit.auxiliary:  # A lemma keeps to its theme vowel.
        themes = key(THEME_TOKENS, word.lemma, number)
        found = _smoothed(count(table, key(THEME, themes, string)), count(table, themes), found, 0.3)
    power = max(model.conditioning, model.chaining * (unit.outer / (tokens + 5)) ** 2)
    if power > 0.05:
        found *= _conditioning(model, table, text, unit, allomorph, side, start, end) ** power
    if end - start == 1 and text[start].code == SPACE:
        return 0.0
    if text[end - 2 + side].spaces > text[start - 1 + side].spaces:
        found *= 1e-3  # An affix may begin another word (gelir mi), but does not run over into one.
    # A value that adds nothing to its words is apt to take the letters that link two other morphs.
    beyond = text[end if side else start - 1]
    if end - start == 1 and beyond.sound != EDGE and beyond.code != SPACE:
        found /= (1 + unit.toll) * (1 if seen else 1 + unit.toll**2)
    return found * ruling * SCALES[end - start] * text[start].bias


@inner
def presence(model: Record, unit: Record) -> tuple[float, float]:
    """The weights of the unit's having no morph, and of its having one."""
    tokens = unit.tokens[PREFIX] + unit.tokens[SUFFIX]
    empty = _smoothed(unit.words - tokens, unit.words, unit.empty, 1.0)
    if unit.auxiliary:  # Once the roots are known, only words that have one are given this unit.
        return 0.01 if model.roots else 1.0, 1.0
    if unit.optional:  # A theme vowel could as well be in the stem. Once most words have it, it stays apart.
        return empty, (1 - empty) * (1 + (1 - empty) ** 2)
    cost = 1e-4 if unit.required else model.empty_cost
    return empty * cost * (1 + unit.reluctance * (1 - unit.outer / (tokens + 1))), 1 - empty


@inner
def prefixed(model: Record, unit: Record) -> float:
    """The probability that the unit stands before the stem."""
    if unit.side != NONE:
        return 1.0 - unit.side
    types = model.affix_types[PREFIX] + model.affix_types[SUFFIX]
    usual = _smoothed(model.affix_types[PREFIX], types, 0.5, model.language_side_strength)
    tokens = unit.tokens[PREFIX] + unit.tokens[SUFFIX]
    return _smoothed(unit.tokens[PREFIX], tokens, usual, model.unit_side_strength)


@inner
def precedes(model: Record, table: Array, units: Array, first: int, second: int) -> float:
    """The probability of this order of two units on one side. A new pair goes by their usual places."""
    one, other = units[first], units[second]
    odds = np.sqrt(
        (one.ahead[0] + 1.0) * (other.ahead[1] + 1.0) / ((one.ahead[1] + 1.0) * (other.ahead[0] + 1.0))
    )
    along, against = count(table, key(ORDER, first, second)), count(table, key(ORDER, second, first))
    return _smoothed(along, along + against, odds / (1 + odds), model.order_strength)


@inner
def path_score(
    model: Record, table: Array, text: Array, units: Array, word: Record, scratch: Record
) -> float:
    """The log weight of the path of a word that is out of the counts, and whose scratch is set out."""
    path, side, first, start = word.path, int64(PREFIX), 0, int64(word.start)
    found = 1.0
    for k in range(word.size):
        overt = False
        for piece in range(path.size):
            overt |= path.units[piece] == word.units[k]
        found *= presence(model, units[word.units[k]])[int(overt)]
    for piece in range(path.size):
        unit, end = int64(path.units[piece]), int64(word.start + path.ends[piece])
        if unit == STEM:
            found *= stem_weight(model, table, text, word, scratch, start, end)
            side, first = int64(SUFFIX), piece + 1
        else:
            found *= affix_weight(model, table, text, units, word, unit, side, start, end)
            found *= abs(side - prefixed(model, units[unit]))
            for earlier in range(first, piece):
                found *= precedes(model, table, units, int64(path.units[earlier]), unit)
        start = end
    return np.log(found + TINY)
