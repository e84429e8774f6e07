"""Learning curves, by the protocol of the MIASEG paper (Belth 2024, section 3.2.2)."""

import random
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, pstdev

from msgspec import Struct
from msgspec.structs import replace

from segkit.core.entries import Entry
from segkit.core.errors import SegkitError
from segkit.core.progress import SILENT, Monitor
from segkit.evaluation.contenders import Contender
from segkit.evaluation.folds import without_answer
from segkit.evaluation.gold import Gold
from segkit.evaluation.metrics import HEADLINE, score
from segkit.grammar.knowledge import Knowledge
from segkit.models.shared.base import Memo

SAMPLES = 3
MOST_TESTED = 3000
_SIZES = (10, 25, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
_POINTS = 5
_LARGEST_SHARE = 0.85


class Point(Struct, frozen=True):
    """A contender's scores after learning from `size` words, as (mean, standard deviation) over samples."""

    title: str
    size: int
    samples: int
    tested: int
    scores: dict[str, tuple[float, float]]


def sizes(words: int) -> list[int]:
    """
    >>> sizes(608)
    [25, 50, 100, 200, 500]
    """
    return [size for size in _SIZES if size <= _LARGEST_SHARE * words][-_POINTS:]


def draw(counts: Sequence[float], size: int, seed: int) -> list[int]:
    """The places of `size` distinct words, frequent ones being likelier. The paper's code draws the same."""
    import numpy as np

    weights = np.array(counts, dtype=float)
    return sorted(
        np.random.RandomState(seed % 2**32).choice(len(counts), size, False, weights / weights.sum()).tolist()
    )


def as_new(entry: Entry) -> Entry:
    """A test word keeps its features. Its lemma would give its stem away."""
    return replace(entry, lemma="", meaning="", decision=None)


def curves(
    entries: Sequence[Entry],
    gold: Gold,
    contenders: Mapping[str, Contender],
    knowledge: Knowledge,
    seed: int,
    samples: int = SAMPLES,
    monitor: Monitor = SILENT,
) -> Iterator[Point]:
    """Learn from samples of the words, with no answers or known affixes, and score the rest of the gold."""
    pool = sorted(map(without_answer, entries), key=lambda entry: entry.key)
    ladder, done = sizes(len(pool)), 0
    if not ladder or not gold.entries:
        raise SegkitError("Learning curves need at least a dozen words, and some with known answers.")
    knowledge = Knowledge(knowledge.letters, features=knowledge.features)
    work = sum(ladder) * len(contenders) * samples
    for size in ladder:
        splits = [split for n in range(samples) if (split := _split(pool, gold, size, seed + n))[1]]
        memo: Memo = {}  # Not the project's, whose own runs these would push out.
        for title, contender in contenders.items():
            found = []
            for n, (training, tested) in enumerate(splits):
                step, done = monitor.part(done / work, (done + size) / work), done + size
                model = contender.create(seed + n)
                if not model.cannot_run(training):
                    model.fit(training, knowledge, step.part(0, 0.8), memo)
                    found.append(score(tested, model.segment(map(as_new, tested), step.part(0.8, 1))))
            if found:
                columns = {name: [scores[name] for scores in found] for name in HEADLINE}
                spread = {name: (fmean(values), pstdev(values)) for name, values in columns.items()}
                yield Point(title, size, len(found), round(fmean(len(t) for _, t in splits)), spread)


def _split(pool: Sequence[Entry], gold: Gold, size: int, seed: int) -> tuple[list[Entry], list[Entry]]:
    training = [pool[at] for at in draw([max(entry.count, 1) for entry in pool], size, seed)]
    drawn = {entry.key for entry in training}
    rest = sorted((entry for entry in gold.entries if entry.key not in drawn), key=lambda entry: entry.key)
    return training, random.Random(seed).sample(rest, min(MOST_TESTED, len(rest)))
