"""The choices that say how a file is read, and the record of how they were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeVar, cast

from msgspec import Struct, convert

from segkit.core.decisions import stance
from segkit.core.entries import Decision
from segkit.core.errors import SegkitError
from segkit.core.sources import Dataset, Role, Source

T = TypeVar("T")


class Shape(StrEnum):
    FORMS = "forms"
    LEXEMES = "lexemes"
    GRIDS = "grids"
    COLUMNS = "columns"
    SENTENCES = "sentences"


class ReadOptions(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Whatever is left as None is proposed from the file."""

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header: int | None = None  # The number of the heading row, or 0 if there is none.
    shape: Shape | None = None
    words: str | None = None  # The column of words, in a table that has several languages side by side.
    columns: dict[str, Role] = {}  # By heading, column letter, Toolbox marker or ELAN tier.
    language: str | None = None
    skip: tuple[str, ...] | None = None  # Placeholders.
    variants: str | None = None  # The characters that separate forms in one cell.
    brackets: bool | None = None  # Whether forms stand in <…>, /…/ or […], among remarks.
    divided: bool | None = None  # Whether words are typed with their boundaries, as in `ev-ler`.
    affixes: bool | None = None  # Whether `-ka` is a known affix and not a word.
    fill_down: bool | None = None  # Whether an empty lemma cell continues the one above.
    approve: bool | None = None  # Whether segmentations that may be segkit's own guesses are the user's.


PROPOSED = ReadOptions()
# How the words of a table are typed, which its exports and its newer versions share.
HABITS = ("language", "skip", "variants", "brackets", "divided", "affixes", "fill_down")


class Past(Struct, frozen=True):
    """What the open project knows that bears on a new file: its files, and what it has exported.

    `sent` has, for each spelling, the id of its entry with each thing that an export said of it.
    """

    sources: Sequence[Source] = ()
    sent: Mapping[str, Sequence[tuple[str, Decision]]] = {}

    def has_sent(self, decision: Decision) -> bool:
        status, lines = stance(decision)
        sent = (stance(each) for a in decision.analyses[:1] for _, each in self.sent.get(a.word, ()))
        return any(status is other and lines <= all_lines for other, all_lines in sent)


NO_PAST = Past()


@dataclass(frozen=True)
class Choice:
    """One option as it applies to a file. It is `open` if segkit is unsure and the user has not said."""

    option: str
    question: str
    answers: Mapping[Any, str]
    value: Any
    open: bool
    doubtful: bool

    @property
    def flag(self) -> str:
        """How the command line gives the answer."""
        name = self.option.replace("_", "-")
        return f"--{name} or --no-{name}" if True in self.answers and self.option != "header" else f"--{name}"


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    examples: Sequence[str]


@dataclass
class Reading:
    """A file being read: what was chosen on the way, and the dataset or the error that came of it."""

    name: str
    options: ReadOptions
    past: Past = NO_PAST
    earlier: ReadOptions = PROPOSED  # The answers that were given for an earlier version of the file.
    choices: list[Choice] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    roles: Sequence[Role] = ()  # Those that the columns can be given.
    dataset: Dataset | None = None
    error: SegkitError | None = None

    @property
    def questions(self) -> list[Choice]:
        return [choice for choice in self.choices if choice.open]

    @property
    def answers(self) -> dict[str, Any]:
        """What a newer version need not ask again. Whose the segmentations are is asked every time."""
        settled = (c for c in self.choices if (c.doubtful or c.option in HABITS) and not c.open)
        found = {choice.option: choice.value for choice in settled if choice.option != "approve"}
        return found | ({"columns": self.options.columns} if self.options.columns else {})

    def follow(self, source: Source) -> None:
        """Take `source` for an earlier version of this file."""
        self.earlier = convert(
            (source.layout.settings if source.layout else {}) | source.answers, ReadOptions
        )

    def result(self) -> Dataset:
        if self.dataset is None:
            raise self.error or self.fault("it has not been read.")
        return self.dataset

    def choose(
        self, option: str, question: str, answers: Mapping[T, str], proposal: T | None, sure: bool = True
    ) -> T:
        """The user's answer, or else the proposal. Without either, reading stops here."""
        given: T | None = getattr(self.options, option)
        doubtful = not sure or proposal is None
        if given is None and (doubtful or option in HABITS):
            given = _still_fitting(option, getattr(self.earlier, option), answers)
        value = proposal if given is None else given
        if value is not None and value not in answers:
            answers = {**answers, value: str(value)}
        choice = Choice(option, question, answers, value, doubtful and given is None, doubtful)
        self.choices = [*(other for other in self.choices if other.option != option), choice]
        if value is None:
            raise self.fault(f"{question} Say with {choice.flag}: {listed(list(answers))}.")
        return value

    def pick(
        self, option: str, question: str, answers: Mapping[str, str], proposal: str | None, sure: bool = True
    ) -> str:
        """Like `choose`, for names of which the file has a fixed set. Letter case does not matter."""
        value = self.choose(option, question, answers, proposal, sure)
        return self.find(value, list(answers), "column" if option == "words" else option)

    def find(self, name: str, names: Sequence[str], noun: str) -> str:
        found = name if name in names else next((n for n in names if n.casefold() == name.casefold()), None)
        if found is None:
            raise self.fault(f"there is no {noun} “{name}”. There are: {listed(names)}.")
        return found

    def assign(self, proposed: Sequence[Column], roles: Sequence[Role], noun: str) -> dict[str, Role]:
        """The role of each marker or tier: the user's, or else the proposed one."""
        self.columns, self.roles = list(proposed), roles
        found = {column.name: column.role for column in proposed}
        found |= {name: role for name, role in self.earlier.columns.items() if name in found}
        for name, role in self.options.columns.items():
            found[self.find(name.lstrip("\\"), list(found), noun)] = role
        self.columns = [Column(c.name, found[c.name], c.examples) for c in proposed]
        return found

    def fault(self, message: str) -> SegkitError:
        return SegkitError(f"{self.name}: {message}")


def _still_fitting(option: str, earlier: Any, answers: Mapping[T, str]) -> T | None:
    """An earlier answer, if it is on offer. One that listed marks holds while there are no new ones."""
    every: Any = next(iter(answers), None)
    if option in ("skip", "variants") and earlier and set(every) <= set(earlier):
        return cast(T, every)
    return earlier if earlier in answers else None


def listed(items: Sequence[object], most: int = 12) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(f"“{item}”" for item in items[:most]) + more
