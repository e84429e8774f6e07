"""What the headings of a paradigm table say about the forms below them."""

import re
from collections.abc import Iterator, Sequence

from segkit.core.letters import nfc
from segkit.core.sources import Role
from segkit.formats.options import Shape
from segkit.formats.table import cells, headings
from segkit.formats.table.added import WORDS
from segkit.formats.table.headings import is_label, is_tag
from segkit.formats.table.proposal import Arrangement

Row = list[str]


class Headings:
    """The headings in force, as a table is read from the top down."""

    def __init__(self, rows: Sequence[Row], arranged: Arrangement) -> None:
        self.rows, self.arranged = rows, arranged
        self.columns = arranged.columns(Role.WORD)
        self.labels: dict[int, tuple[str, ...]] = {}  # The features of each column's forms.
        self.lemmas: dict[int, str] = {}  # Or their lemma.
        self.lemma = ""  # Of the present grid.
        self.lowest: list[int] = []  # The last heading row of each grid.
        self.used: set[int] = set()  # All rows that are headings or name a grid.
        if arranged.header is not None:
            self._take(arranged.header)

    def passing(self, body: Sequence[tuple[int, Row]]) -> Iterator[tuple[int, Row]]:
        """The rows of forms. A heading or a title among them takes effect when it is reached."""
        if self.arranged.shape is Shape.FORMS or self.arranged.header is None:
            yield from body
            return
        columns, grids = self.arranged.columns(*WORDS), self.arranged.shape is Shape.GRIDS
        first = [self.rows[self.arranged.header][at] for at in columns]

        def is_heading(row: Row) -> bool:
            own = [row[at] for at in columns]
            return (own == first and (grids or row == self.rows[self.lowest[0]])) or (
                grids and sum(map(bool, own)) > 1 and all(map(is_label, filter(None, own)))
            )

        marked = {at for at, row in body if is_heading(row)}
        for at, row in body:
            title = _title(row) if grids else ""
            if at in marked and at + 1 not in marked:
                self._take(at)
            elif at in marked or (title and at + 1 in marked):
                self.used.add(at)  # The heading below it will read it.
            elif title and not is_tag(title) and not any(row[column] for column in columns):
                self.lemma = nfc(title)
                self.used.add(at)
            else:
                yield at, row

    def _take(self, header: int) -> None:
        self.lowest.append(header)
        self.used.add(header)
        if self.arranged.shape is Shape.COLUMNS:
            self.lemmas = {at: nfc(self.rows[header][at]) for at in self.columns}
        elif self.arranged.shape in (Shape.LEXEMES, Shape.GRIDS) and self.columns:
            top = self._take_labels(header)
            if self.arranged.shape is Shape.GRIDS:
                self._take_names(top, header)

    def _take_labels(self, header: int) -> int:
        """Read a heading row and those that stand over it. Returns the first of them."""
        self.labels = {at: cells.tags(self.rows[header][at]) for at in self.columns}
        top = header
        while top and (upper := [self.rows[top - 1][at] for at in self.columns if self.rows[top - 1][at]]):
            ambiguous = len(set(self.labels.values())) < len(self.columns)  # SG PL SG PL
            if not (all(map(is_label, upper)) or (ambiguous and len(set(upper)) > 1)):
                break
            top, spanning = top - 1, ""
            self.used.add(top)
            for at in self.columns:  # A label over several columns is in the first of them.
                spanning = self.rows[top][at] or spanning
                self.labels[at] = (*cells.tags(spanning), *self.labels[at])
        return top

    def _take_names(self, top: int, header: int) -> None:
        """A grid's corner and title give its lemma, or features of all its forms."""
        sides = [*range(self.columns[0]), *self.arranged.columns(Role.FEATURES)]
        corners = (
            cell for row in self.rows[top : header + 1] for cell in map(row.__getitem__, sides) if cell
        )
        names = [
            next((cell for cell in corners if not headings.role(cell) and not re.search(r"[/\\]", cell)), "")
        ]
        title = _title(self.rows[top - 1]) if top else ""
        if title and (not names[0] or is_label(names[0]) or is_label(title)):
            names.append(title)
            self.used.add(top - 1)
        shared = [tag for name in names if is_label(name) for tag in cells.tags(name)]
        self.labels = {at: (*shared, *labels) for at, labels in self.labels.items()}
        lemma = next((nfc(name) for name in names if name and not is_label(name)), "")
        named_above = any(at in self.used and not any(self.rows[at + 1]) for at in [top - 2] if at >= 0)
        self.lemma = lemma or (self.lemma if shared or named_above else "")


def _title(row: Row) -> str:
    """The text of a row that has only one."""
    texts = set(row) - {""}
    return texts.pop() if len(texts) == 1 else ""
