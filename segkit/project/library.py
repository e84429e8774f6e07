"""The user's folder of projects: create, open, list, upload, delete and restore."""

import os
import re
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import platformdirs

from segkit.core.entries import Entry
from segkit.core.sources import Dataset
from segkit.project.state import REFERENCES, About
from segkit.project.store import Store, StoreError
from segkit.project.workspace import Workspace

SUFFIX = ".segkit"
_IDLE_SECONDS = 3600
_open: dict[Path, tuple[Workspace, float]] = {}
_opening = threading.Lock()


class Listing(NamedTuple):
    id: str
    name: str
    modified: float


def home() -> Path:
    return Path(os.environ.get("SEGKIT_HOME") or platformdirs.user_data_dir("segkit", appauthor=False))


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"segkit could not write to its folder of projects: {error.strerror}.") from None


def _folder(name: str) -> Path:
    with _disk():
        (home() / name).mkdir(mode=0o700, parents=True, exist_ok=True)
    return home() / name


def _path(project: str, deleted: bool = False) -> Path:
    """An id is unguessable, and on a shared server it is the only key to its project."""
    path = home() / ("deleted" if deleted else "projects") / (project + SUFFIX)
    if not re.fullmatch("[0-9a-f]{32}", project) or not path.exists():
        raise StoreError("There is no project at this link. It may have been deleted.")
    return path


def open_project(project: str) -> Workspace:
    path, now = _path(project), time.monotonic()
    # Read outside the lock, so that one visitor's large project does not hold up the others.
    known = _open.get(path)
    workspace = known[0] if known else Workspace(Store(path))
    with _opening:
        workspace = _open.get(path, (workspace,))[0]
        _open[path] = (workspace, now)
        for idle in [p for p, (w, used) in _open.items() if now - used > _IDLE_SECONDS and not w.busy]:
            del _open[idle]
    return workspace


@contextmanager
def _draft() -> Iterator[Path]:
    """The path for a new project, which joins the others only when it is complete."""
    for left in _folder("drafts").iterdir():
        if time.time() - left.stat().st_mtime > _IDLE_SECONDS:  # Left by a server that was killed.
            shutil.rmtree(left, ignore_errors=True)
    with _disk(), tempfile.TemporaryDirectory(dir=_folder("drafts")) as folder:
        path = Path(folder, secrets.token_hex(16) + SUFFIX)
        yield path
        path.replace(_folder("projects") / path.name)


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
        workspace = Workspace(Store.create(path, copy_of=Store(received)))
        workspace.sources()
    return _adopted(workspace)


def _adopted(draft: Workspace) -> Workspace:
    """Keep using a draft that has been moved into place, which saves reading it again."""
    draft.store.path = _path(draft.id)
    _open[draft.store.path] = (draft, time.monotonic())
    return draft


def listing(deleted: bool = False) -> list[Listing]:
    """Most recently changed first. A damaged project is listed too, and says so when it is opened."""
    found = []
    for path in _folder("deleted" if deleted else "projects").glob("*" + SUFFIX):
        try:
            name = (Store(path).read("about", About) or About()).name
        except StoreError:
            name = "A project that cannot be read"
        found.append(Listing(path.stem, name, path.stat().st_mtime))
    return sorted(found, key=lambda project: -project.modified)


def delete(project: str) -> None:
    """Move a project to where `restore` can bring it back from."""
    path = _path(project)
    if known := _open.pop(path, None):
        known[0].close()
    with _disk():
        path.replace(_folder("deleted") / path.name)


def restore(project: str) -> None:
    with _disk():
        _path(project, deleted=True).replace(_folder("projects") / (project + SUFFIX))


def erase(project: str) -> None:
    """Remove a deleted project for good."""
    with _disk():
        _path(project, deleted=True).unlink()
