"""The top of Morphemes and Order: the word class in view, the model behind it, and where it does not fit."""

from dataclasses import replace

import streamlit as st

from segkit.grammar.evidence import Verdict
from segkit.project.state import State
from segkit.ui.shared.text import notice, tag

_NAMED = 12


def heading(state: State, title: str) -> str:
    """Draw the heading, and return the chosen word class."""
    classes = state.inventory.word_classes
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", wrap=False):
        st.header(title, width="content")
        st.html(tag("div", state.suggestions.evidence.description, cls="sk-quiet"))
        group = classes[0] if classes else ""
        if len(classes) > 1:
            group = st.selectbox(
                "Word class",
                classes,
                format_func=lambda name: f"Word class: {name or 'not given'}",
                label_visibility="collapsed",
                width=220,
                key="word class",
                persist_state="session",
            )
    if unfit := state.suggestions.evidence.judged(group, state.knowledge.features, Verdict.INCONSISTENT):
        more = f" and {len(unfit) - _NAMED} more" if len(unfit) > _NAMED else ""
        notice(
            f"No consistent affix was found for {', '.join(unfit[:_NAMED])}{more}. Cutting cannot show "
            "tone, a change in the stem or an infix, so only your approved words show these.",
            "warning",
        )
    return group


def trusted(state: State, group: str) -> State:
    """Without the model's stray morphs, and with all of the user's."""
    return replace(
        state, inventory=state.suggestions.evidence.trusted(state.inventory, group, state.knowledge.features)
    )


def labels(state: State, group: str) -> list[str]:
    """The class's morphemes, commonest first, which settles their colours on every page."""
    return [morpheme.label for morpheme in state.inventory.morphemes(group)]
