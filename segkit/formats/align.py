"""Other people's analyses, whose morphs are often underlying forms, matched to the letters of the word."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from msgspec.structs import replace

from segkit.core import leipzig, limits
from segkit.core.analysis import Analysis, Given, GivenMorph, Kind, Morph, Span
from segkit.core.decisions import joined_notes
from segkit.core.entries import Decision, Status
from segkit.core.letters import graphemes, is_vowel, nfc, unaccented

_OTHER_BOUNDARIES = ("@@", "<<", ">>", "|", "+", "·", "#", ".", "_", " ")
_LONGEST = 10 * limits.MAX_GRAPHEMES
_GAP = 0.8
_TOLERANCE = 0.55  # Of the longer spelling, which may differ before the cuts count as unknown.
_SMALL = 2  # Letters in a row, whose respelling leaves a morph the same morph.


def _kept_as_text(word: str, form: str, gloss: str) -> Analysis:
    return replace(Analysis.whole(word), given=Given(form, gloss))


def read_line(word: str, form: str, gloss: str = "", lemma: str = "") -> Analysis:
    """A form line in Leipzig notation, or divided in one of the other usual ways.

    >>> [read_line("evler", form).pieces for form in ["ev-ler", "ev+ler", "ev @@ler", "<<ev>>ler", "ev-lAr"]]
    [['ev', 'ler'], ['ev', 'ler'], ['ev', 'ler'], ['ev', 'ler'], ['ev', 'ler']]
    """
    if len(form) > _LONGEST:
        return _kept_as_text(word, form, gloss)
    line = nfc(form).translate({ord(dash): "-" for dash in leipzig.DASHES if dash not in word})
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
            analysis = leipzig.parse(word, line, gloss, lemma)
            if not _differs_in_case(line, word):
                return analysis
        except leipzig.GlossMismatch:
            raise
        except leipzig.NotationError:
            pass
        underlying = leipzig.parse(leipzig.spelled(line), line, gloss, lemma)
    except leipzig.NotationError:
        return _kept_as_text(word, form, gloss)
    morphs = underlying.morphs
    stretches = sorted((span, owner) for owner, morph in enumerate(morphs) for span in morph.spans)
    texts = [(owner, underlying.word[start:end]) for (start, end), owner in stretches]
    pieces = [GivenMorph(underlying.form(morph), morph.gloss, morph.kind) for morph in morphs]
    return _with_given(word, *_project(word, pieces, texts), (line, nfc(gloss).strip()), pieces)


def _differs_in_case(line: str, word: str) -> bool:
    spelled = leipzig.spelled(line)
    return spelled != word and spelled.casefold() == word.casefold()


def _with_given(
    word: str, cost: float, derived: Analysis, lines: tuple[str, str], morphs: Sequence[GivenMorph]
) -> Analysis:
    """`derived` with what was given, unless that says no more. Past the tolerance, the cuts are unknown."""
    if cost > _TOLERANCE and len(morphs) > 1:
        return replace(Analysis.whole(word, lines[1]), given=Given(*lines, False, tuple(morphs)))
    if lines == leipzig.lines(derived) and not any(morph.extras for morph in morphs):
        return derived
    return replace(derived, given=Given(*lines, True, tuple(morphs)))


def read_pieces(word: str, pieces: Sequence[GivenMorph]) -> Analysis:
    """Morphs that a file has already linked to their word.

    >>> given = [GivenMorph("a", "1"), GivenMorph("Ṽko", "go")]
    >>> [(m.spans, m.underlying) for m in read_pieces("ãko", given).morphs]
    [(((0, 1),), 'a'), (((1, 3),), 'Ṽko')]
    """
    return _read_pieces(word, tuple(pieces[:_LONGEST]))


@lru_cache(maxsize=2**14)
def _read_pieces(word: str, given: tuple[GivenMorph, ...]) -> Analysis:
    parts = [
        replace(p, text="" if p.text in leipzig.ZEROS else nfc(p.text), gloss=nfc(p.gloss)) for p in given
    ]
    if not all(part.kind for part in parts):
        texts, glosses, marks = zip(*((p.text, p.gloss, p.mark) for p in parts), strict=True)
        guessed = leipzig.guess_kinds(texts, glosses, marks)
        parts = [replace(part, kind=part.kind or kind) for part, kind in zip(parts, guessed, strict=True)]
    pieces, stretches = _join_circumfixes(parts)
    cost, analysis = _project(word, pieces, stretches)
    for infix in [owner for owner, piece in enumerate(pieces) if piece.kind is Kind.INFIX][:3]:
        for moved in _infixed(stretches, infix, pieces) if cost and len(word) < 40 else ():
            if (trial := _project(word, pieces, moved))[0] < cost:
                (cost, analysis), stretches = trial, moved
    underlying = _project("".join(text for _, text in stretches), pieces, stretches)[1]
    return _with_given(word, cost, analysis, leipzig.lines(underlying), parts)


def reglossed(analysis: Analysis, glosses: Sequence[str]) -> Analysis:
    """With other glosses, one for each morph of `analysis.divided`, and all else as it was given."""
    old = analysis.divided.morphs
    morphs = tuple(replace(morph, gloss=gloss) for morph, gloss in zip(old, glosses, strict=True))
    if morphs == old or not (analysis.given and analysis.given.morphs):
        return analysis if morphs == old else Analysis(analysis.word, morphs)
    waiting: dict[tuple[Kind | None, str], list[str]] = {}
    for morph, gloss in zip(old, glosses, strict=True):
        waiting.setdefault((morph.kind, morph.gloss), []).append(gloss)
    parts = []
    for part in analysis.given.morphs:
        own = waiting.get((part.kind, part.gloss), [part.gloss])  # The halves of a circumfix share one.
        parts.append(replace(part, gloss=own.pop(0) if len(own) > 1 else own[0]))
    lines = analysis.given.form, leipzig.lines(read_pieces(analysis.word, parts))[1]
    return _with_given(
        analysis.word, float(analysis.unaligned), Analysis(analysis.divided.word, morphs), lines, parts
    )


def respelled(decision: Decision, word: str) -> Decision:
    """A decision carried over to a new spelling. If that may have moved a cut, it is flagged for a look."""
    if all(analysis.word == word for analysis in decision.analyses):
        return decision
    analyses, plain = zip(*(_respelled(analysis, word) for analysis in decision.analyses), strict=True)
    if all(plain) or decision.status is not Status.APPROVED:
        return replace(decision, analyses=analyses)
    was = f"Approved as {leipzig.lines(decision.analyses[0])[0]} before it was respelled."
    return Decision(Status.FLAGGED, analyses, decision.how, joined_notes([decision.note, was]))


def _respelled(analysis: Analysis, word: str) -> tuple[Analysis, bool]:
    """Also whether each change was small and lay within one morph."""
    changes = [op for op in SequenceMatcher(None, analysis.word, word).get_opcodes() if op[0] != "equal"]
    spans, plain = analysis.spans, True
    for _, start, end, new_start, new_end in changes:
        inside = any(a <= start and end <= b if start < end else a < start < b for a, b in spans)
        at_edge = start == end and start in (0, len(analysis.word)) and new_end - new_start == 1
        plain &= (inside or at_edge) and max(end - start, new_end - new_start) <= _SMALL

    def moved(at: int) -> int:
        earlier = [op for op in changes if op[1] < at or at == len(analysis.word)]
        if not earlier:
            return at
        _, start, end, new_start, new_end = earlier[-1]
        return new_end + at - end if at >= end else min(new_end, new_start + at - start)

    morphs = tuple(
        replace(m, spans=tuple((moved(a), moved(b)) for a, b in m.spans if moved(a) < moved(b)))
        for m in analysis.morphs
    )
    kept = sum(len(morph.spans) for morph in morphs) == len(spans)
    return Analysis(word, morphs, analysis.given), plain and kept


Stretches = list[tuple[int, str]]  # Each is the number of a morph, and some of its letters.


def _join_circumfixes(parts: Sequence[GivenMorph]) -> tuple[list[GivenMorph], Stretches]:
    pieces: list[GivenMorph] = []
    stretches: Stretches = []
    opened: list[int] = []
    for part in parts:
        if part.kind is Kind.CIRCUMFIX and opened:
            owner = opened.pop()
            pieces[owner] = replace(pieces[owner], text=f"{pieces[owner].text}…{part.text}")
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
        brackets = set("()") - set(word)  # The optional sound of -(I)m may be there or not.
        below = [(owner, g) for owner, text in stretches for g in graphemes(text) if g not in brackets]
        surface = graphemes(word)
        if not below or max(len(below), len(surface)) > limits.MAX_GRAPHEMES:
            return 2.0, Analysis.whole(word, pieces[0].gloss)
        cost, owners, added = _match(below, surface)
        cost, owned = cost / max(len(below), len(surface)), list(zip(owners, surface, strict=True))
        if any(owners[at - 1] != owners[at] and not _links(surface, at) for at in added if at):
            cost += 1  # Either morph might own that letter.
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


def _links(letters: Sequence[str], at: int) -> bool:
    """Whether an added letter is the kind that comes between morphs: it doubles one, or keeps two apart."""
    around = [*letters[at - 1 : at], *letters[at + 1 : at + 2]]
    vowel = is_vowel(letters[at]) and letters[at] != "y"  # A y that is added is a glide.
    parts = all(is_vowel(letter) != vowel for letter in around)
    return parts or letters[at] in around or not letters[at][0].isalpha()


def _match(below: Stretches, surface: Sequence[str]) -> tuple[float, list[int], list[int]]:
    """The cheapest edit of the underlying letters into the surface ones, the morph of each of those, and
    the places of those that are added."""
    gaps = [0.1 if letter in "-+_= " else _GAP for letter in surface]
    costs = [[0.0]]
    for gap in gaps:
        costs[0].append(costs[0][-1] + gap)
    for _, letter in below:
        above, row = costs[-1], [costs[-1][0] + _GAP]
        for j, shown in enumerate(surface):
            row.append(min(above[j] + _difference(letter, shown), above[j + 1] + _GAP, row[j] + gaps[j]))
        costs.append(row)
    owners, added, i, j = [], [], len(below), len(surface)
    while j:
        if i and costs[i][j] == costs[i - 1][j - 1] + _difference(below[i - 1][1], surface[j - 1]):
            i, j = i - 1, j - 1
            owners.append(below[i][0])
        elif i and costs[i][j] == costs[i - 1][j] + _GAP:
            i -= 1
        else:
            # An added sound opens the next morph (araba-yı); a spelled hyphen closes the last one.
            j -= 1
            added.append(j)
            owners.append(below[max(0, i - 1) if gaps[j] < _GAP else min(i, len(below) - 1)][0])
    return costs[-1][-1], owners[::-1], added


@lru_cache(maxsize=2**14)
def _difference(underlying: str, shown: str) -> float:
    if underlying.casefold() == shown.casefold():
        return 0.0
    first, second = (unaccented(letter).casefold() for letter in (underlying, shown))
    if first == second:
        return 0.1
    if underlying.isupper() or (is_vowel(first) and is_vowel(second)):  # The A of -lAr stands for a vowel.
        return 0.5
    return 1.2 if is_vowel(first) or is_vowel(second) else 0.9


def distance(underlying: str, word: str) -> float:
    """How many letters' worth two spellings differ by."""
    return _match([(0, letter) for letter in graphemes(underlying)] or [(0, " ")], graphemes(word))[0]
