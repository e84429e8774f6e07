"""Changes to many words at once. Each is one step of the history."""

from collections.abc import Iterable

from msgspec.structs import replace

from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, How, Result, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.formats import align
from segkit.grammar.inventory import Allomorph, morphs_of
from segkit.project.workspace import Workspace


def _approvals(results: Iterable[tuple[str, Result]]) -> dict[str, Decision]:
    return {
        key: Decision(Status.APPROVED, (result.analysis,), How.BULK, result.note)
        for key, result in results
        if result.status is Status.SUGGESTED and result.suggestion
    }


def approve(workspace: Workspace, shown: dict[str, Result], allomorph: Allomorph | None = None) -> int:
    """Approve suggestions as they were `shown`. An `allomorph` that they share becomes a known affix."""
    state = workspace.state
    still_open = {
        key for key in shown if key in state.results and state.results[key].status is Status.SUGGESTED
    }
    decisions = _approvals((key, result) for key, result in shown.items() if key in still_open)
    knowledge, label = None, f"Approve {len(decisions):,} words"
    if allomorph:
        label += f" with {allomorph.written}"
        if allomorph.affix not in state.knowledge.affixes:
            knowledge = replace(state.knowledge, affixes=(*state.knowledge.affixes, allomorph.affix))
    workspace.decide(decisions, label, knowledge=knowledge)
    return len(decisions)


def reject(workspace: Workspace, allomorph: Allomorph) -> None:
    """No model will suggest this allomorph again in its word class. Words that the user approved keep it."""
    knowledge = workspace.state.knowledge
    if allomorph.ruled not in knowledge.rejected:
        others = tuple(affix for affix in knowledge.affixes if affix != allomorph.affix)
        changed = replace(knowledge, affixes=others, rejected=(*knowledge.rejected, allomorph.ruled))
        workspace.write({"knowledge": changed}, f"Reject {allomorph.written} {allomorph.gloss}".strip())


def regloss(workspace: Workspace, allomorph: Allomorph, gloss: str) -> None:
    """Give an allomorph another gloss in its word class, and in those words' sentences. No status changes."""
    state, old, gloss = workspace.state, allomorph.ruled, nfc(gloss).strip()
    if not gloss:
        raise SegkitError("Type the new gloss first.")

    def reglossed(analysis: Analysis) -> Analysis:
        named = morphs_of(analysis.divided, allomorph)
        return align.reglossed(analysis, [gloss if m in named else m.gloss for m in analysis.divided.morphs])

    decisions = {}
    for key in state.inventory.words_with(allomorph):
        said = {key: state.results[key], **{use.place: use.result for use in workspace.sentences(key)}}
        for name, result in said.items():
            if (decision := result.entry.decision) and result.status is not Status.SUGGESTED:
                changed = replace(decision, analyses=tuple(map(reglossed, decision.analyses)))
                if changed != decision:
                    decisions[name] = changed
    # An earlier new gloss for the same affix leads straight to this one.
    rules = dict(state.knowledge.reglossed)
    for affix, new in state.knowledge.reglossed:
        if (
            affix.word_class in (None, old.word_class)
            and replace(affix, gloss=new, word_class=None) == allomorph.affix
        ):
            rules[replace(affix, word_class=old.word_class)] = gloss
    # A known affix has no class, so it stays as it was while another class has it too.
    shared = any(each.affix == allomorph.affix and each != allomorph for each in state.inventory.by_affix)
    known = (
        replace(a, gloss=gloss) if a == allomorph.affix and not shared else a for a in state.knowledge.affixes
    )
    knowledge = replace(
        state.knowledge,
        affixes=tuple(dict.fromkeys(known)),
        reglossed=tuple((affix, new) for affix, new in (rules | {old: gloss}).items() if affix.gloss != new),
    )
    workspace.decide(decisions, f"Gloss {allomorph.written} as {gloss}", knowledge=knowledge)
