"""One Markov chain over the parses of a word list."""

from collections.abc import Callable, Sequence
from threading import Lock
from zlib import crc32

import numpy as np

from segkit.core.limits import MAX_GRAPHEMES
from segkit.models.adaptor import hyper, kernels
from segkit.models.adaptor.layout import CHANNELS, ITEM, STATE, TABLE, Array, Arrays, Packed
from segkit.models.adaptor.network import Network
from segkit.models.shared.substrings import Substrings

_BUDGET = 20_000_000  # Work for one call of the kernel: some tens of milliseconds.
_FIXED_SWEEPS = 2  # The hyperparameters stay put until the prior's random parses have been replaced.
_DRAWS = 16


class Prepared:
    """A grammar and a word list, made ready once for any number of chains."""

    def __init__(self, network: Network, words: Sequence[str]) -> None:
        self.network = network
        texts = [text for node in network.texts for text, _ in node]
        self.substrings = Substrings([*texts, *self._edged(words)])
        numbered = self.substrings.of(texts)
        slots = [slot for slot, node in enumerate(network.texts) for _ in node]
        self._spelled = np.zeros((len(network.texts), numbered.strings.max() + 1), np.int32)
        self._spelled[slots, numbered.whole()] = [rule + 1 for node in network.texts for _, rule in node]
        self.corpus = self.corpus_of(words)

    def corpus_of(self, words: Sequence[str]) -> Packed:
        return Packed(*self.substrings.of(self._edged(words)), self._spelled)

    def by_letter(self, corpus: Packed, votes: Array) -> Array:
        """`votes` without the rows that the kernels keep for the edges and the end of each word."""
        before, extra = len(self.network.before), len(self.network.before + self.network.after)
        lengths = np.diff(corpus.bounds) - extra
        shifts = np.repeat(np.arange(len(lengths)) * (extra + 1) + before, lengths)
        return np.asarray(votes[np.arange(len(shifts)) + shifts])

    def _edged(self, words: Sequence[str]) -> list[str]:
        return [word.join((self.network.before, self.network.after)) for word in words]


class Chain:
    def __init__(self, prepared: Prepared, seed: np.random.SeedSequence) -> None:
        self.prepared, self.sweeps, self.samples = prepared, 0, 0
        network, self._votes = prepared.network, _blank_votes(prepared.corpus)
        self._random, self._lock = np.random.default_rng(seed), Lock()
        self._relabelled = np.array(network.relabelled, np.int64)
        self._salt = self._random.integers(2**63, dtype=np.uint64)
        bounds = prepared.corpus.bounds
        state = np.zeros(1, STATE)
        state["random"], state["left"] = self._salt, -1
        self.arrays = Arrays(
            state,
            network.nodes.copy(),
            network.rules.copy(),
            network.steps,
            items=np.zeros(1, ITEM),
            tables=np.zeros(1, TABLE),
            roots=np.zeros((prepared.substrings.count, len(network.caches)), np.int32),
            labels=np.zeros(len(bounds) - 1, np.int32),
            chart=np.zeros(0),
            stack=np.zeros(4 * (MAX_GRAPHEMES + len(network.nodes)), np.int64),
            queue=np.zeros(len(bounds), np.int32),
        )
        self._make_room(prepared.corpus)

    def sweep(self, tick: Callable[[], None] = lambda: None, hyperparameters: bool = True) -> float:
        """Resample every word, every table's label and the hyperparameters. Returns the log probability."""
        corpus, status = self.prepared.corpus, kernels.PAUSED
        while status != kernels.FINISHED:
            tick()
            status = kernels.sweep(self.arrays, corpus, self.prepared.network.root, self._relabelled, _BUDGET)
            if status == kernels.FULL:
                self._make_room(corpus)
        self.sweeps += 1
        rounds = hyper.ROUNDS if hyperparameters and self.sweeps > _FIXED_SWEEPS else 0
        return hyper.resample(self.arrays.nodes, self.arrays.rules, self.arrays.tables, self._random, rounds)

    def vote(self) -> None:
        """Count the present parses as one sample."""
        kernels.tally(self.arrays, self.prepared.corpus, self._votes)
        self.samples += 1

    def shares(self) -> Array:
        """The share of the samples behind each mark, with a row for each letter of each word."""
        return self.prepared.by_letter(self.prepared.corpus, self._votes) / self.samples

    def parse(self, words: Sequence[str]) -> Array:
        """The same for new words. A word's shares do not depend on the words that come with it."""
        corpus = self.prepared.corpus_of(words)
        votes = _blank_votes(corpus)
        seeds = np.array([crc32(word.encode("utf-32-le", "surrogatepass")) for word in words], np.uint64)
        with self._lock:
            self._make_room(corpus)
            kernels.parse(self.arrays, corpus, self.prepared.network.root, seeds + self._salt, _DRAWS, votes)
        return self.prepared.by_letter(corpus, votes) / _DRAWS

    def _make_room(self, corpus: Packed) -> None:
        """Grow the arrays until the longest word of `corpus` can be parsed in any way at all."""
        c, n = self.arrays, int(np.diff(corpus.bounds).max())
        items = _with_free(c.items, c.state, "free_item", 2 * n * len(c.nodes))
        tables = _with_free(c.tables, c.state, "free_table", 2 * n * c.roots.shape[1])
        cells = len(c.nodes) * (n + 1) ** 2
        self.arrays = c._replace(
            items=items,
            tables=tables,
            chart=c.chart if len(c.chart) >= cells else np.zeros(cells),
            queue=np.pad(c.queue, (0, max(len(tables) - len(c.queue), 0))),
        )


def _blank_votes(corpus: Packed) -> Array:
    return np.zeros((corpus.bounds[-1] + len(corpus.bounds) - 1, CHANNELS), np.float32)


def _with_free(pool: Array, state: Array, head: str, needed: int) -> Array:
    """`pool`, with more than `needed` records on its free list."""
    if state[f"{head}s"][0] > needed:
        return pool
    added = np.zeros(len(pool) // 2 + needed + 1, pool.dtype)
    added["next"] = np.arange(len(pool) + 1, len(pool) + len(added) + 1)
    added["next"][-1], state[head] = state[head][0], len(pool)
    state[f"{head}s"] += len(added)
    return np.concatenate([pool, added], dtype=pool.dtype)
