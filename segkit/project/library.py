"""The user's folder of projects: create, open, list, upload, delete and restore."""

import os
import re
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import platformdirs

from segkit.core.entries import Entry
from segkit.core.sources import Dataset
from segkit.project import contents, migration, repair
from segkit.project.backups import Backups
from segkit.project.contents import Contents
from segkit.project.state import REFERENCES, About, shape_of
from segkit.project.store import FORMAT_VERSION, Damaged, Store, StoreError, transaction, unpack
from segkit.project.workspace import Workspace

SUFFIX = ".segkit"
_IDLE_SECONDS = 3600
_open: dict[Path, tuple[Workspace, float]] = {}
_opening = threading.Lock()
_loading: dict[Path, threading.Lock] = {}


class Listing(NamedTuple):
    id: str
    name: str
    modified: float
    words: int = 0  # Unknown until a project of format 1 has been opened.


def home() -> Path:
    return Path(os.environ.get("SEGKIT_HOME") or platformdirs.user_data_dir("segkit", appauthor=False))


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"segkit could not write to its folder of projects: {error.strerror}.") from None


def folder(name: str) -> Path:
    with _disk():
        (home() / name).mkdir(mode=0o700, parents=True, exist_ok=True)
    return home() / name


def _path(project: str, deleted: bool = False) -> Path:
    """An id is unguessable, and on a shared server it is the only key to its project."""
    path = home() / ("deleted" if deleted else "projects") / (project + SUFFIX)
    if not re.fullmatch("[0-9a-f]{32}", project) or not path.exists():
        raise StoreError("There is no project at this link. It may have been deleted.")
    return path


def open_project(project: str, damaged: bool = False) -> Workspace:
    """Its file is first migrated or repaired, if need be. `damaged` says that a read has just failed."""
    path, now = _path(project), time.monotonic()
    # A lock for each file, so that one visitor's large project does not hold up the others.
    with _loading.setdefault(path, threading.Lock()):
        workspace = _open.get(path, (None,))[0]
        if workspace and (damaged or (workspace.backups and workspace.backups.found_damage)):
            workspace.close()
            workspace = None
        workspace = workspace or _load(path)
        with _opening:
            _open[path] = (workspace, now)
            for idle in [p for p, (w, used) in _open.items() if now - used > _IDLE_SECONDS and not w.busy]:
                del _open[idle]
    try:
        workspace.sync()
    except Damaged:
        if damaged:
            raise
        return open_project(project, damaged=True)
    if workspace.state.size != len(workspace.state.results):
        with suppress(StoreError):  # A full disk must not keep a project from opening.
            workspace.write({"size": len(workspace.state.results)})
    return workspace


def _backups(path: Path) -> Backups:
    return Backups(path, folder("backups") / path.stem)


def _load(path: Path) -> Workspace:
    backups, found = _backups(path), contents.read(path)
    if found.sound and found.format == FORMAT_VERSION:
        backups.copy(found)
        return Workspace(Store(path), backups)
    aside = f"format-{found.format}" if found.sound else "damaged"
    with _draft(path.stem) as draft:  # The old file stays in place until the new one has been opened.
        workspace = _rebuilt(found, draft, backups)
        shutil.copyfile(path, backups.set_aside(aside))
    return _adopted(workspace)


def _rebuilt(found: Contents, path: Path, backups: Backups | None = None) -> Workspace:
    """A project at `path`, in the present format, of all that was found."""
    try:
        migration.upgrade(found)
    except msgspec.ValidationError:
        raise Damaged from None
    if not found.sound:
        found = repair.mended(found, *next(backups.good() if backups else iter(()), (None, "")))
    workspace = Workspace(found.save(path))
    workspace.sources()
    return workspace


@contextmanager
def visit(file: Path) -> Iterator[Workspace]:
    """A passing copy of any project file, which is itself left untouched."""
    with tempfile.TemporaryDirectory() as place:
        yield _rebuilt(contents.read(file, mode="ro"), Path(place, "copy" + SUFFIX))


@contextmanager
def _draft(project: str = "") -> Iterator[Path]:
    """The path for a new project, which joins the others only when it is complete."""
    for left in folder("drafts").iterdir():
        if time.time() - left.stat().st_mtime > _IDLE_SECONDS:  # Left by a server that was killed.
            shutil.rmtree(left, ignore_errors=True)
    with _disk(), tempfile.TemporaryDirectory(dir=folder("drafts")) as place:
        path = Path(place, (project or secrets.token_hex(16)) + SUFFIX)
        yield path
        path.replace(folder("projects") / path.name)


def create(about: About, dataset: Dataset, references: tuple[Entry, ...] = ()) -> Workspace:
    with _draft() as path:
        workspace = Workspace(Store.create(path))
        workspace.write({"about": about, REFERENCES: references})
        workspace.add(dataset)
    return _adopted(workspace)


def upload(data: bytes) -> Workspace:
    """Take in a downloaded project file as a project of its own, beside any that it was a copy of."""
    with _draft() as path:
        received = path.with_name("received")
        received.write_bytes(data)
        workspace = _rebuilt(contents.read(received), path)
    return _adopted(workspace)


def _adopted(draft: Workspace) -> Workspace:
    """Keep using a draft that has been moved into place, which saves reading it again."""
    draft.store.path = _path(draft.id)
    draft.backups = _backups(draft.store.path)
    draft.backups.copy()
    _open[draft.store.path] = (draft, time.monotonic())
    return draft


def listing(deleted: bool = False, only: Collection[str] | None = None) -> list[Listing]:
    """Most recently changed first. A damaged project is listed too, and is repaired when it is opened."""
    found = []
    for path in folder("deleted" if deleted else "projects").glob("*" + SUFFIX):
        if only is None or path.stem in only:
            said = _glance(path) or next(filter(None, map(_glance, _backups(path).copies())), {})
            name = said["about"].name if "about" in said else "A project that needs repair"
            found.append(Listing(path.stem, name, path.stat().st_mtime, said.get("size", 0)))
    return sorted(found, key=lambda project: -project.modified)


def _glance(path: Path) -> Mapping[str, Any]:
    """A project's name and size, which every format keeps alike."""
    with suppress(StoreError), transaction(path) as db:
        rows = db.execute("SELECT name, body FROM documents WHERE name IN ('about', 'size')")
        return {name: unpack(body, shape_of(name)) for name, body in rows}
    return {}


def delete(project: str) -> None:
    """Move a project to where `restore` can bring it back from."""
    path = _path(project)
    if known := _open.pop(path, None):
        known[0].close()
    with _disk():
        path.replace(folder("deleted") / path.name)


def restore(project: str) -> None:
    with _disk():
        _path(project, deleted=True).replace(folder("projects") / (project + SUFFIX))


def erase(project: str) -> None:
    """Remove a deleted project for good, with its automatic copies."""
    with _disk():
        _path(project, deleted=True).unlink()
        shutil.rmtree(home() / "backups" / project, ignore_errors=True)
