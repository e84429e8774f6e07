"""Rules of thumb from a linguist's practice, for choices that probability alone leaves nearly even.

Each takes the alignments and returns those that it would change.
"""

from collections import Counter, defaultdict
from itertools import pairwise, product
from statistics import fmean

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import (
    STEM_UNIT,
    Analyses,
    Piece,
    Pieces,
    divided,
    innermost,
    joined,
    outwards,
    stem_of,
)
from segkit.models.aligner.plan import Plan, Unit
from segkit.models.aligner.records import NONE, PREFIX, SUFFIX


def _words_of_units(plan: Plan, corpus: Corpus, analyses: Analyses) -> dict[Unit, set[int]]:
    units = {cell: plan.units(cell) for cell in {corpus.cells[word] for word in analyses}}
    having: dict[Unit, set[int]] = defaultdict(set)
    for word in analyses:
        for unit in units[corpus.cells[word]]:
            if unit.side == NONE:
                having[unit].add(word)
    return dict(sorted(having.items()))


def _words_of_pieces(analyses: Analyses) -> dict[Piece, set[int]]:
    uses: dict[Piece, set[int]] = defaultdict(set)
    for word, pieces in analyses.items():
        for piece in pieces:
            uses[piece].add(word)
    return dict(uses)


def return_stolen(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """A morph that stands beside the same neighbour whether or not its tag is there belongs to the neighbour.

    If PST -l follows a -di that is called SG in the singular and PL in the plural, then PST is -dil.
    """
    having, uses = _words_of_units(plan, corpus, analyses), _words_of_pieces(analyses)
    beside: dict[tuple[Piece, int, str], set[int]] = defaultdict(set)
    hosts: dict[tuple[Piece, int, Unit], set[Piece]] = defaultdict(set)
    for word, pieces in analyses.items():
        for left, right in pairwise(pieces):
            for piece, step, host in ((left, 1, right), (right, -1, left)):
                beside[host, step, piece[1]].add(word)
                hosts[piece, step, host[0]].add(host)
    overt = Counter(unit for pieces in analyses.values() for unit, _ in pieces)
    changed: Analyses = {}
    # An affix has a better claim than the stem, which is beside too few words to tell.
    for (piece, step, owner), found in sorted(hosts.items(), key=lambda item: item[0][2] == STEM_UNIT):
        if piece[0] not in having:
            continue
        hosting = set().union(*(uses[host] for host in found))
        tagged, untagged = hosting & having[piece[0]], hosting - having[piece[0]]
        accompanied = set().union(*(beside[host, step, piece[1]] for host in found))
        usual = len(tagged & accompanied) / len(tagged)
        unspecific = len(untagged & accompanied) >= max(4, 0.6 * usual * len(untagged))
        # Swahili z-i, k-i and v-i: a letter that a lone letter never lacks, and that its tag often does.
        letters = all(len(string) == 1 for _, string in (piece, *found))
        fitful = letters and overt[piece[0]] < 0.9 * len(having[piece[0]])
        bound = fitful and owner != STEM_UNIT and len(accompanied) >= max(4, 0.8 * len(hosting))
        if unspecific or bound:
            for word in accompanied & uses[piece]:
                changed.setdefault(word, joined([(owner, p[1]) if p == piece else p for p in analyses[word]]))
    return changed


def unbury(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """Give a tag the morph that its neighbours have swallowed.

    If FUT is -yacak without NEG and -mayacak with it, and other tags grow by the same -ma, then -ma is NEG.
    """
    uses, changed = _words_of_pieces(analyses), dict[int, Pieces]()
    for unit, words in _words_of_units(plan, corpus, analyses).items():
        silent = sorted(word for word in words if all(other != unit for other, _ in analyses[word]))
        splits: dict[int, list[tuple[str, Pieces]]] = defaultdict(list)
        hosts: dict[str, set[Unit]] = defaultdict(set)
        for word in silent:
            for at, (host, string) in enumerate(analyses[word]):
                if host == STEM_UNIT or not uses[host, string] <= words:
                    continue
                for size, side in product(range(1, len(string)), (PREFIX, SUFFIX)):
                    own, rest = (string[:size], string[size:]) if side else (string[-size:], string[:-size])
                    if not uses.get((host, rest), words) <= words:
                        splits[word].append((own, divided(analyses[word], at, size, side, unit, host)))
                        hosts[own].add(host)
        support = Counter(own for found in splits.values() for own, _ in found if len(hosts[own]) > 1)
        best = {word: max(found, key=lambda split: support[split[0]]) for word, found in splits.items()}
        recovered = {word: pieces for word, (own, pieces) in best.items() if support[own] > 2}
        if len(silent) - len(recovered) <= len(words) / 2:
            changed = recovered | changed
    return changed


def unbury_from_stems(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """If stems mostly end in -i with a silent PL, and seldom without it, then -i is PL: Finnish uus-i-ssa."""
    changed: Analyses = {}
    having = _words_of_units(plan, corpus, analyses)
    for side in (SUFFIX, PREFIX):
        stems = {word: outwards(pieces[stem_of(pieces)][1], side) for word, pieces in analyses.items()}
        edges = {word: stem[-1] for word, stem in stems.items() if len(stem) > 2}
        overall = Counter((corpus.cells[word][0], letter) for word, letter in edges.items())
        sizes = Counter(corpus.cells[word][0] for word in edges)
        for unit, words in having.items():
            silent = [word for word in words if word in edges and all(u != unit for u, _ in analyses[word])]
            others = sizes[unit.word_class] - len(words)
            for letter, count in Counter(edges[word] for word in silent).items():
                elsewhere = overall[unit.word_class, letter] - sum(
                    edges.get(word) == letter for word in words
                )
                if (
                    count >= max(8, 0.6 * len(words))
                    and others >= 8
                    and elsewhere / others < count / len(words) / 5
                ):
                    for word in silent:
                        if edges[word] == letter:
                            pieces = analyses[word]
                            changed.setdefault(
                                word, divided(pieces, stem_of(pieces), -1, side, STEM_UNIT, unit)
                            )
    return changed


def settle_stem_edges(corpus: Corpus, analyses: Analyses) -> Analyses:
    """Decide whose is a letter that comes and goes between the stem and its affixes."""
    changed: Analyses = {}
    for side in (PREFIX, SUFFIX):
        for rule in (_extend_stems, _link_affixes):
            changed |= rule(corpus, analyses | changed, side)
    return changed


def _extend_stems(corpus: Corpus, analyses: Analyses, side: int) -> Analyses:
    """A letter that can come before nearly any affix, even where no sound calls for it, is the stem's.

    Finnish kone has konee-n, konee-t and konee-ssa, and not a second allomorph in e- for every case. The
    Hungarian vowel of ház-ak is left alone, as most cases (ház-ban) never have it.
    """
    places, is_vowel = innermost(analyses, side), corpus.alphabet.is_vowel
    affixes = {
        word: (analyses[word][at][0], outwards(analyses[word][at][1], side)) for word, at in places.items()
    }
    forms, sizes = Counter(affixes.values()), Counter(unit for unit, _ in affixes.values())
    padded = {
        word: (unit, form[0])
        for word, (unit, form) in affixes.items()
        if forms[unit, form[1:]] > forms[unit, form]
    }
    common = Counter(unit.word_class for unit, size in sizes.items() if size >= 5)
    spread = Counter((unit.word_class, letter) for unit, letter in set(padded.values()) if sizes[unit] >= 5)
    called_for: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for word, (unit, letter) in padded.items():
        edge = outwards(analyses[word][stem_of(analyses[word])][1], side)[-1]
        called_for[unit.word_class, letter].append(is_vowel(edge) != is_vowel(letter))
    extending = {
        name
        for (name, letter), units in spread.items()
        if units >= max(4, common[name] / 2) and fmean(called_for[name, letter]) < 0.85
    }
    return {
        word: joined(divided(analyses[word], places[word], 1, side, STEM_UNIT, unit))
        for word, (unit, letter) in padded.items()
        if unit.word_class in extending and spread[unit.word_class, letter] > 1
    }


def _link_affixes(corpus: Corpus, analyses: Analyses, side: int) -> Analyses:
    """A vowel that regularly parts the bare stem from an affix's consonant is the affix's: Turkish ev-im."""
    places, is_vowel, lemmas = (
        innermost(analyses, side),
        corpus.alphabet.is_vowel,
        corpus.words["lemma"].tolist(),
    )
    stems = {word: outwards(pieces[stem_of(pieces)][1], side) for word, pieces in analyses.items()}
    bare = {(lemmas[word], stem) for word, stem in stems.items() if word not in places}
    bare |= {(lemmas[word], outwards(corpus.spelling(corpus.entries[word]), side)) for word in places}
    linked = [
        word
        for word, at in places.items()
        if [*map(is_vowel, stems[word][-2:] + outwards(analyses[word][at][1], side)[0])]
        == [False, True, False]
        and (lemmas[word], stems[word][:-1]) in bare
        and (lemmas[word], stems[word]) not in bare
    ]
    counts, sizes = (Counter(corpus.cells[word][0] for word in words) for words in (linked, places))
    return {
        word: joined(
            divided(
                analyses[word], stem_of(analyses[word]), -1, side, STEM_UNIT, analyses[word][places[word]][0]
            )
        )
        for word in linked
        if counts[corpus.cells[word][0]] >= 0.15 * sizes[corpus.cells[word][0]]
    }
