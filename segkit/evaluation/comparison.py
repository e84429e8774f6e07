"""Runs the contenders on the same words, and sums up how they did."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from importlib.metadata import version
from statistics import fmean

import msgspec
from msgspec import Struct

from segkit.core.entries import Entry
from segkit.core.errors import SegkitError
from segkit.core.progress import SILENT, Monitor
from segkit.evaluation import mistakes, verdict
from segkit.evaluation.contenders import BASELINE, Contender, line_up, usual
from segkit.evaluation.curves import Point
from segkit.evaluation.folds import Folds, without_answer
from segkit.evaluation.gold import NO_GOLD, Gold, available
from segkit.evaluation.metrics import Case, Cuts, gold_cuts, tallies
from segkit.evaluation.runs import Conditions, Run, run
from segkit.evaluation.uncertainty import Estimate, estimates
from segkit.grammar.knowledge import NO_KNOWLEDGE, Knowledge
from segkit.models.shared.base import Memo

# The quick ones go first, so that there is soon something to look at. Automatic reuses the others' work.
_RUNNING_ORDER = (BASELINE.model, "miaseg", "aligner", "morfessor", "adaptor", "tagger")


class Standing(Struct, frozen=True, omit_defaults=True):
    """How one contender did. It has no `conditions` until its turn has come, and no scores without gold."""

    title: str
    contender: Contender
    conditions: Conditions | None = None
    morphs_a_word: float = 0.0
    scores: dict[str, Estimate] = {}
    mistakes: dict[str, int] = {}
    wrong_by_group: dict[str, int] = {}

    @property
    def ran(self) -> bool:
        return bool(self.conditions and not self.conditions.reason)


class Comparison(Struct, frozen=True):
    """A comparison's findings, and all that is needed to repeat it. It is small, whatever the data's size."""

    verdict: str
    standings: tuple[Standing, ...]
    agreement: dict[str, dict[str, float]]  # The share of all words that two contenders cut alike.
    groups: dict[str, int]  # How many scored words have each feature, or affix.
    words: int
    scored: int
    gold: str
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    seed: int
    version: str
    fingerprint: str
    curves: tuple[Point, ...] = ()

    @property
    def finished(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.ran]

    @property
    def contenders(self) -> dict[str, Contender]:
        return {standing.title: standing.contender for standing in self.finished}

    @property
    def circumstances(self) -> tuple[str, int, str]:
        """Where these are the same, a contender gives the same answers."""
        return self.fingerprint, self.seed, self.version


class Word(Struct, frozen=True, array_like=True, gc=False):
    id: str
    word: str
    features: str
    gold: tuple[Cuts, ...]


class Answers(Struct, frozen=True):
    """Every contender's cuts, in the order of `words`."""

    words: tuple[Word, ...]
    runs: dict[str, Run]


def fingerprint(entries: Iterable[Entry], gold: Gold, knowledge: Knowledge) -> str:
    """A digest of the data that a comparison depends on. Row order, notes and flags are no part of it."""

    def facts(entry: Entry) -> bytes:
        answer = (entry.approved, entry.decision.how) if entry.decision and entry.approved else None
        return msgspec.msgpack.encode((without_answer(entry), answer))

    data = msgspec.msgpack.encode((sorted(map(facts, entries)), sorted(map(facts, gold.entries)), knowledge))
    return blake2b(data, digest_size=6).hexdigest()


class Contest:
    """A comparison under way. `warning` is something to say of the data wherever its scores are shown."""

    def __init__(
        self,
        entries: Sequence[Entry],
        gold: Gold,
        contenders: Iterable[Contender],
        knowledge: Knowledge = NO_KNOWLEDGE,
        seed: int = 0,
        warning: str = "",
    ) -> None:
        if not entries:
            raise SegkitError("There are no words to compare the models on.")
        self.contenders = line_up(contenders)
        self.fingerprint = fingerprint(entries, gold, knowledge)
        self._gold, self._knowledge, self._seed, self._warning = gold, knowledge, seed, warning
        self._folds = folds = Folds(entries, gold, knowledge, seed)
        answers = [*map(gold_cuts, folds.gold), *[()] * (len(folds.words) - len(folds.gold))]
        self._words = tuple(
            Word(entry.id, entry.word, ";".join(entry.features or ()), cuts)
            for entry, cuts in zip(folds.words, answers, strict=True)
        )
        self._groups = mistakes.groups(folds.gold, knowledge.features.merged)
        self._standings = {title: Standing(title, contender) for title, contender in self.contenders.items()}
        self._runs: dict[str, Run] = {}
        self._right: dict[str, list[bool]] = {}

    def play(
        self, memo: Memo | None, monitor: Monitor = SILENT, earlier: Sequence[Run] = ()
    ) -> Iterator[Standing]:
        """Run each contender in turn, but for those with an `earlier` run on the same data and seed.

        They share their slow work through `memo`. Without one each does all its own, and so is timed in full.
        """
        rank = {model: at for at, model in enumerate(_RUNNING_ORDER)}
        titles = sorted(self.contenders, key=lambda title: rank.get(self.contenders[title].model, len(rank)))
        for at, title in enumerate(titles):

            def report(done: float, _: str, at: int = at) -> None:
                monitor.report((at + done) / len(titles), f"Comparing: {titles[at]}")

            report(0, "")
            contender = self.contenders[title]
            kept = next((each for each in earlier if each.contender == contender), None)
            self._runs[title] = kept or run(
                contender,
                self._folds,
                self._seed,
                {} if memo is None else memo,
                Monitor(report),
                self._runs.values(),
            )
            self._standings[title] = self._standing(title, self._runs[title])
            yield self._standings[title]

    def _standing(self, title: str, done: Run) -> Standing:
        if done.conditions.reason:
            return Standing(title, done.contender, done.conditions)
        standing = Standing(title, done.contender, done.conditions, 1 + fmean(map(len, done.cuts)))
        cases = [Case(w.word, w.gold, cuts) for w, cuts in zip(self._words, done.cuts, strict=True) if w.gold]
        if not cases:
            return standing
        self._right[title] = right = [case.right for case in cases]
        kinds = Counter(kind for case in cases for kind in mistakes.mistakes(case).elements())
        return msgspec.structs.replace(
            standing,
            scores=estimates(tallies(cases), self._seed),
            mistakes={kind: kinds[kind] for kind in mistakes.KINDS},
            wrong_by_group={
                label: sum(not right[at] for at in places) for label, places in self._groups.items()
            },
        )

    def answers(self) -> Answers:
        done = (title for title in self.contenders if title in self._runs and self._standings[title].ran)
        return Answers(self._words, {title: self._runs[title] for title in done})

    def summary(self) -> Comparison:
        runs, scored = self.answers().runs, len(self._folds.gold)
        rivals = {title: each.cuts for title, each in runs.items() if each.contender != BASELINE}
        if len(self._runs) < len(self.contenders):
            sentence = ""
        elif not rivals:
            sentence = "None of these models can run on this data."
        elif scored:
            sentence = verdict.scored(
                runs, {title: self._right[title] for title in runs}, bool(self._gold.bias)
            )
        else:
            sentence = verdict.unscored(runs)
        return Comparison(
            verdict=sentence,
            standings=tuple(self._standings.values()),
            agreement={a: {b: _alike(rivals[a], rivals[b]) for b in rivals} for a in rivals},
            groups={label: len(places) for label, places in self._groups.items()},
            words=len(self._words),
            scored=scored,
            gold=self._gold.title,
            warnings=tuple(filter(None, (self._warning, self._gold.bias))) if scored else (),
            notes=tuple(self._notes()),
            seed=self._seed,
            version=version("segkit"),
            fingerprint=self.fingerprint,
        )

    def _notes(self) -> Iterator[str]:
        if self._gold.note:
            yield self._gold.note
        if any(each.conditions.fits > 1 for each in self._runs.values()):
            yield (
                f"Models that learn from corrections were cross-validated in {self._folds.count} folds, "
                "so that none was scored on a word whose answer it saw."
            )
        if known := len(self._folds.knowledge.affixes):
            yield f"The models were told {known:,} of the known affixes."
        if self._folds.knowledge != self._knowledge:
            yield "Rulings on affixes that could give a scored word away were kept from the models."


def _alike(first: Sequence[Cuts], second: Sequence[Cuts]) -> float:
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)


def compare(
    entries: Sequence[Entry],
    contenders: Iterable[Contender] | None = None,
    references: Sequence[Entry] = (),
    knowledge: Knowledge = NO_KNOWLEDGE,
    seed: int = 0,
) -> Comparison:
    """Compare all models, or `contenders`. The gold is `references`, or else the approved entries."""
    gold = next(iter(available(entries, references).values()), NO_GOLD)
    contest = Contest(entries, gold, usual() if contenders is None else contenders, knowledge, seed)
    list(contest.play({}))
    return contest.summary()
