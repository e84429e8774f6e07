"""The cells of analysis beside a word: segmentation, glosses, status and note, read and written."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, Result, Status
from segkit.core.letters import nfc
from segkit.formats import align
from segkit.formats.collect import imported

ALTERNATIVES = " / "  # Between the analyses of one word.
VARIANTS = " | "  # Between what is said of each form, where a cell has several.
LEFT_OUT = "left out"  # The status of a row that was not imported.
_AUTOCORRECTED = str.maketrans(dict.fromkeys(leipzig.DASHES, "-") | dict.fromkeys("’‘", "'"))
_STATUSES = {
    **dict.fromkeys(
        ["approved", "ok", "yes", "checked", "done", "correct", "verified", "✓"], Status.APPROVED
    ),
    **dict.fromkeys(["suggested", "guess", "guessed"], Status.SUGGESTED),
    **dict.fromkeys(["flagged", "flag", "ask", "?"], Status.FLAGGED),
}


class Cells(NamedTuple):
    """None stands for a column that is not there, which is not the same as an emptied cell."""

    form: str | None = None
    gloss: str | None = None
    status: str | None = None
    note: str | None = None
    confidence: str | None = None


def is_status(text: str) -> bool:
    return text.casefold().rstrip(".") in _STATUSES


def status_of(text: str | None) -> Status | None:
    """Whatever `draft` or `todo` may mean, it is no approval."""
    return _STATUSES.get(text.casefold().rstrip("."), Status.SUGGESTED) if text else None


def at_face_value(entry: Entry, cells: Cells) -> Decision | None:
    """A filled segmentation is approved, unless its status says otherwise."""
    status, note = status_of(cells.status), cells.note or ""
    if not cells.form:
        status = Status.FLAGGED if status is Status.FLAGGED else Status.SUGGESTED
        return Decision(status, note=note) if status is Status.FLAGGED or note else None
    found = analyses(entry, cells.form, cells.gloss or "")
    return imported(found, status or Status.APPROVED, with_status(note, cells.status))


def with_status(note: str, status: str | None) -> str:
    """A status that segkit does not know is a remark."""
    remark = f"(Status in the file: {status})" if status and not is_status(status) else ""
    return note if remark in note else f"{note} {remark}".strip()


def analyses(entry: Entry, form: str, gloss: str) -> list[Analysis]:
    """The one analysis in a cell, or the several, as in `yaz-lar, yazla-r`."""
    forms, glosses = [form], [gloss]
    if (between := re.search(r"[,;/] ", form)) and between[0] not in entry.word:
        forms = [part.strip() for part in form.split(between[0]) if part.strip()]
        glosses = gloss.split(ALTERNATIVES if ALTERNATIVES in form else between[0])
        glosses = [part.strip() for part in glosses] if len(glosses) == len(forms) else [gloss] * len(forms)
    pairs = zip(forms, glosses, strict=True)
    found = (
        align.read_line(entry.word, f, "" if g == leipzig.NO_GLOSS else g, entry.stem_gloss) for f, g in pairs
    )
    return list(dict.fromkeys(found))


def lines(status: Status, found: Sequence[Analysis], typed: str, plain: bool) -> tuple[str, str]:
    """The segmentation and glosses cells. With `plain`, a guess has only surface pieces and hyphens."""
    pairs = [leipzig.lines(each, typed, plain and status is Status.SUGGESTED) for each in found]
    if len(pairs) == 1:
        return pairs[0]
    glosses = [gloss or leipzig.NO_GLOSS for _, gloss in pairs] if any(gloss for _, gloss in pairs) else []
    return ALTERNATIVES.join(form for form, _ in pairs), ALTERNATIVES.join(glosses)


def confidence(result: Result, digits: int = 3) -> str:
    return "" if result.confidence is None else f"{result.confidence:.{digits}f}"


def spells(form: str, word: str) -> bool:
    return essence(leipzig.spelled(form)) == essence(leipzig.spelled(word))


@lru_cache(maxsize=2**12)
def essence(text: str) -> str:
    """A cell without what tidying changes: spaces, the kind of dash or apostrophe, and capitals."""
    return "".join(nfc(text).split()).translate(_AUTOCORRECTED).casefold()
