"""Alignments as plain lists, for the steps that reason about them in Python."""

from collections import defaultdict

from segkit.models.aligner.records import SUFFIX
from segkit.models.shared.plan import Unit

STEM_UNIT = Unit("", (), slot=-1)
Piece = tuple[Unit, str]  # The string has one character for each grapheme.
Pieces = list[Piece]  # A word's morphs, left to right.
Analyses = dict[int, Pieces]  # By the word's number in the corpus.


def stem_of(pieces: Pieces) -> int:
    return [unit for unit, _ in pieces].index(STEM_UNIT)


def innermost(analyses: Analyses, side: int) -> dict[int, int]:
    """For each word with an affix on this side, the place of the one next to the stem."""
    places = {word: stem_of(pieces) + 2 * side - 1 for word, pieces in analyses.items()}
    return {word: at for word, at in places.items() if 0 <= at < len(analyses[word])}


def outwards(string: str, side: int) -> str:
    """Read away from the stem, so that what is done for suffixes can be done for prefixes too."""
    return string if side == SUFFIX else string[::-1]


def divided(pieces: Pieces, at: int, size: int, side: int, inner: Unit, outer: Unit) -> Pieces:
    """Divide a piece between two units, `size` graphemes from where it begins when read outwards."""
    string = outwards(pieces[at][1], side)
    halves = [(inner, outwards(string[:size], side)), (outer, outwards(string[size:], side))]
    return pieces[:at] + halves[:: 2 * side - 1] + pieces[at + 1 :]


def joined(pieces: Pieces) -> Pieces:
    """Make one piece of neighbours that have the same unit."""
    found: Pieces = []
    for unit, string in pieces:
        found.append((unit, found.pop()[1] + string if found and found[-1][0] == unit else string))
    return found


def words_of_pieces(analyses: Analyses) -> dict[Piece, set[int]]:
    uses: dict[Piece, set[int]] = defaultdict(set)
    for word, pieces in analyses.items():
        for piece in pieces:
            uses[piece].add(word)
    return dict(uses)
