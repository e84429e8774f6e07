"""Fitting the aligner: settle a plan, run several chains under it, and take in corrections."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from segkit.core.entries import Entry
from segkit.core.progress import Monitor
from segkit.grammar.knowledge import Knowledge
from segkit.models.aligner.approvals import Approvals
from segkit.models.aligner.auxiliaries import auxiliary_units, find_auxiliaries
from segkit.models.aligner.chain import REDOS, SHIFTS, Sampler, Units, side_of
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.economy import economise
from segkit.models.aligner.edges import pass_links_on, settle_stem_edges
from segkit.models.aligner.findings import examine
from segkit.models.aligner.pieces import Analyses
from segkit.models.aligner.preparation import drop_strays, revise
from segkit.models.aligner.priors import Priors
from segkit.models.aligner.records import NONE, Array
from segkit.models.aligner.repairs import regloss, repaired
from segkit.models.shared.plan import Plan, Unit

# A schedule's steps. s: a sweep over the words. g: one that takes each word's best path. m: a round of
# shifted cuts and swapped labels. r: a round of groups analysed afresh. e: the rules of thumb on cuts. Those
# in brackets use the priors for exploring.
FRESH, PATIENT = "[ssssmsrs]smsrsese", "[ssssmsrssmsrssmsrssmsrs]smsrsmsrsmsrsese"
WARM, CORRECTING = "smsrse", "smsrs"
# For the words beyond the sample. With full bundles, chance or moves would undo what the rules have settled.
LIGHT, TIDY, GREEDY = "smsese", "gge", "gg"
_RATES = {"s": 1.0, "g": 1.0, "m": 4.0, "r": 4.0}  # Their costs, in sweeps.
# Budgets are in the effort of one sweep. 1,000 nouns take about 10,000.
_SAMPLE = 40_000  # for the words that the search is run on
_BUDGET = 75_000  # for all chains together
_THOROUGH = 300_000  # for the most words that get a round of moves after the search
_FEW = 0.01  # of the words: too few to be worth another round of repairs
_MAIN_CLASSES, _LEAST_OF_CLASS = 4, 120  # Each of the largest classes has so many words in a sample.
_MOST_CHAINS, _MOST_SCOUTS, _REVISIONS = 12, 4, 3


class Search:
    """Several chains vote on each word. On a large corpus they first search on a sample of it."""

    def __init__(self, entries: Sequence[Entry], knowledge: Knowledge, seed: int, effort: float) -> None:
        self.corpus = Corpus(entries, knowledge)
        self.seed, self.effort = seed % 2**63, effort
        self.numbers, self.approvals = Units(), Approvals(self.corpus)
        self.full_bundles = self.corpus.bundles.full
        self.priors = Priors().for_full_bundles() if self.full_bundles else Priors()
        self.plan = Plan(
            knowledge.features, optional=self._for_known_affixes() | auxiliary_units(self.corpus)
        )
        self.chains: list[Sampler] = []
        self._begin(Monitor(), 1, "")

    def _for_known_affixes(self) -> set[Unit]:
        """A known affix whose gloss names no tag, such as a clitic, needs a unit of its own."""
        tags = {tag for _, tags in self.corpus.distinct_cells for tag in tags}
        affixes = self.corpus.knowledge.affixes
        untagged = [a for a in affixes if a.gloss and tags.isdisjoint(self.approvals.named(a.gloss))]
        sides = {side_of(affix) for affix in untagged} - {NONE}
        return {Unit(name, (), side) for name, _ in self.corpus.distinct_cells for side in sides}

    def _begin(self, monitor: Monitor, expected: float, message: str) -> None:
        self.monitor, self._expected, self._spent, self._message = monitor, max(expected, 1), 0.0, message
        self._tick(0)

    def _tick(self, effort: float) -> None:
        self._spent += effort
        self.monitor.report(min(self._spent / self._expected, 1.0), self._message)

    def run(self, monitor: Monitor) -> None:
        self.prepare(monitor.part(0, 0.6))
        everything = np.arange(len(self.corpus.words))
        some, whole = (self.chains[0].effort(words).sum() for words in (self.sample, everything))
        # Full bundles have already spent half of the budget on scouts.
        each = (some + whole / 10) * (2 if self.full_bundles else 1)
        more = self._affordable(each, _MOST_CHAINS) - 1
        fresh = PATIENT if 2 * (more + 1) * each <= self.effort * _BUDGET else FRESH
        rest = GREEDY if whole >= _THOROUGH * self.effort else TIDY if self.full_bundles else LIGHT
        if some == whole:
            rest = ""
        self._begin(
            monitor.part(0.6, 1),
            more * some * _cost(fresh) + (more + 1) * whole * _cost(rest),
            "Aligning words",
        )
        # A fresh chain would not come upon morphs that no tag calls for, nor upon the scout's repairs.
        guided = self.full_bundles or self.plan.optional
        for number in range(_MOST_SCOUTS, _MOST_SCOUTS + more):
            chain = self._chain(number)
            if guided:
                self._lay_out(chain, self.chains[0].pieces(self.sample))
            self.chains.append(self._follow(chain, WARM if guided else fresh, self.sample))
        for chain in self.chains:
            self._follow(chain, rest, everything)
        self._conclude()

    def prepare(self, monitor: Monitor) -> None:
        """Align a sample with every tag apart, and then under the plan that this suggests, until it holds."""
        self._read_approvals()
        scouts = [self._chain(0)]
        scouts[0].load_kernels()
        self.sample = self._sample(scouts[0])
        effort = scouts[0].effort(self.sample).sum()
        if self.full_bundles:
            scouts += map(self._chain, range(1, self._affordable(2.5 * effort, _MOST_SCOUTS)))
        self._begin(
            monitor,
            effort * (len(scouts) * _cost(FRESH) + 2 * _cost(WARM)),
            "Finding unmarked and fused features",
        )
        scout = max((self._follow(chain, FRESH, self.sample) for chain in scouts), key=Sampler.recount)
        self.chains = [scout]
        for _ in range(_REVISIONS):
            before = scout.pieces(self.sample)
            self.plan, analyses = find_auxiliaries(self.plan, self.corpus, before)
            if self.full_bundles:
                analyses = repaired(self.plan, self.corpus, analyses)
                self.plan, analyses = drop_strays(self.plan, self.corpus, analyses)
            changed = sum(analyses.get(word) != pieces for word, pieces in before.items())
            settled = changed <= _FEW * len(before)
            if changed or self.plan != scout.plan:
                self._follow(self._lay_out(scout, analyses), "se" if settled else WARM, self.sample)
            if settled:
                break
        for _ in range(_REVISIONS):
            plan, analyses = revise(self.plan, self.corpus, scout.pieces(self.sample))
            plan.optional |= self._approved_extras(scout)
            if plan == self.plan:
                break
            self.plan = plan
            self._follow(self._lay_out(scout, analyses), WARM, self.sample)
        self._conclude()

    def _affordable(self, effort: float, most: int) -> int:
        return max(1, int(min(self.effort * _BUDGET / effort, most * self.effort**0.5)))

    def relearn(self, entries: Sequence[Entry], monitor: Monitor) -> bool:
        """Take in changed approvals, starting from the present paths. Returns False if the words differ."""
        old = self.corpus.entries
        if len(entries) != len(old) or any(
            a is not b and a.key != b.key for a, b in zip(entries, old, strict=True)
        ):
            return False
        self.corpus.entries, before = entries, self.corpus.text["bias"].copy()
        changed = np.array(self._read_approvals(), np.int64)
        if not len(changed):
            return True
        words = self.corpus.words
        biased = np.flatnonzero(before != self.corpus.text["bias"])
        similar = np.searchsorted(words["start"], biased, "right") - 1
        touched = np.flatnonzero(np.isin(words["lemma"], words["lemma"][np.concatenate([changed, similar])]))
        chains = self.chains
        self.chains = [chain.extended(self.numbers, chain.text, words[:0]) for chain in chains]
        try:
            self._begin(
                monitor,
                len(chains) * chains[0].effort(touched).sum() * _cost(CORRECTING),
                "Learning from your corrections",
            )
            for chain in self.chains:
                chain.words["seated"][changed] = False
                self._lay_out(chain)
                chain.sweep(changed, 0.0)
            if extras := self._approved_extras(self.chains[0]) - self.plan.optional:
                self.plan.optional |= extras
                for chain in self.chains:
                    self._lay_out(chain)
            for chain in self.chains:
                self._follow(chain, CORRECTING, touched)
        except BaseException:  # Cancelled: the next call must find these changes still to be made.
            self.chains, self.corpus.entries = chains, old
            self._read_approvals()
            raise
        self._conclude()
        return True

    def _read_approvals(self) -> list[int]:
        corpus, changed = self.corpus, self.approvals.update()
        self.approvals.bias(corpus.text, corpus.words["start"], corpus.strings, corpus.cells)
        return changed

    def _approved_extras(self, chain: Sampler) -> set[Unit]:
        aligned = chain.pieces(np.flatnonzero(chain.words["approved"]))
        return {
            unit for pieces in aligned.values() for unit, _ in pieces if unit.side != NONE and unit.slot < 2
        }

    def _chain(self, number: int) -> Sampler:
        return self._lay_out(Sampler(self.corpus, self.numbers, self.priors, [self.seed, number], self._tick))

    def _lay_out(self, chain: Sampler, analyses: Analyses | None = None) -> Sampler:
        """Bring a chain up to date with the plan and the approvals, and start it from `analyses` if given."""
        chain.lay_out(self.plan)
        self.approvals.fix(chain.words, self.plan, self.numbers)
        if analyses is not None:
            chain.words["seated"] = False
            chain.adopt(analyses)
        chain.recount()
        return chain

    def _follow(self, chain: Sampler, schedule: str, words: Array) -> Sampler:
        for step in schedule:
            if step in "[]":
                if self.priors.association:
                    chain.associate(words if step == "[" else words[:0])
                chain.believe(self.priors.exploring() if step == "[" else self.priors)
            elif step in "sg":
                chain.sweep(words, 1.0 if step == "s" else 0.0)
            elif step in "mr":
                chain.move(words, SHIFTS if step == "m" else REDOS)
            elif changed := self._settled(chain.pieces(words)):
                chain.adopt(changed)
                chain.recount()
        return chain

    def _settled(self, analyses: Analyses) -> Analyses:
        """What the rules of thumb would change, short of dropping an affix that the user vouches for."""
        changed = settle_stem_edges(self.corpus, analyses)
        if self.full_bundles:
            changed |= regloss(self.plan, self.corpus, analyses | changed)
            changed |= economise(self.plan, self.corpus, analyses | changed)
            changed |= pass_links_on(self.corpus, analyses | changed)
        kept = self.approvals.vouched_for(analyses)
        return {word: new for word, new in changed.items() if kept.intersection(analyses[word]) <= {*new}}

    def _sample(self, chain: Sampler) -> Array:
        """As many paradigms as the budget allows, ten words at a time, and some of every class and tag."""
        corpus, random = self.corpus, np.random.default_rng(self.seed)
        effort, budget = chain.effort(np.arange(len(corpus.words))), _SAMPLE * self.effort
        budget = max(budget, min(effort.sum() / 10, 4 * budget))
        if effort.sum() <= budget:
            return np.arange(len(effort))
        lemmas, shuffled = corpus.words["lemma"], random.permutation(len(effort))
        by_lemma = shuffled[np.argsort(lemmas[shuffled], kind="stable")]
        place = np.empty(len(effort), np.int64)
        place[by_lemma] = np.arange(len(effort)) - np.searchsorted(lemmas[by_lemma], lemmas[by_lemma])
        order = np.lexsort((random.random(len(effort))[lemmas], place // 10, ~chain.words["approved"]))
        chosen = set(order[: np.searchsorted(np.cumsum(effort[order]), budget) + 1].tolist())
        classes = np.array([name for name, _ in corpus.distinct_cells])[corpus.words["cell"][order]]
        for name, _ in Counter(classes.tolist()).most_common(_MAIN_CLASSES):
            chosen.update(order[classes == name][:_LEAST_OF_CLASS].tolist())
        seen = Counter((corpus.cells[word][0], tag) for word in chosen for tag in corpus.cells[word][1])
        by_cell = shuffled[np.argsort(corpus.words["cell"][shuffled], kind="stable")]
        starts = np.flatnonzero(np.diff(corpus.words["cell"][by_cell])) + 1
        for (name, tags), words in zip(corpus.distinct_cells, np.split(by_cell, starts), strict=True):
            wanted = 12 - min((seen[name, tag] for tag in tags), default=12)
            for word in words[: max(wanted, 0)].tolist():
                chosen.add(word)
                seen.update((name, tag) for tag in tags)
        return np.array(sorted(chosen))

    def _conclude(self) -> None:
        chain = self.chains[0]
        self.approvals.note_wordings(chain.pieces(np.flatnonzero(chain.words["approved"])))
        self.findings = examine(self.plan, self.corpus, chain.pieces(self.sample))


def _cost(schedule: str) -> float:
    return sum(_RATES.get(step, 0) for step in schedule)
