"""Taking in a file, pasted text or a sample, as a new project or into the open one."""

from pathlib import PurePath

import streamlit as st

from segkit.core.entries import Entry
from segkit.core.limits import MAX_FILE_BYTES
from segkit.core.sources import Dataset
from segkit.project import library, merging, samples
from segkit.project.state import About
from segkit.project.workspace import Workspace
from segkit.ui.shared import importer, shell, warmup
from segkit.ui.shared.privacy import is_personal
from segkit.ui.shared.text import counted, md, notice

_NEW, _ADD = "new project", "another file"


def received() -> tuple[str, bytes] | None:
    """The name and content of a file that waits to be imported. It outlasts a change of page."""
    file: tuple[str, bytes] | None = st.session_state.get("received")
    return file


def _receive(name: str, data: bytes) -> None:
    st.session_state["received"] = (name, data)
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
    if file and file.name.endswith(library.SUFFIX):
        st.session_state["files received"] = st.session_state.get("files received", 0) + 1
        show(library.upload(file.getvalue()))
    elif file:
        _receive(file.name, file.getvalue())
    with paste, st.form("paste", border=False):
        hint = "Words, one a line, or cells copied from a spreadsheet, or running text"
        text = st.text_area("Text", height=140, placeholder=hint, label_visibility="collapsed")
        if st.form_submit_button("Read this text"):
            _receive("Pasted text.txt", text.encode())

    st.subheader("Or try a sample")
    for column, sample in zip(st.columns(len(samples.SAMPLES)), samples.SAMPLES, strict=True):
        if column.button(sample.title, width="stretch"):
            about = About(f"{sample.title} (sample)", samples.NOTE)
            show(library.create(about, sample.dataset(), sample.references()))
        column.caption(sample.description, text_alignment="center")
    st.caption("The samples are model-written illustrations, not checked by speakers.")


def show(workspace: Workspace) -> None:
    """Open a project at its results."""
    st.session_state.pop("received", None)
    shell.select(workspace)
    shell.go_to("morphemes")


def confirm(workspace: Workspace | None, name: str, data: bytes) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(md(name), width="stretch")
        st.button("Choose another file", on_click=st.session_state.pop, args=("received", None))
        action = st.container(width="content")
    choice = st.container()
    warmup.load()
    key = f"import {st.session_state.get('files received')}"
    dataset = importer.preview(name, data, key)
    if dataset is None:
        return
    with choice:
        target = _target(workspace, dataset, key) if workspace else _NEW
    if action.button(f"Import {counted(len(dataset.entries), 'word')}", type="primary"):
        with action, st.spinner("Saving"):
            if workspace and target != _NEW:
                workspace.add(dataset, None if target == _ADD else target)
            else:
                workspace = library.create(About(PurePath(name).stem), dataset)
        show(workspace)


def _target(workspace: Workspace, dataset: Dataset, key: str) -> str:
    """Where the words go: a new project, the open one, or in place of its file with the returned key."""
    state = workspace.state
    options = {_NEW: "Start a new project", _ADD: f"Add it to {state.about.name}"}
    options |= {file.key: f"It is a newer version of {file.name}" for file in state.files}
    earlier = merging.earlier_version(state, dataset)
    proposed = earlier.key if earlier else _NEW if dataset.entries else _ADD
    target = st.radio(
        "Where should it go?",
        options,
        list(options).index(proposed),
        lambda option: md(options[option]),
        key=f"{key} target {proposed}",
        horizontal=True,
    )
    if target != _NEW:
        _differences(merging.plan(state, dataset, None if target == _ADD else target))
    return target


def _differences(merge: merging.Merge) -> None:
    groups: dict[str, list[Entry]] = {
        "new": merge.new,
        "changed": merge.changed,
        "gone": merge.gone,
        "gone from the file, but kept for your work on them": merge.kept,
        "analysed otherwise in the file, where your correction here stands": merge.overruled,
        "corrected both here and in the sheet, where the sheet wins and yours goes in the note": merge.both,
    }
    shown = {what: entries for i, (what, entries) in enumerate(groups.items()) if entries or i < 3}
    counts = ", ".join(f"{len(entries):,} {what}" for what, entries in shown.items())
    notice(f"{counts}. Every correction is kept, and the import can be undone.")
    rows = [
        {"What happens": what, "Word": e.word, "Lemma": e.lemma, "Features": ";".join(e.features or ())}
        for what, entries in shown.items()
        for e in entries
    ]
    if rows:
        st.expander("Which words").dataframe(rows, hide_index=True)
