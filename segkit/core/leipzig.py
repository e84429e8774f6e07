"""Analyses written in, and read from, the notation of the Leipzig Glossing Rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise

import regex

from segkit.core.analysis import Analysis, Kind, Morph, Span
from segkit.core.errors import SegkitError
from segkit.core.letters import as_typed, nfc

ZERO = "∅"
ZEROS = (ZERO, "Ø")  # Not ø, which is a vowel, nor 0, which can be a tone.
NO_GLOSS = "?"
DASHES = "‐‑‒–—−"
_BOUNDARIES = "-=~" + DASHES
_BOUNDARY = regex.compile(f"[{regex.escape(_BOUNDARIES)}]")
_LEXICAL = regex.compile(r"(?<![\p{L}\d])(?:\p{Lu}?\p{Ll}|\p{Lo})")
_MARK_OF = {Kind.CLITIC: "=", Kind.REDUPLICANT: "~"}
_KIND_OF = {mark: kind for kind, mark in _MARK_OF.items()}
_IN_GLOSS = str.maketrans(dict.fromkeys(_BOUNDARIES, "_"))


class NotationError(SegkitError):
    """The form line does not spell the word, or is not well formed."""


class GlossMismatch(NotationError):
    """The form line is fine, but the gloss line has another number of parts."""


def layout(analysis: Analysis) -> list[tuple[Morph, Span]]:
    """Each stretch of the word with its morph, left to right. A zero has an empty span."""
    placed: list[tuple[Morph, Span]] = []
    reached = 0
    for morph in analysis.morphs:
        if morph.spans:
            reached = max(reached, morph.spans[0 if morph.kind is Kind.CIRCUMFIX else -1][1])
        placed += [(morph, span) for span in morph.spans or [(reached, reached)]]
    return sorted(placed, key=lambda item: item[1])


def units(analysis: Analysis, typed: str | None = None, plain: bool = False) -> list[tuple[str, str, str]]:
    """The (boundary before, form, gloss) of each column of an example. An infix stays in its host's column.

    With `plain`, every cut is a hyphen and zeros are left out. `typed` respells the word as it was typed.
    """
    placed = [(morph, span) for morph, span in layout(analysis) if span[0] < span[1] or not plain]
    texts = [analysis.word[start:end] for _, (start, end) in placed]
    found: list[tuple[str, str, str]] = []
    host: Morph | None = None
    waiting = ("", "")  # An infix that comes before its host's first letter.
    past_stem = False
    for (morph, _), text in zip(placed, as_typed(texts, typed) if typed else texts, strict=True):
        form, gloss = text or ZERO, _written(morph.gloss)
        if morph.kind is Kind.INFIX and not plain:
            if host and (past_stem or len(host.spans) > 1):
                mark, host_form, host_gloss = found.pop()
                cut = len(host_gloss) - len(_written(host.gloss))
                found.append((mark, f"{host_form}<{form}>", f"{host_gloss[:cut]}<{gloss}>{host_gloss[cut:]}"))
            else:
                waiting = (f"{waiting[0]}<{form}>", f"{waiting[1]}<{gloss}>")
        elif morph is host and found[-1][1].endswith(">") and not plain:
            found[-1] = (found[-1][0], found[-1][1] + form, found[-1][2])
        else:
            outer = morph if past_stem else host
            mark = "" if outer is None else "-" if plain else _MARK_OF.get(outer.kind, "-")
            found.append((mark, waiting[0] + form, waiting[1] + gloss))
            host, waiting, past_stem = morph, ("", ""), past_stem or morph.kind is Kind.STEM
    if waiting[0]:
        found.append(("-" if found else "", *waiting))
    return found


def _written(gloss: str) -> str:
    """A gloss with no boundary in it: the lemma `kon-` is `kon`, and `well-known` is `well_known`."""
    return gloss.strip(_BOUNDARIES).translate(_IN_GLOSS) or NO_GLOSS


def lines(analysis: Analysis, typed: str | None = None, plain: bool = False) -> tuple[str, str]:
    """The form line and the gloss line, which is empty if no morph has a gloss.

    They are those that were given, unless `plain` asks for the word's own letters.

    >>> lines(parse("sumulat", "s<um>ulat", "<AV>write"))
    ('s<um>ulat', '<AV>write')
    """
    if (given := analysis.given) and not (plain and given.cut):
        return (typed or analysis.word) if plain else given.form, given.gloss
    columns = units(analysis, typed, plain)
    glossed = any(morph.gloss for morph in analysis.morphs)
    return (
        "".join([mark + form for mark, form, _ in columns]),
        "".join([mark + gloss for mark, _, gloss in columns]) if glossed else "",
    )


@dataclass
class _Between:
    """What stands between two boundaries of a form line."""

    mark: str = ""
    spans: list[Span] = field(default_factory=list)
    infixes: list[Span] = field(default_factory=list)
    zero: bool = False
    gloss: str = ""
    infix_glosses: list[str] = field(default_factory=list)


def parse(word: str, form: str, gloss: str = "", lemma: str = "", kinds: Sequence[Kind] = ()) -> Analysis:
    """Read a form line against its NFC `word`, so that a mark which the word contains is a letter.

    The notation does not say which morph is the stem. Unless `kinds` gives one for each unit between
    boundaries, the stem is what has a lexical gloss, or else what resembles `lemma`, or else the longest.

    >>> parse("well-known", "well--known").pieces
    ['well-', 'known']
    """
    found = _scan(word, nfc(form).strip())
    if gloss.strip():
        _attach_glosses(found, nfc(gloss).strip(), form)
    if len(kinds) != len(found):
        texts = ["".join([word[start:end] for start, end in unit.spans]) for unit in found]
        kinds = guess_kinds(texts, [unit.gloss for unit in found], [unit.mark for unit in found], lemma)
    morphs: list[Morph] = []
    opened: dict[str, int] = {}
    for unit, kind in zip(found, kinds, strict=True):
        if kind is Kind.CIRCUMFIX and opened:
            at = opened.pop(unit.gloss if unit.gloss in opened else max(opened, key=opened.__getitem__), 0)
            label = morphs[at].gloss if morphs[at].gloss != "CIRC" else unit.gloss
            morphs[at] = Morph((*morphs[at].spans, *unit.spans), kind, label)
        elif unit.spans or unit.zero:
            if kind is Kind.CIRCUMFIX:
                opened[unit.gloss] = len(morphs)
            morphs.append(Morph(tuple(unit.spans), kind, unit.gloss))
        labels = unit.infix_glosses or [""] * len(unit.infixes)
        infixes = [Morph((s,), Kind.INFIX, label) for s, label in zip(unit.infixes, labels, strict=True)]
        leading = sum(bool(unit.spans) and infix.spans[0] < unit.spans[0] for infix in infixes)
        morphs[-1:-1] = infixes[:leading]
        morphs += infixes[leading:]
    return Analysis(word, tuple(morphs))


def _scan(word: str, form: str) -> list[_Between]:
    found, at, inside, fresh = [_Between()], 0, False, True
    for i, char in enumerate(form):
        unit = found[-1]
        alone = form[i - 1 : i] in _BOUNDARIES and form[i + 1 : i + 2] in _BOUNDARIES
        cut_first = char in _BOUNDARIES and not fresh and _cut_precedes(word[at:], form[i:])
        if char in ZEROS and alone and form[i:].count(char) > word[at:].count(char):
            unit.zero = True
        elif at < len(word) and char.casefold() == word[at].casefold() and not cut_first:
            spans = unit.infixes if inside else unit.spans
            spans.append((at if fresh else spans.pop()[0], at + 1))
            at, fresh = at + 1, False
        elif char in _BOUNDARIES and not inside:
            found.append(_Between(char if char in _KIND_OF else "-"))
            fresh = True
        elif char == (">" if inside else "<"):
            inside, fresh = not inside, True
        elif not char.isspace():
            expected = f"“{word[at]}”" if at < len(word) else "nothing more"
            raise NotationError(
                f"“{form}” does not spell “{word}”: it has “{char}” where the word has {expected}."
            )
    if at < len(word):
        raise NotationError(f"“{form}” does not spell “{word}”: “{word[at:]}” is missing from its end.")
    if inside:
        raise NotationError(f"“{form}” opens an infix with < and does not close it with >.")
    if not all(unit.spans or unit.infixes or unit.zero for unit in found):
        raise NotationError(
            f"“{form}” has a boundary with no morph beside it. Write {ZERO} for a zero morph."
        )
    return found


def _cut_precedes(word: str, form: str) -> bool:
    """Whether a spelled hyphen that both begin with is cut off on its left: `a---b`, or `a--` at the end."""
    after = word.lstrip(form[0])
    spare = (len(form) - len(form.lstrip(form[0]))) - (len(word) - len(after))
    return spare >= (2 if after else 1)


def _attach_glosses(found: list[_Between], line: str, form: str) -> None:
    labels = [line] if len(found) == 1 else split(line)
    if len(labels) != len(found):
        raise GlossMismatch(f"“{form}” has {len(found)} parts, but its gloss “{line}” has {len(labels)}.")
    for unit, label in zip(found, labels, strict=True):
        if unit.infixes:
            unit.infix_glosses = [_label(inner) for inner in regex.findall("<([^<>]*)>", label)]
            label = regex.sub("<[^<>]*>", "", label)
            if len(unit.infix_glosses) != len(unit.infixes):
                raise GlossMismatch(f"Each infix of “{form}” needs its gloss between < and > in “{line}”.")
        unit.gloss = _label(label)


def _label(text: str) -> str:
    return "" if text.strip() == NO_GLOSS else text.strip()


def is_lexical(gloss: str) -> bool:
    """Whether a gloss is a translation (`house`, `кошка`, `書`) and not a category label (`PL`, `3sg`)."""
    return bool(_LEXICAL.search(gloss))


def guess_kinds(
    texts: Sequence[str], glosses: Sequence[str], marks: Sequence[str], lemma: str = ""
) -> list[Kind]:
    """The kind of each morph of a word, given its form, its gloss and the boundary before it."""
    lexical = [bool(gloss) and is_lexical(gloss) for gloss in glosses]

    def stem_likeness(i: int) -> tuple[bool, bool, int, int]:
        text = texts[i].casefold()
        shared = SequenceMatcher(None, text, lemma.casefold()).find_longest_match().size if lemma else 0
        resembles = shared if 2 * shared >= max(len(text), len(lemma)) else 0
        named = bool(lemma) and glosses[i] == _written(lemma)
        return named, lexical[i], resembles, len(text)

    stem = max(range(len(texts)), key=stem_likeness)
    begins = [True, *(left.endswith(" ") or right.startswith(" ") for left, right in pairwise(texts))]
    kinds = []
    for i in range(len(texts)):
        mark = marks[i + 1] if i < stem else marks[i]
        if i == stem:
            kinds.append(Kind.STEM)
        elif mark in _KIND_OF:
            kinds.append(_KIND_OF[mark])
        elif lexical[i] and not all(lexical):  # Where every gloss is in lower case, case tells nothing.
            kinds.append(Kind.STEM)
        else:
            # An earlier word of the form has suffixes too (e-mme tule), unless the stem has a prefix.
            kinds.append(Kind.SUFFIX if i > stem or (begins[stem] and not begins[i]) else Kind.PREFIX)
    for i in range(stem):
        for j in range(len(texts) - 1, stem, -1):
            paired = "CIRC" in (glosses[i], glosses[j]) or "" != glosses[i] == glosses[j]
            if paired and texts[i] and texts[j] and (kinds[i], kinds[j]) == (Kind.PREFIX, Kind.SUFFIX):
                kinds[i] = kinds[j] = Kind.CIRCUMFIX
                return kinds
    return kinds


def split(line: str) -> list[str]:
    """What stands between the boundaries of a form or gloss line."""
    return _BOUNDARY.split(line)


def spelled(form: str) -> str:
    """The word that a form line spells, if all its marks are notation.

    >>> spelled("s<um>ulat-∅=na")
    'sumulatna'
    """
    parts = split(form)
    return regex.sub("[<>]", "", "".join([p for p in parts if p not in ZEROS or len(parts) == 1]))
