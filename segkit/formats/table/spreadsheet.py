"""Exports as tables: the user's own with the analyses added, or one row for each form."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Entry, Result, Status
from segkit.core.errors import SegkitError
from segkit.core.sources import Source
from segkit.formats.options import listed
from segkit.formats.reports import morpheme_rows
from segkit.formats.table import answers, records
from segkit.formats.table.headings import RECORD
from segkit.formats.table.own_table import OwnTable
from segkit.formats.table.records import Record
from segkit.formats.table.sheets import FORMULA_SIGNS, MAX_COLUMNS, MAX_ROWS
from segkit.formats.work import Shown, Work
from segkit.grammar.lexicon import Lexicon

Rows = list[list[str]]
_LINE_BREAKS = re.compile("[\t\n\r]")
_EXCEL_CELL = 2**15 - 1


def listing(shown: Shown, underlying: bool = False) -> bytes:
    """What `segkit segment` prints: a row for each form of the input, in order, and then any other words."""
    rows = [["word", "lemma", "features", "segmentation", "glosses", "confidence", "status"]]
    rows[0] += ["underlying"] * underlying
    lexicon = shown.lexicon if underlying else None
    sources = shown.work.sources
    forms = [(o.typed, shown.result(o, source)) for source in sources for o in source.occurrences]
    for typed, result in [*forms, *((result.entry.word, result) for result in shown.outside(sources))]:
        if shown.includes(result):
            entry, lines = result.entry, answers.lines(result.status, result.analyses, typed, plain=True)
            about = entry.lemma, ";".join(entry.features or ())
            rows.append([typed, *about, *lines, answers.confidence(result, 6), result.status])
            if lexicon:
                forms_of = (_underlying(lexicon, entry, analysis) for analysis in result.analyses)
                rows[-1].append(answers.ALTERNATIVES.join(forms_of))
    return _tsv(rows)


def _underlying(lexicon: Lexicon, entry: Entry, analysis: Analysis) -> str:
    """A form for each gloss of the gloss line. An analysis that was given in underlying forms has its own."""
    if analysis.given:
        return analysis.given.form
    forms = zip(analysis.morphs, lexicon.underlying(entry, analysis), strict=True)
    morphs = tuple(replace(morph, gloss=form or leipzig.ZERO) for morph, form in forms)
    return leipzig.lines(replace(analysis, morphs=morphs))[1]


def flat(shown: Shown, results: Sequence[Result], plain: bool = False) -> Rows:
    """A row for each entry."""
    spellings = {
        o.entry: o.typed for source in reversed(shown.work.sources) for o in reversed(source.occurrences)
    }
    heading = ["word", "lemma", "features", "class", "meaning", "count", "segmentation", "glosses"]
    rows = [[*heading, "confidence", "status", "note", records.heading()]]
    for result in results:
        entry = result.entry
        typed = spellings.get(entry.id, entry.word)
        record, meanings = Record.of(result, typed, plain), answers.VARIANTS.join(entry.meanings)
        about = entry.lemma, ";".join(entry.features or ()), entry.word_class, meanings, str(entry.count)
        said = record.segmentation, record.glosses, answers.confidence(result), result.status, result.note
        rows.append([typed, *about, *said, *records.encode([record])])
    return rows


def own_tables(work: Work) -> list[Source]:
    """The sources that can be given back in their own shape."""
    return [source for source in work.sources if source.layout and source.occurrences]


def sheets(shown: Shown, plain: bool = False) -> list[tuple[str, Rows]]:
    """Each of the user's tables, and then any words that are in none of them."""
    sources = [] if shown.options.flat else own_tables(shown.work)
    found = [
        (source.name.rpartition(".")[0] or source.name, OwnTable(shown, source, source.layout, plain).rows())
        for source in sources
        if source.layout
    ]
    if (rest := shown.outside(sources)) or not found:
        found.append(("Other words" if found else "Words", flat(shown, rest, plain)))
    return found


def _chosen(shown: Shown) -> Source | None:
    tables = [] if shown.options.flat else own_tables(shown.work)
    return tables[shown.options.table] if tables else None


def one_table(shown: Shown, plain: bool) -> Rows:
    """A text file holds one table: the chosen one of the user's own, or else a row for each entry."""
    if (source := _chosen(shown)) and source.layout:
        return OwnTable(shown, source, source.layout, plain).rows()
    return flat(shown, shown.results, plain)


def beyond_one_table(shown: Shown) -> str:
    rest = shown.outside([source]) if (source := _chosen(shown)) else []
    if not (source and rest):
        return ""
    return (
        f"This file holds the table {source.name} alone. Words that are not in it are left out: "
        f"{listed([result.entry.word for result in rest], 5)}. A workbook holds them all."
    )


def write_tsv(shown: Shown) -> bytes:
    """A cell that opens with a quotation mark is quoted, or a spreadsheet would read on to the next one."""

    def guarded(cell: str) -> str:
        return '"' + cell.replace('"', '""') + '"' if cell.lstrip().startswith('"') else _no_formula(cell)

    return _tsv([*map(guarded, row)] for row in one_table(shown, plain=True))


def _no_formula(cell: str) -> str:
    """A space keeps a spreadsheet from running `=ma` as a formula. An apostrophe would be a letter."""
    return " " + cell if cell.startswith((*FORMULA_SIGNS, "\t", "\r")) else cell


def _tsv(rows: Iterable[Sequence[str]]) -> bytes:
    lines = ("\t".join([_LINE_BREAKS.sub(" ", cell) for cell in row]) + "\n" for row in rows)
    return "".join(lines).encode()


def write_csv(shown: Shown) -> bytes:
    return "\ufeff".encode() + csv_bytes(one_table(shown, plain=False))  # Excel needs the mark to see UTF-8.


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(map(_no_formula, row) for row in rows)
    return file.getvalue().encode()


def write_xlsx(shown: Shown) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        looks: dict[str, dict[str, object]] = {
            "plain": {},
            "heading": {"bold": True, "bottom": 1},
            Status.APPROVED: {"font_color": "#1f6f4b"},
            Status.SUGGESTED: {"font_color": "#6b7478", "italic": True},
            Status.FLAGGED: {"font_color": "#b3501a", "bold": True},
        }
        formats = {name: book.add_format({"num_format": "@", **look}) for name, look in looks.items()}
        names: list[str] = []
        for title, rows in [*sheets(shown), ("Morphemes", morpheme_rows(shown))]:
            name = re.sub(r"[\[\]:*?/\\'\0-\x1f]", " ", title)[:26].strip() or "Words"
            names.append(f"{name} {len(names) + 1}" if name.casefold() in map(str.casefold, names) else name)
            _write_sheet(book.add_worksheet(names[-1]), rows, formats)
    return file.getvalue()


def _write_sheet(sheet: Any, rows: Rows, formats: Mapping[str, Any]) -> None:
    longest = max(len(cell) for row in rows for cell in row)
    if len(rows) > MAX_ROWS or len(rows[0]) > MAX_COLUMNS or longest > _EXCEL_CELL:
        raise SegkitError("The table has more cells, or a longer one, than Excel can hold. Export it as CSV.")
    headings = [at for at, row in enumerate(rows) if any(cell.startswith(RECORD) for cell in row)] or [0]
    first, plain = headings[0], formats["plain"]
    for at, column in enumerate(zip(*rows[first : first + 300], strict=True)):
        width = min(40, 3 + max(map(len, column)))
        sheet.set_column(at, at, width, plain, {"hidden": column[0].startswith(RECORD)})
    sheet.freeze_panes(first + 1 if len(headings) == 1 else 0, 0)
    statuses = {at for at, cell in enumerate(rows[first]) if "status" in cell}
    for r, row in enumerate(rows):
        usual = formats["heading"] if r in headings else plain
        for c, cell in enumerate(row):
            look = formats.get(cell, usual) if c in statuses else usual
            if cell.startswith("<r>") and cell.endswith("</r>"):  # The library would take it for markup.
                sheet.write_rich_string(r, c, cell[:1], plain, cell[1:], look)
            elif cell:
                sheet.write_string(r, c, cell, look)
