"""Workbooks, delimited text and lists, as rows of text."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from segkit.core.errors import SegkitError
from segkit.formats.files import decode, open_archive
from segkit.formats.options import Reading
from segkit.formats.table import headings

Row = tuple[str, ...]
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2**20, 2**14, 20_000_000  # Rows and columns are as in Excel.
DELIMITERS = {
    "\t": "Tabs",
    ",": "Commas",
    ";": "Semicolons",
    "|": "Bars",
    " ": "Spaces",
    "": "Nothing: one column",
}
FORMULA_SIGNS = ("=", "+", "-", "@")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_BLANKS = " \t\n\r\x0b\x0c\xa0\u2002\u2003\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


@dataclass
class Sheet:
    rows: list[Row]  # As typed. Those of a text file differ in length.
    name: str = ""
    faults: dict[tuple[int, int], str] = field(default_factory=dict)  # Cells that are dates or errors.
    others: list["Sheet"] = field(default_factory=list)  # The further tables of an exported workbook.

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @cached_property
    def cells(self) -> list[list[str]]:
        """Trimmed, and all of one length."""
        padding = [""] * self.width
        return [[cell.strip(_BLANKS) for cell in row] + padding[len(row) :] for row in self.rows]


def cell_at(row: Sequence[str], at: int) -> str:
    """Trimmed, and empty past the end of a short row."""
    return row[at].strip(_BLANKS) if at < len(row) else ""


def load(data: bytes, reading: Reading) -> Sheet:
    if not data.startswith((b"PK\3\4", OLD_EXCEL)):
        return _delimited(decode(data, reading), reading)
    if data.startswith(b"PK"):
        archive = open_archive(data, reading)
        names = archive.namelist()
        if "word/document.xml" in names or "index.rdf" in names:
            raise reading.fault(
                "it is a text document. Copy its words and paste them, or save it as plain text."
            )
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(names):
            tables = [
                n for n in names if n.lower().endswith((".csv", ".tsv")) and not n.startswith("__MACOSX")
            ]
            cldf = [
                name
                for name in tables
                if name.rpartition("/")[2] in ("forms.csv", "wordforms.csv", "examples.csv")
            ]
            if not tables:
                raise reading.fault("the archive holds no table. Unpack it, and give one of its files.")
            name = _pick(reading, {n: 2 if n.endswith("forms.csv") else int(n in cldf) for n in tables})
            return Sheet(_delimited(decode(archive.read(name), reading), reading).rows, name)
    return _workbook(data, reading)


def _pick(reading: Reading, promise: Mapping[str, int]) -> str:
    """The sheet to read. It takes no question if just one of them looks like words."""
    ranked = sorted(promise, key=lambda name: -promise[name])
    if len(ranked) == 1 and reading.options.sheet is None:
        return ranked[0]
    first, second = [*(promise[name] for name in ranked), 0][:2]
    sure = second < min(first, 2)
    return reading.pick("sheet", "Which sheet holds the words?", {n: n for n in promise}, ranked[0], sure)


@contextmanager
def _guarded(reading: Reading) -> Iterator[None]:
    try:
        yield
    except (SegkitError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A Rust panic is no Exception.
        raise reading.fault(
            "this workbook is damaged, too large or locked with a password. Open it and save a plain copy."
        ) from None


def _workbook(data: bytes, reading: Reading) -> Sheet:
    with _guarded(reading):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        merges = b"opendocument" not in data[:200]  # The library does not give those of an ods file.
        sheets, promise, exported = {}, {}, []
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
            if sheet.end:
                _check_size(sheet.end[0] + 1, sheet.end[1] + 1, reading)
                first = [[str(cell) for cell in row] for row in sheet.to_python(nrows=30)]
                visible = about.visible == SheetVisibleEnum.Visible
                sheets[about.name], promise[about.name] = sheet, visible * headings.promise(about.name, first)
                exported += [about.name] * headings.has_added_columns(first)
        if not sheets:
            raise reading.fault("the workbook is empty.")
        ours = "Morphemes" in sheets or max(promise.values()) == headings.EXPORTED
        if len(exported) < 2 or not ours or reading.options.sheet is not None:
            return _sheet(sheets[_pick(reading, promise)], merges)
        found = [_sheet(sheets[name], merges) for name in exported]
        found[0].others = found[1:]
        return found[0]


def _sheet(sheet: CalamineSheet, merges: bool) -> Sheet:
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    merged = (sheet.merged_cell_ranges or []) if merges else []
    rows = [[cell if isinstance(cell, str) else _text(cell) for cell in row] for row in values]
    faults = {
        (r, c): "an error" if isinstance(cell, CellError) else "a date or time"
        for r, row in enumerate(values)
        for c, cell in enumerate(row)
        if not isinstance(cell, (str, float, int))
    }
    for (top, left), (bottom, right) in merged:
        # A merged cell counts in every place that it covers, unless it is a title with the row to itself.
        if top < len(rows) and left < len(rows[0]) and (bottom > top or sum(map(bool, rows[top])) > 1):
            for covered in rows[top : bottom + 1]:
                covered[left : right + 1] = [rows[top][left]] * len(covered[left : right + 1])
    return Sheet(list(map(tuple, rows)), sheet.name, faults)


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Person 3 is saved as 3.0.
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_size(height: int, width: int, reading: Reading) -> None:
    sizes = {
        "rows": (height, MAX_ROWS),
        "columns": (width, MAX_COLUMNS),
        "cells": (height * width, MAX_CELLS),
    }
    for noun, (size, limit) in sizes.items():
        if size > limit:
            raise reading.fault(f"it has {size:,} {noun}, and the limit is {limit:,}.")


def sample(text: str) -> list[str]:
    """The first lines that have something on them."""
    return [line for line in text[:200_000].split("\n")[:400] if line.strip()]


def delimiter_of(lines: Sequence[str], name: str) -> str:
    """What separates the columns: the character that most evenly divides the lines."""
    if lines and (told := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE)):
        return told[1]
    named = [d for d in "\t,;|" if lines and sum(bool(headings.role(c)) for c in lines[0].split(d)) > 1]
    if len(named) == 1:
        return named[0]
    tabbed = sum("\t" in line for line in lines)
    if tabbed and (2 * tabbed >= len(lines) or name.lower().endswith(".tsv")):
        return "\t"

    def evenness(delimiter: str) -> float:
        unquoted = (re.sub(r'"[^"]*"', "", line) for line in lines)
        widths = Counter(line.count(delimiter) for line in unquoted)
        return max((number for width, number in widths.items() if width), default=0) / max(1, len(lines))

    spaced = [line.split() for line in lines]
    for test in (lambda p: len(p) == 2 and p[1].isdecimal(), lambda p: len(p) == 3 and headings.is_tag(p[2])):
        if (
            lines
            and sum(map(test, spaced)) >= 0.9 * len(lines)
            and not any("," in parts[0] for parts in spaced)
        ):
            return " "
    best = max(named or ",;|", key=evenness)
    if name.lower().endswith(".csv"):
        return best if named or evenness(best) >= 0.3 else ","
    return best if named or evenness(best) >= 0.8 else "\t" if tabbed else ""


def _tabbed(line: str) -> list[str]:
    """Without what only guards a cell: a space before a formula's sign, or quotes around doubled quotes."""
    cells = line.split("\t")
    if '""' in line:
        cells = [c[1:-1].replace('""', '"') if '""' in c[1:-1] and _QUOTED.fullmatch(c) else c for c in cells]
    return [c[1:] if c[:1] == " " and c[1:2] in FORMULA_SIGNS else c for c in cells] if " " in line else cells


def _delimited(text: str, reading: Reading) -> Sheet:
    _check_size(text.count("\n"), 1, reading)
    lines = sample(text)
    proposal = delimiter_of(lines, reading.name)
    delimiter = reading.choose("delimiter", "What separates the columns?", DELIMITERS, proposal)
    if len(delimiter) > 1 or delimiter in ('"', "\n", "\r"):
        raise reading.fault("the delimiter must be one character, and no quotation mark.")
    # In TSV a quotation mark is a letter, unless every cell is quoted.
    quoted = all("\t" in line and not _QUOTED.sub("", line).strip("\t") for line in lines)
    if (delimiter == "\t" and not quoted) or delimiter in ("", " "):
        splitters: dict[str, Callable[[str], list[str]]] = {"": lambda line: [line], " ": str.split}
        split = splitters.get(delimiter, _tabbed)
        rows = [tuple(split(line)) for line in text.removesuffix("\n").split("\n")]
    else:
        rows = []
        try:
            for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True):
                rows.append(tuple(row))
        except csv.Error:
            raise reading.fault(
                f"row {len(rows) + 1} has an unclosed quotation mark, or a cell that is far too long."
            ) from None
    sheet = Sheet(rows)
    _check_size(len(rows), sheet.width, reading)
    return sheet
