"""Which row of a table has the headings."""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import median_high

from segkit.core.sources import Role
from segkit.formats.options import Reading
from segkit.formats.table import headings
from segkit.formats.table.headings import is_label, is_tag
from segkit.formats.table.sheets import Sheet
from segkit.formats.table.survey import has_boundary, is_number, share

_SEARCHED = 30  # Rows that are not empty.
_SPOKEN = {Role.WORD, Role.HEADWORD, Role.SEGMENTATION, Role.SENTENCE}
Row = list[str]


def find(sheet: Sheet, reading: Reading) -> tuple[int | None, int]:
    """The index of the heading row, if there is one, and of the row at which the words begin."""
    places = list(islice((at for at, row in enumerate(sheet.cells) if any(row)), 200))
    if not places:
        raise reading.fault("it is empty.")
    rows = [sheet.cells[at] for at in places]
    usual = median_high(sum(map(bool, row)) for row in rows)
    searched = range(min(_SEARCHED, len(rows)))
    first = next((n for n in searched if not _is_title(rows[n], places[n] + 1 not in places, usual)), 0)
    full = next((n for n in searched[first:] if sum(map(bool, rows[n])) >= min(usual, 2)), first)
    scores = [_score(rows[n], rows[n + 1 : n + 21], n in (first, full)) for n in searched]
    if best := max(scores):
        at = scores.index(best)
        # Alone at the top of a list, `kata` may be a heading in Indonesian, or the first word.
        proposal, sure = places[at] + 1, usual > 1 or len(set(rows[at])) > 1 or headings.rank(rows[at][0]) < 5
    else:
        headed, sure = _differs_from_body(rows[full], rows[full + 1 :])
        proposal = places[full] + 1 if headed else 0
    answers = {0: "There are no headings"}
    answers |= {
        at + 1: f"Row {at + 1}: {' · '.join(filter(None, sheet.cells[at]))[:70]}" for at in places[:15]
    }
    number = reading.choose("header", "Which row has the headings?", answers, proposal, sure)
    if not 0 <= number <= len(sheet.cells):
        raise reading.fault(f"there is no row {number}.")
    return (number - 1, number) if number else (None, places[first])


def _is_title(row: Row, set_off: bool, usual: int) -> bool:
    """`set_off` is whether an empty row follows, and `usual` how many cells the rows tend to fill."""
    texts = [cell for cell in row if cell]
    if usual > 1 and (texts[0].startswith(("#", "sep=")) or texts[0].endswith(":")):
        return True
    return len(texts) == 1 and " " in texts[0] and (set_off or usual > 1)


def _score(row: Row, below: Sequence[Row], first: bool) -> int:
    """How surely the names in a row make it the headings. One name is enough only in the `first` row."""
    roles = [role for cell in row if (role := headings.role(cell))]
    if Role.RECORD in roles:
        return 1000
    # A label that is data has more of its kind below it.
    labels = [
        cell
        for at, cell in enumerate(row[:100])
        if is_label(cell) and share(is_tag, [other[at] for other in below if other[at]] or [cell]) < 0.5
    ]
    if any(cell not in labels and (cell.isdecimal() or re.search(r"\w;\w", cell)) for cell in row):
        return 0
    named = max(len(set(roles)), roles.count(Role.IGNORE)) + len(labels)
    if first and named == 1 == len(roles) and roles[0] in _SPOKEN:
        return 1
    if named < 2 or (not first and named < sum(map(bool, row)) / 3):
        return 0
    # The cap lets the first good row win over a later one that is a little better, as in stacked grids.
    return min(named, 4) + bool(_SPOKEN.intersection(roles))


def _differs_from_body(row: Row, below: Sequence[Row]) -> tuple[bool, bool]:
    """Whether a row of unknown words is unlike those below it, and whether that is certain."""
    columns = [(cell, values) for at, cell in enumerate(row) if (values := [r[at] for r in below if r[at]])]
    columns = [(cell, values) for cell, values in columns if cell or 2 * len(values) > len(below)]
    capitals = all(cell[0].isupper() for cell in row if cell)
    if any(has_boundary(cell) and share(has_boundary, values) > 0.5 for cell, values in columns[1:]):
        return False, True
    for kind in (is_number, is_tag):
        if tops := [cell for cell, values in columns if share(kind, values) >= 0.65]:
            if any(map(kind, tops)) or (not any(tops) and row[0] and len(columns) <= 3):
                return False, True
            return capitals or len(columns) != 3 or not row[0], capitals or len(columns) >= 3
    capitals = capitals and share(lambda v: v[0].isupper(), (v for _, vs in columns for v in vs)) < 0.5
    if len(columns) > 2 and any(map(headings.role, row)):
        return True, True
    if len(columns) < 2 or (len(columns) == 3 and not capitals and row[0]):
        return False, True
    return capitals or len(columns) > 2, capitals
