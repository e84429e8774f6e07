"""Morfessor's result as plain data, and what can be worked out from it without the library."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from math import exp, log
from pathlib import Path

from segkit.errors import SegkitError
from segkit.models.bare.memo import memo_key, recall
from segkit.models.bare.spelling import Cuts, pieces
from segkit.models.base import Memo

_USUAL_PASSES = 5
_TEMPERATURE = 2.0  # Morfessor's own probabilities are far too sure of themselves.


def train(
    words: Sequence[str],
    annotations: Mapping[str, list[list[str]]],
    weight: float,
    seed: int,
    tick: Callable[[float], None],
) -> list[Cuts]:
    """Each word's cuts. The library runs in a child process, which is killed if `tick` raises."""
    task = {"words": words, "annotations": annotations, "weight": weight, "seed": seed}
    # With -P, a file in the user's working folder cannot stand in for a module.
    command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
    pipe, expected, seen = subprocess.PIPE, _USUAL_PASSES * sum(map(len, words)), 0
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                child.stdin.write(json.dumps(task).encode("ascii"))
            for line in child.stdout:
                if line.startswith(b"["):
                    return [tuple(cuts) for cuts in json.loads(line)]
                seen += int(line)
                tick(min(seen / expected, 0.99))
        except OSError:
            pass
        finally:
            child.kill()
    raise SegkitError("Morfessor stopped before it had finished. The computer may have run out of memory.")


def key_of(words: Sequence[str], weight: float, seed: int) -> str:
    return memo_key("morfessor-1", ascii(words), weight, str(seed))


def recalled(memo: Memo, key: str, words: Sequence[str]) -> list[Cuts] | None:
    kept = recall(memo, key, list[Cuts], 64 + 4 * sum(map(len, words)))
    if kept is None or len(kept) != len(words):
        return None
    in_order = all(
        a < b for w, cuts in zip(words, kept, strict=True) for a, b in pairwise((0, *cuts, len(w)))
    )
    return kept if in_order else None


class Lexicon:
    """Morphs with their counts: a unigram model, in which a new morph is spelled out letter by letter."""

    def __init__(self, words: Sequence[str], cuts: Sequence[Cuts]) -> None:
        self._trained = dict(zip(words, cuts, strict=True))
        self.counts = Counter(morph for word, at in self._trained.items() for morph in pieces(word, at))
        tokens, types = self.counts.total() + len(words), len(self.counts)
        letters = Counter("".join(self.counts))
        size = letters.total() + types
        self._known = {morph: log(count / tokens) for morph, count in self.counts.items()}
        self._letters = {letter: log(count / size) for letter, count in letters.items()}
        self._rare_letter = -log(size)
        self._new = log(types / tokens) + log(types / size)

    def cuts(self, word: str) -> Cuts:
        """As in training, or else the most probable ones."""
        if word in self._trained:
            return self._trained[word]
        best: list[tuple[float, Cuts]] = [(0.0, ())]
        for end, scores in enumerate(self._scores(word), 1):
            score, start = max([(best[start][0] + s, start) for start, s in enumerate(scores)])
            best.append((score, (*best[start][1], end)))
        return best[-1][1][:-1]

    def chances(self, word: str) -> list[float]:
        """The probability of a cut after each grapheme but the last."""
        # Taking a constant off each letter changes no ratio, and keeps a long word from underflowing.
        weights = [
            [exp(s / _TEMPERATURE + len(scores) - start) for start, s in enumerate(scores)]
            for scores in self._scores(word)
        ]
        forward, backward = [1.0], [0.0] * len(word) + [1.0]
        for row in weights:
            forward.append(sum([f * w for f, w in zip(forward, row, strict=True)]))
        for end in range(len(word), 0, -1):
            for start, weight in enumerate(weights[end - 1]):
                backward[start] += weight * backward[end]
        total = forward[-1] or 1.0
        return [min(forward[at] * backward[at] / total, 1.0) for at in range(1, len(word))]

    def stem(self, word: str, cuts: Cuts) -> int:
        """Affixes recur and are short, so the stem is the piece that is rarest for its length."""
        scores = [(self.counts[piece] + 1) / len(piece) ** 2 for piece in pieces(word, cuts)]
        return scores.index(min(scores))

    def _scores(self, word: str) -> list[list[float]]:
        """The log probability of `word[start:end]` as a morph, at `[end - 1][start]`."""
        spelled = [0.0]
        for letter in word:
            spelled.append(spelled[-1] + self._letters.get(letter, self._rare_letter))
        known, new = self._known, self._new
        return [
            [known.get(word[start:end]) or new + spelled[end] - spelled[start] for start in range(end)]
            for end in range(1, len(word) + 1)
        ]
