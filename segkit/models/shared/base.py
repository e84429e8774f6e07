"""The interface that every model has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, MutableMapping, Sequence
from functools import cache, partial
from typing import Any, ClassVar, Self

import msgspec

from segkit.core.analysis import Analysis
from segkit.core.entries import Entry, Result, Status, Suggestion
from segkit.core.errors import SegkitError
from segkit.core.features import word_class
from segkit.core.letters import graphemes
from segkit.core.limits import MAX_GRAPHEMES
from segkit.core.progress import SILENT, Monitor
from segkit.grammar.evidence import Evidence
from segkit.grammar.knowledge import NO_KNOWLEDGE, Knowledge
from segkit.models.shared.rulings import Rulings, for_all_classes

Memo = MutableMapping[str, bytes]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """A model's settings. Pages and the command line take names, defaults, ranges and help from these."""


class Model(ABC):
    """Settings enter through the constructor and data through `fit`.

    A subclass sees entries sorted and without repeats, so its results cannot depend on row order.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]  # One sentence for a linguist.
    settings_type: ClassVar[type[Settings]] = Settings
    uses_features: ClassVar[bool] = False
    needs_features: ClassVar[bool] = False
    learns_from_approvals: ClassVar[bool] = False

    def __init__(self, seed: int = 0, **settings: object) -> None:
        known = self.settings_type.__struct_fields__
        if unknown := sorted(settings.keys() - set(known)):
            offer = f"Its settings are: {', '.join(known)}." if known else "It has none."
            raise SegkitError(f"The model {self.name} has no setting “{unknown[0]}”. {offer}")
        try:
            self.settings: Any = msgspec.convert(settings, self.settings_type, strict=False)
        except msgspec.ValidationError as error:
            raise SegkitError(f"A setting of the model {self.name} is not usable: {error}.") from None
        self.seed = seed
        self.knowledge = self._ruled = NO_KNOWLEDGE
        self.memo: Memo = {}
        self._fitted = False
        self._uncut: dict[tuple[str, tuple[str, ...] | None], tuple[Analysis, ...]] = {}

    def fit(
        self,
        entries: Iterable[Entry],
        knowledge: Knowledge = NO_KNOWLEDGE,
        monitor: Monitor = SILENT,
        memo: Memo | None = None,
    ) -> Self:
        """Learn afresh from `entries` and their approved analyses.

        In `memo` a model may keep slow results as plain data, each under a digest of all that it depends
        on. A memo changes how long fitting takes, and never its outcome.
        """
        self.knowledge = self._ruled = knowledge
        self.memo, usable = {} if memo is None else memo, self._usable(entries)
        self.knowledge = for_all_classes(knowledge, usable)
        if reason := self.cannot_run(usable):
            raise SegkitError(reason)
        self._fitted = True
        self._note_uncut(usable)
        self._fit(usable, monitor)
        return self

    def relearn(self, entries: Iterable[Entry], monitor: Monitor = SILENT) -> Self:
        """Take in changed decisions on the entries of the last `fit`, as quickly as the model can."""
        usable = self._usable(entries)
        self._note_uncut(usable)
        self._relearn(usable, monitor)
        return self

    def segment(self, entries: Iterable[Entry], monitor: Monitor = SILENT) -> list[Suggestion]:
        """One suggestion for each entry, seen in training or not. An over-long word is left whole."""
        if not self._fitted:
            raise SegkitError(f"Call fit on the model {self.name} before segment.")
        entries = list(entries)
        usable = self._usable(entries)
        found = dict(zip([e.key for e in usable], self._segment(usable, monitor), strict=True))
        rulings = cache(partial(Rulings, self._ruled))
        return [
            self._as_given(entry)
            or rulings(word_class(entry)).applied(
                found.get(entry.key) or Suggestion(Analysis.whole(entry.word))
            )
            for entry in entries
        ]

    def _note_uncut(self, entries: Sequence[Entry]) -> None:
        """An approved analysis with unknown cuts teaches no cut, but it does teach its own word."""
        approved = (
            e
            for e in entries
            if e.status is Status.APPROVED and not e.approved and self.learns_from_approvals
        )
        self._uncut = {(e.word, e.features): Result(e).analyses for e in approved}

    def _as_given(self, entry: Entry) -> Suggestion | None:
        found = self._uncut.get((entry.word, entry.features))
        return Suggestion(found[0], None, found[1:]) if found else None

    def cannot_run(self, entries: Sequence[Entry]) -> str | None:
        """Why this model cannot learn from `entries`, if it cannot."""
        if not entries:
            return "There are no words to learn from."
        if self.needs_features and all(entry.features is None for entry in entries):
            return f"{self.title} needs words with features, and these words have none."
        return None

    def evidence(self) -> Evidence:
        return Evidence(self.summary)

    def graphemes(self, word: str) -> list[str]:
        return graphemes(word, self.knowledge.letters)

    @abstractmethod
    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None: ...

    @abstractmethod
    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]: ...

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        if self.learns_from_approvals:
            self._fit(entries, monitor)

    def _usable(self, entries: Iterable[Entry]) -> list[Entry]:
        distinct: dict[str, Entry] = {}
        for entry in entries:
            if len(entry.word) <= MAX_GRAPHEMES or len(self.graphemes(entry.word)) <= MAX_GRAPHEMES:
                distinct.setdefault(entry.key, entry)
        return [distinct[key] for key in sorted(distinct)]
