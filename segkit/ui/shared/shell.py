"""The frame around every page: navigation, the open project, and errors in plain words."""

import logging
import runpy
import time
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from segkit.core.entries import How
from segkit.core.errors import SegkitError
from segkit.core.paths import APP_FOLDER
from segkit.project import library
from segkit.project.store import Damaged
from segkit.project.workspace import Workspace
from segkit.ui import desk
from segkit.ui.shared import bar, visitor, warmup
from segkit.ui.shared.privacy import stop_address_lookups
from segkit.ui.shared.text import notice

PAGES = {
    "data": ":material/upload_file:",
    "morphemes": ":material/category:",
    "order": ":material/linear_scale:",
    "review": ":material/edit_note:",
    "compare": ":material/bar_chart:",
    "export": ":material/download:",
}
_BUG = "segkit ran into a fault of its own. Your saved work is safe. Reload the page to go on."
_FAULT_SECONDS = 8
_framed = ContextVar("framed", default=False)
_workspace = ContextVar[Workspace | None]("workspace", default=None)


def run() -> None:
    stop_address_lookups()
    logo = APP_FOLDER / "static" / "logo.svg"
    st.set_page_config(page_title="segkit", page_icon=str(logo), layout="wide")
    st.logo(str(logo))
    st.html(Path(__file__).with_name("style.css"))
    visitor.arrive()
    # Streamlit gives its default page no path, so a hidden one takes that place and /data stays a link.
    start = st.Page(
        lambda: go_to("morphemes" if current() else "data"), title="segkit", default=True, visibility="hidden"
    )
    pages = [st.Page(_file(name), title=name.capitalize(), icon=icon) for name, icon in PAGES.items()]
    page = st.navigation([start, *pages], position="top")
    framed = _framed.set(True)
    top = st.container()
    fault = st.empty()
    try:
        _workspace.set(None)
        with top:
            _open_linked_project(page.title)
            visitor.keyring(asking=page.title == "Data")
        # Background work redraws the page at any moment, which must not wipe a message before it is read.
        if (last := st.session_state.get("fault")) and last[0] == page.title and time.monotonic() < last[2]:
            with fault:
                notice(last[1], "error")
        page.run()
    except Exception as error:
        if isinstance(error, Damaged) and _repaired():
            st.rerun()
        message = str(error) if isinstance(error, SegkitError) else _BUG
        if not isinstance(error, SegkitError):
            logging.getLogger(__name__).exception("The page failed")
        st.session_state["fault"] = (page.title, message, time.monotonic() + _FAULT_SECONDS)
        with fault:
            notice(message, "error")
    finally:
        _framed.reset(framed)


def _open_linked_project(page: str) -> None:
    """The link names the project, so that it outlasts a reload. A change of page drops it from the link."""
    project = st.query_params.get("project") or st.session_state.get("project")
    if not project:
        return
    try:
        workspace = library.open_project(project)
    except SegkitError as error:
        _cannot_open(project, error)
        return
    select(workspace)
    warmup.load()
    trouble = desk.courier(workspace)
    workspace.suggester.refresh()
    bar.draw(workspace)
    if losses := workspace.state.losses:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            notice(" ".join(losses), "warning")
            st.button("Understood", on_click=workspace.write, args=({"losses": None},))
    if trouble and page != "Review":  # The desk says so itself.
        notice(f"Some of your edits are waiting to be saved. {trouble} segkit keeps trying.", "error")


def _cannot_open(project: str, error: SegkitError) -> None:
    """The link keeps naming the project, so that this is said for as long as it is true."""
    st.session_state["project"] = st.query_params["project"] = project
    if not (deleted := library.listing(deleted=True, only={project})):
        notice(str(error), "error")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        notice(
            f"The project {deleted[0].name} has been deleted, perhaps in another tab. Restore it to go on. "
            "Any edits that you have made since then will be saved too.",
            "error",
        )
        if st.button("Restore it", type="primary"):
            library.restore(project)
            st.rerun()


def _repaired() -> bool:
    """Have the open project repaired, if the damage that was just met is in its file."""
    workspace = _workspace.get()
    with suppress(SegkitError):
        return bool(
            workspace
            and library.open_project(workspace.id, damaged=True).state.losses != workspace.state.losses
        )
    return False


def select(workspace: Workspace | None) -> None:
    """Make `workspace` this tab's project. What the pages remember of another project is dropped."""
    project = workspace.id if workspace else None
    if st.session_state.get("project") not in (project, None):
        for key in [key for key in st.session_state if key not in visitor.LASTING]:
            del st.session_state[key]
    st.session_state["project"] = project
    _workspace.set(workspace)
    if project is None:
        st.query_params.pop("project", None)
        return
    visitor.note_opened(project)
    if st.query_params.get("project") != project:
        st.query_params["project"] = project


def current() -> Workspace | None:
    """The open project, if any. Every page begins with this or with `require`."""
    if not _framed.get():
        # On a cold server, Streamlit runs a linked page's file by itself, without app.py.
        runpy.run_path(str(APP_FOLDER / "app.py"))
        st.stop()
    return _workspace.get()


def require(purpose: str, suggestions: bool = False) -> Workspace:
    """The open project. Without one, or without `suggestions` yet, the page ends in an empty state."""
    workspace = current()
    if workspace is None:
        notice(f"{purpose} Start by adding your words, or by opening a sample.")
        st.page_link(_file("data"), label="Go to Data", icon=PAGES["data"])
        st.stop()
    if not workspace.state.results:
        notice("This project has no words yet. Add a file of words to it, on the Data page.")
        st.stop()
    if suggestions and not workspace.state.suggestions.by_entry:
        if workspace.busy:
            notice("segkit is looking for morphs. They will appear here in a moment.")
            st.stop()
        notice("No model has finished with these words, so only your own analyses are shown.", "warning")
    return workspace


def go_to(page: str) -> None:
    project = st.session_state.get("project")
    st.switch_page(_file(page), query_params={"project": project} if project else None)


def open_in_review(words: list[str], title: str, how: How = How.SEARCH) -> None:
    """Go to Review with just these entry ids listed, under `title`. `how` says how they were picked."""
    st.session_state["picked"] = (title, tuple(words), how)
    go_to("review")


def _file(page: str) -> Path:
    return APP_FOLDER / "pages" / f"{page}.py"
