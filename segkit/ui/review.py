"""The Review page's filters, and the words that they put on the desk."""

import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import streamlit as st

from segkit.core.entries import How, Result, Status
from segkit.grammar.inventory import Allomorph
from segkit.project import bulk, queue
from segkit.project.state import State
from segkit.project.workspace import Workspace
from segkit.ui import desk
from segkit.ui.desk import cards
from segkit.ui.shared.text import counted, md, tag

SCREENFUL = 8
_AHEAD = 6 * SCREENFUL
_MORPHS_OFFERED = 500
_ORDERS = {How.USEFUL: "Most useful first", How.FILE_ORDER: "File order", How.RANDOM: "Random sample"}
_STATUSES = {
    Status.SUGGESTED: "To review",
    Status.FLAGGED: "Flagged",
    Status.APPROVED: "Approved",
    "": "All words",
}


def draw(workspace: Workspace) -> None:
    state = workspace.state
    with st.container(horizontal=True, vertical_alignment="center"):
        selection, status, order, how = _filters(workspace, state)
        follows_edits = selection.morph or selection.text or selection.noted
        version = (selection, order, state.basis, state.suggested, follows_edits and state.decided)
        if st.session_state.get("ranked", (None,))[0] != version:
            st.session_state["ranked"] = (
                version,
                queue.ranked(selection.of(state.inventory), state.results, order),
            )

        def listed() -> Iterator[str]:
            known = (key for key in st.session_state["ranked"][1] if key in state.results)
            return (key for key in known if not status or state.results[key].status is status)

        sure = st.popover(
            "Approve the sure ones", type="tertiary", icon=":material/done_all:", on_change="rerun"
        )
        if sure.open:
            with sure:
                _approve_above(workspace, {key: state.results[key] for key in listed()})

    listing = str(zlib.crc32(repr((selection, status, order)).encode()))
    view, seen = desk.position(listing)
    gone = [key for key in seen if key not in state.results]  # An import was undone.
    view, passed = ([], set()) if gone else (view, set(seen))
    unseen = (key for key in listed() if key not in passed)
    exact = selection.exact((key for key in listed() if key not in passed), state.results)
    passed.update(exact)
    rest = queue.varied(unseen, state.results, view) if order is How.USEFUL else unseen
    upcoming = list(islice(chain(exact, rest), _AHEAD + 1))
    desk.draw(
        {
            "project": workspace.id,
            "revision": state.revision,
            "undone": workspace.undone,
            "settled": bool(state.suggestions.by_entry) and not state.suggestions.provisional,
            "listing": listing,
            "how": how,
            "screenful": SCREENFUL,
            "view": view,
            "gone": gone,
            "whenEmpty": _when_empty(len(st.session_state["ranked"][1])),
            "upcoming": upcoming[:_AHEAD],
            "more": len(upcoming) > _AHEAD,
            "cards": [cards.card(state, key) for key in view + upcoming[:_AHEAD]],
            "contexts": {key: cards.context(workspace, state, key) for key in view + upcoming[:SCREENFUL]},
            "known": cards.morphemes(state),
            "tally": {"total": len(state.results)} | {each.value: state.tally[each] for each in Status},
        }
    )


def _filters(workspace: Workspace, state: State) -> tuple[queue.Selection, Status | str, How, How]:
    """The selection, the status, the order, and how a decision made in this list will have come about."""
    if picked := st.session_state.get("picked"):
        title, ids, how = picked
        st.html(tag("span", f"{title} · {counted(len(ids), 'word')}"), width="content")
        st.button("Show all words", icon=":material/close:", on_click=st.session_state.pop, args=("picked",))
        st.space("stretch")
        return queue.Selection(ids=ids), "", How.FILE_ORDER, how

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"review {name}", "persist_state": "session"}

    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    order = st.selectbox(
        "Order", _ORDERS, format_func=_ORDERS.__getitem__, width=190, **hidden, **kept("order")
    )
    status = st.selectbox(
        "Status", _STATUSES, format_func=_STATUSES.__getitem__, width=140, **hidden, **kept("status")
    )
    text = st.text_input(
        "Search",
        type="search",
        placeholder="Search words, meanings and notes",
        live=True,
        **hidden,
        **kept("text"),
    )
    active = sum(
        bool(st.session_state.get(f"review {name}")) for name in ("lemma", "feature", "morph", "noted")
    )
    with st.popover(
        f"Filters ({active})" if active else "Filters", icon=":material/filter_list:", key="review filters"
    ):
        tags = workspace.derived("tags", state.basis, lambda: _tags(state))
        lemma = st.text_input("Lemma", width=300, **kept("lemma")) if state.inventory.by_lemma else ""
        feature = st.selectbox("Feature", tags, None, placeholder="Any", **kept("feature")) if tags else ""
        morphs = _morphs(state, st.session_state.get("review morph"))
        morph = st.selectbox("Morph", morphs, None, _cited, placeholder="Any", width=300, **kept("morph"))
        noted = st.checkbox("Only words with a note", **kept("noted"))
    selection = queue.Selection(text, lemma, feature or "", morph, noted=noted)
    return selection, status, order, order if selection == queue.Selection() else How.SEARCH


def _when_empty(matching: int) -> str:
    if not matching:
        return "No word matches."
    return f"No word here has this status. Choose “All words” above to see {counted(matching, 'other')}."


def _tags(state: State) -> list[str]:
    return sorted(
        {tag for bundle in {entry.features for entry in state.imported.values()} for tag in bundle or ()}
    )


def _morphs(state: State, chosen: Allomorph | None) -> list[Allomorph]:
    """The commonest affixes. The chosen one stays on offer after its last word has been corrected."""
    counts = Counter({allomorph: len(words) for allomorph, words in state.inventory.by_affix.items()})
    common = {allomorph for allomorph, _ in counts.most_common(_MORPHS_OFFERED)}
    return sorted(common | {chosen} if chosen else common, key=lambda each: (each.form, each))


def _cited(allomorph: Allomorph) -> str:
    group = allomorph.word_class and f"({allomorph.word_class})"
    return " ".join(filter(None, [allomorph.written, allomorph.gloss, group]))


def _approve_above(workspace: Workspace, listed: dict[str, Result]) -> None:
    least = st.slider("The model is at least this sure", 50, 99, 95, format="%d%%", width=320)
    sure = {key: result for key, result in listed.items() if (result.confidence or 0) >= least / 100}
    wrong = sum(1 - (result.confidence or 0) for result in sure.values())
    st.caption(
        f"By the model's own estimate, about {wrong:,.0f} of them are wrong. This is one step to undo.",
        width=320,
    )
    if st.button(md(f"Approve {counted(len(sure), 'word')} in this list"), type="primary", disabled=not sure):
        bulk.approve(workspace, sure)
        st.rerun()
