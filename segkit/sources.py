"""Where entries came from, kept so that exports can give a file back in its own shape."""

from msgspec import Struct

from segkit.entries import Entry
from segkit.knowledge import Affix


class Occurrence(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One appearance of the entry with the id `entry`, spelled as `typed`.

    In a table, `row` and `column` index `Source.rows`. In a text, they are the index into
    `Source.sentences` and the word's place in that sentence.
    """

    entry: str
    typed: str
    row: int
    column: int = 0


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


class Source(Struct, frozen=True, omit_defaults=True):
    """One imported file: a table's cells as typed, or a text's sentences, and each word's place in them."""

    name: str
    format: str
    occurrences: tuple[Occurrence, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    sentences: tuple[Sentence, ...] = ()
    problems: tuple[Problem, ...] = ()
    writing_system: str = ""


class Dataset(Struct, frozen=True):
    """What a reader makes of a file: its distinct entries, in order of first appearance."""

    entries: tuple[Entry, ...]
    source: Source
    affixes: tuple[Affix, ...] = ()
