"""Where entries came from, kept so that exports can give a file back in its own shape."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis
from segkit.core.entries import Entry


class Occurrence(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One appearance of the entry with the id `entry`, spelled as `typed`.

    In a table, `row` and `column` index `Source.rows`. In a text, they are the index into
    `Source.sentences` and the word's place in that sentence. In a lexicon, `row` is the line.
    If the file analyses the entry in more than one way, `analyses` are those that it gives here.
    """

    entry: str
    typed: str
    row: int
    column: int = 0
    analyses: tuple[Analysis, ...] = ()


class Sentence(Struct, frozen=True, omit_defaults=True):
    text: str
    translation: str = ""
    title: str = ""  # of the text that it belongs to
    reference: str = ""


class Problem(Struct, frozen=True, omit_defaults=True):
    """A line that was left out, or, if `kept`, imported with a doubt. Line 0 is the file as a whole."""

    line: int
    reason: str
    text: str = ""
    kept: bool = False


class Role(StrEnum):
    """What a column, a Toolbox marker or an ELAN tier holds."""

    IGNORE = "ignore"
    WORD = "word"
    HEADWORD = "headword"  # A citation form: both a word and the lemma of its row.
    LEMMA = "lemma"
    FEATURES = "features"
    WORD_GLOSS = "word-gloss"  # `house-PL` beside an undivided word, which gives its lemma and features.
    MEANING = "meaning"
    WORD_CLASS = "class"
    COUNT = "count"
    LANGUAGE = "language"
    SEGMENTATION = "segmentation"
    SOUNDS = "sounds"  # CLDF's `n a + l u`.
    GLOSSES = "glosses"
    STATUS = "status"
    CONFIDENCE = "confidence"
    NOTE = "note"
    RECORD = "record"  # What an exported row said when it was exported.
    SENTENCE = "sentence"
    TRANSLATION = "translation"
    REFERENCE = "reference"
    TITLE = "title"


class Layout(Struct, frozen=True, omit_defaults=True):
    """How a table was read. `settings` are the reading options that an export must be read with again."""

    roles: tuple[Role, ...]
    heading_rows: tuple[int, ...] = ()
    settings: dict[str, Any] = {}


class Source(Struct, frozen=True, omit_defaults=True):
    """One imported file: a table's cells as typed, or a text's sentences, and each word's place in them."""

    name: str
    format: str
    occurrences: tuple[Occurrence, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    sentences: tuple[Sentence, ...] = ()
    problems: tuple[Problem, ...] = ()
    writing_system: str = ""
    gloss_language: str = ""
    account: tuple[tuple[str, int], ...] = ()  # What became of the file's rows, as ("rows empty", 2).
    layout: Layout | None = None  # of `rows`

    @property
    def summary(self) -> str:
        """The account in one sentence, largest part first: `995 rows imported, 1 row left out.`"""
        parts = sorted(self.account, key=lambda part: -part[1])
        return ", ".join(f"{n:,} {label if n > 1 else _singular(label)}" for label, n in parts) + "."


def _singular(label: str) -> str:
    noun, *rest = label.split()
    return " ".join([noun.replace("ies", "y").removesuffix("s"), *rest])


class Dataset(Struct, frozen=True):
    """What a reader makes of a file: its distinct entries, in order of first appearance."""

    entries: tuple[Entry, ...]
    source: Source
    affixes: tuple[Affix, ...] = ()
