"""Small inputs that many tests share."""

from itertools import product

from segkit import formats
from segkit.core import leipzig
from segkit.core.entries import Decision, Entry, How, Result, Status, Suggestion

STEMS = ["kapi", "tomu", "sela", "rindo", "bako", "wesu", "fini", "hoda", "zumbe", "gari"]
NUMBERS = {"SG": "", "PL": "lar"}
CASES = {"NOM": "", "LOC": "de", "ABL": "tun", "GEN": "ks"}


def toy_rows(stems=STEMS):
    """(lemma, word, features, segmentation) for an invented, perfectly regular language."""
    for stem, number, case in product(stems, NUMBERS, CASES):
        pieces = [piece for piece in (stem, NUMBERS[number], CASES[case]) if piece]
        yield stem, "".join(pieces), f"N;{number};{case}", "-".join(pieces)


def tsv(*rows):
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def toy_file(stems=STEMS):
    return tsv(("lemma", "word", "features"), *(row[:3] for row in toy_rows(stems)))


def dataset(*rows, name="words.tsv"):
    return formats.read_bytes(tsv(*rows), name)


def analysis(form, gloss=""):
    return leipzig.parse(form.translate(str.maketrans("", "", "-=~<>∅")), form, gloss)


def approval(form, gloss="", how=How.USEFUL):
    return Decision(Status.APPROVED, (analysis(form, gloss),), how)


def suggested(form, gloss="", confidence=0.5, **fields):
    guess = analysis(form, gloss)
    return Result(Entry(guess.word, **fields), Suggestion(guess, confidence))
