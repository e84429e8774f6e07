"""Entries as the arrays that the kernels read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from segkit.core.entries import Entry
from segkit.core.letters import fold, graphemes, is_vowel
from segkit.core.limits import MAX_GRAPHEMES
from segkit.grammar.knowledge import Knowledge
from segkit.models.aligner.bundles import Bundles
from segkit.models.aligner.counts import index_text
from segkit.models.aligner.phrases import Phrasing
from segkit.models.aligner.records import CONSONANT, EDGE, LETTERS, NONE, TEXT, VOWEL, WORD, Array
from segkit.models.shared.plan import Cell, cell_of

_PRIVATE = 0xF0000


class Alphabet(dict[str, str]):
    """Gives each grapheme one character, so that a morph is a slice of a string."""

    def __init__(self, letters: tuple[str, ...]) -> None:
        self.letters = letters
        self.stands_for: dict[str, str] = {}
        self._shapes: dict[str, str] = {}

    def __missing__(self, grapheme: str) -> str:
        if grapheme == "ς":  # Its shape tells only that the word ends here.
            char = "σ"
        elif len(grapheme) == 1 and ord(grapheme) < _PRIVATE:
            char = grapheme
        else:
            char = chr(_PRIVATE + len(self.stands_for) % 0x20000)
            self.stands_for[char] = grapheme
        self[grapheme] = char
        return char

    def encode(self, word: str) -> str:
        if word.isascii() and not self.letters:
            return fold(word)
        return "".join(map(self.__getitem__, graphemes(fold(word), self.letters)))

    def is_vowel(self, char: str) -> bool:
        return is_vowel(self.stands_for.get(char, char))

    def shape(self, string: str) -> str:
        """What allomorphs that differ only in their vowels have in common. A y may well be a consonant."""
        if string not in self._shapes:
            self._shapes[string] = "".join(["a" if c != "y" and self.is_vowel(c) else c for c in string])
        return self._shapes[string]


def _codes(strings: Sequence[str]) -> Array:
    """The strings end to end, with 0 before and after each."""
    joined = "\0".join(["", *strings, ""]).encode("utf-32-le", "surrogatepass")
    codes = np.frombuffer(joined, np.int32) + 1
    codes[np.cumsum([0, *(len(string) + 1 for string in strings)])] = 0
    return codes


def _lemma(entry: Entry) -> str:
    return entry.lemma or entry.meaning


class Corpus:
    """The training words, and what is needed to put other words into the same terms."""

    def __init__(self, entries: Sequence[Entry], knowledge: Knowledge) -> None:
        self.entries, self.knowledge = entries, knowledge
        self.alphabet = Alphabet(knowledge.letters)
        self.strings = [self.alphabet.encode(entry.word) for entry in entries]
        self.cells: list[Cell] = [cell_of(entry, knowledge.features) for entry in entries]
        self.lemmas_are_spelled = self._lemmas_resemble_words()
        self._spellings: dict[str, str] = {}
        spellings = [self.spelling(entry) for entry in entries]
        self.phrasing = Phrasing(self.strings, spellings, [_lemma(entry) for entry in entries])
        if self.phrasing:
            self.strings = [self.read(entry) for entry in entries]
        self.paradigms: dict[str, list[int]] = defaultdict(list)  # The simplest words come first.
        sizes = [(len(cell[1]), len(string)) for cell, string in zip(self.cells, self.strings, strict=True)]
        for number in sorted(range(len(entries)), key=sizes.__getitem__):
            if lemma := _lemma(entries[number]):
                self.paradigms[lemma].append(number)
        self._learn_letters(_codes(sorted(set(self.strings))))
        self.text, self.words = self.encode(entries, self.strings, 0, 0)
        numbers = {cell: number for number, cell in enumerate(dict.fromkeys(self.cells))}
        self.distinct_cells = list(numbers)
        lengths = self.words["length"] - np.diff(self.words["spelling"])[:, 0]
        self.bundles = Bundles(self.cells, lengths, self.words["lemma"])
        self.words["cell"] = [numbers[cell] for cell in self.cells]

    def order(self, entry: Entry) -> list[int]:
        """Where each grapheme that is read stands in the word, or nothing if it is read as it stands."""
        if not (self.phrasing and " " in entry.word):
            return []
        return self.phrasing.order(self.alphabet.encode(entry.word), self.spelling(entry))

    def read(self, entry: Entry) -> str:
        """The string that stands for the word."""
        string = self.alphabet.encode(entry.word)
        return "".join([string[at] for at in self.order(entry)]) or string

    def _lemmas_resemble_words(self) -> bool:
        """Glosses such as `house` share a few letters with some of their words by chance."""
        named = [n for n, entry in enumerate(self.entries) if entry.lemma]
        alike = Counter[bool]()
        for number in named[:: len(named) // 200 + 1]:
            lemma, word = self.alphabet.encode(self.entries[number].lemma), self.strings[number]
            shared = SequenceMatcher(None, lemma[:MAX_GRAPHEMES], word).find_longest_match().size
            alike[2 * shared >= len(lemma) and shared >= min(3, len(lemma))] += 1
        return alike[True] > 0.2 * alike.total()

    def _learn_letters(self, codes: Array) -> None:
        seen, counts = np.unique(codes[codes > 0], return_counts=True)
        commonest = seen[np.argsort(-counts, kind="stable")][: LETTERS - 2]
        self._letter_of = {0: EDGE} | {code: n for n, code in enumerate(commonest.tolist(), 1)}
        letters, sounds = (found.astype(np.int64) for found in self._letters_and_sounds(codes))
        pairs = np.bincount(letters[:-1] * LETTERS + letters[1:], minlength=LETTERS**2).reshape(LETTERS, -1)
        self.frequency = (pairs.sum(0) + 1) / (pairs.sum() + len(commonest) + 10)
        self._flow = (pairs + 30 * self.frequency) / (pairs.sum(1, keepdims=True) + 30)
        turns = np.bincount(letters[:-1] * 3 + sounds[1:], minlength=LETTERS * 3).reshape(LETTERS, 3)
        self.sounds = (turns.sum(0) + 3) / (turns.sum() + 9)
        self._turn = (turns + 30 * self.sounds) / (turns.sum(1, keepdims=True) + 30)

    def _letters_and_sounds(self, codes: Array) -> tuple[Array, Array]:
        seen, where = np.unique(codes, return_inverse=True)
        letters = [self._letter_of.get(code, LETTERS - 1) for code in seen.tolist()]
        sounds = [VOWEL if self.alphabet.is_vowel(chr(code - 1)) else CONSONANT for code in seen[1:].tolist()]
        return np.array(letters, np.uint8)[where], np.array([EDGE, *sounds], np.uint8)[where]

    def text_of(self, strings: Sequence[str]) -> Array:
        codes = _codes(strings)
        text = np.zeros(len(codes), TEXT)
        text["code"], text["bias"] = codes, 1
        text["letter"], text["sound"] = self._letters_and_sounds(codes)
        text["flow"][1:] = self._flow[text["letter"][:-1], text["letter"][1:]]
        text["turn"][1:] = self._turn[text["letter"][:-1], text["sound"][1:]]
        index_text(text)
        return text

    def spelling(self, entry: Entry) -> str:
        """The entry's lemma, if that can be taken for a form of its stem."""
        if entry.lemma not in self._spellings:
            usable = self.lemmas_are_spelled and len(entry.lemma) <= MAX_GRAPHEMES
            self._spellings[entry.lemma] = self.alphabet.encode(entry.lemma.strip("-")) if usable else ""
        return self._spellings[entry.lemma]

    def encode(
        self, entries: Sequence[Entry], strings: Sequence[str], first: int, offset: int
    ) -> tuple[Array, Array]:
        """The text and records of words that will be numbered from `first`, their text lying at `offset`."""
        examples = {entry.lemma: entry for entry in entries}
        spellings = [self.spelling(entry) for entry in examples.values()]
        lengths = np.array([len(string) for string in (*strings, *spellings)])
        starts = offset + np.cumsum(lengths + 1) - lengths
        words = np.zeros(len(entries), WORD)
        words["start"], words["length"] = starts[: len(words)], lengths[: len(words)]
        place = {lemma: n for n, lemma in enumerate(examples, len(words))}
        places = [place[entry.lemma] for entry in entries]
        words["spelling"] = np.stack([starts[places], (starts + lengths)[places]], axis=1)
        paradigms = [self.paradigms.get(_lemma(entry), [])[:4] for entry in entries]
        words["named"] = [bool(_lemma(entry)) for entry in entries]
        words["lemma"] = [kin[0] if kin else n for n, kin in enumerate(paradigms, first)]
        words["kin"] = [
            ([k for k in kin if k != n] + [NONE] * 3)[:3] for n, kin in enumerate(paradigms, first)
        ]
        return self.text_of([*strings, *spellings]), words
