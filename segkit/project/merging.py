"""What importing a file would do to a project: what is new, changed and gone."""

import secrets
from dataclasses import dataclass

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.errors import SegkitError
from segkit.core.limits import MAX_ENTRIES
from segkit.core.sources import Dataset
from segkit.project.state import DECISION, SOURCE, File, State, following


@dataclass(frozen=True)
class Merge:
    documents: dict[str, object]
    new: list[Entry]
    changed: list[Entry]
    gone: list[Entry]
    kept: list[Entry]  # Gone from the file, but they stay, since the user has worked on them.
    overruled: list[Entry]  # The file analyses them otherwise than the user did in segkit, whose word stands.
    both: list[Entry]  # Corrected in an exported sheet and, since that export, in segkit too.


def earlier_version(state: State, dataset: Dataset) -> File | None:
    """The file that `dataset` looks like a newer version of, as most of its entries are still there."""
    keys = {entry.id for entry in dataset.entries}
    shares = [(len(keys & file.entries.keys()) / max(1, len(file.entries)), file) for file in state.files]
    share, file = max(shares, key=lambda pair: pair[0], default=(0, None))
    return file if share >= 0.8 or (share >= 0.5 and file and file.name == dataset.source.name) else None


def plan(state: State, dataset: Dataset, replaces: str | None = None) -> Merge:
    """Add `dataset` to the project, in place of the file with the key `replaces` if one is given."""
    old = next((file.entries for file in state.files if file.key == replaces), {})
    entries: dict[str, Entry] = {}
    documents: dict[str, object] = {}
    new, changed, overruled, both = [], [], [], []
    for entry in dataset.entries:
        key = entry.id
        entries[key] = following(old[key], entry) if key in old else entry
        known, mine = (e.decision if e else None for e in (state.imported.get(key), state.decisions.get(key)))
        if (theirs := entry.decision) and theirs != known and (mine or theirs.how is How.SHEET):
            decision = _reconciled(theirs, mine, known) if mine else theirs
            if decision != mine:
                documents[DECISION + key] = replace(entry, decision=decision)
            if theirs.status is not Status.SUGGESTED and _lines(decision) != _lines(theirs):
                overruled.append(entry)
            elif mine and _displaces(decision, mine):
                both.append(entry)
        if key not in state.results:
            new.append(entry)
        elif DECISION + key in documents or _differs(state.results[key].entry, entries[key], bool(mine)):
            changed.append(entry)

    file = File(replaces or secrets.token_hex(4), dataset.source.name, entries)
    files = (
        [file if other.key == file.key else other for other in state.files]
        if replaces
        else [*state.files, file]
    )
    present = set[str]().union(*(other.entries for other in files))
    if len(present) > MAX_ENTRIES:
        raise SegkitError(f"The project would have {len(present):,} words. The limit is {MAX_ENTRIES:,}.")
    missing = [key for key in old if key not in present]
    documents |= {"files": tuple(files), SOURCE + file.key: dataset.source}
    if dataset.affixes:
        affixes = tuple(dict.fromkeys((*state.knowledge.affixes, *dataset.affixes)))
        documents["knowledge"] = replace(state.knowledge, affixes=affixes)
    gone = [old[key] for key in missing if key not in state.decisions]
    kept = [old[key] for key in missing if key in state.decisions]
    return Merge(documents, new, changed, gone, kept, overruled, both)


def _reconciled(theirs: Decision, mine: Decision, known: Decision | None) -> Decision:
    """The decision on a word that the user worked on here, and about which its file has news."""
    only_a_note = mine.status is Status.SUGGESTED or bool(known and replace(mine, note=known.note) == known)
    if theirs.how is How.SHEET:
        # Ticking off an old guess in the sheet does not outweigh a later correction.
        wins = only_a_note or theirs.analyses != theirs.exported or mine.analyses in ((), theirs.exported)
    else:
        wins = only_a_note and theirs.status is not Status.SUGGESTED
    decision = theirs if wins else mine
    notes = [mine.note, theirs.note if not known or theirs.note != known.note else ""]
    if notes[0] in notes[1] or notes[1] in notes[0]:
        notes = [max(notes, key=len)]
    if _displaces(decision, mine):
        notes += [f"Before the import: {' '.join(pair).strip()}." for pair in _lines(mine)]
    return replace(decision, note=" / ".join(filter(None, notes)))


def _displaces(decision: Decision, mine: Decision) -> bool:
    """Whether a sheet's correction replaces one that the sheet never showed."""
    unseen = mine.analyses not in ((), decision.exported, decision.analyses)
    return decision.how is How.SHEET and unseen


def _lines(decision: Decision) -> list[tuple[str, str]]:
    return [leipzig.lines(analysis) for analysis in decision.analyses]


def _differs(current: Entry, incoming: Entry, decided_here: bool) -> bool:
    after = following(current, incoming)
    described = (after.meaning, after.word_class) != (current.meaning, current.word_class)
    return described or (
        not decided_here and (after.status, after.approved) != (current.status, current.approved)
    )
