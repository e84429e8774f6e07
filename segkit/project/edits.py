"""The edits that the review desk sends, and how each is saved. Sending one twice is harmless."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest

from msgspec import Struct
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.decisions import joined_notes
from segkit.core.entries import Decision, How, Result, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.formats import align
from segkit.project.similar import same_fix
from segkit.project.store import StoreError
from segkit.project.workspace import Workspace

_MOST_OFFERED = 1000  # The reply says how many more there are.
_VERBS = {Status.APPROVED: "Approve", Status.FLAGGED: "Flag", Status.SUGGESTED: "Reopen"}


class _Edit(Struct, frozen=True, tag_field="op", tag=str.lower):
    token: str


class Item(Struct, frozen=True):
    """The analyses that the user saw, so that a model's change of mind cannot slip into an approval."""

    id: str
    status: Status
    analyses: tuple[tuple[Morph, ...], ...] = ()


class Decide(_Edit, frozen=True):
    """Items that follow from a `fix` are saved only while that still stands."""

    items: tuple[Item, ...]
    how: How
    fix: Item | None = None


class InSentences(_Edit, frozen=True):
    """Approve a word's analysis, as it was seen, at some `places`. Without an analysis, reopen them."""

    id: str
    places: tuple[str, ...]
    analysis: tuple[Morph, ...] | None = None


class Typed(_Edit, frozen=True):
    """An analysis in Leipzig notation, in place of the first one or, with `add`, beside it.

    With `underlying`, its morphs need not spell the word. If the user has `left` it and it cannot be read,
    it goes into the note, since nobody is there to mend it.
    """

    id: str
    form: str
    gloss: str
    how: How
    add: bool = False
    status: Status = Status.APPROVED
    underlying: bool = False
    left: bool = False


class Note(_Edit, frozen=True):
    id: str
    note: str


class Step(_Edit, frozen=True):
    undo: bool


Edit = Decide | InSentences | Typed | Note | Step


class Offer(Struct, frozen=True):
    """A similar word, before and after the same fix."""

    id: str
    word: str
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
    fitting: int = 0  # How many words the fix fits, offered or not.
    fix: Item | None = None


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
        workspace.decide({result.entry.id: noted}, f"Note on {result.entry.word}", edit.token)
        return Reply()
    if isinstance(edit, InSentences):
        return _in_sentences(workspace, edit)
    return _typed(workspace, edit) if isinstance(edit, Typed) else _decide(workspace, edit)


def _find(workspace: Workspace, key: str) -> Result:
    """An edit may have waited in the browser while an import gave its word another lemma or features."""
    state = workspace.state
    renamed = (file.renamed[key] for file in state.files if key in file.renamed)
    if found := state.results.get(key) or state.results.get(next(renamed, "")):
        return found
    raise SegkitError("A word that you edited is no longer in the project, so that edit was not saved.")


def _decide(workspace: Workspace, edit: Decide) -> Reply:
    if edit.fix:
        fixed = _find(workspace, edit.fix.id)
        if fixed.status is not Status.APPROVED or fixed.analysis.morphs != edit.fix.analyses[0]:
            raise SegkitError(
                f"The fix to “{fixed.entry.word}” was taken back, so no other word was changed."
            )
    found = [(_find(workspace, item.id), item) for item in edit.items]
    # A word that was decided meanwhile, perhaps in another tab, is not swept up with the rest.
    found = [(r, item) for r, item in found if edit.how is not How.BULK or r.status is Status.SUGGESTED]
    if not found:
        return Reply()
    decisions = {
        r.entry.id: _decision(r, item.status, _seen(r, item.analyses), edit.how) for r, item in found
    }
    return _save(workspace, found[0][0], decisions, edit.token)


def _save(workspace: Workspace, first: Result, decisions: dict[str, Decision], token: str) -> Reply:
    decision = decisions[first.entry.id]
    what = first.entry.word if len(decisions) == 1 else f"{len(decisions):,} words"
    workspace.decide(decisions, f"{_VERBS[decision.status]} {what}", token)
    if decision.how is How.BULK or decision.status is not Status.APPROVED:
        return Reply()
    lines = set(map(leipzig.lines, decision.analyses))
    uses = (use for use in workspace.sentences(first.entry.id) if use.status is Status.APPROVED)
    reply, others = (
        _offers(workspace, first, decision.analyses[0]),
        sum(leipzig.lines(use.result.analysis) not in lines for use in uses),
    )
    where = "One sentence keeps" if others == 1 else f"{others:,} places in the texts keep"
    return replace(
        reply, message=f"{where} another analysis of {what}. See “In its sentences”." * bool(others)
    )


def _typed(workspace: Workspace, edit: Typed) -> Reply:
    result = _find(workspace, edit.id)
    try:
        typed = _read(result, edit)
    except leipzig.NotationError as error:
        if not edit.left:
            raise
        decision = result.entry.decision or Decision(Status.SUGGESTED)
        if edit.status is Status.FLAGGED:
            decision = _decision(result, Status.FLAGGED, result.analyses, edit.how)
        note = joined_notes([decision.note, f"Typed: {edit.form} {edit.gloss}".strip()])
        workspace.decide(
            {result.entry.id: replace(decision, note=note)}, f"Note on {result.entry.word}", edit.token
        )
        return Reply(message=f"{error} What you typed is kept in the word's note.")
    others = result.analyses if result.status is not Status.SUGGESTED else ()
    analyses = (*others, typed) if edit.add else (typed, *others[1:])
    return _save(
        workspace, result, {result.entry.id: _decision(result, edit.status, analyses, edit.how)}, edit.token
    )


def _read(result: Result, edit: Typed) -> Analysis:
    current = result.analysis
    if (
        (edit.form.strip(), edit.gloss.strip()) == leipzig.lines(current)
        and current.given
        and current.given.morphs
    ):
        return current
    stem = next((current.form(morph) for morph in current.morphs if morph.kind is Kind.STEM), "")
    lemma = result.entry.lemma or stem
    if edit.underlying:
        leipzig.parse(
            leipzig.spelled(nfc(edit.form).strip()), edit.form, edit.gloss
        )  # Says what is ill formed.
        return align.read_line(current.word, edit.form.strip(), edit.gloss, lemma)
    typed = leipzig.parse(current.word, edit.form, edit.gloss, lemma).cut_after_hyphens()
    # The notation has no place for underlying forms, so a morph that stays keeps its own.
    underlying = {morph.spans: morph.underlying for morph in current.morphs}
    return replace(
        typed, morphs=tuple(replace(m, underlying=underlying.get(m.spans, "")) for m in typed.morphs)
    )


def _seen(result: Result, sent: Iterable[tuple[Morph, ...]]) -> list[Analysis]:
    """The desk sends morphs alone. An analysis whose cuts it left as they were keeps all that was given."""

    def cuts(morphs: tuple[Morph, ...]) -> list[Morph]:
        return [replace(morph, gloss="") for morph in morphs]

    found, given = [], [analysis for analysis in result.analyses if analysis.given]
    for morphs in sent:
        clean = tuple(
            replace(m, gloss=nfc(m.gloss).strip(), underlying=nfc(m.underlying).strip()) for m in morphs
        )
        same = next((a for a in given if a.morphs == clean), None)
        recognised = next((a for a in given if not a.unaligned and cuts(a.morphs) == cuts(clean)), None)
        if kept := same or recognised:
            given.remove(kept)
            found.append(same or align.reglossed(kept, [morph.gloss for morph in clean]))
            continue
        try:
            found.append(Analysis(result.entry.word, clean).cut_after_hyphens())
        except ValueError:
            raise SegkitError(f"The morphs sent for “{result.entry.word}” do not spell it.") from None
    return found


def _decision(result: Result, status: Status, analyses: Sequence[Analysis], how: How) -> Decision:
    if not analyses and status is Status.APPROVED:
        raise SegkitError(f"“{result.entry.word}” cannot be approved without an analysis.")
    return Decision(status, tuple(dict.fromkeys(analyses)), how, result.note)


def _in_sentences(workspace: Workspace, edit: InSentences) -> Reply:
    word = _find(workspace, edit.id)
    places = set(edit.places)
    uses = [use for use in workspace.sentences(word.entry.id) if use.place in places]
    if not uses:
        raise SegkitError(f"The sentences of “{word.entry.word}” have changed, so that edit was not saved.")
    status = Status.APPROVED if edit.analysis else Status.SUGGESTED
    analyses = tuple(_seen(word, [edit.analysis])) if edit.analysis else ()
    decisions = {use.place: Decision(status, analyses, How.SEARCH) for use in uses}
    if analyses and word.status is Status.SUGGESTED:
        decisions[word.entry.id] = _decision(word, status, analyses, How.SEARCH)
    where = "a sentence" if len(uses) == 1 else f"{len(uses):,} places"
    workspace.decide(decisions, f"{_VERBS[status]} {word.entry.word} in {where}", edit.token)
    return Reply()


def _offers(workspace: Workspace, before: Result, right: Analysis) -> Reply:
    state = workspace.state
    fixes = list(same_fix(before.entry, before.analysis, right, state.results, state.knowledge.letters))

    def unlikeness(fix: tuple[str, Analysis]) -> tuple[bool, float]:
        result = state.results[fix[0]]
        return result.entry.lemma != before.entry.lemma, result.confidence or 0

    offers = (
        Offer(key, fixed.word, leipzig.lines(state.results[key].analysis), leipzig.lines(fixed), fixed.morphs)
        for key, fixed in nsmallest(_MOST_OFFERED, fixes, key=unlikeness)
    )
    fix = Item(before.entry.id, Status.APPROVED, (right.morphs,))
    return Reply(offers=tuple(offers), fitting=len(fixes), fix=fix)
