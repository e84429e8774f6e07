"""The morphemes of the current analyses: which there are, in which words, and beside which sounds."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Result, Status
from segkit.core.features import word_class
from segkit.core.letters import fold, graphemes

STEM = "\0"  # Stands for the stem among labels, as no gloss can.
WORD = "\1"  # The same for another word of the form, such as an auxiliary.
K = TypeVar("K", bound=Hashable)
Index = Mapping[K, Mapping[str, None]]  # Ordered sets of entry ids.


class Allomorph(NamedTuple):
    """One shape of a morpheme, in lower case. `side` is -1 before the stem, 1 after it, and otherwise 0."""

    word_class: str
    gloss: str
    kind: Kind
    form: str
    side: int

    @property
    def affix(self) -> Affix:
        return Affix(self.form, self.kind, self.gloss, self.side < 0 and self.kind is not Kind.PREFIX)

    @property
    def ruled(self) -> Affix:
        """As a ruling names it, which holds for its word class alone."""
        return replace(self.affix, word_class=self.word_class)

    @property
    def written(self) -> str:
        return self.affix.written

    @property
    def label(self) -> str:
        """What names its morpheme: the gloss, or for want of one the affix itself."""
        return STEM if self.kind is Kind.STEM else self.gloss or self.written


def allomorphs(analysis: Analysis, group: str = "") -> list[Allomorph]:
    """One for each morph of a word of the class `group`."""
    found, side = [], -1
    for morph in analysis.morphs:
        inner = morph.kind is Kind.STEM or morph.kind is Kind.INFIX or morph.kind is Kind.CIRCUMFIX
        place = 0 if inner else 1 if morph.kind is Kind.SUFFIX else side
        found.append(Allomorph(group, morph.gloss, morph.kind, analysis.shape(morph), place))
        if morph.kind is Kind.STEM:
            side = 1
    return found


@dataclass(frozen=True)
class Morpheme:
    label: str
    allomorphs: list[tuple[Allomorph, int]]  # With the number of words, commonest first.

    @property
    def words(self) -> int:
        return sum(count for _, count in self.allomorphs)


@dataclass(frozen=True)
class Inventory:
    """Results by entry id, indexed. `updated` shares what did not change, so one edit costs little."""

    results: Mapping[str, Result] = field(default_factory=dict)
    by_affix: Index[Allomorph] = field(default_factory=dict)
    by_stem: Index[tuple[str, str]] = field(default_factory=dict)  # (word class, form)
    by_pattern: Index[tuple[str, tuple[str, ...]]] = field(default_factory=dict)  # (word class, labels)
    by_lemma: Index[str] = field(default_factory=dict)
    by_sense: Index[tuple[str, str]] = field(default_factory=dict)  # (word class, stem's gloss), if no lemma
    by_underlying: Index[tuple[Allomorph, str]] = field(default_factory=dict)  # as the user gave it

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Inventory":
        return cls().updated({result.entry.id: result for result in results})

    def updated(self, changes: Mapping[str, Result | None], reorder: bool = False) -> "Inventory":
        """With some results replaced, or removed by None. To `reorder`, `changes` lists them all."""
        results = {} if reorder else dict(self.results)
        indexes: tuple[Index[Any], ...] = (
            self.by_affix,
            self.by_stem,
            self.by_pattern,
            self.by_lemma,
            self.by_sense,
            self.by_underlying,
        )
        drafts = [_Draft(index) for index in indexes]

        def enter(key: str, result: Result, change: Callable[["_Draft", Hashable, str], None]) -> None:
            group = word_class(result.entry)
            for analysis in (each.divided for each in result.analyses):
                found = allomorphs(analysis, group)
                for morph, each in zip(analysis.morphs, found, strict=True):
                    if morph.underlying:
                        change(drafts[5], (each, morph.underlying), key)
                    if each.kind is Kind.STEM:
                        change(drafts[1], (group, each.form), key)
                        if each.gloss and not result.entry.lemma:
                            change(drafts[4], (group, each.gloss), key)
                    else:
                        change(drafts[0], each, key)
                change(drafts[2], (group, _pattern(analysis, found)), key)

        for key, result in changes.items():
            old = self.results.get(key)
            if result:
                results[key] = result
            else:
                results.pop(key, None)
            if (
                old
                and result
                and old.analyses == result.analyses
                and old.entry.word_class == result.entry.word_class
            ):
                continue
            if old:
                enter(key, old, _Draft.remove)
            if result:
                enter(key, result, _Draft.add)
            if (either := old or result) and either.entry.lemma and not (old and result):
                (drafts[3].add if result else drafts[3].remove)(either.entry.lemma, key)
        return Inventory(results, *(draft.index for draft in drafts))

    def without_guessed(self, group: str, labels: Collection[str]) -> "Inventory":
        """With these morphemes of a word class only in the words that the user has approved."""
        if not labels:
            return self

        def approved(members: Iterable[str]) -> dict[str, None]:
            return {key: None for key in members if self.results[key].status is Status.APPROVED}

        by_affix = {
            each: approved(members) if each.word_class == group and each.label in labels else members
            for each, members in self.by_affix.items()
        }
        by_pattern: dict[tuple[str, tuple[str, ...]], dict[str, None]] = {}
        for (of, pattern), members in self.by_pattern.items():
            rest = tuple(label for label in pattern if of != group or label not in labels)
            vouched = approved(members) if rest != pattern else {}
            by_pattern.setdefault((of, pattern), {}).update(vouched)
            by_pattern.setdefault((of, rest), {}).update({key: None for key in members if key not in vouched})
        affixes = {each: members for each, members in by_affix.items() if members}
        patterns = {pattern: members for pattern, members in by_pattern.items() if members}
        return dataclasses.replace(self, by_affix=affixes, by_pattern=patterns)

    @cached_property
    def word_classes(self) -> list[str]:
        """Commonest first. Words of no known class are the class ""."""
        sizes: Counter[str] = Counter()
        for (group, _), members in self.by_pattern.items():
            sizes[group] += len(members)
        return sorted(sizes, key=lambda group: (-sizes[group], group))

    def morphemes(self, group: str) -> list[Morpheme]:
        """The affixes of a word class, commonest first."""
        shapes: dict[str, list[tuple[Allomorph, int]]] = {}
        for allomorph, members in self.by_affix.items():
            if allomorph.word_class == group:
                shapes.setdefault(allomorph.label, []).append((allomorph, len(members)))
        found = [Morpheme(label, sorted(each, key=lambda s: (-s[1], s[0]))) for label, each in shapes.items()]
        return sorted(found, key=lambda morpheme: (-morpheme.words, morpheme.label))

    def words_with(self, allomorph: Allomorph) -> Collection[str]:
        if allomorph.kind is Kind.STEM:
            return self.by_stem.get((allomorph.word_class, allomorph.form), ())
        return self.by_affix.get(allomorph, ())

    def stems(self, group: str) -> list[tuple[str, int]]:
        """Each stem of a word class with its number of words, commonest first."""
        found = [(form, len(members)) for (of, form), members in self.by_stem.items() if of == group]
        return sorted(found, key=lambda stem: (-stem[1], stem[0]))

    def signatures(self, group: str) -> list[tuple[tuple[str, ...], list[str]]]:
        """Stems grouped by the set of affix frames that they occur in, such as `…`, `…-ler`, `…-ler-de`."""
        frames: dict[str, str] = {}
        for (of, labels), members in self.by_pattern.items():
            if of == group:
                frames.update(dict.fromkeys(members, _frame(labels)))
        groups: dict[tuple[str, ...], list[str]] = {}
        for (of, form), members in self.by_stem.items():
            if of == group and len(members) > 1:
                groups.setdefault(tuple(sorted({frames[key] for key in members})), []).append(form)
        found = [(taken, sorted(stems)) for taken, stems in groups.items() if len(taken) > 1]
        return sorted(found, key=lambda item: (-(len(item[1]) - 1) * len(item[0]), item[0]))

    def neighbours(
        self, allomorph: Allomorph, words: Iterable[str], letters: Sequence[str] = ()
    ) -> tuple[Counter[str], Counter[str]]:
        """The sounds just before and just after an allomorph in `words`. `#` is the edge of the word."""
        before: Counter[str] = Counter()
        after: Counter[str] = Counter()
        for key in words:
            for analysis in (each.divided for each in self.results[key].analyses):
                for morph in morphs_of(analysis, allomorph):
                    if morph.spans:
                        word = fold(analysis.word)
                        left, right = word[: morph.spans[0][0]], word[morph.spans[-1][1] :]
                        before[graphemes(left, letters)[-1] if left else "#"] += 1
                        after[graphemes(right, letters)[0] if right else "#"] += 1
        return before, after


def morphs_of(analysis: Analysis, allomorph: Allomorph) -> list[Morph]:
    """The morphs of `analysis` that have this allomorph's gloss, kind and form."""
    alike = [m for m in analysis.morphs if m.gloss == allomorph.gloss and m.kind is allomorph.kind]
    return [morph for morph in alike if analysis.shape(morph) == allomorph.form]


def _pattern(analysis: Analysis, found: list[Allomorph]) -> tuple[str, ...]:
    """The labels in order. The suffixes of each other word of the form come last, after a WORD."""
    labels = [each.label for each in found]
    if " " not in analysis.word or STEM not in labels:
        return tuple(labels)
    stems = [morph.spans[0][0] for morph in analysis.morphs if morph.kind is Kind.STEM and morph.spans]
    main, others, apart = [], [], False
    for morph, label in zip(analysis.morphs, labels, strict=True):
        start = morph.spans[0][0] if morph.spans else None
        if start is not None and (not start or " " in analysis.word[start - 1 : start + 1]):
            apart = not any(start <= stem and " " not in analysis.word[start + 1 : stem] for stem in stems)
            others += [WORD] * apart
            main.append(label)
        else:
            (others if apart and morph.kind is Kind.SUFFIX else main).append(label)
    return (*main, *others)


def _frame(labels: Sequence[str]) -> str:
    return "-".join("…" if label == STEM else label.strip("-") for label in labels if label != WORD)


class _Draft:
    """An index being changed. It copies a set of members the first time that it touches it."""

    def __init__(self, index: Mapping[K, Mapping[str, None]]) -> None:
        self.index: dict = dict(index)  # type: ignore[type-arg]
        self._own: dict[Hashable, dict[str, None]] = {}

    def _members(self, under: Hashable) -> dict[str, None]:
        members = self._own.get(under)
        if not members:
            members = self.index[under] = self._own[under] = dict(self.index.get(under, ()))
        return members

    def add(self, under: Hashable, key: str) -> None:
        self._members(under)[key] = None

    def remove(self, under: Hashable, key: str) -> None:
        members = self._members(under)
        members.pop(key, None)
        if not members:
            del self.index[under]
