"""The preview of a file before it is imported: how it is read, what comes of it, and what is left out."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st
from msgspec.structs import replace

from segkit import formats
from segkit.core import leipzig
from segkit.core.entries import Entry, Status
from segkit.core.sources import Dataset, Role, Source
from segkit.formats import Past, Reading, ReadOptions
from segkit.formats.options import Choice, Column
from segkit.ui.shared.text import counted, md, notice, tag

ROLES = {
    Role.IGNORE: "Not used",
    Role.WORD: "Word",
    Role.HEADWORD: "Headword (word and lemma)",
    Role.LEMMA: "Lemma",
    Role.FEATURES: "Features",
    Role.WORD_GLOSS: "Lemma and features (house-PL)",
    Role.MEANING: "Meaning",
    Role.WORD_CLASS: "Word class",
    Role.COUNT: "Count",
    Role.LANGUAGE: "Language",
    Role.SEGMENTATION: "Morphs (ev-ler)",
    Role.SOUNDS: "Sounds (e v + l e r)",
    Role.GLOSSES: "Glosses of the morphs",
    Role.STATUS: "Status",
    Role.NOTE: "Note",
    Role.SENTENCE: "Sentence",
    Role.TRANSLATION: "Translation",
    Role.REFERENCE: "Reference",
    Role.TITLE: "Title of the text",
}
# A new answer to one of these makes the answers to those after it, and the columns' roles, out of date.
_ORDER = ("encoding", "format", "sheet", "delimiter", "header", "shape", "words")
_SEVERAL = (Role.IGNORE, Role.FEATURES, Role.WORD, Role.SEGMENTATION, Role.GLOSSES, Role.STATUS)
_SHOWN = 1000
_MOST_COLUMNS = 80
_STATE = "import preview"


def preview(name: str, data: bytes, key: str, past: Callable[[], Past] = Past) -> Dataset | None:
    """Draw the proposal with its controls. Returns the dataset once no question is open."""
    if st.session_state.get(_STATE, {}).get("key") != key:
        st.session_state[_STATE] = {"key": key, "options": ReadOptions(), "changes": 0}
    state = st.session_state[_STATE]
    if "reading" not in state:
        with st.spinner("Reading the file", show_time=False):
            state["reading"] = formats.examine(data, name, state["options"], past())
    reading: Reading = state["reading"]
    # Each change may bring another proposal, which only new widgets would show.
    key = f"{key} {state['changes']}"

    asked = [choice for choice in reading.choices if choice.doubtful]
    if asked:
        with st.container(border=True, key="questions", gap="small"):
            if reading.questions:
                st.caption("segkit is unsure. The file can be imported once you have answered.")
            for choice in asked:
                _question(choice, key)
    if reading.error and not any(choice.value is None for choice in asked):
        notice(str(reading.error), "error")
    settled = [choice for choice in reading.choices if not choice.doubtful]
    adjustable = reading.columns or (settled and reading.dataset) or state["changes"] or len(settled) > 2
    controls, result = st.columns([2, 3], gap="large") if adjustable else (st.container(), st.container())
    with controls:
        if adjustable:
            _controls(reading, settled, key)
    with result:
        if reading.dataset:
            _entries(reading.dataset)
            for source in reading.dataset.sources:
                account(source, named=bool(reading.dataset.parts))
    return None if reading.questions else reading.dataset


def _change(options: ReadOptions) -> None:
    state = st.session_state[_STATE]
    state.pop("reading", None)
    state.update(options=options, changes=state["changes"] + 1)


def _answer(option: str, value: Any) -> None:
    options: ReadOptions = st.session_state[_STATE]["options"]
    if option in _ORDER:
        options = ReadOptions(**{name: getattr(options, name) for name in _ORDER[: _ORDER.index(option)]})
    _change(replace(options, **{option: value}))


def _assign(column: str, role: Role) -> None:
    """The other columns keep the roles that they are seen to have."""
    options: ReadOptions = st.session_state[_STATE]["options"]
    reading: Reading | None = st.session_state[_STATE].get("reading")
    seen = {each.name: each.role for each in reading.columns} if reading and reading.dataset else {}
    if role not in _SEVERAL:
        seen = {name: Role.IGNORE if other is role else other for name, other in seen.items()}
    words = None if seen or options.words == column else options.words
    _change(replace(options, words=words, columns={**options.columns, **seen, column: role}))


def _taking(key: str, values: Sequence[Any], take: Callable[[Any], None]) -> Callable[[], None]:
    """A widget's callback. It may still be called after its file was imported and its state was dropped."""

    def changed() -> None:
        if _STATE in st.session_state and (at := st.session_state.get(key)) is not None:
            take(values[at])

    return changed


def _selector(
    label: str, answers: Mapping[Any, str], value: Any, key: str, take: Callable[[Any], None], **look: Any
) -> None:
    """A list of `answers`, whose choice is handed to `take`."""
    values = list(answers)

    places = list(range(len(values)))
    at = values.index(value) if value in values else None
    st.selectbox(
        label,
        places,
        at,
        lambda at: answers[values[at]],
        key=key,
        on_change=_taking(key, values, take),
        **look,
    )


def _label(choice: Choice) -> str:
    """Screen readers speak the escapes, so only a question that quotes the user's text gets them."""
    return md(choice.question) if "“" in choice.question else choice.question


def _question(choice: Choice, key: str) -> None:
    key, values = f"{key} {choice.option}", list(choice.answers)
    answered = None if choice.open else choice.value
    with st.container(horizontal=True, vertical_alignment="center"):
        sign = tag(
            "span",
            "●" if choice.open else "✓",
            cls=f"sk-status sk-{'flagged' if choice.open else 'approved'}",
        )
        st.html(tag("span", sign, " ", choice.question), width="content")
        if (
            len(values) <= 3 or choice.option == "variants"
        ):  # Keeping cells whole is a fallback, and no proposal.
            st.radio(
                _label(choice),
                range(len(values)),
                None if choice.open else values.index(answered),
                lambda at: md(choice.answers[values[at]]),
                key=key,
                on_change=_taking(key, values, partial(_answer, choice.option)),
                horizontal=True,
                label_visibility="collapsed",
            )
            return
        look = {"label_visibility": "collapsed", "width": 380, "placeholder": "Choose"}
        _selector(_label(choice), choice.answers, choice.value, key, partial(_answer, choice.option), **look)
        if choice.open and choice.value is not None:
            st.button(
                "That is right", key=f"{key} right", on_click=_answer, args=(choice.option, choice.value)
            )


def _controls(reading: Reading, settled: list[Choice], key: str) -> None:
    first = [choice for choice in settled if choice.option in ("sheet", "shape") or not reading.columns]
    for choice in first:
        _choice(choice, key)
    if reading.columns:
        with st.container(height=400 if len(reading.columns) > 8 else "content", border=True, gap="xsmall"):
            for column in reading.columns[:_MOST_COLUMNS]:
                _column(column, reading, key)
    if rest := [choice for choice in settled if choice not in first]:
        with st.expander("More about how it is read", expanded=bool(reading.error and not reading.questions)):
            for choice in rest:
                _choice(choice, key)
    if st.session_state[_STATE]["options"] != ReadOptions():
        st.button(
            "Undo my choices",
            type="tertiary",
            icon=":material/undo:",
            on_click=_change,
            args=(ReadOptions(),),
        )


def _choice(choice: Choice, key: str) -> None:
    key = f"{key} {choice.option}"
    _selector(_label(choice), choice.answers, choice.value, key, partial(_answer, choice.option))


def _column(column: Column, reading: Reading, key: str) -> None:
    about, role = st.columns([1, 1], vertical_alignment="center")
    clipped = "white-space:nowrap;overflow:hidden;text-overflow:ellipsis"
    examples = tag("div", tag("bdi", ", ".join(column.examples)[:120]), cls="sk-quiet", style=clipped)
    about.html(
        tag("div", tag("div", tag("b", column.name), style=clipped), examples, style="line-height:1.25")
    )
    with role:
        answers = {each: ROLES[each] for each in reading.roles}
        take = partial(_assign, column.name)
        _selector(
            f"Role of {md(column.name)}",
            answers,
            column.role,
            f"{key} column {column.name}",
            take,
            label_visibility="collapsed",
        )


def _entries(dataset: Dataset) -> None:
    entries, forms = dataset.entries, sum(len(source.occurrences) for source in dataset.sources)
    found = [counted(len(entries), "word") + f" in {counted(forms, 'place')}" * (forms != len(entries))]
    analysed = sum(entry.status is Status.APPROVED for entry in entries)
    found += [f"{analysed:,} of them analysed and approved"] * bool(analysed)
    found += [counted(len(dataset.affixes), "known morpheme")] * bool(dataset.affixes)
    more = tag("span", f" The first {_SHOWN:,} are shown." * (len(entries) > _SHOWN), cls="sk-quiet")
    st.html(tag("div", tag("b", ", ".join(found) + "."), more))
    rows = list(map(_described, entries[:_SHOWN]))
    rows += [
        {"Word": a.written, "Meaning": a.gloss, "Class": a.kind}
        for a in dataset.affixes[: _SHOWN - len(rows)]
    ]
    used = [name for name in _described(Entry("")) if any(row.get(name) for row in rows)]
    table = {name: [row.get(name, "") for row in rows] for name in used}
    st.dataframe(table, hide_index=True, height=335 if len(rows) > 9 else "auto", placeholder="")


def _described(entry: Entry) -> dict[str, str]:
    analyses = entry.decision.analyses if entry.decision else ()
    forms, glosses = zip(*map(leipzig.lines, analyses), strict=True) if analyses else ((), ())
    return {
        "Word": entry.word,
        "Lemma": entry.lemma,
        "Features": ";".join(entry.features or ()),
        "Morphs": " / ".join(forms),
        "Glosses": " / ".join(filter(None, glosses)),
        "Status": entry.status if entry.decision else "",
        "Meaning": "; ".join(entry.meanings),
        "Class": entry.word_class,
        "Count": f"{entry.count:,}" if entry.count > 1 else "",
    }


def account(source: Source, named: bool = False) -> None:
    """What became of every row of a file."""
    st.html(tag("div", f"{source.name}: " * named + source.summary, cls="sk-quiet sk-account"))
    for problem in source.problems:
        if not problem.line:
            notice(problem.reason + f" For example: {problem.text}" * bool(problem.text), "warning")
    if listed := [problem for problem in source.problems if problem.line]:
        table = {
            "Line": [problem.line for problem in listed],
            "Imported": ["yes" if problem.kept else "no" for problem in listed],
            "Why it is listed": [problem.reason for problem in listed],
            "Text": [problem.text for problem in listed],
        }
        st.dataframe(table, hide_index=True, height=200 if len(listed) > 5 else "auto")
