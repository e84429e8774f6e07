"""Running text, and glossed text whose lines have to be paired up."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from segkit.core import leipzig
from segkit.core.analysis import Analysis, GivenMorph, Kind
from segkit.core.entries import Entry
from segkit.core.letters import nfc
from segkit.core.sources import Dataset, Sentence
from segkit.formats import align
from segkit.formats.collect import Collector, Spoken, affix, imported
from segkit.formats.files import decode
from segkit.formats.options import Reading

# Apostrophes, + and = are letters in many orthographies, and any mark inside a word is one (`te.ste`).
_PUNCTUATION = r"[[\p{P}<>\u200b\u200e\u200f\ufeff]--['’‘@&#%]]"
_WORD = regex.compile(rf"{_PUNCTUATION}*+(.*[^{_PUNCTUATION}])", regex.V1)
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_SENTENCE_END = regex.compile(r"""(?<=[.!?…؟।။።]["”»)]?)\s+|(?<=[。！？])""")
_NUMBERED = re.compile(r"\s*\(?(\d+)[.):]\s")
_TOKEN = re.compile(r"[^\s—，、]+")
_MOST_GROUPED = 3  # Morphs that have lost their hyphens, as `kín la` for `kínna`.


def bare(token: str) -> str:
    """A token of running text without its punctuation. Empty if it is no word.

    >>> [bare(token) for token in ["«te.ste»,", "'aina", "‘ev’", "..."]]
    ['te.ste', "'aina", 'ev', '']
    """
    found = _LETTER.search(token) and _WORD.match(token)
    if found and found[1][0] == "‘" and found[1][-1] == "’":
        return bare(found[1][1:-1])
    return found[1] if found else ""


def _bare_morph(form: str) -> str:
    """Like `bare`, but the brackets around an optional sound stay.

    >>> [_bare_morph(form) for form in ["(s)I(n),", "(ev", "(ev)"]]
    ['(s)I(n)', 'ev', '(ev)']
    """
    core = bare(form)
    before, _, after = form.partition(core) if core else ("", "", "")
    bracketed = "(" * before.endswith("(") + core + ")" * after.startswith(")")
    return bracketed if bracketed.count("(") == bracketed.count(")") else core


def read(data: bytes, reading: Reading) -> Dataset:
    collector = Collector(reading, "text")
    whole = decode(data, reading)
    collector.check_size(0, len(whole.split()))
    for number, line in enumerate(whole.split("\n"), 1):
        label = _NUMBERED.match(line)
        for text in filter(None, map(str.strip, _SENTENCE_END.split(line[label.end() if label else 0 :]))):
            add_sentence(
                collector,
                Sentence(text, reference=label[1] if label else ""),
                [(token, None) for token in _TOKEN.findall(text)],
                number,
            )
    return collector.dataset()


Token = tuple[str, Analysis | None]  # As typed, perhaps with punctuation.


def add_sentence(collector: Collector, sentence: Sentence, tokens: Sequence[Token], line: int) -> None:
    words = [
        Spoken(typed, Entry(nfc(typed), decision=imported([analysis]) if analysis else None))
        for token, analysis in tokens
        if (typed := bare(token))
    ]
    collector.add_sentence(sentence, words, line)
    collector.account["tokens of punctuation only"] += len(tokens) - len(words)


def analysed(token: str, morphs: Sequence[tuple[str, str]]) -> Token:
    """A token with its (morph, gloss) pairs, which may carry hyphens: `m-`, `esi`, `-yan`."""
    word = nfc(bare(token))
    # A hyphen that stands alone, as in `kéle - la`, belongs to the morph after it.
    loose = ["", *(form if form in ("-", "=") else "" for form, _ in morphs)]
    morphs = [(mark + form, gloss) for mark, (form, gloss) in zip(loose, morphs, strict=False)]
    morphs = [(form, gloss) for form, gloss in morphs if _LETTER.search(form) or leipzig.ZERO in form]
    if not word or not morphs:
        return token, None
    if len(morphs) == 1 and re.search("[-=~<]", form := morphs[0][0].strip("-=")):
        line = form if leipzig.ZERO in form else _bare_morph(form)
        line = "<" * (line.count(">") > line.count("<")) + line + ">" * (line.count("<") > line.count(">"))
        if nfc(line).casefold() != word.casefold() or len(leipzig.split(morphs[0][1])) > 1:
            return token, align.read_line(word, line, morphs[0][1])
    return token, align.read_pieces(word, list(_pieces(morphs)))


def marked_kind(form: str) -> Kind | None:
    """The kind of morph that a hyphen or equals sign at its edge shows it to be."""
    known = affix(form)
    return known.kind if known else None


def _pieces(morphs: Sequence[tuple[str, str]]) -> Iterator[GivenMorph]:
    kinds = [marked_kind(form) if len(morphs) > 1 else None for form, _ in morphs]
    for (form, gloss), kind in zip(morphs, kinds, strict=True):
        gloss = "" if "***" in gloss else gloss.strip("-=")  # Toolbox's mark for a failed look-up.
        mark = "=" if kind is Kind.CLITIC else "-"
        yield GivenMorph(
            _bare_morph(form.strip("-=")) or form.strip("-="),
            gloss,
            kind or (Kind.STEM if any(kinds) else None),
            mark,
        )


def pair(tokens: Sequence[str], forms: Sequence[str], glosses: Sequence[str]) -> list[Token] | None:
    """Match a line of words with a line of morphs by order, hyphens and spelling. None if they differ.

    `glosses` has one item for each of `forms`.
    """
    groups: list[list[tuple[str, str]]] = []
    joined = False
    for form, gloss in zip(forms, glosses, strict=True):
        if form == "-" and "-" in tokens:  # A dash of the text, and no boundary.
            continue
        if not groups or not (joined or form[0] in "-="):
            groups.append([])
        groups[-1].append((form, gloss))
        joined = form[-1] in "-="
    groups = [group for group in groups if any(_LETTER.search(form) for form, _ in group)]
    shared = _share_out([nfc(word) for word in map(bare, tokens) if word], groups)
    if shared is None:
        return None
    remaining = iter(shared)
    return [analysed(token, next(remaining) if bare(token) else []) for token in tokens]


def _share_out(
    words: Sequence[str], groups: Sequence[list[tuple[str, str]]]
) -> list[list[tuple[str, str]]] | None:
    """Give each word the run of groups that spells it best."""
    spare = len(groups) - len(words)
    if not 0 <= spare <= 20 or len(words) > 200 or any(len(word) > 200 for word in words):
        return None
    spellings = [nfc("".join(form.strip("-=") for form, _ in group))[:200] for group in groups]
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [0])}  # By the number of groups used up.
    for done, word in enumerate(words, 1):
        reached: dict[int, tuple[float, list[int]]] = {}
        for start, (cost, ends) in best.items():
            for end in range(start + 1, min(start + _MOST_GROUPED, done + spare) + 1):
                trial = cost + align.distance("".join(spellings[start:end]), word), [*ends, end]
                reached[end] = min(trial, reached.get(end, trial))
        best = reached
    if len(groups) not in best or best[len(groups)][0] > 3 + 0.5 * sum(map(len, words)):
        return None
    ends = best[len(groups)][1]
    return [[morph for group in groups[a:b] for morph in group] for a, b in pairwise(ends)]


def glossed(
    collector: Collector, tokens: Sequence[str], forms: Sequence[str], glosses: Sequence[str], line: int
) -> list[Token]:
    """Like `pair`, for lines of any length. What does not fit is reported, and no gloss is shifted."""
    if glosses and len(glosses) != len(forms):
        spoken = [[item for item in items if item.strip("-=")] for items in (forms, glosses)]
        if len(spoken[0]) == len(spoken[1]):
            remaining = iter(spoken[1])
            glosses = [next(remaining) if form.strip("-=") else form for form in forms]
        else:
            reason = f"There are {len(forms)} morphs but {len(glosses)} glosses, so the glosses are left out."
            collector.report(line, reason, " ".join(glosses), kept=True)
            glosses = []
    found = pair(tokens, forms, glosses or [""] * len(forms)) if forms else None
    if forms and found is None:
        reason = "The morphs do not match the words, and are left out."
        collector.report(line, reason, " ".join(forms), kept=True)
    return found or [(token, None) for token in tokens]
