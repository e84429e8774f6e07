"""The choices that say how a file is read, and the record of how they were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeVar

from msgspec import Struct

from segkit.core.errors import SegkitError
from segkit.core.sources import Dataset, Role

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


PROPOSED = ReadOptions()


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
    choices: list[Choice] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    roles: Sequence[Role] = ()  # Those that the columns can be given.
    dataset: Dataset | None = None
    error: SegkitError | None = None

    @property
    def questions(self) -> list[Choice]:
        return [choice for choice in self.choices if choice.open]

    def result(self) -> Dataset:
        if self.dataset is None:
            raise self.error or self.fault("it has not been read.")
        return self.dataset

    def choose(
        self, option: str, question: str, answers: Mapping[T, str], proposal: T | None, sure: bool = True
    ) -> T:
        """The user's answer, or else the proposal. Without either, reading stops here."""
        given: T | None = getattr(self.options, option)
        value = proposal if given is None else given
        doubtful = not sure or proposal is None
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
        for name, role in self.options.columns.items():
            found[self.find(name.lstrip("\\"), list(found), noun)] = role
        self.columns = [Column(c.name, found[c.name], c.examples) for c in proposed]
        return found

    def fault(self, message: str) -> SegkitError:
        return SegkitError(f"{self.name}: {message}")


def listed(items: Sequence[object], most: int = 12) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(f"“{item}”" for item in items[:most]) + more
