"""A second opinion on which piece of a word is its stem.

A grammar explains Quechua wasi-kuna-ta as well with wasi- for a prefix as with wasi for the stem, and a chain
may settle on either. But stems are rarer and longer than affixes, and a language favours one side of them.
"""

from collections import Counter
from collections.abc import Mapping
from math import exp, log

from segkit.models.shared.labels import Division
from segkit.models.shared.spelling import pieces

_ROUNDS = 10
_STATED = 4.0  # In log odds: what it is worth that the user has called a piece a stem, or an affix.


class Stems:
    """`stated` are the approved readings that say which piece is the stem."""

    def __init__(self, proposed: Mapping[str, Division], stated: Mapping[str, Division]) -> None:
        self._counts = Counter(piece for word, (cuts, _) in proposed.items() for piece in pieces(word, cuts))
        self._called: Counter[str] = Counter()
        for word, (cuts, stem) in stated.items():
            for at, piece in enumerate(pieces(word, cuts)):
                self._called[piece] += 1 if at == stem else -1
        # The more stems the tagger has been shown, the more its own proposal counts.
        self._trust = 1 + min(len(stated) / 20, 5)
        self._lean = 0.0  # The log odds that an affix is a prefix.
        cut = Counter(self._scores(word, reading) for word, reading in proposed.items() if reading[0])
        for _ in range(_ROUNDS):
            before = after = 1.0
            for scores, words in cut.items():
                weights = [exp(min(score + self._lean * at, 500)) for at, score in enumerate(scores)]
                prefixes = sum(at * weight for at, weight in enumerate(weights)) / sum(weights)
                before, after = before + words * prefixes, after + words * (len(scores) - 1 - prefixes)
            self._lean = log(before / after)

    def _scores(self, word: str, reading: Division) -> tuple[float, ...]:
        return tuple(
            log(len(piece) / max(self._counts[piece], 1))
            + self._trust * (at == reading[1])
            + _STATED * max(-1, min(self._called[piece], 1))
            for at, piece in enumerate(pieces(word, reading[0]))
        )

    def settled(self, word: str, reading: Division) -> Division:
        scores = [score + self._lean * at for at, score in enumerate(self._scores(word, reading))]
        return reading[0], scores.index(max(scores))
