"""Where entries came from, kept so that exports can give a file back in its own shape."""

import zlib
from collections.abc import Collection
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from segkit.core.affixes import Affix
from segkit.core.analysis import Extras
from segkit.core.entries import Decision, Entry


class Occurrence(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One appearance of the entry with the id `entry`, spelled as `typed`.

    In a table, `row` and `column` index `Source.rows`. In a text, they are the index into
    `Source.sentences` and the word's place in that sentence. In a lexicon, `row` is the line.
    `decision` is what the file says of it here, in the user's own columns if it is a table.
    """

    entry: str
    typed: str
    row: int
    column: int = 0
    decision: Decision | None = None
    extras: Extras = ()


class Sentence(Struct, frozen=True, omit_defaults=True):
    text: str
    translation: str = ""
    title: str = ""  # of the text that it belongs to
    reference: str = ""
    extras: Extras = ()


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
    added: dict[int, int] = {}  # Each column that an export added, with the column of words that it is about.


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
    answers: dict[str, Any] = {}  # To the questions of its reading, so that a newer version need not ask.
    origin: int | None = None  # For a table that came back from an export, the `version` that it left with.

    @property
    def version(self) -> int:
        """A digest of a table's own cells, which no sorting or moving of columns changes."""
        layout = self.layout or Layout(())
        own = [
            at for at, role in enumerate(layout.roles) if at not in layout.added and role is not Role.RECORD
        ]
        rows = (self.rows[at] for at in {each.row for each in self.occurrences} if self.rows)
        texts = (
            "\0".join(sorted(filter(None, (row[at].strip() for at in own if at < len(row))))) for row in rows
        )
        return sum(zlib.crc32(text.encode()) for text in texts)

    def only(self, rows: Collection[int], entries: Collection[str] | None = None) -> "Source":
        """Just these rows or sentences, under their headings, and in them just these `entries`."""
        headings = [at for at in self.layout.heading_rows if at < max(rows, default=0)] if self.layout else []
        places = {row: place for place, row in enumerate(sorted({*rows, *headings}))}
        kept = (o for o in self.occurrences if o.row in places and (entries is None or o.entry in entries))
        return replace(
            self,
            occurrences=tuple(replace(each, row=places[each.row]) for each in kept),
            rows=tuple(self.rows[at] for at in places if self.rows),
            sentences=tuple(self.sentences[at] for at in places if self.sentences),
            problems=(),
            layout=self.layout and replace(self.layout, heading_rows=tuple(places[at] for at in headings)),
        )

    @property
    def summary(self) -> str:
        """The account in one sentence, largest part first: `995 rows imported, 1 row left out.`"""
        parts = sorted(self.account, key=lambda part: -part[1])
        return ", ".join(f"{n:,} {label if n > 1 else _singular(label)}" for label, n in parts) + "."


def _singular(label: str) -> str:
    noun, *rest = label.split()
    return " ".join([noun.replace("ies", "y").removesuffix("s"), *rest])


class Returned(Struct, frozen=True, gc=False):
    """What an export said of a word, if that can still be told, and what it says on coming back."""

    sent: Decision | None
    back: Decision
    remembered: bool = False  # The open project sent it.
    final: bool = False  # Any change in the user's own cells of analysis is in `back` already.


class Dataset(Struct, frozen=True):
    """What a reader makes of a file: its distinct entries, in order of first appearance.

    An exported workbook has a table on each of several sheets. Those are its `parts`, and `source` is the
    first one's.
    """

    entries: tuple[Entry, ...]
    source: Source
    affixes: tuple[Affix, ...] = ()
    returned: dict[int, Returned] = {}  # By the number of the occurrence.
    excerpt: bool = False  # An export that is not the whole of one of the user's own tables.
    parts: tuple["Dataset", ...] = ()

    @property
    def sources(self) -> list[Source]:
        return [part.source for part in self.parts or (self,)]
