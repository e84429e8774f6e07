"""Doing without allomorphs that are not needed.

The sampler pays for each use of an allomorph, even where the next affix leaves no choice. In a full paradigm
that can outweigh the cost of one more allomorph, which is what a linguist counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, combinations

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import Analyses, Piece, outwards, stem_of
from segkit.models.aligner.records import LONGEST, NONE, PREFIX, SUFFIX
from segkit.models.shared.plan import Plan, Unit

_NEARLY_ALL = 0.8
_MOST_STEPS = 200  # in looking for one word's readings, which a long bundle could make endless
Affixes = tuple[Piece, ...]  # Those on one side of a stem, and their letters, read outwards.
Group = tuple[frozenset[Unit], Affixes]  # Words with the same units to spare, and the same affixes.


def economise(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """Drop each allomorph whose words can be cut into others that are there anyway, the rarest first.

    Turkish needs -ma, -m and -ıyor in any case, and so no -mıyor.
    """
    units = {cell: frozenset(plan.units(cell)) for cell in {corpus.cells[word] for word in analyses}}
    changed: Analyses = {}
    for side in (PREFIX, SUFFIX):
        groups: dict[Group, list[int]] = defaultdict(list)
        step = 2 * side - 1
        for word, pieces in (analyses | changed).items():
            pieces = pieces[::step]
            at = stem_of(pieces) + 1
            if affixes := tuple([(unit, outwards(string, side)) for unit, string in pieces[at:]]):
                groups[units[corpus.cells[word]].difference(dict(pieces[:at])), affixes].append(word)
        stock = _Stock(corpus, {group: len(words) for group, words in groups.items()})
        stock.prune()
        for group, affixes in stock.readings.items():
            for word in groups[group] if affixes != group[1] else ():
                pieces = changed.get(word, analyses[word])[::step]
                outer = [(unit, outwards(string, side)) for unit, string in affixes]
                changed[word] = (pieces[: stem_of(pieces) + 1] + outer)[::step]
    return changed


class _Stock:
    """The affixes on one side of the stem. Those that differ only in their vowels count as one shape."""

    def __init__(self, corpus: Corpus, sizes: dict[Group, int]) -> None:
        self.bundles, self.sizes, self.readings = corpus.bundles, sizes, {group: group[1] for group in sizes}
        self._shape = corpus.alphabet.shape
        self._uses, self._inside = Counter[Piece](), Counter[tuple[Unit, Unit]]()
        self._spelled = Counter[Piece]()
        self._users, self._owners = defaultdict[Piece, set[Group]](set), defaultdict[str, list[Unit]](list)
        for group, size in sizes.items():
            self._count(group, 1)
            words = accumulate(string.count(" ") for _, string in group[1])
            for ((inner, _), one), ((outer, _), other) in combinations(zip(group[1], words, strict=True), 2):
                self._inside[inner, outer] += size * (one == other)
        for unit, shape in sorted(self._uses):
            self._owners[shape].append(unit)

    def _shapes(self, affixes: Affixes) -> list[Piece]:
        return [(unit, self._shape(string)) for unit, string in affixes]

    def _count(self, group: Group, sign: int) -> None:
        self._spelled.update(dict.fromkeys(self.readings[group], sign))
        for shape in self._shapes(self.readings[group]):
            self._uses[shape] += sign * self.sizes[group]
            (self._users[shape].add if sign > 0 else self._users[shape].discard)(group)

    def prune(self) -> None:
        for spare in sorted(self._uses, key=lambda shape: (self._uses[shape], shape)):
            for fresh in [None, *self._substitutes(spare)] if self._uses[spare] else ():
                if self._drop(spare, fresh):
                    break

    def _substitutes(self, spare: Piece) -> list[Piece]:
        """New shapes, any one of which might do in place of `spare` without adding to the stock."""
        (unit, shape), group = spare, max(self._users[spare], key=lambda group: (self.sizes[group], group[1]))
        shapes = self._shapes(self.readings[group])
        at, found = shapes.index(spare), []
        silent = sorted(u for u in group[0].difference(dict(shapes)) if self.bundles.is_heavy(u))
        for size in range(1, len(shape)):
            head, tail = shape[:size], shape[size:]
            for own, rest in ((head, tail), (tail, head)):
                found += [(other, own) for other in silent if self._uses[unit, rest] > 1]
                found += [(unit, rest) for other in silent if self._uses[other, own] > 1]
            found += [(unit, tail) for other, own in shapes[:at][-1:] if self._uses[other, own + head] > 1]
            found += [
                (unit, head) for other, own in shapes[at + 1 :][:1] if self._uses[other, tail + own] > 1
            ]
        found = [new for new in found if new[1].strip() and len(new[1]) < len(shape)]
        if at and self._uses[unit, shape[1:]] > 1 and self._always_before(shapes[at - 1], shape[0]):
            found.append((shapes[at - 1][0], shapes[at - 1][1] + shape[0]))
        return [new for new in found if self._uses[new] <= 1]

    def _always_before(self, inner: Piece, letter: str) -> bool:
        """Whether a shape is never found without this letter after it, so that it could have the letter."""
        rows = (self._shapes(self.readings[group]) for group in self._users[inner])
        after = {"".join([shape for _, shape in row[row.index(inner) + 1 :]])[:1] for row in rows}
        return after == {letter} != {" "}

    def _drop(self, spare: Piece, fresh: Piece | None = None) -> bool:
        """Do without a shape, if nearly all its words can, given a `fresh` one."""
        if fresh and fresh[0] not in self._owners[fresh[1]]:
            self._owners[fresh[1]].append(fresh[0])
        found, slack = {}, (1 - _NEARLY_ALL) * self._uses[spare]
        for group in self._users[spare]:
            if reading := self._without(group, spare, fresh):
                found[group] = reading
                continue
            # Beside the stem, letters to spare have no other affix to go to.
            slack -= self.sizes[group] * (0.4 if self._shapes(self.readings[group])[0] == spare else 1)
            if slack < 0:
                return False
        # A shape hides its vowels, and Hungarian -né-nk is not -n-énk just because there is an -unk.
        gained = {piece for reading in found.values() for piece in reading if not self._spelled[piece]}
        lost = {
            piece for group in found for piece in self.readings[group] if self._shapes((piece,)) == [spare]
        }
        if sum(len(string) <= 4 for _, string in gained) > len(lost) / 2 + 1:
            return False
        for group, reading in found.items():
            self._count(group, -1)
            self.readings[group] = reading
            self._count(group, 1)
        return True

    def _without(self, group: Group, spare: Piece, fresh: Piece | None) -> Affixes:
        """The reading with the fewest new allomorphs, and then the commonest shapes."""

        def read(inner: Affixes, letters: str, units: frozenset[Unit]) -> Iterator[Affixes]:
            if not next(steps, 0):
                return
            if not letters:
                yield inner
            shapes = self._shape(letters[:LONGEST])
            for size in range(len(shapes), 0, -1):
                for unit in self._owners.get(shape := shapes[:size], ()):
                    known = (unit, shape) == fresh or ((unit, shape) != spare and self._uses[unit, shape] > 1)
                    if known and unit in units and (shape[0] == " " or self._may_follow(unit, inner)):
                        yield from read((*inner, (unit, letters[:size])), letters[size:], units - {unit})

        def keeps_the_rest(reading: Affixes) -> bool:
            """No tag that lengthens words may lose its morph, and no other may take a much rarer one."""
            shapes = dict(self._shapes(reading))
            for unit, shape in self._shapes(present):
                if unit not in shapes:
                    if unit.auxiliary or (unit.side == NONE and not self.bundles.is_weightless(unit)):
                        return False
                elif (
                    unit != spare[0]
                    and (unit, shapes[unit]) != fresh
                    and 5 * self._uses[unit, shapes[unit]] < self._uses[unit, shape]
                ):
                    return False
            return True

        present = self.readings[group]
        steps = iter(range(1, _MOST_STEPS))
        readings = read((), "".join([string for _, string in present]), group[0])
        return max(
            filter(keeps_the_rest, readings),
            key=lambda reading: (
                -sum(not self._spelled[piece] for piece in reading),
                sorted([self._uses[shape] for shape in self._shapes(reading)]),
            ),
            default=(),
        )

    def _may_follow(self, outer: Unit, affixes: Affixes) -> bool:
        """Whether this order is not unusual. It starts afresh with each word of a form."""
        for inner, string in reversed(affixes):
            if 5 * self._inside[inner, outer] < self._inside[outer, inner]:
                return False
            if " " in string:
                break
        return True
