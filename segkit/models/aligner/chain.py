"""One run of the sampler: a path for each word, and the counts that they add up to."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import pairwise

import numpy as np

from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.errors import SegkitError
from segkit.core.features import gloss
from segkit.models.aligner import counts, lattice, moves
from segkit.models.aligner.association import excesses
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import STEM_UNIT, Analyses
from segkit.models.aligner.priors import Priors
from segkit.models.aligner.records import (
    ITEMS,
    MODEL,
    NONE,
    PATH,
    PREFIX,
    SCRATCH,
    SUFFIX,
    UNIT,
    Array,
)
from segkit.models.shared.plan import Cell, Plan, Tags, Unit

MAX_UNITS = 5000
_CUTS = {
    (moves.MORPH, moves.ANY, moves.MORPH): (1, -1),
    (moves.MORPH, moves.ANY, moves.UNIT): (-2, -moves.ALL),
    (moves.UNIT, moves.ANY, moves.ANY): (-1, -moves.ALL, moves.TRIM, -moves.TRIM),
    (moves.ANY, moves.MORPH, moves.UNIT): (-1, -2),
    (moves.ANY, moves.UNIT, moves.MORPH): (-1, moves.TRIM, -moves.TRIM),
    (moves.ANY, moves.UNIT, moves.ANY): (1, -1, moves.TRIM, -moves.TRIM),
}
SHIFTS = np.array(
    [
        (9 * outer + 3 * inner + letters, step)
        for (outer, inner, letters), steps in _CUTS.items()
        for step in steps
    ]
    + [(moves.SWAP, 0)]
)
REDOS = np.array(
    [(kind, 0) for kind in range(moves.REDO_MORPH, moves.REDO_LEMMA + 1)] + [(moves.REDO_UNIT, moves.FLIP)]
)
_LOST = 25.0
_BATCH = 20_000  # The effort between two reports of progress.


class Units(dict[Unit, int]):
    """Numbers units as they are met. A number never changes, so paths outlive a change of plan."""

    def __init__(self) -> None:
        self[STEM_UNIT] = 0

    def __missing__(self, unit: Unit) -> int:
        self[unit] = len(self)
        return self[unit]

    def assign(self, words: Array, plan: Plan, cells: Sequence[Cell], strings: Sequence[str]) -> None:
        """Give each word the units of its cell, which it has as a number in `cells`."""
        which = 2 * words["cell"]
        if any(unit.auxiliary for unit in plan.optional):
            which += [" " in string for string in strings]
        kinds, which = np.unique(which, return_inverse=True)
        bundles = [plan.units(cells[kind // 2], bool(kind % 2)) for kind in kinds.tolist()]
        sizes = np.array([min(len(bundle), ITEMS - 1) for bundle in bundles])
        numbers = np.zeros((len(bundles), ITEMS), np.int16)
        for row, bundle in enumerate(bundles):
            numbers[row, : sizes[row]] = [self[unit] for unit in bundle[: ITEMS - 1]]
            if len(self) > MAX_UNITS:
                raise SegkitError(
                    f"These words have more than {MAX_UNITS:,} different feature tags. "
                    "Check that the features column does not hold translations or notes."
                )
        words["size"], words["units"] = sizes[which], numbers[which]


class Sampler:
    def __init__(
        self,
        corpus: Corpus,
        numbers: Units,
        priors: Priors,
        plan: Plan,
        seed: Sequence[int],
        tick: Callable[[float], None],
    ) -> None:
        self.corpus, self.numbers, self.priors, self.plan, self.tick = corpus, numbers, priors, plan, tick
        self.random = np.random.default_rng(seed)
        self.text, self.words = corpus.text, corpus.words.copy()
        self.scratches = np.zeros(1, SCRATCH)
        self.lost: dict[int, int] = {}  # The size of each group whose change has lost badly.
        self.say = 1.0  # In the vote among chains.
        self.excesses = np.zeros((0, 4), np.int64)

    def arrays(self) -> tuple[Array, Array, Array, Array, Array, Array]:
        return self.models, self.table, self.text, self.units, self.words, self.scratches

    def lay_out(self) -> None:
        """Give the words the units of the plan. One whose path has another unit is no longer counted."""
        self.numbers.assign(self.words, self.plan, self.corpus.distinct_cells, self.corpus.strings)
        paths, own = self.words["path"], self.words["units"][:, : self.words["size"].max() + 1]
        for piece in range(paths["size"].max()):
            fits = (piece >= paths["size"]) | (own == paths["units"][:, piece, None]).any(1)
            self.words["seated"] &= fits | self.words["approved"]

    def recount(self) -> float:
        """Count afresh the words that are marked as seated, and return their joint log weight."""
        self.models = np.zeros(1, MODEL)
        self.models["sounds"] = self.corpus.sounds
        self.models["frequency"], self.models["random"] = self.corpus.frequency, self.random.integers(2**62)
        self.units = self._blank_units()
        self.believe(self.priors)
        # The table never grows, so it is made large enough for the worst case.
        sizes, knowledge = self.words["size"].astype(np.int64), self.corpus.knowledge
        most_keys = 20 * len(sizes) + 18 * (sizes + 1).sum() + len(self.units) * 2 + len(self.excesses)
        most_keys += min((sizes**2).sum(), len(self.units) ** 2)
        most_keys += (len(knowledge.affixes) + len(knowledge.rejected)) * 4
        self.table = np.zeros((2 ** int(1.1 * most_keys + 16).bit_length(), 2), np.int64)
        counts.enter_excesses(self.table, self.excesses)
        self._enter_rulings(counts.KNOWN, knowledge.affixes)
        self._enter_rulings(counts.REJECTED, knowledge.rejected)
        seated = np.flatnonzero(self.words["seated"])
        self.words["seated"] = False
        return sum([moves.seat(*self.arrays(), batch) for batch in self.batches(seated, 0.2)])

    def associate(self, chosen: Array) -> None:
        """Look for new allomorphs among the strings that go with their tags in these words."""
        names = sorted({unit.word_class for unit in self.numbers})
        classes = np.array([names.index(unit.word_class) for unit in self.numbers])
        self.excesses = excesses(self.text, self.words[chosen], classes)
        self.recount()

    def believe(self, priors: Priors) -> None:
        for name, value in priors._asdict().items():
            self.models[name] = value
        self.models["association"] *= bool(len(self.excesses))

    def _blank_units(self) -> Array:
        units = np.zeros(len(self.numbers), UNIT)
        self._glosses: dict[tuple[Tags, int], int] = {}
        units["gloss"] = [self._glosses.setdefault((u.tags, u.side), n) for u, n in self.numbers.items()]
        units["side"] = [unit.side for unit in self.numbers]
        units["optional"] = units["side"] != NONE
        units["auxiliary"] = [unit.auxiliary for unit in self.numbers]
        units["heavy"] = [
            bool(u.tags) and u.side == NONE and self.corpus.bundles.is_heavy(u) for u in self.numbers
        ]
        units["fused"] = [len(u.tags) > 1 and u[:2] not in self.corpus.wholes for u in self.numbers]
        units["weightless"] = [self.corpus.bundles.is_weightless(unit) for unit in self.numbers]
        ruled = self.plan.ruled_unmarked
        required = [len(u.tags) == 1 and ruled.get((u.word_class, u.tags[0])) is False for u in self.numbers]
        shares = np.array([self.corpus.bundles.share(unit.word_class, unit.tags) for unit in self.numbers])
        # Unmarked values, such as singular, are mostly the common ones.
        usual = self.priors.empty * (0.05 + 0.95 * shares) ** self.priors.commonness
        units["empty"] = np.select([units["optional"], required], [0.5, 1e-9], usual)
        units["empty_strength"] = np.where(required, 1e9, self.priors.empty_strength)
        return units

    def _enter_rulings(self, ruling: int, affixes: Sequence[Affix]) -> None:
        named = {
            gloss(tags): number for (tags, side), number in self._glosses.items() if tags and side == NONE
        }
        for affix in affixes:
            string, side = self.corpus.alphabet.encode(affix.form), side_of(affix)
            # A known affix whose gloss is no tag may belong to any unit. A rejected one belongs to none.
            anywhere = not affix.gloss or ruling == counts.KNOWN
            if string and side != NONE and (anywhere or affix.gloss in named):
                owner, readings = named.get(affix.gloss, NONE), [(side, string)]
                if (
                    side == PREFIX and self.corpus.phrasing
                ):  # It may begin a word that is read after the stem.
                    readings.append((SUFFIX, " " + string.strip()))
                for side, string in readings:
                    counts.bump(self.table, counts.key(ruling, 2 * owner + side, self._hash(string)), 1)
                self.models["rulings"] = True

    def _hash(self, string: str) -> int:
        return int(self.corpus.text_of([string])["hash"][-2])

    def load_kernels(self) -> None:
        """Call each on no words, so that the first compilation is over before progress is counted."""
        none, rows = np.zeros(0, np.int64), np.zeros((0, 5), np.int64)
        lattice.sweep(*self.arrays(), none, 1.0)
        moves.list_moves(self.table, self.text, self.words, none, SHIFTS, rows)
        moves.try_moves(*self.arrays(), rows, np.zeros(0, PATH), np.zeros(0), np.zeros(0), 0.0)

    def effort(self, chosen: Array) -> Array:
        """What each word's lattice costs, roughly."""
        return np.minimum(self.words["size"][chosen] + 1.0, 12) ** 2 * (self.words["length"][chosen] + 8) / 16

    def batches(self, chosen: Array, rate: float = 1.0) -> Iterator[Array]:
        """Parts of `chosen` that are each a short piece of work, reported when done."""
        spent = np.cumsum(self.effort(chosen) * rate)
        for part in np.split(chosen, np.flatnonzero(np.diff(spent // _BATCH)) + 1):
            yield part
            self.tick(self.effort(part).sum() * rate)

    def sweep(self, chosen: Array, sharpness: float = 1.0) -> None:
        """Words with few features go first if they are new, as they have the fewest analyses."""
        chosen = self.random.permutation(chosen)
        new = np.where(self.words["seated"][chosen], 0, 1 + self.words["size"][chosen])
        for batch in self.batches(chosen[np.argsort(new, kind="stable")]):
            lattice.sweep(*self.arrays(), batch, sharpness)

    def move(self, chosen: Array, kinds: Array) -> None:
        """Try changing each group of the chosen words that have something in common, in random order.

        A change that has lost badly is not tried again while its group stays about as large.
        """
        rows = self.groups(chosen, kinds)
        groups, where, sizes = np.unique(rows[:, 0], return_inverse=True, return_counts=True)
        growth = sizes / np.array([self.lost.get(group, np.inf) for group in groups.tolist()])
        rows = rows[(abs(growth - 1) > 0.3)[where]]
        lost = rows[self.gains(rows, 0.0) < -_LOST, 0]
        self.lost.update(zip(lost.tolist(), sizes[np.searchsorted(groups, lost)].tolist(), strict=True))

    def groups(self, chosen: Array, kinds: Array) -> Array:
        """The moves of these kinds, as rows of (group, word, kind, piece, step), each group's together."""
        each = len(kinds) + self.words["size"][chosen].astype(np.int64)
        rows = np.zeros(((self.words["path"]["size"][chosen] * each).sum(), 5), np.int64)
        listed = moves.list_moves(
            self.table, self.text, self.words, self.random.permutation(chosen), kinds, rows
        )
        shuffled_groups = rows[:listed, 0] * (2 * self.random.integers(2**40) + 1)
        return _distinct_groups(rows[np.argsort(shuffled_groups, kind="stable")])

    def gains(self, rows: Array, least: float) -> Array:
        """What each group gains, at its first row. It is changed if that is more than about `least`."""
        saved, scores, gains = np.zeros(len(self.words), PATH), np.zeros(len(self.words)), np.zeros(len(rows))
        firsts = np.flatnonzero(np.diff(rows[:, 0])) + 1
        effort = self.effort(rows[:, 1]) * np.where(rows[:, 2] < moves.REDO_MORPH, 0.1, 1)
        for start, end in pairwise(
            [0, *firsts[np.flatnonzero(np.diff(effort.cumsum()[firsts - 1] // _BATCH))], len(rows)]
        ):
            moves.try_moves(*self.arrays(), rows[start:end], saved, scores, gains[start:end], least)
            self.tick(effort[start:end].sum())
        return gains

    def pieces(self, chosen: Array) -> Analyses:
        """The analyses of those of the chosen words that have one."""
        chosen = chosen[self.words["seated"][chosen]]
        paths, units = self.words["path"][chosen], list(self.numbers)
        most = paths["size"].max(initial=0)
        rows = zip(
            chosen.tolist(),
            paths["size"].tolist(),
            paths["units"][:, :most].tolist(),
            paths["ends"][:, :most].tolist(),
            strict=True,
        )
        return {
            word: [
                (units[numbers[k]], self.corpus.strings[word][ends[k - 1] if k else 0 : ends[k]])
                for k in range(size)
            ]
            for word, size, numbers, ends in rows
        }

    def make_room(self) -> None:
        """For the units that have been numbered since the last count."""
        if len(self.units) < len(self.numbers):
            self.units = np.concatenate([self.units, self._blank_units()[len(self.units) :]])

    def extended(self, numbers: Units, text: Array, words: Array) -> "Sampler":
        """A copy with more words, which are not counted, and any more units that they need."""
        chain = copy(self)
        chain.numbers, chain.text, chain.words = numbers, text, np.concatenate([self.words, words])
        chain.models, chain.table, chain.scratches = (
            self.models.copy(),
            self.table.copy(),
            np.zeros(1, SCRATCH),
        )
        chain.units, chain.lost = self.units.copy(), {}
        chain.make_room()
        return chain


def side_of(affix: Affix) -> int:
    if affix.kind is Kind.CLITIC:
        return PREFIX if affix.before else SUFFIX
    return {Kind.PREFIX: PREFIX, Kind.SUFFIX: SUFFIX}.get(affix.kind, NONE)


def _distinct_groups(rows: Array) -> Array:
    """Leave out groups of one, and those that would do to the same words what another group does."""
    if not len(rows):
        return rows
    firsts = np.flatnonzero(np.diff(rows[:, 0], prepend=0))
    sizes = np.diff(firsts, append=len(rows))
    _, word, kind, piece, step = rows.T
    family = np.digitize(kind, [moves.SWAP, moves.REDO_MORPH])
    deeds = (word * 2**24 + piece * (family < 2) * 2**16 + step * 4 + family) * counts.HASH_BASE
    wanted = np.zeros(len(firsts), bool)
    wanted[np.unique(np.add.reduceat(deeds ^ deeds >> 29, firsts), return_index=True)[1]] = True
    return rows[np.repeat(wanted & (sizes > 1), sizes)]
