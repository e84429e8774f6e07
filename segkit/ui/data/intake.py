"""Taking in a file, pasted text or a sample, as a new project or into the open one."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from segkit.core.errors import SegkitError
from segkit.core.limits import MAX_FILE_BYTES
from segkit.core.sources import Dataset
from segkit.formats import Past
from segkit.project import library, merging, samples
from segkit.project.state import About
from segkit.project.workspace import Workspace
from segkit.ui.data import differences
from segkit.ui.shared import importer, shell, warmup
from segkit.ui.shared.privacy import is_personal
from segkit.ui.shared.text import counted, md, notice

_NEW, _PASTED = "new project", "Pasted text.txt"


def received() -> tuple[str, bytes] | None:
    """The name and content of a file that waits to be imported. It outlasts a change of page."""
    file: tuple[str, bytes] | None = st.session_state.get("received")
    return file


def _receive(name: str, data: bytes) -> None:
    st.session_state["received"] = (name, data)
    st.session_state.pop("refused", None)
    st.session_state["files received"] = st.session_state.get("files received", 0) + 1
    st.rerun()


def ask(workspace: Workspace | None) -> None:
    st.header("Add words" if workspace else "Find the morphemes in your words")
    where = "Your data stays on this computer." if is_personal() else "Your data is kept on this server."
    st.caption(f"A spreadsheet, a word list, a text, or a file from FLEx, Toolbox, ELAN or UniMorph. {where}")
    upload, paste = st.tabs(["Upload a file", "Paste"])
    key = f"upload {st.session_state.get('files received', 0)}"
    file = upload.file_uploader(
        "File", key=key, max_upload_size=MAX_FILE_BYTES // 2**20, label_visibility="collapsed"
    )
    if refused := st.session_state.get("refused"):
        with upload:
            notice(refused, "error")
    if file and file.name.lower().endswith(library.SUFFIX):
        open_project_file(file.getvalue())
    elif file:
        _receive(file.name, file.getvalue())
    with paste, st.form("paste", border=False):
        hint = "Words, one a line, or cells copied from a spreadsheet, or running text"
        text = st.text_area("Text", height=140, placeholder=hint, label_visibility="collapsed")
        if st.form_submit_button("Read this text"):
            _receive(_PASTED, text.encode())

    st.subheader("Or try a sample")
    for column, sample in zip(st.columns(len(samples.SAMPLES)), samples.SAMPLES, strict=True):
        if column.button(sample.title, width="stretch"):
            about = About(f"{sample.title} (sample)", samples.NOTE)
            show(library.create(about, sample.dataset(), sample.references()))
        column.caption(sample.description, text_alignment="center")
    st.caption("The samples are model-written illustrations, not checked by speakers.")


def show(workspace: Workspace) -> None:
    """Open a project at its results."""
    for key in ("received", "refused"):
        st.session_state.pop(key, None)
    shell.select(workspace)
    shell.go_to("morphemes")


def open_project_file(data: bytes) -> None:
    """A file that cannot be opened gets a message, and the rest of the page stays."""
    st.session_state["files received"] = st.session_state.get("files received", 0) + 1
    try:
        workspace = library.upload(data)
    except SegkitError as error:
        st.session_state["refused"] = str(error)
        st.rerun()
    show(workspace)


def confirm(workspace: Workspace | None, name: str, data: bytes) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(md(name), width="stretch")
        st.button("Choose another file", on_click=st.session_state.pop, args=("received", None))
        action = st.container(width="content")
    choice = st.container()
    warmup.load()
    key = f"import {st.session_state.get('files received')}"
    dataset = importer.preview(name, data, key, workspace.past if workspace else Past)
    if dataset is None:
        return
    label = counted(len(dataset.entries), "word")
    with choice:
        target = _target(workspace, dataset, key) if workspace else _NEW
        if workspace and target != _NEW:
            answers = differences.answers(f"{key} {target}")
            version = dataset, target, dict(answers), workspace.state.basis, workspace.state.decided
            merge = workspace.derived("merge", version, partial(workspace.preview, dataset, target, answers))
            differences.draw(merge, f"{key} {target}")
            label = counted(len(merge.changes), "change")
    if action.button(f"Import {label}", type="primary"):
        with action, st.spinner("Saving"):
            if workspace and target != _NEW:
                workspace.add(dataset, target, answers, name)
            else:
                workspace = library.create(About(_project_name(name, dataset)), dataset)
        show(workspace)


def _project_name(file: str, dataset: Dataset) -> str:
    first = ", ".join(entry.word[:20] for entry in dataset.entries[:3])
    return f"Pasted: {first}{'…' * (len(dataset.entries) > 3)}" if file == _PASTED else PurePath(file).stem


def _target(workspace: Workspace, dataset: Dataset, key: str) -> str:
    """Where the words go: a new project, or one of `merging`'s targets in the open one."""
    state = workspace.state
    parts = dataset.parts or (dataset,)
    found = workspace.derived("targets", (dataset, state.basis), lambda: list(map(workspace.target, parts)))
    options = {_NEW: "Start a new project", merging.ADD: f"Add it to {state.about.name}"}
    if dataset.parts:
        options[merging.CORRECTIONS] = "Update the tables that it was exported from"
        proposed = merging.CORRECTIONS if any(found) else _NEW
    else:
        options |= (
            {merging.CORRECTIONS: "Take only its corrections and new words"} if dataset.returned else {}
        )
        options |= {file.key: f"It is a newer version of {file.name}" for file in state.files}
        proposed = found[0] or (_NEW if dataset.entries else merging.ADD)
    return st.radio(
        "Where should it go?",
        options,
        list(options).index(proposed),
        lambda option: md(options[option]),
        key=f"{key} target {proposed}",
        horizontal=True,
    )
