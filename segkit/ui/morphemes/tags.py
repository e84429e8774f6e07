"""Which features have a morph of their own, none, or one together, and the user's rulings on that."""

import streamlit as st
from msgspec.structs import replace

from segkit.core.features import similar_tags, tag_counts
from segkit.grammar.evidence import TagFinding, Verdict
from segkit.grammar.knowledge import FeatureChoices
from segkit.project.state import State
from segkit.project.workspace import Workspace
from segkit.ui.shared.text import md, table, tag

_FINDINGS = {
    Verdict.INCONSISTENT: "has no consistent affix",
    Verdict.UNMARKED: "has no morph",
    Verdict.FUSED: "are one morph together",
    Verdict.MARKED: "has a morph of its own",
}
_OFFERS_SHOWN, _FINDINGS_SHOWN = 5, 200


def draw(workspace: Workspace, state: State, group: str) -> None:
    choices = state.knowledge.features
    findings = [finding for finding in state.suggestions.evidence.tags if finding.word_class == group]
    findings.sort(key=lambda finding: (list(_FINDINGS).index(finding.verdict), -finding.words))

    def rule(label: str, **changes: object) -> None:
        workspace.write({"knowledge": replace(state.knowledge, features=replace(choices, **changes))}, label)
        st.rerun()

    left, right = st.columns([5, 3], gap="large")
    with left:
        table(["Feature", "Finding", "True of", "For example"], map(_row, findings[:_FINDINGS_SHOWN]))
    with right:
        counts = workspace.derived(
            "atoms", state.basis, lambda: tag_counts(state.imported.values(), choices.merged)
        )
        st.subheader("Do you know better?")
        for old, new in similar_tags(counts)[:_OFFERS_SHOWN]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(
                    f"{old} ({counts[old]:,}) may be another spelling of {new} ({counts[new]:,}).",
                    width="stretch",
                )
                if st.button("Merge", key=f"merge {old}"):
                    rule(f"Read {old} as {new}", merged=(*choices.merged, (old, new)))

        names = sorted({name for finding in findings for name in finding.tags})
        picked = tuple(st.multiselect("Choose one feature, or several", names, key=f"tags {state.basis}"))
        if len(picked) == 1:
            others = tuple(ruling for ruling in choices.unmarked if ruling[:2] != (group, picked[0]))
            for verdict in (Verdict.UNMARKED, Verdict.MARKED):
                if st.button(md(said := f"{picked[0]} {_FINDINGS[verdict]}")):
                    rule(said, unmarked=(*others, (group, picked[0], verdict is Verdict.UNMARKED)))
        elif picked:
            together = tuple(sorted(picked))
            rest = tuple(ruling for ruling in choices.fused if ruling[:2] != (group, together))
            for fused in (True, False):
                if st.button(md(said := _fusion(together, fused))):
                    rule(said, fused=(*rest, (group, together, fused)))
            if len(picked) == 2 and st.button(md(said := f"Read {picked[0]} as {picked[1]}")):
                rule(said, merged=(*choices.merged, picked))

        if rulings := _rulings(choices, group):
            st.subheader("Your rulings")
        for said, field, ruling in rulings:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(said, width="stretch")
                if st.button("Withdraw", key=f"withdraw {said}", type="tertiary"):
                    rule(
                        f"Withdraw: {said}",
                        **{field: tuple(r for r in getattr(choices, field) if r != ruling)},
                    )


def _row(finding: TagFinding) -> list[object]:
    return [
        tag("b", " + ".join(finding.tags)),
        tag("span", f"is marked by {finding.change}")
        if finding.change
        else tag("span", _FINDINGS[finding.verdict], cls="sk-line"),
        tag("span", f"{finding.agreeing:,} of {finding.words:,} words", cls="sk-status"),
        tag("div", *(tag("bdi", line) for line in finding.examples[:2]), cls="sk-chips sk-status"),
    ]


def _fusion(tags: tuple[str, ...], fused: bool) -> str:
    return f"{' + '.join(tags)} {_FINDINGS[Verdict.FUSED] if fused else 'are separate morphs'}"


def _rulings(choices: FeatureChoices, group: str) -> list[tuple[str, str, object]]:
    """Each ruling that bears on a word class, as (in words, its field, itself)."""
    bare = {True: _FINDINGS[Verdict.UNMARKED], False: _FINDINGS[Verdict.MARKED]}
    return [
        *((f"{r[0]} is read as {r[1]}", "merged", r) for r in choices.merged),
        *((f"{r[1]} {bare[r[2]]}", "unmarked", r) for r in choices.unmarked if r[0] == group),
        *((_fusion(*r[1:]), "fused", r) for r in choices.fused if r[0] == group),
    ]
