"""How do I get it out?"""

import streamlit as st

from segkit.ui import export
from segkit.ui.shared import shell
from segkit.ui.shared.text import notice

workspace = shell.require(
    "Here you take your work to a spreadsheet, to FLEx or into a paper.", suggestions=True
)
work = workspace.work()

with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Export", width="content")
    purposes = list(export.PURPOSES)
    purpose = st.segmented_control(
        "For", purposes, default=purposes[0], required=True, label_visibility="collapsed"
    )
    st.space("stretch")
    action = st.container(width="content")

choices, shown = st.columns([1, 3], gap="large")
with choices:
    name, options = export.choose(workspace, work, purpose, shown)
    st.caption(export.PURPOSES[purpose].about)
with shown:
    if obstacle := export.obstacle(purpose, work, options):
        notice(obstacle)
    ready = not obstacle and export.preview(workspace, work, name, options)
with action:
    export.download(workspace, work, name, options, disabled=not ready)
