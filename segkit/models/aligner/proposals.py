"""Changes to a chain's plan, each of which is taken if it makes the words likelier.

A feature may turn out to have no morph, to share one with another, or to be marked twice, and a morph may
mark no feature. Each proposal gives some letters to another unit.
"""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from segkit.models.aligner import moves
from segkit.models.aligner.association import hashes
from segkit.models.aligner.chain import Sampler
from segkit.models.aligner.counts import SPACE
from segkit.models.aligner.pieces import STEM_UNIT
from segkit.models.aligner.records import ITEMS, LONGEST, NONE, PREFIX, STEM, SUFFIX, Array
from segkit.models.shared.plan import AUXILIARY, Plan, Unit

_LONGEST = 6  # Of the parts of morphs that are tried as morphs of their own.
_TRIED = 3  # Of those, for each feature.
_MARGIN = 1.0  # What a proposal must gain.
_LEAST = 0.25  # The share of a feature's words, beyond that of other words, that must have such a part.
_TRIAL = 48  # A fusion must show in so many words.


class Proposal(NamedTuple):
    rows: Array  # Its words, among those under revision.
    owners: Array  # The unit of each of their letters.
    dropped: tuple[Unit, ...] = ()  # The units that the words lose, and those that they gain.
    added: tuple[Unit, ...] = ()

    def applied(self, plan: Plan) -> Plan:
        if not self.dropped:
            return replace(plan, optional=plan.optional.union(self.added))
        return replace(plan, fused=[*plan.fused, self.added[0][:2]])


class _Ends(NamedTuple):
    """The first and last few letters of morphs. Those of one shape, end and side of the stem are one kind."""

    row: Array  # For each: its word,
    start: Array
    beside: Array  # the units before and after it in the same word,
    kind: Array
    size: Array  # and for each kind: its length,
    side: Array
    apart: Array  # and whether it begins another word.


class Revision:
    def __init__(self, chain: Sampler, chosen: Array) -> None:
        self._chain, self._chosen = (
            chain,
            chosen[chain.words["seated"][chosen]],
        )
        self._words = words = chain.words[self._chosen]
        self._owners = _owners(words)
        self._found: dict[Unit, tuple[Array, Array]] = {}
        units = list(chain.numbers)
        present = [n for n in np.unique(words["units"]).tolist() if n and units[n].side == NONE]
        self._tagged = {units[n]: (words["units"] == n).any(1) for n in present}
        classes = np.array([name for name, _ in chain.corpus.distinct_cells])[words["cell"]]
        self._classes = {name: classes == name for name in np.unique(classes).tolist()}

    def changed(self) -> Array:
        """Take the proposals that gain, the best first, and return their words."""
        proposals = [*self._silences(), *self._fusions(), *self._parts(), *self._cores()]
        gains = [self._gain(proposal) for proposal in proposals]
        changed = np.zeros(len(self._words), bool)
        for gain, proposal in sorted(zip(gains, proposals, strict=True), key=lambda pair: -pair[0]):
            if (
                gain > _MARGIN
                and not changed[proposal.rows].any()
                and self._gain(proposal, _MARGIN) > _MARGIN
            ):
                changed[proposal.rows] = True
                self._chain.plan = proposal.applied(self._chain.plan)
        return self._chosen[changed]

    def _gain(self, proposal: Proposal, least: float = np.inf) -> float:
        """What the words would gain. They are changed if that is more than `least`."""
        free = ~self._words["approved"][proposal.rows]
        proposal = proposal._replace(rows=proposal.rows[free], owners=proposal.owners[free])
        chain, others = self._chain, self._words[proposal.rows]
        units = others["units"] * ~np.isin(
            others["units"], [chain.numbers[unit] for unit in proposal.dropped]
        )
        for unit in proposal.added:
            bearer = self._tagged.get(unit._replace(side=NONE), self._classes[unit.word_class])
            fits = bearer[proposal.rows] & (units != chain.numbers[unit]).all(1)
            units = np.column_stack([units, chain.numbers[unit] * fits])
        others["units"][:, : ITEMS - 1] = -np.sort(-units)[:, : ITEMS - 1]
        others["size"] = np.count_nonzero(others["units"], 1)
        _set_paths(others, proposal.owners)
        chain.make_room()
        return moves.replace(*chain.arrays(), self._chosen[proposal.rows], others, least)

    def _spans(self, unit: Unit) -> tuple[Array, Array]:
        """Where the unit's morph begins in each word, and its length."""
        if unit not in self._found:
            own = self._owners == self._chain.numbers[unit]
            self._found[unit] = own.argmax(1), np.count_nonzero(own, 1)
        return self._found[unit]

    def _overt(self, unit: Unit) -> Array:
        return self._spans(unit)[1] > 0

    def _silences(self) -> Iterator[Proposal]:
        """A feature has no morph: its letters go to the morphs before them, or to those after."""
        for unit in self._tagged:
            rows = np.flatnonzero(self._overt(unit))
            if len(rows) and not self._chain.corpus.bundles.is_heavy(unit):
                owners = self._owners[rows]
                lost = owners == self._chain.numbers[unit]
                starts, sizes = (each[rows] for each in self._spans(unit))
                before, after = starts - 1, starts + sizes
                inside = after < self._words["length"][rows]
                for heirs in (np.where(before < 0, after, before), np.where(inside, after, before)):
                    yield Proposal(
                        rows, np.where(lost, np.take_along_axis(owners, heirs[:, None], 1), owners)
                    )

    def _fusions(self) -> Iterator[Proposal]:
        numbers, overt = self._chain.numbers, {unit: self._overt(unit) for unit in self._tagged}
        units = sorted(self._tagged)
        having = np.array([self._tagged[unit] for unit in units], np.float32).reshape(
            len(units), len(self._words)
        )
        for first, second in np.argwhere(np.triu(having @ having.T, 1) > 1).tolist():
            pair = units[first], units[second]
            rows = np.flatnonzero(self._tagged[pair[0]] & self._tagged[pair[1]])
            whole = Unit(pair[0].word_class, tuple(sorted(pair[0].tags + pair[1].tags)))
            shown = (overt[pair[0]] | overt[pair[1]])[rows].sum()
            if (
                2 * shown > len(rows)
                and self._chain.plan.may_fuse(*whole[:2])
                and not self._is_plain(pair, rows)
            ):
                owners = self._owners[rows]
                joined = np.isin(owners, [numbers[unit] for unit in pair])
                if (
                    np.diff(joined, append=False).sum() <= 2.5 * shown - joined[:, 0].sum()
                ):  # They mostly touch.
                    owners[joined], step = numbers[whole], len(rows) // _TRIAL + 1
                    if step == 1 or self._gain(Proposal(rows[::step], owners[::step], pair, (whole,))) > 0:
                        yield Proposal(rows, owners, pair, (whole,))

    def _is_plain(self, pair: tuple[Unit, Unit], rows: Array) -> bool:
        """Whether both mostly have morphs in these words, and one has its usual ones: Finnish -i-den."""
        both, usual = np.all([self._overt(unit)[rows] for unit in pair], 0), []
        for unit in pair:
            starts, sizes = self._spans(unit)
            strings = hashes(self._chain.text["hash"], self._words["start"] + starts, sizes)
            others, counts = np.unique(np.delete(strings, rows), return_counts=True)
            usual.append(np.isin(strings[rows], others[counts > 0.3 * counts.sum()])[both].sum())
        return bool(2 * max(usual) > len(rows))

    def _parts(self) -> Iterator[Proposal]:
        """The ends of morphs that most go with a feature become its morph, or its second one.

        Those that most words have, or that are words of their own, become morphs that mark no feature.
        """
        ends = self._ends_of_morphs()
        for name, members in self._classes.items():
            # Without paradigms, nothing tells a morph that marks no feature from the ends of stems.
            related = (self._words["kin"][members, 0] != NONE).mean() > 0.5
            for unit, having in [*[(Unit(name, ()), members)] * bool(related), *self._tagged.items()]:
                if unit.word_class == name:
                    overt = self._overt(unit)
                    yield from self._parts_for(unit, ends, having & ~overt, members & ~having)
                    yield from self._parts_for(unit, ends, having & overt, members & ~having)

    def _parts_for(self, unit: Unit, ends: _Ends, words: Array, others: Array) -> Iterator[Proposal]:
        """`words` have the unit, all with a morph or all without. The `others` of their class lack it."""
        if words.sum() < 2:
            return
        numbers, kinds = self._chain.numbers, len(ends.size)
        usable = words[ends.row] & (ends.beside[0] != numbers[unit]) & (ends.beside[1] != numbers[unit])
        elsewhere = np.bincount(ends.kind[others[ends.row]], minlength=kinds) / max(others.sum(), 1)
        least = np.where(ends.apart & (not unit.tags), 0, _LEAST)
        excess = np.bincount(ends.kind[usable], minlength=kinds) - 1 - words.sum() * (elsewhere + least)
        tried = min(_TRIED * (1 if unit.tags else 3), np.count_nonzero(excess > 0))
        for best in np.argsort(-excess * ends.size)[:tried].tolist():
            found = np.flatnonzero(usable & (ends.kind == best))
            rows, first = np.unique(ends.row[found], return_index=True)
            taker, added = unit, tuple[Unit, ...]()
            if not unit.tags or self._overt(unit)[rows[0]]:
                slot = AUXILIARY if ends.apart[best] and not unit.tags else 0
                added = (taker := Unit(unit.word_class, unit.tags, int(ends.side[best]), slot),)
            owners = self._owners.copy()
            owners[rows[:, None], ends.start[found[first], None] + np.arange(ends.size[best])] = numbers[
                taker
            ]
            rows = np.flatnonzero(self._tagged.get(unit, self._classes[unit.word_class])) if added else rows
            yield Proposal(rows, owners[rows], (), added)

    def _ends_of_morphs(self) -> _Ends:
        """Without those of a kind that the user has left inside a morph. A light unit's may be its whole."""
        text, owners, words = self._chain.text, self._owners, self._words
        row, first = np.nonzero((np.diff(owners, prepend=NONE) != 0) & (owners != NONE))
        last = np.nonzero((np.diff(owners, append=NONE) != 0) & (owners != NONE))[1] + 1
        light = [self._chain.numbers[u] for u in self._tagged if not self._chain.corpus.bundles.is_heavy(u)]
        room = last - first + np.isin(owners[row, first], light)
        piece, size, tail = np.nonzero(
            (room[:, None] > np.arange(1, _LONGEST + 1))[:, :, None] | [False, False]
        )
        row, size, stem = row[piece], size + 1, owners[row, first][piece] == STEM
        start = np.where(tail, last[piece] - size, first[piece])
        side = np.where(stem, tail, start > self._spans(STEM_UNIT)[0][row])
        at = words["start"][row] + start
        shapes = hashes(text["shape"], at, size)
        _, example, kind = np.unique(shapes * 4 + 2 * side + tail, return_index=True, return_inverse=True)
        apart = (text["code"][np.where(side, at, at + size - 1)] == SPACE) & (size > 2)
        after = np.where(text["code"][at + size] == SPACE, NONE, owners[row, start + size])
        kept = ~np.isin(kind, kind[words["approved"][row]])
        beside = np.array([owners[row, start - 1], after])[:, kept]
        return _Ends(row[kept], start[kept], beside, kind[kept], size[example], side[example], apart[example])

    def _cores(self) -> Iterator[Proposal]:
        """Each stem keeps what all its lemma's stems have. The rest marks the word's rarest feature."""
        corpus, numbers, owners = self._chain.corpus, self._chain.numbers, self._owners
        (starts, sizes), lemmas = self._spans(STEM_UNIT), self._words["lemma"].tolist()
        spans = zip((self._words["start"] + starts).tolist(), sizes.tolist(), strict=True)
        plain = self._chain.text["plain"].tobytes().decode("utf-32-le", "surrogatepass")
        stems, cores = [plain[start : start + size] for start, size in spans], dict[int, str]()
        for lemma, stem in dict.fromkeys(zip(lemmas, stems, strict=True)):
            at, _, size = (
                SequenceMatcher(None, stem, cores[lemma]).find_longest_match()
                if lemma in cores
                else (0, 0, len(stem))
            )
            cores[lemma] = stem[at : at + size]
        rarest = sorted(self._tagged, key=lambda unit: corpus.bundles.share(*unit[:2]))
        for side in (PREFIX, SUFFIX):
            changed, added, touched = owners.copy(), set[Unit](), np.zeros(len(owners), bool)
            for row, (lemma, stem) in enumerate(zip(lemmas, stems, strict=True)):
                size = len(stem.rpartition(cores[lemma])[2 * side]) if cores[lemma] else 0
                if 0 < size <= LONGEST and (unit := next((u for u in rarest if self._tagged[u][row]), None)):
                    start = starts[row] + side * (len(stem) - size)
                    touched |= self._tagged[unit]
                    if (
                        numbers[unit] in owners[row]
                        and owners[row, start + size if side else start - 1] != numbers[unit]
                    ):
                        added.add(unit := unit._replace(side=side))
                    changed[row, start : start + size] = numbers[unit]
            if touched.any():
                yield Proposal(np.flatnonzero(touched), changed[touched], (), tuple(sorted(added)))


def _owners(words: Array) -> Array:
    """The unit of each letter of each word, and NONE after its end."""
    paths, places = words["path"], np.arange(words["length"].max(initial=0) + 1)
    owners = np.full((len(words), len(places)), NONE, np.int16)
    for piece in reversed(range(paths["size"].max(initial=0))):
        covered = (places < paths["ends"][:, piece, None]) & (piece < paths["size"][:, None])
        owners = np.where(covered, paths["units"][:, piece, None], owners)
    return owners


def _set_paths(words: Array, owners: Array) -> None:
    """A word gets no path if it would have a unit twice, or one that is not its own."""
    last = owners[:, 1:] != owners[:, :-1]
    row, at = np.nonzero(last)
    piece, units, paths = (last.cumsum(1)[row, at] - 1).clip(max=ITEMS - 1), owners[row, at], words["path"]
    paths["units"][row, piece], paths["ends"][row, piece] = units, at + 1
    own = (words["units"][row] == units[:, None]).any(1)
    distinct = np.bincount(np.unique(row[own] << 16 | units[own]) >> 16, minlength=len(words))
    paths["size"] = np.where(distinct == last.sum(1), distinct, 0)
