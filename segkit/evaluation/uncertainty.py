"""How far a score can be trusted, and whether two models really differ."""

from collections import Counter
from collections.abc import Sequence
from math import exp, lgamma, log
from typing import NamedTuple

from segkit.evaluation.metrics import METRICS, Tally, total, with_f1

LEVEL = 0.95
_DRAWS = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def estimates(words: Sequence[Tally], seed: int) -> dict[str, Estimate]:
    """Each metric with its interval, from a Bayesian bootstrap over words.

    Half a wholly right word and half a wholly wrong one join the sample, so that ten right out of ten
    does not come out as certain. For word accuracy, that is the Jeffreys interval.
    """
    import numpy as np

    alike = Counter(words)
    rows, counts = np.array(list(alike), dtype=float), list(alike.values())
    possible = np.average(rows[:, :, 1], axis=0, weights=counts)
    extremes = [np.stack([possible * earned, possible], axis=1) for earned in (0, 1)]
    weights = np.random.default_rng(seed).standard_gamma([*counts, 0.5, 0.5], (_DRAWS, len(counts) + 2))
    earned, out_of = np.einsum("dw,wrs->sdr", weights, np.concatenate([rows, extremes]))
    ratios = np.divide(earned, out_of, out=np.ones_like(earned), where=out_of > 0)
    draws = [list(with_f1(draw).values()) for draw in ratios.tolist()]
    lows, highs = np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0).tolist()
    return {
        name: Estimate(value, min(low, value), max(high, value))
        for name, value, low, high in zip(METRICS, total(words).values(), lows, highs, strict=True)
    }


def p_value(first: Sequence[bool], second: Sequence[bool]) -> float:
    """McNemar's exact test, two-sided, on which words each of two models got right.

    >>> round(p_value([True] * 6, [False] * 6), 5)
    0.03125
    """
    wins = [a for a, b in zip(first, second, strict=True) if a != b]
    n, fewer = len(wins), min(sum(wins), len(wins) - sum(wins))
    tail = sum(exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * log(2)) for k in range(fewer + 1))
    return min(1.0, 2 * tail)
