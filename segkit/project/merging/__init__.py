"""The one three-way merge: of a file as it was, the file as it is, and what the user did in segkit.

A newer version is compared with the earlier one. The columns that an export added are compared with what
they said when they left, and a change in them is the user's work and no part of the file.
"""

from collections.abc import Mapping, Sequence

from segkit.core.entries import Status
from segkit.core.sources import Dataset, Source
from segkit.formats.readers import same_name
from segkit.formats.table.proposal import own_columns
from segkit.project.merging.arrival import Arrival
from segkit.project.merging.draft import ADD, CORRECTIONS, FORGET, Draft, Merge, Sources
from segkit.project.state import File, State

_FLAT = {"word", "lemma", "features", "class", "meaning", "count"}
__all__ = ["ADD", "CORRECTIONS", "FORGET", "Merge", "plan", "removal", "target"]


def target(state: State, sources: Sources, dataset: Dataset) -> str | None:
    """The key of the file that `dataset` looks like a version of, or CORRECTIONS for a part of an export."""
    words, exported = {entry.word for entry in dataset.entries}, bool(dataset.returned)
    ranks = {}
    for file in () if dataset.excerpt else state.files:
        own, named = (
            {entry.word for entry in file.entries.values()},
            same_name(file.name, dataset.source.name),
        )
        shared = len(words & own)
        enough = shared and shared >= (0.5 if exported or named else 0.8) * len(own)
        if enough and (source := sources(file)) and _kind(source) == _kind(dataset.source):
            ranks[file.key] = shared / len(own) + shared / len(words) + named
    if ranks:
        key = max(ranks, key=ranks.__getitem__)
        current = sources(next(file for file in state.files if file.key == key))
        return CORRECTIONS if current and exported and _would_take_back(dataset, current) else key
    known = {result.entry.word for result in state.results.values()}
    return CORRECTIONS if exported and 2 * len(words & known) >= len(words) else None


def _would_take_back(dataset: Dataset, current: Source) -> bool:
    """Whether an export is older than the table in the project, or only a part of it that lost its record."""
    source = dataset.source
    if source.origin is not None:
        return source.origin != current.version and (
            source.origin == source.version or source.origin != current.origin
        )
    names, known = ({*own_columns(each).values()} for each in (source, current))
    sent = [row.sent for row in dataset.returned.values() if row.sent]
    approved_only = sent and all(each.status is Status.APPROVED for each in sent)
    fewer = len(source.occurrences) < len(current.occurrences)
    return bool(approved_only and fewer) or (names >= _FLAT and not known >= _FLAT)


def _kind(source: Source) -> tuple[bool, bool]:
    return bool(source.layout), bool(source.sentences)


def plan(
    state: State,
    sources: Sources,
    parts: Sequence[tuple[Dataset, str]],
    answers: Mapping[str, bool],
    exports: int,
) -> Merge:
    """Bring in each dataset at its target: a file's key, ADD or CORRECTIONS. `exports` counts those made."""
    draft = Draft(state, answers)
    for dataset, where in parts:
        old = draft.files.get(where)
        Arrival(draft, old, sources(old) if old else None, exports).take(dataset, where == CORRECTIONS)
    return draft.finish()


def removal(state: State, file: File, answers: Mapping[str, bool]) -> Merge:
    draft = Draft(state, answers)
    draft.remove(file)
    return draft.finish()
