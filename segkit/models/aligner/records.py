"""The flat records that the aligner's kernels work on."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any, cast

import numpy as np
from numba.extending import register_jitable

from segkit.core.limits import MAX_FEATURES, MAX_GRAPHEMES
from segkit.models.aligner.priors import Priors
from segkit.models.shared.jit import Function, kernel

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
    shape="i8",  # the same with all vowels alike
    beats="i8",  # the same with all vowels alike, and no consonants
    code="i4",
    plain="i4",  # the same without accents
    turn="f4",  # the probability of a vowel, or a consonant, after the grapheme before it
    flow="f4",  # that of this consonant after that grapheme, or of this vowel after the last vowel
    hint="f4",  # how much the word's lemma, infix or reduplicant favours a cut before it
    bias="f4",  # the same, with the say of approved words
    spaces="u1",  # in the word up to and including this grapheme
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
    word_class="i4",
    size="i2",
    units=("i2", ITEMS),
    pins=("i2", ITEMS),  # the unit that the user gave each piece
    path=PATH,
)
# A feature, or a fused set of them, in one word class.
UNIT = _record(
    gloss="i4",
    side="i4",  # NONE unless it is held to one side
    optional="?",  # a morph that marks no listed feature, or one that is already marked
    auxiliary="?",  # an optional morph that can only begin a separate word, or as a prefix end one
    empty="f4",  # the prior probability that it has no morph
    fused="?",
    heavy="?",
    weightless="?",
    empty_strength="f4",  # the words that this prior is worth
    words="f4",
    tokens=("f4", 2),
    types="f4",
    ahead=("f4", 2),  # how often it stands left, and right, of another affix on its side
    lengths=("f4", LONGEST + 2),
    letters=("f4", (DEPTH, LETTERS)),  # by distance from the outer edge
    reach=("f4", (DEPTH, 3)),  # the same by sound; EDGE stands for any
    bag=("f4", LETTERS),
    bag_sounds=("f4", 3),
)
MODEL = _record(
    **dict.fromkeys(Priors._fields, "f8"),
    random="u8",
    rulings="?",  # whether the table holds known or rejected affixes
    frequency=("f8", LETTERS),
    sounds=("f8", 3),
    grams=("f4", (GRAM_ROWS, LETTERS)),
    gram_totals=("f4", (GRAM_ROWS, 2)),  # tokens and types
    stems="f8",
    stem_types="f8",
    stem_letters="f8",
    stem_lengths=("f8", POSITIONS + 1),
    affix_types=("f8", 2),
    affix_lengths=("f8", LONGEST + 2),
    **{_VERSION: "u1"},
)
# Working space for one word.
SCRATCH = _record(
    grams=("f8", (POSITIONS, 6)),
    edits=("f8", (POSITIONS, 2)),
    source=("i8", 2),  # the span of the string that the stem may be a variant of
    match=("i8", 3),  # their longest common stretch: its start in the word and in the source, and length
    origin=("i8", (2, 4)),  # the edits that were last taken out of the counts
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
CANDIDATE = _record(signature="i8", share="f8", best="f8", path=PATH)


# numba compiles a function once for each integer width and each constant that it is called with.
# These casts keep that to once.
int64: Callable[[Any], int] = cast(Any, np.int64)
uint8: Callable[[Any], int] = cast(Any, np.uint8)
YES, NO = cast(tuple[bool, bool], (np.True_, np.False_))

# Kernels allocate nothing, so they do without reference counting.
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "fastmath": {"arcp", "contract", "reassoc"}}


def compiled(function: Function) -> Function:
    return kernel(**_OPTIONS)(function)


def inner(function: Function) -> Function:
    """A kernel that only other kernels can call, which is quicker to compile."""
    return register_jitable(error_model="numpy", **_OPTIONS)(function)
