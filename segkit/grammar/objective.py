"""The description length of a set of divided words, by which rival analyses are judged.

    cost = the letters of each morpheme's one underlying form, less those that its lemma spells
         + for each sound change, its name, its contexts, and which of the sites in them it affects

So a letter is best stored once, and a change that recurs in one context is cheap. If it costs less, the
affixes are instead `listed` shape by shape, and chosen by inflection class. Costs are in nats.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from math import log
from typing import NamedTuple

from segkit.grammar.alternations import columns
from segkit.grammar.sounds import Letters, Sites

Outcomes = dict[str, int]  # The sites at which something shows as each letter, or as "".
Alternation = tuple[str, ...]  # What shows at one place in a morpheme: the commonest, and then the others.
_ENTRY = log(8)  # For having a form at all, and saying where it ends.


class Spelled(NamedTuple):
    """One morpheme: the cost of its steady letters, and the places at which its shapes differ."""

    cost: float
    varying: tuple[tuple[Alternation, Outcomes, bool], ...]  # With whether the lemma spells that letter.


class Verdict(NamedTuple):
    cost: float
    underlying: dict[Alternation, str]  # The letter behind each alternation, or "" if it is inserted.
    pooled: dict[Alternation, Outcomes]


def in_order(shapes: Iterable[Letters]) -> tuple[Letters, ...]:
    return tuple(sorted(shapes, key=lambda shape: (-len(shape), shape)))


def alternation(counts: Mapping[str, int]) -> Alternation:
    commonest = max(sorted(counts), key=counts.__getitem__)
    return commonest, *sorted(counts.keys() - {commonest})


def spelled(sites: Sites, shapes: Mapping[Letters, int], lemma: Letters = ()) -> Spelled:
    """`shapes` has the gaps at which each shape begins."""
    ordered = in_order(shapes)
    free = _in_lemma(ordered, lemma)
    starts, varying = [shapes[shape] for shape in ordered], []
    cost = _ENTRY * bool(ordered[0])
    for at, column in enumerate(columns(ordered)):
        if len(set(column)) > 1:
            outcomes: Outcomes = defaultdict(int)
            for letter, start in zip(column, starts, strict=True):
                outcomes[letter] |= start << bool(letter)
            varying.append(
                (alternation({x: where.bit_count() for x, where in outcomes.items()}), outcomes, at in free)
            )
        elif at not in free:
            cost += sites.spelling[column[0]]
        starts = [start << 2 * bool(letter) for letter, start in zip(column, starts, strict=True)]
    return Spelled(cost, tuple(varying))


@lru_cache(maxsize=1 << 12)
def _in_lemma(shapes: tuple[Letters, ...], lemma: Letters) -> frozenset[int]:
    """The columns of the longest stretch that a shape shares with the lemma, if that is no accident."""
    matches = [SequenceMatcher(None, shape, lemma).find_longest_match() for shape in shapes]
    best = max(range(len(shapes)), key=lambda at: matches[at].size)
    first, _, size = matches[best]
    filled = [at for at, column in enumerate(columns(shapes)) if column[best]]
    return frozenset(filled[first : first + size] if size > 2 or shapes[best] == lemma else ())


def listed(sites: Sites, paradigms: Iterable[Mapping[Hashable, tuple[Hashable, Letters]]]) -> float:
    """The cost of affixes if every shape is stored, and each lemma's inflection class chooses among them.

    A paradigm has the morpheme and its shape at each place. It joins the first class that it agrees with.
    """
    classes: list[dict[Hashable, tuple[Hashable, Letters]]] = []
    members: Counter[int] = Counter()
    for paradigm in paradigms:
        agreeing = (n for n, c in enumerate(classes) if all(c.get(k, v) == v for k, v in paradigm.items()))
        if (number := next(agreeing, len(classes))) == len(classes):
            classes.append({})
        classes[number].update(paradigm)
        members[number] += 1
    shapes = dict.fromkeys(shape for each in classes for shape in each.values())
    rivals = Counter(morpheme for morpheme, _ in shapes)
    return (
        sum(_ENTRY * bool(shape) + sum(map(sites.spelling.__getitem__, shape)) for _, shape in shapes)
        + sum(_ENTRY + sum(log(rivals[morpheme]) for morpheme, _ in each.values()) for each in classes)
        + sum(size * log(members.total() / size) for size in members.values())
    )


def rough(sites: Sites, morphemes: Iterable[Spelled]) -> float:
    """A quick estimate of the cost, which charges each pair of alternating letters alike."""
    cost, pairs = 0.0, set[frozenset[str]]()
    for morpheme in morphemes:
        cost += morpheme.cost
        for (commonest, *others), _, free in morpheme.varying:
            cost += sites.any_letter * (not free)
            pairs.update(frozenset((commonest, other)) for other in others)
    return cost + 3 * sites.any_letter * len(pairs)


def judge(sites: Sites, morphemes: Iterable[Spelled], cuts: int, earlier: Verdict | None = None) -> Verdict:
    """The cost under the best underlying letters, which are chosen one alternation at a time.

    The choices of an `earlier` verdict stand for the alternations that have not changed since.
    """
    cost, unsteady = 0.0, 0
    pooled: dict[Alternation, Outcomes] = {}
    stored: dict[Alternation, int] = defaultdict(int)
    for morpheme in morphemes:
        cost += morpheme.cost
        for name, outcomes, free in morpheme.varying:
            pool = pooled.setdefault(name, defaultdict(int))
            stored[name] += not free
            for letter, where in outcomes.items():
                pool[letter] |= where
                unsteady |= where

    def changing(letter: str, behind: frozenset[Alternation]) -> float:
        """The cost of storing `letter` for these alternations, and of its changes in them."""
        if (letter, behind) not in known:
            known[letter, behind] = _changes(sites, letter, [pooled[n] for n in behind], unsteady, cuts)
            known[letter, behind] += sites.any_letter * bool(letter) * sum(stored[name] for name in behind)
        return known[letter, behind]

    known: dict[tuple[str, frozenset[Alternation]], float] = {}
    kept, before = (earlier.underlying, earlier.pooled) if earlier else ({}, {})
    chosen = {name: kept.get(name, name[0] or name[1]) for name in sorted(pooled)}
    names = [name for name in chosen if pooled[name] != before.get(name)]
    groups: dict[str, frozenset[Alternation]] = defaultdict(frozenset)
    for name, letter in chosen.items():
        groups[letter] |= {name}
    settled = False
    while not settled:
        settled = True
        for name in names:
            groups[old := chosen[name]] -= {name}
            extra = {x: changing(x, groups[x] | {name}) - changing(x, groups[x]) for x in sorted(name)}
            if extra[best := min(extra, key=extra.__getitem__)] < extra[old] - 1e-9:
                chosen[name], settled = best, False
            groups[chosen[name]] |= {name}
    return Verdict(cost + sum(changing(letter, behind) for letter, behind in groups.items()), chosen, pooled)


def _changes(sites: Sites, letter: str, behind: list[Outcomes], unsteady: int, cuts: int) -> float:
    shown: Outcomes = defaultdict(int)
    possible = sites.letters[letter] & ~unsteady if letter else sites.gaps
    for outcomes in behind:
        for surface, where in outcomes.items():
            shown[surface] |= where
            possible |= where
    cost = 0.0
    for surface in sorted(shown.keys() - {letter}):
        cost += sites.naming(letter, surface) + sites.account(shown[surface], possible, cuts).cost
        possible &= ~shown[surface]
    return cost
