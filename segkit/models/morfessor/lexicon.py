"""Morfessor's result as plain data, and what can be worked out from it without the library."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from segkit.core.errors import SegkitError
from segkit.models.shared.base import Memo
from segkit.models.shared.memo import keep, memo_key, recall
from segkit.models.shared.spelling import Cuts, flatten, pieces
from segkit.models.shared.tasks import Task, Tick

_USUAL_PASSES = 5
_SECONDS_A_LETTER = 1.5e-4
_TEMPERATURE = 2.0  # Morfessor's own probabilities are far too sure of themselves.


def _train(
    words: Sequence[str],
    annotations: Mapping[str, list[list[str]]],
    weight: float,
    seed: int,
    tick: Tick,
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


class Training:
    """One run of Morfessor. Its `lexicon` comes from the memo, or else is there once its tasks have run."""

    def __init__(
        self,
        words: Sequence[str],
        seed: int,
        memo: Memo,
        weight: float = 1.0,
        annotations: Mapping[str, list[list[str]]] | None = None,
    ) -> None:
        # A run with annotations is not kept, or each correction would leave a copy in the project.
        self._memo, self._words = {} if annotations else memo, words
        self._key = memo_key("morfessor-1", words, weight, seed)
        self.lexicon = self._recalled()

        def work(tick: Tick) -> None:
            self._cuts = _train(words, annotations or {}, weight, seed, tick)
            self.lexicon = Morphs(words, self._cuts)

        self.tasks = [] if self.lexicon else [Task(work, _SECONDS_A_LETTER * sum(map(len, words)))]

    def keep(self) -> None:
        if self.tasks:
            keep(self._memo, self._key, self._cuts)

    def _recalled(self) -> "Morphs | None":
        kept = recall(self._memo, self._key, list[Cuts], 64 + 4 * sum(map(len, self._words)))
        if kept is None or len(kept) != len(self._words):
            return None
        edges = (pairwise((0, *cuts, len(word))) for word, cuts in zip(self._words, kept, strict=True))
        return Morphs(self._words, kept) if all(a < b for word in edges for a, b in word) else None


class Morphs:
    """Morphs with their counts: a unigram model, in which a new morph is spelled out letter by letter."""

    def __init__(self, words: Sequence[str], cuts: Sequence[Cuts]) -> None:
        self._trained = dict(zip(words, cuts, strict=True))
        self.counts = Counter(morph for word, at in self._trained.items() for morph in pieces(word, at))
        tokens, types = self.counts.total() + len(words), len(self.counts)
        letters = np.bincount(flatten(list(self.counts))[0])
        size = letters.sum() + types
        self._known = {morph: log(count / tokens) for morph, count in self.counts.items()}
        self._letters = np.log(np.append(letters, 0).clip(1) / size)
        self._new = log(types / tokens) + log(types / size)

    def cuts(self, word: str) -> Cuts:
        """As in training, or else the most probable ones."""
        if word in self._trained:
            return self._trained[word]
        scores = self._scores([word])[..., 0].tolist()
        best: list[tuple[float, Cuts]] = [(0.0, ())]
        for end in range(1, len(word) + 1):
            score, start = max([(best[start][0] + scores[start][end], start) for start in range(end)])
            best.append((score, (*best[start][1], end)))
        return best[-1][1][:-1]

    def chances(self, words: Sequence[str]) -> NDArray[np.float64]:
        """For each letter of each word in turn, the probability that a morph begins with it."""
        bounds = flatten(words)[1]
        lengths, found = np.diff(bounds), np.zeros(bounds[-1])
        for n in np.unique(lengths):
            alike = np.flatnonzero(lengths == n)
            for batch in np.array_split(alike, 1 + len(alike) * n * n // 500_000):
                scores = self._scores([words[k] for k in batch]) / _TEMPERATURE
                forward, backward = np.zeros((2, n + 1, len(batch)))
                for j, i in zip(range(1, n + 1), range(n - 1, -1, -1), strict=True):
                    forward[j] = np.logaddexp.reduce(forward[:j] + scores[:j, j])
                    backward[i] = np.logaddexp.reduce(scores[i, i + 1 :] + backward[i + 1 :])
                found[bounds[batch] + np.arange(n)[:, None]] = np.exp(forward + backward - forward[n])[:n]
        return found.clip(0, 1)

    def _scores(self, words: Sequence[str]) -> NDArray[np.float64]:
        """For words of one length, the log probability of `words[k][i:j]` as a morph, at `[i, j, k]`."""
        n = len(words[0])
        letters = self._letters.take(flatten(words)[0], mode="clip").reshape(-1, n).T
        spelled = np.vstack([np.zeros(len(words)), letters.cumsum(axis=0)])
        scores = self._new + spelled[None] - spelled[:, None]
        starts, ends = np.triu_indices(n + 1, 1)
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        known = np.array([[self._known.get(word[i:j], 0.0) for i, j in spans] for word in words]).T
        scores[starts, ends] = np.where(known, known, scores[starts, ends])
        return np.asarray(scores)
