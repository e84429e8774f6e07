"""The rows of a table that are read, and the account of the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from segkit.core.sources import Role
from segkit.formats.collect import Collector
from segkit.formats.table import answers
from segkit.formats.table.added import WORDS
from segkit.formats.table.grids import Headings
from segkit.formats.table.proposal import Arrangement, letter
from segkit.formats.table.sheets import Sheet

_IDENTITY = (Role.LEMMA, Role.FEATURES, Role.WORD_GLOSS)
LEFT_OUT = "rows left out"
Row = list[str]
Numbered = tuple[int, Row]


class Table:
    """What tables of words and of sentences share: finding the rows to read, and accounting for the rest."""

    def __init__(self, sheet: Sheet, arranged: Arrangement, collector: Collector) -> None:
        self.sheet, self.arranged, self.collector, self.reading = (
            sheet,
            arranged,
            collector,
            collector.reading,
        )
        self.places = {role: at for at, role in reversed(list(enumerate(arranged.roles)))}
        self.statuses = [at for at in arranged.added if arranged.roles[at] is Role.STATUS][:1]
        self._records = set(arranged.columns(Role.RECORD))
        self.spoiled: set[tuple[int, int]] = set()
        self.headings = Headings(sheet.cells, arranged)
        widths = Counter(map(len, filter(any, sheet.rows[arranged.start :])))
        usual = (
            max(widths, key=widths.__getitem__, default=0)
            if arranged.header is None
            else len(sheet.rows[arranged.header])
        )
        self.width = max(
            [usual, *(at + 1 for at, role in enumerate(arranged.roles) if role is not Role.IGNORE)]
        )

    def cell(self, row: Row, role: Role) -> str:
        return row[self.places[role]] if role in self.places else ""

    def _typed(self, row: Sequence[str]) -> list[str]:
        """Its filled cells. A record is hidden, and stays behind when a row is cleared."""
        return [cell for at, cell in enumerate(row) if cell and at not in self._records]

    def leave_out(self, at: int, reason: str) -> None:
        self.collector.report(at + 1, reason, " ".join(self._typed(self.sheet.rows[at])))
        self.collector.account[LEFT_OUT] += 1

    def body(self) -> list[Numbered]:
        """The rows below the headings that have something in them, and are of the chosen language."""
        rows = [(at, row) for at, row in enumerate(self.sheet.cells) if self._typed(row)]
        self.collector.account["rows empty"] += len(self.sheet.cells) - len(rows)
        for at, _ in rows:
            if at < self.arranged.start and at not in self.headings.used:
                self.leave_out(at, "A title or note above the table.")
        rows = [(at, row) for at, row in rows if at >= self.arranged.start]
        languages = Counter(filter(None, (self.cell(row, Role.LANGUAGE) for _, row in rows)))
        if len(languages) < (2 if self.reading.options.language is None else 1):
            return rows
        answers = {name: f"{name} ({number:,} rows)" for name, number in languages.items()}
        question = "The table has several languages. Which one is to be read?"
        chosen = self.reading.pick("language", question, answers | {"all": "All of them together"}, None)
        kept = [
            (at, row) for at, row in rows if chosen == "all" or self.cell(row, Role.LANGUAGE) in (chosen, "")
        ]
        self.collector.account["rows of other languages"] += len(rows) - len(kept)
        return kept

    def sound(self, rows: Iterable[Numbered]) -> Iterator[Numbered]:
        """The rows that have the right number of cells, and text in them. The others are reported."""
        arranged = self.arranged
        needed = self.places.get(Role.FEATURES, -1) if arranged.header is None else -1
        for at, row in rows:
            if (typed := len(self.sheet.rows[at])) <= needed:
                self.leave_out(at, "It has no features.")
            elif typed > self.width and any(row[self.width :]):
                self.leave_out(at, f"It has {typed} columns where the others have {self.width}.")
            elif any(row[column] == answers.LEFT_OUT for column in self.statuses):
                self.leave_out(
                    at, f"Its status is “{answers.LEFT_OUT}”. Clear that cell once the row is mended."
                )
            elif not self.sheet.faults or self._survives_faults(at, row):
                yield at, row
        self.collector.account["rows of headings"] += len(self.headings.used)

    def _survives_faults(self, at: int, row: Row) -> bool:
        """Excel turns the gloss `1-2` into a date, and `=ka` into an error. Such a cell is read as empty."""
        for column, role in enumerate(self.arranged.roles):
            if role is not Role.IGNORE and (fault := self.sheet.faults.get((at, column))):
                place = f"{letter(column)}{at + 1}"
                message = f"Cell {place} is {fault} ({row[column]}). Format it as text and retype it."
                if role in _IDENTITY or self.arranged.columns(*WORDS) == [column]:
                    self.leave_out(at, message)
                    return False
                self.collector.report(at + 1, message, kept=True)
                row[column] = ""
                self.spoiled.add((at, column))
        return True
