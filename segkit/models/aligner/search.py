"""Fitting the aligner: settle a plan, run several chains under it, and take in corrections."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import exp

import numpy as np

from segkit.core.entries import Entry
from segkit.core.progress import Monitor
from segkit.grammar.knowledge import Knowledge
from segkit.models.aligner.approvals import Approvals
from segkit.models.aligner.chain import REDOS, SHIFTS, Sampler, Units, side_of
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.findings import examine
from segkit.models.aligner.naming import Names
from segkit.models.aligner.priors import Priors
from segkit.models.aligner.proposals import Revision
from segkit.models.aligner.records import NONE, PREFIX, SUFFIX, Array
from segkit.models.aligner.rivals import rivals
from segkit.models.shared.plan import Plan, Unit

# A schedule's steps. s: a sweep over the words. g: one that takes each word's best path. m: a round of
# shifted cuts and swapped labels. r: a round of groups analysed afresh. p: proposals for the plan. Between
# brackets, the priors are those for exploring.
FRESH, PATIENT, PHRASES, SETTLING = "sssmsrs", "ssssmsrssmsrssmsrs", "ssr", "]smrpsmrpgm"
CORRECTING = "smsrs"
LIGHT, GREEDY = "gmg", "gg"  # For the words beyond the sample.
_RATES = {"s": 1.0, "g": 1.0, "m": 2.0, "r": 4.0, "p": 2.0}  # Their costs, in sweeps.
# Budgets are in the effort of one sweep. 1,000 nouns take about 10,000.
_SAMPLE = 40_000  # for the words that the search is run on
_BUDGET = 80_000  # for all chains together, and half that with full bundles
_THOROUGH = 300_000  # for the most words that get a round of moves after the search
_SOFTNESS, _LEAST_SAY = 3.0, 0.15  # A chain that is so many nats behind, per root word, has 1 / e of a say.
_MAIN_CLASSES, _LEAST_OF_CLASS = 4, 120  # Each of the largest classes has so many words in a sample.
_MOST_WHOLE = 60  # The most bundles that are also tried as one morph each.
_MOST_CHAINS, _REVISIONS = 12, 6


class Search:
    """Several chains vote on each word. On a large corpus they first search on a sample of it."""

    def __init__(self, entries: Sequence[Entry], knowledge: Knowledge, seed: int, effort: float) -> None:
        self.corpus = Corpus(entries, knowledge)
        self.seed, self.effort = seed % 2**63, effort
        self.numbers, self.approvals = Units(), Approvals(self.corpus)
        self.priors = Priors().for_full_bundles() if self.corpus.bundles.full else Priors()
        self.untested: set[Unit] = set()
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
        self._read_approvals()
        first = self._chain(0)
        first.load_kernels()
        sample = self.sample = self._sample(first)
        everything = np.arange(len(self.corpus.words))
        some, whole = (first.effort(words).sum() for words in (sample, everything))
        affordable = self.effort * _BUDGET / (some + whole / 10) / (1 + self.corpus.bundles.full)
        count = max(1, int(min(affordable, _MOST_CHAINS * self.effort**0.5)))
        chains = [first, *map(self._chain, range(1, count))]
        if self.corpus.bundles.full and len(self.corpus.distinct_cells) <= min(len(sample) / 4, _MOST_WHOLE):
            chains.append(self._chain(count, whole=True))
        start = PATIENT if affordable >= 2 * count else FRESH
        rest = "" if some == whole else GREEDY if whole >= _THOROUGH * self.effort else LIGHT
        self._begin(
            monitor, (count + 0.5) * some * _cost(start + SETTLING) + whole * _cost(rest), "Aligning words"
        )
        scores = {chain: self._search(chain, start, sample).recount() for chain in chains}
        for chain in chains[count:]:  # Whole bundles say less, and must be clearly better.
            scores[chain] -= _SOFTNESS * len(sample) ** 0.5
        for number, chain in enumerate(chains):
            behind = (max(scores.values()) - scores[chain]) / len(sample) ** 0.5
            chain.say = max(exp(-behind / _SOFTNESS), _LEAST_SAY / count * (number < count))
        self.chains = [
            self._name(chain) for chain in sorted(chains, key=lambda c: -scores[c]) if chain.say > 0.01
        ]
        lemmas = self.corpus.words["lemma"][sample]
        if count == 1 and len(half := sample[np.isin(lemmas, np.unique(lemmas)[1::2])]):
            # What one search has found may be an accident, so a second checks it on half of the lemmas.
            self.chains.append(self._name(self._search(self._chain(2), FRESH, half)))
            self.chains[-1].say = _LEAST_SAY
        self._follow(self.chains[0], rest, everything)
        self._conclude()

    def _search(self, chain: Sampler, start: str, words: Array) -> Sampler:
        """Single words come first, since forms of several are made of their morphs."""
        corpus = self.corpus
        single = [
            corpus.strings[w].count(" ") <= corpus.spelling(corpus.entries[w]).count(" ") for w in words
        ]
        self._follow(self._follow(chain, "[", words), start, words[single])
        return self._follow(chain, PHRASES * (not all(single)) + SETTLING, words)

    @property
    def plan(self) -> Plan:
        return self.chains[0].plan

    def _name(self, chain: Sampler) -> Sampler:
        names = Names(chain.plan, self.corpus, chain.pieces(self.sample))
        units = chain.words["path"]["units"]
        for unit, whole in names.wholes.items():
            for side in (NONE, PREFIX, SUFFIX):
                if (old := unit._replace(side=side)) in self.numbers:
                    units[units == self.numbers[old]] = self.numbers[whole._replace(side=side)]
                if old in chain.plan.optional:
                    names.plan.optional = names.plan.optional | {whole._replace(side=side)}
        chain.plan = names.plan
        self.untested |= names.untested
        seated = chain.words["seated"].copy()
        self._lay_out(chain).sweep(np.flatnonzero(seated & ~chain.words["seated"]), 0.0)
        return chain

    def relearn(self, entries: Sequence[Entry], monitor: Monitor) -> bool:
        """Take in changed approvals, starting from the present paths. Returns False if that will not do."""
        old = self.corpus.entries
        if len(entries) != len(old) or any(
            a is not b and a.key != b.key for a, b in zip(entries, old, strict=True)
        ):
            return False
        self.corpus.entries, before = entries, self.corpus.text["bias"].copy()
        if self.corpus.approved_processes() != self.corpus.given_processes:
            self.corpus.entries = old
            return False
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
                self._take_approved_extras(chain)
            for chain in self.chains:
                self._follow(chain, CORRECTING, touched)
            self._conclude()
        except BaseException:  # Cancelled: the next call must find these changes still to be made.
            self.chains, self.corpus.entries = chains, old
            self._read_approvals()
            raise
        return True

    def _read_approvals(self) -> list[int]:
        corpus, changed = self.corpus, self.approvals.update()
        self.approvals.bias(corpus.text, corpus.words["start"], corpus.strings, corpus.cells)
        return changed

    def _take_approved_extras(self, chain: Sampler) -> None:
        """Look in other words too for the morphs that the user has cut off, and that no feature names."""
        aligned = chain.pieces(np.flatnonzero(chain.words["approved"])).values()
        extras = {unit for pieces in aligned for unit, _ in pieces if unit.side != NONE and unit.slot < 2}
        chain.plan = replace(chain.plan, optional=chain.plan.optional | extras)
        self._lay_out(chain)

    def _chain(self, number: int, whole: bool = False) -> Sampler:
        """Every other chain starts with the likely fusions made, and a `whole` one with each bundle fused."""
        plan = Plan(self.corpus.knowledge.features, optional=self._for_known_affixes())
        likely = self.corpus.wholes if self.corpus.bundles.full and number % 2 == 0 else ()
        fused = sorted(
            self.corpus.distinct_cells if whole else likely, key=lambda cell: (-len(cell[1]), cell)
        )
        plan.fused = [cell for cell in fused if len(cell[1]) > 1 and plan.may_fuse(*cell)]
        return self._lay_out(
            Sampler(self.corpus, self.numbers, self.priors, plan, [self.seed, number], self._tick)
        )

    def _lay_out(self, chain: Sampler) -> Sampler:
        """Bring a chain's words up to date with its plan and the approvals."""
        chain.lay_out()
        self.approvals.fix(chain.words, chain.plan, self.numbers)
        chain.recount()
        return chain

    def _follow(self, chain: Sampler, schedule: str, words: Array) -> Sampler:
        for step in schedule:
            if step in "[]":
                chain.lost.clear()
                if self.priors.association:
                    chain.associate(words if step == "[" else words[:0])
                chain.believe(self.priors.exploring() if step == "[" else self.priors)
            elif step in "sg":
                chain.sweep(words, 1.0 if step == "s" else 0.0)
            elif step in "mr":
                chain.move(words, SHIFTS if step == "m" else REDOS)
            else:
                for _ in range(_REVISIONS):
                    if not len(changed := Revision(chain, words).changed()):
                        break
                    chain.move(changed, SHIFTS)
                self._take_approved_extras(chain)
        return chain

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
        alone = ~np.isin(lemmas, lemmas[list(chosen)])  # Words teach more beside others of their lemma.
        by_cell = shuffled[np.lexsort((alone[shuffled], corpus.words["cell"][shuffled]))]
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
        self.rivals = rivals(chain, self.sample)
        self.findings = examine(self.plan, self.corpus, chain.pieces(self.sample))


def _cost(schedule: str) -> float:
    return sum(_RATES.get(step, 0) for step in schedule)
