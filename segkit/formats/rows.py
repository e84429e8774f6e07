"""Tables with a row for each form."""

import csv
import io

from msgspec.structs import replace
from python_calamine import CalamineError, CalamineWorkbook

from segkit import leipzig
from segkit.entries import Decision, Entry, Status
from segkit.errors import SegkitError
from segkit.features import split_bundle
from segkit.formats.options import ReadOptions
from segkit.graphemes import nfc
from segkit.sources import Dataset, Occurrence, Problem, Source


def _cells(data: bytes, name: str, options: ReadOptions) -> list[tuple[str, ...]]:
    try:
        if data.startswith(b"PK"):
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheet = book.get_sheet_by_name(options.sheet or book.sheet_names[0])
            return [tuple(map(str, row)) for row in sheet.to_python()]
        text = data.decode(options.encoding or "utf-8-sig")
    except (CalamineError, UnicodeError):
        raise SegkitError(f"“{name}” is damaged, or is not a table or a word list.") from None
    if name.lower().endswith(".csv"):
        return [tuple(row) for row in csv.reader(io.StringIO(text))]
    return [tuple(line.split("\t")) for line in text.replace("\r", "").split("\n")]


def read_table(data: bytes, name: str, options: ReadOptions) -> Dataset:
    rows = _cells(data, name, options) or [()]
    head = [cell.strip().lower() for cell in rows[0]]
    start = int("word" in head)
    if not start:
        head = [["word"], ["word", "count"], ["lemma", "word", "features"]][min(len(head), 3) - 1]
    entries: dict[str, Entry] = {}
    occurrences, problems = [], []
    for at in range(start, len(rows)):
        cells = dict(zip(head, map(str.strip, rows[at]), strict=False))
        if not cells.get("word") or len(rows[at]) > len(head):
            if any(rows[at]):
                problems.append(Problem(at + 1, "The line has no word, or too many columns."))
            continue
        word, lemma = nfc(cells["word"]), nfc(cells.get("lemma", ""))
        decision = None
        if form := cells.get("segmentation"):
            try:
                analyses = tuple(
                    leipzig.parse(word, f, cells.get("glosses", ""), lemma) for f in form.split(", ")
                )
                decision = Decision(Status(cells.get("status") or "approved"), analyses)
            except leipzig.NotationError as error:
                problems.append(Problem(at + 1, str(error), kept=True))
        features = split_bundle(cells.get("features", "")) if "features" in head else None
        count = int(cells["count"]) if cells.get("count", "").isdecimal() else 1
        entry = Entry(word, lemma, features, count=count, decision=decision)
        if old := entries.get(entry.key):
            entry = replace(old, count=old.count + count)
        entries[entry.key] = entry
        occurrences.append(Occurrence(entry.id, cells["word"], at, head.index("word")))
    if not entries:
        raise SegkitError(f"“{name}” has no words.")
    source = Source(name, "table", tuple(occurrences), tuple(rows), problems=tuple(problems))
    return Dataset(tuple(entries.values()), source)
