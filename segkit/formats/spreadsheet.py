"""Exports as tables: the user's own with the analyses added, or one row for each form."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from segkit import leipzig
from segkit.analysis import Analysis
from segkit.entries import Entry, How, Result, Status
from segkit.errors import SegkitError
from segkit.formats import records
from segkit.formats.headings import RECORD
from segkit.formats.proposal import column_names
from segkit.formats.records import ALTERNATIVES, VARIANTS, Record
from segkit.formats.reports import morpheme_rows
from segkit.formats.sheets import MAX_ROWS
from segkit.formats.tables import slots
from segkit.formats.work import Shown, Work
from segkit.sources import Layout, Occurrence, Role, Source

Rows = list[list[str]]
_LINE_BREAKS = re.compile("[\t\n\r]")
_EXCEL_CELL = 2**15 - 1


def _lines(result: Result, analyses: Sequence[Analysis], typed: str, plain: bool) -> tuple[str, str]:
    """With `plain`, a guess is surface pieces and hyphens only, which is what programs expect."""
    found = [leipzig.lines(each, typed, plain and result.status is Status.SUGGESTED) for each in analyses]
    if len(found) == 1:
        return found[0]
    glosses = [gloss or leipzig.NO_GLOSS for _, gloss in found] if any(gloss for _, gloss in found) else []
    return ALTERNATIVES.join(form for form, _ in found), ALTERNATIVES.join(glosses)


def _confidence(result: Result, digits: int = 3) -> str:
    return "" if result.confidence is None else f"{result.confidence:.{digits}f}"


def _record(result: Result, analyses: Sequence[Analysis], form: str, gloss: str) -> Record:
    return Record(result.status, form, gloss, tuple(analyses), result.entry.features is None)


def listing(shown: Shown) -> bytes:
    """What `segkit segment` prints: a row for each form of the input, in order."""
    rows = [["word", "lemma", "features", "segmentation", "glosses", "confidence", "status"]]
    for occurrence in (occurrence for source in shown.work.sources for occurrence in source.occurrences):
        result = shown.result(occurrence)
        if shown.includes(result):
            entry, lines = (
                result.entry,
                _lines(result, shown.analyses(occurrence), occurrence.typed, plain=True),
            )
            features = ";".join(entry.features or ())
            rows.append(
                [occurrence.typed, entry.lemma, features, *lines, _confidence(result, 6), result.status]
            )
    return _tsv(rows)


def flat(shown: Shown, results: Sequence[Result], plain: bool = False) -> Rows:
    """A row for each entry."""
    spellings = {
        o.entry: o.typed for source in reversed(shown.work.sources) for o in reversed(source.occurrences)
    }
    heading = ["word", "lemma", "features", "class", "meaning", "count", "segmentation", "glosses"]
    rows = [[*heading, "confidence", "status", "note", RECORD]]
    for result in results:
        entry = result.entry
        typed = spellings.get(entry.id, entry.word)
        lines = _lines(result, result.analyses, typed, plain)
        about = entry.lemma, ";".join(entry.features or ()), entry.word_class, entry.meaning, str(entry.count)
        record = records.encode([_record(result, result.analyses, *lines)])
        rows.append([typed, *about, *lines, _confidence(result), result.status, result.note, record])
    return rows


class _OwnTable:
    """A source's rows, with columns of analysis added. Those that it has already are filled in."""

    def __init__(self, shown: Shown, source: Source, layout: Layout, plain: bool) -> None:
        self.shown, self.source, self.layout, self.plain = shown, source, layout, plain
        self.cells: dict[int, dict[int, list[Occurrence]]] = {}
        for occurrence in source.occurrences:
            self.cells.setdefault(occurrence.row, {}).setdefault(occurrence.column, []).append(occurrence)
        own = slots(layout.roles)
        notes = any(shown.result(occurrence).note for occurrence in source.occurrences)
        wanted = [Role.SEGMENTATION, Role.GLOSSES, *[Role.CONFIDENCE] * (len(own) == 1), Role.STATUS]
        wanted += [*[Role.NOTE] * notes, Role.RECORD]
        # Each column of the export: its place in the source or None, its role, and its column of words.
        self.columns: list[tuple[int | None, Role, int]] = [
            (at, role, at) for at, role in enumerate(layout.roles)
        ]
        for word, slot in reversed(own.items()):
            present = {*slot, *[Role.SEGMENTATION] * bool(layout.settings.get("divided"))}
            end = len(self.columns) if len(own) == 1 else max([word, *slot.values()]) + 1
            self.columns[end:end] = [(None, role, word) for role in wanted if role not in present]
        self.roles = [role for _, role, _ in self.columns]
        self.slots = dict(zip(own, slots(self.roles).items(), strict=True))

    def rows(self) -> Rows:
        layout, shown = self.layout, self.shown
        first = layout.heading_rows[0] if layout.heading_rows else min(self.cells, default=0)
        left_out = {problem.line - 1 for problem in self.source.problems if not problem.kept}
        # Other shapes would fall apart without some of their rows.
        separable = (
            not {"shape", "fill_down"} & layout.settings.keys() and self.roles.count(Role.FEATURES) < 2
        )
        found = []
        for at, typed in enumerate(self.source.rows):
            row = [typed[c] if c is not None and c < len(typed) else "" for c, _, _ in self.columns]
            if at == first and not layout.heading_rows:
                found.append(
                    self._heading(["" if r is Role.IGNORE else r.value for r in self.roles], first=True)
                )
            included = [self._fill(row, column, cell) for column, cell in self.cells.get(at, {}).items()]
            if at in layout.heading_rows:
                row = self._heading(row, at == first)
            elif not included and at in left_out and at > first and len(self.slots) == 1:
                ((word, slot),) = self.slots.values()
                row[slot[Role.STATUS]] = row[slot[Role.STATUS]] or records.LEFT_OUT * bool(row[word].strip())
            if shown.options.guesses or not separable or any(included) or (at <= first and not included):
                found.append(row)
        return found

    def _heading(self, row: list[str], first: bool) -> list[str]:
        taken = {row[at].strip().casefold() for at, (own, _, _) in enumerate(self.columns) if own is not None}
        for at, (own, role, word) in enumerate(self.columns):
            if role is Role.RECORD:
                row[at] = RECORD
            elif own is None:
                name = f"{row[self.slots[word][0]]} {role}".strip() if len(self.slots) > 1 else role.value
                row[at] = f"{name} (segkit)" if name in taken else name
        if first:
            names = column_names([cell.strip() for cell in row])
            row[self.roles.index(Role.RECORD)] = records.heading(self.layout.settings, names, self.roles)
        return row

    def _fill(self, row: list[str], column: int, cell: Sequence[Occurrence]) -> bool:
        """Write what is known of the forms in one cell. Returns whether any of them is included."""
        word, slot = self.slots[column]
        results = [self.shown.result(occurrence) for occurrence in cell]
        if not any(map(self.shown.includes, results)):
            for role, at in slot.items() if Role.RECORD in self.layout.roles else ():
                row[at] = row[at] if role is Role.NOTE else ""
            return False
        in_place = Role.SEGMENTATION not in slot  # The words are typed with their boundaries.
        form_at = word if in_place else slot[Role.SEGMENTATION]
        typed = row[form_at].strip(), row[slot[Role.GLOSSES]].strip()
        saved = []
        for occurrence, result in zip(cell, results, strict=True):
            analyses = self.shown.analyses(occurrence)
            if not self.shown.includes(result):
                analyses = [Analysis.whole(result.entry.word)]
            lines = _lines(result, analyses[: 1 if in_place else None], occurrence.typed, self.plain)
            if len(cell) == 1 and _stands(result.entry, typed, analyses):
                lines = typed
            elif len(cell) == 1 and typed[1] and not typed[0] and result.status is Status.SUGGESTED:
                lines = lines[0], typed[1]
            saved.append(_record(result, analyses, *lines))
        between = self.layout.settings.get("variants", ",")[0] + " " if in_place else VARIANTS
        note = row[slot[Role.NOTE]] if Role.NOTE in slot else ""
        own_note = note and all(not r.note or (r.entry.decision and r.note == note.strip()) for r in results)
        written = {
            Role.GLOSSES: VARIANTS.join(record.glosses for record in saved) * any(r.glosses for r in saved),
            Role.CONFIDENCE: VARIANTS.join(map(_confidence, results)),
            Role.STATUS: VARIANTS.join(record.status for record in saved),
            Role.NOTE: note
            if own_note
            else VARIANTS.join(r.note for r in results) * any(r.note for r in results),
            Role.RECORD: records.encode(saved),
        }
        if (form := between.join(record.segmentation for record in saved)) != typed[0]:
            row[form_at] = form
        for role, at in slot.items():
            row[at] = written.get(role, row[at])
        return True


def _stands(entry: Entry, typed: tuple[str, str], analyses: Sequence[Analysis]) -> bool:
    """Whether the user's own cells still say what the entry's analyses are, and so can stay as typed."""
    theirs = typed[0] and entry.decision and entry.decision.how in (How.IMPORTED, How.SHEET)
    return (
        bool(theirs)
        and entry.status is not Status.SUGGESTED
        and records.analyses(entry, *typed) == list(analyses)
    )


def own_tables(work: Work) -> list[Source]:
    """The sources that can be given back in their own shape."""
    return [source for source in work.sources if source.layout and source.occurrences]


def sheets(shown: Shown, plain: bool = False) -> list[tuple[str, Rows]]:
    """Each of the user's tables, and then any words that are in none of them."""
    sources = [] if shown.options.flat else own_tables(shown.work)
    found = [
        (source.name.rpartition(".")[0] or source.name, _OwnTable(shown, source, source.layout, plain).rows())
        for source in sources
        if source.layout
    ]
    if (rest := shown.outside(sources)) or not found:
        found.append(("Other words" if found else "Words", flat(shown, rest, plain)))
    return found


def one_table(shown: Shown, plain: bool) -> Rows:
    """A text file holds one table, so work that needs several is given a row for each form."""
    sources = own_tables(shown.work)
    if len(sources) == 1 and not shown.outside(sources):
        return sheets(shown, plain)[0][1]
    return flat(shown, shown.results, plain)


def write_tsv(shown: Shown) -> bytes:
    return _tsv(one_table(shown, plain=True))


def _tsv(rows: Iterable[Sequence[str]]) -> bytes:
    lines = ("\t".join([_LINE_BREAKS.sub(" ", cell) for cell in row]) + "\n" for row in rows)
    return "".join(lines).encode()


def write_csv(shown: Shown) -> bytes:
    return "\ufeff".encode() + csv_bytes(one_table(shown, plain=False))  # Excel needs the mark to see UTF-8.


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """A space keeps a spreadsheet from running `=ma` as a formula. An apostrophe would be a letter."""
    file = io.StringIO()
    starts = ("=", "+", "-", "@", "\t", "\r")
    csv.writer(file).writerows(
        [" " + cell if cell.startswith(starts) else cell for cell in row] for row in rows
    )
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
    if len(rows) > MAX_ROWS or any(len(cell) > _EXCEL_CELL for row in rows for cell in row):
        raise SegkitError("The table has more rows, or a longer cell, than Excel can hold. Export it as CSV.")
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
