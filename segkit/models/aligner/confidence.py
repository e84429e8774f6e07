"""The chance that an analysis has all its cuts right."""

from segkit.models.aligner.records import Array


def calibrated(found: Array, chains: int, fit: Array) -> Array:
    return (found["share"][:, 0] / chains * fit).clip(0, 1)
