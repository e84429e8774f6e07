"""Words as the bare-word models see them: strings with one character for each grapheme."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit.core.analysis import Analysis
from segkit.core.letters import fold, graphemes, nfc

Cuts = tuple[int, ...]  # Counted in graphemes.
UNKNOWN = "\0"  # Any grapheme that training did not show.


class Spelling:
    """Numbers the graphemes of `words` from 1, in sorted order. `types` are the distinct words, coded.

    >>> spelling = Spelling(["Tsaa", "tsaa", "aa"], ["ts"])
    >>> spelling.alphabet, [[ord(c) for c in word] for word in spelling.types]
    (['a', 'ts'], [[1, 1], [2, 1, 1]])
    """

    def __init__(self, words: Iterable[str], letters: Sequence[str] = ()) -> None:
        self._letters = tuple(letters)
        split = {word: self._folded(word) for word in words}
        self.alphabet = sorted({grapheme for units in split.values() for grapheme in units})
        self._codes = {grapheme: chr(i) for i, grapheme in enumerate(self.alphabet, 1)}
        self._known = {word: "".join([self._codes[g] for g in units]) for word, units in split.items()}
        self.types = sorted(set(self._known.values()))

    def code(self, text: str) -> str:
        return self._known.get(text) or "".join(
            [self._codes.get(g, UNKNOWN) for g in self._folded(nfc(text))]
        )

    def offsets(self, word: str) -> Sequence[int]:
        """Where each grapheme of `word` begins, in code points, and where the last one ends."""
        if len(self.code(word)) == len(word):
            return range(len(word) + 1)
        return list(accumulate(map(len, graphemes(word, self._letters)), initial=0))

    def cuts(self, analysis: Analysis) -> Cuts:
        """The cuts of `analysis`, less any that the user made inside a multigraph."""
        made = set(analysis.cuts)
        return tuple([i for i, offset in enumerate(self.offsets(analysis.word)) if offset in made])

    def _folded(self, word: str) -> list[str]:
        return graphemes(fold(word), self._letters)


def pieces(word: str, cuts: Cuts) -> list[str]:
    return [word[start:end] for start, end in zip((0, *cuts), (*cuts, len(word)), strict=True)]


def flatten(words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """All the letters of coded words, and the place where each word begins and the last one ends."""
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)
    return letters, np.cumsum([0, *map(len, words)], dtype=np.int64)


def by_word(values: NDArray[Any], words: Sequence[str]) -> list[list[float]]:
    """One value for each letter, divided among the words."""
    flat = values.tolist()
    return [flat[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]
