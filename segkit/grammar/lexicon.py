"""A language's morphemes with their underlying forms and shapes, their sound changes, and their order."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Entry, Status
from segkit.core.features import word_class
from segkit.core.letters import fold, graphemes, is_vowel, nfc
from segkit.grammar.alternations import Column, alternation, columns, in_order, related
from segkit.grammar.changes import Changes, explain
from segkit.grammar.inventory import Allomorph, Inventory, allomorphs
from segkit.grammar.knowledge import NO_KNOWLEDGE, Knowledge
from segkit.grammar.ordering import Ordering, ordering
from segkit.grammar.sounds import Letters, Sites

_SAMPLE, _OF_LEMMA = 600, 20  # The words from which sound changes are learned, and the most of one lemma.
_MOST_SHAPES = 8  # Of one underlying form, the commonest that have a say in it.
_LOOKED_AT = 200  # Of a stem's words.
_RARE = 0.1  # A letter in fewer of a stem's words than this is more likely a slip than its source.
_ACCENTS = frozenset("\u0300\u0301\u0302")


class Origin(StrEnum):
    GIVEN = "given"  # The user typed its underlying form.
    APPROVED = "approved"  # The user approved or listed a shape of it. Its underlying form is still a guess.
    GUESSED = "guessed"


class Sense(NamedTuple):
    """What a morpheme means. With no gloss and no lemma, each shape stands alone, and is named here."""

    word_class: str
    kind: Kind
    gloss: str
    lemma: str = ""
    shape: str = ""


class Morpheme(NamedTuple):
    sense: Sense
    form: str  # Underlying.
    shapes: tuple[tuple[Allomorph, int], ...]  # With the number of words, commonest first.
    origin: Origin

    @property
    def written(self) -> str:
        return self.shapes[0][0]._replace(form=self.form).written


class Lexicon:
    """A stem's underlying form has the letters that no rule predicts, and an affix's is its commonest shape.

    Shapes that are too unlike each other, as in suppletion, are morphemes of their own. Each is worked out
    when it is first asked for. Learning the sound `changes` is the slow part, so earlier ones may be passed.
    """

    def __init__(
        self, inventory: Inventory, knowledge: Knowledge = NO_KNOWLEDGE, changes: Changes | None = None
    ) -> None:
        self._inventory, self._knowledge = inventory, knowledge
        self._families: dict[Sense, dict[str, list[tuple[Allomorph, int]]]] = {}
        self._morphemes: dict[tuple[Sense, str], Morpheme] = {}
        self.changes = changes or self._learn()

    def order(self, group: str) -> Ordering:
        return ordering(self._inventory, group)

    def morphemes(self) -> list[Morpheme]:
        """All of them: the affixes, and then the stems in the order of their words."""
        found = [self.of(each) for each in self._inventory.by_affix]
        for result in self._inventory.results.values():
            stems = (
                each
                for each in allomorphs(result.analysis.divided, word_class(result.entry))
                if each.kind is Kind.STEM
            )
            found += [self.of(each, result.entry.lemma) for each in stems]
        return list(dict.fromkeys(found))

    def underlying(self, entry: Entry, analysis: Analysis) -> list[str]:
        """A form for each morph. The user's own come first, and hold for the morpheme's related shapes."""
        found = []
        for morph, each in zip(analysis.morphs, allomorphs(analysis, word_class(entry)), strict=True):
            form = morph.underlying or self.of(each, entry.lemma).form
            found.append(analysis.form(morph) if form == each.form and entry.lemma else form)
        return found

    def of(self, allomorph: Allomorph, lemma: str = "") -> Morpheme:
        """The morpheme that has this shape. A stem needs the `lemma` of its word, if there is one."""
        sense = _sense(allomorph, lemma)
        family = self._families_of(sense).get(allomorph.form) or [(allomorph, 0)]
        if (name := (sense, family[0][0].form)) not in self._morphemes:
            given = sum((self._given.get(each, Counter()) for each, _ in family), Counter[str]())
            guess = self._stem(sense, family) if sense.kind is Kind.STEM else family[0][0].form
            origin = Origin.GIVEN if given else Origin.APPROVED if self._vouched(family) else Origin.GUESSED
            self._morphemes[name] = Morpheme(
                sense, max(sorted(given), key=given.__getitem__, default=guess), tuple(family), origin
            )
        return self._morphemes[name]

    @cached_property
    def _given(self) -> dict[Allomorph, Counter[str]]:
        found: dict[Allomorph, Counter[str]] = defaultdict(Counter)
        for (each, form), words in self._inventory.by_underlying.items():
            if approved := sum(self._is_approved(key) for key in islice(words, _LOOKED_AT)):
                found[each][form] = approved
        return found

    def _is_approved(self, key: str) -> bool:
        return self._inventory.results[key].status is Status.APPROVED

    def _vouched(self, family: Iterable[tuple[Allomorph, int]]) -> bool:
        return any(
            each.affix in self._knowledge.affixes
            or any(map(self._is_approved, self._inventory.words_with(each)))
            for each, _ in family
        )

    @cached_property
    def _affixes(self) -> dict[Sense, Counter[Allomorph]]:
        found: dict[Sense, Counter[Allomorph]] = defaultdict(Counter)
        for each, words in self._inventory.by_affix.items():
            found[_sense(each, "")][each] = len(words)
        return found

    def _shapes(self, sense: Sense) -> Counter[Allomorph]:
        """A stem's are in the order of their shortest words."""
        if sense.kind is not Kind.STEM:
            return self._affixes.get(sense, Counter())
        inventory = self._inventory
        words = inventory.by_lemma.get(sense.lemma) or inventory.by_sense.get(
            (sense.word_class, sense.gloss), {}
        )
        results = map(inventory.results.__getitem__, islice(words, _LOOKED_AT))
        return Counter(
            each
            for result in sorted(results, key=lambda result: (len(result.entry.word), result.entry.key))
            for each in allomorphs(result.analysis.divided, word_class(result.entry))
            if _sense(each, sense.lemma) == sense
        )

    def _families_of(self, sense: Sense) -> dict[str, list[tuple[Allomorph, int]]]:
        """A shape joins the first family in which it has a relative, so -sı reaches -i by way of -si."""
        if sense not in self._families:
            found, counts = self._families.setdefault(sense, {}), self._shapes(sense)
            waiting = sorted(counts, key=lambda each: (-counts[each], each))
            while waiting:
                family = [(waiting[0], counts[waiting.pop(0)])]
                for member, _ in islice(family, _MOST_SHAPES if sense.kind is not Kind.REDUPLICANT else 0):
                    near = [each for each in waiting if related(self._letters(member), self._letters(each))]
                    waiting = [each for each in waiting if each not in near]
                    family += [(each, counts[each]) for each in near]
                family.sort(key=lambda shape: -shape[1])
                found |= dict.fromkeys([each.form for each, _ in family], family)
        return self._families[sense]

    def _letters(self, allomorph: Allomorph) -> Letters:
        return tuple(graphemes(allomorph.form, self._knowledge.letters))

    def _sample(self) -> Iterator[str]:
        for index in (self._inventory.by_lemma, self._inventory.by_sense):
            for name in sorted(index):
                yield from sorted(index[name])[:_OF_LEMMA]  # type: ignore[index]

    def _learn(self) -> Changes:
        results = [self._inventory.results[key] for key in islice(self._sample(), _SAMPLE)]
        analyses = [Analysis(fold(a.word), a.morphs) for a in (result.analysis.divided for result in results)]
        pieces = [[graphemes(piece, self._knowledge.letters) for piece in a.pieces] for a in analyses]
        sites = Sites(
            [tuple(x for piece in word for x in piece) for word in pieces],
            [r.entry.features or () for r in results],
        )
        starts: dict[tuple[Sense, Allomorph], dict[Letters, int]] = defaultdict(lambda: defaultdict(int))
        cuts = 0
        for number, (result, analysis, word) in enumerate(zip(results, analyses, pieces, strict=True)):
            gaps = [sites.gap(number, at) for at in accumulate(map(len, word[:-1]), initial=0)]
            cuts |= sum(gaps[1:])
            for morph, each in zip(
                analysis.morphs, allomorphs(analysis, word_class(result.entry)), strict=True
            ):
                family = self._families_of(sense := _sense(each, result.entry.lemma)).get(each.form, [])
                if len(morph.spans) == 1 and each in dict(family[:_MOST_SHAPES]):
                    at = analysis.spans.index(morph.spans[0])
                    starts[sense, family[0][0]][tuple(word[at])] |= gaps[at]
        return explain(sites, starts.values(), cuts)

    def _stem(self, sense: Sense, family: list[tuple[Allomorph, int]]) -> str:
        words = {self._letters(each): max(count, 1) for each, count in family[:_MOST_SHAPES]}
        shapes, letters = in_order(words), []
        plainest = next((shapes.index(s) for s in map(self._letters, self._shapes(sense)) if s in words), 0)
        for column in columns(shapes):
            counts: Counter[str] = Counter()
            for letter, shape in zip(column, shapes, strict=True):
                counts[letter] += words[shape]
            name = alternation(counts)
            behind = _under_accent(column, column[plainest]) or self.changes.underlying.get(name, name[0])
            letters.append(
                behind if counts[behind] >= _RARE * counts.total() or behind not in counts else name[0]
            )
        # Odd shapes can add up to more letters, or fewer, than any shape has.
        plausible = len(shapes[-1]) <= sum(map(bool, letters)) <= len(shapes[0])
        return "".join(letters) if plausible else family[0][0].form


def _under_accent(column: Column, plainest: str) -> str:
    """The vowel behind one whose accent comes and goes, which is "" for any other alternation.

    Tone is taken from the plainest form. A vowel that changes without its accent is reduced there, and the
    accent is stress.
    """
    parts = [unicodedata.normalize("NFD", letter) for letter in column]
    bare = [nfc("".join([mark for mark in part if mark not in _ACCENTS])) for part in parts]
    accented = [vowel for vowel, letter in zip(bare, column, strict=True) if vowel != letter]
    if not (0 < len(accented) < len(column) and all(map(is_vowel, column))):
        return ""
    return plainest if len(set(bare)) == 1 else accented[0]


def _sense(allomorph: Allomorph, lemma: str) -> Sense:
    group, gloss, kind, form, _ = allomorph
    lemma = lemma if kind is Kind.STEM else ""
    return Sense(group, kind, gloss, lemma, "" if gloss else form)
