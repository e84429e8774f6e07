"""One contender's answers for every word of a comparison."""

import time
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from functools import partial
from hashlib import blake2b
from statistics import fmean

import msgspec
from msgspec import Struct

from segkit.core.entries import Entry, Suggestion
from segkit.core.errors import SegkitError
from segkit.core.progress import Monitor
from segkit.evaluation.contenders import Contender
from segkit.evaluation.folds import FOLDS, Folds
from segkit.evaluation.metrics import Cuts
from segkit.models.shared.base import Memo
from segkit.models.shared.tasks import Task, run_tasks

_MOST_WORDS_AT_ONCE = 20_000  # Beyond this, folds run one at a time to spare memory.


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
    digest: str = ""  # Of the first fit's suggestions, with their confidences and alternatives.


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


def run(
    contender: Contender, folds: Folds, seed: int, memo: Memo, monitor: Monitor, earlier: Iterable[Run] = ()
) -> Run:
    """The first fit is timed by itself, and leaves its unsupervised work in `memo` for the other folds."""
    kind = type(contender.create(seed))
    (training, _), *others = splits = folds.splits(kind.learns_from_approvals and contender.corrections)
    watched, share, began = _Watched(memo), 1 / len(splits), time.perf_counter()

    def answer(training: list[Entry], words: list[Entry], step: Monitor) -> list[Suggestion]:
        # A new model for each fold: one that relearns might remember the answers it was shown before.
        model = contender.create(seed).fit(training, folds.knowledge, step.part(0, 0.9), watched)
        return model.segment(words, step.part(0.9, 1))

    try:
        first = answer(training, folds.words, monitor.part(0, share))
    except SegkitError as error:
        return Run(contender, Conditions(reason=str(error)))
    conditions = Conditions(
        features=kind.uses_features and any(entry.features is not None for entry in training),
        corrections=round(fmean(sum(bool(entry.approved) for entry in shown) for shown, _ in splits)),
        fits=len(splits),
        seconds=time.perf_counter() - began,
        reused=watched.used,
    )
    digest = blake2b(msgspec.msgpack.encode((len(splits), first)), digest_size=16).hexdigest()
    # Automatic hands its work to one of the others. Once their first folds match, so will the rest.
    if contender.model == "auto" and (
        twin := next((each for each in earlier if each.digest == digest), None)
    ):
        return Run(contender, conditions, twin.cuts, digest)
    cuts = [suggestion.analysis.cuts for suggestion in first]

    def redo(training: list[Entry], places: list[int], tick: Callable[[float], None]) -> None:
        found = answer(training, [folds.words[at] for at in places], Monitor(lambda done, _: tick(done)))
        for at, suggestion in zip(places, found, strict=True):
            cuts[at] = suggestion.analysis.cuts

    jobs = [Task(partial(redo, *split), cost=1) for split in others]
    together = FOLDS if len(folds.words) <= _MOST_WORDS_AT_ONCE else 1
    for at in range(0, len(jobs), together):
        run_tasks(
            jobs[at : at + together], monitor.part((at + 1) * share, min(1, (at + 1 + together) * share)), ""
        )
    return Run(contender, conditions, tuple(cuts), digest)
