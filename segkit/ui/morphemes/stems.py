"""A lemma's paradigm, and the stems with the affixes that they take."""

from heapq import nlargest

import streamlit as st

from segkit.core.analysis import Kind
from segkit.core.features import word_class
from segkit.core.letters import nfc
from segkit.grammar.inventory import allomorphs
from segkit.project.state import State
from segkit.project.workspace import Workspace
from segkit.ui.shared import findings, shell
from segkit.ui.shared.text import Html, chip, counted, interlinear, status, table, tag

_LEMMAS_OFFERED, _FORMS_SHOWN, _GROUPS_SHOWN, _STEMS_SHOWN = 3000, 150, 25, 12


def paradigm(workspace: Workspace, state: State, group: str) -> None:
    by_lemma = state.inventory.by_lemma
    lemmas = [
        lemma
        for lemma, forms in by_lemma.items()
        if word_class(state.results[next(iter(forms))].entry) == group
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.selectbox(
            "Lemma",
            nlargest(_LEMMAS_OFFERED, lemmas or by_lemma, key=lambda lemma: len(by_lemma[lemma])),
            accept_new_options=len(lemmas) > _LEMMAS_OFFERED,
            label_visibility="collapsed",
            width=280,
        )
        keys = list(by_lemma.get(nfc(chosen or ""), ()))
        if keys and st.button(
            f"Review its {counted(len(keys), 'form')}", type="tertiary", icon=":material/edit_note:"
        ):
            shell.open_in_review(keys, f"The paradigm of {chosen}")
    known = findings.labels(state, group)
    forms = [state.results[key] for key in keys[:_FORMS_SHOWN]]
    shapes = (each for r in forms for each in allomorphs(r.analysis.divided, word_class(r.entry)))
    stems = (
        workspace.lexicon(state).of(each, nfc(chosen or "")) for each in shapes if each.kind is Kind.STEM
    )
    if sources := findings.underlying(stems):
        st.html(sources)
    rows = [(interlinear(r.analysis, known), " ".join(r.entry.features or ()), status(r)) for r in forms]
    half = (len(rows) + 1) // 2
    for column, part in zip(st.columns(2, gap="large"), (rows[:half], rows[half:]), strict=True):
        if part:
            with column:
                table(["Form", "Features", "Status"], part)
    if len(keys) > _FORMS_SHOWN:
        st.caption(f"These are the first {_FORMS_SHOWN} forms.")


def inventory(workspace: Workspace, state: State, group: str) -> None:
    left, right = st.columns([1, 3], gap="medium")
    stems = state.inventory.stems(group)
    columns = {"Stem": [form for form, _ in stems], "Words": [count for _, count in stems]}
    left.dataframe(columns, hide_index=True, height=490 if len(stems) > 13 else "content")
    with right:
        st.subheader("Stems grouped by the affixes they take")
        signatures = state.inventory.signatures(group)[:_GROUPS_SHOWN]
        table(["With these affixes", "Stems", "For example"], (_row(*signature) for signature in signatures))
        st.caption(
            "Stems that take the same affixes may form a word class." if signatures else "No stem recurs yet."
        )


def _row(frames: tuple[str, ...], stems: list[str]) -> tuple[Html, int, str]:
    chips = [chip(frame, frame) for frame in frames[:_STEMS_SHOWN]]
    more = f"+{len(frames) - _STEMS_SHOWN}" if len(frames) > _STEMS_SHOWN else ""
    return tag("div", *chips, more, cls="sk-chips"), len(stems), ", ".join(stems[:_STEMS_SHOWN])
