"""What an exported table remembers, so that on import a correction can be told from an untouched guess.

The heading of a record column says how the table is read. Its cells have what each form's cells said when
they were exported, and the exact analyses, of which Leipzig notation does not show everything.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.decisions import UNDECIDED
from segkit.core.entries import Decision, Result, Status
from segkit.core.sources import Role
from segkit.formats.options import ReadOptions
from segkit.formats.table import answers
from segkit.formats.table.headings import RECORD, STANDARD

_CELL = 30_000  # Excel holds 32,767 characters in a cell.
_PLAIN = {"skip": (), "variants": ""} | dict.fromkeys(["brackets", "divided", "affixes", "fill_down"], False)


class Record(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    status: Status
    segmentation: str
    glosses: str
    analyses: tuple[Analysis, ...]
    bare: bool  # Whether the features are unknown, which an empty cell cannot say.
    entry: str = ""
    note: str = ""
    filed: int | None = None  # The `digest` of what the user's own cells said.

    @property
    def word(self) -> str:
        return self.analyses[0].word if self.analyses else ""

    @classmethod
    def of(cls, result: Result, typed: str, plain: bool) -> "Record":
        entry, lines = result.entry, answers.lines(result.status, result.analyses, typed, plain)
        return cls(result.status, *lines, result.analyses, entry.features is None, entry.id, result.note)


_RECORDS = msgspec.json.Decoder(list[Record])


def digest(decision: Decision | None) -> int:
    status, lines = (decision or UNDECIDED).status, set(map(leipzig.lines, (decision or UNDECIDED).analyses))
    return (
        zlib.crc32(msgspec.json.encode([status, sorted(lines)])) if lines else int(status is Status.FLAGGED)
    )


def encode(records: Iterable[Record]) -> list[str]:
    """A row's records, in as many cells as they need."""
    groups: list[list[str]] = []
    size = _CELL
    for text in (msgspec.json.encode(record).decode() for record in records):
        if size + len(text) >= _CELL:
            groups.append([])
            size = 0
        groups[-1].append(text)
        size += len(text) + 1
    return [f"[{','.join(group)}]" for group in groups]


def decode(cell: str) -> list[Record]:
    try:
        return [record for record in _RECORDS.decode(cell) if record.analyses] if cell else []
    except msgspec.DecodeError:
        return []


class Recorded(NamedTuple):
    """What a record column's heading says. Without `own`, the standard headings have their standard roles."""

    options: ReadOptions
    own: bool  # The user's own table, whose own columns are those of `options.columns`.
    excerpt: bool  # Not the whole of one of the user's tables.
    version: int | None  # Of the user's own cells when they were exported.


def standard_role(name: str) -> Role:
    """CLDF calls the word `Form`."""
    return Role.WORD if name == "Form" else STANDARD.get(name.casefold(), Role.IGNORE)


def heading(
    settings: Mapping[str, Any] = {}, own: Mapping[str, Role] | None = None, whole: bool = False
) -> str:
    said = {**settings, **({} if own is None else {"own": True, "columns": own})}
    return f"{RECORD} {msgspec.json.encode(said if whole else said | {'excerpt': True}).decode()}"


def recorded(cells: Sequence[str]) -> Recorded | None:
    """None if these are not an export's headings, or if its record's heading was changed."""
    found = [cell.removeprefix(RECORD).strip() for cell in cells if cell.startswith(RECORD)]
    if not found:
        return None
    try:
        said = msgspec.json.decode(max(found, key=len) or "{}", type=dict[str, Any])
        return Recorded(
            msgspec.convert(_PLAIN | said, ReadOptions), "own" in said, "excerpt" in said, said.get("version")
        )
    except msgspec.DecodeError:
        return None
