"""Entries, what the user decided about them, and what a model suggests for them."""

from collections.abc import Iterable
from enum import StrEnum
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import replace

from segkit.core.analysis import Analysis


class Status(StrEnum):
    SUGGESTED = "suggested"
    APPROVED = "approved"
    FLAGGED = "flagged"


class How(StrEnum):
    """How a decision came about, which tells whether approved words are a fair sample."""

    IMPORTED = "imported"
    SHEET = "sheet"  # changed by the user in an exported sheet
    USEFUL = "useful"  # reviewed with the doubtful words first
    FILE_ORDER = "file order"
    RANDOM = "random"
    SEARCH = "search"  # reviewed after picking the word out
    BULK = "bulk"


class Decision(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the user, or their file, says about an entry or one occurrence of it. No model changes it.

    With the status `suggested` it carries only a note, or the guess found in an imported export.
    """

    status: Status
    analyses: tuple[Analysis, ...] = ()
    how: How = How.IMPORTED
    note: str = ""


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """One form, in NFC. `features` are its tags in the order typed: `()` for none, `None` for unknown."""

    word: str
    lemma: str = ""
    features: tuple[str, ...] | None = None
    word_class: str = ""
    count: int = 1
    meaning: str = ""
    decision: Decision | None = None
    other_meanings: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Spelling, lemma and feature set: what makes two entries the same. It also sorts them."""
        features = ["\1"] if self.features is None else sorted(set(self.features))
        return "\0".join([self.word, self.lemma, *features])

    @property
    def id(self) -> str:
        """A short name for `key` that shows nothing of the word."""
        return blake2b(self.key.encode(), digest_size=8).hexdigest()

    @property
    def status(self) -> Status:
        return self.decision.status if self.decision else Status.SUGGESTED

    @property
    def approved(self) -> tuple[Analysis, ...]:
        """The approved analyses whose cuts are known."""
        if self.decision is None or self.decision.status is not Status.APPROVED:
            return ()
        return tuple(analysis for analysis in self.decision.analyses if not analysis.unaligned)

    @property
    def meanings(self) -> tuple[str, ...]:
        return (self.meaning, *self.other_meanings) if self.meaning else ()

    def also_meaning(self, meanings: Iterable[str]) -> "Entry":
        first, *others = dict.fromkeys(filter(None, [*self.meanings, *meanings])) or [""]
        return replace(self, meaning=first, other_meanings=tuple(others))

    @property
    def stem_gloss(self) -> str:
        return self.meaning or self.lemma


class Suggestion(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A model's guess. `confidence` estimates the chance that its cuts and glosses are right."""

    analysis: Analysis
    confidence: float | None = None
    alternatives: tuple[Analysis, ...] = ()


class Result(Struct, frozen=True, gc=False):
    """An entry as it now stands. This is the one place where the user's word overrides a model's."""

    entry: Entry
    suggestion: Suggestion | None = None

    @property
    def analyses(self) -> tuple[Analysis, ...]:
        decision = self.entry.decision
        if decision and decision.analyses and not (decision.status is Status.SUGGESTED and self.suggestion):
            return decision.analyses
        return (self.suggestion.analysis if self.suggestion else Analysis.whole(self.entry.word),)

    @property
    def analysis(self) -> Analysis:
        return self.analyses[0]

    @property
    def status(self) -> Status:
        return self.entry.status

    @property
    def confidence(self) -> float | None:
        """The model's confidence, as long as the analysis is only the model's."""
        return self.suggestion.confidence if self.suggestion and self.status is Status.SUGGESTED else None

    @property
    def note(self) -> str:
        return self.entry.decision.note if self.entry.decision else ""
