"""The aligner: segkit's own model for words with features.

`corpus` reads entries, with the help of `syllables`, `phrases` and `processes`, into the `records` that the
kernels work on. `weights` is the objective, over the `counts` of all other words. A `chain` is one search for
its best, by the `lattice` of one word, the `moves` of many, and `proposals` for the plan. `search` directs
the chains. `naming`, `rivals`, `findings` and `suggestions` report on them.
"""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from segkit.core.entries import Entry, Suggestion
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Evidence
from segkit.models.aligner.syllables import closed, opened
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

        self._search = Search(_featured(entries), self.knowledge, self.seed, self.settings.effort)
        self._search.run(monitor)

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        if not self._search.relearn(_featured(entries), monitor):
            self._fit(entries, monitor)

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        from segkit.models.aligner.suggestions import Decoder

        return list(map(closed, Decoder(self._search).suggest(list(map(opened, entries)), monitor), entries))

    def evidence(self) -> Evidence:
        return Evidence(self.summary, self._search.findings.tags)


def _featured(entries: Sequence[Entry]) -> list[Entry]:
    return [opened(entry) for entry in entries if entry.features is not None]
