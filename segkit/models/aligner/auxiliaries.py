"""Finding the root of a separate word that marks no listed feature: the ol of Turkish gel-iyor ol-acak."""

from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import STEM_UNIT, Analyses, Pieces, divided, outwards, words_of_pieces
from segkit.models.aligner.records import PREFIX, SUFFIX
from segkit.models.shared.plan import AUXILIARY, Plan, Unit


def auxiliary_units(corpus: Corpus) -> set[Unit]:
    """A unit for each class whose forms may have more words than their lemma, or its other forms."""
    spaces = [string.count(" ") for string in corpus.strings]
    longer = Counter[str]()
    for words in corpus.paradigms.values() if any(spaces) else ():
        spelling = corpus.spelling(corpus.entries[words[0]])
        fewest = spelling.count(" ") if spelling else min(spaces[word] for word in words)
        longer.update(corpus.cells[word][0] for word in words if spaces[word] > fewest)
    sizes, side = Counter(name for name, _ in corpus.cells), SUFFIX if corpus.phrasing.suffixing else PREFIX
    return {Unit(name, (), side, AUXILIARY) for name, n in longer.items() if n >= max(5, 0.02 * sizes[name])}


def find_auxiliaries(plan: Plan, corpus: Corpus, analyses: Analyses) -> tuple[Plan, Analyses]:
    """Close the plan's list of roots, and cut them off. A word that then does not fit is left out."""
    units = sorted(unit for unit in plan.optional if unit.auxiliary)
    if plan.roots is not None or not units:
        return plan, analyses
    analyses, found = dict(analyses), set[str]()
    for unit in units:
        words = {
            word: pieces for word, pieces in analyses.items() if corpus.cells[word][0] == unit.word_class
        }
        roots = _roots(unit.side, corpus, words)
        found.update(outwards(root, unit.side) for root in roots)
        for word, pieces in words.items():
            if cut := _with_root(unit, roots, pieces):
                analyses[word] = cut
            else:
                del analyses[word]
    return replace(plan, roots=tuple(sorted(found))), analyses


def _roots(side: int, corpus: Corpus, analyses: Analyses) -> list[str]:
    """The beginnings of separate words that are no tag's morph, read outwards."""
    uses = {
        (unit, outwards(string, side)): words for (unit, string), words in words_of_pieces(analyses).items()
    }
    starts = {piece: words for piece, words in uses.items() if piece[1][0] == " " and piece[0] != STEM_UNIT}
    lengths: dict[Unit, list[int]] = defaultdict(list)
    hosts: dict[str, set[Unit]] = defaultdict(set)
    for (unit, form), words in starts.items():
        lengths[unit] += [len(form)] * len(words)
        # If olma and olacak are NEG and FUT, like -ma and -acak, then ol is a root.
        for size in range(2, len(form)):
            if (unit, form[size:]) in uses:
                hosts[form[:size]].add(unit)
    # A tag that adds far more letters than this has a morph elsewhere: the Finnish perfect ol-i tul-lut.
    markers = {
        unit
        for unit, found in lengths.items()
        if corpus.bundles.is_heavy(unit) and corpus.bundles.adds(unit) < fmean(found) + 2
    }
    candidates = {form for form, units in hosts.items() if len(units) > 1}
    candidates |= {
        form for unit, form in starts if not unit.tags or (corpus.bundles.full and unit not in markers)
    }
    endings = {form for (unit, form), words in uses.items() if unit.tags and len(form) > 1 and len(words) > 4}
    candidates = {
        next((form[:size] for size in range(3, len(form)) if form[size:] in endings), form)
        for form in candidates
    }
    overt = Counter(unit for pieces in analyses.values() for unit, _ in pieces)
    separate = [unit.tags[0] for unit, found in lengths.items() if unit.tags and 2 * len(found) > overt[unit]]
    separate = [tag for tag in separate if not corpus.bundles.full or any(tag in u.tags for u in markers)]
    roots: list[str] = []
    for root in sorted(candidates, key=lambda root: (-len(hosts[root]), len(root), root)):
        words = {word for (_, form), found in starts.items() if form.startswith(root) for word in found}
        # Finnish äl- is found only with NEG, which is a separate word elsewhere too.
        tagged = max((sum(tag in corpus.cells[word][1] for word in words) for tag in separate), default=0)
        distinct = not any(root.startswith(other) or other.startswith(root) for other in roots)
        if distinct and len(words) > 1 and tagged < 0.95 * len(words):
            roots.append(root)
    return roots


def _with_root(auxiliary: Unit, roots: list[str], pieces: Pieces) -> Pieces:
    """The pieces with a root, and nothing else, as the auxiliary. Empty if that needs a new alignment."""
    for at, (host, string) in enumerate(pieces):
        form = outwards(string, auxiliary.side)
        root = next((root for root in roots if form.startswith(root)), "") if host != STEM_UNIT else ""
        if (root or host == auxiliary) and auxiliary in dict(pieces):
            return pieces if (host, form) == (auxiliary, root) else []
        if root and form == root:
            return [(auxiliary if unit == host else unit, string) for unit, string in pieces]
        if root:
            return divided(pieces, at, len(root), auxiliary.side, auxiliary, host)
    return pieces
