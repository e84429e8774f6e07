"""Morfessor Baseline, on word types."""

from collections.abc import Callable, Sequence
from typing import Annotated

from msgspec import Meta

from segkit.entries import Entry, Suggestion
from segkit.models.bare.jobs import Job, run_jobs
from segkit.models.bare.labels import Labeller, agreement, near_misses
from segkit.models.bare.memo import keep
from segkit.models.bare.spelling import Cuts, Spelling, pieces
from segkit.models.base import Model, Settings
from segkit.models.morfessor.lexicon import Lexicon, key_of, recalled, train
from segkit.progress import Monitor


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
        words, weight = spelling.types, self.settings.corpus_weight
        key = key_of(words, weight, self.seed)
        cuts: list[Cuts] = [] if annotations else recalled(self.memo, key, words) or []

        def work(tick: Callable[[float], None]) -> None:
            cuts.extend(train(words, annotations, weight, self.seed, tick))

        if not cuts:
            run_jobs([Job(work)], monitor, "Looking for morphs")
            if not annotations:  # Otherwise each correction would leave a copy in the project.
                keep(self.memo, key, cuts)
        self._spelling, self._lexicon = spelling, Lexicon(words, cuts)
        self._labeller = Labeller(spelling, entries, self.knowledge)
        monitor.report(1.0, "Looking for morphs")

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        lexicon, found = self._lexicon, []
        for i, entry in enumerate(entries):
            if i % 200 == 0:
                monitor.report(i / len(entries), "Cutting the words")
            word = self._spelling.code(entry.word)
            best, chances = lexicon.cuts(word), lexicon.chances(word)
            readings = [(cuts, lexicon.stem(word, cuts)) for cuts in (best, *near_misses(best, chances))]
            found.append(self._labeller.suggestion(entry, readings, agreement(best, chances)))
        return found
