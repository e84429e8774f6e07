"""Each morpheme's allomorphs, with their counts, neighbouring sounds and example words."""

from collections import Counter
from dataclasses import replace

import streamlit as st

from segkit.core.entries import Status
from segkit.grammar.evidence import Verdict
from segkit.grammar.inventory import Allomorph, Morpheme
from segkit.grammar.lexicon import Lexicon
from segkit.project import bulk
from segkit.project.state import State
from segkit.project.workspace import Workspace
from segkit.ui.shared import charts, findings, shell
from segkit.ui.shared.text import Html, chip, counted, md, notice, table, tag, words

_SHAPES_LISTED, _SHAPES_SHOWN, _SOUNDS, _EXAMPLES = 4, 10, 6, 10


def draw(workspace: Workspace, state: State, group: str) -> None:
    unfit = state.suggestions.evidence.judged(group, state.knowledge.features, Verdict.INCONSISTENT)
    lexicon = workspace.lexicon(state)
    state = replace(state, inventory=state.inventory.without_guessed(group, unfit))
    morphemes = {morpheme.label: morpheme for morpheme in state.inventory.morphemes(group)}
    if not morphemes:
        notice("These words have no affixes yet. Cut a few in Review, and segkit will learn from them.")
        return
    left, right = st.columns([2, 3], gap="medium")
    with left:
        _overview(list(morphemes.values()), group)
    with right:
        chosen = morphemes.get(st.session_state.get("morpheme", "")) or next(iter(morphemes.values()))
        _detail(workspace, state, lexicon, chosen, findings.labels(state, group))


def _overview(morphemes: list[Morpheme], group: str) -> None:
    def shapes(morpheme: Morpheme) -> str:
        rest = len(morpheme.allomorphs) - _SHAPES_LISTED
        listed = ",  ".join(each.written for each, _ in morpheme.allomorphs[:_SHAPES_LISTED])
        return f"{listed}  +{rest}" if rest > 0 else listed

    def choose() -> None:
        table = st.session_state.get(f"affixes {group}")
        for row, _ in table.selection.cells if table else ():
            st.session_state["morpheme"] = morphemes[row].label

    rows = [{"Gloss": m.allomorphs[0][0].gloss, "Shapes": shapes(m), "Words": m.words} for m in morphemes]
    st.dataframe(
        rows,
        column_order=["Shapes", "Words"] if not any(row["Gloss"] for row in rows) else None,
        hide_index=True,
        height=490 if len(rows) > 13 else "content",
        key=f"affixes {group}",
        on_select=choose,
        selection_mode="single-cell",
    )
    st.caption("Click a row to see its evidence.")


def _detail(
    workspace: Workspace, state: State, lexicon: Lexicon, morpheme: Morpheme, known: list[str]
) -> None:
    shapes = morpheme.allomorphs
    with st.container(horizontal=True, vertical_alignment="center"):
        facts = f"{shapes[0][0].kind} · {counted(len(shapes), 'shape')} · {counted(morpheme.words, 'word')}"
        st.html(
            tag(
                "div",
                tag("h3", tag("bdi", morpheme.label), " ", tag("span", facts, cls="sk-quiet")),
                cls="sk-title",
            )
        )
        key = (
            f"rule {state.basis}"  # A ruling closes the panel, whose buttons would next aim at another shape.
        )
        with st.popover("Approve, reject or gloss", icon=":material/rule:", key=key), st.container(width=380):
            counts = dict(shapes)
            allomorph = st.selectbox("Shape", counts, format_func=lambda a: f"{a.written} ({counts[a]:,})")
            _actions(workspace, state, allomorph)
    if sources := findings.underlying(lexicon.of(allomorph) for allomorph, _ in shapes):
        st.html(sources)
    place, rows = st.container(), []
    each = max(2, _EXAMPLES // len(shapes))
    for allomorph, count in shapes[:_SHAPES_SHOWN]:
        members = list(state.inventory.words_with(allomorph))
        before, after = state.inventory.neighbours(allomorph, members, state.knowledge.letters)
        examples = words((state.results[key] for key in members[:: 1 + len(members) // each]), known)
        shape = chip(allomorph.written, morpheme.label, known)
        rows.append([shape, count, _sounds(before), _sounds(after), examples])
    if len(shapes) > 1:
        chart = charts.bars([(shape.written, count) for shape, count in shapes[:_SHAPES_SHOWN]], "Shape")
    else:
        inner, what = (after, "Comes before") if allomorph.side < 0 else (before, "Comes after")
        chart = charts.bars(inner.most_common(_SHAPES_SHOWN), what)
    place.altair_chart(chart, width="content")
    table(["Shape", "Words", "Comes after", "Comes before", "Examples"], rows)
    rarer = [f"{allomorph.written} ({count:,})" for allomorph, count in shapes[_SHAPES_SHOWN:]]
    rest = f" Rarer shapes: {', '.join(rarer)}." if rarer else ""
    st.html(
        tag("div", f"Sounds are listed commonest first, and # is the edge of the word.{rest}", cls="sk-quiet")
    )


def _sounds(counts: Counter[str]) -> Html:
    shown = [tag("bdi", "␣" if sound == " " else sound, title=n) for sound, n in counts.most_common(_SOUNDS)]
    return tag("span", *shown, "…" * (len(counts) > _SOUNDS), cls="sk-sounds")


def _actions(workspace: Workspace, state: State, allomorph: Allomorph) -> None:
    members = {key: state.results[key] for key in state.inventory.words_with(allomorph)}
    waiting = sum(result.status is Status.SUGGESTED for result in members.values())
    name = md(allomorph.written)
    if st.button(
        f"See its {counted(len(members), 'word')} in Review", icon=":material/edit_note:", width="stretch"
    ):
        shell.open_in_review(list(members), f"Words with {allomorph.written} {allomorph.gloss}")
    label, help = (
        f"Approve {counted(waiting, 'suggested word')} with {name}",
        "Each is approved with all its cuts",
    )
    if st.button(label, help=help, icon=":material/done_all:", width="stretch", disabled=not waiting):
        bulk.approve(workspace, members, allomorph)
        st.rerun()
    help = "It will not be suggested again. Words that you approved keep it."
    where = (
        f"in every word of class {md(allomorph.word_class)}"
        if len(state.inventory.word_classes) > 1 and allomorph.word_class
        else "everywhere"
    )
    done = allomorph.ruled in state.knowledge.rejected
    label, key = f"{name} is rejected" if done else f"Reject {name} {where}", f"reject {allomorph}"
    if st.button(label, key, help, icon=":material/block:", width="stretch", disabled=done):
        bulk.reject(workspace, allomorph)
        st.rerun()
    with st.form("gloss", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        gloss = st.text_input(
            f"Gloss {name} in its {counted(len(members), 'word')} as",
            key=f"gloss {allomorph}",
            placeholder="PL",
        )
        if st.form_submit_button("Save gloss"):
            bulk.regloss(workspace, allomorph, gloss)
            st.session_state["morpheme"] = gloss.strip()
            st.rerun()
