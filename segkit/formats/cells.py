"""What the cells of a table say: the forms in a cell of words, a count, a set of features."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from segkit import leipzig
from segkit.features import split_bundle
from segkit.formats.collect import affix
from segkit.formats.headings import is_tag
from segkit.formats.options import Reading, listed
from segkit.formats.proposal import has_boundary, share
from segkit.graphemes import nfc

YES_NO = {True: "Yes", False: "No"}
DASHES = frozenset(["-", "--", "–", "—", "_"])
NO_VALUE = DASHES | {"", "NONE", "NA", "N/A", "n/a", "none"}
_PLACEHOLDER = re.compile(r"[-–—?.…_*/]+|(?i:n/a|#n/a|missing|unknown|tbd|totals?)|NONE|NULL|NA|[xX]+")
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

    skip: tuple[str, ...]
    brackets: str  # The opening ones, the column's commonest first. Empty if forms are not bracketed.
    variants: str
    divided: bool
    affixes: bool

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


def ask(
    cells: Sequence[str], heading: Sequence[str], reading: Reading, glossed: bool | None, lexicon: bool | None
) -> Forms:
    """Settle how the `cells` of words are read, asking only about what occurs in them.

    `glossed` is whether their morphs are glossed beside them, or None if another column divides them.
    `lexicon` is whether they are headwords, or None if they are inflected forms.
    """
    given, counts = reading.options, Counter(cells)
    odd = [
        c
        for c in counts
        if _PLACEHOLDER.fullmatch(c) and (counts[c] > 1 or not c.isalpha() or c == "MISSING")
    ]
    odd += [
        c for c in {*heading, *cells[-1:]} - {*odd} if c in counts and (c in heading or c.lower() == "total")
    ]
    skip: tuple[str, ...] = ()
    if odd or given.skip:
        question = f"{listed(odd or given.skip or ())} may stand for no word ({sum(counts[c] for c in odd):,} in all). Skip them?"
        answers = {tuple(sorted(odd)): "Skip them", (): "Keep them as words"}
        skip = reading.choose("skip", question, answers, (), sure=False)
    distinct = [cell for cell in counts if cell not in skip]
    some = distinct[:: max(1, len(distinct) // 1000)]

    brackets = ""
    if given.brackets or share(_BRACKETED.match, some) >= 0.6:
        question = "Take only what stands in <…>, /…/ or […], and leave out the remarks?"
        openings = Counter(cell[0] for cell in some)
        chosen = reading.choose("brackets", question, YES_NO, True)
        brackets = "".join(sorted(_BRACKETS, key=lambda opening: -openings[opening])) * chosen
        distinct = some = [
            form for cell in distinct for form in Forms((), brackets, "", False, False).of(cell)
        ]

    divided = False
    if (
        glossed
        or given.divided
        or (glossed is not None and len(some) > 3 and share(has_boundary, some) > 0.5)
    ):
        example = next(filter(has_boundary, some), "ev-ler")
        question = f"Are the words already divided into morphs, as “{example}” seems to be?"
        divided = reading.choose("divided", question, YES_NO, bool(glossed), sure=bool(glossed))

    text = "\0".join(distinct)
    marks = "".join(
        m
        for m in _SEPARATORS
        if m in text and not (divided and m == "~") and re.search(rf"[^\0]{re.escape(m)}[^\0]", text)
    )
    variants = ""
    if marks or given.variants:
        example = next((cell for cell in distinct if set(cell) & set(marks)), "")
        answers_by_mark = (
            {marks: f"Yes, split at {' and '.join(_SEPARATORS[m] for m in marks)}"} if marks else {}
        )
        answers_by_mark |= {mark: f"Only at {_SEPARATORS[mark]}" for mark in marks if len(marks) > 1}
        question = f"Do cells such as “{' '.join(example.split())[:60]}” hold several forms?"
        variants = reading.choose(
            "variants", question, answers_by_mark | {"": "No, each is one form"}, "", sure=not heading
        )

    affixes = False
    bound = [] if lexicon is None else [c for c in distinct if (c[0] in "-=" or c[-1] in "-=") and affix(c)]
    if bound or given.affixes:
        question = f"Are forms such as {listed(bound[:3] or ['-ka'])} affixes, and not words to divide?"
        affixes = reading.choose("affixes", question, YES_NO, bool(lexicon), sure=bool(lexicon))
    return Forms(skip, brackets, variants, divided, affixes)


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
    return max(1, int(number)) if number.is_integer() and 0 <= number < 1e15 else None


@lru_cache(maxsize=2**16)
def tags(cell: str) -> tuple[str, ...]:
    """The features in a cell or heading. Spaces separate them only between tags, as in `GEN SG`."""
    found = []
    for tag in split_bundle(" ".join(cell.split()).replace("|", ";")):
        parts = [part.strip(",") for part in tag.split()]
        found += parts if "(" not in tag and all(map(is_tag, parts)) else [tag]
    return tuple(dict.fromkeys(found))


def from_gloss(gloss: str) -> tuple[str, tuple[str, ...]]:
    """The lemma and features in the gloss of a whole word.

    >>> from_gloss("go.out-PST.3SG=Q")
    ('go.out', ('PST', '3SG', 'Q'))
    """
    parts = [part.strip() for part in re.split(r"[-=~.<>]", nfc(gloss)) if part.strip()]
    lexical = [part for part in parts if leipzig.is_lexical(part)]
    return ".".join(lexical), tuple(dict.fromkeys(part for part in parts if part not in lexical))
