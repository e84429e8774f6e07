"""The order in which words come up for review."""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from segkit.core.entries import How, Result
from segkit.core.letters import nfc
from segkit.grammar.inventory import Allomorph, Inventory, allomorphs

_POOL = 400
_LIKENESS_COST = 0.5


@dataclass(frozen=True)
class Selection:
    """Filters that a word must all pass. `ids` restricts the list to those words, in that order."""

    text: str = ""
    lemma: str = ""
    feature: str = ""
    morph: Allomorph | None = None
    ids: tuple[str, ...] | None = None
    noted: bool = False

    def of(self, inventory: Inventory) -> list[str]:
        results = inventory.results
        found = list(results) if self.ids is None else [key for key in self.ids if key in results]
        if self.morph:
            members = inventory.words_with(self.morph)
            found = [key for key in found if key in members]
        if lemma := nfc(self.lemma).strip().casefold():
            found = [key for key in found if results[key].entry.lemma.casefold() == lemma]
        if self.noted:
            found = [key for key in found if results[key].note]
        if self.feature:
            found = [key for key in found if self.feature in (results[key].entry.features or ())]
        if text := nfc(self.text).strip().casefold():
            # `ev-ler` finds evler, unless some word is spelled with that hyphen.
            if "-" in text and not any(text in results[key].entry.word.casefold() for key in found):
                text = text.replace("-", "")
            found = [key for key in found if text in _searched(results[key])]
        return found

    def exact(self, keys: Iterable[str], results: Mapping[str, Result]) -> list[str]:
        """Those whose spelling, and then those whose meaning, is just what was searched for."""
        text = nfc(self.text).strip().casefold()
        entries = [(key, results[key].entry) for key in keys] if text else []
        spelled = [key for key, entry in entries if entry.word.casefold() in (text, text.replace("-", ""))]
        meant = [key for key, entry in entries if text in map(str.casefold, entry.meanings)]
        return list(dict.fromkeys([*spelled, *meant]))


def _searched(result: Result) -> str:
    entry = result.entry
    return "\n".join([entry.word, entry.lemma, *entry.meanings, result.note]).casefold()


def ranked(keys: list[str], results: Mapping[str, Result], order: How) -> list[str]:
    if order is How.RANDOM:
        return sorted(keys)  # Ids are hashes, so this is a fair shuffle that stays the same from day to day.
    if order is How.USEFUL:
        return sorted(sorted(keys), key=lambda key: -_doubt(results[key]))
    return keys


def varied(keys: Iterable[str], results: Mapping[str, Result], recent: Iterable[str] = ()) -> Iterator[str]:
    """The most doubtful of the ranked `keys`, holding back those that would ask the same question twice."""
    asked: Counter[Hashable] = Counter(question for key in recent for question in _questions(results[key]))
    questions = {key: _questions(results[key]) for key in islice(keys, _POOL)}

    def worth(key: str) -> float:
        return _doubt(results[key]) * _LIKENESS_COST ** sum(asked[question] for question in questions[key])

    heap = [(-worth(key), key) for key in questions]
    heapq.heapify(heap)
    while heap:
        was, key = heapq.heappop(heap)
        if (now := -worth(key)) > was:
            heapq.heappush(heap, (now, key))
        else:
            asked.update(questions[key])
            yield key


def _doubt(result: Result) -> float:
    confidence = result.suggestion.confidence if result.suggestion else None
    return 0.5 if confidence is None else 1.001 - confidence


def _questions(result: Result) -> set[Hashable]:
    """What reviewing a word would settle: the morphs on which its two likeliest analyses differ."""
    if result.suggestion is None:
        return set()
    best, *rival = (
        {*allomorphs(a)} for a in (result.suggestion.analysis, *result.suggestion.alternatives[:1])
    )
    return {*(best ^ rival[0] if rival else best), result.entry.lemma or result.entry.word}
