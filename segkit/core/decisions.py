"""Comparing and combining what several rows, files or people say of one word."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, Status

Stance = tuple[Status, frozenset[tuple[str, str]]]
UNDECIDED = Decision(Status.SUGGESTED)
_STRENGTH = (Status.SUGGESTED, Status.FLAGGED, Status.APPROVED)


def stance(decision: Decision | None) -> Stance:
    """The status, with the analyses as they are written. A guess is nobody's stance, whatever it says."""
    if decision is None or decision.status is Status.SUGGESTED:
        return Status.SUGGESTED, frozenset()
    return decision.status, frozenset(map(leipzig.lines, decision.analyses))


def alike(first: Decision | None, second: Decision | None) -> bool:
    """Whether a reader would see no difference."""
    first, second = first or UNDECIDED, second or UNDECIDED
    return first == second or (first.note == second.note and stance(first) == stance(second))


def written(decision: Decision | None) -> str:
    """Its analyses on one line: `ev-ler house-PL`."""
    return ", ".join(" ".join(leipzig.lines(a)).strip() for a in (decision or UNDECIDED).analyses)


def joined_notes(notes: Iterable[str]) -> str:
    """
    >>> joined_notes(["ask", "", "from a song", "ask"])
    'ask / from a song'
    """
    return " / ".join(dict.fromkeys(part for note in notes for part in note.split(" / ") if part))


def combined(decisions: Iterable[Decision | None]) -> Decision | None:
    """The strongest status, with every analysis that has it, and all the notes."""
    found = list(dict.fromkeys(filter(None, decisions)))
    if len(found) < 2:
        return next(iter(found), None)
    best = max(found, key=lambda decision: _STRENGTH.index(decision.status))
    equals = [best] if best.status is Status.SUGGESTED else [d for d in found if d.status is best.status]
    analyses = _distinct([analysis for decision in equals for analysis in decision.analyses])
    return replace(best, analyses=analyses, note=joined_notes(decision.note for decision in found))


def _distinct(analyses: Sequence[Analysis]) -> tuple[Analysis, ...]:
    """Without those that are written alike, or that only lack another's glosses."""
    by_lines: dict[tuple[str, str], Analysis] = {}
    for analysis in analyses:
        by_lines.setdefault(leipzig.lines(analysis), analysis)
    glossed = {tuple(a.divided.pieces) for (_, gloss), a in by_lines.items() if gloss}
    return tuple(a for (_, gloss), a in by_lines.items() if gloss or tuple(a.divided.pieces) not in glossed)


def repeated(first: Entry, again: Entry) -> Entry:
    """An entry that turns up again, with both counts and all its meanings. Its decision is the first's."""
    merged = replace(first, count=first.count + again.count, word_class=first.word_class or again.word_class)
    return merged.also_meaning(again.meanings) if again.meaning else merged
