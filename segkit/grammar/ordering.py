"""The order in which a word class's morphemes stand around the stem, read off the current analyses."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import networkx as nx

from segkit.grammar.inventory import STEM, WORD, Inventory

MOST_MORPHEMES = 40
BOX = "\x1f"  # Joins the labels of morphemes that are drawn as one.
# A rare order is more often a wrong cut than a fact, and one wrong arrow can push a whole slot outwards.
_FIRM_SHARE = 0.02


@dataclass(frozen=True)
class Arrow:
    """`first` stands left of `second` in `support` words, and right of it in `against`."""

    first: str
    second: str
    support: int
    against: int
    firm: bool  # Common enough to decide the slots.
    closes_cycle: bool  # Stronger arrows, taken together, give the opposite order.
    implied: bool  # It follows from other arrows.

    @property
    def conflict(self) -> bool:
        return self.closes_cycle or self.against > _FIRM_SHARE * self.support


@dataclass(frozen=True)
class Ordering:
    words: dict[str, int]  # For each label shown, the words that have it.
    slots: dict[str, int]  # 0 is the stem, and prefixes are negative.
    arrows: list[Arrow]
    left_out: int  # Morphemes too rare to be shown.

    def boxed(self, arrows: list[Arrow]) -> "Ordering":
        """With just `arrows`, and the morphemes of a slot that have the same arrows joined as one."""
        boxes: dict[object, list[str]] = {}
        for label in self.words:
            before = frozenset((a.first, a.conflict) for a in arrows if a.second == label)
            after = frozenset((a.second, a.conflict) for a in arrows if a.first == label)
            boxes.setdefault((label == STEM, self.slots[label], before, after), []).append(label)
        names = {label: BOX.join(labels) for labels in boxes.values() for label in labels}
        joined: dict[tuple[str, str], Arrow] = {}
        for arrow in arrows:
            first, second = names[arrow.first], names[arrow.second]
            other = joined.get((first, second)) or replace(
                arrow, first=first, second=second, support=0, against=0
            )
            support, against = other.support + arrow.support, other.against + arrow.against
            joined[first, second] = replace(other, support=support, against=against)
        words = {names[labels[0]]: sum(self.words[label] for label in labels) for labels in boxes.values()}
        return Ordering(
            words, {names[label]: n for label, n in self.slots.items()}, [*joined.values()], self.left_out
        )

    def columns(self) -> list[tuple[int, list[str]]]:
        """Each slot, left to right, with its labels, commonest first."""
        return [
            (n, [label for label in self.words if self.slots[label] == n])
            for n in sorted({*self.slots.values()})
        ]


def ordering(inventory: Inventory, group: str, most: int = MOST_MORPHEMES) -> Ordering:
    """The order of the `most` commonest morphemes of the word class `group`."""
    patterns = [(sequences, len(members)) for sequences, members in _patterns(inventory, group)]
    counts: Counter[str] = Counter()
    for sequences, size in patterns:
        counts.update({label: size for labels in sequences for label in labels})
    affixes = sorted(counts.keys() - {STEM}, key=lambda label: (-counts[label], label))
    words = {label: counts[label] for label in [STEM, *affixes[:most]]}
    before: Counter[tuple[str, str]] = Counter()
    for sequences, size in patterns:
        before.update({(a, b): size for a, b in _pairs(sequences) if a in words and b in words})

    # Arrows to and from the stem go first, so that no affix is pulled to its wrong side.
    majority = [(a, b) for a, b in before if (before[a, b], b) > (before[b, a], a)]
    majority.sort(key=lambda p: (STEM not in p, before[p[::-1]] - before[p], p))
    graph = nx.DiGraph()
    graph.add_nodes_from(words)
    firm, cyclic = set(), set()
    for a, b in majority:
        if nx.has_path(graph, b, a):
            cyclic.add((a, b))
        elif STEM in (a, b) or before[a, b] - before[b, a] >= _FIRM_SHARE * min(words[a], words[b]):
            firm.add((a, b))
            graph.add_edge(a, b)
    needed, reachable = nx.transitive_reduction(graph), nx.transitive_closure_dag(graph)
    arrows = [
        Arrow(
            *p,
            before[p],
            before[p[::-1]],
            p in firm,
            p in cyclic,
            reachable.has_edge(*p) and not needed.has_edge(*p),
        )
        for p in majority
    ]
    return Ordering(words, _slots(graph), arrows, len(affixes[most:]))


def witnesses(inventory: Inventory, group: str, first: str, second: str) -> Iterator[str]:
    """The ids of the words in which `first` stands left of `second`."""
    for sequences, members in _patterns(inventory, group):
        if (first, second) in _pairs(sequences):
            yield from members


def _patterns(inventory: Inventory, group: str) -> list[tuple[list[list[str]], Collection[str]]]:
    """Each pattern, as a sequence of labels for each word of the form, with the forms that have it.

    An auxiliary counts as a stem for its own suffixes. A label that recurs counts where it first stands.
    """
    found: list[tuple[list[list[str]], Collection[str]]] = []
    for (of, labels), members in inventory.by_pattern.items():
        if of == group:
            words: list[dict[str, None]] = [{}]
            for label in labels:
                if label == WORD:
                    words.append({STEM: None})
                else:
                    words[-1].setdefault(label)
            found.append(([list(word) for word in words], members))
    return found


def _pairs(words: list[list[str]]) -> set[tuple[str, str]]:
    return {pair for labels in words for pair in combinations(labels, 2)}


def _slots(graph: nx.DiGraph) -> dict[str, int]:
    """Each morpheme takes the slot nearest to the stem that its arrows allow."""
    slots = dict.fromkeys(graph, 0)
    for sign, outward in ((1, graph), (-1, graph.reverse(copy=False))):
        side = outward.subgraph({STEM, *nx.descendants(outward, STEM)})
        for distance, labels in enumerate(nx.topological_generations(side)):
            slots.update(dict.fromkeys(labels, sign * distance))
    return slots
