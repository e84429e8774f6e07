"""Reopening, renaming, downloading, uploading, deleting and restoring projects."""

from datetime import datetime

import streamlit as st
from msgspec.structs import replace

from segkit.core.errors import SegkitError
from segkit.project import library
from segkit.project.workspace import Workspace
from segkit.ui.data import intake
from segkit.ui.shared import importer, shell
from segkit.ui.shared.privacy import is_personal
from segkit.ui.shared.text import counted, file_name, md, notice, tag


def draw(workspace: Workspace | None) -> None:
    try:
        if workspace:
            _this(workspace)
        _others(workspace)
        _deleted()
        with st.expander("Open a project file"):
            key = f"project file {st.session_state.get('project')}"
            if file := st.file_uploader("A project that was downloaded from segkit", key=key):
                intake.show(library.upload(file.getvalue()))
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
        target = file_name(about.name) + library.SUFFIX
        help = "One file with the words, your corrections and their history"
        st.download_button(
            "Download", workspace.store.to_bytes, target, help=help, icon=":material/download:"
        )
        if st.button("Delete", icon=":material/delete:", help="A deleted project can be restored"):
            library.delete(workspace.id)
            shell.select(None)
            st.session_state["deleted"] = library.Listing(workspace.id, about.name, 0)
            st.rerun()
    if about.note:
        st.caption(md(about.note))
    if not is_personal():
        notice("Bookmark this page. Its link is the only way back to this project. Anyone with it can edit.")


def _others(workspace: Workspace | None) -> None:
    others = [p for p in library.listing() if not workspace or p.id != workspace.id] if is_personal() else []
    if not others:
        return
    st.subheader("Other projects" if workspace else "Your projects")
    with st.container(gap=None, height=260 if len(others) > 6 else "content", border=False):
        for project in others:
            with st.container(
                horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
            ):
                if st.button(
                    md(project.name), key=f"open {project.id}", type="tertiary", icon=":material/folder_open:"
                ):
                    intake.show(library.open_project(project.id))
                changed = datetime.fromtimestamp(project.modified).strftime("%d %b %Y, %H:%M")
                st.html(tag("span", changed, cls="sk-quiet"), width="content")


def _deleted() -> None:
    """On a shared server, a visitor sees only the project that they have just deleted themselves."""
    mine = st.session_state.get("deleted")
    deleted = library.listing(deleted=True) if is_personal() else [mine] if mine else []
    if not deleted:
        return
    with st.expander("Deleted projects", expanded=bool(mine)):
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
        if details.open and (source := workspace.source(file)):
            with details:
                importer.account(source)
