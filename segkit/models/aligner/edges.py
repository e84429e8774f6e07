"""Whose a letter is that comes and goes between two morphs, by a linguist's rules of thumb.

Each rule takes the alignments and returns those that it would change.
"""

from collections import Counter, defaultdict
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
from segkit.models.aligner.records import PREFIX, SUFFIX
from segkit.models.shared.plan import Unit


def settle_stem_edges(corpus: Corpus, analyses: Analyses) -> Analyses:
    changed: Analyses = {}
    for side in (PREFIX, SUFFIX):
        for rule in (_extend_stems, _extend_paradigms, _link_affixes):
            changed |= rule(corpus, analyses | changed, side)
    return changed


def _extend_paradigms(corpus: Corpus, analyses: Analyses, side: int) -> Analyses:
    """Letters before an affix that other words have without them are the stem's, if the lemma shows it.

    It may have them before its other affixes too (Finnish ihmis-i-ssä, ihmise-n), or have another vowel in
    their place (kala, kalo-i-ssa).
    """
    places, is_vowel, lemmas = (
        innermost(analyses, side),
        corpus.alphabet.is_vowel,
        corpus.words["lemma"].tolist(),
    )
    stems = {word: outwards(analyses[word][stem_of(analyses[word])][1], side) for word in places}
    affixes = {
        word: (analyses[word][at][0], outwards(analyses[word][at][1], side)) for word, at in places.items()
    }
    forms = Counter((unit.tags, form) for unit, form in affixes.values() if unit.tags)
    paradigms: dict[int, dict[Unit, str]] = defaultdict(dict)
    for word, (unit, form) in affixes.items():
        paradigms[lemmas[word]][unit] = stems[word] + form
    padded: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    kept: dict[tuple[str, str], dict[Unit, list[bool]]] = defaultdict(lambda: defaultdict(list))
    sizes = {}
    for word, (unit, form) in affixes.items():
        size = max(range(1, 4), key=lambda size: forms[unit.tags, form[size:]])
        if forms[unit.tags, form[size:]] < max(2, 0.2 * forms[unit.tags, form]):
            continue
        padded[unit.word_class, form[0]][word] = size
        for other, string in paradigms[lemmas[word]].items():
            if other != unit:
                kept[unit.word_class, form[0]][other].append(string.startswith(stems[word] + form[0]))
        spelling = outwards(corpus.spelling(corpus.entries[word]), side)
        replaced = size == 1 and spelling[:-1] == stems[word] and all(map(is_vowel, spelling[-1] + form[:2]))
        if replaced and forms[unit.tags, form[1:]] > forms[unit.tags, form]:
            sizes[word] = 1
    for letter, found in kept.items():
        if len(found) >= 4 and fmean(map(fmean, found.values())) >= 0.75:
            sizes |= padded[letter]
    return {
        word: joined(divided(analyses[word], places[word], size, side, STEM_UNIT, affixes[word][0]))
        for word, size in sizes.items()
    }


def pass_links_on(corpus: Corpus, analyses: Analyses) -> Analyses:
    """A letter that an affix has only before another affix is that affix's.

    The form without it must end words (Turkish mı, mı-ymış), or else the letter must part two vowels
    (-ma-yacak).
    """
    changed, shape = dict[int, Pieces](), corpus.alphabet.shape
    for side in (PREFIX, SUFFIX):
        last = Counter[Piece]()
        inner: dict[Piece, dict[int, tuple[int, Piece]]] = defaultdict(dict)
        for word, pieces in analyses.items():
            stem = stem_of(pieces)
            for at in range(stem + 1, len(pieces)) if side else range(stem):
                (unit, string), beyond = pieces[at], at + 2 * side - 1
                if 0 <= beyond < len(pieces) and outwards(pieces[beyond][1], side)[0] != " ":
                    inner[unit, shape(outwards(string, side))][word] = at, pieces[beyond]
                else:
                    for tags in {unit.tags, *((tag,) for tag in unit.tags)}:
                        last[unit._replace(tags=tags), shape(outwards(string, side))] += 1
        for (unit, form), places in inner.items():
            plain, starts = (unit, form[:-1]), {shape(outwards(s, side))[0] for _, (_, s) in places.values()}
            glide = form[-2:-1] == "a" != form[-1] and starts == {"a"} and len(inner.get(plain, ())) > 1
            usual = last[plain] + len(inner.get(plain, ())) >= 0.15 * len(places)
            fresh = {(outer, form[-1] + shape(outwards(s, side))) for _, (outer, s) in places.values()}
            usual = usual and len(fresh - last.keys() - inner.keys()) <= 5
            if (
                usual
                and last[unit, form] <= 0.1 * len(places)
                and (last[plain] > max(1, 0.03 * len(places)) or glide)
            ):
                for word, (at, (outer, _)) in places.items():
                    changed.setdefault(word, joined(divided(analyses[word], at, -1, side, unit, outer)))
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
