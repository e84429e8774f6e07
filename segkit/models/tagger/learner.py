"""Trains the CRF on the approved words, on top of the vote, and reads words with it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from segkit.core.letters import is_vowel
from segkit.core.progress import SILENT, Monitor
from segkit.models.shared.labels import Division
from segkit.models.shared.spelling import Cuts, flatten
from segkit.models.shared.substrings import Array, Substrings
from segkit.models.shared.tasks import steps
from segkit.models.tagger import crf

MESSAGE = "Learning from the approved words"
_RATE, _PENALTY = 0.4, 0.25
_STEPS, _FEWEST_PASSES, _MOST_PASSES = 10_000, 3, 15
_UNLIKELY = 0.004  # No alternative is offered below this probability.


class Votes(NamedTuple):
    """For each letter: the share for a cut before it, each voter's own share, and the share for stem."""

    cut: Array
    voters: Array
    stem: Array


class Lesson(NamedTuple):
    """An approved analysis. `stem` is the number of its stem, or None if nobody has said."""

    cuts: Cuts
    stem: int | None


def log_odds(shares: Array) -> Array:
    """No vote is taken as certain, or a correction could not overturn it."""
    return np.asarray(np.log((shares + 0.02) / (1.02 - shares)))


class Learner:
    """`vote` gives the votes on any words. `forms` are other strings that may be given a bonus."""

    def __init__(
        self,
        words: Sequence[str],
        alphabet: Sequence[str],
        vote: Callable[[Sequence[str], Monitor], Votes],
        forms: Sequence[str] = (),
    ) -> None:
        self._vote, self._index = vote, {word: k for k, word in enumerate(words)}
        self._edges = chr(len(alphabet) + 1), chr(len(alphabet) + 2)
        self._sounds = np.array([0, *map(is_vowel, alphabet), 2, 2], np.int8)
        self._substrings = Substrings([*(word.join(self._edges) for word in words), *forms])
        self._untaught = facts = np.zeros(self._substrings.count, crf.FACT)
        self._words = self._prepared(words, SILENT)
        bounds, rows, strings = self._words[:3]
        facts["word"][strings[rows[bounds[:-1] + 1] + np.diff(bounds) - 3]] = 1
        self._facts, self._weights = facts, np.zeros(crf.SHARED, crf.WEIGHT)
        self._voted: Array | None = None

    def learn(
        self, lessons: Mapping[str, Lesson], bonuses: Mapping[tuple[str, int], float], monitor: Monitor
    ) -> None:
        """`bonuses` are added to the scores of (string, kind).

        The first round counts morphs in the vote's suggestions, and the second in the first round's.
        """
        words, facts = self._words, self._untaught.copy()
        weights = np.zeros(crf.SHARED, crf.WEIGHT)
        if lessons and self._voted is None:
            self._voted = _best(words, facts, weights, monitor.part(0, 0.1))
        kinds = np.array([kind for _, kind in bonuses], np.int64)
        facts["bonus"][self._substrings.of([form for form, _ in bonuses]).whole(), kinds] = [
            *bonuses.values()
        ]
        order = np.array(sorted(self._index[word] for word in lessons), np.int64)
        approved = np.zeros_like(words.approved)
        for word, (cuts, stem) in lessons.items():
            base = words.bounds[self._index[word]] + 1
            for piece, (i, j) in enumerate(zip((0, *cuts), (*cuts, len(word)), strict=True)):
                approved[base + i] = (j - i, crf.STEM if piece == stem else -1)
        words = words._replace(approved=approved)
        if lessons and self._voted is not None:
            np.add.at(facts["approved"], _morphs(words, approved)[0], 1)
            taught = np.unique(self._substrings.of([word.join(self._edges) for word in lessons]).strings)
            facts["row"][taught] = np.arange(1, len(taught) + 1)
            size = crf.SHARED + (len(taught) + 1) * crf.COLUMNS
            words = words._replace(suggested=self._voted)
            weights = _trained(words, facts, size, order, monitor.part(0.1, 0.5))
            words = words._replace(suggested=_best(words, facts, weights, monitor.part(0.5, 0.6)))
            weights = _trained(words, facts, size, order, monitor.part(0.6, 1))
        self._words, self._facts, self._weights = words, facts, weights

    def read(self, words: Sequence[str], monitor: Monitor) -> dict[str, tuple[list[Division], float]]:
        """Each word's likeliest readings, and the probability of the first one's cuts."""
        known = {word: self._index[word] for word in words if word in self._index}
        found = self._read(self._words, known)
        if new := sorted({*words} - known.keys()):
            found |= self._read(self._prepared(new, monitor), {word: k for k, word in enumerate(new)})
        return found

    def _read(self, words: crf.Words, index: Mapping[str, int]) -> dict[str, tuple[list[Division], float]]:
        order = np.array(list(index.values()), np.int64)
        marks = np.zeros((crf.RANKS, words.bounds[-1]), crf.MARK)
        chances = np.zeros((len(words.bounds) - 1, crf.RANKS))
        crf.decode(words, self._facts, self._weights, order, marks, chances, crf.scratch(words))
        lengths, kinds, found = marks["length"].data, marks["kind"].data, {}
        for word, base, odds in zip(
            index, words.bounds[order].tolist(), chances[order].tolist(), strict=True
        ):
            readings = []
            for rank, chance in enumerate(odds):
                if chance > (_UNLIKELY if rank else 0):
                    ends, stem = [0], 0
                    while ends[-1] < len(word):
                        stem += kinds[rank, base + 1 + ends[-1]] == crf.PREFIX
                        ends.append(ends[-1] + lengths[rank, base + 1 + ends[-1]])
                    readings.append((tuple(ends[1:-1]), stem))
            found[word] = (readings or [((), 0)], odds[0])
        return found

    def _prepared(self, words: Sequence[str], monitor: Monitor) -> crf.Words:
        edged = [word.join(self._edges) for word in words]
        coded, votes = flatten(edged)[0], self._vote(words, monitor)
        is_letter = coded < ord(self._edges[0])

        def spread(values: Array) -> Array:
            padded = np.zeros((len(coded), *values.shape[1:]), np.float32)
            padded[is_letter] = values
            return padded

        # The first of the features is always there, and learns whether the user cuts more than the vote.
        features = np.column_stack([np.full(len(votes.cut), 0.5), 0.15 * log_odds(votes.voters)])
        return crf.Words(
            *self._substrings.of(edged),
            odds=spread(0.8 * log_odds(votes.cut)),
            votes=spread(features),
            stem=spread(votes.stem + 0.01),
            sounds=self._sounds[coded],
            suggested=np.zeros(len(coded), crf.MARK),
            approved=np.zeros(len(coded), crf.MARK),
        )


def _morphs(words: crf.Words, marks: Array) -> tuple[Array, Array]:
    """The string and the kind of each morph that is marked."""
    starts = np.flatnonzero(marks["length"])
    return words.strings[words.rows[starts] + marks["length"][starts] - 1], marks["kind"][starts]


def _best(words: crf.Words, facts: Array, weights: Array, monitor: Monitor) -> Array:
    count, scratch = len(words.bounds) - 1, crf.scratch(words)
    marks, chances = np.zeros((1, words.bounds[-1]), crf.MARK), np.zeros((count, crf.RANKS))
    for batch, _ in steps(range(count), monitor, MESSAGE):
        crf.decode(words, facts, weights, np.array(batch, np.int64), marks, chances, scratch)
    return np.asarray(marks[0])


def _trained(words: crf.Words, facts: Array, size: int, order: Array, monitor: Monitor) -> Array:
    """Count the suggested morphs into `facts`, and learn `size` weights from the words of `order`."""
    facts["uses"] = 0
    np.add.at(facts["uses"], _morphs(words, words.suggested), 1)
    weights, scratch, random = np.zeros(size, crf.WEIGHT), crf.scratch(words), np.random.default_rng(0)
    passes = min(max(_STEPS // len(order), _FEWEST_PASSES), _MOST_PASSES)
    rates, clock = [0.0, *(_RATE * (1 - done / passes) for done in range(passes))], 0
    for done, rate in enumerate(rates):
        step = monitor.part(done / len(rates), (done + 1) / len(rates))
        for batch, _ in steps(random.permutation(order).tolist(), step, MESSAGE):
            crf.learn(words, facts, weights, np.array(batch, np.int64), clock, rate, _PENALTY, scratch)
            clock += len(batch)
    return weights


@cache
def warm_up() -> None:
    """Call each kernel once, which compiles it or loads it."""
    learner = Learner(["\1\2"], "ab", lambda *_: Votes(np.zeros(2), np.zeros((2, 1)), np.zeros(2)))
    learner.learn({"\1\2": Lesson((1,), None)}, {}, SILENT)
