"""The aligner: segkit's own model for words with features.

`corpus` puts entries into the `records` that the kernels (`counts`, `weights`, `lattice`, `moves`) work on.
A `chain` is one run of the kernels, and `search` directs the chains. `preparation`, `extras` and `repairs`
read the alignments to improve the `plan`; `findings` and `suggestions` report on them.
"""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from segkit.core.entries import Entry, Suggestion
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Evidence
from segkit.models.shared.base import Model, Settings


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
        search = Search(featured, self.knowledge, self.seed, self.settings.effort)
        search.run(monitor)
        self._search = search

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        featured = [entry for entry in entries if entry.features is not None]
        if not self._search.relearn(featured, monitor):
            self._fit(entries, monitor)

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        from segkit.models.aligner.suggestions import Decoder

        return Decoder(self._search).suggest(entries, monitor)

    def evidence(self) -> Evidence:
        return Evidence(self.summary, self._search.findings.tags)
