"""The Order page's three views: the graph, the slot chart, and the words behind an arrow."""

from itertools import islice, zip_longest

import streamlit as st

from segkit.formats import graph
from segkit.grammar.inventory import STEM
from segkit.grammar.ordering import Arrow, Ordering, witnesses
from segkit.project.state import State
from segkit.ui.shared import findings, shell
from segkit.ui.shared.text import Html, chip, counted, md, table, tag, words

_EXAMPLES = 8


def drawing(order: Ordering) -> None:
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        rest = f" The {order.left_out:,} rarest morphemes are not drawn." if order.left_out else ""
        st.caption(
            f"A thicker arrow has more words behind it. A dashed orange one has words against it too.{rest}"
        )
        everything = st.toggle("Show implied and rare arrows")
    page = graph.html(order, everything, dark=st.context.theme.type == "dark")
    place.iframe(page, height=graph.height(order, everything))


def slot_chart(state: State, group: str, order: Ordering) -> None:
    st.subheader("Slots")
    known = findings.labels(state, group)
    shapes = {
        morpheme.label: morpheme.allomorphs[0][0].written for morpheme in state.inventory.morphemes(group)
    }

    def cell(label: str | None) -> Html | str:
        if label is None or label == STEM:
            return tag("span", "stem", cls="sk-stem") if label else ""
        shape = shapes[label] if shapes[label] != label else ""
        return tag("span", chip(label, label, known), " ", tag("bdi", shape, cls="sk-quiet"), cls="sk-status")

    columns = order.columns()
    rows = zip_longest(*(labels for _, labels in columns))
    table(
        [f"{slot:+}".replace("-", "−") if slot else "0" for slot, _ in columns],
        ([*map(cell, row)] for row in rows),
    )


def arrow_evidence(state: State, group: str, order: Ordering) -> None:
    st.subheader("The words behind an arrow")
    arrows = {
        (a.first, a.second): a
        for a in sorted(order.arrows, key=lambda a: (not a.conflict, a.implied, -a.support))
    }
    pair = st.selectbox(
        "Arrow", arrows, format_func=lambda p: _described(arrows[p]), label_visibility="collapsed", width=480
    )
    arrow, known = arrows[pair], findings.labels(state, group)
    if arrow.closes_cycle:
        st.caption(
            "Stronger arrows, taken together, give the opposite order. So this one does not decide the slots."
        )
    sides = (("For", arrow.support, pair), ("Against", arrow.against, pair[::-1]))
    for column, (side, count, (first, second)) in zip(st.columns(2, gap="large"), sides, strict=True):
        title = f"{graph.name(first)} before {graph.name(second)}"
        with column.container(horizontal=True, vertical_alignment="center", height=40, border=False):
            st.markdown(f"**{side}:** {md(title)} in {counted(count, 'word')}", width="content")
            if count and st.button("Review them", key=side, type="tertiary", icon=":material/edit_note:"):
                shell.open_in_review(list(witnesses(state.inventory, group, first, second)), title)
        shown = islice(witnesses(state.inventory, group, first, second), _EXAMPLES)
        column.html(words((state.results[key] for key in shown), known))


def _described(arrow: Arrow) -> str:
    against = f", {arrow.against:,} against" if arrow.against else ""
    conflict = " (conflict)" if arrow.conflict else ""
    return f"{graph.name(arrow.first)} → {graph.name(arrow.second)}: {arrow.support:,} for{against}{conflict}"
