"""Other readings of the whole: a cut or a gloss that could as well be otherwise in every word that has it."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segkit.models.aligner import moves
from segkit.models.aligner.chain import SHIFTS, Sampler
from segkit.models.aligner.records import STEM, Array

Route = tuple[list[int], list[int]]  # The unit of each piece of a word, and its end.
CLEAR = 6.0  # A margin that leaves no doubt.


class Rival(NamedTuple):
    margin: float  # What its words would lose, over the square root of their number.
    step: int  # The letters that the affix would gain next to the stem, or lose,
    swap: bool = False  # or if this is set, the unit that it would have.

    def route(self, units: list[int], ends: list[int], piece: int) -> list[Route]:
        """A word's route with its `piece` read this way, if there is room for that."""
        if self.swap:
            other = {units[piece]: self.step, self.step: units[piece]}
            return [([other.get(unit, unit) for unit in units], ends)]
        suffix, moved = piece > units.index(STEM), list(ends)
        moved[piece - suffix] += -self.step if suffix else self.step
        sizes = [end - start for start, end in pairwise([0, *moved])]
        kept = [at for at, size in enumerate(sizes) if size]
        fits = min(sizes) >= 0 and sizes[units.index(STEM)] > 0
        return [([units[at] for at in kept], [moved[at] for at in kept])] if fits else []


def rivals(chain: Sampler, chosen: Array) -> dict[tuple[int, str], Rival]:
    """For each unit's allomorph, the closest rival that would change most of its words."""
    rows = chain.groups(chosen, SHIFTS)
    gains, analyses = chain.gains(rows, np.inf), chain.pieces(chosen)
    uses = Counter(piece for pieces in analyses.values() for piece in pieces)
    firsts = np.flatnonzero(np.diff(rows[:, 0], prepend=0))
    sizes = np.diff(firsts, append=len(rows))
    margins, found = -gains[firsts] / np.sqrt(sizes), dict[tuple[int, str], Rival]()
    for at in np.argsort(margins)[: np.count_nonzero(margins < CLEAR)].tolist():
        group = rows[firsts[at] : firsts[at] + sizes[at]].tolist()
        for ((unit, string), step), count in Counter(
            (analyses[w][piece], s) for _, w, _, piece, s in group
        ).items():
            if 2 * count > uses[unit, string]:
                found.setdefault(
                    (chain.numbers[unit], string), Rival(float(margins[at]), step, group[0][2] == moves.SWAP)
                )
    return found
