"""What an import would change, and what it must ask, in words for its preview."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from segkit.core.decisions import UNDECIDED, written
from segkit.core.entries import Decision, Entry, Status
from segkit.core.sources import Role, Sentence, Source
from segkit.formats.table.proposal import own_columns
from segkit.formats.table.sheets import cell_at


class Effect(StrEnum):
    CONFLICT = "in conflict"
    CHANGED = "changed"
    KEPT = "gone but kept for your work"
    GONE = "gone"
    NEW = "new"
    NOT_TAKEN = "not taken"


class Change(NamedTuple):
    """`subject` is a word, a sentence or a column."""

    effect: Effect
    subject: str
    detail: str = ""


class Question(NamedTuple):
    """`choices` are what no and yes mean. `answer` is the user's, or else the one that loses least."""

    key: str
    text: str
    choices: tuple[str, str]
    answer: bool


def named(entry: Entry) -> str:
    about = [entry.lemma, ";".join(entry.features or ()), *(f"‘{m}’" for m in entry.meanings[:1])]
    return f"{entry.word} ({', '.join(filter(None, about))})" if any(about) else entry.word


def said(decision: Decision | None) -> str:
    decision = decision or UNDECIDED
    if decision.status is Status.SUGGESTED:
        return "not decided"
    return f"{written(decision)} ({decision.status})".strip()


def decided(entry: Entry) -> str:
    return "" if entry.status is Status.SUGGESTED else said(entry.decision)


def _facts(entry: Entry) -> dict[str, str]:
    return {
        "spelling": entry.word,
        "lemma": entry.lemma,
        "features": ";".join(entry.features or ()),
        "meaning": "; ".join(entry.meanings),
        "class": entry.word_class,
        "analysis": said(entry.decision),
        "note": entry.decision.note if entry.decision else "",
    }


def _differences(before: dict[str, str], after: dict[str, str]) -> list[str]:
    changed = (name for name in after if name in before and before[name] != after[name])
    return [f"{name}: {before[name] or 'empty'} → {after[name] or 'empty'}" for name in changed]


def of_entry(before: Entry, after: Entry) -> list[str]:
    return [] if before == after else _differences(_facts(before), _facts(after))


def of_sentence(before: Sentence, after: Sentence) -> list[str]:
    old, new = ({"text": each.text, "translation": each.translation} for each in (before, after))
    return _differences(old, new)


def other_cells(source: Source) -> dict[str, dict[str, str]]:
    """For each entry, the cells of its rows that say nothing else of it, by column. A row counts once."""
    if not (layout := source.layout):
        return {}
    unread = (Role.IGNORE, Role.CONFIDENCE, Role.COUNT, Role.STATUS)
    columns = {at: name for at, name in own_columns(source).items() if layout.roles[at] in unread}
    rows: dict[str, list[Sequence[str]]] = {}
    for row, key in {each.row: each.entry for each in reversed(source.occurrences) if columns}.items():
        rows.setdefault(key, []).append(source.rows[row])
    return {
        key: {
            name: ", ".join(sorted({cell_at(row, at) for row in own} - {""})) for at, name in columns.items()
        }
        for key, own in rows.items()
    }


def of_cells(before: dict[str, str] | None, after: dict[str, str] | None) -> list[str]:
    return _differences(before or {}, after or {})


def of_columns(before: Source, after: Source) -> Iterator[Change]:
    if not all(each.layout and each.layout.heading_rows for each in (before, after)):
        return
    old, new = own_columns(before).values(), own_columns(after).values()
    yield from (Change(Effect.GONE, f"The column {name}") for name in old if name not in new)
    yield from (Change(Effect.NEW, f"The column {name}") for name in new if name not in old)
