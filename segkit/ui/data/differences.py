"""What an import or a removal would do to the open project, and the questions that it raises."""

from collections import Counter
from collections.abc import Iterable

import streamlit as st

from segkit.project.changes import Effect, Question
from segkit.project.merging import Merge
from segkit.ui.shared.text import md, notice, table, tag

_AS_TEXT, _ASKED = 12, 40
_TOGETHER = {
    "conflict": ("conflicts", "Keep segkit's", "Take the file's"),
    "same": ("possible matches", "No", "Yes"),
}
_ALWAYS = (Effect.CHANGED, Effect.NEW, Effect.GONE)


def answers(key: str) -> dict[str, bool]:
    found: dict[str, bool] = st.session_state.setdefault(f"{key} answers", {})
    return found


def draw(merge: Merge, key: str) -> None:
    counts = Counter(change.effect for change in merge.changes)
    summary = ", ".join(
        f"{counts[effect]:,} {effect}" for effect in Effect if counts[effect] or effect in _ALWAYS
    )
    notice(f"{summary}. This can be undone." if counts else "Nothing in it differs from the project.")
    questions(merge, key)
    headings = ["What happens", "To", "How"]
    if len(merge.changes) > _AS_TEXT:
        columns = dict(zip(headings, zip(*merge.changes, strict=True), strict=True))
        st.dataframe(columns, hide_index=True, height=250)
    elif merge.changes:
        table(headings, ([c.effect, tag("bdi", c.subject), tag("bdi", c.detail)] for c in merge.changes))


def questions(merge: Merge, key: str) -> None:
    if not merge.questions:
        return

    def answer(asked: Iterable[Question], value: bool) -> None:
        answers(key).update({question.key: value for question in asked})

    with st.container(border=True, gap="xsmall", height=300 if len(merge.questions) > 4 else "content"):
        for kind, (noun, *labels) in _TOGETHER.items():
            if len(alike := [q for q in merge.questions if q.key.startswith(kind)]) > 2:
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.caption(f"For all {len(alike):,} {noun}:", width="content")
                    for value, label in enumerate(labels):
                        st.button(label, f"{key} {kind} {value}", on_click=answer, args=(alike, bool(value)))
        first = sorted(merge.questions, key=lambda question: " " in question.key)[:_ASKED]
        for question in first:
            st.radio(
                md(question.text),
                (0, 1),
                int(question.answer),
                list(map(md, question.choices)).__getitem__,
                key=f"{key} {question.key} {question.answer}",
                on_change=answer,
                args=([question], not question.answer),
                horizontal=True,
            )
        if rest := len(merge.questions) - len(first):
            st.caption(f"The other {rest:,} are answered together, with the buttons above.")
