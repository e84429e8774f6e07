"""Reopening, renaming, downloading, uploading, deleting and restoring projects."""

from datetime import datetime
from functools import partial

import streamlit as st
from msgspec.structs import replace

from segkit.core.errors import SegkitError
from segkit.project import copies, library, merging
from segkit.project.state import File
from segkit.project.workspace import Workspace
from segkit.ui.data import differences, intake
from segkit.ui.shared import importer, shell, visitor
from segkit.ui.shared.privacy import is_personal
from segkit.ui.shared.text import counted, file_name, md, notice, tag

_DOWNLOADS = (
    (
        "Backup",
        " backup",
        copies.backup,
        "Everything, with the history. What you removed can be brought back from it.",
    ),
    (
        "Copy for a colleague",
        "",
        copies.for_colleague,
        "The files as they are now, and your work on their words. It has no history, and no word, "
        "column or file that you removed.",
    ),
)
_LISTED = 6


def draw(workspace: Workspace | None) -> None:
    try:
        if workspace:
            _this(workspace)
        _others(workspace)
        _deleted()
        with st.expander("Open a project file"):
            key = f"project file {st.session_state.get('files received', 0)}"
            if file := st.file_uploader("A project that was downloaded from segkit", key=key):
                intake.open_project_file(file.getvalue())
    except SegkitError as error:
        notice(str(error), "error")


def _this(workspace: Workspace) -> None:
    about = workspace.state.about
    st.subheader("This project")
    name = st.text_input("Name", about.name, max_chars=100, key=f"name {about.name}").strip()
    if name and name != about.name:
        workspace.write({"about": replace(about, name=name)})
        st.rerun()
    with st.container(horizontal=True):
        for label, ending, make, help in _DOWNLOADS:
            target = file_name(about.name) + ending + library.SUFFIX
            st.download_button(
                label,
                partial(make, workspace),
                target,
                help=help,
                icon=":material/download:",
                on_click="ignore",
            )
        if st.button("Delete", icon=":material/delete:", help="A deleted project can be restored"):
            library.delete(workspace.id)
            shell.select(None)
            st.session_state["deleted"] = True
            st.rerun()
    if about.note:
        st.caption(md(about.note))
    if not is_personal():
        notice("Bookmark this page. From another browser, only its link leads here. Anyone with it can edit.")


def _others(workspace: Workspace | None) -> None:
    others = [p for p in library.listing(only=visitor.projects()) if not workspace or p.id != workspace.id]
    if others:
        st.subheader("Other projects" if workspace else "Your projects")
    every = len(others) <= _LISTED or st.session_state.get("all projects")
    with st.container(gap=None):
        for project in others if every else others[:_LISTED]:
            with st.container(
                horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
            ):
                if st.button(
                    md(project.name), f"open {project.id}", type="tertiary", icon=":material/folder_open:"
                ):
                    intake.show(library.open_project(project.id))
                changed = datetime.fromtimestamp(project.modified).strftime("%d %b %Y, %H:%M")
                size = f"{counted(project.words, 'word')} · " * bool(project.words)
                st.html(tag("span", size + changed, cls="sk-quiet"), width="content")
        if not every:
            label, shown = f"Show the other {len(others) - _LISTED:,}", {"all projects": True}
            st.button(
                label,
                type="tertiary",
                icon=":material/expand_more:",
                on_click=st.session_state.update,
                args=(shown,),
            )
    if is_personal() and visitor.has_answered() and not visitor.is_owner():
        notice(
            "This browser lists only the projects that it has opened. To see all of yours, open the link in "
            "the window where segkit was started."
        )


def _deleted() -> None:
    deleted = library.listing(deleted=True, only=visitor.projects())
    if not deleted:
        return
    with st.expander("Deleted projects", expanded="deleted" in st.session_state):
        for project in deleted:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(project.name, width="stretch")
                if st.button("Restore", key=f"restore {project.id}"):
                    library.restore(project.id)
                    st.session_state.pop("deleted", None)
                    intake.show(library.open_project(project.id))
                erase = st.popover("Erase", type="tertiary", key=f"erase {project.id}")
                if erase.button("Erase it for good", key=f"erased {project.id}", type="primary"):
                    library.erase(project.id)
                    st.session_state.pop("deleted", None)
                    st.rerun()


def files(workspace: Workspace) -> None:
    st.subheader("Files in this project")
    for file in workspace.state.files:
        label = md(f"{file.name} · {counted(len(file.entries), 'word')}")
        details = st.expander(label, key=f"file {file.key}", on_change="rerun")
        if details.open:
            with details:
                if source := workspace.source(file):
                    importer.account(source)
                _removal(workspace, file)


def _removal(workspace: Workspace, file: File) -> None:
    key = f"remove {file.key}"
    panel = st.expander("Remove this file", icon=":material/delete:", key=key, on_change="rerun")
    if panel.open:
        answers = differences.answers(key)
        merge = merging.removal(workspace.state, file, answers)
        with panel:
            differences.questions(merge, key)
            also = "".join(
                f" {c.subject} go too." for c in merge.changes if c.subject.startswith("Your decisions")
            )
            st.caption(f"Words that are in another file stay.{also} This can be undone.")
            if st.button(f"Remove it and {counted(merge.leaving, 'word')}", type="primary"):
                workspace.remove(file, answers)
                st.rerun()
