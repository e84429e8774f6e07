"""A semi-Markov CRF: a word is prefixes, one stem and suffixes, with weights on its cuts and its morphs.

With all weights at zero it gives back the vote. Positions count the mark before a word, so the letters of a
word of `n` are 1 to `n`. `paths[i, 0]` is about analyses that have not had their stem by position `i`, and
`paths[i, 1]` about those that have.
"""

from math import exp, log, log1p, sqrt
from typing import NamedTuple

import numpy as np

from segkit.models.shared.jit import kernel
from segkit.models.shared.substrings import Array

entry = kernel(_nrt=False)
helper = kernel(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)

PREFIX, STEM, SUFFIX = range(3)
RANKS = 5
_REACH = 5  # The letters on one side of a cut that a feature can see.

# Features that all strings share come first, in blocks. Then each string of an approved word has a row:
# a column for each place that a cut can have in it, one for its being a morph, and one for each kind.
_VOTES, _SOUNDS, _SYLLABLES, _LENGTH, _EDGES, _WORD, _USED, _USES, _APPROVED, SHARED = range(0, 1000, 100)
_MORPH, COLUMNS = _REACH + 1, _REACH + 5

WEIGHT = np.dtype([(name, "f4") for name in ("value", "slope", "squares", "words")] + [("seen", "i4")])
USE = np.dtype([("feature", "i4"), ("part", "i4"), ("value", "f8")])
# What is known of a string: its row of weights, whether it is a word of the list, in how many approved words
# it is a morph, how often it is now suggested as each kind, and what the user's lists add to it as each.
FACT = np.dtype([("row", "i4"), ("word", "i4"), ("approved", "i4"), ("uses", "i4", 3), ("bonus", "f4", 3)])
# At a position where a morph begins: its length and kind. A kind of -1 is left to the model.
MARK = np.dtype([("length", "i2"), ("kind", "i2")])
GUESS = np.dtype(
    [(name, "f8") for name in ("before", "after", "best", "promise")]
    + [(name, "i8") for name in ("start", "parent", "stem")]
)


class Words(NamedTuple):
    """`Numbered` words, and for each position what the vote says, the kind of sound, and two analyses."""

    bounds: Array
    rows: Array
    strings: Array
    odds: Array
    votes: Array
    stem: Array
    sounds: Array
    suggested: Array
    approved: Array


class Scratch(NamedTuple):
    uses: Array
    scores: Array
    chart: Array
    peaks: Array
    paths: Array
    beam: Array


def scratch(words: Words) -> Scratch:
    w = int(np.diff(words.bounds).max())
    uses = np.zeros(12 * w * w + (40 + words.votes.shape[1]) * w, USE)
    scores, chart, beam = np.zeros(4 * w * w), np.zeros((2, w, w, 3)), np.zeros((w, RANKS), GUESS)
    return Scratch(uses, scores, chart, np.zeros(w), np.zeros((2, 2, w, 2)), beam)


@helper
def _part(i: int, j: int, kind: int, n: int) -> int:
    """A number for each possible morph. A cut at `j` is the part that starts at 0."""
    return (i * (n + 2) + j) * 3 + kind


@helper
def _use(s: Scratch, used: int, part: int, feature: int, value: float) -> int:
    """Note a feature. Its value says how readily it is believed: a small one takes more evidence."""
    use = s.uses[used]
    use.feature, use.part, use.value = feature, part, value
    return used + (value != 0)


@helper
def _features(words: Words, facts: Array, base: int, n: int, s: Scratch) -> int:
    """List the features of every cut and morph, and set their scores to those of the vote."""
    used, sounds, total = 0, words.sounds, 0.0
    for j in range(2, n + 1):
        part, here = _part(0, j, 0, n), base + j
        s.scores[part] = words.odds[here]
        for voter in range(words.votes.shape[1]):
            used = _use(s, used, part, _VOTES + voter, words.votes[here, voter])
        pair = sounds[here - 1] * 3 + sounds[here]
        used = _use(s, used, part, _SOUNDS + pair, 1.0)
        used = _use(s, used, part, _SYLLABLES + (pair * 3 + sounds[here - 2]) * 3 + sounds[here + 1], 1.0)
        for left in range(min(_REACH, j) + 1):
            value = 0.75 ** (max(left, 1) - 1)
            for right in range(0 if left else 1, min(_REACH, _REACH + 1 - left, n + 2 - j) + 1):
                row = facts[words.strings[words.rows[here - left] + left + right - 1]].row
                if not row:
                    break
                straddles = 0.7 if left and right else 1.0
                used = _use(s, used, part, SHARED + row * COLUMNS + left, value * straddles)
                value *= 0.75
    s.scores[_part(0, n + 1, 0, n)] = 0.0
    for i in range(1, n + 1):
        total += words.stem[base + i]
    for i in range(1, n + 1):
        mass, suggested, approved = 0.0, words.suggested[base + i], words.approved[base + i]
        for j in range(i + 1, n + 2):
            mass += words.stem[base + j - 1]
            fact = facts[words.strings[words.rows[base + i] + j - i - 1]]
            for kind in range(PREFIX + (j == n + 1), SUFFIX + (i > 1)):
                part, size = _part(i, j, kind, n), min(j - i, 4) + 5 * (kind == STEM)
                # Over the pieces of any analysis the shares sum to one, so they leave its cuts' odds alone.
                s.scores[part] = fact.bonus[kind] + (log(mass / total) if kind == STEM else 0.0)
                used = _use(s, used, part, _LENGTH + 10 * kind + min(j - i, 9), 0.5)
                used = _use(s, used, part, _EDGES + 4 * kind + (i == 1) + 2 * (j == n + 1), 0.5)
                if fact.row:
                    used = _use(s, used, part, SHARED + fact.row * COLUMNS + _MORPH, 1.0)
                    used = _use(s, used, part, SHARED + fact.row * COLUMNS + _MORPH + 1 + kind, 1.0)
                if fact.word and j - i < n:
                    used = _use(s, used, part, _WORD + size, 0.7)
                # A word is no evidence for its own analysis.
                others = fact.uses[kind] - (suggested.length == j - i and suggested.kind == kind)
                if others > 0:
                    used = _use(s, used, part, _USED + size, 0.4)
                    used = _use(s, used, part, _USES + size, 0.4 * log1p(others))
                if fact.approved > (approved.length == j - i):
                    used = _use(s, used, part, _APPROVED + size, 0.7)
    return used


@helper
def _score(words: Words, facts: Array, weights: Array, base: int, n: int, s: Scratch) -> int:
    """Fill `chart[0]` with every morph's weight and `chart[1]` with the approved ones'. Sum their paths."""
    used, scores = _features(words, facts, base, n, s), s.scores
    for use in s.uses[:used]:
        scores[use.part] += weights[use.feature].value * use.value
    # Each weight is taken relative to the best scores at its two ends, so that no product overflows.
    s.peaks[1] = 0.0
    for j in range(2, n + 2):
        cut, peak = scores[_part(0, j, 0, n)], -np.inf
        for i in range(1, j):
            peak = max(peak, s.peaks[i] + scores[_part(i, j, STEM, n)] + cut)
            if i > 1:
                peak = max(peak, s.peaks[i] + scores[_part(i, j, SUFFIX, n)] + cut)
        s.peaks[j] = peak
        for i in range(1, j):
            mark = words.approved[base + i]
            for kind in range(3):
                possible = PREFIX + (j == n + 1) <= kind < SUFFIX + (i > 1)
                weight = exp(scores[_part(i, j, kind, n)] + cut + s.peaks[i] - peak) if possible else 0.0
                approved = mark.length == j - i and (mark.kind < 0 or mark.kind == kind)
                s.chart[0, i, j, kind], s.chart[1, i, j, kind] = weight, weight if approved else 0.0
    return used


@helper
def _sum_paths(chart: Array, paths: Array, n: int) -> float:
    """`paths[0]` are the sums up to each position, and `paths[1]` the sums from it to the end."""
    paths[0, 1, 0], paths[0, 1, 1], paths[1, n + 1, 0], paths[1, n + 1, 1] = 1.0, 0.0, 0.0, 1.0
    for j in range(2, n + 2):
        before = after = 0.0
        for i in range(1, j):
            before += paths[0, i, 0] * chart[i, j, PREFIX]
            after += paths[0, i, 0] * chart[i, j, STEM] + paths[0, i, 1] * chart[i, j, SUFFIX]
        paths[0, j, 0], paths[0, j, 1] = before, after
    for i in range(n, 0, -1):
        before = after = 0.0
        for j in range(i + 1, n + 2):
            before += chart[i, j, PREFIX] * paths[1, j, 0] + chart[i, j, STEM] * paths[1, j, 1]
            after += chart[i, j, SUFFIX] * paths[1, j, 1]
        paths[1, i, 0], paths[1, i, 1] = before, after
    return float(paths[0, n + 1, 1])


@helper
def _chance(s: Scratch, which: int, i: int, j: int, kind: int) -> float:
    reaching, leaving = s.paths[which, 0, i, int(kind == SUFFIX)], s.paths[which, 1, j, int(kind != PREFIX)]
    return float(reaching * s.chart[which, i, j, kind] * leaving)


@entry
def learn(
    words: Words,
    facts: Array,
    weights: Array,
    order: Array,
    clock: int,
    rate: float,
    penalty: float,
    s: Scratch,
) -> None:
    """One AdaGrad step for each approved word in `order`. `clock` is the number of steps before these.

    A feature's penalty is spread over the words that have it, which a first pass at `rate` 0 counts.
    """
    for step in range(len(order)):
        base = words.bounds[order[step]]
        n = words.bounds[order[step] + 1] - base - 2
        used = _score(words, facts, weights, base, n, s)
        every, approved = _sum_paths(s.chart[0], s.paths[0], n), _sum_paths(s.chart[1], s.paths[1], n)
        if not (approved > 1e-280 and every < np.inf):
            continue
        for j in range(2, n + 2):
            cut = 0.0
            for i in range(1, j):
                for kind in range(3):
                    excess = _chance(s, 0, i, j, kind) / every - _chance(s, 1, i, j, kind) / approved
                    s.scores[_part(i, j, kind, n)] = excess
                    cut += excess
            s.scores[_part(0, j, 0, n)] = cut
        for use in s.uses[:used]:
            weights[use.feature].slope += s.scores[use.part] * use.value
        for use in s.uses[:used]:
            weight = weights[use.feature]
            if weight.seen <= clock + step:
                if rate:
                    slope = weight.slope + penalty * weight.value / max(weight.words, 1)
                    weight.squares += slope * slope
                    weight.value -= rate * slope / sqrt(weight.squares + 1)
                else:
                    weight.words += 1
                weight.seen, weight.slope = clock + step + 1, 0


@helper
def _extend(s: Scratch, i: int, j: int, parent: int) -> None:
    """Offer the beam at `j` a guess from `i` with one more piece. A guess sums over where its stem is."""
    old, chart, beam = s.beam[i, parent], s.chart[0], s.beam[j]
    before, as_stem = old.before * chart[i, j, PREFIX], old.before * chart[i, j, STEM]
    after = as_stem + old.after * chart[i, j, SUFFIX]
    promise, place = before * s.paths[0, 1, j, 0] + after * s.paths[0, 1, j, 1], RANKS
    while place and promise > beam[place - 1].promise:
        place -= 1
        if place + 1 < RANKS:
            beam[place + 1] = beam[place]
    if place < RANKS:
        new, as_suffix = beam[place], old.best * chart[i, j, SUFFIX]
        new.before, new.after, new.promise, new.start, new.parent = before, after, promise, i, parent
        new.best, new.stem = max(as_stem, as_suffix), i if as_stem > as_suffix else old.stem


@entry
def decode(
    words: Words, facts: Array, weights: Array, order: Array, marks: Array, chances: Array, s: Scratch
) -> None:
    """Write the likeliest sets of cuts into `marks[rank]`, and their probabilities into `chances`."""
    for k in order:
        base = words.bounds[k]
        n = words.bounds[k + 1] - base - 2
        _score(words, facts, weights, base, n, s)
        total = _sum_paths(s.chart[0], s.paths[0], n)
        for j in range(1, n + 2):
            for guess in s.beam[j]:
                guess.promise = 0.0
        first = s.beam[1, 0]
        first.before, first.after, first.best, first.promise = 1.0, 0.0, 0.0, 1.0
        for j in range(2, n + 2):
            for i in range(1, j):
                for parent in range(RANKS):
                    if s.beam[i, parent].promise > 0:
                        _extend(s, i, j, parent)
        for rank in range(len(marks)):
            j, place, stem = n + 1, rank, s.beam[n + 1, rank].stem
            found = total < np.inf and s.beam[j, rank].promise > 0
            chances[k, rank] = s.beam[j, rank].promise / total if found else 0.0
            while found and j > 1:
                i, place = s.beam[j, place].start, s.beam[j, place].parent
                mark = marks[rank, base + i]
                mark.length, mark.kind, j = j - i, PREFIX if i < stem else SUFFIX if i > stem else STEM, i
