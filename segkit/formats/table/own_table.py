"""The user's own table given back: every cell as typed, with segkit's columns beside them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from segkit.core.entries import Result, Status
from segkit.core.sources import Layout, Occurrence, Role, Source
from segkit.formats.table import added, answers, records
from segkit.formats.table.answers import VARIANTS
from segkit.formats.table.headings import RECORD
from segkit.formats.table.proposal import column_names
from segkit.formats.table.records import Record
from segkit.formats.table.sheets import cell_at
from segkit.formats.work import Shown

Row = list[str]


class _Place(NamedTuple):
    """A column of the export."""

    role: Role
    source: int | None  # Its place in the source, or None if it is new.
    words: int | None = None  # If segkit writes in it: the place in the source of the words that it is about.


class OwnTable:
    def __init__(self, shown: Shown, source: Source, layout: Layout, plain: bool) -> None:
        self.shown, self.source, self.layout, self.plain = shown, source, layout, plain
        self.cells: dict[int, dict[int, list[Occurrence]]] = {}  # By row and column.
        self.own_notes: dict[str, set[str]] = {}
        for occurrence in source.occurrences:
            self.cells.setdefault(occurrence.row, {}).setdefault(occurrence.column, []).append(occurrence)
            if occurrence.decision and occurrence.decision.note:
                self.own_notes.setdefault(occurrence.entry, set()).update(
                    occurrence.decision.note.split(" / ")
                )
        self.slots = added.slots(layout.roles, layout.added)
        self.columns = self._columns()
        self.places: dict[int, dict[Role, int]] = {words: {} for words in self.slots}
        for at, (role, _, words) in enumerate(self.columns):
            if words is not None:
                self.places[words][role] = at

    def _note(self, occurrence: Occurrence, result: Result) -> str:
        """Nothing if the user's own cells say it all."""
        own = self.own_notes.get(occurrence.entry, ())
        return result.note if any(part not in own for part in result.note.split(" / ")) else ""

    def _columns(self) -> list[_Place]:
        """What is new goes on the far right, or, if there are several columns of words, beside each."""
        layout, several = self.layout, len(self.slots) > 1
        noted = {
            o.column for o in self.source.occurrences if self._note(o, self.shown.result(o, self.source))
        }
        body = [row for at, row in enumerate(self.source.rows) if at not in layout.heading_rows]
        ours: dict[int, int] = {}
        new: dict[int, list[_Place]] = {}
        for words, slot in self.slots.items():
            # An empty column under one of segkit's headings is there to be filled.
            empty = {r: at for r, at in slot.own.items() if not any(cell_at(row, at) for row in body)}
            present = {role: at for role, at in (empty | slot.added).items() if role in added.ADDED}
            ours |= dict.fromkeys(present.values(), words)
            unneeded = {Role.CONFIDENCE: several, Role.NOTE: words not in noted}
            end = max([words, *slot.own.values(), *slot.added.values()]) if several else len(layout.roles) - 1
            new[end] = [
                _Place(r, None, words) for r in added.ADDED if r not in present and not unneeded.get(r)
            ]
        columns = []
        for at, role in enumerate(layout.roles):
            if role is not Role.RECORD and (at in ours or at not in layout.added):
                columns.append(_Place(role, at, ours.get(at)))
            columns += new.get(at, [])
        return columns

    def rows(self) -> list[Row]:
        headings = self.layout.heading_rows
        first = headings[0] if headings else min(self.cells, default=0)
        left_out = {problem.line - 1 for problem in self.source.problems if not problem.kept}
        # Rows without an approved word can be dropped only where no other row depends on them.
        linked = {"shape", "fill_down"} & self.layout.settings.keys() or self.layout.roles.count(
            Role.FEATURES
        ) > 1
        found: list[tuple[Row, list[str]]] = []
        top, whole = 0, True
        for at, typed in enumerate(self.source.rows):
            row = [typed[c] if c is not None and c < len(typed) else "" for _, c, _ in self.columns]
            top = len(found) if at == first else top
            if at == first and not headings:
                names = ["" if c.role is Role.IGNORE or c.words is not None else c.role for c in self.columns]
                found.append((self._heading(names), [RECORD]))
            saved = [
                r for column, cell in self.cells.get(at, {}).items() for r in self._fill(row, column, cell)
            ]
            if at in headings:
                found.append((self._heading(row), [RECORD]))
                continue
            if at not in self.cells and at in left_out and at > first and len(self.slots) == 1:
                ((words, places),) = self.places.items()
                if cell_at(typed, words) and not row[places[Role.STATUS]]:
                    row[places[Role.STATUS]] = answers.LEFT_OUT
            if self.shown.options.guesses or linked or saved or (at <= first and at not in self.cells):
                found.append((row, records.encode(saved)))
            else:
                whole = False
        width = max(len(cells) for _, cells in found)
        found[top] = found[top][0], [self._recorded(found[top][0], whole), *[RECORD] * (width - 1)]
        return [[*row, *cells, *[""] * (width - len(cells))] for row, cells in found]

    def _heading(self, row: Row) -> Row:
        own = {c.source: cell.strip() for cell, c in zip(row, self.columns, strict=True) if c.words is None}
        taken = {name.casefold() for name in own.values()}
        for at, (role, source, words) in enumerate(self.columns):
            if words is not None:
                name = f"{own[words]} {role}".strip() if len(self.slots) > 1 else role.value
                if source is None or row[at].strip().casefold() not in (name.casefold(), role.value):
                    row[at] = name + added.BESIDE * (name.casefold() in taken)
        return row

    def _recorded(self, heading: Row, whole: bool) -> str:
        """Among several columns of words, one with a heading is known by the columns named after it."""
        own = [
            (cell.strip(), c.role) for cell, c in zip(heading, self.columns, strict=True) if c.words is None
        ]
        names = column_names([cell for cell, _ in own])
        roles = {
            name: role
            for name, (cell, role) in zip(names, own, strict=True)
            if role is not Role.WORD or name != cell or len(self.slots) == 1
        }
        return records.heading(self.layout.settings | {"version": self.source.version}, roles, whole)

    def _fill(self, row: Row, column: int, cell: Sequence[Occurrence]) -> list[Record]:
        """Write what is known of the forms in one cell, if any of them is included."""
        places, results = (
            self.places[column],
            [self.shown.result(occurrence, self.source) for occurrence in cell],
        )
        draft = row[places[Role.STATUS]].strip() and all(r.status is Status.SUGGESTED for r in results)
        if draft or not any(map(self.shown.includes, results)):
            return []
        saved = []
        for occurrence, result in zip(cell, results, strict=True):
            shown = result if self.shown.includes(result) else Result(replace(result.entry, decision=None))
            record = Record.of(shown, occurrence.typed, self.plain)
            filed = records.digest(occurrence.decision)
            saved.append(replace(record, note=self._note(occurrence, result), filed=filed))
        written = {
            Role.SEGMENTATION: _joined(record.segmentation for record in saved),
            Role.GLOSSES: _joined(record.glosses for record in saved),
            Role.CONFIDENCE: _joined(map(answers.confidence, results)),
            Role.STATUS: _joined(record.status for record in saved),
            Role.NOTE: _joined(record.note for record in saved),
        }
        for role, at in places.items():
            row[at] = written[role]
        return saved


def _joined(parts: Iterable[str]) -> str:
    found = list(parts)
    return VARIANTS.join(found) if any(found) else ""
