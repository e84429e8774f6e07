"""The morphemes of some analyses, each with the one underlying form that best explains its shapes."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry, Result, Status
from segkit.core.features import word_class
from segkit.core.letters import fold, graphemes
from segkit.grammar import objective
from segkit.grammar.alternations import columns, related
from segkit.grammar.sounds import STRICT, Letters, Sites

_SAMPLE = 1_500  # The words from which the direction of each alternation is learned.
_MOST_SHAPES = 8  # Of one underlying form, the commonest that have a say in it.
_RARE = 0.1  # A letter in fewer of a stem's words than this is more likely a slip than its source.

Family = dict[Letters, int]  # Shapes that sound changes can relate, with their words, commonest first.


class Lexicon:
    """A stem's underlying form has the letters that no rule predicts, and an affix's is its commonest shape.

    Shapes that are too unlike each other, as in suppletion, have underlying forms of their own.
    """

    def __init__(self, results: Iterable[Result], letters: Sequence[str] = ()) -> None:
        self._letters = letters
        shapes: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self._given: dict[Hashable, Counter[str]] = defaultdict(Counter)
        words = {}
        for result in results:
            words[result.entry.lemma, result.entry.key] = result.entry, result.analysis
            for morph in result.analysis.morphs:
                name, shape = _morpheme(result.entry, result.analysis, morph)
                shapes[name][shape] += 1
                if morph.underlying and result.status is Status.APPROVED:
                    self._given[name, shape][morph.underlying] += 1
        self._families: dict[Hashable, tuple[Hashable, Family]] = {}
        for name, counts in shapes.items():
            self._gather(name, counts)
        self._behind = self._learn([words[key] for key in sorted(words)[:_SAMPLE]])
        self._forms: dict[Hashable, str] = {}

    def underlying(self, entry: Entry, analysis: Analysis) -> list[str]:
        """A form for each morph. The user's own come first, and hold for the morpheme's related shapes."""
        found = []
        for morph in analysis.morphs:
            name, shape = _morpheme(entry, analysis, morph)
            key, family = self._families.get((name, shape), (None, {}))
            if family and key not in self._forms:
                given = sum((self._given.get((name, "".join(s)), Counter()) for s in family), Counter[str]())
                guess = self._stem(family) if morph.kind is Kind.STEM else "".join(next(iter(family)))
                self._forms[key] = max(sorted(given), key=given.__getitem__, default=guess)
            found.append(morph.underlying or self._forms.get(key, shape))
        return found

    def _gather(self, name: Hashable, counts: Counter[str]) -> None:
        """A shape joins the first family in which it has a relative, so -sı reaches -i by way of -si."""
        families: list[Family] = []
        waiting = {shape: tuple(graphemes(shape, self._letters)) for shape in sorted(counts)}
        while waiting:
            family: Family = {}
            joining = [max(waiting, key=counts.__getitem__)]
            while joining:
                shape = joining.pop(0)
                letters = waiting.pop(shape)
                self._families[name, shape] = (name, len(families)), family
                if len(family) < _MOST_SHAPES:
                    family[letters] = counts[shape]
                    near = [other for other, spelled in waiting.items() if related(letters, spelled)]
                    joining = sorted({*joining, *near}, key=lambda other: (-counts[other], other))
            families.append(family)

    def _learn(self, words: Sequence[tuple[Entry, Analysis]]) -> Mapping[objective.Alternation, str]:
        pieces = [[graphemes(piece, self._letters) for piece in _folded(a).pieces] for _, a in words]
        spellings = [tuple(letter for piece in word for letter in piece) for word in pieces]
        sites = Sites(spellings, [entry.features or () for entry, _ in words], STRICT)
        starts: dict[Hashable, dict[Letters, int]] = defaultdict(lambda: defaultdict(int))
        cuts = 0
        for number, ((entry, analysis), word) in enumerate(zip(words, pieces, strict=True)):
            gaps = [sites.gap(number, at) for at in accumulate(map(len, word[:-1]), initial=0)]
            cuts |= sum(gaps[1:])
            for morph in (morph for morph in analysis.morphs if len(morph.spans) == 1):
                at = analysis.spans.index(morph.spans[0])
                key, family = self._families[_morpheme(entry, analysis, morph)]
                if tuple(word[at]) in family:
                    starts[key][tuple(word[at])] |= gaps[at]
        return objective.judge(sites, [objective.spelled(sites, s) for s in starts.values()], cuts).underlying

    def _stem(self, family: Family) -> str:
        shapes, letters = objective.in_order(family), []
        for column in columns(shapes):
            counts: Counter[str] = Counter()
            for letter, shape in zip(column, shapes, strict=True):
                counts[letter] += family[shape]
            name = objective.alternation(counts)
            behind = self._behind.get(name, name[0])
            letters.append(behind if counts[behind] >= _RARE * counts.total() else name[0])
        # Odd shapes can add up to more letters, or fewer, than any shape has.
        plausible = len(shapes[-1]) <= sum(map(bool, letters)) <= len(shapes[0])
        return "".join(letters if plausible else next(iter(family)))


def _folded(analysis: Analysis) -> Analysis:
    return Analysis(fold(analysis.word), analysis.morphs)


def _morpheme(entry: Entry, analysis: Analysis, morph: Morph) -> tuple[Hashable, str]:
    """What names a morph's morpheme, and its shape here. With no gloss, each shape stands alone."""
    shape = analysis.shape(morph)
    lemma = entry.lemma if morph.kind is Kind.STEM else ""
    return (word_class(entry), morph.kind, lemma, morph.gloss, "" if morph.gloss else shape), shape
