"""The flat records that the aligner's kernels work on, and the priors of its model."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from segkit.limits import MAX_FEATURES, MAX_GRAPHEMES
from segkit.models.jit import Function, kernel

Array = Any  # A numpy array, mostly of records, whose fields kernels read as attributes.
Record = Any

STEM = 0  # The stem is unit number 0.
NONE = -1
LIKELY_STEM = -2  # As a pin: the analysis calls this piece the stem, which may be only a guess.
PREFIX, SUFFIX = 0, 1
EDGE, CONSONANT, VOWEL = 0, 1, 2  # EDGE is also the letter that stands between words.
LETTERS = 64  # Letter models tell this many apart. Whole morphs are told apart by all their letters.
ITEMS = MAX_FEATURES + 6  # The stem, the features, and morphs that mark none.
POSITIONS = MAX_GRAPHEMES + 1
LONGEST = 14  # The longest affix that is proposed.
DEPTH = 8
EDIT = 6
BEAM = 16
STATES = ITEMS * BEAM + 1
CANDIDATES = 8
GRAM_ROWS = LETTERS * LETTERS + 3 * LETTERS + 10


class Priors(NamedTuple):
    """One set for all languages. A strength is the number of observations that a prior is worth."""

    affix_discount: float = 0.7  # Without it, affixes absorb frequent stem endings.
    affix_strength: float = 0.3
    shared: float = 0.3  # The chance that a new allomorph is spelled like another feature's.
    position_strength: float = 2.0
    bag_strength: float = 10.0
    length_strength: float = 2.0
    sound_strength: float = 2.0
    harmony_strength: float = 4.0
    letter_strength: float = 10.0
    stem_ending: float = 0.0
    stem_discount: float = 0.3
    stem_strength: float = 0.2
    homonym: float = 0.02  # The chance that a lemma's stem is another lemma's too.
    known_stem: float = 0.3  # The same for a word that comes without a lemma.
    variant: float = 0.8  # The chance that a new stem resembles its lemma, or the lemma's other stem.
    edit_strength: float = 5.0
    gram_discount: float = 0.8
    gram_strength: float = 3.0
    stem_length: float = 1.0
    order_strength: float = 0.5
    empty: float = 0.005
    empty_cost: float = 0.1
    approved_weight: float = 3.0


_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_KERNELS = b"".join(
    path.read_bytes()
    for path in _SOURCES
    if path.stem in ("records", "counts", "weights", "lattice", "moves")
)
# numba notices only changes to a kernel's own file. Its argument types are part of its cache key, so a
# field named after all the kernels' sources keeps one file from using another's stale code.
_VERSION = "v" + blake2b(_KERNELS, digest_size=6).hexdigest()


def _record(**fields: object) -> np.dtype[np.void]:
    layout: Any = [
        (name, *kind) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()
    ]
    return np.dtype(layout, align=True)


# One grapheme. Words and spelled lemmas lie end to end, with an EDGE before and after each.
TEXT = _record(
    hash="i8",  # of the word up to and including this grapheme
    code="i4",
    flow="f4",  # its probability after the grapheme before it
    bias="f4",  # how much approved words favour a cut before it
    letter="u1",
    sound="u1",
    vowels=("u1", 2),  # the nearest vowel from here rightwards, and leftwards
)
# A word's pieces, left to right. A unit that is not among them has no morph in this word.
PATH = _record(size="i2", units=("i2", ITEMS), ends=("u1", ITEMS))
WORD = _record(
    start="i4",
    length="i4",
    lemma="i4",
    named="?",  # whether it came with a lemma
    seated="?",  # whether its path is in the counts
    approved="?",
    spelling=("i4", 2),  # the span of its lemma in the text, if that is spelled like a stem
    kin=("i4", 3),  # its lemma's simplest other words
    cell="i4",
    size="i2",
    units=("i2", ITEMS),
    pins=("i2", ITEMS),  # the unit that the user gave each piece
    path=PATH,
    edit_weight="i4",  # The rest is how its stem was counted as a variant, at its head and at its tail.
    edit_keys=("i8", 2),
    edit_letters=("i4", 2),
    edit_shapes=("i4", 2),
)
# A feature, or a fused set of them, in one word class.
UNIT = _record(
    gloss="i4",
    side="i4",  # NONE unless it is held to one side
    optional="?",  # a morph that marks no listed feature, or the second half of a circumfix
    required="?",  # the user says that it has a morph
    words="f4",
    tokens=("f4", 2),
    types="f4",
    ahead=("f4", 2),  # how often it stands left, and right, of another affix on its side
    lengths=("f4", LONGEST + 2),
    letters=("f4", (DEPTH, LETTERS)),  # by distance from the outer edge
    reach=("f4", DEPTH),
    bag=("f4", LETTERS),
    bag_size="f4",
    sounds=("f4", 3),  # These three count what it attaches to.
    vowels=("f4", LETTERS),
    neighbours=("f4", LETTERS),
)
MODEL = _record(
    **dict.fromkeys(Priors._fields, "f8"),
    random="u8",
    rulings="?",  # whether the table holds known or rejected affixes
    frequency=("f8", LETTERS),
    grams=("f4", (GRAM_ROWS, LETTERS)),
    gram_totals=("f4", (GRAM_ROWS, 2)),  # tokens and types
    stems="f8",
    stem_types="f8",
    stem_letters="f8",
    stem_lengths=("f8", POSITIONS + 1),
    edits=("f8", (2, LETTERS)),
    shapes=("f8", (2, EDIT * EDIT)),
    edit_total="f8",
    affix_types=("f8", 2),
    affix_lengths=("f8", LONGEST + 2),
    affix_tokens=("f8", 2),
    neighbours=("f8", (2, LETTERS)),
    junctions=("f8", (2, 4, 4)),  # (side, the affix's first sound, its neighbour); the last are totals
    harmony=("f8", (2, LETTERS + 1, LETTERS + 1)),
    **{_VERSION: "u1"},
)
# Working space for one word.
DESK = _record(
    grams=("f8", (POSITIONS, 6)),
    edits=("f8", (POSITIONS, 2)),
    source=("i8", 2),  # the span of the string that the stem may be a variant of
    match=("i8", 3),  # their longest common stretch: its start in the word and in the source, and length
    lemma=("f8", 2),  # tokens and types
    items=("i8", ITEMS),
    size="i8",
    empty=("f8", ITEMS),
    before=("f8", (ITEMS, ITEMS)),
    states="i8",
    masks=("i8", STATES + BEAM * ITEMS),
    masses=("f8", STATES + BEAM * ITEMS),
    renamed=("i8", STATES + BEAM * ITEMS),
    arcs="i8",
    arc=("i4", (STATES * ITEMS, 3)),  # from, to, item
    arc_weights=("f8", STATES * ITEMS),
    memo=("f8", (ITEMS * 2 * LONGEST + POSITIONS) * POSITIONS),
    forward=("f8", STATES * POSITIONS),
    next_cut=("i8", POSITIONS),
    pins=("i8", POSITIONS),
    drawn=(PATH, CANDIDATES),
    signatures=("i8", CANDIDATES),
)
CANDIDATE = _record(signature="i8", share="f8", best="f8", path=PATH, signs=("f8", 6))


def compiled(function: Function) -> Function:
    """Kernels allocate nothing, so they can do without reference counting, which doubles their speed."""
    decorate: Callable[[Function], Function] = kernel(_nrt=False, fastmath={"arcp", "contract", "reassoc"})
    return decorate(function)
