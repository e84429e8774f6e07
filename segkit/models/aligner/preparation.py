"""Reading a better plan off the alignments: which tags are fused, and which are unmarked."""

from collections import Counter, defaultdict
from dataclasses import replace

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.extras import split_residues, split_themes
from segkit.models.aligner.fusion import MOST, RARELY, fuse, patterns_of, regrouped
from segkit.models.aligner.pieces import Analyses, joined, stem_of
from segkit.models.aligner.records import PREFIX, SUFFIX
from segkit.models.shared.plan import Cell, Plan, Tags, Unit

_COMMON = 0.3  # of the words of a class


def revise(plan: Plan, corpus: Corpus, analyses: Analyses) -> tuple[Plan, Analyses]:
    """A plan that fits the alignments better, and the alignments in its terms."""
    plan = replace(plan, unmarked=set(plan.unmarked), fused=list(plan.fused), optional=set(plan.optional))
    plan, analyses = drop_strays(plan, corpus, analyses)
    analyses, full_bundles = fuse(plan, corpus, analyses), corpus.bundles.full
    for name, patterns in patterns_of(plan, corpus, analyses).items():
        words, overt = Counter[Tags](), Counter[Tags]()
        for pattern, count in patterns.items():
            for tags, string in pattern:
                words[tags] += count
                overt[tags] += count * bool(string)
        for tags, total in words.items():
            if len(tags) > 1 or total < (3 if full_bundles else 5) or (name, tags[0]) in plan.ruled_unmarked:
                continue
            # A tag that contrasts with nothing cannot be what only some of the words show.
            idle = full_bundles and corpus.bundles.share(name, tags) > 0.95 and overt[tags] < MOST * total
            if idle and overt[tags] > RARELY * total:
                analyses = _disowned(plan, analyses, Unit(name, tags))
            if idle or overt[tags] <= RARELY * total:
                plan.unmarked.add((name, tags[0]))
    analyses = regrouped(plan, corpus, analyses)
    for side in (PREFIX, SUFFIX):
        split_residues(plan, corpus, analyses, side)
        split_themes(plan, corpus, analyses, side)
    return plan, analyses


def drop_strays(plan: Plan, corpus: Corpus, analyses: Analyses) -> tuple[Plan, Analyses]:
    """Take a common weightless value for unmarked, if its morphs look like parts of their neighbours."""
    strays = set()
    for name, tag in sorted({(name, tag) for name, tags in corpus.distinct_cells for tag in tags}):
        unit, common = Unit(name, (tag,)), corpus.bundles.share(name, (tag,)) >= _COMMON
        undecided = (name, tag) not in plan.ruled_unmarked and (name, tag) not in plan.unmarked
        if common and undecided and corpus.bundles.is_weightless(unit) and _is_stray(corpus, analyses, unit):
            strays.add((name, tag))
            analyses = _dissolved(analyses, unit)
    return replace(plan, unmarked=plan.unmarked | strays), analyses


def _is_stray(corpus: Corpus, analyses: Analyses, unit: Unit) -> bool:
    """Whether its morphs are odd letters that many words lack, or inner ones that only some lemmas have."""
    cells: dict[Cell, Counter[bool]] = defaultdict(Counter)
    forms, sole, inner = Counter[str](), Counter[Cell](), 0
    for word, pieces in analyses.items():
        if corpus.cells[word][0] == unit.word_class and unit.tags[0] in corpus.cells[word][1]:
            morph = dict(pieces).get(unit, "")
            cells[corpus.cells[word]][bool(morph)] += 1
            forms[morph] += 1
            sole[corpus.cells[word]] += bool(morph) and len(pieces) == 2
            inner += bool(morph) and unit not in (pieces[0][0], pieces[-1][0])
    for (name, tags), count in sole.items():
        # Spanish cant-a has only common values, one of which must take its ending.
        if count >= max(4, MOST * cells[name, tags].total()) and corpus.bundles.share(name, tags) >= _COMMON:
            return False
    silent = forms.pop("", 0)
    overt = forms.total()
    letters, short = (sum(count for form, count in forms.items() if len(form) <= size) for size in (1, 2))
    scattered = len(forms) > 3 and short >= 0.6 * overt > max(forms.values())
    if 4 * silent > overt and (scattered or min(letters, inner) > 0.6 * overt):
        return True
    pairs = sum(found.total() * (found.total() - 1) for found in cells.values())
    split = sum(2 * found[True] * found[False] for found in cells.values())
    return 2 * inner > overt and split > max(0.1 * pairs, 10)


def _dissolved(analyses: Analyses, unit: Unit) -> Analyses:
    """Give each of a unit's morphs to its neighbour on the side of the stem."""
    found = dict(analyses)
    for word, pieces in analyses.items():
        if unit in (units := [other for other, _ in pieces]):
            at = units.index(unit)
            host = units[at + 1 if at < stem_of(pieces) else at - 1]
            found[word] = joined([(host if other == unit else other, string) for other, string in pieces])
    return found


def _disowned(plan: Plan, analyses: Analyses, unit: Unit) -> Analyses:
    """Make a unit's morphs into ones that mark no listed feature."""
    found = dict(analyses)
    for word, pieces in analyses.items():
        if any(other == unit for other, _ in pieces):
            suffixed = any(other == unit for other, _ in pieces[stem_of(pieces) :])
            free = Unit(unit.word_class, (), SUFFIX if suffixed else PREFIX)
            found[word] = [(free if other == unit else other, string) for other, string in pieces]
            plan.optional.add(free)
    return found
