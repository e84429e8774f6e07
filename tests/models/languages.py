"""Invented languages whose right analyses are known."""

import random
from itertools import product

from segkit.core import leipzig
from segkit.core.entries import Entry
from segkit.core.features import split_bundle

NUMBER = {"SG": "", "PL": "lar"}
CASE = {"NOM": "", "LOC": "de", "ABL": "tun", "GEN": "ks"}


def stems(count=16, seed=0):
    """Stems of two or three syllables, some of which end in a consonant."""
    rng, found = random.Random(seed), {}
    while len(found) < count:
        syllables = [rng.choice("ptkbgmnsvhz") + rng.choice("aeiou") for _ in range(rng.choice([2, 2, 3]))]
        found["".join(syllables) + rng.choice(["", "", "m", "p", "z", "g"])] = None
    return list(found)


def cells(*categories):
    """Each choice of one value from every category, as (tags, morphs)."""
    for values in product(*(category.items() for category in categories)):
        yield [tag for tag, _ in values if tag], [morph for _, morph in values]


def word(pieces, tags, lemma=""):
    """An entry, and its right pieces."""
    pieces = [piece for piece in pieces if piece]
    return Entry("".join(pieces), lemma, split_bundle(";".join(tags))), pieces


def nouns(roots=None, number=NUMBER, case=CASE, lemma=str):
    return dict(
        word([stem, *morphs], ["N", *tags], lemma(stem))
        for stem in roots or stems()
        for tags, morphs in cells(number, case)
    )


def accuracy(model, language):
    found = model.segment(language)
    return sum(s.analysis.pieces == right for s, right in zip(found, language.values(), strict=True)) / len(
        found
    )


def read(model, form, features, lemma=""):
    """The form line and the gloss line that a model gives a word."""
    entry = Entry(form, lemma, None if features is None else split_bundle(features))
    return leipzig.lines(model.segment([entry])[0].analysis)


def verdicts(model):
    return {(f.word_class, *f.tags): f.verdict.value for f in model.evidence().tags}
