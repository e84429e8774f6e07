"""Alignments as plain lists, for the steps that reason about them in Python."""

from segkit.models.shared.plan import Unit

STEM_UNIT = Unit("", (), slot=-1)
Piece = tuple[Unit, str]  # The string has one character for each grapheme.
Pieces = list[Piece]  # A word's morphs, left to right.
Analyses = dict[int, Pieces]  # By the word's number in the corpus.


def stem_of(pieces: Pieces) -> int:
    return [unit for unit, _ in pieces].index(STEM_UNIT)
