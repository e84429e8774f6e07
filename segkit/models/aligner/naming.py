"""What to call the morphs of a finished chain, where the objective is indifferent."""

from collections import Counter, defaultdict
from dataclasses import replace

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import Analyses
from segkit.models.aligner.records import NONE
from segkit.models.shared.plan import Plan, Unit

_RARELY = 0.1
_ENOUGH = 3  # Words, for a tag to be called unmarked.


class Names:
    """A tag with next to no morphs is unmarked, unless it helps to name another's morph.

    It does if it comes with all of that morph's words and has none there, and if it is marked elsewhere
    (Finnish INS.PL), is found nowhere else (Swahili COND.PST), or contrasts with a fused tag (1SG, 1PL).
    """

    def __init__(self, plan: Plan, corpus: Corpus, analyses: Analyses) -> None:
        having: dict[Unit, set[int]] = defaultdict(set)
        overt: dict[Unit, set[int]] = defaultdict(set)
        units = {cell: plan.units(cell) for cell in corpus.distinct_cells}
        for word, pieces in analyses.items():
            for unit in units[corpus.cells[word]]:
                having[unit].add(word)
            for unit, _ in pieces:
                overt[unit._replace(side=NONE)].add(word)
        tagged = sorted(unit for unit in having if unit.side == NONE)
        silent = {unit for unit in tagged if len(overt[unit]) <= _RARELY * len(having[unit])}
        fused = Counter((unit.word_class, tag) for unit in tagged for tag in unit.tags)
        self.wholes: dict[Unit, Unit] = {}  # What each unit with a longer name is now.
        self.untested: set[Unit] = set()  # Those that might be two morphs, for all that the words show.
        self.plan, taken = replace(plan, fused=list(plan.fused)), defaultdict[Unit, set[int]](set)
        for unit in sorted(set(tagged) - silent, key=lambda unit: (len(having[unit]), unit)):
            words, contrasts = having[unit], any(fused[unit.word_class, tag] > 1 for tag in unit.tags)
            for other in (other for other in tagged if other != unit and words <= having[other]):
                whole = Unit(unit.word_class, tuple(sorted(self.wholes.get(unit, unit).tags + other.tags)))
                unheard = len(words & overt[other]) <= _RARELY * len(words) and not words & taken[other]
                telling = (
                    other not in silent
                    or words == having[other]
                    or (contrasts and _rivals(corpus, tagged, unit, other))
                )
                if unheard and telling and corpus.bundles.share(*other[:2]) < 1 and plan.may_fuse(*whole[:2]):
                    self.plan.fused.append(whole[:2])
                    self.wholes[unit] = whole
                    taken[other] |= words
                    if words == having[other]:
                        self.untested.add(unit)
        self.untested = {self.wholes[unit] for unit in self.untested}
        unmarked = (u for u in silent if len(u.tags) == 1 and len(having[u] - taken[u]) >= _ENOUGH)
        self.plan.unmarked = {(unit.word_class, unit.tags[0]) for unit in unmarked}


def _rivals(corpus: Corpus, units: list[Unit], unit: Unit, other: Unit) -> bool:
    """Whether `unit` is fused elsewhere with tags that never meet those of `other`."""
    cells = [set(tags) for name, tags in corpus.distinct_cells if name == unit.word_class]
    wholes = ({*u.tags} for u in units if u.word_class == unit.word_class and {*u.tags} > {*unit.tags})
    return any(not any(cell >= whole.union(other.tags) for cell in cells) for whole in wholes)
