"""The sound changes behind some morphemes' shapes, and so which of two alternating letters is underlying.

The shortest account wins: each change costs its name, its contexts, and which of the sites in them it
affects. So `rat`, `rad-a` has an underlying d if other stems keep a t throughout. Costs are in nats.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from segkit.grammar.alternations import Alternation, alternation, columns, in_order
from segkit.grammar.sounds import Condition, Letters, Sites

Outcomes = dict[str, int]  # The sites at which something shows as each letter, or as "".
_FAITH = 8.0  # The cost of a letter becoming another before a vowel, where sounds are best kept apart.


class Change(NamedTuple):
    """A letter that shows as another, in `affected` places. Either may be "", for none."""

    underlying: str
    surface: str
    contexts: tuple[
        tuple[Condition, ...], ...
    ]  # Where it mostly happens: in any one, with all its conditions.
    affected: int


class Changes(NamedTuple):
    underlying: Mapping[Alternation, str] = {}  # The letter behind each alternation, or "" if it is inserted.
    rules: tuple[Change, ...] = ()


def explain(sites: Sites, morphemes: Iterable[Mapping[Letters, int]], cuts: int) -> Changes:
    """A morpheme is its shapes, with the gaps at which they begin. `cuts` are those between morphs."""
    pooled: dict[Alternation, Outcomes] = defaultdict(lambda: defaultdict(int))
    stored: dict[Alternation, int] = defaultdict(int)
    unsteady = 0
    for outcomes in (each for shapes in morphemes for each in _varying(shapes)):
        stored[name := alternation({letter: where.bit_count() for letter, where in outcomes.items()})] += 1
        for letter, where in outcomes.items():
            pooled[name][letter] |= where
            unsteady |= where

    def rules(letter: str, behind: frozenset[Alternation]) -> Iterator[tuple[float, Change]]:
        shown: Outcomes = defaultdict(int)
        possible = sites.letters[letter] & ~unsteady if letter else sites.gaps
        for surface, where in (each for name in behind for each in pooled[name].items()):
            shown[surface] |= where
            possible |= where
        for surface in sorted(shown.keys() - {letter}):
            account = sites.account(shown[surface], possible, cuts)
            yield (
                sites.naming(letter, surface)
                + account.cost
                + _FAITH * bool(letter and surface) * sites.before_vowels(shown[surface]),
                Change(letter, surface, account.contexts, shown[surface].bit_count()),
            )
            possible &= ~shown[surface]

    @cache
    def cost(letter: str, behind: frozenset[Alternation]) -> float:
        spelling = sites.any_letter * bool(letter)
        return spelling * sum(stored[name] for name in behind) + sum(
            price for price, _ in rules(letter, behind)
        )

    chosen = {name: name[0] or name[1] for name in sorted(pooled)}
    groups: dict[str, frozenset[Alternation]] = defaultdict(frozenset)
    for name, letter in chosen.items():
        groups[letter] |= {name}
    settled = False
    while not settled:
        settled = True
        for name, old in chosen.items():
            groups[old] -= {name}
            extra = {x: cost(x, groups[x] | {name}) - cost(x, groups[x]) for x in sorted(name)}
            if extra[best := min(extra, key=extra.__getitem__)] < extra[old] - 1e-9:
                chosen[name], settled = best, False
            groups[chosen[name]] |= {name}
    found = (change for letter, behind in sorted(groups.items()) for _, change in rules(letter, behind))
    return Changes(chosen, tuple(sorted(found, key=lambda change: -change.affected)))


def _varying(shapes: Mapping[Letters, int]) -> Iterator[Outcomes]:
    ordered = in_order(shapes)
    starts = [shapes[shape] for shape in ordered]
    for column in columns(ordered):
        if len(set(column)) > 1:
            outcomes: Outcomes = defaultdict(int)
            for letter, start in zip(column, starts, strict=True):
                outcomes[letter] |= start << bool(letter)
            yield outcomes
        starts = [start << 2 * bool(letter) for letter, start in zip(column, starts, strict=True)]
