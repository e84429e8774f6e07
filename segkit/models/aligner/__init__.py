"""The aligner: segkit's own model for words with features.

`corpus` puts entries into the `records` that the kernels (`counts`, `weights`, `lattice`, `moves`) work on.
A `chain` is one run of the kernels, and `search` directs the chains. `preparation`, `extras` and `repairs`
read the alignments to improve the `plan`; `findings` and `suggestions` report on them. The
`paradigms` of a small table are then judged whole, among their rival `readings`.
"""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import Annotated

import msgspec
from msgspec.structs import replace

from segkit.core.entries import Decision, Entry, Status, Suggestion
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Evidence
from segkit.models.aligner.paradigms import Paradigms, in_paradigms
from segkit.models.shared.base import Model, Settings
from segkit.models.shared.plan import cell_of


class AlignerSettings(Settings, frozen=True, kw_only=True):
    effort: Annotated[
        float,
        msgspec.Meta(
            description="How thoroughly to search. Higher is slower, and may settle on better cuts.",
            ge=0.1,
            le=10,
        ),
    ] = 1.0


class Aligner(Model):
    name = "aligner"
    title = "Aligner"
    summary = (
        "Shares out each word's letters between its stem and its features, learning from all words at once."
    )
    settings_type = AlignerSettings
    uses_features = True
    needs_features = True
    learns_from_approvals = True

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        monitor.report(0, "Preparing the aligner (the first time, this takes a little while)")
        from segkit.models.aligner.search import Search  # Loads numba.

        featured = [entry for entry in entries if entry.features is not None]
        middle = 0.6 if in_paradigms(featured) else 1
        self._search = Search(featured, self.knowledge, self.seed, self.settings.effort)
        self._search.run(monitor.part(0, middle))
        self._reconsider(featured, monitor.part(middle, 1))

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        featured = [entry for entry in entries if entry.features is not None]
        middle = 0.2 if in_paradigms(featured) else 1
        if self._search.relearn(featured, monitor.part(0, middle)):
            self._reconsider(featured, monitor.part(middle, 1))
        else:
            self._fit(entries, monitor)

    def _reconsider(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        """Let the objective judge a small table. A copy of the chains learns its reading, for new words."""
        self._answering = self._search
        self._judged: dict[Entry, Suggestion] = {}
        if not (table := in_paradigms(entries)):
            return
        first = self._segment(table, monitor.part(0, 0.1))
        found = Paradigms(table, first, self.knowledge).reconsidered(monitor.part(0.1, 0.9))
        if any(old.analysis != new.analysis for old, new in zip(first, found, strict=True)):
            taken = {
                entry: replace(entry, decision=Decision(Status.APPROVED, (new.analysis,)))
                for entry, new in zip(table, found, strict=True)
                if not entry.approved
            }
            self._answering = deepcopy(self._search, {id(self._search.monitor): monitor})
            self._answering.relearn([taken.get(entry, entry) for entry in entries], monitor.part(0.9, 1))
        plan, findings = self._answering.plan, self._answering.findings
        for entry, new in zip(table, found, strict=True):
            fit = findings.fit(plan, cell_of(entry, self.knowledge.features))
            self._judged[_undecided(entry)] = replace(new, confidence=min(new.confidence or 0, fit))

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        from segkit.models.aligner.suggestions import Decoder

        found = Decoder(self._answering).suggest(entries, monitor)
        if not self._judged:
            return found
        # A word from outside the table is no surer than the table's words with its features.
        surest: dict[frozenset[str], float] = defaultdict(float)
        for entry, suggestion in self._judged.items():
            tags = frozenset(entry.features or ())
            surest[tags] = max(surest[tags], suggestion.confidence or 0)
        return [
            self._judged.get(_undecided(entry))
            or replace(
                new, confidence=min(new.confidence or 0, surest.get(frozenset(entry.features or ()), 1.0))
            )
            for entry, new in zip(entries, found, strict=True)
        ]

    def evidence(self) -> Evidence:
        return Evidence(self.summary, self._answering.findings.tags)


def _undecided(entry: Entry) -> Entry:
    return replace(entry, decision=None, count=1, features=entry.features and tuple(sorted(entry.features)))
