"""Turns the contents of a format 1 file, its history included, into format 2.

Only a source differs: each occurrence has its own decision, and a table names the columns that were added.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from segkit.core.analysis import Analysis
from segkit.core.decisions import stance
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.sources import Occurrence, Role, Source
from segkit.formats.table import added, answers
from segkit.project.contents import Contents
from segkit.project.state import DECISION, OCCURRENCE, SOURCE, File, place
from segkit.project.store import FORMAT_VERSION, pack, unpack

Named = Sequence[tuple[Analysis, ...]]  # For each occurrence: its analyses, if its entry has several.
_MANY = 20


def upgrade(contents: Contents) -> None:
    if contents.format == FORMAT_VERSION:
        return
    for bodies in contents.changes.values():  # An import changed its source and the files in one step.
        bodies |= _sources(bodies)
    current = {name: body for name, (_, body) in contents.documents.items()}
    for name, body in _sources(current).items():
        contents.documents[name] = (contents.documents[name][0], body)
    contents.format = FORMAT_VERSION
    _carry_corrections(contents)


def _sources(bodies: Mapping[str, bytes | None]) -> dict[str, bytes]:
    files = unpack(body, tuple[File, ...]) if (body := bodies.get("files")) else ()
    entries = {SOURCE + file.key: file.entries for file in files}
    sources = ((name, body) for name, body in bodies.items() if name.startswith(SOURCE) and body)
    return {
        name: pack(_source(unpack(body, dict[str, Any]), entries.get(name, {}))) for name, body in sources
    }


def _source(old: dict[str, Any], entries: Mapping[str, Entry]) -> Source:
    rows = old.get("occurrences", [])
    named = msgspec.convert([row[4] if len(row) > 4 else [] for row in rows], list[tuple[Analysis, ...]])
    source = msgspec.convert(old | {"occurrences": [row[:4] for row in rows]}, Source)
    if source.layout and Role.RECORD in source.layout.roles:
        return _without_export(source)
    decisions = [
        entries[each.entry].decision if each.entry in entries else None for each in source.occurrences
    ]
    given = _analysed(source.occurrences, decisions, named) if source.sentences else [True] * len(rows)
    occurrences = (
        replace(each, decision=replace(decision, analyses=own) if own else decision)
        if decision and said
        else each
        for each, decision, own, said in zip(source.occurrences, decisions, named, given, strict=True)
    )
    return replace(source, occurrences=tuple(occurrences))


def _analysed(
    occurrences: Sequence[Occurrence], decisions: Sequence[Decision | None], named: Named
) -> list[bool]:
    """Which occurrences the file analysed. Format 1 does not always say, and then their sentence tells.

    One that nothing vouches for is left without a decision, and so has the same analysis as its suggestion.
    """
    times = Counter(each.entry for each in occurrences)
    known = [
        False if not decision else bool(own) if len(decision.analyses) > 1 else times[each.entry] == 1 or None
        for each, decision, own in zip(occurrences, decisions, named, strict=True)
    ]
    signs: dict[int, set[bool | None]] = {}
    for each, sign in zip(occurrences, known, strict=True):
        signs.setdefault(each.row, set()).add(sign)
    if not any(own >= {True, False} for own in signs.values()):  # Sentences were glossed whole or not at all.
        possible = [each for each in occurrences if False not in signs[each.row]]
        times = Counter(each.entry for each in possible)
        for each in possible:
            signs[each.row].add(times[each.entry] == 1 or None)
    # Among many sentences, one that was not glossed would have had a word that is glossed nowhere.
    everything = False not in known and sum(True in own for own in signs.values()) >= _MANY
    glossed = {row for row, own in signs.items() if everything or (True in own and False not in own)}
    return [
        each.row in glossed if sign is None else sign for each, sign in zip(occurrences, known, strict=True)
    ]


def _without_export(source: Source) -> Source:
    """A table that came back from an export had segkit's analyses in its cells."""
    assert source.layout
    slots = added.slots(source.layout.roles, {})
    ours = {
        at: words for words, slot in slots.items() for role, at in slot.own.items() if role in added.ADDED
    }
    rows = list(map(list, source.rows))
    forms = Counter((each.row, each.column) for each in source.occurrences)
    for each in source.occurrences:
        row, own = rows[each.row], slots[each.column].own
        row += [""] * (len(source.layout.roles) - len(row))
        status = row[own[Role.STATUS]].split(answers.VARIANTS)[0].strip() if Role.STATUS in own else ""
        if status == Status.SUGGESTED and Role.SEGMENTATION not in own and forms[each.row, each.column] == 1:
            row[each.column] = each.typed
        if answers.is_status(status) or not status:
            for at, role in enumerate(source.layout.roles):
                row[at] = "" if role is Role.RECORD or ours.get(at) == each.column else row[at]
    return replace(source, rows=tuple(map(tuple, rows)), layout=replace(source.layout, added=ours))


def _carry_corrections(contents: Contents) -> None:
    """In format 1, correcting a word corrected it in the sentences that the file had analysed too."""
    done = sorted(number for number, (_, _, undone) in contents.edits.items() if not undone)
    last = {name: number for number in done for name in contents.changes.get(number, ())}
    for file in contents.value("files") or ():
        source: Source | None = contents.value(SOURCE + file.key)
        for each in source.occurrences if source and source.sentences else ():
            decided: Entry | None = contents.value(DECISION + each.entry) if each.decision else None
            mine = decided.decision if decided else None
            if not mine or mine.status is not Status.APPROVED or stance(each.decision)[1] <= stance(mine)[1]:
                continue
            name = OCCURRENCE + place(file.key, each)
            carried = Decision(Status.APPROVED, mine.analyses[:1], How.BULK)
            contents.documents[name] = (contents.documents[DECISION + each.entry][0], pack(carried))
            if (edit := last.get(DECISION + each.entry)) is not None:
                contents.changes[edit][name] = None
