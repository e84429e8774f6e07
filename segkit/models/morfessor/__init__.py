"""Morfessor Baseline, on word types."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from segkit.core.entries import Entry, Suggestion
from segkit.core.progress import Monitor
from segkit.models.morfessor.lexicon import Training
from segkit.models.shared.base import Model, Settings
from segkit.models.shared.labels import Labeller, agreement, calibrated, likeliest_stem, near_misses
from segkit.models.shared.spelling import Spelling, by_word, pieces
from segkit.models.shared.tasks import run_tasks, steps

_CALIBRATION = (0.4, -1.4)


class MorfessorSettings(Settings, frozen=True, kw_only=True):
    corpus_weight: Annotated[
        float, Meta(description="Higher values give fewer cuts, and lower values more.", ge=0.05, le=20)
    ] = 1.0


class Morfessor(Model):
    name = "morfessor"
    title = "Morfessor"
    summary = "Finds the smallest set of morphs that spells the word list well. It is the usual baseline."
    settings_type = MorfessorSettings
    learns_from_approvals = True

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        spelling = Spelling((entry.word for entry in entries), self.knowledge.letters)
        annotations: dict[str, list[list[str]]] = {}
        for entry in entries:
            word = spelling.code(entry.word)
            for analysis in entry.approved:
                annotations.setdefault(word, []).append(pieces(word, spelling.cuts(analysis)))
        training = Training(spelling.types, self.seed, self.memo, self.settings.corpus_weight, annotations)
        run_tasks(training.tasks, monitor, "Looking for morphs")
        training.keep()
        assert training.lexicon
        self._spelling, self._lexicon = spelling, training.lexicon
        self._labeller = Labeller(spelling, entries, self.knowledge)

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        lexicon, found = self._lexicon, []
        for batch, _ in steps(entries, monitor):
            words = [self._spelling.code(entry.word) for entry in batch]
            for entry, word, chances in zip(
                batch, words, by_word(lexicon.chances(words), words), strict=True
            ):
                best = lexicon.cuts(word)
                ways = (best, *near_misses(best, chances))
                readings = [(cuts, likeliest_stem(word, cuts, lexicon.counts)) for cuts in ways]
                confidence = calibrated(agreement(best, chances), *_CALIBRATION)
                found.append(self._labeller.suggestion(entry, readings, confidence))
        return found
