"""The top of Morphemes and Order: the word class in view, the model behind it, and where it does not fit."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from segkit.grammar.evidence import Verdict
from segkit.grammar.lexicon import Morpheme, Origin
from segkit.project.state import State
from segkit.ui.shared.text import Html, notice, tag

_NAMED, _SOURCES, _SHAPES = 12, 3, 8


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
            f"No consistent affix was found for {', '.join(unfit[:_NAMED])}{more}. Cutting cannot show tone "
            "or a change in the stem. The Features tab of Morphemes says what was found instead.",
            "warning",
        )
    return group


def trusted(state: State, group: str) -> State:
    """Without the model's stray morphs, and with all of the user's."""
    return replace(
        state, inventory=state.suggestions.evidence.trusted(state.inventory, group, state.knowledge.features)
    )


def underlying(morphemes: Iterable[Morpheme]) -> Html | None:
    """A line on the underlying forms that the user gave, or that stand behind several shapes."""
    parts = []
    for each in [m for m in dict.fromkeys(morphemes) if len(m.shapes) > 1 or m.origin is Origin.GIVEN][
        :_SOURCES
    ]:
        shapes = ", ".join(shape.written for shape, _ in each.shapes[:_SHAPES])
        whose = "as you gave it" if each.origin is Origin.GIVEN else "a guess"
        rest = tag(
            "span", f" ({whose}) for ", tag("bdi", shapes), "…" * (len(each.shapes) > _SHAPES), cls="sk-quiet"
        )
        parts.append(tag("div", "Underlying ", tag("b", tag("bdi", each.written)), rest))
    return tag("div", *parts) if parts else None


def labels(state: State, group: str) -> list[str]:
    """The class's morphemes, commonest first, which settles their colours on every page."""
    return [morpheme.label for morpheme in state.inventory.morphemes(group)]
