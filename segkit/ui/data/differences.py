"""What an import or a removal would do to the open project, and the questions that it raises."""

from collections import Counter
from collections.abc import Iterable, Sequence

import streamlit as st

from segkit.project.merging import Merge
from segkit.project.merging.changes import Change, Effect, Question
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
    headings, rows = ["What happens", "To", "How"], _gathered(merge.changes)
    if len(rows) > _AS_TEXT:
        st.dataframe(dict(zip(headings, zip(*rows, strict=True), strict=True)), hide_index=True, height=250)
    elif rows:
        table(headings, ([c.effect, tag("bdi", c.subject), tag("bdi", c.detail)] for c in rows))


def _gathered(changes: Sequence[Change]) -> list[Change]:
    """One change that was made in many words takes one row, so that it does not bury the others."""
    groups: dict[tuple[Effect, str], list[Change]] = {}
    for change in changes:
        groups.setdefault((change.effect, change.detail), []).append(change)
    rows = []
    for (effect, detail), alike in groups.items():
        if detail and effect is Effect.CHANGED and len(alike) > _AS_TEXT:
            alike = [Change(effect, f"{len(alike):,} words, such as {alike[0].subject}", detail)]
        rows += alike
    return rows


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
