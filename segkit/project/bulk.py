"""Changes to many words at once. Each is one step of the history."""

from collections.abc import Iterable

from msgspec.structs import replace

from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, How, Result, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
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
    """No model will suggest this allomorph again. Words that the user approved keep it."""
    knowledge = workspace.state.knowledge
    others = tuple(affix for affix in knowledge.affixes if affix != allomorph.affix)
    changed = replace(knowledge, affixes=others, rejected=(*knowledge.rejected, allomorph.affix))
    workspace.write({"knowledge": changed}, f"Reject {allomorph.written} {allomorph.gloss}".strip())


def regloss(workspace: Workspace, allomorph: Allomorph, gloss: str) -> None:
    """Give an allomorph another gloss in every word. No word changes its status."""
    state, old, gloss = workspace.state, allomorph.affix, nfc(gloss).strip()
    if not gloss:
        raise SegkitError("Type the new gloss first.")

    def reglossed(analysis: Analysis) -> Analysis:
        named = morphs_of(analysis, allomorph)
        return replace(
            analysis, morphs=tuple(replace(m, gloss=gloss) if m in named else m for m in analysis.morphs)
        )

    decided = ((key, state.results[key].entry.decision) for key in state.inventory.words_with(allomorph))
    decisions = {
        key: replace(d, analyses=tuple(map(reglossed, d.analyses))) for key, d in decided if d and d.analyses
    }
    # An earlier new gloss for the same affix leads straight to this one.
    rules = {a: gloss if replace(a, gloss=new) == old else new for a, new in state.knowledge.reglossed} | {
        old: gloss
    }
    knowledge = replace(
        state.knowledge,
        affixes=tuple(
            replace(affix, gloss=gloss) if affix == old else affix for affix in state.knowledge.affixes
        ),
        reglossed=tuple((affix, new) for affix, new in rules.items() if affix.gloss != new),
    )
    workspace.decide(decisions, f"Gloss {allomorph.written} as {gloss}", knowledge=knowledge)
