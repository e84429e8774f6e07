"""MIASEG's own evidence: minimal pairs and their votes."""

import streamlit as st

from segkit.core.affixes import Affix
from segkit.project.state import State
from segkit.project.workspace import Workspace


def draw(workspace: Workspace, state: State, group: str) -> None:
    evidence = state.suggestions.evidence
    left, right = st.columns([3, 2], gap="medium")
    left.caption("Two forms of a lemma that differ by one feature vote for their difference as its marking.")
    markings = [
        {
            "Feature": marking.gloss,
            "Marking": Affix(marking.form, marking.kind).written,
            "Votes": marking.votes,
            "Pairs": ";  ".join(" / ".join(pair) for pair in marking.pairs),
        }
        for marking in sorted(evidence.markings, key=lambda marking: (marking.gloss, -marking.votes))
        if marking.word_class == group
    ]
    left.dataframe(markings, hide_index=True)
    right.caption("The added feature stands outside those that both forms share.")
    precedences = [
        {
            "First": p.first,
            "Then": p.second,
            "Votes": p.votes,
            "Used": "yes" if p.kept else "no: it closes a cycle",
        }
        for p in sorted(evidence.precedences, key=lambda precedence: -precedence.votes)
        if p.word_class == group
    ]
    right.dataframe(precedences, hide_index=True)
