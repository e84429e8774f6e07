"""What an exported table remembers, so that on import a correction can be told from an untouched guess.

The heading of the record column has the options that the table is read with. Each of its cells has what the
row said when it was exported, and the exact analyses, of which Leipzig notation does not show everything.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, How, Result, Status
from segkit.core.sources import Role
from segkit.formats import align
from segkit.formats.collect import imported
from segkit.formats.options import Reading, ReadOptions
from segkit.formats.table.headings import RECORD, STANDARD

ALTERNATIVES = " / "  # Between the analyses of one word.
VARIANTS = " | "  # Between what is said of each form, where a cell has several.
LEFT_OUT = "left out"  # The status of a row that was not imported.
_STATUSES = {
    **dict.fromkeys(
        ["approved", "ok", "yes", "checked", "done", "correct", "verified", "✓"], Status.APPROVED
    ),
    **dict.fromkeys(["suggested", "guess", "guessed"], Status.SUGGESTED),
    **dict.fromkeys(["flagged", "flag", "ask", "?"], Status.FLAGGED),
}


class Record(msgspec.Struct, frozen=True, array_like=True, gc=False):
    status: str
    segmentation: str
    glosses: str
    analyses: tuple[Analysis, ...]
    bare: bool  # Whether the features are unknown, which an empty cell cannot say.

    @property
    def word(self) -> str:
        return self.analyses[0].word if self.analyses else ""

    @classmethod
    def of(cls, result: Result, analyses: Sequence[Analysis], form: str, gloss: str) -> "Record":
        return cls(result.status, form, gloss, tuple(analyses), result.entry.features is None)


_RECORDS = msgspec.json.Decoder(list[Record])


def lines(result: Result, analyses: Sequence[Analysis], typed: str, plain: bool) -> tuple[str, str]:
    """The segmentation and glosses cells. With `plain`, a guess has only surface pieces and hyphens."""
    found = [leipzig.lines(each, typed, plain and result.status is Status.SUGGESTED) for each in analyses]
    if len(found) == 1:
        return found[0]
    glosses = [gloss or leipzig.NO_GLOSS for _, gloss in found] if any(gloss for _, gloss in found) else []
    return ALTERNATIVES.join(form for form, _ in found), ALTERNATIVES.join(glosses)


def confidence(result: Result, digits: int = 3) -> str:
    return "" if result.confidence is None else f"{result.confidence:.{digits}f}"


def encode(records: Sequence[Record]) -> str:
    return msgspec.json.encode(records).decode()


def decode(cell: str) -> list[Record]:
    try:
        return _RECORDS.decode(cell) if cell else []
    except msgspec.DecodeError:
        return []


def standard_role(name: str) -> Role:
    """The role of an export's column, unless its options say otherwise. CLDF calls the word `Form`."""
    if name.startswith(RECORD):
        return Role.RECORD
    return Role.WORD if name == "Form" else STANDARD.get(name.casefold(), Role.IGNORE)


def heading(settings: Mapping[str, Any], names: Sequence[str], roles: Sequence[Role]) -> str:
    columns = {name: role for name, role in zip(names, roles, strict=True) if role is not standard_role(name)}
    options = {**settings, "columns": columns} if columns else settings
    return f"{RECORD} {msgspec.json.encode(options).decode()}" if options else RECORD


def restore_options(cells: Sequence[str], reading: Reading) -> dict[str, Role] | None:
    """If these are an export's headings, take up its options and return its columns' roles."""
    found = [cell.removeprefix(RECORD).strip() for cell in cells if cell.startswith(RECORD)]
    if not found:
        return None
    try:
        recorded = msgspec.json.decode(max(found, key=len) or "{}", type=ReadOptions)
    except msgspec.DecodeError:
        raise reading.fault(
            f"the heading “{RECORD}” was changed. Restore it from the exported file."
        ) from None
    plain = {
        "skip": (),
        "variants": "",
        "brackets": False,
        "divided": False,
        "affixes": False,
        "fill_down": False,
    }
    settings = {name: plain.get(name) if value is None else value for name, value in asdict(recorded).items()}
    reading.options = replace(
        reading.options, **{n: v for n, v in settings.items() if getattr(reading.options, n) is None}
    )
    return recorded.columns


def is_status(text: str) -> bool:
    return text.casefold().rstrip(".") in _STATUSES


def decide(
    entry: Entry, form: str, gloss: str, said: str, note: str, record: Record | None
) -> Decision | None:
    """What a row's segmentation, glosses, status and note cells amount to."""
    status = _STATUSES.get(said.casefold().rstrip("."))
    if said and status is None:  # Whatever "draft" or "todo" may mean, it is no approval.
        status, note = Status.SUGGESTED, f"{note} (Status in the file: {said})".strip()
    if not form:
        flagged = status is Status.FLAGGED
        return (
            Decision(Status.FLAGGED if flagged else Status.SUGGESTED, note=note) if flagged or note else None
        )
    if record is None:
        return imported(analyses(entry, form, gloss), status or Status.APPROVED, note)
    before = _STATUSES.get(record.status, Status.SUGGESTED)
    changed_status = status is not None and status is not before
    if (form, gloss) == (record.segmentation, record.glosses):
        if not record.analyses or any(analysis.word != entry.word for analysis in record.analyses):
            # The word was respelled and its analysis was not, so that is out of date.
            return (
                None if before is Status.SUGGESTED else imported(analyses(entry, form, gloss), before, note)
            )
        if status and changed_status:
            return Decision(status, record.analyses, How.SHEET, note, exported=record.analyses)
        return Decision(before, record.analyses, note=note)
    found = analyses(entry, form, gloss)
    if gloss == record.glosses and len(found) == 1 and found[0].unaligned:
        found = [_keeping_glosses(analysis, record) for analysis in analyses(entry, form, "")]
    return replace(
        imported(found, status if status and changed_status else Status.APPROVED, note),
        how=How.SHEET,
        exported=record.analyses,
    )


def _keeping_glosses(analysis: Analysis, record: Record) -> Analysis:
    """New cuts beside the old glosses: the morphs that are still there keep theirs."""
    old = {morph.spans: morph for each in record.analyses[:1] for morph in each.morphs}
    return replace(
        analysis,
        morphs=tuple(replace(m, gloss=old[m.spans].gloss) if m.spans in old else m for m in analysis.morphs),
    )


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
