"""From cuts to suggestions: kinds, glosses and alternatives."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, prod

from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry, Suggestion
from segkit.core.limits import MAX_GRAPHEMES
from segkit.grammar.knowledge import Knowledge
from segkit.models.shared.spelling import UNKNOWN, Cuts, Spelling

ALTERNATIVES = 4
_LISTED = 10  # A known affix counts as so many approved words.
_DISCOUNT = 0.2  # Off the words that bear a gloss out, since the morph may have others.
_UNGLOSSED = 5  # Until more morphs than this are glossed, the user may well want none.
Division = tuple[Cuts, int]  # The cuts, and which piece is the stem.


def sided_kind(analysis: Analysis, morph: Morph) -> Kind:
    """Stem, prefix or suffix, which is all that these models tell apart: an enclitic is a suffix."""
    if morph.kind in (Kind.STEM, Kind.PREFIX, Kind.SUFFIX):
        return morph.kind
    stem = next((m.spans[0] for m in analysis.morphs if m.kind is Kind.STEM and m.spans), (0, 0))
    return Kind.PREFIX if morph.spans[0] < stem else Kind.SUFFIX


def near_misses(cuts: Cuts, chances: Sequence[float]) -> list[Cuts]:
    """The likeliest other cuts, where `chances[i]` is that of a cut before grapheme number `i`."""
    change = [(1 - p if at in cuts else p, at) for at, p in enumerate(chances[1:], 1)]
    odds = sorted([(p / max(1 - p, 1e-6), at) for p, at in change if p > 0.02], reverse=True)[:ALTERNATIVES]
    flips = [(o, {at}) for o, at in odds]
    flips += [(odds[0][0] * o, {odds[0][1], at}) for o, at in odds[1:3]]
    flips.sort(key=lambda flip: -flip[0])
    return [tuple(sorted(places.symmetric_difference(cuts))) for _, places in flips[:ALTERNATIVES]]


def agreement(cuts: Cuts, chances: Sequence[float]) -> float:
    """The chance of exactly `cuts`, were each place cut independently."""
    return prod([p if at in cuts else 1 - p for at, p in enumerate(chances[1:], 1)])


def calibrated(chance: float, slope: float, shift: float) -> float:
    """A model's own probability, corrected on the scale of log odds to how often such words proved right."""
    odds = ((chance + 1e-4) / (1 - chance + 1e-4)) ** slope * exp(shift)
    return float(odds / (1 + odds))


def likeliest_stem(word: str, cuts: Cuts, counts: Counter[str], votes: Sequence[float] = ()) -> int:
    """Affixes recur and are short. `votes` has each letter's share of the votes for being in the stem."""
    spans = pairwise((0, *cuts, len(word)))
    scores = [(sum(votes[i:j]) + 0.02 * (j - i) ** 2) / (counts[word[i:j]] + 1) for i, j in spans]
    return scores.index(max(scores))


def affix_codes(spelling: Spelling, affixes: Iterable[Affix], side: Kind) -> tuple[str, ...]:
    """The distinct codes of the affixes on one side, less those that no word could hold."""
    codes = {spelling.code(affix.form) for affix in affixes if affix_side(affix) is side}
    return tuple(sorted(code for code in codes if 0 < len(code) <= MAX_GRAPHEMES and UNKNOWN not in code))


class Labeller:
    """Builds suggestions, glossing each morph as the user has glossed it elsewhere."""

    def __init__(self, spelling: Spelling, entries: Iterable[Entry], knowledge: Knowledge) -> None:
        self._spelling = spelling
        given: Counter[tuple[str, Kind, str]] = Counter()
        inherited: Counter[tuple[str, Kind, str]] = Counter()
        glossed: Counter[tuple[Kind, bool]] = Counter()
        for entry in entries:
            for analysis in entry.approved:
                for morph in analysis.morphs:
                    glossed[
                        sided_kind(analysis, morph) if morph.spans else morph.kind, bool(morph.gloss)
                    ] += 1
                    if len(morph.spans) == 1 and morph.gloss:
                        # The stem of `evler` 'houses' has the whole word's meaning until someone glosses it.
                        mere = morph.gloss == entry.stem_gloss and len(analysis.morphs) > 1
                        form = spelling.code(analysis.form(morph))
                        (inherited if mere else given)[form, sided_kind(analysis, morph), morph.gloss] += 1
        for affix in knowledge.affixes:
            if affix.gloss:
                given[spelling.code(affix.form), affix_side(affix), affix.gloss] += _LISTED
        self.glosses, self._inherited = _commonest(given), _commonest(inherited)
        uses: Counter[tuple[str, Kind]] = Counter()
        for (form, kind, _), count in given.items():
            uses[form, kind] += count
        # The chance that a morph's commonest gloss is right, or that a morph needs none.
        self._chances = {
            name: (given[(*name, gloss)] - _DISCOUNT) / (uses[name] + _DISCOUNT)
            for name, gloss in self.glosses.items()
        }
        self._bare = {
            kind: 1 - glossed[kind, True] / (glossed[kind, True] + glossed[kind, False] + _UNGLOSSED)
            for kind in Kind
        }
        self._morphs: dict[tuple[int, int, Kind, str], Morph] = {}

    def suggestion(self, entry: Entry, readings: Sequence[Division], confidence: float) -> Suggestion:
        """The first of the `readings` is the best, and `confidence` is the chance of its cuts."""
        code, offsets = self._spelling.code(entry.word), self._spelling.offsets(entry.word)
        glosses, morphs, analyses = self.glosses, self._morphs, list[Analysis]()
        for cuts, stem in readings[: ALTERNATIVES + 1]:
            found, start = [], 0
            for i, end in enumerate((*cuts, len(code))):
                kind = Kind.PREFIX if i < stem else Kind.SUFFIX if i > stem else Kind.STEM
                gloss = glosses.get((code[start:end], kind), "")
                if i == stem and not (gloss and cuts):  # A word that is all stem may be a homonym.
                    gloss = entry.stem_gloss or gloss or self._inherited.get((code[start:end], kind), "")
                if not analyses and not (i == stem and gloss and gloss == entry.stem_gloss):
                    confidence *= self._chances.get((code[start:end], kind), self._bare[kind])
                key = (offsets[start], offsets[end], kind, gloss)
                found.append(morphs.get(key) or morphs.setdefault(key, Morph((key[:2],), kind, gloss)))
                start = end
            analyses.append(Analysis(entry.word, tuple(found)))
        return Suggestion(analyses[0], round(confidence, 4), tuple(analyses[1:]))


def _commonest(counts: Counter[tuple[str, Kind, str]]) -> dict[tuple[str, Kind], str]:
    return {(form, kind): gloss for form, kind, gloss in sorted(counts, key=lambda key: (counts[key], key))}


def affix_side(affix: Affix) -> Kind:
    return (Kind.PREFIX if affix.before else Kind.SUFFIX) if affix.kind is Kind.CLITIC else affix.kind
