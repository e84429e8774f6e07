"""A project as one file to take away: a backup with everything, or a copy for someone else."""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from segkit.project import contents
from segkit.project.contents import Contents
from segkit.project.state import DECISION, OCCURRENCE, REFERENCES, SOURCE
from segkit.project.store import Damaged, pack
from segkit.project.workspace import Workspace


def backup(workspace: Workspace) -> bytes:
    found = contents.read(workspace.store.path)
    if not found.sound:
        raise Damaged
    return _file(found, workspace)


def for_colleague(workspace: Workspace) -> bytes:
    """The files as they are now, and the work on their words. Only what is named here goes."""
    state = workspace.sync()
    words = {entry.word for entry in state.imported.values()}
    documents: dict[str, object] = {
        "about": state.about,
        "setup": state.setup,
        "knowledge": state.knowledge,
        "files": tuple(replace(file, renamed={}, returned={}, exports=0) for file in state.files),
        REFERENCES: tuple(entry for entry in workspace.references() if entry.word in words),
        **{SOURCE + file.key: source for file in state.files if (source := workspace.source(file))},
        **{DECISION + key: state.results[key].entry for key in state.decisions if key in state.imported},
        **{OCCURRENCE + key: decision for key, decision in state.occurrences.items()},
    }
    return _file(Contents(documents={name: (1, pack(value)) for name, value in documents.items()}), workspace)


def _file(found: Contents, workspace: Workspace) -> bytes:
    with tempfile.TemporaryDirectory(dir=workspace.store.path.parent) as folder:
        return found.save(Path(folder, "copy")).path.read_bytes()
