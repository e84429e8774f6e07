"""Each cache's discount and concentration, sampled from their posterior, and the chain's log probability."""

from math import exp, inf, lgamma, log

import numpy as np

from segkit.models.adaptor.layout import CACHE, Array
from segkit.models.shared.jit import kernel

# The discount has a flat prior, and the concentration a Gamma prior of mean 1.
SHAPE, SCALE = 0.1, 10.0
ROUNDS = 5
_LOWEST = log(1e-20)


@kernel()
def _seating(discount: float, strength: float, sizes: Array, repeats: Array) -> float:
    """The log probability of a seating that has `repeats[i]` tables of `sizes[i]` customers."""
    tables, customers, total = 0, 0, 0.0
    for i in range(len(sizes)):
        tables, customers = tables + repeats[i], customers + repeats[i] * sizes[i]
        total += repeats[i] * lgamma(sizes[i] - discount)
    ratio = strength / discount
    total += tables * (log(discount) - lgamma(1 - discount)) + lgamma(tables + ratio) - lgamma(ratio)
    return total + lgamma(strength) - lgamma(customers + strength)


@kernel()
def _density(point: Array, sizes: Array, repeats: Array) -> float:
    """`point` is the discount and the logarithm of the concentration."""
    if not (1e-6 < point[0] < 1 - 1e-9 and _LOWEST < point[1] < 20):
        return -inf
    return float(_seating(point[0], exp(point[1]), sizes, repeats) + SHAPE * point[1] - exp(point[1]) / SCALE)


@kernel()
def resample(nodes: Array, rules: Array, tables: Array, random: np.random.Generator, rounds: int) -> float:
    """Slice-sample both numbers of every cache. Returns the log probability of all the parses."""
    total = 0.0
    for rule in rules:
        total += lgamma(rule.prior + rule.count) - lgamma(rule.prior)
    for x in range(len(nodes)):
        node = nodes[x]
        if node.end_rule > node.first_rule:
            total += lgamma(node.prior) - lgamma(node.prior + node.count)
        if node.kind != CACHE or not node.count:
            continue
        histogram = np.zeros(node.count - node.tables + 2, np.int64)
        for table in tables:
            if table.node == x:
                histogram[table.customers] += 1
        histogram[0] = 0
        sizes = np.nonzero(histogram)[0]
        repeats, point = histogram[sizes], np.empty(2)
        point[0], point[1] = node.discount, log(node.prior)
        height = _density(point, sizes, repeats)
        for step in range(2 * rounds):
            axis = 1 - step % 2
            level, start, width = height + log(1 - random.random()), point[axis], 4.0 if axis else 0.25
            low = start - width * random.random()
            high = low + width
            point[axis] = low
            while _density(point, sizes, repeats) > level:
                point[axis] = low = low - width
            point[axis] = high
            while _density(point, sizes, repeats) > level:
                point[axis] = high = high + width
            for _ in range(200):
                point[axis] = low + (high - low) * random.random()
                height = _density(point, sizes, repeats)
                if height >= level:
                    break
                low, high = (point[axis], high) if point[axis] < start else (low, point[axis])
        if rounds:
            node.discount, node.prior = point[0], exp(point[1])
        total += _seating(node.discount, node.prior, sizes, repeats)
    return total
