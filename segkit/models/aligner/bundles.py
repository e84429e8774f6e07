"""What a file's feature bundles show before any word is aligned."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from segkit.core.features import names_singular
from segkit.models.aligner.records import Array
from segkit.models.shared.plan import Cell, Tags, Unit

_RARELY = 0.15
_MOST_WORDS, _MOST_TAGS = 4000, 150  # of one class, from which lengths are estimated
_UNKNOWN = 0.5  # letters


class Bundles:
    def __init__(self, cells: Sequence[Cell], lengths: Array, lemmas: Array) -> None:
        """Each word comes with its length, less that of its spelled lemma, and its lemma's number."""
        counts = Counter(cells)
        self.full = _are_full(counts)
        self._sizes = Counter[tuple[str, str | None]]()
        for (name, tags), count in counts.items():
            self._sizes.update({(name, tag): count for tag in (None, *tags)})
        self._added: dict[tuple[str, str], float] = {}
        classes: dict[str, list[int]] = defaultdict(list)
        for word in np.argsort(lemmas, kind="stable").tolist() if self.full else ():
            classes[cells[word][0]].append(word)
        for name, words in classes.items():
            some = words[:_MOST_WORDS]
            self._measure(name, [cells[word][1] for word in some], lengths[some], lemmas[some])

    def share(self, name: str, tags: Tags) -> float:
        """The share of a class's words that have the rarest of `tags`."""
        return min((self._sizes[name, tag] for tag in tags), default=0) / max(self._sizes[name, None], 1)

    def is_weightless(self, unit: Unit) -> bool:
        """Whether its words are no longer than those with any rival value, as with most unmarked ones."""
        return bool(unit.tags) and self.adds(unit) < 0.1

    def is_heavy(self, unit: Unit) -> bool:
        """Whether it adds a letter or more to its words, so that it must show somewhere."""
        return self.adds(unit) >= 1

    def adds(self, unit: Unit) -> float:
        return sum(self._added.get((unit.word_class, tag), _UNKNOWN) for tag in unit.tags)

    def _measure(self, name: str, bundles: list[Tags], lengths: Array, lemmas: Array) -> None:
        """Regress the words' lengths on their tags."""
        tags = sorted({tag for bundle in bundles for tag in bundle}, key=lambda t: (-self._sizes[name, t], t))
        tags = tags[:_MOST_TAGS]
        rows = {bundle: [tag in bundle for tag in tags] for bundle in set(bundles)}
        table = _centred(np.column_stack([[rows[bundle] for bundle in bundles], lengths]), lemmas)
        added = dict(zip(tags, _least_squares(table[:, :-1], table[:, -1]).tolist(), strict=True))
        # A plural may be no longer than its singular (Finnish ihmis-i-ssä, ihmise-ssä), and is still marked.
        if singulars := [tag for tag in tags if names_singular([tag]) and added[tag] < _UNKNOWN]:
            added |= {tag: max(added[tag], _UNKNOWN) for tag in tags if tag.upper() == "PL"}
            added |= dict.fromkeys(singulars, 0.0)
        self._added |= {(name, tag): letters for tag, letters in added.items()}


def _centred(table: Array, lemmas: Array) -> Array:
    """Take off most of each paradigm's mean, so that long stems are not taken for long affixes."""
    table = table - table.mean(0)
    _, paradigm, sizes = np.unique(lemmas, return_inverse=True, return_counts=True)
    sums = np.zeros((len(sizes), table.shape[1]))
    np.add.at(sums, paradigm, table)
    return table - (sums * ((1 - 1 / np.sqrt(1 + 4 * sizes)) / sizes)[:, None])[paradigm]


def _least_squares(having: Array, lengths: Array) -> Array:
    """No weight is negative, and a small toll on each brings the least of a category down to 0."""
    products, pull = having.T @ having, having.T @ lengths - 0.002 * len(lengths)
    weights = np.zeros(len(pull))
    for _ in range(300):
        before = weights.copy()
        for tag in range(len(weights)):
            step = (pull[tag] - products[tag] @ weights) / (products[tag, tag] + 1e-9)
            weights[tag] = max(weights[tag] + step, 0)
        if np.allclose(weights, before, atol=1e-4):
            break
    return weights


def _are_full(cells: Counter[Cell]) -> bool:
    """Whether bundles name every category (`N;NOM;SG`), rather than only what has an affix (`PL`).

    They do if they carry a part of speech and are seldom empty, if nearly every word has a value of some
    category, or if they spell out a noun's singular, as the heading `obl.sg` beside a bare headword does.
    """
    classed = sum(count for (name, tags), count in cells.items() if name and tags)
    bare = sum(count for (_, tags), count in cells.items() if not tags)
    singular = sum(count for (_, tags), count in cells.items() if len(tags) > 1 and names_singular(tags))
    if singular >= _RARELY * (cells.total() - bare) > 0:
        return True
    return (2 * classed > cells.total() - bare and bare < _RARELY * cells.total()) or _has_category(cells)


def _has_category(cells: Counter[Cell]) -> bool:
    sizes: Counter[int] = Counter()
    having: dict[str, set[Cell]] = defaultdict(set)
    for cell, count in cells.items():
        sizes[len(cell[1])] += count
        for tag in cell[1]:
            having[tag].add(cell)
    if any(size and count >= 0.9 * cells.total() for size, count in sizes.items()):
        return True
    common = sorted(having, key=lambda tag: (-sum(cells[cell] for cell in having[tag]), tag))[:12]
    for size in (1, 2, 3):
        for values in combinations(common, size):
            covered = set().union(*(having[tag] for tag in values))
            exclusive = len(covered) == sum(len(having[tag]) for tag in values)
            if exclusive and sum(cells[cell] for cell in covered) >= 0.9 * cells.total():
                return True
    return False
