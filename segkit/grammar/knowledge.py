"""What the user has told segkit about the language as a whole."""

from msgspec import Struct

from segkit.core.affixes import Affix


class FeatureChoices(Struct, frozen=True, omit_defaults=True):
    """The user's rulings on tags. Whatever they leave open is inferred."""

    merged: tuple[tuple[str, str], ...] = ()  # (a tag, the tag to read it as)
    unmarked: tuple[tuple[str, str, bool], ...] = ()  # (word class, tag, whether it has no morph)
    fused: tuple[
        tuple[str, tuple[str, ...], bool], ...
    ] = ()  # (word class, tags, whether they are one morph)


class Knowledge(Struct, frozen=True, omit_defaults=True):
    letters: tuple[str, ...] = ()  # multigraphs, which no model cuts
    affixes: tuple[Affix, ...] = ()  # known to exist
    rejected: tuple[Affix, ...] = ()  # known not to exist, at least with that gloss
    reglossed: tuple[tuple[Affix, str], ...] = ()  # (an affix as a model glosses it, the user's gloss)
    features: FeatureChoices = FeatureChoices()


NO_KNOWLEDGE = Knowledge()
