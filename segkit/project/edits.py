"""The edits that the review desk sends, and how each is saved. Sending one twice is harmless."""

from collections.abc import Iterable
from heapq import nsmallest

from msgspec import Struct
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Decision, How, Result, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.project.similar import same_fix
from segkit.project.store import StoreError
from segkit.project.workspace import Workspace

_MOST_OFFERED = 50  # As many as a user will really look through.
_VERBS = {Status.APPROVED: "Approve", Status.FLAGGED: "Flag", Status.SUGGESTED: "Reopen"}


class _Edit(Struct, frozen=True, tag_field="op", tag=str.lower):
    token: str


class Item(Struct, frozen=True):
    """The analyses that the user saw, so that a model's change of mind cannot slip into an approval."""

    id: str
    status: Status
    analyses: tuple[tuple[Morph, ...], ...] = ()


class Decide(_Edit, frozen=True):
    items: tuple[Item, ...]
    how: How


class Typed(_Edit, frozen=True):
    """An analysis in Leipzig notation, to approve in place of the first one or, with `add`, beside it."""

    id: str
    form: str
    gloss: str
    how: How
    add: bool = False


class Note(_Edit, frozen=True):
    id: str
    note: str


class Step(_Edit, frozen=True):
    undo: bool


Edit = Decide | Typed | Note | Step


class Offer(Struct, frozen=True):
    """A similar word, before and after the same fix."""

    id: str
    before: tuple[str, str]
    after: tuple[str, str]
    morphs: tuple[Morph, ...]


class Reply(Struct, frozen=True):
    """The edit is saved as of `revision`, unless an `error` says why it never can be."""

    revision: int = 0
    error: str = ""
    message: str = ""
    ids: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()


def apply(workspace: Workspace, edit: Edit) -> Reply:
    """Save an edit. A `StoreError` means that it is worth sending again."""
    try:
        reply = Reply() if workspace.store.has_seen(edit.token) else _apply(workspace, edit)
    except StoreError:
        raise
    except SegkitError as error:
        reply = Reply(error=str(error))
    return replace(reply, revision=workspace.state.revision)


def _apply(workspace: Workspace, edit: Edit) -> Reply:
    if isinstance(edit, Step):
        stepped, verb = workspace.step(edit.undo, edit.token), "undo" if edit.undo else "redo"
        if stepped is None:
            return Reply(message=f"There is nothing to {verb}.")
        return Reply(message=f"{verb.capitalize()}ne: {stepped[0]}", ids=tuple(stepped[1][:1]))
    if isinstance(edit, Note):
        result = _find(workspace, edit.id)
        noted = replace(result.entry.decision or Decision(Status.SUGGESTED), note=edit.note.strip())
        workspace.decide({edit.id: noted}, f"Note on {result.entry.word}", edit.token)
        return Reply()
    items = edit.items if isinstance(edit, Decide) else (_read(_find(workspace, edit.id), edit),)
    before = {item.id: _find(workspace, item.id) for item in items}
    # A word that was decided meanwhile, perhaps in another tab, is not swept up with the rest.
    items = tuple(i for i in items if edit.how is not How.BULK or before[i.id].status is Status.SUGGESTED)
    decisions = {item.id: _decision(before[item.id], item, edit.how) for item in items}
    if not items:
        return Reply()
    first = before[items[0].id]
    what = first.entry.word if len(items) == 1 else f"{len(items):,} words"
    workspace.decide(decisions, f"{_VERBS[items[0].status]} {what}", edit.token)
    corrected = edit.how is not How.BULK and items[0].status is Status.APPROVED
    return Reply(offers=tuple(_offers(workspace, first, decisions[items[0].id])) if corrected else ())


def _find(workspace: Workspace, key: str) -> Result:
    if key not in workspace.state.results:
        raise SegkitError("A word that you edited is no longer in the project, so that edit was not saved.")
    return workspace.state.results[key]


def _read(result: Result, edit: Typed) -> Item:
    current = result.analysis
    stem = next((current.form(morph) for morph in current.morphs if morph.kind is Kind.STEM), "")
    typed = leipzig.parse(current.word, edit.form, edit.gloss, result.entry.lemma or stem)
    # The notation has no place for underlying forms, so a morph that stays keeps its own.
    underlying = {morph.spans: morph.underlying for morph in current.morphs}
    morphs = tuple(replace(morph, underlying=underlying.get(morph.spans, "")) for morph in typed.morphs)
    others = [analysis.morphs for analysis in result.entry.approved]
    return Item(edit.id, Status.APPROVED, (*others, morphs) if edit.add else (morphs, *others[1:]))


def _decision(result: Result, item: Item, how: How) -> Decision:
    def tidy(morphs: tuple[Morph, ...]) -> Analysis:
        clean = (replace(m, gloss=nfc(m.gloss).strip(), underlying=nfc(m.underlying).strip()) for m in morphs)
        try:
            return Analysis(result.entry.word, tuple(clean)).cut_after_hyphens()
        except ValueError:
            raise SegkitError(f"The morphs sent for “{result.entry.word}” do not spell it.") from None

    analyses = tuple(dict.fromkeys(map(tidy, item.analyses)))
    if not analyses and item.status is Status.FLAGGED and result.entry.decision:
        return replace(result.entry.decision, status=Status.FLAGGED)
    if not analyses and item.status is Status.APPROVED:
        raise SegkitError(f"“{result.entry.word}” cannot be approved without an analysis.")
    replaced = [f"Imported as {' '.join(a.unaligned).strip()}." for a in result.analyses if a.unaligned]
    return Decision(item.status, analyses, how, " ".join([result.note, *replaced]).strip())


def _offers(workspace: Workspace, before: Result, decision: Decision) -> Iterable[Offer]:
    state = workspace.state
    fixes = same_fix(
        before.entry, before.analysis, decision.analyses[0], state.results, state.knowledge.letters
    )

    def unlikeness(fix: tuple[str, Analysis]) -> tuple[bool, float]:
        result = state.results[fix[0]]
        return result.entry.lemma != before.entry.lemma, result.confidence or 0

    for key, fixed in nsmallest(_MOST_OFFERED, fixes, key=unlikeness):
        yield Offer(key, leipzig.lines(state.results[key].analysis), leipzig.lines(fixed), fixed.morphs)
