"""The line above every page: the project, its running jobs, undo, and the model."""

import streamlit as st

from segkit.core.entries import Status
from segkit.project.jobs import Job
from segkit.project.workspace import Workspace
from segkit.ui.shared import model_panel
from segkit.ui.shared.text import Html, counted, md, notice, table, tag

_HISTORY_SHOWN = 15


def draw(workspace: Workspace) -> None:
    state = workspace.state
    with st.container(key="bar", horizontal=True, vertical_alignment="center", wrap=False):
        facts = f"{counted(len(state.results), 'word')} · {state.tally[Status.APPROVED]:,} approved"
        st.html(
            tag("div", tag("b", state.about.name), tag("span", facts, cls="sk-quiet"), cls="sk-project"),
            width="content",
        )
        pace = 0.3 if workspace.busy and not state.suggestions.by_entry else 0.5 if workspace.busy else 2
        st.fragment(_watch, run_every=pace)(workspace, _outlook(workspace))
        history = st.popover("History", icon=":material/history:", type="tertiary", on_change="rerun")
        if history.open:
            with history:
                _history(workspace)
        panel = st.popover("Model and language", icon=":material/tune:", type="tertiary", on_change="rerun")
        if panel.open:
            with panel:
                model_panel.draw(workspace)
    job = workspace.suggester.job
    if job and job.error and workspace.suggester.stale:
        notice(f"No new suggestions could be made. {job.error}", "error")


def _outlook(workspace: Workspace) -> tuple[int, bool]:
    """What a drawn page depends on that can change behind its back."""
    return workspace.state.revision, workspace.busy


def _watch(workspace: Workspace, drawn: tuple[int, bool]) -> None:
    if _outlook(workspace) != drawn:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right", wrap=False):
        running = {
            kind: job for kind, job in list(workspace.jobs.items()) if job.running and not job.cancelled
        }
        made = workspace.state.suggestions
        for kind, job in running.items():
            st.html(_progress(job, made.provisional and job is workspace.suggester.job), width="content")
            st.button("Stop", key=f"stop {kind}", type="tertiary", on_click=job.cancel)
        if running:
            return
        if workspace.suggester.stale:
            st.html(tag("span", "The suggestions are not up to date.", cls="sk-quiet"), width="content")
            if st.button("Update them", type="tertiary"):
                workspace.suggester.refresh(insist=True)
                st.rerun()
        elif made.changed is not None:
            learned = f"Learned from your corrections: {counted(made.changed, 'suggestion')} changed"
            st.html(tag("span", learned, cls="sk-quiet sk-learned"), width="content")


def _progress(job: Job, provisional: bool) -> Html:
    parts = ["Refining these first guesses" if provisional else job.message or job.title]
    if (left := job.seconds_left) and left > 2:
        parts.append(f"about {round(left / 60)} min left" if left > 90 else f"about {round(left)} s left")
    bar = tag("progress", value=round(job.done, 3))
    return tag("div", tag("span", " · ".join(parts), cls="sk-quiet"), bar, cls="sk-job", title=job.title)


def _history(workspace: Workspace) -> None:
    edits = workspace.store.history(_HISTORY_SHOWN)
    with st.container(width=420):
        with st.container(horizontal=True):
            for label, undo, possible in (
                ("Undo", True, bool(edits)),
                ("Redo", False, any(e.undone for e in edits)),
            ):
                if st.button(label, icon=f":material/{label.lower()}:", disabled=not possible):
                    stepped = workspace.step(undo)
                    st.toast(
                        md(f"{label}: {stepped[0]}") if stepped else f"There is nothing to {label.lower()}."
                    )
                    st.rerun()
        rows = [(tag("s", e.label) if e.undone else e.label, e.time[:10]) for e in edits]
        table(["Change", "Date"], rows) if rows else st.caption("Your changes will be listed here.")
