"""The best that segkit can do with what it was given."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from segkit.core.entries import Entry, Suggestion
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Evidence
from segkit.models.aligner import Aligner
from segkit.models.shared.base import Model
from segkit.models.tagger import Tagger

# The tagger's time for a word, in the aligner's, and the most words that it spends so long on.
_BARE_COST, _MOST_SAMPLED = 10, 15_000


class Auto(Model):
    name = "auto"
    title = "Automatic"
    summary = "Chooses the best method for each kind of word, and learns from your corrections."
    uses_features = True
    learns_from_approvals = True

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        featured = _featured(entries)
        self._entries, self._has_bare = entries, len(featured) < len(entries)
        self._aligner = Aligner(self.seed) if featured else None
        self._tagger = Tagger(self.seed) if self._has_bare else None
        bare_cost = _BARE_COST * min(len(entries), _MOST_SAMPLED) * self._has_bare
        middle = len(featured) / (len(featured) + bare_cost)
        if self._aligner:
            # A preview must answer for every word, which it cannot before the tagger has begun.
            first = replace(monitor.part(0, middle), preview=None) if self._tagger else monitor
            self._aligner.fit(featured, self.knowledge, first, self.memo)
        if self._tagger:
            # Words with features are spellings too, so bare words learn from them and their approvals.
            self._tagger.fit(entries, self.knowledge, monitor.part(middle, 1), self.memo)

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        self._entries, middle = entries, self._middle(self._aligner, self._tagger)
        if self._aligner:
            self._aligner.relearn(_featured(entries), monitor.part(0, middle))
        if self._tagger:
            self._tagger.relearn(entries, monitor.part(middle, 1))

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        # Where training had no features, there is nothing to be done with them but to pass them over.
        to_aligner = [self._aligner is not None and entry.features is not None for entry in entries]
        featured = [entry for entry, aligned in zip(entries, to_aligner, strict=True) if aligned]
        bare = [entry for entry, aligned in zip(entries, to_aligner, strict=True) if not aligned]
        middle, found = self._middle(featured, bare), {}
        # The parts' `segment` would sort the entries and apply the user's rulings a second time.
        if self._aligner and featured:
            found[True] = iter(self._aligner._segment(featured, monitor.part(0, middle)))
        if bare:
            rest = monitor.part(middle, 1)
            if not self._tagger:
                self._tagger = Tagger(self.seed).fit(
                    self._entries, self.knowledge, replace(rest.part(0, 0.9), preview=None), self.memo
                )
                rest = rest.part(0.9, 1)
            found[False] = iter(self._tagger._segment(bare, rest))
        return [next(found[aligned]) for aligned in to_aligner]

    @staticmethod
    def _middle(first: object, second: object) -> float:
        return 0.5 if first and second else float(bool(first))

    def evidence(self) -> Evidence:
        if not self._fitted:
            return super().evidence()
        evidence, sentences = Evidence(), []
        if self._aligner:
            evidence = self._aligner.evidence()
            which = "The words with features" if self._has_bare else "These words have features, so they"
            sentences.append(f"{which} were cut by the aligner, which matches each feature to a morph.")
        if self._tagger and self._has_bare:
            evidence = structs.replace(evidence, traces=self._tagger.evidence().traces)
            which = "The words without features" if self._aligner else "These words have no features, so they"
            sentences.append(f"{which} were cut by {self._tagger.method}.")
        return structs.replace(evidence, description=" ".join(sentences))


def _featured(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.features is not None]
