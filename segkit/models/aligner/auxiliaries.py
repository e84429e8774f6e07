"""Finding the root of a separate word that marks no listed feature: the ol of Turkish gel-iyor ol-acak."""

from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import Analyses, divided, outwards, words_of_pieces
from segkit.models.aligner.plan import AUXILIARY, Plan, Unit
from segkit.models.aligner.records import NONE, PREFIX, SUFFIX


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
    """Close the plan's list of roots. Words that had another are left out, to be aligned again."""
    units = sorted(unit for unit in plan.optional if unit.auxiliary)
    if plan.roots is not None or not units:
        return plan, analyses
    for unit in units:
        analyses = analyses | _unburied(unit, analyses)
        analyses |= _freed(unit, corpus, analyses)
    uses = words_of_pieces(analyses)
    overt, apart = Counter[Unit](), Counter[Unit]()
    for (unit, string), words in uses.items():
        overt[unit] += len(words)
        apart[unit] += len(words) * (" " in string)
    separate = [unit for unit in overt if unit.tags and 2 * apart[unit] > overt[unit]]

    def is_root(words: set[int]) -> bool:
        """Finnish ol- is one. But äl- is found only with NEG, which is a separate word elsewhere too."""
        cells = [corpus.cells[word] for word in words]
        tagged = (sum(u.word_class == name and u.tags[0] in tags for name, tags in cells) for u in separate)
        return len(words) > 1 and max(tagged, default=0) < 0.95 * len(words)

    found = {piece: is_root(words) for piece, words in uses.items() if piece[0].auxiliary}
    roots = tuple(sorted({string for (_, string), kept in found.items() if kept}))
    dropped = {word for piece, kept in found.items() if not kept for word in uses[piece]}
    return replace(plan, roots=roots), {w: pieces for w, pieces in analyses.items() if w not in dropped}


def _unburied(auxiliary: Unit, analyses: Analyses) -> Analyses:
    """If the separate words olma and olacak are NEG and FUT, like -ma and -acak, then ol is a root."""
    side, uses = auxiliary.side, words_of_pieces(analyses)
    forms = {
        (host, string): outwards(string, side)
        for host, string in uses
        if host.word_class == auxiliary.word_class and host.side == NONE and outwards(string, side)[0] == " "
    }
    hosts: dict[str, set[Unit]] = defaultdict(set)
    for (host, _), form in forms.items():
        for size in range(2, len(form)):
            if (host, outwards(form[size:], side)) in uses:
                hosts[form[:size]].add(host)
    roots = sorted((root for root in hosts if len(hosts[root]) > 1), key=lambda r: (-len(hosts[r]), r))
    changed: Analyses = {}
    for piece, form in forms.items():
        root = next((root for root in roots if form.startswith(root) and form != root), "")
        for word in uses[piece] if root else ():
            if auxiliary not in dict(pieces := analyses[word]):
                changed[word] = divided(pieces, pieces.index(piece), len(root), side, auxiliary, piece[0])
    return changed


def _freed(auxiliary: Unit, corpus: Corpus, analyses: Analyses) -> Analyses:
    """A tag whose morph begins a word, but which adds far more letters than that, has another.

    The Finnish perfect ol-i tul-lut is an auxiliary and -lut.
    """
    lengths: dict[Unit, dict[int, int]] = defaultdict(dict)
    for word, pieces in analyses.items():
        for unit, string in pieces if auxiliary not in dict(pieces) else ():
            if " " in string and unit.tags and unit.word_class == auxiliary.word_class:
                lengths[unit][word] = len(string)
    return {
        word: [(auxiliary if other == unit else other, string) for other, string in analyses[word]]
        for unit, found in lengths.items()
        if corpus.bundles.adds(unit) >= fmean(found.values()) + 2
        for word in found
    }
