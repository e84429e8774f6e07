"""The project file: named documents in SQLite, with the history of the user's edits.

A document is zlib-compressed JSON, so the file holds data only. Every write takes the next revision number,
which is how a second tab or server finds what has changed. An edit keeps the bodies that it replaced, and
undo and redo swap them back. Each body has a checksum of itself and its name, by which damage is found.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from segkit.core.errors import SegkitError
from segkit.core.limits import MAX_UNPACKED_BYTES

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"SEGK")
_MEMOS_KEPT = 64
TABLES = {
    "documents": "name TEXT PRIMARY KEY, revision INTEGER NOT NULL, body BLOB, crc INTEGER",
    "edits": "id INTEGER PRIMARY KEY, label TEXT NOT NULL, time TEXT NOT NULL, undone INTEGER NOT NULL",
    "changes": "edit INTEGER NOT NULL, name TEXT NOT NULL, body BLOB, crc INTEGER, PRIMARY KEY (edit, name)",
    "tokens": "token TEXT PRIMARY KEY",
    "memos": "name TEXT PRIMARY KEY, body BLOB NOT NULL, crc INTEGER",
}
_FAULTS = {
    sqlite3.SQLITE_FULL: "The disk is full, so this was not saved. Your earlier work is safe.",
    sqlite3.SQLITE_IOERR: "The disk refused this change, and may be full. Your earlier work is safe.",
    sqlite3.SQLITE_BUSY: "Another program is holding this project. Close that program and try again.",
    sqlite3.SQLITE_READONLY: "This project's file or folder is read-only, so this was not saved.",
    sqlite3.SQLITE_CANTOPEN: "This project's file cannot be opened. It may have been deleted or moved.",
}
_PUT = "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)"
_KEEP = """INSERT INTO changes SELECT :edit, :name, body, coalesce(crc, :empty)
    FROM (SELECT 1) LEFT JOIN documents ON name = :name"""

T = TypeVar("T")


class StoreError(SegkitError):
    """The project file could not be read or written."""


class Damaged(StoreError):
    def __init__(self) -> None:
        super().__init__("This project file is damaged, or is not a segkit project. It has not been changed.")


def checksum(name: str, body: bytes | None) -> int:
    return zlib.crc32(body or b"", zlib.crc32(name.encode()))


def _checked(name: str, body: bytes | None, crc: int) -> bytes | None:
    if not isinstance(body, bytes | None) or checksum(name, body) != crc:
        raise Damaged
    return body


class PastEdit(NamedTuple):
    label: str
    time: str
    undone: bool


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), 1)


def unpack(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(zlib.decompressobj().decompress(body, MAX_UNPACKED_BYTES), type=shape)
    except (zlib.error, msgspec.MsgspecError, TypeError, UnicodeError):
        raise Damaged from None


@contextmanager
def transaction(path: Path, write: bool = False, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """No connection outlives its transaction, so threads share none and the file can be moved at any time."""
    try:
        address = f"{path.absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(address, timeout=20, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.Error as error:
        fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        raise StoreError(fault) if fault else Damaged() from None


def _next_revision(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(revision), 0) + 1 FROM documents").fetchone()[0])


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, path: Path, rows: Mapping[str, Iterable[Sequence[object]]] = {}) -> "Store":
        """A new file, with `rows` by table. So a copy has no trigger or view from a stranger's file."""
        with transaction(path, write=True, mode="rwc") as db:
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            for table, columns in TABLES.items():
                db.execute(f"CREATE TABLE {table} ({columns})")
            db.execute("CREATE INDEX by_revision ON documents (revision)")
            for table, own in rows.items():  # Only now, so that every file has the same first page.
                for row in own:
                    db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(row))})", row)
        return cls(path)

    def read(self, name: str, shape: type[T]) -> T | None:
        with transaction(self.path) as db:
            row = db.execute("SELECT body, crc FROM documents WHERE name = ?", (name,)).fetchone()
        return unpack(body, shape) if row and (body := _checked(name, *row)) else None

    def since(self, revision: int, skip: str) -> list[tuple[str, int, bytes | None]]:
        """The (name, revision, body) of what changed after `revision`, unless its name starts with `skip`."""
        query = "SELECT * FROM documents WHERE revision > ? AND name NOT LIKE ? ORDER BY revision"
        with transaction(self.path) as db:
            rows = db.execute(query, (revision, f"{skip}%")).fetchall()
        return [(name, at, _checked(name, body, crc)) for name, at, body, crc in rows]

    def write(self, bodies: Mapping[str, bytes | None], label: str = "", token: str = "") -> int | None:
        """Save packed documents, all or none, and return their revision.

        With a `label` the write is an edit that can be undone. A `token` that was seen before means
        that a browser has sent an edit again: nothing is written.
        """
        with transaction(self.path, write=True) as db:
            if token and not db.execute("INSERT OR IGNORE INTO tokens VALUES (?)", (token,)).rowcount:
                return None
            if label and bodies:
                db.execute("DELETE FROM changes WHERE edit IN (SELECT id FROM edits WHERE undone)")
                db.execute("DELETE FROM edits WHERE undone")
                now = datetime.now(UTC).isoformat(timespec="seconds")
                edit = db.execute("INSERT INTO edits VALUES (NULL, ?, ?, 0)", (label, now)).lastrowid
                db.executemany(_KEEP, ({"edit": edit, "name": n, "empty": checksum(n, None)} for n in bodies))
            revision = _next_revision(db)
            db.executemany(_PUT, ((n, revision, body, checksum(n, body)) for n, body in bodies.items()))
            return revision

    def step(self, undo: bool, token: str = "") -> tuple[str, list[str]] | None:
        """Undo the last edit, or redo the last undone one. Returns its label and its documents' names."""
        with transaction(self.path, write=True) as db:
            if token and not db.execute("INSERT OR IGNORE INTO tokens VALUES (?)", (token,)).rowcount:
                return None
            which = "NOT undone ORDER BY id DESC" if undo else "undone ORDER BY id"
            found = db.execute(f"SELECT id, label FROM edits WHERE {which} LIMIT 1").fetchone()
            if not found:
                return None
            edit, label = found
            both = """SELECT name, c.body, c.crc, d.body, d.crc
                FROM changes c LEFT JOIN documents d USING (name) WHERE edit = ?"""
            rows = db.execute(both, (edit,)).fetchall()
            revision = _next_revision(db)
            db.executemany(_PUT, ((n, revision, _checked(n, body, crc), crc) for n, body, crc, _, _ in rows))
            swapped = ((edit, n, now, crc or checksum(n, None)) for n, _, _, now, crc in rows)
            db.executemany("REPLACE INTO changes VALUES (?, ?, ?, ?)", swapped)
            db.execute("UPDATE edits SET undone = ? WHERE id = ?", (undo, edit))
            return label, [row[0] for row in rows]

    def has_seen(self, token: str) -> bool:
        with transaction(self.path) as db:
            return db.execute("SELECT 1 FROM tokens WHERE token = ?", (token,)).fetchone() is not None

    def history(self, limit: int) -> list[PastEdit]:
        """The latest edits, newest first."""
        with transaction(self.path) as db:
            rows = db.execute("SELECT label, time, undone FROM edits ORDER BY id DESC LIMIT ?", (limit,))
            return [PastEdit(label, time, bool(undone)) for label, time, undone in rows]


class Memos(MutableMapping[str, bytes]):
    """The models' slow results, kept in the project file. The oldest are dropped."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __getitem__(self, name: str) -> bytes:
        with transaction(self._store.path) as db:
            row = db.execute("SELECT CAST(body AS BLOB), crc FROM memos WHERE name = ?", (name,)).fetchone()
        if row is None or checksum(name, row[0]) != row[1]:
            raise KeyError(name)
        return bytes(row[0])

    def __setitem__(self, name: str, body: bytes) -> None:
        with transaction(self._store.path, write=True) as db:
            row = name, body, checksum(name, body)
            newest = db.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", row).lastrowid or 0
            db.execute("DELETE FROM memos WHERE rowid <= ?", (newest - _MEMOS_KEPT,))

    def __delitem__(self, name: str) -> None:
        with transaction(self._store.path, write=True) as db:
            if not db.execute("DELETE FROM memos WHERE name = ?", (name,)).rowcount:
                raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        with transaction(self._store.path) as db:
            return iter([name for (name,) in db.execute("SELECT name FROM memos")])

    def __len__(self) -> int:
        return sum(1 for _ in self)
