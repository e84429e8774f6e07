"""Chains of one grammar, and their vote on where words are cut."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cache, partial
from itertools import accumulate, groupby, zip_longest
from math import isfinite
from threading import Lock
from zlib import crc32

import msgspec
import numpy as np

from segkit.core.progress import SILENT, Monitor
from segkit.grammar.evidence import Trace
from segkit.models.adaptor.chain import Chain, Prepared
from segkit.models.adaptor.grammar import grammar_text, read_grammar
from segkit.models.adaptor.layout import CUT, PREFIX, STEM, SUFFIX, Array
from segkit.models.adaptor.network import Network
from segkit.models.shared.base import Memo
from segkit.models.shared.memo import keep, memo_key, recall
from segkit.models.shared.spelling import Spelling, by_word, flatten
from segkit.models.shared.tasks import Task, Tick, prepare, run_tasks, steps

MESSAGE = "Sampling analyses"
_LONGEST_SAMPLED = 50  # The time for a word grows as the cube of its length. Longer ones are only parsed.
_WORDS_KEPT = 8_000  # Chains stay in memory, to parse new words, until they hold this many between them.
_LEVELS = 100  # Shares are whole percentages, so that the memo holds them exactly and packs well.
_TRACE_POINTS = 60
_PREVIEWS = (0.0, 0.35, 0.7)
_PREVIEWED_ONCE = 20_000  # From this many words on, a preview takes too long to be worth repeating.
Points = tuple[tuple[int, float], ...]


@dataclass(frozen=True)
class Recipe:
    """All that a vote depends on besides the words and the seed. The last `samples` sweeps vote.

    `prefixes` and `suffixes` are seeds, coded. With a `first_grammar` each chain is a cascade, seeded also
    with that grammar's `cascaded` commonest affixes. With a `budget` the chains sample only as many words as
    it pays for, and parse the rest.
    """

    title: str
    grammar: str
    chains: int
    sweeps: int
    samples: int
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    seeds_adapted: bool = True
    first_grammar: str = ""
    cascaded: int = 0
    budget: float = 0.0


def sweep_seconds(word: str) -> float:
    """Roughly what one word adds to a sweep."""
    n = len(word)
    return 1e-6 * (0.5 + 0.1 * n + 0.01 * n**2 + 0.0005 * n**3)


def sampled(words: Sequence[str], budget: float) -> list[str]:
    """The words to learn from: a fair draw of those not over-long, for `budget` seconds a sweep or all."""
    usable = [word for word in words if len(word) <= _LONGEST_SAMPLED]
    usable = usable or sorted({word[:_LONGEST_SAMPLED] for word in words})
    if not budget:
        return usable
    usable.sort(key=lambda word: crc32(word.encode("utf-32-le", "surrogatepass")))
    spent = accumulate(map(sweep_seconds, usable), initial=0.0)
    return sorted(word for word, before in zip(usable, spent, strict=False) if before < budget)


class _Kept(msgspec.Struct, array_like=True):
    shares: bytes
    traces: list[Points]


@dataclass(frozen=True)
class _Outcome:
    shares: Array
    points: Points
    chain: Chain | None


class Voter:
    """Run its `tasks`, and `tally` the chains. It has no tasks if the memo had the result."""

    def __init__(self, recipe: Recipe, spelling: Spelling, seed: int, memo: Memo) -> None:
        self.recipe, self.spelling, self._seed, self._memo = recipe, spelling, seed, memo
        self._words = sampled(spelling.types, recipe.budget)
        self._rest = sorted({*spelling.types} - {*self._words})
        order = [*self._words, *self._rest]
        bounds = flatten(order)[1]
        self._starts = dict(zip(order, bounds.tolist(), strict=False))
        self._key = memo_key("adaptor-1", astuple(recipe), spelling.alphabet, spelling.types, seed)
        self._kept_chains = min(recipe.chains, max(_WORDS_KEPT // len(self._words), 1))
        self._outcomes: dict[int, _Outcome] = {}
        self._chains: list[Chain] = []
        self._problems: dict[tuple[object, ...], Prepared] = {}
        self._lock = Lock()
        self._network(recipe.grammar, recipe.prefixes, recipe.suffixes)  # A faulty grammar fails at once.

        self._table, self.traces = np.zeros((0, 2), np.uint8), tuple[Trace, ...]()
        kept = recall(memo, self._key, _Kept, 2 * int(bounds[-1]) + 2000 * recipe.chains)
        if kept and len(kept.shares) == 2 * bounds[-1] and len(kept.traces) == recipe.chains:
            table = np.frombuffer(kept.shares, np.uint8).reshape(2, -1).T
            if table.max() <= _LEVELS and all(isfinite(y) for points in kept.traces for _, y in points):
                self._show(table, kept.traces)
        self.tasks = [] if self.ready else self._jobs(recipe.chains)

    @property
    def ready(self) -> bool:
        return len(self._table) > 0

    def sketch(self) -> "Voter":
        """A voter that is done in a moment, for first impressions."""
        recipe = replace(self.recipe, chains=1, sweeps=30, samples=10, first_grammar="", budget=0.03)
        return Voter(recipe, self.spelling, self._seed, {})

    def tally(self) -> None:
        """Count the chains that have finished, as far as they come in order."""
        outcomes: list[_Outcome] = []
        while len(outcomes) in self._outcomes:
            outcomes.append(self._outcomes[len(outcomes)])
        if outcomes:
            total = sum(outcome.shares for outcome in outcomes)
            table = np.rint(total * (_LEVELS / len(outcomes))).astype(np.uint8)
            self._show(table, [outcome.points for outcome in outcomes])
            self._chains = [outcome.chain for outcome in outcomes if outcome.chain]

    def keep(self) -> None:
        if self.tasks:
            keep(self._memo, self._key, _Kept(self._table.T.tobytes(), [t.points for t in self.traces]))
            self.tasks, self._outcomes = [], {}

    def shares(self, words: Sequence[str], monitor: Monitor = SILENT) -> Array:
        """For each letter of each word, the shares of the vote for a cut before it and for its being stem."""
        table, starts = self._table, self._starts
        if new := sorted({word for word in words if word not in starts}):
            if not self._chains:
                # The memo has votes and no grammar, so nothing from a shared file can reach a kernel.
                prepare(warm_up, monitor.part(0, 0))
                run_tasks(self._jobs(self._kept_chains), monitor, MESSAGE)
                self._chains = [
                    outcome.chain for _, outcome in sorted(self._outcomes.items()) if outcome.chain
                ]
            parsed = np.mean([chain.parse(new)[:, (CUT, STEM)] for chain in self._chains], axis=0)
            starts = starts | dict(zip(new, (len(table) + flatten(new)[1]).tolist(), strict=False))
            table = np.vstack([table, np.rint(parsed * _LEVELS).astype(np.uint8)])
        bounds = flatten(words)[1]
        shifts = np.array([starts[word] for word in words], np.int64) - bounds[:-1]
        return np.asarray(table[np.repeat(shifts, np.diff(bounds)) + np.arange(bounds[-1])] / _LEVELS)

    def _show(self, table: Array, traces: Sequence[Points]) -> None:
        self._table = table
        self.traces = tuple(Trace(f"{self.recipe.title} {i}", points) for i, points in enumerate(traces, 1))

    def _jobs(self, chains: int) -> list[Task]:
        rounds = 2 if self.recipe.first_grammar else 1
        sampling = rounds * self.recipe.sweeps * sum(map(sweep_seconds, self._words))
        parsing = 6 * sum(map(sweep_seconds, self._rest))
        share = sampling / (sampling + parsing)
        return [Task(partial(self._run, i, share), sampling + parsing) for i in range(chains)]

    def _run(self, index: int, share: float, tick: Tick) -> None:
        """`share` is the part of the time that goes into sampling."""
        recipe, start = self.recipe, 0.0
        first_seed, seed = np.random.SeedSequence([self._seed % 2**64, index]).spawn(2)
        prefixes, suffixes = recipe.prefixes, recipe.suffixes
        if recipe.first_grammar:
            start = share / 2
            first = Chain(self._problem(recipe.first_grammar, (), ()), first_seed)
            _sample(first, recipe.sweeps, 1, lambda done: tick(done * start))
            found = commonest_affixes(self._words, first.shares(), recipe.cascaded)
            prefixes, suffixes = (*prefixes, *found[0]), (*suffixes, *found[1])
        chain = Chain(self._problem(recipe.grammar, prefixes, suffixes), seed)
        points = _sample(
            chain, recipe.sweeps, recipe.samples, lambda done: tick(start + done * (share - start))
        )
        parsing = Monitor(lambda done, _: tick(share + done * (1 - share)))
        shares = np.vstack([chain.shares(), *(chain.parse(batch) for batch, _ in steps(self._rest, parsing))])
        kept = chain if index < self._kept_chains else None
        self._outcomes[index] = _Outcome(shares[:, (CUT, STEM)], points, kept)

    def _network(self, text: str, prefixes: Sequence[str], suffixes: Sequence[str]) -> Network:
        grammar = read_grammar(text).coded(self.spelling.code)
        seeded = grammar.seeded(sorted({*prefixes}), sorted({*suffixes}), self.recipe.seeds_adapted)
        return Network(seeded, len(self.spelling.alphabet))

    def _problem(self, text: str, prefixes: tuple[str, ...], suffixes: tuple[str, ...]) -> Prepared:
        with self._lock:
            if (text, prefixes, suffixes) not in self._problems:
                prepared = Prepared(self._network(text, prefixes, suffixes), self._words)
                self._problems[text, prefixes, suffixes] = prepared
            return self._problems[text, prefixes, suffixes]


def _sample(chain: Chain, sweeps: int, samples: int, tick: Tick) -> Points:
    points, every = [], -(-sweeps // _TRACE_POINTS)
    for sweep in range(1, sweeps + 1):
        value = chain.sweep(partial(tick, (sweep - 1) / sweeps))
        if sweep > sweeps - samples:
            chain.vote()
        if (sweeps - sweep) % every == 0:
            points.append((sweep, round(value, 1)))
    return tuple(points)


def commonest_affixes(words: Sequence[str], sample: Array, count: int) -> tuple[list[str], list[str]]:
    """The prefixes and the suffixes among the `count` commonest of one sample. Suffixes win a tie."""
    roles = by_word(PREFIX * sample[:, PREFIX] + SUFFIX * sample[:, SUFFIX], words)
    morphs = by_word(sample[:, CUT].cumsum(dtype=np.int64), words)
    counts: Counter[tuple[float, str]] = Counter()
    for word, word_roles, word_morphs in zip(words, roles, morphs, strict=True):
        for (role, _), letters in groupby(zip(word_roles, word_morphs, word, strict=True), lambda x: x[:2]):
            if role:
                counts[role, "".join(letter for _, _, letter in letters)] += 1
    best = sorted(counts, key=lambda key: (-counts[key], -key[0], key[1]))[:count]
    return [form for role, form in best if role == PREFIX], [form for role, form in best if role == SUFFIX]


@cache
def warm_up() -> None:
    """Call each kernel once, which compiles it or loads it."""
    spelling = Spelling(["ab"])
    network = Network(read_grammar(grammar_text("Simple")), len(spelling.alphabet))
    chain = Chain(Prepared(network, spelling.types), np.random.SeedSequence(0))
    _sample(chain, 1, 1, lambda done: None)
    chain.parse(spelling.types)


def hold_vote(
    voters: Sequence[Voter],
    other_jobs: Sequence[Task],
    monitor: Monitor,
    provisional: Callable[[list[Voter]], None],
) -> None:
    """Run and tally every voter. Before a preview, `provisional` gets a voter to stand in for each."""
    # Each voter's first chain comes before anyone's second, so that previews draw on all the grammars.
    tasks = [task for turn in zip_longest(*(voter.tasks for voter in voters)) for task in turn if task]
    sketch = voters[0].sketch() if tasks and monitor.preview else None
    due = list(_PREVIEWS if len(voters[0].spelling.types) < _PREVIEWED_ONCE else _PREVIEWS[:1])

    def watch(done: float) -> None:
        if not (sketch and monitor.preview and due and done >= due[0]):
            return
        for voter in (sketch, *voters):
            voter.tally()
        if ready := [voter for voter in (*voters, sketch) if voter.ready]:
            due[:] = [later for later in due if later > done]
            provisional([voter if voter.ready else ready[0] for voter in voters])
            monitor.preview()

    if tasks:
        prepare(warm_up, monitor.part(0, 0))
    run_tasks([*(sketch.tasks if sketch else ()), *other_jobs, *tasks], monitor, MESSAGE, watch)
    for voter in voters:
        voter.tally()
        voter.keep()
