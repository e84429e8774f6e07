"""How do I get it out?"""

import streamlit as st

from segkit.formats import Work
from segkit.ui import exporter, shell
from segkit.ui.text import notice

workspace = shell.require(
    "Here you take your work to a spreadsheet, to FLEx or into a paper.", suggestions=True
)
state = workspace.state
work = Work(
    list(state.results.values()),
    workspace.sources(),
    state.knowledge,
    state.about.name,
    state.suggestions.evidence,
)

with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Export", width="content")
    purposes = list(exporter.PURPOSES)
    purpose = st.segmented_control(
        "For", purposes, default=purposes[0], required=True, label_visibility="collapsed"
    )
    st.space("stretch")
    action = st.container(width="content")

choices, shown = st.columns([1, 3], gap="large")
with choices:
    name, options = exporter.choose(workspace, work, purpose, shown)
    st.caption(exporter.PURPOSES[purpose].about)
with shown:
    if obstacle := exporter.obstacle(purpose, work, options):
        notice(obstacle)
    ready = not obstacle and exporter.preview(workspace, work, name, options)
with action:
    exporter.download(work, name, options, disabled=not ready)
