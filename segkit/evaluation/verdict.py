"""The one sentence that says which model is best, or that the data cannot tell."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from segkit.evaluation.contenders import BASELINE
from segkit.evaluation.runs import Run
from segkit.evaluation.uncertainty import LEVEL, p_value


def scored(runs: Mapping[str, Run], right: Mapping[str, Sequence[bool]], biased: bool) -> str:
    """A model is best if it gets more words right than each of the others, by more than chance would."""
    leader, *others = sorted(right, key=lambda title: (-sum(right[title]), runs[title].contender != BASELINE))
    count, share = len(right[leader]), {title: f"{fmean(hits):.1%}" for title, hits in right.items()}
    words = "this one word" if count == 1 else f"these {count:,} words"
    if runs[leader].contender == BASELINE:
        return f"No model gets more of {words} right than never cutting does ({share[leader]})."
    # Automatic hands its work to another model, and is no rival of that model.
    twins = [title for title in others if runs[title].cuts == runs[leader].cuts]
    rivals = [title for title in others if title not in twins]
    name = f"{leader} (with the same answers as {_listed(twins)})" if twins else leader
    if not rivals:
        return f"{name} gets {share[leader]} of {words} right."
    if tied := [title for title in rivals if sum(right[title]) == sum(right[leader])]:
        return (
            f"The data cannot tell which model is best: {_listed([name, *tied])} each get {share[leader]} "
            f"of {words} right."
        )
    if close := [title for title in rivals if p_value(right[leader], right[title]) > 1 - LEVEL]:
        return (
            f"The data cannot tell which model is best: {name} gets {share[leader]} of {words} right, "
            f"but its lead over {_listed([f'{title} ({share[title]})' for title in close])} could be chance."
        )
    return (
        f"{name} is best {'on this biased sample' if biased else 'here'}: it gets {share[leader]} of "
        f"{words} right, against {share[rivals[0]]} for {rivals[0]}."
    )


def unscored(runs: Mapping[str, Run]) -> str:
    opening = "Without words whose answers are known, the data cannot tell which model is best"
    answers = [run.cuts for run in runs.values() if run.contender != BASELINE]
    if len(answers) < 2:
        return f"{opening}."
    agreed = [len(set(cuts)) == 1 for cuts in zip(*answers, strict=True)]
    return f"{opening}; all {len(answers)} agree on {fmean(agreed):.0%} of the {len(agreed):,} words."


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
