"""The metrics. Each is a ratio of two sums over words, or the F1 of two such ratios."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from segkit.core.entries import Entry, Suggestion
from segkit.core.errors import SegkitError
from segkit.core.letters import graphemes

Cuts = tuple[int, ...]
Tally = tuple[tuple[float, float], ...]  # What one word earned, and out of how much, for each of `RATIOS`.

FAMILIES = {"morph": "Morph", "bpr": "BPR", "pooled": "Pooled boundary", "emma2": "EMMA-2"}
SIDES = {"precision": "precision", "recall": "recall", "f1": "F1"}
RATIOS = ("accuracy", *(f"{family}_{side}" for family in FAMILIES for side in ("precision", "recall")))
METRICS = {"accuracy": "Word accuracy"} | {
    f"{family}_{side}": f"{title} {word}"
    for family, title in FAMILIES.items()
    for side, word in SIDES.items()
}
HEADLINE = ("accuracy", *(f"{family}_f1" for family in FAMILIES))


class Case(NamedTuple):
    """A word, its acceptable sets of cuts, and the cuts that a model found."""

    word: str
    gold: tuple[Cuts, ...]
    found: Cuts

    @property
    def right(self) -> bool:
        return self.found in self.gold

    @property
    def nearest(self) -> Cuts:
        """The alternative that differs from what was found in the fewest places."""
        return min(self.gold, key=lambda cuts: len(set(cuts).symmetric_difference(self.found)))


def pieces(word: str, cuts: Cuts) -> list[str]:
    return [word[start:end] for start, end in pairwise((0, *cuts, len(word)))]


def gold_cuts(entry: Entry) -> tuple[Cuts, ...]:
    """Models cut after a spelled hyphen and never before it, so the gold is read the same way."""
    return tuple(dict.fromkeys(analysis.cut_after_hyphens().cuts for analysis in entry.approved))


def score(gold: Iterable[Entry], suggestions: Iterable[Suggestion]) -> dict[str, float]:
    """Every metric, from 0 to 1, for one suggestion an entry. Entries with no approved analysis are skipped.

    The model must not have learned from these entries' analyses: see `without_answer`.
    """
    entries, found = list(gold), [suggestion.analysis for suggestion in suggestions]
    if [entry.word for entry in entries] != [analysis.word for analysis in found]:
        raise SegkitError("There must be one suggestion for each gold entry, in the same order.")
    pairs = zip(entries, found, strict=True)
    return measure([Case(e.word, gold_cuts(e), a.cut_after_hyphens().cuts) for e, a in pairs if e.approved])


def measure(cases: Sequence[Case]) -> dict[str, float]:
    """
    >>> measure([Case("evlerde", gold=((2, 5),), found=(2,))])["bpr_recall"]
    0.5
    """
    return total(tallies(cases))


def tallies(cases: Sequence[Case]) -> list[Tally]:
    if not cases:
        raise SegkitError("There is nothing to score: no word has an approved segmentation.")
    nearest = [case.nearest for case in cases]
    ours = [pieces(case.word, case.found) for case in cases]
    theirs = [pieces(case.word, cuts) for case, cuts in zip(cases, nearest, strict=True)]
    emma = zip(_partnered(ours, theirs), _partnered(theirs, ours), strict=True)
    return [
        (
            (case.right, 1),
            *_overlap(set(found), set(gold)),
            *_bpr(case),
            *_overlap(set(case.found), set(cuts)),
            (precision, 1),
            (recall, 1),
        )
        for case, cuts, found, gold, (precision, recall) in zip(
            cases, nearest, ours, theirs, emma, strict=True
        )
    ]


def total(words: Sequence[Tally]) -> dict[str, float]:
    sums = (map(sum, zip(*column, strict=True)) for column in zip(*words, strict=True))
    return with_f1([_share(*pair) for pair in sums])


def with_f1(ratios: Sequence[float]) -> dict[str, float]:
    """All of `METRICS`, from the values of `RATIOS`."""
    values = dict(zip(RATIOS, ratios, strict=True))
    for family in FAMILIES:
        precision, recall = values[f"{family}_precision"], values[f"{family}_recall"]
        values[f"{family}_f1"] = 2 * precision * recall / (precision + recall or 1)
    return {name: values[name] for name in METRICS}


def _share(earned: float, possible: float) -> float:
    """Where nothing was claimed, nothing was wrong; where nothing was there, nothing was missed."""
    return earned / possible if possible else 1.0


def _overlap(found: Set[object], gold: Set[object]) -> Tally:
    shared = len(found & gold)
    return (shared, len(found)), (shared, len(gold))


def _bpr(case: Case) -> Tally:
    """Precision and recall each take the alternative that suits them best."""
    if len(graphemes(case.word)) < 2:
        return (0, 0), (0, 0)
    overlaps = [_overlap(set(case.found), set(cuts)) for cuts in case.gold]
    return tuple((max(_share(*pair) for pair in side), 1) for side in zip(*overlaps, strict=True))


def _partnered(words: Sequence[list[str]], others: Sequence[list[str]]) -> list[float]:
    """Half of EMMA-2: for each word, the share of its morphs whose commonest partner is on the other side."""
    met: dict[str, Counter[str]] = defaultdict(Counter)
    for morphs, other in zip(words, others, strict=True):
        for morph in morphs:
            met[morph].update(other)
    partner = {morph: max(counts, key=counts.__getitem__) for morph, counts in met.items()}
    return [
        sum(partner[morph] in other for morph in morphs) / len(morphs)
        for morphs, other in zip(words, others, strict=True)
    ]
