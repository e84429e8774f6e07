"""Which columns of a table an export added, and which are the user's own.

An export says so in its record. One that has lost the record is known by its headings and its cells.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from segkit.core.entries import Status
from segkit.core.letters import nfc
from segkit.core.sources import Role
from segkit.formats.options import Past
from segkit.formats.table import answers, records
from segkit.formats.table.answers import essence
from segkit.formats.table.headings import RECORD
from segkit.formats.table.survey import Survey

ADDED = (Role.SEGMENTATION, Role.GLOSSES, Role.CONFIDENCE, Role.STATUS, Role.NOTE)
BESIDE = " (segkit)"  # Ends the heading of a column whose name the user has taken.
WORDS = (Role.WORD, Role.HEADWORD)
_NAME = re.compile(rf"(?:(.*) )?({'|'.join(ADDED)})({re.escape(BESIDE)})?", re.IGNORECASE)
_CONFIDENCE = re.compile(r"0?[.,]\d+|[01]([.,]0+)?|\d+%")


class Added(NamedTuple):
    role: Role
    words: int | None = None  # The column of words that it is about, if its heading or its cells tell.


class Slot(NamedTuple):
    """The columns of analysis that belong to one column of words."""

    own: dict[Role, int]
    added: dict[Role, int]


def slots(roles: Sequence[Role], added: dict[int, int]) -> dict[int, Slot]:
    """A column of words has the user's own columns up to the next one, and those that were added for it."""
    found = {at: Slot({}, {}) for at, role in enumerate(roles) if role in WORDS}
    owner = next(iter(found), None)
    for at, role in enumerate(roles):
        if role in WORDS:
            owner = at
        elif at in added:
            if added[at] in found:
                found[added[at]].added.setdefault(role, at)
        elif role in (*ADDED, Role.SOUNDS) and owner is not None:
            found[owner].own.setdefault(role, at)
    return found


def is_confidence(text: str) -> bool:
    return all(_CONFIDENCE.fullmatch(part.strip()) for part in text.split("|") if part.strip())


def find(survey: Survey, own: Collection[str], recorded: bool, past: Past) -> dict[int, Added]:
    """`own` are headings known to be the user's, in small letters. If `recorded`, there are no others."""
    heading = [" ".join(cell.casefold().split()) for cell in survey.heading]
    found = {at: Added(Role.RECORD) for at, name in enumerate(heading) if name.startswith(RECORD)}
    guessed = _holding_guesses(survey, list(found), past)
    places: dict[str, list[int]] = {}
    for at, name in enumerate(heading):
        places.setdefault(name, []).append(at)
    named, marked = {}, False
    for at, name in enumerate(heading):
        if (parts := _NAME.fullmatch(name)) and name not in own and name + BESIDE not in places:
            like = places.get(parts[1] or "\0", [])
            words = max(like, key=lambda other: (other < at, other), default=None)
            if like or not parts[1] or parts[3] or recorded or guessed:
                named[at], marked = Added(Role(parts[2]), words), marked or bool(parts[3])
    if not recorded:
        named = {at: column for at, column in named.items() if _fits(survey, at, named)}
    roles = {column.role for column in named.values()}
    gained = own and past.sent and {Role.SEGMENTATION, Role.GLOSSES, Role.STATUS} <= roles
    if found or marked or gained or guessed.keys() & named or _look_exported(survey, named):
        found |= named
    # Guesses that were moved under another heading are still segkit's.
    taken = {guessed.get(at) for at in found}
    for at, words in guessed.items():
        if at not in found and words not in taken and (recorded or heading[at] not in own):
            found[at] = Added(Role.SEGMENTATION, words)
    return found


def _fits(survey: Survey, at: int, named: dict[int, Added]) -> bool:
    """Whether a column with one of segkit's headings has cells like segkit's."""
    role = named[at].role
    if survey.heading[at].endswith(BESIDE) or not survey.values[at]:
        return True
    if role is Role.NOTE:
        return at - 1 in named and _fits(survey, at - 1, named)
    tests: dict[Role, Callable[[str], bool]] = {
        Role.CONFIDENCE: is_confidence,
        Role.STATUS: lambda cell: cell.split(answers.VARIANTS)[0].casefold() in (*Status, answers.LEFT_OUT),
    }
    return role not in tests or survey.share(at, tests[role]) >= 0.5


def _look_exported(survey: Survey, named: dict[int, Added]) -> bool:
    def having(role: Role) -> list[int]:
        return [at for at, column in named.items() if column.role is role]

    def complete(at: int) -> bool:
        words = named[at].words
        return words is not None and len(survey.values[at]) >= len(survey.values[words])

    segmentations = having(Role.SEGMENTATION)
    return bool(segmentations) and (
        any(Status.SUGGESTED in cell.casefold() for at in having(Role.STATUS) for cell in survey.values[at])
        or any(re.search(r"[.,]\d{3}", cell) for at in having(Role.CONFIDENCE) for cell in survey.values[at])
        or (len(segmentations) > 1 and all(map(complete, segmentations)))
    )


def _holding_guesses(survey: Survey, record_columns: Sequence[int], past: Past) -> dict[int, int]:
    """Each column that has segkit's guess beside most words that had one, with its column of words."""
    guesses: dict[str, set[str]] = {}
    for record in (r for row in survey.rows for at in record_columns for r in records.decode(row[at])):
        if record.status is Status.SUGGESTED:
            guesses.setdefault(record.word, set()).add(essence(record.segmentation))
    for word in {nfc(cell) for values in survey.values for cell in values} & past.sent.keys():
        for sent in (sent for _, sent in past.sent[word] if sent.status is Status.SUGGESTED):
            forms = (answers.lines(sent.status, sent.analyses, word, plain)[0] for plain in (True, False))
            guesses.setdefault(word, set()).update(map(essence, forms))
    cut = {form: word for word, forms in guesses.items() for form in forms if form != essence(word)}
    found = {}
    for at in range(len(survey.values) if cut else 0):
        row = next((row for row in survey.rows if row[at] and essence(row[at]) in cut), [])
        guessed = cut[essence(row[at])] if row else None
        if spelling := [c for c, cell in enumerate(row) if nfc(cell) == guessed]:
            words = max(spelling, key=lambda other: (other < at, other))
            hits = [essence(r[at]) in own for r in survey.rows if (own := guesses.get(nfc(r[words])))]
            if 2 * sum(hits) >= len(hits):
                found[at] = words
    return found
