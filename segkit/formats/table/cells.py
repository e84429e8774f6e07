"""What the cells of a table say: the forms in a cell of words, a count, a set of features."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from segkit.core import leipzig
from segkit.core.entries import Entry
from segkit.core.features import split_bundle, word_class
from segkit.core.letters import nfc
from segkit.formats.collect import affix
from segkit.formats.options import Reading, listed
from segkit.formats.table.headings import is_tag
from segkit.formats.table.survey import DASHES, NO_VALUE, has_boundary, share

YES_NO = {True: "Yes", False: "No"}
_YES, _NO = {"yes", "y", "true", "+", "✓"}, {"no", "false"}
_PLACEHOLDER = re.compile(r"[-–—?.…_*/]+|(?i:#?n/a)|MISSING")
_PLACEHOLDER_IF_REPEATED = re.compile(r"(?i:missing|unknown|tbd|x+)|NONE|NULL|NA")
_SEPARATORS = {
    ",": "commas",
    ";": "semicolons",
    "/": "slashes",
    "~": "tildes",
    "|": "bars",
    "\n": "line breaks",
}
_BRACKETS = {"<": r"<([^<>]+)>", "/": r"/([^/]+)/", "[": r"\[([^\[\]]+)\]"}
_BRACKETED = re.compile(rf"(?:{'|'.join(_BRACKETS.values())})(?!\w)")
_REMARK = re.compile(r"\([^()]*\)|\{[^{}]*\}")


@dataclass(frozen=True)
class Forms:
    """How the cells of words are read."""

    skip: tuple[str, ...] = ()
    brackets: str = ""  # The opening ones, the column's commonest first. Empty if forms are not bracketed.
    variants: str = ""
    divided: bool = False
    affixes: bool = False

    @classmethod
    def ask(
        cls,
        cells: Sequence[str],
        heading: Sequence[str],
        reading: Reading,
        glossed: bool | None,
        lexicon: bool | None,
    ) -> "Forms":
        """Settle how `cells` are read, asking only about what occurs in them.

        `glossed` is whether their morphs are glossed beside them, or None if another column divides them.
        `lexicon` is whether they are headwords, or None if they are inflected forms.
        """
        skip = _ask_skip(cells, heading, reading)
        distinct = [cell for cell in dict.fromkeys(cells) if cell not in skip]
        if brackets := _ask_brackets(distinct, reading):
            distinct = [form for cell in distinct for form in cls(brackets=brackets).of(cell)]
        divided = _ask_divided(distinct, glossed, reading)
        # A file without headings was made by a program, and has one form in a cell.
        variants = _ask_variants(distinct, "~" * divided, reading, sure=not heading)
        return cls(skip, brackets, variants, divided, _ask_affixes(distinct, lexicon, reading))

    def of(self, cell: str) -> list[str]:
        found = [cell]
        if self.brackets:
            plain = _REMARK.sub("", _REMARK.sub("", cell))
            found = next(
                filter(None, (re.findall(_BRACKETS[opening], plain) for opening in self.brackets)), []
            )
        if self.variants:
            found = [part for form in found for part in re.split(f"[{re.escape(self.variants)}]", form)]
        return [form for part in found if (form := part.strip()) and form not in self.skip]

    def spelled(self, typed: str) -> str:
        return leipzig.spelled(typed).strip() if self.divided else typed


def _some(cells: Sequence[str]) -> Sequence[str]:
    return cells[:: 1 + len(cells) // 1000]


def _ask_skip(cells: Sequence[str], heading: Sequence[str], reading: Reading) -> tuple[str, ...]:
    """Nothing is dropped unless the user says so: `NA` is a word of Triqui."""
    counts = Counter(cells)
    odd = {cell for cell in counts if _PLACEHOLDER.fullmatch(cell) or cell in heading}
    odd |= {
        cell for cell, number in counts.items() if number > 1 and _PLACEHOLDER_IF_REPEATED.fullmatch(cell)
    }
    odd |= {cell for cell in cells[-1:] if cell.casefold() in ("total", "totals", "sum")}
    if not odd and not reading.options.skip:
        return ()
    found = tuple(sorted(odd)) or reading.options.skip or ()
    number = sum(counts[cell] for cell in found)
    question = f"In {number:,} cell{'s' * (number != 1)}, {listed(found)} may stand for no word. Skip them?"
    return reading.choose("skip", question, {found: "Skip them", (): "Keep them as words"}, (), sure=False)


def _ask_brackets(cells: Sequence[str], reading: Reading) -> str:
    question = "Take only what stands in <…>, /…/ or […], and leave out the remarks?"
    if not reading.options.brackets and share(_BRACKETED.match, _some(cells)) < 0.6:
        return ""
    openings = Counter(cell[0] for cell in cells)
    order = "".join(sorted(_BRACKETS, key=lambda opening: -openings[opening]))
    return order if reading.choose("brackets", question, YES_NO, True) else ""


def _ask_divided(cells: Sequence[str], glossed: bool | None, reading: Reading) -> bool:
    hyphenated = glossed is not None and len(cells) > 3 and share(has_boundary, _some(cells)) > 0.5
    if not (glossed or hyphenated or reading.options.divided):
        return False
    example = next(filter(has_boundary, cells), "ev-ler")
    question = f"Are the words already divided into morphs, as “{example[:60]}” seems to be?"
    return reading.choose("divided", question, YES_NO, bool(glossed), sure=bool(glossed))


def _ask_variants(cells: Sequence[str], taken: str, reading: Reading, sure: bool) -> str:
    inside = set("".join([cell[1:-1] for cell in cells]))
    marks = "".join(mark for mark in _SEPARATORS if mark in inside and mark not in taken)
    if not marks and not reading.options.variants:
        return ""
    example = next((" ".join(cell.split()) for cell in cells if set(cell[1:-1]) & set(marks)), "ev, hane")
    answers = {marks: f"Yes, split at {' and '.join(map(_SEPARATORS.__getitem__, marks))}"} if marks else {}
    answers |= {mark: f"Only at {_SEPARATORS[mark]}" for mark in marks if len(marks) > 1}
    question = f"Do cells such as “{example[:60]}” hold several forms?"
    return reading.choose("variants", question, answers | {"": "No, each is one form"}, "", sure)


def _ask_affixes(cells: Sequence[str], lexicon: bool | None, reading: Reading) -> bool:
    bound = [] if lexicon is None else [c for c in cells if (c[0] in "-=" or c[-1] in "-=") and affix(c)]
    if not bound and not reading.options.affixes:
        return False
    question = f"Are forms such as {listed(bound[:3] or ['-ka'])} affixes, and not words to divide?"
    return reading.choose("affixes", question, YES_NO, bool(lexicon), sure=bool(lexicon))


class Features:
    """The columns of features, by their place and name."""

    def __init__(self, names: Mapping[int, str], rows: Sequence[Sequence[str]]) -> None:
        self.names = names
        self._empty = NO_VALUE if len(names) > 1 else DASHES | {""}
        values = {at: {row[at] for row in rows} - self._empty for at in names}
        self.filled = any(values.values())
        # Subject 1SG with object 3SG must not be the same set as subject 3SG with object 1SG.
        self._qualified = {
            at
            for at, own in values.items()
            if any(2 * len(own & values[o]) > min(len(own), len(values[o])) for o in values if o != at)
        }
        self._ticked = {at for at, own in values.items() if {v.casefold() for v in own} <= _YES | _NO}

    def of(self, row: Sequence[str]) -> tuple[str, ...]:
        found: tuple[str, ...] = ()
        for at, name in self.names.items():
            if at in self._ticked:
                found += (name,) * (row[at].casefold() in _YES)
            elif row[at] not in self._empty:
                found += (f"{name}({','.join(tags(row[at]))})",) if at in self._qualified else tags(row[at])
        return found if len(self.names) < 2 else tuple(dict.fromkeys(found))


@lru_cache(maxsize=2**16)
def tags(cell: str) -> tuple[str, ...]:
    """The features in a cell or heading. Spaces separate them only between tags, as in `GEN SG`."""
    found = []
    for tag in split_bundle(" ".join(cell.split()).replace("|", ";")):
        parts = [part.strip(",") for part in tag.split()]
        found += parts if "(" not in tag and all(map(is_tag, parts)) else [tag]
    return tuple(dict.fromkeys(found))


def count(cell: str) -> int | None:
    """A count is whole, so a mark before three digits can only separate thousands.

    >>> [count(cell) for cell in ["12", "12.0", "1,200", "1.200", "1 200", "1.2e3", "2.5", "many"]]
    [12, 12, 1200, 1200, 1200, 1200, None, None]
    """
    if re.fullmatch(r"\d{1,3}([.,\s']\d{3})+", cell):
        cell = re.sub(r"\D", "", cell)
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return max(1, int(number)) if number.is_integer() and 0 <= number < 1e12 else None


def from_gloss(gloss: str) -> tuple[str, tuple[str, ...]]:
    """The lemma and features in the gloss of a whole word.

    >>> from_gloss("go.out-PST.3SG=Q")
    ('go.out', ('PST', '3SG', 'Q'))
    """
    parts = [part.strip() for part in re.split(r"[-=~.<>;]", nfc(" ".join(gloss.split()))) if part.strip()]
    lexical = [part for part in parts if leipzig.is_lexical(part)]
    lexical = [part for part in lexical if not is_tag(part)] or lexical[:1]  # As in `house-pl`.
    return ".".join(lexical), tags(";".join(part for part in parts if part not in lexical))


def from_sounds(segments: str, word: str) -> str:
    """The form line of CLDF's segments, where `_` is a space and `ch/tʃ` a spelling with its sound.

    >>> from_sounds("ch/tʃ a + l u", "chalu")
    'cha-lu'
    """
    line = "-".join(
        "".join(sound.partition("/")[0] for sound in part.split()) for part in segments.split(" + ")
    )
    return line if "_" in word else line.replace("_", " ")


def unimorph_glosses(form: str, features: str) -> str:
    """UniMorph divides the features as it does the form. The part of speech stands for the stem.

    >>> unimorph_glosses("ev|ler|de", "N|PL|LOC;DEF")
    '?|PL|LOC.DEF'
    """
    groups = [Entry("", features=split_bundle(group)) for group in features.split("|")]
    labels = [
        ("" if word_class(group) else ".".join(group.features or ())) or leipzig.NO_GLOSS for group in groups
    ]
    return (
        "|".join(labels) if len(labels) == form.count("|") + 1 and not re.search("[-=~+]", features) else ""
    )
