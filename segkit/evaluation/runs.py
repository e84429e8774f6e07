"""One contender's answers for every word of a comparison."""

import time
from collections.abc import Iterator, MutableMapping

from msgspec import Struct

from segkit.errors import SegkitError
from segkit.evaluation.contenders import Contender
from segkit.evaluation.folds import Folds
from segkit.evaluation.metrics import Cuts
from segkit.models.base import Memo
from segkit.progress import Monitor


class Conditions(Struct, frozen=True, omit_defaults=True):
    """What a contender was given, and how long it took. With a `reason`, it could not run."""

    reason: str = ""
    features: bool = False
    corrections: int = 0  # The approved words that it learned from, on average over its fits.
    fits: int = 0
    seconds: float = 0.0  # To learn once and cut every word.
    reused: bool = False  # Whether it took up the work of an earlier run, and so seems quicker than it is.


class Run(Struct, frozen=True):
    contender: Contender
    conditions: Conditions
    cuts: tuple[Cuts, ...] = ()


class _Watched(MutableMapping[str, bytes]):
    """A memo that notices when it is of use."""

    def __init__(self, memo: Memo) -> None:
        self._memo, self.used = memo, False

    def __getitem__(self, key: str) -> bytes:
        value = self._memo[key]
        self.used = True
        return value

    def __setitem__(self, key: str, value: bytes) -> None:
        self._memo[key] = value

    def __delitem__(self, key: str) -> None:
        del self._memo[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._memo)

    def __len__(self) -> int:
        return len(self._memo)


def run(contender: Contender, folds: Folds, seed: int, memo: Memo, monitor: Monitor) -> Run:
    kind = type(contender.create(seed))
    learns = kind.learns_from_approvals and contender.corrections
    fits = folds.count if learns else 1
    cuts: list[Cuts] = [()] * len(folds.words)
    watched, reused, learning, cutting, corrections = _Watched(memo), False, 0.0, 0.0, 0
    for fold, (training, places) in enumerate(folds.splits(learns)):
        step, began = monitor.part(fold / fits, (fold + 1) / fits), time.perf_counter()
        try:
            # A new model for each fold: one that relearns might remember the answers it was shown before.
            model = contender.create(seed).fit(training, folds.knowledge, step.part(0, 0.9), watched)
            fitted = time.perf_counter()
            found = model.segment([folds.words[at] for at in places], step.part(0.9, 1))
        except SegkitError as error:
            return Run(contender, Conditions(reason=str(error)))
        if fold == 0:  # Later folds reuse this one's unsupervised work.
            learning, reused = fitted - began, watched.used
        cutting += time.perf_counter() - fitted
        corrections += sum(bool(entry.approved) for entry in training)
        for at, suggestion in zip(places, found, strict=True):
            cuts[at] = suggestion.analysis.cuts
    features = kind.uses_features and any(entry.features is not None for entry in folds.entries)
    conditions = Conditions("", features, round(corrections / fits), fits, learning + cutting, reused)
    return Run(contender, conditions, tuple(cuts))
