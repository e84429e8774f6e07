"""Sound changes: where in a set of words they could happen, and the cheapest way to say where they do.

Each letter of each word is a *site*, and so is each gap, where a dropped letter would have stood. A set of
sites is an integer with one bit for each. Costs are in nats.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import lgamma, log
from typing import NamedTuple

from segkit.core.letters import is_vowel, unaccented

Letters = tuple[str, ...]
_GENERAL = ("a vowel", "a consonant", "the word's edge", "a boundary")
VOWEL, CONSONANT, EDGE, BOUNDARY = _GENERAL
AFTER, BEFORE, LAST_VOWEL, NEXT_VOWEL = "after", "before", "last vowel", "next vowel"
NEXT_BUT_ONE, WITH = "next but one", "with"
_PRIOR, _STRICTNESS = 0.1, 6  # A Beta prior on a change's rate, and the weight of its exceptions.
_PAIRED = 8  # The best conditions, which are also tried in pairs.


class Condition(NamedTuple):
    place: str
    sound: str  # A letter or one of the general descriptions; for WITH, a feature of the word.


class Account(NamedTuple):
    """Which sites change, told as a list of contexts, each with its own rate, and a rate for the rest."""

    cost: float
    contexts: tuple[tuple[Condition, ...], ...]


class _Context(NamedTuple):
    price: float
    sites: int
    told: tuple[Condition, ...]


@cache
def choosing(some: int, of: int) -> float:
    """The cost of saying which `some` sites are meant, at an unknown rate.

    What no rule predicts belongs in an underlying form, so exceptions are dear.
    """

    def beta(hits: int, misses: int) -> float:
        return lgamma(hits + _PRIOR) + lgamma(misses + _PRIOR) - lgamma(hits + misses + 2 * _PRIOR)

    return _STRICTNESS * (beta(0, 0) - beta(some, of - some))


@cache
def likeness(first: str, second: str) -> int:
    """2 for letters that differ at most in accents, 1 for two vowels or two consonants, and else 0."""
    if unaccented(first) == unaccented(second):
        return 2
    return int(is_vowel(first) == is_vowel(second))


class Sites:
    def __init__(self, words: Sequence[Letters], features: Sequence[Iterable[str]]) -> None:
        self._starts: list[int] = []
        self.letters: dict[str, int] = defaultdict(int)
        self._where: dict[Condition, int] = defaultdict(int)
        self.gaps = reached = 0
        for word, tags in zip(words, features, strict=True):
            self._starts.append(reached)
            self._add(word, reached)
            for tag in sorted(tags):
                self._where[Condition(WITH, tag)] |= (1 << 2 * len(word) + 1) - 1 << reached
            reached += 2 * len(word) + 1
        self.any_letter = log(len(self.letters) + 1)
        self._contexts = [_Context(self._price(c), sites, (c,)) for c, sites in self._where.items()]

    def _add(self, word: Letters, start: int) -> None:
        sorts: list[str] = []
        for letter in word:  # A mark such as ː or ʰ is of its letter's sort.
            marks = sorts and unicodedata.category(letter[0]) == "Lm"
            sorts.append(sorts[-1] if marks else VOWEL if is_vowel(letter) else CONSONANT)
        for site in range(2 * len(word) + 1):
            bit, left, right = 1 << start + site, site // 2, (site + 1) // 2
            if site % 2:
                self.letters[word[left]] |= bit
            else:
                self.gaps |= bit
            for beside, vowel, outward in (
                (AFTER, LAST_VOWEL, range(left - 1, -1, -1)),
                (BEFORE, NEXT_VOWEL, range(right, len(word))),
            ):
                for sound in (word[outward[0]], sorts[outward[0]]) if outward else (EDGE,):
                    self._where[Condition(beside, sound)] |= bit
                nearest = next((word[at] for at in outward if is_vowel(word[at])), EDGE)
                self._where[Condition(vowel, nearest)] |= bit
            self._where[Condition(NEXT_BUT_ONE, sorts[right + 1] if right + 1 < len(word) else EDGE)] |= bit

    def before_vowels(self, sites: int) -> float:
        """The share of these sites that are before a vowel."""
        return (sites & self._where[Condition(BEFORE, VOWEL)]).bit_count() / sites.bit_count()

    def gap(self, word: int, letters: int) -> int:
        """The site after so many letters of a word."""
        return 1 << self._starts[word] + 2 * letters

    def naming(self, underlying: str, surface: str) -> float:
        """The cost of naming a change. A letter is likeliest to become one that resembles it."""
        if not (underlying and surface):
            return self.any_letter + log(4)
        return self.any_letter + (2, 1, 0.5)[likeness(underlying, surface)] * self.any_letter

    def _sites(self, condition: Condition, cuts: int) -> int:
        if condition.sound != BOUNDARY:
            return self._where[condition]
        return cuts | (cuts << 1 if condition.place == AFTER else cuts >> 1)

    def _price(self, condition: Condition) -> float:
        if condition.place == WITH:
            return log(32)
        return log(16) + (0 if condition.sound in _GENERAL else 0.8 * self.any_letter)

    def account(self, changed: int, possible: int, cuts: int) -> Account:
        """The cheapest that a greedy search finds. `cuts` are the gaps at boundaries."""
        spent, contexts = 0.0, []
        bounds = [Condition(AFTER, BOUNDARY), Condition(BEFORE, BOUNDARY)]
        usable = [_Context(self._price(c), self._sites(c, cuts), (c,)) for c in bounds] + self._contexts
        while changed and changed != possible:
            usable = [context for context in usable if context.sites & changed]
            ranked = self._ranked(usable, changed, possible)
            single = [context for _, _, context in ranked[:_PAIRED]]
            pairs = [
                _Context(first.price + second.price, first.sites & second.sites, first.told + second.told)
                for first in single[:2]
                for second in single
            ]
            total, own, best = min(ranked[0], *self._ranked(pairs, changed, possible)[:1])
            if total >= choosing(changed.bit_count(), possible.bit_count()):
                break
            spent += own
            contexts.append(best.told)
            changed, possible = changed & ~best.sites, possible & ~best.sites
        return Account(spent + choosing(changed.bit_count(), possible.bit_count()), tuple(contexts))

    def _ranked(
        self, contexts: Iterable[_Context], changed: int, possible: int
    ) -> list[tuple[float, float, _Context]]:
        """Each context with the cost of using it and no other, and the part of that which is its own."""
        some, of, found = changed.bit_count(), possible.bit_count(), []
        for context in contexts:
            hits, size = (context.sites & changed).bit_count(), (context.sites & possible).bit_count()
            own = context.price + choosing(hits, size)
            found.append((own + choosing(some - hits, of - size), own, context))
        return sorted(found)
