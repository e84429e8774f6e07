"""Scores for segmentations, and fair comparisons of the models."""

from segkit.evaluation.comparison import Comparison, compare
from segkit.evaluation.contenders import Contender
from segkit.evaluation.folds import without_answer
from segkit.evaluation.metrics import score

__all__ = ["Comparison", "Contender", "compare", "score", "without_answer"]
