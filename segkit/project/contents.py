"""All that can be read of a project file, whatever its format or its state, and a new file made of that."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from segkit.project.state import shape_of
from segkit.project.store import (
    APPLICATION_ID,
    FORMAT_VERSION,
    TABLES,
    Damaged,
    Store,
    StoreError,
    checksum,
    transaction,
    unpack,
)

_HIGHEST_ROW = 2**32


@dataclass
class Contents:
    format: int = FORMAT_VERSION
    documents: dict[str, tuple[int, bytes | None]] = field(default_factory=dict)  # With their revisions.
    edits: dict[int, tuple[str, str, bool]] = field(default_factory=dict)  # (label, time, undone)
    changes: dict[int, dict[str, bytes | None]] = field(default_factory=dict)  # By edit.
    tokens: list[str] = field(default_factory=list)
    memos: dict[str, bytes] = field(default_factory=dict)

    sound: bool = True
    spoiled: dict[str, object] = field(default_factory=dict)  # Damaged documents, with their revisions.
    spoiled_edits: set[object] = field(default_factory=set)
    gaps: set[str] = field(default_factory=set)  # Tables of which some rows could not be reached.

    @property
    def revision(self) -> int:
        return max((revision for revision, _ in self.documents.values()), default=0)

    def value(self, name: str) -> Any:
        body = self.documents.get(name, (0, None))[1]
        return unpack(body, shape_of(name)) if body else None

    def save(self, path: Path) -> Store:
        changes = (
            (e, n, body, checksum(n, body)) for e, own in self.changes.items() for n, body in own.items()
        )
        return Store.create(
            path,
            {
                "documents": ((n, at, body, checksum(n, body)) for n, (at, body) in self.documents.items()),
                "edits": ((number, *edit) for number, edit in self.edits.items()),
                "changes": changes,
                "tokens": ((token,) for token in self.tokens),
                "memos": ((name, body, checksum(name, body)) for name, body in self.memos.items()),
            },
        )


def read(path: Path, mode: str = "rw") -> Contents:
    """Damage is noted, and never raised. The first page says where the tables are, and is the same in all."""
    found = _read(path, mode)
    if found.sound or (found.documents and not found.gaps):
        return found
    with tempfile.TemporaryDirectory() as folder:
        empty = Store.create(Path(folder, "page")).path.read_bytes()
        size = int.from_bytes(empty[16:18])
        page = empty[:28] + bytes(4) + empty[32:size]  # Without a count of pages, the file's length tells.
        (mended := Path(folder, "mended")).write_bytes(page + path.read_bytes()[size:])
        again = replace(_read(mended, "ro"), sound=False)
    return max(found, again, key=lambda each: (len(each.documents), -len(each.gaps)))


def _read(path: Path, mode: str) -> Contents:
    found = Contents()
    try:
        with transaction(path, mode=mode) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            db.execute("PRAGMA writable_schema = ON")  # Else a file that was cut short is refused whole.
            ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if ours and version > FORMAT_VERSION:
                raise StoreError("This project was saved by a newer segkit. Update segkit to open it.")
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            found.gaps = TABLES.keys() - tables
            found.format = 1 if version == 1 else FORMAT_VERSION
            for table in (table for table in TABLES if table in tables):
                for row in _rows(db, table, found.gaps):
                    _take(found, table, row)
            whole = db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
            found.sound = ours and whole and version == found.format
    except (Damaged, UnicodeError):
        found.sound = False
    found.sound &= not (found.spoiled or found.spoiled_edits or found.gaps)
    return found


def _rows(db: sqlite3.Connection, table: str, gaps: set[str]) -> Iterator[tuple[Any, ...]]:
    """A damaged page is stepped over, by ever longer steps, and then approached from its other side."""
    reached, step = 0, 0
    while step < _HIGHEST_ROW:
        try:
            for number, *row in db.execute(
                f"SELECT rowid, * FROM {table} WHERE rowid > ?", (reached + step,)
            ):
                if step:
                    with suppress(sqlite3.DatabaseError):
                        between = f"SELECT * FROM {table} WHERE rowid > ? AND rowid < ? ORDER BY rowid DESC"
                        yield from db.execute(between, (reached, number))
                reached, step = max(number, reached + 1), 0
                yield tuple(row)
            return
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR):
                raise
            gaps.add(table)
            step = 2 * step + 1


def _take(found: Contents, table: str, row: tuple[Any, ...]) -> None:
    def whole(name: object, body: object, crc: list[object]) -> bool:
        if not (isinstance(name, str) and isinstance(body, bytes | None)):
            return False
        if found.format > 1:
            return crc == [checksum(name, body)]
        with suppress(Damaged):  # Without a checksum, a document must at least be readable.
            return table == "memos" or body is None or unpack(body, object) is not None
        return False

    match table, row:
        case "documents", (name, int(revision), body, *crc) if whole(name, body, crc):
            found.documents[name] = (revision if 0 < revision < _HIGHEST_ROW else 1, body)
        case "documents", (name, revision, *_):
            found.spoiled[str(name)] = revision
        case "edits", (int(number), str(label), str(time), undone):
            found.edits[number] = (label, time, bool(undone))
        case "changes", (int(edit), name, body, *crc) if whole(name, body, crc):
            found.changes.setdefault(edit, {})[name] = body
        case "edits" | "changes", (edit, *_):
            found.spoiled_edits.add(edit)
        case "tokens", (str(token),):
            found.tokens.append(token)
        case "memos", (name, bytes(body), *crc) if whole(name, body, crc):
            found.memos[name] = body
