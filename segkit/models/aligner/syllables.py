"""Hangul syllables taken apart into their letters for the aligner, and its analyses put together again."""

import unicodedata
from itertools import accumulate

import regex
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Given, GivenMorph, Morph
from segkit.core.entries import Entry, Suggestion
from segkit.core.letters import nfc
from segkit.core.limits import MAX_GRAPHEMES

_SYLLABLES = regex.compile("[가-힣]+")
_LETTER = regex.compile("[ᄀ-ᇿ]")


def _apart(text: str) -> str:
    return _SYLLABLES.sub(lambda found: unicodedata.normalize("NFD", found[0]), text)


def _together(text: str) -> str:
    """A letter that is left over is written as it is cited: the ㅂ of -ㅂ니다."""

    def cited(found: regex.Match[str]) -> str:
        name = "HANGUL LETTER " + unicodedata.name(found[0]).split()[-1]
        return next(
            (chr(code) for code in range(0x3131, 0x318F) if unicodedata.name(chr(code)) == name), found[0]
        )

    return _LETTER.sub(cited, nfc(text))


def opened(entry: Entry) -> Entry:
    if entry.word.isascii() or (word := _apart(entry.word)) == entry.word or len(word) > MAX_GRAPHEMES:
        return entry
    decision = entry.decision and replace(
        entry.decision, analyses=tuple(_opened(a, word) for a in entry.decision.analyses)
    )
    return replace(entry, word=word, lemma=_apart(entry.lemma), decision=decision)


def _opened(analysis: Analysis, word: str) -> Analysis:
    """Morphs that have as many letters as the word give its cuts, even if they are not whole syllables."""
    parts = analysis.divided
    offsets = [0, *accumulate(len(_apart(letter)) for letter in parts.word)]
    if offsets[-1] != len(word):
        return replace(Analysis.whole(word), given=analysis.given)
    return _respanned(parts, word, dict(enumerate(offsets)))


def _respanned(analysis: Analysis, word: str, places: dict[int, int]) -> Analysis:
    morphs = (
        Morph(tuple((places[a], places[b]) for a, b in m.spans), m.kind, nfc(m.gloss), m.underlying)
        for m in analysis.morphs
    )
    return Analysis(word, tuple(morphs))


def closed(suggestion: Suggestion, entry: Entry) -> Suggestion:
    """For the entry as it is written. An analysis with a cut inside a syllable is given as its morphs."""
    if suggestion.analysis.word == entry.word:
        return suggestion
    places = {at: n for n, at in enumerate(accumulate((len(_apart(c)) for c in entry.word), initial=0))}

    def written(analysis: Analysis) -> Analysis:
        if places.keys() >= set(analysis.cuts):
            return _respanned(analysis, entry.word, places)
        parts = tuple(GivenMorph(_together(analysis.form(m)), nfc(m.gloss), m.kind) for m in analysis.morphs)
        whole = replace(Analysis.whole(entry.word, entry.stem_gloss), given=Given("", "", morphs=parts))
        return replace(whole, given=Given(*leipzig.lines(whole.divided), morphs=parts))

    return Suggestion(
        written(suggestion.analysis), suggestion.confidence, tuple(map(written, suggestion.alternatives))
    )
