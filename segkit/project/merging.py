"""What importing a file would do to a project: what is new, changed and gone."""

import secrets
from dataclasses import dataclass

from msgspec.structs import replace

from segkit.entries import Entry, How, Status
from segkit.errors import SegkitError
from segkit.limits import MAX_ENTRIES
from segkit.project.state import DECISION, SOURCE, File, State, following
from segkit.sources import Dataset


@dataclass(frozen=True)
class Merge:
    documents: dict[str, object]
    new: list[Entry]
    changed: list[Entry]
    gone: list[Entry]
    kept: list[Entry]  # Gone from the file, but they stay, since the user has worked on them.
    overruled: list[Entry]  # The file analyses them otherwise than the user did in segkit, whose word stands.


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
    new, changed, overruled = [], [], []
    for entry in dataset.entries:
        key = entry.id
        known, mine = state.imported.get(key), state.decisions.get(key)
        entries[key] = following(old[key], entry) if key in old else entry
        news = entry.decision and entry.decision != (known and known.decision)
        if news and entry.decision and entry.decision.how is How.SHEET:
            documents[DECISION + key] = entry
        elif news and mine and entry.status is not Status.SUGGESTED and _cuts(mine) != _cuts(entry):
            overruled.append(entry)
        if key not in state.results:
            new.append(entry)
        elif DECISION + key in documents or _differs(state.results[key].entry, entries[key], bool(mine)):
            changed.append(entry)

    file = File(replaces or secrets.token_hex(4), dataset.source.name, entries)
    files = (
        [file if other.key == file.key else other for other in state.files] if old else [*state.files, file]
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
    return Merge(documents, new, changed, gone, kept, overruled)


def _cuts(entry: Entry) -> list[tuple[int, ...]]:
    return [analysis.cuts for analysis in entry.approved]


def _differs(current: Entry, incoming: Entry, decided_here: bool) -> bool:
    after = following(current, incoming)
    described = (after.meaning, after.word_class) != (current.meaning, current.word_class)
    return described or (
        not decided_here and (after.status, after.approved) != (current.status, current.approved)
    )
