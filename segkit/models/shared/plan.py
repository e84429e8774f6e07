"""Which tags of a word class have no morph, and which share one. It loads no kernel."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

from segkit.core.entries import Entry
from segkit.core.features import atoms, word_class
from segkit.grammar.evidence import TagFinding
from segkit.grammar.knowledge import FeatureChoices

Tags = tuple[str, ...]
Cell = tuple[str, Tags]  # A word class and a bundle of atoms: one cell of a paradigm.
CONSISTENT = 0.65  # The least share of a tag's words that affixes must account for.
AUXILIARY = -2  # As a unit's slot.


def cell_of(entry: Entry, choices: FeatureChoices) -> Cell:
    return word_class(entry), atoms(entry, choices.merged)


class Unit(NamedTuple):
    """What one morph marks. One with a `side` is optional: the other half of a circumfix that marks `tags`,
    or without tags a morph that marks no listed feature, of which a word may have several `slot`s."""

    word_class: str
    tags: Tags
    side: int = -1
    slot: int = 0

    @property
    def auxiliary(self) -> bool:
        """Whether this is the root of a separate word: Turkish gel-iyor ol-acak."""
        return self.slot == AUXILIARY


@dataclass
class Plan:
    """Turns a bundle into the sets of tags that each have a morph. The user's rulings come first."""

    choices: FeatureChoices
    unmarked: set[tuple[str, str]] = field(default_factory=set)
    fused: list[Cell] = field(default_factory=list)
    optional: set[Unit] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.ruled_unmarked = {(name, tag): ruling for name, tag, ruling in self.choices.unmarked}
        self.ruled_fused = {(name, tuple(sorted(tags))): ruling for name, tags, ruling in self.choices.fused}

    def is_unmarked(self, name: str, tag: str) -> bool:
        return self.ruled_unmarked.get((name, tag), (name, tag) in self.unmarked)

    def may_fuse(self, name: str, tags: Iterable[str]) -> bool:
        present = set(tags)
        apart = (cell for cell, ruling in self.ruled_fused.items() if not ruling)
        return not any(self.ruled_unmarked.get((name, tag)) for tag in present) and not any(
            other == name and present.issuperset(group) for other, group in apart
        )

    def groups(self, cell: Cell) -> list[Tags]:
        name, left = cell[0], set(cell[1])
        found: list[Tags] = []
        ruled = [tags for (other, tags), ruling in self.ruled_fused.items() if ruling and other == name]
        for tags in sorted(ruled, key=len, reverse=True):
            if tags and left.issuperset(tags):
                found.append(tags)
                left -= set(tags)
        found += [(tag,) for tag in left]
        for other, tags in self.fused:  # Each joins two groups that there were before it.
            if other == name and sum(map(len, parts := [g for g in found if {*g} <= {*tags}])) == len(tags):
                found = [tags, *(group for group in found if group not in parts)]
        return sorted(tags for tags in found if len(tags) > 1 or not self.is_unmarked(name, tags[0]))

    def units(self, cell: Cell, auxiliary: bool = True) -> list[Unit]:
        groups = self.groups(cell)
        extra = (u for u in self.optional if u.word_class == cell[0] and (not u.tags or u.tags in groups))
        return [Unit(cell[0], tags) for tags in groups] + sorted(
            u for u in extra if auxiliary or not u.auxiliary
        )

    def listed(self, cell: Cell) -> list[Cell]:
        """The cell's groups, and each of its unmarked tags."""
        groups = self.groups(cell)
        groups += [(tag,) for tag in cell[1] if not any(tag in group for group in groups)]
        return [(cell[0], group) for group in groups]


@dataclass(frozen=True)
class Findings:
    tags: tuple[TagFinding, ...]
    regularity: dict[Cell, float]  # For each group of tags, the share of its words that affixes account for.

    def fit(self, plan: Plan, cell: Cell) -> float:
        """From 1, if all of the cell's tags behave as affixing would have them, towards 0."""
        shares = [self.regularity.get(group, 1.0) for group in plan.listed(cell)]
        return prod(min(1.0, share / CONSISTENT) ** 5 for share in shares)
