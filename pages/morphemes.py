"""What did it find?"""

import streamlit as st

from segkit.ui.morphemes import affixes, pairs, stems, tags
from segkit.ui.shared import findings, shell

workspace = shell.require(
    "Here you see the affixes and stems that segkit finds in your words.", suggestions=True
)
state = workspace.state
evidence = state.suggestions.evidence
views = {"Affixes": affixes.draw}
if state.inventory.by_lemma:
    views["Paradigms"] = stems.paradigm
views["Stems"] = stems.inventory
if evidence.tags:
    views["Features"] = tags.draw
if evidence.markings:
    views["Minimal pairs"] = pairs.draw

group = findings.heading(state, "Morphemes")
for tab, draw in zip(
    st.tabs(list(views), key="morphemes view", on_change="rerun"), views.values(), strict=True
):
    if tab.open:
        with tab:
            draw(workspace, state, group)
