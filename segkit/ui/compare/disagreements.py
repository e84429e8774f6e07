"""The words that the models cut differently, side by side."""

from collections.abc import Iterable
from statistics import multimode

import pandas as pd
import streamlit as st

from segkit.evaluation.comparison import Answers, Comparison, Word
from segkit.evaluation.contenders import BASELINE
from segkit.evaluation.metrics import Cuts, pieces
from segkit.project import comparing
from segkit.project.workspace import Workspace
from segkit.ui.shared import shell
from segkit.ui.shared.text import counted, notice

_SHOWN = 500
_WRONG, _ODD = "background-color: rgba(207, 79, 69, 0.2)", "background-color: rgba(217, 144, 58, 0.2)"
Line = tuple[Word, dict[str, Cuts]]


def draw(workspace: Workspace, comparison: Comparison) -> None:
    answers = comparing.answers(workspace)
    lines = workspace.derived("disagreements", comparison, lambda: _disputed(answers) if answers else [])
    if not lines:
        notice("So far the models agree on every word.")
        return
    bar = st.container(horizontal=True, vertical_alignment="center")
    verb = "is wrong" if comparison.scored else "is outvoted"
    model = bar.selectbox(
        "Words",
        ["", *lines[0][1]],
        format_func=lambda title: f"Where {title} {verb}" if title else "All disagreements",
        label_visibility="collapsed",
        width=320,
    )
    if model:
        lines = [line for line in lines if model in _marked(line) and (line[0].gold or not comparison.scored)]
    shown = lines[:_SHOWN]
    picked = _table(shown, f"disagreements {comparison.fingerprint} {len(comparison.finished)} {model}")
    chosen = [shown[at] for at in picked] or lines
    ids = [word.id for word, _ in chosen if word.id in workspace.state.results]
    label = f"Open {counted(len(ids), 'ticked word' if picked else 'word')} in Review"
    if bar.button(label, icon=":material/edit_note:", disabled=not ids):
        shell.open_in_review(ids, "Words on which the models differ")
    marks = ["Red differs from the right answer."] * any(word.gold for word, _ in shown)
    marks += ["Amber is not the majority's answer."] * any(not word.gold for word, _ in shown)
    cut_short = f"These are the {_SHOWN} most disputed. " * (len(lines) > _SHOWN)
    bar.caption(f"{cut_short}{' '.join(marks)} Tick words to open just those.")


def _disputed(answers: Answers) -> list[Line]:
    """The words on which the models differ from each other or from the gold, the most disputed first."""
    runs = {title: run.cuts for title, run in answers.runs.items() if run.contender != BASELINE}
    lines = [
        (word, {title: cuts[at] for title, cuts in runs.items()}) for at, word in enumerate(answers.words)
    ]
    return sorted(filter(_marked, lines), key=lambda line: (not line[0].gold, -len(_marked(line))))


def _marked(line: Line) -> list[str]:
    word, found = line
    commonest = multimode(found.values())
    accepted = word.gold or (commonest if len(commonest) == 1 else [])  # In a tie, nobody has the vote.
    return [title for title, cuts in found.items() if cuts not in accepted]


def _table(lines: list[Line], key: str) -> list[int]:
    """Draw the lines, and return the places of those that are ticked."""

    def written(word: Word, alternatives: Iterable[Cuts]) -> str:
        return ", ".join("-".join(pieces(word.word, cuts)) for cuts in alternatives)

    cells = pd.DataFrame(
        {"Word": word.word, "Features": word.features, "Right answer": written(word, word.gold)}
        | {title: written(word, [cuts]) for title, cuts in found.items()}
        for word, found in lines
    )
    cells = cells.loc[:, (cells != "").any()]
    tints = pd.DataFrame(dict.fromkeys(_marked(line), _WRONG if line[0].gold else _ODD) for line in lines)
    styled = cells.style.apply(lambda _: tints.reindex_like(cells).fillna(""), axis=None)
    event = st.container(key="disputed").dataframe(
        styled, hide_index=True, height=400, key=key, on_select="rerun"
    )
    return list(event["selection"]["rows"])
