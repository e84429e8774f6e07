"""Forms of several words, put in an order in which an affix is on the same side whichever word it is on.

Finnish `e-mme ol-isi tul-leet` is read as `tul-leet ol-isi e-mme`. The -mme of the auxiliary is then the
suffix of `tule-mme`, and mood comes before person in both.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile
from operator import eq

_RECURRING = 3  # lemmas


class Phrasing:
    """Knows the auxiliaries and particles that stand before the main word in a language of suffixes."""

    def __init__(self, strings: Sequence[str], spellings: Sequence[str], lemmas: Sequence[str]) -> None:
        """Each form comes with its lemma, which is in `spellings` too if it is spelled in the language."""
        self._particles: set[str] = set()
        self.suffixing = any(" " in string for string in strings) and _suffixing(strings, lemmas)
        if not self.suffixing:
            return
        phrases = [string.split(" ") for string in strings]
        hosts: dict[str, set[str]] = defaultdict(set)
        for words, lemma in zip(phrases, lemmas, strict=True):
            for word in words if lemma else ():
                hosts[word].add(lemma)
        for words, spelling in zip(phrases, spellings, strict=True):
            if spelling:
                shared = [_shared(word, spelling) for word in words]
                self._particles.update(words[: shared.index(max(shared))] if max(shared) > 1 else ())
            else:
                spread = [len(hosts[word]) for word in words]
                before = words[: spread.index(min(spread))]
                self._particles.update(word for word in before if len(hosts[word]) >= _RECURRING)
        self._particles.discard("")

    def __bool__(self) -> bool:
        return bool(self._particles)

    def order(self, string: str, spelling: str) -> list[int]:
        """The place in `string` of each letter as it is read, or nothing if it is read as it stands.

        A word that is moved takes the space that followed it, and has it in front.
        """
        if not (self._particles and " " in string):
            return []
        *words, _ = string.split(" ")
        lexical = spelling.split(" ")
        moved = takewhile(lambda word: word in self._particles and word not in lexical, words)
        starts = [0, *accumulate(len(word) + 1 for word in moved)]
        if not 0 < starts[-1] < len(string):
            return []
        behind = [at for start, end in [*pairwise(starts)][::-1] for at in (end - 1, *range(start, end - 1))]
        return [*range(starts[-1], len(string)), *behind]


def _shared(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _suffixing(strings: Sequence[str], lemmas: Sequence[str]) -> bool:
    """Whether the last words of a lemma's forms have more in common at their start than at their end."""
    latest: dict[str, str] = {}
    balance = 0
    for string, lemma in zip(strings, lemmas, strict=True):
        word, other = string.rpartition(" ")[2], latest.get(lemma, "")
        balance += _shared(word, other) - _shared(word[::-1], other[::-1])
        latest[lemma] = word if lemma else ""
    return balance > 0
