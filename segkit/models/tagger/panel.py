"""The vote on bare words: four adaptor grammars and Morfessor."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from segkit.core.analysis import Kind
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Trace
from segkit.grammar.knowledge import Knowledge
from segkit.models.adaptor import AdaptorSettings
from segkit.models.adaptor.grammar import grammar_text
from segkit.models.adaptor.voters import Recipe, Voter, hold_vote, sampled, sweep_seconds
from segkit.models.morfessor.lexicon import Morphs, Training
from segkit.models.shared.base import Memo
from segkit.models.shared.labels import affix_codes
from segkit.models.shared.spelling import Spelling
from segkit.models.tagger.learner import Votes

_USUAL = AdaptorSettings()
# The first is the adaptor model's own default, so that on a short list the two share it through the memo.
_CHAINS = {_USUAL.grammar: _USUAL.chains, "PrStSu+SM": 2, "LongStem+Cluster": 2, "LongStem+PlainAffix": 2}
_MORFESSOR_SHARE = 0.25
# The deepest grammar counts double, but on a very short list it tends to leave words whole.
_DEEPEST, _ENOUGH_FOR_DEEPEST = "LongStem+Cluster", 300
# Seconds a sweep. Past the first, some 4,000 words, no grammar has more than two chains. Past the second,
# some 12,000, the chains learn from a part of the list.
_SHORT, _BUDGET = 0.012, 0.04

Vote = Callable[[Sequence[str], Monitor], Votes]


def convene(
    spelling: Spelling,
    knowledge: Knowledge,
    seed: int,
    memo: Memo,
    monitor: Monitor,
    adopt: Callable[[Vote, tuple[Trace, ...], bool], None],
) -> None:
    """Hold the vote. `adopt` is given it before each preview and at the end, and told whether it is final."""
    seconds = sum(map(sweep_seconds, sampled(spelling.types, 0)))
    budget = _BUDGET if seconds > _BUDGET else 0.0
    prefixes, suffixes = (
        affix_codes(spelling, knowledge.affixes, side) for side in (Kind.PREFIX, Kind.SUFFIX)
    )
    voters = []
    for name, chains in _CHAINS.items():
        runs = (chains if seconds < _SHORT else 2, _USUAL.sweeps, _USUAL.samples)
        recipe = Recipe(name, grammar_text(name), *runs, prefixes, suffixes, budget=budget)
        voters.append(Voter(recipe, spelling, seed, memo))
    morfessor = Training(sampled(spelling.types, budget), seed, memo)

    def offer(ready: Sequence[Voter], final: bool = False) -> None:
        traces = tuple(trace for voter in dict.fromkeys(ready) for trace in voter.traces)
        adopt(partial(_votes, ready, morfessor.lexicon), traces, final)

    hold_vote(voters, morfessor.tasks, monitor, offer)
    morfessor.keep()
    offer(voters, final=True)


def _votes(voters: Sequence[Voter], lexicon: Morphs | None, words: Sequence[str], monitor: Monitor) -> Votes:
    distinct = dict.fromkeys(voters)
    shares = {
        voter: voter.shares(words, monitor.part(i / len(distinct), (i + 1) / len(distinct)))
        for i, voter in enumerate(distinct)
    }
    cuts, stems = np.transpose([shares[voter] for voter in voters])
    enough = len(voters[0].spelling.types) >= _ENOUGH_FOR_DEEPEST
    grammars = np.average(cuts, axis=1, weights=[1 + (enough and name == _DEEPEST) for name in _CHAINS])
    morfessor = lexicon.chances(words) if lexicon else grammars
    cut = (1 - _MORFESSOR_SHARE) * grammars + _MORFESSOR_SHARE * morfessor
    return Votes(cut, np.column_stack([cuts, morfessor]), stems.mean(axis=1))
