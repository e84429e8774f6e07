"""What a model gets wrong: the kinds of wrong cut, and the features or affixes of the wrong words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.entries import Entry
from segkit.core.features import Merges, atoms
from segkit.core.letters import graphemes
from segkit.evaluation.metrics import Case

MISSED, EXTRA, LEFT, RIGHT = KINDS = ("Missed cut", "Extra cut", "Shifted left", "Shifted right")
_FARTHEST_SHIFT = 3  # Letters. `nikoch-i` for `ni-kochi` is two mistakes, and not one cut out of place.
_MOST_GROUPS = 24


def mistakes(case: Case) -> Counter[str]:
    """A missed cut and an extra one that are near neighbours count as one shift, the closest pairs first.

    >>> mistakes(Case("tolvaja", gold=((6,),), found=(5,)))
    Counter({'Shifted left': 1})
    """
    gold, found = set(case.nearest), set(case.found)
    wrong, kinds = gold ^ found, Counter[str]()
    if not wrong:
        return kinds
    neighbours = [(len(graphemes(case.word[a:b])), a, b) for a, b in pairwise(sorted(gold | found))]
    for distance, left, right in sorted(neighbours):
        if distance <= _FARTHEST_SHIFT and {left, right} <= wrong and (left in gold) != (right in gold):
            kinds[RIGHT if left in gold else LEFT] += 1
            wrong -= {left, right}
    kinds.update(MISSED if cut in gold else EXTRA for cut in wrong)
    return kinds


def groups(gold: Sequence[Entry], merged: Merges) -> dict[str, list[int]]:
    """The commonest features, each with the places of its words in `gold`. Bare words go by affix."""
    members: dict[str, list[int]] = defaultdict(list)
    for at, entry in enumerate(gold):
        for label in _affixes(entry) if entry.features is None else atoms(entry, merged):
            members[label].append(at)
    commonest = sorted(members, key=lambda label: (-len(members[label]), label))
    return {label: members[label] for label in commonest[:_MOST_GROUPS]}


def _affixes(entry: Entry) -> set[str]:
    analysis = entry.approved[0]
    bound = (morph for morph in analysis.morphs if morph.spans and morph.kind is not Kind.STEM)
    return {Affix(analysis.shape(morph), morph.kind).written for morph in bound}
