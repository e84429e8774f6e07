"""What a fitted model can show of its reasons. It is plain data, kept with the project."""

from enum import StrEnum

from msgspec import Struct

from segkit.core.analysis import Kind
from segkit.core.features import gloss
from segkit.grammar.inventory import Inventory
from segkit.grammar.knowledge import FeatureChoices


class Verdict(StrEnum):
    MARKED = "marked"
    UNMARKED = "unmarked"
    FUSED = "fused"
    INCONSISTENT = "inconsistent"  # No affix recurs: tone or a stem change is likelier.


class TagFinding(Struct, frozen=True, omit_defaults=True):
    """How one tag, or one fused set, shows in a word class. The verdict fits `agreeing` of its `words`."""

    word_class: str
    tags: tuple[str, ...]
    verdict: Verdict
    words: int
    agreeing: int
    examples: tuple[str, ...] = ()  # Form lines, such as `ev-ler`.
    change: str = ""  # What marks it in place of an affix: `tone`, or `a stem change (a → ö, o → ö)`.


class Marking(Struct, frozen=True, omit_defaults=True):
    """The minimal pairs that differ by `form` and by the feature `gloss`."""

    word_class: str
    gloss: str
    form: str
    kind: Kind
    votes: int
    pairs: tuple[tuple[str, str], ...] = ()  # A few of them, the shorter word first.


class Precedence(Struct, frozen=True, omit_defaults=True):
    """Minimal pairs' votes that `first` stands left of `second`. One that closes a cycle is not `kept`."""

    word_class: str
    first: str
    second: str
    votes: int
    kept: bool = True


class Trace(Struct, frozen=True):
    """A sampler chain's log probability, as (sweep, value)."""

    chain: str
    points: tuple[tuple[int, float], ...]


class Evidence(Struct, frozen=True, omit_defaults=True):
    description: str = ""  # Which model was used and why, in a sentence.
    tags: tuple[TagFinding, ...] = ()
    markings: tuple[Marking, ...] = ()
    precedences: tuple[Precedence, ...] = ()
    traces: tuple[Trace, ...] = ()

    def judged(self, group: str, choices: FeatureChoices, *verdicts: Verdict) -> list[str]:
        """The glosses of a class's features with one of these verdicts, unless the user overruled it."""
        ruled: list[tuple[str, ...]]
        ruled = [(tag,) for name, tag, unmarked in choices.unmarked if name == group and not unmarked]
        ruled += [tuple(sorted(tags)) for name, tags, fused in choices.fused if name == group and fused]
        found = [
            f for f in self.tags if f.word_class == group and f.verdict in verdicts and f.tags not in ruled
        ]
        return [gloss(finding.tags) for finding in sorted(found, key=lambda finding: -finding.words)]

    def trusted(self, inventory: Inventory, group: str, choices: FeatureChoices) -> Inventory:
        """Without the model's few or scattered morphs for a feature, which say nothing of shape or order."""
        return inventory.without_guessed(
            group, self.judged(group, choices, Verdict.INCONSISTENT, Verdict.UNMARKED)
        )
