"""Other people's analyses, whose morphs are often underlying forms, matched to the letters of the word."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from segkit.core import leipzig, limits
from segkit.core.analysis import Analysis, Kind, Morph, Span
from segkit.core.letters import graphemes, is_vowel, nfc

_OTHER_BOUNDARIES = ("@@", "<<", ">>", "|", "+", "·", "#", ".", "_", " ")
_LONGEST = 10 * limits.MAX_GRAPHEMES
_GAP = 0.8
_TOLERANCE = 0.55  # Of the longer spelling, which may differ before an analysis counts as another word's.


class GivenMorph(NamedTuple):
    """A morph as a file gives it. `mark` is the boundary before it, and `lexeme` its dictionary form."""

    text: str
    gloss: str = ""
    kind: Kind | None = None
    mark: str = "-"
    lexeme: str = ""


def unaligned(word: str, form: str, gloss: str) -> Analysis:
    return replace(Analysis.whole(word), unaligned=(form, gloss))


def read_line(word: str, form: str, gloss: str = "", lemma: str = "") -> Analysis:
    """A form line in Leipzig notation, or divided in one of the other usual ways.

    >>> [read_line("evler", form).pieces for form in ["ev-ler", "ev+ler", "ev @@ler", "<<ev>>ler", "ev-lAr"]]
    [['ev', 'ler'], ['ev', 'ler'], ['ev', 'ler'], ['ev', 'ler'], ['ev', 'ler']]
    """
    if len(form) > _LONGEST:
        return unaligned(word, form, gloss)
    line = nfc(form)
    if stem := "<<" not in word and re.search("<<(.*)>>", line):
        lemma = stem[1]
    # A space beside a hyphen only lines things up, and is no boundary of its own.
    marks = [mark for mark in _OTHER_BOUNDARIES if mark in line and mark not in word]
    if marks:
        boundary = "|".join(map(re.escape, marks))
        line = re.sub(rf"(?:{boundary})*([-=~])(?:{boundary})*|(?:{boundary})+", "\\1\0", line).strip("\0")
        line = re.sub("([-=~])\0|\0", lambda found: found[1] or "-", line)
        if not set(gloss) & set("-=~"):
            gloss = re.sub(r"\s*[+|]\s*" + (r"|\s+" if marks == [" "] else ""), "-", gloss)
    try:
        try:
            return leipzig.parse(word, line, gloss, lemma)
        except leipzig.GlossMismatch:
            raise
        except leipzig.NotationError:
            underlying = leipzig.parse(leipzig.spelled(line), line, gloss, lemma)
    except leipzig.NotationError:
        return unaligned(word, form, gloss)
    morphs = underlying.morphs
    stretches = sorted((span, owner) for owner, morph in enumerate(morphs) for span in morph.spans)
    texts = [(owner, underlying.word[start:end]) for (start, end), owner in stretches]
    pieces = [GivenMorph(underlying.form(morph), morph.gloss, morph.kind) for morph in morphs]
    cost, analysis = _project(word, pieces, texts)
    return analysis if cost <= _TOLERANCE else unaligned(word, form, gloss)


def read_pieces(word: str, pieces: Sequence[GivenMorph]) -> Analysis:
    """Morphs that a file has already linked to their word.

    >>> given = [GivenMorph("a", "1"), GivenMorph("Ṽko", "go")]
    >>> [(m.spans, m.underlying) for m in read_pieces("ãko", given).morphs]
    [(((0, 1),), 'a'), (((1, 3),), 'Ṽko')]
    """
    return _read_pieces(word, tuple(pieces[:_LONGEST]))


@lru_cache(maxsize=2**14)
def _read_pieces(word: str, given: tuple[GivenMorph, ...]) -> Analysis:
    pieces = [
        p._replace(text="" if p.text in leipzig.ZEROS else nfc(p.text), gloss=nfc(p.gloss)) for p in given
    ]
    if not all(piece.kind for piece in pieces):
        texts, glosses, _, marks, _ = zip(*pieces, strict=True)
        guessed = leipzig.guess_kinds(texts, glosses, marks)
        pieces = [
            piece._replace(kind=piece.kind or kind) for piece, kind in zip(pieces, guessed, strict=True)
        ]
    pieces, stretches = _join_circumfixes(pieces)
    cost, analysis = _project(word, pieces, stretches)
    for infix in [owner for owner, piece in enumerate(pieces) if piece.kind is Kind.INFIX][:3]:
        for moved in _infixed(stretches, infix, pieces) if cost and len(word) < 40 else ():
            if (trial := _project(word, pieces, moved))[0] < cost:
                (cost, analysis), stretches = trial, moved
    if cost <= _TOLERANCE or len(pieces) == 1 == len(analysis.spans):
        return analysis
    form = "".join(piece.mark + (piece.text or leipzig.ZERO) for piece in given)[len(given[0].mark) :]
    gloss = "".join(piece.mark + (piece.gloss or leipzig.NO_GLOSS) for piece in given)[len(given[0].mark) :]
    return unaligned(word, form, gloss if any(piece.gloss for piece in given) else "")


Stretches = list[tuple[int, str]]  # Each is the number of a morph, and some of its letters.


def _join_circumfixes(parts: Sequence[GivenMorph]) -> tuple[list[GivenMorph], Stretches]:
    pieces: list[GivenMorph] = []
    stretches: Stretches = []
    opened: list[int] = []
    for part in parts:
        if part.kind is Kind.CIRCUMFIX and opened:
            owner = opened.pop()
            pieces[owner] = pieces[owner]._replace(text=f"{pieces[owner].text}…{part.text}")
        else:
            owner = len(pieces)
            pieces.append(part)
            opened += [owner] * (part.kind is Kind.CIRCUMFIX)
        stretches.append((owner, part.text))
    return pieces, stretches


def _infixed(stretches: Stretches, infix: int, pieces: Sequence[GivenMorph]) -> list[Stretches]:
    """Each way to put an infix inside a stem: files list `-um-` before or after `sulat`."""
    own = [stretch for stretch in stretches if stretch[0] == infix]
    rest = [stretch for stretch in stretches if stretch[0] != infix]
    return [
        [*rest[:at], (owner, text[:cut]), *own, (owner, text[cut:]), *rest[at + 1 :]]
        for at, (owner, text) in enumerate(rest)
        if pieces[owner].kind is Kind.STEM
        for cut in range(1, min(len(text), 40))
    ]


def _project(word: str, pieces: Sequence[GivenMorph], stretches: Stretches) -> tuple[float, Analysis]:
    """The word's letters shared out among the morphs, and how much the two spellings differ, from 0 to 1."""
    spelling = "".join([text for _, text in stretches])
    if spelling == word:
        cost, owned = 0.0, [(owner, text) for owner, text in stretches if text]
    else:
        below = [(owner, letter) for owner, text in stretches for letter in graphemes(text)]
        surface = graphemes(word)
        if not below or max(len(below), len(surface)) > limits.MAX_GRAPHEMES:
            return 1.0, Analysis.whole(word, pieces[0].gloss)
        cost, owners = _match(below, surface)
        cost, owned = cost / max(len(below), len(surface)), list(zip(owners, surface, strict=True))
    spans: list[list[Span]] = [[] for _ in pieces]
    at = 0
    for owner, text in owned:
        start = spans[owner].pop()[0] if spans[owner] and spans[owner][-1][1] == at else at
        at += len(text)
        spans[owner].append((start, at))
    morphs, reached = [], 0
    for piece, own in zip(pieces, spans, strict=True):
        shown = "".join([word[start:end] for start, end in own])
        cited = nfc(piece.lexeme) or piece.text
        same = _letters(cited) == _letters(shown) or cited in leipzig.ZEROS
        reached = own[0][0] if own else reached
        morphs.append(
            (reached, Morph(tuple(own), piece.kind or Kind.STEM, piece.gloss, "" if same else cited))
        )
    return cost, Analysis(word, tuple(morph for _, morph in sorted(morphs, key=lambda placed: placed[0])))


def _letters(text: str) -> str:
    return re.sub("[-+_ …]", "", text)


def _match(below: Stretches, surface: Sequence[str]) -> tuple[float, list[int]]:
    """The cheapest edit of the underlying letters into the surface ones, and the morph of each of those."""
    gaps = [0.1 if letter in "-+_= " else _GAP for letter in surface]
    costs = [[0.0]]
    for gap in gaps:
        costs[0].append(costs[0][-1] + gap)
    for _, letter in below:
        above, row = costs[-1], [costs[-1][0] + _GAP]
        for j, shown in enumerate(surface):
            row.append(min(above[j] + _difference(letter, shown), above[j + 1] + _GAP, row[j] + gaps[j]))
        costs.append(row)
    owners, i, j = [], len(below), len(surface)
    while j:
        if i and costs[i][j] == costs[i - 1][j - 1] + _difference(below[i - 1][1], surface[j - 1]):
            i, j = i - 1, j - 1
            owners.append(below[i][0])
        elif i and costs[i][j] == costs[i - 1][j] + _GAP:
            i -= 1
        else:
            # An added sound opens the next morph (araba-yı); a spelled hyphen closes the last one.
            j -= 1
            owners.append(below[max(0, i - 1) if gaps[j] < _GAP else min(i, len(below) - 1)][0])
    return costs[-1][-1], owners[::-1]


@lru_cache(maxsize=2**14)
def _difference(underlying: str, shown: str) -> float:
    if underlying.casefold() == shown.casefold():
        return 0.0
    first, second = (unicodedata.normalize("NFD", letter)[0].casefold() for letter in (underlying, shown))
    if first == second:
        return 0.1
    if underlying.isupper() or (is_vowel(first) and is_vowel(second)):  # The A of -lAr stands for a vowel.
        return 0.5
    return 1.2 if is_vowel(first) or is_vowel(second) else 0.9


def distance(underlying: str, word: str) -> float:
    """How many letters' worth two spellings differ by."""
    return _match([(0, letter) for letter in graphemes(underlying)] or [(0, " ")], graphemes(word))[0]
