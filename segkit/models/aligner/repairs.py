"""Giving morphs to the right tags, where bundles name more values than have a morph.

Each rule takes the alignments and returns those that it would change.
"""

from collections import Counter, defaultdict
from itertools import pairwise, product

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import (
    STEM_UNIT,
    Analyses,
    Piece,
    Pieces,
    divided,
    joined,
    outwards,
    stem_of,
    words_of_pieces,
)
from segkit.models.aligner.records import NONE, PREFIX, SUFFIX
from segkit.models.shared.plan import Plan, Unit


def repaired(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    # A morph may have been shared out among several tags, and comes back a piece at a time.
    for rule in (*[_return_stolen] * 3, _unbury, _unbury_from_stems, regloss):
        analyses = analyses | rule(plan, corpus, analyses)
    return analyses


def _words_of_units(plan: Plan, corpus: Corpus, analyses: Analyses) -> dict[Unit, set[int]]:
    units = {cell: plan.units(cell) for cell in {corpus.cells[word] for word in analyses}}
    having: dict[Unit, set[int]] = defaultdict(set)
    for word in analyses:
        for unit in units[corpus.cells[word]]:
            if unit.side == NONE:
                having[unit].add(word)
    return dict(sorted(having.items()))


def _return_stolen(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """A morph that stands beside the same neighbour whether or not its tag is there belongs to the neighbour.

    If PST -l follows a -di that is called SG in the singular and PL in the plural, then PST is -dil.
    """
    having, uses = _words_of_units(plan, corpus, analyses), words_of_pieces(analyses)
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


def _unbury(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """Give a tag the morph that its neighbours have swallowed.

    If FUT is -yacak without NEG and -mayacak with it, and other tags grow by the same -ma, then -ma is NEG.
    """
    uses, changed = words_of_pieces(analyses), dict[int, Pieces]()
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
        if len(silent) - len(recovered) <= len(words) * (0.8 if corpus.bundles.is_weightless(unit) else 0.5):
            changed = recovered | changed
    return changed


def regloss(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """A value that adds nothing to its words gives up a morph that another tag accounts for better.

    Finnish -nut is not 3SG in some words and PRS in others, but ACT in all. Turkish -di is PST and not IND.
    """
    having, uses = _words_of_units(plan, corpus, analyses), words_of_pieces(analyses)
    overt: dict[Unit, set[int]] = defaultdict(set)
    for (unit, _), words in uses.items():
        overt[unit] |= words
    held: dict[tuple[str, str], dict[int, Unit]] = defaultdict(dict)
    for (unit, string), words in uses.items():
        if unit in having and (
            corpus.bundles.is_weightless(unit) or 2 * len(overt[unit]) < len(having[unit])
        ):
            held[unit.word_class, string].update(dict.fromkeys(words, unit))
    changed: Analyses = {}
    for (name, string), holders in sorted(held.items()):
        fitful = all(len(overt[unit]) < 0.8 * len(having[unit]) for unit in set(holders.values()))
        claims = []
        for unit, words in having.items():
            if unit.word_class == name and (fitful or corpus.bundles.is_heavy(unit)):
                free = {w for w in words.intersection(holders) if holders[w] == unit or w not in overt[unit]}
                if len(free) >= max(0.9 * len(holders), 3):
                    claims.append((not corpus.bundles.is_heavy(unit), len(words), unit, free))
        if claims:
            *_, unit, free = min(claims)
            overt[unit] |= free
            for word in free:
                if holders[word] != unit:
                    pieces = changed.get(word, analyses[word])
                    changed[word] = [
                        (unit, s) if (u, s) == (holders[word], string) else (u, s) for u, s in pieces
                    ]
    return changed


def _unbury_from_stems(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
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
