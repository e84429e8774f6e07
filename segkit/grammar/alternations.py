"""A morpheme's shapes, set letter under letter."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from segkit.core.letters import is_vowel
from segkit.grammar.sounds import Letters, likeness

Column = tuple[str, ...]  # Each shape's letter at one place, or "" where it has none.
Alternation = tuple[str, ...]  # What shows at one such place: the commonest, and then the others.
_SWAP = (2.1, 1.2, 0.4)  # By likeness, where a missing letter counts 1.


def in_order(shapes: Iterable[Letters]) -> tuple[Letters, ...]:
    return tuple(sorted(shapes, key=lambda shape: (-len(shape), shape)))


def alternation(counts: Mapping[str, int]) -> Alternation:
    commonest = max(sorted(counts), key=counts.__getitem__)
    return commonest, *sorted(counts.keys() - {commonest})


@lru_cache(maxsize=1 << 14)
def columns(shapes: tuple[Letters, ...]) -> tuple[Column, ...]:
    """Each shape in turn is set under those before it, with the fewest differences.

    >>> columns((tuple("burun"), tuple("burn")))
    (('b', 'b'), ('u', 'u'), ('r', 'r'), ('u', ''), ('n', 'n'))
    """
    if len(shapes) == 1:
        return tuple((letter,) for letter in shapes[0])
    return _joined(columns(shapes[:-1]), shapes[-1], ("",) * (len(shapes) - 1))


def _joined(above: Sequence[Column], shape: Letters, blank: Column) -> tuple[Column, ...]:
    Way = tuple[float, tuple[Column, ...]]
    row: list[Way] = [(at, tuple((*blank, letter) for letter in shape[:at])) for at in range(len(shape) + 1)]
    for column in above:
        letters = {letter for letter in column if letter}
        lacking, skip = (*column, ""), 0.5 if "" in column else 1.0
        earlier, row = row, [(row[0][0] + skip, (*row[0][1], lacking))]
        for at, letter in enumerate(shape):
            swap = 0.0 if letter in letters else _SWAP[max(likeness(letter, other) for other in letters)]
            ways = (
                (earlier[at + 1], skip, lacking),
                (row[at], 1.0, (*blank, letter)),
                (earlier[at], swap, (*column, letter)),
            )
            (cost, done), step, new = min(ways, key=lambda way: way[0][0] + way[1])
            row.append((cost + step, (*done, new)))
    return row[-1][1]


def related(first: Letters, second: Letters) -> bool:
    """Whether sound changes could well relate two shapes: half of their places are alike.

    Two consonants count only beside some letter that the shapes share.

    >>> pairs = [("de", "te"), ("a", "e"), ("burun", "burn"), ("r", "z"), ("go", "went")]
    >>> [related(tuple(a), tuple(b)) for a, b in pairs]
    [True, True, True, False, False]
    """
    found = columns(tuple(sorted([first, second], key=len, reverse=True)))
    alike = [likeness(*column) for column in found if all(column)]
    return 0 < len(found) <= sum(alike) and (2 in alike or all(map(is_vowel, first + second)))
