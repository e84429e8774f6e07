"""A word divided into morphs."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from segkit.core.letters import fold

Span = tuple[int, int]


class Kind(StrEnum):
    STEM = "stem"
    PREFIX = "prefix"
    SUFFIX = "suffix"
    CLITIC = "clitic"
    INFIX = "infix"
    CIRCUMFIX = "circumfix"
    REDUPLICANT = "reduplicant"


class Morph(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """`spans` count code points of the NFC word: none for a zero, two for a circumfix or a split stem."""

    spans: tuple[Span, ...]
    kind: Kind
    gloss: str = ""
    underlying: str = ""


Extras = tuple[tuple[str, str, str], ...]  # A file's ids and unused fields, as (name, language, value).


class GivenMorph(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A morph as a file gives it. `mark` is the boundary before it, and `lexeme` its dictionary form."""

    text: str
    gloss: str = ""
    kind: Kind | None = None
    mark: str = "-"
    lexeme: str = ""
    extras: Extras = ()


class Given(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """An analysis as it was written, often in underlying forms. `cut` is whether the word's cuts follow.

    There are no `morphs` if its two lines do not fit each other.
    """

    form: str
    gloss: str
    cut: bool = False
    morphs: tuple[GivenMorph, ...] = ()


class Analysis(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Morphs in the order in which they begin. Their spans cover the word exactly once.

    They are derived from `given`, if there is one. Where the cuts are unknown, as with `mi-z` for `debez`,
    the whole word is the one morph.
    """

    word: str
    morphs: tuple[Morph, ...]
    given: Given | None = None

    def __post_init__(self) -> None:
        reached = 0
        for start, end in self.spans:
            if start != reached or end <= start:
                raise ValueError(f"the morphs of {self.word!r} overlap or leave a gap")
            reached = end
        if reached != len(self.word):
            raise ValueError(f"the morphs do not cover {self.word!r}")

    @classmethod
    def whole(cls, word: str, gloss: str = "") -> "Analysis":
        return cls(word, (Morph(((0, len(word)),), Kind.STEM, gloss),))

    @classmethod
    def from_cuts(
        cls, word: str, cuts: Iterable[int], stem: int | None = None, glosses: Sequence[str] = ()
    ) -> "Analysis":
        """Prefixes, a stem and suffixes. The stem is piece number `stem`, or else the longest piece.

        >>> [morph.kind.value for morph in Analysis.from_cuts("nilisoma", [2, 4, 7]).morphs]
        ['prefix', 'prefix', 'stem', 'suffix']
        """
        spans = list(pairwise([0, *sorted(cuts), len(word)]))
        if stem is None:
            stem = max(range(len(spans)), key=lambda i: spans[i][1] - spans[i][0])
        kinds = [Kind.PREFIX] * stem + [Kind.STEM] + [Kind.SUFFIX] * (len(spans) - stem - 1)
        labelled = zip(spans, kinds, glosses or [""] * len(spans), strict=True)
        return cls(word, tuple(Morph((span,), kind, gloss) for span, kind, gloss in labelled))

    @property
    def unaligned(self) -> bool:
        return bool(self.given and not self.given.cut)

    @property
    def divided(self) -> "Analysis":
        """Itself, or where the cuts are unknown, the given morphs laid end to end."""
        if not (self.given and self.unaligned and self.given.morphs):
            return self
        spelling, morphs = "", []
        for part in self.given.morphs:
            spans = ((len(spelling), len(spelling) + len(part.text)),) if part.text else ()
            morphs.append(Morph(spans, part.kind or Kind.STEM, part.gloss, part.lexeme))
            spelling += part.text
        return Analysis(spelling, tuple(morphs))

    @property
    def spans(self) -> list[Span]:
        return sorted([span for morph in self.morphs for span in morph.spans])

    @property
    def cuts(self) -> tuple[int, ...]:
        return tuple([start for start, _ in self.spans[1:]])

    @property
    def pieces(self) -> list[str]:
        """The word's stretches between cuts, left to right."""
        return [self.word[start:end] for start, end in self.spans]

    def form(self, morph: Morph) -> str:
        """How `morph` is spelled here: `ler`, `ke…an`, `sulat` around its infix, or empty for a zero."""
        if (
            morph.kind is Kind.SUFFIX and len(morph.spans) == 1
        ):  # The space after `e-mme` is not the suffix's.
            start, end = morph.spans[0]
            return self.word[start] + self.word[start + 1 : end].rstrip(" ")
        joint = "…" if morph.kind is Kind.CIRCUMFIX else ""
        return joint.join([self.word[start:end] for start, end in morph.spans])

    def shape(self, morph: Morph) -> str:
        """Its form without the word's capitals, so that `Ni-` counts with `ni-`."""
        folded = fold(self.word)
        return (self if folded == self.word else replace(self, word=folded)).form(morph)

    def cut_after_hyphens(self) -> "Analysis":
        """Move a cut that stands just before a spelled hyphen to just after it.

        Both are written `well--known`, which is read as the second.
        """
        if "-" not in self.word:
            return self
        fixed = {*self.cuts, len(self.word)}

        def moved(at: int) -> int:
            while at and self.word[at : at + 1] == "-" and at + 1 not in fixed:
                at += 1
            return at

        morphs = (replace(m, spans=tuple((moved(a), moved(b)) for a, b in m.spans)) for m in self.morphs)
        return replace(self, morphs=tuple(morphs))
