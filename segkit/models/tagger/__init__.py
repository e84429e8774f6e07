"""The vote on bare words, corrected by what the user has approved. Numba is loaded only for fitting."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from zlib import crc32

from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Entry, How, Suggestion
from segkit.core.progress import SILENT, Monitor
from segkit.grammar.evidence import Evidence, Trace
from segkit.models.shared.base import Model
from segkit.models.shared.labels import Labeller, affix_codes, affix_side, calibrated
from segkit.models.shared.spelling import Spelling
from segkit.models.shared.tasks import prepare, steps
from segkit.models.tagger.stems import Stems

if TYPE_CHECKING:
    from segkit.models.tagger.learner import Lesson
    from segkit.models.tagger.panel import Vote

_KINDS = (Kind.PREFIX, Kind.STEM, Kind.SUFFIX)  # In the CRF's order.
_KNOWN, _REJECTED = 1.5, -25.0  # What a listed affix adds to the log odds of an analysis.
_MOST_LESSONS, _STEM_SAMPLE = 10_000, 3000
# Calibrations: of the vote alone, and of a CRF that has learned from the very words it counts morphs in.
_UNTAUGHT, _TAUGHT = (0.9, 0.5), (0.85, -0.3)


class Tagger(Model):
    name = "tagger"
    title = "Tagger"
    summary = "Starts from a vote of adaptor grammars and Morfessor, and learns from the words you approve."
    learns_from_approvals = True

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        from segkit.models.tagger.learner import Learner, warm_up
        from segkit.models.tagger.panel import convene

        self._spelling = spelling = Spelling((entry.word for entry in entries), self.knowledge.letters)
        self._traces: tuple[Trace, ...] = ()
        self._lessons: dict[str, Lesson] = {}
        listed = (*self.knowledge.affixes, *self.knowledge.rejected)
        forms = [code for kind in _KINDS for code in affix_codes(spelling, listed, kind)]

        def adopt(vote: "Vote", traces: tuple[Trace, ...], final: bool) -> None:
            self._learner, self._traces = (
                Learner(spelling.types, spelling.alphabet, vote, forms),
                traces,
            )
            self._relearn(entries, monitor.part(0.97, 1) if final else SILENT)

        prepare(warm_up, monitor.part(0, 0))
        convene(spelling, self.knowledge, self.seed, self.memo, monitor.part(0, 0.97), adopt)

    def _bonuses(self, labeller: Labeller) -> dict[tuple[str, int], float]:
        def spared(affix: Affix) -> bool:
            """Rejecting -de as LOC says nothing against a -de that the user glosses PST."""
            gloss = labeller.glosses.get((self._spelling.code(affix.form), affix_side(affix)), affix.gloss)
            return bool(affix.gloss) and gloss != affix.gloss

        rejected = [affix for affix in self.knowledge.rejected if not spared(affix)]
        return {
            (code, number): bonus
            for affixes, bonus in ((self.knowledge.affixes, _KNOWN), (rejected, _REJECTED))
            for number, kind in enumerate(_KINDS)
            for code in affix_codes(self._spelling, affixes, kind)
        }

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        from segkit.models.tagger.learner import Lesson

        def priority(entry: Entry) -> tuple[bool, int]:
            """What the user looked at comes before what came in bulk."""
            assert entry.decision
            return entry.decision.how in (How.IMPORTED, How.BULK), crc32(entry.key.encode())

        lessons: dict[str, Lesson] = {}
        for entry in sorted((entry for entry in entries if entry.approved), key=priority):
            analysis, cuts = entry.approved[0], self._spelling.cuts(entry.approved[0])
            stem = _stated_stem(analysis, priority(entry)[0]) if len(cuts) == len(analysis.cuts) else None
            lessons.setdefault(self._spelling.code(entry.word), Lesson(cuts, stem))
        labeller = Labeller(self._spelling, entries, self.knowledge)
        self._learner.learn(dict(list(lessons.items())[:_MOST_LESSONS]), self._bonuses(labeller), monitor)
        types = self._spelling.types
        read = self._learner.read(types[:: 1 + len(types) // _STEM_SAMPLE], SILENT)
        stated = {word: (cuts, stem) for word, (cuts, stem) in lessons.items() if cuts and stem is not None}
        self._stems = Stems({word: readings[0] for word, (readings, _) in read.items()}, stated)
        self._lessons, self._labeller = lessons, labeller

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        taught = len(self._lessons) / (len(self._lessons) + 2)
        slope, shift = ((1 - taught) * a + taught * b for a, b in zip(_UNTAUGHT, _TAUGHT, strict=True))
        found = []
        for batch, step in steps(entries, monitor):
            words = [self._spelling.code(entry.word) for entry in batch]
            read = self._learner.read(words, step)
            for entry, word in zip(batch, words, strict=True):
                proposed, chance = read[word]
                readings = [self._stems.settled(word, reading) for reading in proposed]
                found.append(self._labeller.suggestion(entry, readings, calibrated(chance, slope, shift)))
        return found

    @property
    def method(self) -> str:
        vote, approved = "a vote of four adaptor grammars and Morfessor", len(self._lessons)
        words = "1 approved word" if approved == 1 else f"{approved:,} approved words"
        return f"{vote}, corrected by what was learned from {words}" if approved else vote

    def evidence(self) -> Evidence:
        if not self._fitted:
            return super().evidence()
        return Evidence(f"The words were cut by {self.method}.", traces=self._traces)


def _stated_stem(analysis: Analysis, may_be_guess: bool) -> int | None:
    """Which piece is the stem. An import that says nothing of kinds has merely taken the longest."""
    stems = [span for morph in analysis.morphs if morph.kind is Kind.STEM for span in morph.spans]
    if len(stems) != 1 or (may_be_guess and stems[0][1] - stems[0][0] == max(map(len, analysis.pieces))):
        return None
    return analysis.spans.index(stems[0])
