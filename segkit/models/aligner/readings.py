"""Rival readings of a whole table, and the search for the one that the objective prefers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from math import exp, inf
from typing import NamedTuple

from segkit.core.letters import unaccented
from segkit.core.progress import Monitor
from segkit.grammar import objective
from segkit.grammar.sounds import Letters, Sites

Edges = tuple[int, ...]  # Where each of a word's morphs begins, and then the word's end.
Reading = tuple[Edges, ...]
Move = tuple[int, int, int]  # A word, one of its edges, and where that goes.

_BUDGET = 250_000  # The readings that are tried, times their words.
_ACCOUNTS = 10_000  # The sound changes that are costed on the way.
_MARGIN = 1.0  # What a reading must save to replace another.
_SOFTNESS = 1.5  # A saving of so many nats makes a reading e times as credible.
_HOPELESS = 15.0  # A reading that looks so much dearer is not judged.
_MOST = 0.6  # Of a column's words.


class Word(NamedTuple):
    letters: Letters
    tags: tuple[str, ...]
    lemma: Letters
    morphemes: tuple[Hashable, ...]  # In order. Some may have no letters here.
    stem: int
    filled: tuple[int, ...]  # The places that must keep a letter,
    fixed: tuple[int, ...]  # and those that must stay as they are.


class Table:
    def __init__(self, words: Sequence[Word], monitor: Monitor) -> None:
        self._words, self._monitor = words, monitor
        self._sites = Sites([word.letters for word in words], [word.tags for word in words])
        self._lemmas = {word.morphemes[word.stem]: word.lemma for word in words}
        self._members: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
        for number, word in enumerate(words):
            for place, morpheme in enumerate(word.morphemes):
                self._members[morpheme].append((number, place))
        self._costs: dict[Reading, float] = {}
        self._tried = 0

    def search(self, first: Reading) -> Reading:
        """Move whole columns from three starts, and then single lemmas and allomorphs from each end."""
        as_it_is = self.cost(first)
        # Who owns a linking letter is a convention, so an affix of one length is not given such a letter.
        self._steady = {m for m, part in self._parts.items() if not _linking(part)} - {*self._lemmas}
        starts = first, self._shifted(first, self._long_affixes()), self._shifted(first, self._short_stems())
        ends = [self._descend(start, fine=False) for start in starts if self._keeps_steady(start)]
        finer = {end: self._descend(end, fine=True) for end in sorted(ends, key=self._costs.__getitem__)}
        # Classes can swallow any stem's ending, so they may defend the first reading but not propose another.
        self._costs[best := first] = as_it_is
        for other in map(finer.__getitem__, ends):
            if self._costs[other] < self._costs[best] - _MARGIN:
                best = other
        return best

    def cost(self, reading: Reading) -> float:
        """With the affixes' shapes related by sound changes or listed by class, whichever is cheaper."""
        return min(self._stand(reading), self._by_classes())

    def shares(self, chosen: Reading) -> list[dict[Edges, float]]:
        """How credible each way of cutting each word is, by the cheapest reading that has it."""
        found: list[dict[Edges, float]] = [{} for _ in chosen]
        least = min(self._costs.values())
        for reading, cost in sorted(self._costs.items(), key=lambda item: item[1]):
            for weights, edges in zip(found, reading, strict=True):
                weights.setdefault(edges, exp((least - cost) / _SOFTNESS))
        return [{edges: w / sum(weights.values()) for edges, w in weights.items()} for weights in found]

    def _descend(self, start: Reading, fine: bool) -> Reading:
        cost, settled = self._stand(start), False
        while not settled:
            settled = True
            for group in self._groups(fine):
                for step in (1, -1):
                    spent = max(self._tried * len(self._words) / _BUDGET, self._sites.accounted / _ACCOUNTS)
                    if spent >= 1:
                        return self._reading
                    self._tried += 1
                    self._monitor.report(spent, "Weighing other readings")
                    moves = [(number, edge, self._reading[number][edge] + step) for number, edge in group]
                    if self._rival_cost(rival := self._shifted(self._reading, moves)) < cost - _MARGIN:
                        cost, settled = self._stand(rival), False
                        break
        return self._reading

    def _groups(self, fine: bool) -> list[list[tuple[int, int]]]:
        """The edges that may move together, those of most words first."""
        found: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
        for number, (word, edges) in enumerate(zip(self._words, self._reading, strict=True)):
            for edge in range(1, len(word.morphemes)):
                found["every", edge - word.stem].append((number, edge))
                for at in {edges[edge] - 1, edges[edge]} - {-1}:
                    found["letter", edge - word.stem, at - edges[edge], word.letters[at : at + 1]].append(
                        (number, edge)
                    )
                for place in (edge - 1, edge):
                    morpheme, shape = word.morphemes[place], word.letters[edges[place] : edges[place + 1]]
                    if fine or place != word.stem:
                        found[edge - place, morpheme].append((number, edge))
                    if fine:
                        found[edge - place, morpheme, shape].append((number, edge))
        return sorted(found.values(), key=len, reverse=True)

    def _shifted(self, reading: Reading, moves: Iterable[Move]) -> Reading:
        """An edge pushes those in its way. A word stays as it is if it cannot follow."""
        changed = list(reading)
        for number, edge, to in moves:
            word, old = self._words[number], changed[number]
            new = (*(min(at, to) for at in old[:edge]), to, *(max(at, to) for at in old[edge + 1 :]))
            if (
                (new[0], new[-1]) == (0, old[-1])
                and all(new[at] < new[at + 1] for at in word.filled)
                and all(new[at : at + 2] == old[at : at + 2] for at in word.fixed)
            ):
                changed[number] = new
        return tuple(changed)

    def _long_affixes(self) -> list[Move]:
        """The affixes take all that most words of their column begin or end with."""
        cells: dict[Hashable, list[int]] = defaultdict(list)
        for number, word in enumerate(self._words):
            cells[word.morphemes[: word.stem], word.morphemes[word.stem + 1 :]].append(number)
        moves = []
        for members in (members for members in cells.values() if len(members) > 1):
            forms = [self._words[number].letters for number in members]
            before, after = _shared(forms), _shared([form[::-1] for form in forms])
            for number, form in zip(members, forms, strict=True):
                stem = self._words[number].stem
                moves += [(number, stem + 1, len(form) - after), (number, stem, before)]
        return moves

    def _short_stems(self) -> list[Move]:
        """Each stem keeps only what all its forms have, accents aside."""
        moves = []
        for members in map(self._members.__getitem__, self._lemmas):
            forms = ["".join(map(unaccented, self._words[number].letters)) for number, _ in members]
            core = forms[0]
            for form in forms:
                at, _, size = SequenceMatcher(None, core, form).find_longest_match()
                core = core[at : at + size]
            for (number, place), form in zip(members, forms, strict=True) if core else ():
                moves += [
                    (number, place + 1, form.rindex(core) + len(core)),
                    (number, place, form.rindex(core)),
                ]
        return moves

    def _stand(self, reading: Reading) -> float:
        """Make this the reading from which the costs of others are worked out."""
        self._reading = reading
        self._parts = {morpheme: self._spelled(morpheme, reading) for morpheme in self._members}
        self._all_cuts = sum(map(self._cuts, range(len(reading)), reading))
        self._rough = objective.rough(self._sites, self._parts.values())
        self._verdict = objective.judge(self._sites, self._parts.values(), self._all_cuts)
        self._costs[reading] = min(self._verdict.cost, self._costs.get(reading, inf))
        return self._costs[reading]

    def _rival_cost(self, reading: Reading) -> float:
        if reading not in self._costs:
            touched, cuts = set[Hashable](), self._all_cuts
            for number, (old, new) in enumerate(zip(self._reading, reading, strict=True)):
                if old != new:
                    cuts ^= self._cuts(number, old) ^ self._cuts(number, new)
                    morphemes = enumerate(self._words[number].morphemes)
                    touched |= {m for at, m in morphemes if old[at : at + 2] != new[at : at + 2]}
            parts = self._parts | {morpheme: self._spelled(morpheme, reading) for morpheme in touched}
            if objective.rough(self._sites, parts.values()) > self._rough + _HOPELESS or any(
                _linking(parts[morpheme]) for morpheme in touched & self._steady
            ):
                return inf
            self._costs[reading] = objective.judge(self._sites, parts.values(), cuts, self._verdict).cost
        return self._costs[reading]

    def _keeps_steady(self, reading: Reading) -> bool:
        return not any(_linking(self._spelled(morpheme, reading)) for morpheme in self._steady)

    def _by_classes(self) -> float:
        """The cost of the present reading, if its affixes' shapes go by inflection class."""
        paradigms: dict[Hashable, dict[Hashable, tuple[Hashable, Letters]]] = defaultdict(dict)
        for word, edges in zip(self._words, self._reading, strict=True):
            for place, morpheme in enumerate(word.morphemes):
                if place != word.stem:
                    shape = word.letters[edges[place] : edges[place + 1]]
                    paradigms[word.morphemes[word.stem]][word.tags, morpheme] = morpheme, shape
        stems = objective.judge(self._sites, map(self._parts.__getitem__, self._lemmas), self._all_cuts)
        return stems.cost + objective.listed(self._sites, paradigms.values())

    def _spelled(self, morpheme: Hashable, reading: Reading) -> objective.Spelled:
        shapes: dict[Letters, int] = defaultdict(int)
        for number, place in self._members[morpheme]:
            start, end = reading[number][place : place + 2]
            shapes[self._words[number].letters[start:end]] |= self._sites.gap(number, start)
        return objective.spelled(self._sites, shapes, self._lemmas.get(morpheme, ()))

    def _cuts(self, number: int, edges: Edges) -> int:
        return sum({self._sites.gap(number, at) for at in edges if 0 < at < edges[-1]})


def _linking(morpheme: objective.Spelled) -> bool:
    return any("" in alternation for alternation, _, _ in morpheme.varying)


def _shared(forms: Sequence[Letters]) -> int:
    """How many letters most of these begin with."""
    size = 0
    while max(Counter(f[size] for f in forms if len(f) > size + 1).values(), default=0) > _MOST * len(forms):
        size += 1
    return size
