"""The probability of each part of an analysis, given the counts of all other words.

A morph's probability is multiplied by SCALE for each of its letters. Every analysis of a word gets the same
factor, and a word of 200 letters does not underflow.
"""

import numpy as np

from segkit.models.aligner.counts import (
    AFFIX,
    ALLOMORPH,
    ANY_AFFIX,
    ANY_STEM,
    DISH,
    EXCESS,
    FIRST,
    GLOSS,
    GLOSS_TOTAL,
    KNOWN,
    LOW,
    ORDER,
    PARTS,
    REJECTED,
    SPACE,
    affix_urns,
    count,
    edit,
    edit_draws,
    gram_rows,
    is_variant,
    key,
    shaped,
    spelled,
    stem_urns,
)
from segkit.models.aligner.records import (
    CONSONANT,
    DEPTH,
    EDGE,
    EDIT,
    LONGEST,
    NONE,
    POSITIONS,
    PREFIX,
    STEM,
    SUFFIX,
    VOWEL,
    Array,
    Record,
    inner,
    int64,
    uint8,
)

SCALE = 12.0
SCALES = SCALE ** np.arange(POSITIONS + 1)
TINY = 1e-300
_ACROSS = 1e-3  # The weight of a morph that runs over into another word.
_LENGTHS = (_LENGTHS := np.arange(LONGEST + 2) * 0.42 ** np.arange(LONGEST + 2)) / _LENGTHS.sum()
_SIZES = 0.7 * 0.3 ** np.arange(EDIT)
_SHAPES = np.einsum("i,j,k", [0.7, 0.3], _SIZES, _SIZES).ravel()


@inner
def _smoothed(seen: float, total: float, prior: float, strength: float) -> float:
    return (seen + strength * prior) / (total + strength)


@inner
def _cached(seen: float, tokens: float, types: float, discount: float, strength: float, base: float) -> float:
    """(max(seen − d, 0) + (α + d · types) · base) / (tokens + α)"""
    return (max(seen - discount, 0.0) + (strength + discount * types) * base) / (tokens + strength)


@inner
def _drawn(table: Array, urn: int, dish: int, discount: float, strength: float, base: float) -> float:
    """The chance of a draw from an urn, which is `base` while the urn is empty."""
    held = count(table, urn)
    seen = count(table, key(DISH, urn, dish)) if held else 0
    return _cached(float(seen), float(held & LOW), float(held >> 32), discount, strength, base)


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
            found *= SCALE * (found / model.frequency[letter]) ** (model.gram_power - 1)
            found *= model.stem_letter if word.kin[0] != NONE else 1.0
        scratch.grams[at - word.start, slot] = found
    return scratch.grams[at - word.start, slot]


@inner
def _edited(
    model: Record, table: Array, text: Array, word: Record, scratch: Record, side: int, at: int
) -> float:
    if scratch.edits[at - word.start, side] < 0:
        _, _, start, end, _ = edit(text, scratch, side, at)
        edits, change, shapes, shape = edit_draws(text, scratch, side, at)
        found = _drawn(table, shapes, shape, 0.0, model.edit_strength, _SHAPES[shape - 1])
        for added in range(start, end):
            found *= text[added].turn * text[added].flow
        scratch.edits[at - word.start, side] = _drawn(
            table, edits, change, model.edit_discount, model.edit_strength, found
        )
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
        if is_variant(scratch, start, end):
            variant = model.variant * SCALES[length]
            for side in range(2):
                variant *= _edited(model, table, text, word, scratch, side, end if side else start)
            for at in range(max(start, scratch.match[0]), min(end, scratch.match[0] + scratch.match[2])):
                if text[at].plain != text[at + scratch.match[1] - scratch.match[0]].plain:
                    variant *= model.ablaut
            found += variant
    scale = SCALES[length] if lemmas else 1.0  # A long new stem is too unlikely to be unscaled.
    own, setting = stem_urns(text, word, start, end)
    found = _drawn(table, own, string, 0.0, model.stem_strength, found / scale)
    found = _drawn(table, setting, string, model.variant_discount, model.variant_strength, found)
    if text[start].code == SPACE or text[end - 1].code == SPACE:
        found *= _ACROSS
    return found * scale * text[start].bias


@inner
def _letters(
    model: Record, text: Array, unit: Record, side: int, start: int, end: int
) -> tuple[float, float]:
    """The chances of a new shape, and of its vowels.

    It resembles the unit's others, most of all at its outer edge: -den, -ten, -dan.
    """
    length, types = min(end - start, LONGEST), model.affix_types[PREFIX] + model.affix_types[SUFFIX]
    usual = _smoothed(model.affix_lengths[length], types, _LENGTHS[length], model.length_strength)
    if length == 1 and not unit.types:
        usual *= model.one_letter
    near = 0.9 * unit.lengths[length] + 0.05 * (unit.lengths[length - 1] + unit.lengths[length + 1])
    found = _smoothed(near, unit.types, usual, model.length_strength)
    vowels = 1.0
    for depth in range(end - start):
        at, row = end - 1 - depth if side else start + depth, min(depth, DEPTH - 1)
        letter, sound = text[at].letter, text[at].sound
        strength = model.consonant_strength if sound == CONSONANT else model.vowel_strength
        turn = model.sounds[sound] if at == start and not side else text[at].turn
        chance = (
            model.frequency[letter] / model.sounds[sound]
            if at == start and sound == CONSONANT
            else text[at].flow
        )
        chance = _smoothed(unit.bag[letter], unit.bag_sounds[sound], chance, 6 * strength)
        chance = _smoothed(unit.letters[row, letter], unit.reach[row, sound], chance, strength)
        found *= _smoothed(unit.reach[row, sound], unit.reach[row, EDGE], turn, 1.0)
        found, vowels = (found * chance, vowels) if sound == CONSONANT else (found, vowels * chance)
    return found, vowels


@inner
def _fitting(
    model: Record, table: Array, text: Array, own: int, side: int, start: int, end: int, vowels: float
) -> float:
    """The chance of a known shape's vowels here, times how much likelier its setting makes the shape."""
    letter, anywhere, by_sound, by_letter, rest, spellings, harmony = affix_urns(text, own, side, start, end)
    string, shape = spelled(text, start, end), shaped(text, start, end)
    alike = count(table, key(DISH, anywhere, letter))
    first, others = alike / (count(table, anywhere) & LOW), count(table, key(DISH, own, shape)) / alike
    found = _drawn(table, by_sound, letter, 0.0, model.setting_strength, first)
    found = _drawn(table, by_letter, letter, 0.0, model.setting_strength, found) / first
    found *= _drawn(table, rest, shape, 0.0, model.outer_strength, others) / others
    vowels = _drawn(table, spellings, string - shape, model.vowels_discount, model.vowels_strength, vowels)
    return found * _drawn(
        table, harmony, string - shape, model.vowels_discount, model.vowels_strength, vowels
    )


@inner
def _borrowed(
    model: Record,
    table: Array,
    text: Array,
    unit: Record,
    number: int,
    side: int,
    start: int,
    end: int,
    found: float,
) -> float:
    """The chance of a new allomorph, which may be another unit's, given that of its letters."""
    string = spelled(text, start, end)
    users = count(table, key(ANY_AFFIX, side, string))
    found += model.shared / (1 + unit.types / 4) * (users / (model.affix_types[side] + 3) - found)
    elsewhere = count(table, key(GLOSS_TOTAL, unit.gloss, 0)) - unit.types
    if elsewhere:  # The same tag in another word class.
        found = (
            found + (users and count(table, key(GLOSS, 2 * unit.gloss + side, string))) / (elsewhere + 1)
        ) / 2
    if model.association and not unit.optional:
        edge = text[start - 1].sound == EDGE or text[end].sound == EDGE
        found += model.association * (count(table, key(EXCESS, 2 * number + edge, string)) / PARTS - found)
    return found


@inner
def _conventions(
    model: Record, table: Array, text: Array, unit: Record, own: int, side: int, start: int, end: int
) -> float:
    """What a linguist would rather not have an affix do, where the words could be read either way."""
    beyond = text[end if side else start - 1]
    inside = beyond.sound != EDGE and beyond.code != SPACE
    found = (model.fusion if unit.fused else 1.0) * (
        model.filler if unit.weightless and inside and end - start == 1 else 1.0
    )
    if text[start if side else end - 1].code == SPACE:  # Seldom the start of another word: olma for -ma.
        firsts = key(FIRST, own, int64(NONE))
        found *= _smoothed(
            count(table, key(DISH, firsts, int64(SPACE))), count(table, firsts) & LOW, 1.0, 1.0
        )
    if end - start > 1:
        uses = count(table, key(DISH, own, shaped(text, start, end)))
        if inside and 4 * count(table, key(DISH, own, shaped(text, start + 1 - side, end - side))) > uses:
            found *= model.link
        leads = side == SUFFIX and text[start].sound == VOWEL and text[start].bias <= 1
        if leads and count(table, key(DISH, own, shaped(text, start + 1, end))) > uses:
            found *= model.lead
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
    if text[start if side else end - 1].code == SPACE:
        if end - start == 1:
            return 0.0
    elif unit.auxiliary:
        return 0.0
    own, shape = key(AFFIX, number, side), shaped(text, start, end)
    held, uses = count(table, own), count(table, key(DISH, own, shape))
    found, vowels, ruling = 0.0, 0.0, 1.0
    if not (uses and count(table, key(ALLOMORPH, own, string))):
        found, vowels = _letters(model, text, unit, side, start, end)
        found = _borrowed(model, table, text, unit, number, side, start, end, found * vowels)
    if model.rulings:
        for gloss in (int64(unit.gloss), int64(NONE)):
            if count(table, key(KNOWN, 2 * gloss + side, string)):
                found, ruling = max(found, 0.2), 4 * ruling
            if count(table, key(REJECTED, 2 * gloss + side, string)) and not word.approved:
                return 0.0
    found *= (model.novelty if held else 1.0) * (model.affix_strength + model.affix_discount * (held >> 32))
    if uses:
        found += (uses - model.affix_discount) * _fitting(model, table, text, own, side, start, end, vowels)
    found /= (held & LOW) + model.affix_strength
    found *= _conventions(model, table, text, unit, own, side, start, end)
    if text[end - 2 + side].spaces > text[start - 1 + side].spaces:
        found *= _ACROSS  # An affix may begin another word (gelir mi), but does not run over into one.
    return found * ruling * SCALES[end - start] * text[start].bias


@inner
def presence(model: Record, unit: Record) -> tuple[float, float]:
    """The weights of the unit's having no morph, and of its having one."""
    if unit.auxiliary:
        return 1.0, 1.0
    empty = _smoothed(
        unit.words - unit.tokens[PREFIX] - unit.tokens[SUFFIX], unit.words, unit.empty, unit.empty_strength
    )
    overt = 1.0 if unit.optional else model.weightless if unit.weightless else model.overt
    return empty**model.consistency * (model.unseen if unit.heavy else 1.0), (
        1 - empty
    ) ** model.consistency * overt


@inner
def prefixed(model: Record, unit: Record) -> float:
    """The probability that the unit stands before the stem."""
    if unit.side != NONE:
        return 1.0 - unit.side
    types = model.affix_types[PREFIX] + model.affix_types[SUFFIX]
    usual = _smoothed(model.affix_types[PREFIX], types, 0.5, model.side_strength)
    tokens = unit.tokens[PREFIX] + unit.tokens[SUFFIX]
    return _smoothed(unit.tokens[PREFIX], tokens, usual, model.side_strength)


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
    model: Record, table: Array, text: Array, units: Array, word: Record, scratch: Record, stem: bool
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
            found *= stem_weight(model, table, text, word, scratch, start, end) if stem else 1.0
            side, first = int64(SUFFIX), piece + 1
        else:
            found *= affix_weight(model, table, text, units, word, unit, side, start, end)
            found *= abs(side - prefixed(model, units[unit]))
            for earlier in range(first, piece):
                found *= precedes(model, table, units, int64(path.units[earlier]), unit)
        start = end
    return np.log(found + TINY)
