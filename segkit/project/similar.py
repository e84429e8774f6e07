"""Carries one correction over to the words that a model got wrong in the same way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry, Result, Status
from segkit.core.letters import graphemes


class _Stretch(NamedTuple):
    text: str
    kind: Kind
    gloss: str
    underlying: str


@dataclass(frozen=True)
class _Side:
    """The morphs on one side of a stem, with the stem's own outermost letters that are at stake."""

    head: str
    tail: str
    before: list[_Stretch]
    after: list[_Stretch]


def same_fix(
    entry: Entry,
    wrong: Analysis,
    right: Analysis,
    results: Mapping[str, Result],
    letters: tuple[str, ...] = (),
) -> Iterator[tuple[str, Analysis]]:
    """The ids of suggested words that the change from `wrong` to `right` fits, with their new analyses.

    After `kita-plar` became `kitap-lar`, that is each word in which the same `-plar` follows a stem. If
    `right` was the model's rival reading, it is also each word whose runner-up differs in the same way.
    """
    old, new = _pieces(wrong), _pieces(right)
    if not old or not new or old == new:
        return
    same_start = _alike(old, new)
    same_end = _alike(old[same_start:][::-1], new[same_start:][::-1])
    old, new = old[same_start : len(old) - same_end], new[same_start : len(new) - same_end]
    sides = _around_stem(old, new)
    clue = _spelled(old)
    if sides:
        clue = max(
            _spelled(sides[0].before) + sides[0].head, sides[0].tail + _spelled(sides[0].after), key=len
        )
    # A morph glossed PL belongs only in words that are plural.
    needed = {
        tag
        for piece in new
        for tag in (piece.gloss, *piece.gloss.split("."))
        if tag in (entry.features or ())
    }
    guess = results[entry.id].suggestion if entry.id in results else None
    change = _change(wrong, right) if guess and right in guess.alternatives else None
    for key, result in results.items():
        other = result.entry
        if other.status is not Status.SUGGESTED or other.key == entry.key:
            continue
        rivals = result.suggestion.alternatives[:1] if result.suggestion else ()
        if clue not in other.word:
            if rivals and change and _change(result.analysis, rivals[0]) == change:
                yield key, rivals[0]
            continue
        pieces = _pieces(result.analysis) if needed.issubset(other.features or ()) else []
        fixed = _with_stem_changed(pieces, *sides) if sides else _with_run_changed(pieces, old, new)
        if fixed:
            ends = list(accumulate(len(piece.text) for piece in fixed))
            if set(accumulate(map(len, graphemes(other.word, letters)))).issuperset(ends):
                morphs = (
                    Morph(((end - len(p.text), end),), *p[1:]) for p, end in zip(fixed, ends, strict=True)
                )
                yield key, Analysis(other.word, tuple(morphs))


def _change(old: Analysis, new: Analysis) -> tuple[frozenset[tuple[str, int]], ...]:
    """The glosses and lengths of the affixes that go, and of those that come."""
    was, now = ({(m.gloss, len(a.form(m))) for m in a.morphs if m.kind is not Kind.STEM} for a in (old, new))
    return (
        (frozenset(was - now), frozenset(now - was))
        if was != now and all(gloss for gloss, _ in was ^ now)
        else ()
    )


def _pieces(analysis: Analysis) -> list[_Stretch]:
    """Nothing for a word with a zero, a split morph or unknown cuts, whose fix is particular to it."""
    if analysis.unaligned or any(len(morph.spans) != 1 for morph in analysis.morphs):
        return []
    return [
        _Stretch(analysis.word[slice(*m.spans[0])], m.kind, m.gloss, m.underlying) for m in analysis.morphs
    ]


def _alike(old: list[_Stretch], new: list[_Stretch]) -> int:
    """How many pieces the two begin with in common."""
    return len(list(takewhile(bool, map(eq, old, new))))


def _spelled(pieces: list[_Stretch]) -> str:
    return "".join(piece.text for piece in pieces)


def _around_stem(old: list[_Stretch], new: list[_Stretch]) -> tuple[_Side, _Side] | None:
    """The change as one at the edges of a stem, if it keeps the stem's core and moves a cut."""
    stems = [[i for i, piece in enumerate(pieces) if piece.kind is Kind.STEM] for pieces in (old, new)]
    if any(len(found) != 1 for found in stems):
        return None
    places = [(pieces, i, len(_spelled(pieces[:i]))) for pieces, (i,) in zip((old, new), stems, strict=True)]
    start = max(at for _, _, at in places)
    end = min(at + len(pieces[i].text) for pieces, i, at in places)
    was, now = (
        _Side(p[i].text[: start - at], p[i].text[end - at :], p[:i], p[i + 1 :]) for p, i, at in places
    )
    return (was, now) if start < end and was != now else None


def _with_stem_changed(pieces: list[_Stretch], was: _Side, now: _Side) -> list[_Stretch]:
    for i, stem in enumerate(pieces):
        first, last = i - len(was.before), i + 1 + len(was.after)
        core = stem.text[len(was.head) : max(0, len(stem.text) - len(was.tail))]
        fits = stem.kind is Kind.STEM and core and stem.text == was.head + core + was.tail
        if fits and first >= 0 and pieces[first:i] == was.before and pieces[i + 1 : last] == was.after:
            changed = stem._replace(text=now.head + core + now.tail)
            return [*pieces[:first], *now.before, changed, *now.after, *pieces[last:]]
    return []


def _with_run_changed(pieces: list[_Stretch], old: list[_Stretch], new: list[_Stretch]) -> list[_Stretch]:
    for i in range(len(pieces)):
        if pieces[i : i + len(old)] == old:
            return [*pieces[:i], *new, *pieces[i + len(old) :]]
    return []
