"""Morphs as FLEx names and writes them, and the lexicon that a `.flextext` and its LIFT file share."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Extras, GivenMorph, Kind
from segkit.core.entries import Entry, Status
from segkit.core.features import word_class
from segkit.formats.work import Shown

KINDS = {
    **dict.fromkeys(["stem", "root", "bound stem", "bound root", "particle", "phrase"], Kind.STEM),
    **dict.fromkeys(["prefix", "prefixing interfix"], Kind.PREFIX),
    **dict.fromkeys(["suffix", "suffixing interfix"], Kind.SUFFIX),
    **dict.fromkeys(["infix", "infixing interfix"], Kind.INFIX),
    **dict.fromkeys(["clitic", "enclitic", "proclitic"], Kind.CLITIC),
    "circumfix": Kind.CIRCUMFIX,
}
_MARKS = {"prefix": "{}-", "suffix": "-{}", "infix": "-{}-", "proclitic": "{}=", "enclitic": "={}"}


def marked(form: str, morph_type: str) -> str:
    return _MARKS.get(morph_type, "{}").format(
        form.replace("…", "-...-") if morph_type == "circumfix" else form
    )


class Lexeme(NamedTuple):
    form: str  # With its hyphen or equals sign.
    type: str
    gloss: str


class FlexMorph(NamedTuple):
    form: str
    type: str
    lexeme: Lexeme
    extras: Extras = ()  # All that FLEx said of it, if it came from there.


def _as_given(morph: GivenMorph) -> FlexMorph:
    said = {name: value for name, _, value in reversed(morph.extras)}
    form, kind = said.get("txt") or said.get("cf", ""), said.get("@type") or morph.kind or "stem"
    return FlexMorph(form, kind, Lexeme(said.get("cf") or form, kind, morph.gloss), morph.extras)


def morphs(analysis: Analysis) -> list[FlexMorph]:
    """Each morph as its own lexeme, or as its underlying form. A circumfix is a prefix and a suffix."""
    given = analysis.given
    if given and given.morphs and all(morph.extras for morph in given.morphs):
        return list(map(_as_given, given.morphs))
    if given and not given.morphs:
        forms, glosses = leipzig.split(given.form), leipzig.split(given.gloss)
        glosses = glosses if len(glosses) == len(forms) else [given.gloss, *[""] * len(forms)]
        return [FlexMorph(f, "stem", Lexeme(f, "stem", g)) for f, g in zip(forms, glosses, strict=False) if f]
    analysis = analysis.divided
    placed, before, reached = [], True, 0
    for morph in analysis.morphs:
        before = before and morph.kind is not Kind.STEM
        sides = {Kind.CLITIC: ("enclitic", "proclitic"), Kind.REDUPLICANT: ("suffix", "prefix")}
        kind = sides[morph.kind][before] if morph.kind in sides else morph.kind.value
        form = (given and morph.underlying) or analysis.form(morph) or morph.underlying or leipzig.ZERO
        lexeme = Lexeme(marked(morph.underlying or form, kind), kind, morph.gloss)
        reached = morph.spans[0][0] if morph.spans else reached
        if morph.kind is Kind.CIRCUMFIX and len(morph.spans) == 2:
            for (start, end), side in zip(morph.spans, ("prefix", "suffix"), strict=True):
                placed.append((start, FlexMorph(marked(analysis.word[start:end], side), side, lexeme)))
        else:
            placed.append((reached, FlexMorph(marked(form, kind), kind, lexeme)))
    return [morph for _, morph in sorted(placed, key=lambda pair: pair[0])]


class FlexLexicon:
    """Allomorphs that mark the same features, or the same lemma, are one lexeme: the commonest of them."""

    def __init__(self, shown: Shown) -> None:
        self.shown = shown
        counts: Counter[tuple[object, Lexeme]] = Counter(
            (self._morpheme(result.entry, morph), morph.lexeme)
            for result in shown.analysed
            for analysis in result.analyses
            for morph in morphs(analysis)
        )
        self._commonest = {morpheme: lexeme for (morpheme, lexeme), _ in reversed(counts.most_common())}
        self._lexemes = {lexeme for _, lexeme in counts}

    def _morpheme(self, entry: Entry, morph: FlexMorph) -> object:
        lexeme = morph.lexeme
        if entry.features is None or not lexeme.gloss:
            return lexeme
        return word_class(entry), lexeme.type, lexeme.gloss, entry.lemma if lexeme.type == "stem" else ""

    def morphs(self, entry: Entry, analysis: Analysis) -> Iterator[FlexMorph]:
        for morph in morphs(analysis):
            if morph.extras:
                yield morph
                continue
            lexeme = self._commonest.get(self._morpheme(entry, morph), morph.lexeme)
            # A capital at the start of a sentence makes no new morpheme.
            small = lexeme._replace(form=lexeme.form[:1].lower() + lexeme.form[1:])
            lexeme = small if small in self._lexemes else lexeme
            yield morph._replace(
                form=lexeme.form if morph.form.lower() == lexeme.form else morph.form, lexeme=lexeme
            )

    def entries(self) -> Iterator[tuple[Lexeme, list[tuple[str, str]], str, bool]]:
        """Each lexeme, its other allomorphs with their types, its word class, and whether it is approved."""
        shapes: dict[Lexeme, dict[tuple[str, str], None]] = {}
        classes: dict[Lexeme, str] = {}
        approved: set[Lexeme] = set()
        for result in self.shown.analysed:
            for analysis in result.analyses:
                for morph in (
                    ()
                    if analysis.given and not analysis.given.morphs
                    else self.morphs(result.entry, analysis)
                ):
                    shapes.setdefault(morph.lexeme, {})[morph.form, morph.type] = None
                    classes.setdefault(morph.lexeme, word_class(result.entry))
                    approved.update([morph.lexeme] * (result.status is Status.APPROVED))
        for lexeme, own in shapes.items():
            yield (
                lexeme,
                [shape for shape in own if shape[0] != lexeme.form],
                classes[lexeme],
                lexeme in approved,
            )
