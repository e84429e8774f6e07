"""The user's own table given back: rows and cells as typed, with columns of analysis added or filled in."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from segkit.core.analysis import Analysis
from segkit.core.entries import How, Result, Status
from segkit.core.sources import Layout, Occurrence, Role, Source
from segkit.formats.table import records
from segkit.formats.table.headings import RECORD
from segkit.formats.table.proposal import column_names
from segkit.formats.table.records import VARIANTS, Record
from segkit.formats.table.tables import slots
from segkit.formats.work import Shown

Row = list[str]


class _Column(NamedTuple):
    role: Role
    own: int | None  # Its place in the source, or None if it is added.
    words: int = 0  # For an added column, the place in the source of the words that it is about.


class OwnTable:
    def __init__(self, shown: Shown, source: Source, layout: Layout, plain: bool) -> None:
        self.shown, self.source, self.layout, self.plain = shown, source, layout, plain
        self.cells: dict[int, dict[int, list[Occurrence]]] = {}  # By row and column.
        for occurrence in source.occurrences:
            self.cells.setdefault(occurrence.row, {}).setdefault(occurrence.column, []).append(occurrence)
        self.columns = self._columns()
        self.roles = [column.role for column in self.columns]
        # For each column of words in the source: its place in the export, and the places of its analysis.
        self.slots = dict(zip(slots(layout.roles), slots(self.roles).items(), strict=True))

    def _columns(self) -> list[_Column]:
        """What is added goes on the far right, or, if there are several columns of words, beside each."""
        own = slots(self.layout.roles)
        unneeded = {
            Role.SEGMENTATION: self.layout.settings.get("divided"),  # The words have their boundaries.
            Role.GLOSSES: False,
            Role.CONFIDENCE: len(own) > 1,
            Role.STATUS: False,
            Role.NOTE: not any(self.shown.result(each).note for each in self.source.occurrences),
            Role.RECORD: False,
        }
        columns = [_Column(role, at) for at, role in enumerate(self.layout.roles)]
        for words, slot in reversed(own.items()):
            end = len(columns) if len(own) == 1 else max([words, *slot.values()]) + 1
            columns[end:end] = [_Column(r, None, words) for r in unneeded if not (unneeded[r] or r in slot)]
        return columns

    def rows(self) -> list[Row]:
        headings = self.layout.heading_rows
        first = headings[0] if headings else min(self.cells, default=0)
        left_out = {problem.line - 1 for problem in self.source.problems if not problem.kept}
        # Rows without an approved word can be dropped only where no other row depends on them.
        linked = {"shape", "fill_down"} & self.layout.settings.keys() or self.roles.count(Role.FEATURES) > 1
        found = []
        for at, typed in enumerate(self.source.rows):
            row = [typed[own] if own is not None and own < len(typed) else "" for _, own, _ in self.columns]
            if at == first and not headings:
                names = ["" if role is Role.IGNORE else role.value for role in self.roles]
                found.append(self._heading(names, first=True))
            included = [self._fill(row, column, cell) for column, cell in self.cells.get(at, {}).items()]
            if at in headings:
                row = self._heading(row, at == first)
            elif not included and at in left_out and at > first and len(self.slots) == 1:
                ((words, slot),) = self.slots.values()
                if row[words].strip() and not row[slot[Role.STATUS]]:
                    row[slot[Role.STATUS]] = records.LEFT_OUT
            if self.shown.options.guesses or linked or any(included) or (at <= first and not included):
                found.append(row)
        return found

    def _heading(self, row: Row, first: bool) -> Row:
        taken = {
            cell.strip().casefold() for cell, c in zip(row, self.columns, strict=True) if c.own is not None
        }
        for at, (role, own, words) in enumerate(self.columns):
            if role is Role.RECORD:
                row[at] = RECORD
            elif own is None:
                name = f"{row[self.slots[words][0]]} {role}".strip() if len(self.slots) > 1 else role.value
                row[at] = f"{name} (segkit)" if name in taken else name
        if first:
            names = column_names([cell.strip() for cell in row])
            row[self.roles.index(Role.RECORD)] = records.heading(self.layout.settings, names, self.roles)
        return row

    def _fill(self, row: Row, column: int, cell: Sequence[Occurrence]) -> bool:
        """Write what is known of the forms in one cell. Returns whether any of them is included."""
        words, slot = self.slots[column]
        results = [self.shown.result(occurrence) for occurrence in cell]
        if not any(map(self.shown.includes, results)):
            if Role.RECORD in self.layout.roles:  # An earlier export's guesses.
                for at in (at for role, at in slot.items() if role is not Role.NOTE):
                    row[at] = ""
            return False
        forms = slot.get(Role.SEGMENTATION, words)
        typed, said = (row[forms].strip(), row[slot[Role.GLOSSES]].strip()), row[slot[Role.STATUS]].strip()
        alone = len(cell) == 1
        if (
            alone
            and typed[0]
            and said
            and not records.is_status(said)
            and results[0].status is Status.SUGGESTED
        ):
            return True  # The user's own "draft" is not overwritten by a guess.
        saved = [
            self._record(occurrence, typed if alone else ("", ""), forms == words) for occurrence in cell
        ]
        between = self.layout.settings.get("variants", ",")[0] + " " if forms == words else VARIANTS
        if (form := between.join(record.segmentation for record in saved)) != typed[0]:
            row[forms] = form
        written = {
            Role.GLOSSES: _joined(record.glosses for record in saved),
            Role.CONFIDENCE: _joined(map(records.confidence, results)),
            Role.STATUS: _joined(record.status for record in saved),
            Role.RECORD: records.encode(saved),
        }
        # Repeats of one entry keep their own notes, until the user writes one in segkit.
        edited = any(r.entry.decision and r.entry.decision.how is not How.IMPORTED for r in results)
        if (notes := _joined(result.note for result in results)) and (edited or not row[slot[Role.NOTE]]):
            written[Role.NOTE] = notes
        for role, at in slot.items():
            row[at] = written.get(role, row[at])
        return True

    def _record(self, occurrence: Occurrence, typed: tuple[str, str], in_place: bool) -> Record:
        """`typed` are the row's form and gloss lines. With `in_place`, the form line is the word's cell."""
        result = self.shown.result(occurrence)
        included = self.shown.includes(result)
        analyses = self.shown.analyses(occurrence) if included else [Analysis.whole(result.entry.word)]
        form, gloss = records.lines(
            result, analyses[:1] if in_place else analyses, occurrence.typed, self.plain
        )
        if _stands(result, typed, analyses):
            form, gloss = typed
        elif typed[1] and not typed[0] and result.status is Status.SUGGESTED:
            gloss = typed[1]
        return Record.of(result, analyses, form, gloss)


def _stands(result: Result, typed: tuple[str, str], analyses: Sequence[Analysis]) -> bool:
    """Whether the user's own cells still say what the analyses are, and so can stay as typed."""
    decision = result.entry.decision
    if not typed[0] or not decision or decision.status is Status.SUGGESTED:
        return False
    return decision.how in (How.IMPORTED, How.SHEET) and records.analyses(result.entry, *typed) == list(
        analyses
    )


def _joined(parts: Iterable[str]) -> str:
    found = list(parts)
    return VARIANTS.join(found) if any(found) else ""
