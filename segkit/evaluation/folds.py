"""What a model may see. This is the one place that keeps a scored word's answer out of its training."""

import random
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from segkit.core.entries import Entry
from segkit.core.letters import fold
from segkit.evaluation.gold import Gold
from segkit.grammar.knowledge import Knowledge

FOLDS = 5


def without_answer(entry: Entry) -> Entry:
    """The entry as it was before anyone segmented it."""
    return replace(entry, decision=None) if entry.decision else entry


def _spelling(entry: Entry) -> str:
    """`evi` 'his house' gives away `evi` 'the house' and `Evi`, so they are all hidden together."""
    return fold(entry.word)


class Folds:
    """The words of a comparison, with the approved ones that are also scored dealt into folds."""

    def __init__(self, entries: Sequence[Entry], gold: Gold, knowledge: Knowledge, seed: int) -> None:
        self.entries = sorted(entries, key=lambda entry: entry.key)
        self.gold = sorted(gold.entries, key=lambda entry: entry.key)
        scored = {entry.key for entry in self.gold}
        # The scored words come first, so that a model's answers line up with `gold`.
        self.words = [
            without_answer(e) for e in (*self.gold, *(e for e in self.entries if e.key not in scored))
        ]
        hidden = sorted({_spelling(e) for e in entries if e.approved} & set(map(_spelling, self.gold)))
        random.Random(seed).shuffle(hidden)
        self._fold = {spelling: at % FOLDS for at, spelling in enumerate(hidden)}
        self.count = max(1, min(FOLDS, len(hidden)))
        self.knowledge = self._fair(knowledge) if self.gold else knowledge

    def splits(self, learns: bool) -> list[tuple[list[Entry], list[int]]]:
        """For each fit, the entries to learn from, and the places in `words` that it answers for."""
        if not learns:
            return [([*map(without_answer, self.entries)], [*range(len(self.words))])]
        dealt = [
            self._fold.get(_spelling(word), 0) for word in self.words
        ]  # Unapproved words can go anywhere.
        return [
            (
                [_shown(entry, self._fold.get(_spelling(entry)) != fold) for entry in self.entries],
                [at for at, its_fold in enumerate(dealt) if its_fold == fold],
            )
            for fold in range(self.count)
        ]

    def _fair(self, knowledge: Knowledge) -> Knowledge:
        """Approving an allomorph makes it a known affix, and rejecting one corrects the words that have it.

        So rejections are left out, and so is a known affix that only the words of a single fold attest.
        """
        attested: dict[str, set[int | None]] = defaultdict(set)
        for entry in self.entries:
            for analysis in entry.approved:
                for morph in analysis.morphs:
                    attested[analysis.shape(morph)].add(self._fold.get(_spelling(entry)))
        telling = {form for form, folds in attested.items() if len(folds) == 1 and None not in folds}
        affixes = tuple(affix for affix in knowledge.affixes if affix.form not in telling)
        return replace(knowledge, affixes=affixes, rejected=())


def _shown(entry: Entry, allowed: bool) -> Entry:
    return entry if allowed and entry.approved else without_answer(entry)
