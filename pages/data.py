"""Did it read my file right?"""

import streamlit as st

from segkit.ui.data import intake, projects
from segkit.ui.shared import shell

workspace = shell.current()
file = intake.received()
if file:
    intake.confirm(workspace, *file)
else:
    new, own = st.columns([3, 2], gap="large")
    with new:
        intake.ask(workspace)
    with own:
        projects.draw(workspace)
    if workspace and workspace.state.files:
        projects.files(workspace)
