"""What kind of thing each column of a table holds, judged from a sample of its rows."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from difflib import SequenceMatcher
from itertools import pairwise

from segkit.core import leipzig
from segkit.formats.table.headings import is_label, is_tag

DASHES = frozenset(["-", "--", "–", "—", "_"])
NO_VALUE = DASHES | {"", "NONE", "NA", "N/A", "n/a", "none"}


def share(test: Callable[[str], object], values: Iterable[str]) -> float:
    passed = [bool(test(value)) for value in values]
    return sum(passed) / max(1, len(passed))


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,\s]*(e\+?\d+)?", text, re.IGNORECASE))


def has_boundary(text: str) -> bool:
    return len(leipzig.split(text.strip("-="))) > 1 or "<" in text


def is_glossed(text: str) -> bool:
    """Whether it has both a translation and a category label, as `house-PL` has."""
    tags = [is_tag(part) for part in re.split(r"[-=~.<> ]", text) if part]
    return (
        any(tags) and not all(tags) and bool(re.search("[-=~.<]", text)) and not re.search(r"[(\[{/]", text)
    )


class Survey:
    def __init__(self, rows: Sequence[list[str]], heading: list[str]) -> None:
        self.heading = heading
        spread = [row for row in [*rows[:400], *rows[400 :: max(1, len(rows) // 1000)]] if any(row)]
        labels = [(at, cell) for at, cell in enumerate(heading) if is_label(cell)]
        self.rows = [row for row in spread if len(labels) < 2 or any(row[at] != cell for at, cell in labels)]
        self.stacked = len(self.rows) < len(spread)  # The headings recur.
        self.values = [[row[at][:200] for row in self.rows if row[at]] for at in range(len(heading))]

    def only(self, columns: Sequence[int]) -> "Survey":
        part = copy(self)
        part.heading, part.values = [self.heading[at] for at in columns], [self.values[at] for at in columns]
        part.rows = [[row[at] for at in columns] for row in self.rows]
        return part

    def share(self, at: int, test: Callable[[str], object]) -> float:
        values = self.values[at]
        return share(test, values[:: 1 + len(values) // 200])

    def repeats(self, at: int) -> bool:
        return 2 * len(set(self.values[at])) <= len(self.values[at])

    def tagged(self, at: int) -> bool:
        """Whether the column holds features. Codes such as TG100 are none."""
        if self.share(at, lambda value: re.search(r"\d\d", value) and ";" not in value) > 0.5:
            return False
        bundles = any(";" in value for value in self.values[at])
        return self.share(at, is_label) >= 0.6 or (
            self.share(at, is_tag) >= 0.8 and (self.repeats(at) or bundles)
        )

    def wordy(self, at: int) -> bool:
        return bool(self.values[at]) and self.share(at, lambda value: is_number(value) or is_tag(value)) < 0.5

    def glossed(self, at: int) -> bool:
        return self.share(at, is_glossed) >= 0.3

    def counts(self, at: int) -> bool:
        """Whether the column holds numbers that do not just number the rows."""
        top = self.values[at][:9]
        return self.share(at, is_number) >= 0.65 and (len(top) < 4 or top != list("123456789")[: len(top)])

    def pairs(self, first: int, second: int) -> list[tuple[str, str]]:
        return [(row[first], row[second]) for row in self.rows if row[first] and row[second]]

    def alike(self, first: int, second: int) -> bool:
        """Whether two columns hold forms of the same lexemes."""
        return _alike(self.pairs(first, second))

    def alike_down(self, at: int) -> bool:
        """Whether a column holds the forms of one lexeme, or of one after another."""
        return _alike(list(pairwise(self.values[at])))

    def divides(self, first: int, second: int) -> bool:
        """Whether the second column repeats the first with boundaries put in."""
        pairs = self.pairs(first, second)
        same = [word != divided for word, divided in pairs if word == re.sub(r"[-=~<>+|]", "", divided)]
        return any(same) and len(same) >= 0.7 * len(pairs)

    def tells_apart(self, at: int, words: int, others: Sequence[int]) -> bool:
        """Whether a column of a few short values separates forms that the `others` leave together."""
        values = set(self.values[at])
        if (
            len(values) > 30
            or not self.repeats(at)
            or any(len(value) > 15 or " " in value for value in values)
        ):
            return False
        seen: dict[tuple[str, ...], list[str]] = {}
        firsts = [(seen.setdefault(tuple(row[c] for c in others), row), row) for row in self.rows]
        return sum(a[words] != b[words] and a[at] != b[at] for a, b in firsts) >= max(2, len(firsts) / 20)


def _alike(pairs: Sequence[tuple[str, str]]) -> bool:
    def close(first: str, second: str) -> bool:
        shared = SequenceMatcher(None, first[:40].lower(), second[:40].lower()).find_longest_match().size
        return shared >= max(2, min(len(first), len(second), 10) / 2)

    some = pairs[:: 1 + len(pairs) // 40]
    return bool(some) and sum(close(*pair) for pair in some) >= len(some) / 2
