"""Numbers for substrings, so that no kernel has to compare or hash letters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit.models.shared.jit import kernel
from segkit.models.shared.spelling import flatten

Array = NDArray[Any]
# A trie node's columns. Siblings hang off each other in columns 0 and 1, by the bits of their letters.
_CHILD, _LETTER = 2, 3


class Numbered(NamedTuple):
    """Word `w` is positions `bounds[w]` to `bounds[w + 1]`.

    The `n` letters from position `p` are string number `strings[rows[p] + n - 1]`, or 0 if that is unknown.
    """

    bounds: Array
    rows: Array
    strings: Array

    def whole(self) -> Array:
        """The number of each word as a whole."""
        return np.asarray(self.strings[self.rows[self.bounds[:-1]] + np.diff(self.bounds) - 1])


@kernel()
def _number(letters: Array, words: Numbered, trie: Array, count: int) -> int:
    """Walk the trie from every position, adding to it while it has room. Returns the next free number."""
    filled = 0
    for word in range(len(words.bounds) - 1):
        for start in range(words.bounds[word], words.bounds[word + 1]):
            words.rows[start], node = filled, 0
            for end in range(start, words.bounds[word + 1]):
                side, bits = _CHILD, letters[end]
                while trie[node, side] and trie[trie[node, side], _LETTER] != letters[end]:
                    node, side, bits = trie[node, side], bits & 1, bits >> 1
                if not trie[node, side]:
                    if count == len(trie):
                        break
                    trie[node, side], trie[count, _LETTER], count = count, letters[end], count + 1
                node = words.strings[filled + end - start] = trie[node, side]
            filled += words.bounds[word + 1] - start
    return count


class Substrings:
    """Numbers every substring of `words` from 1 to below `count`, in order of first appearance."""

    def __init__(self, words: Sequence[str]) -> None:
        spans = sum([len(word) * (len(word) + 1) // 2 for word in words])
        self._trie, self.count = np.zeros((spans + 1, 4), np.int32), 1
        self.count = self._walk(words)[1]
        self._trie = self._trie[: self.count].copy()

    def of(self, words: Sequence[str]) -> Numbered:
        return self._walk(words)[0]

    def _walk(self, words: Sequence[str]) -> tuple[Numbered, int]:
        letters, bounds = flatten(words)
        lengths = np.diff(bounds)
        spans = (lengths * (lengths + 1) // 2).sum()
        numbered = Numbered(bounds, np.zeros(len(letters), np.int64), np.zeros(spans, np.int32))
        return numbered, _number(letters, numbered, self._trie, self.count)
