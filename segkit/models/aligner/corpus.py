"""Entries as the arrays that the kernels read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from segkit.core.analysis import Kind, Span
from segkit.core.entries import Entry
from segkit.core.features import is_person_and_number
from segkit.core.letters import fold, graphemes, is_vowel, unaccented
from segkit.core.limits import MAX_GRAPHEMES
from segkit.grammar.knowledge import Knowledge
from segkit.models.aligner.bundles import Bundles
from segkit.models.aligner.counts import index_text
from segkit.models.aligner.phrases import Phrasing
from segkit.models.aligner.priors import Priors
from segkit.models.aligner.processes import COPY, Form, Processes
from segkit.models.aligner.records import CONSONANT, EDGE, LETTERS, NONE, TEXT, VOWEL, WORD, Array
from segkit.models.shared.plan import Cell, cell_of

_PRIVATE = 0xF0000
_CERTAIN, _PROCESS, _INTACT = 1e9, 100.0, Priors().intact


class Reading(NamedTuple):
    """A word as the lattice reads it, with one character for each grapheme."""

    string: str
    places: tuple[int, ...] = ()  # Where each grapheme of the word is in it, unless that is where it stands.
    kinds: tuple[Kind | None, ...] = ()  # Which of its characters are an infix or a reduplicant, if any.


class Alphabet(dict[str, str]):
    """Gives each grapheme one character, so that a morph is a slice of a string."""

    def __init__(self, letters: tuple[str, ...]) -> None:
        self.letters = letters
        self.stands_for: dict[str, str] = {}
        self._glides = ""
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
        return char not in self._glides and is_vowel(self.stands_for.get(char, char))

    def note_glide(self, strings: Sequence[str]) -> None:
        """A y is a consonant if it nearly always has a vowel beside it, as in Turkish and not in Finnish."""
        settings = [
            s[max(at - 1, 0) : at + 2]
            for s in strings[:: len(strings) // 1000 + 1]
            for at, c in enumerate(s)
            if c == "y"
        ]
        beside = sum(any(map(self.is_vowel, setting.replace("y", ""))) for setting in settings)
        self._glides = "y" if beside > 0.8 * len(settings) else ""

    def plain(self, string: str) -> str:
        """Without accents and tones."""
        return (
            string if string.isascii() else "".join([unaccented(self.stands_for.get(c, c)) for c in string])
        )

    def shape(self, string: str) -> str:
        """What allomorphs that differ only in their vowels have in common."""
        if string not in self._shapes:
            self._shapes[string] = "".join(["a" if self.is_vowel(c) else c for c in string])
        return self._shapes[string]


def _codes(strings: Sequence[str]) -> Array:
    """The strings end to end, with 0 before and after each."""
    joined = "\0".join(["", *strings, ""]).encode("utf-32-le", "surrogatepass")
    codes = np.frombuffer(joined, np.int32) + 1
    codes[np.cumsum([0, *(len(string) + 1 for string in strings)])] = 0
    return codes


def _last_vowels(letters: Array, sounds: Array) -> Array:
    """At each place, the word's last vowel so far, or EDGE."""
    return letters[np.maximum.accumulate(np.where(sounds != CONSONANT, np.arange(len(sounds)), 0))]


def _lemma(entry: Entry) -> str:
    return entry.lemma or entry.meaning


class Corpus:
    """The training words, and what is needed to put other words into the same terms."""

    def __init__(self, entries: Sequence[Entry], knowledge: Knowledge) -> None:
        self.entries, self.knowledge = entries, knowledge
        self.alphabet = Alphabet(knowledge.letters)
        written = [self.alphabet.encode(entry.word) for entry in entries]
        self.alphabet.note_glide(written)
        self.cells: list[Cell] = [cell_of(entry, knowledge.features) for entry in entries]
        self.paradigms: dict[str, list[int]] = defaultdict(list)  # The simplest words come first.
        sizes = [(len(cell[1]), len(string)) for cell, string in zip(self.cells, written, strict=True)]
        for number in sorted(range(len(entries)), key=sizes.__getitem__):
            if lemma := _lemma(entries[number]):
                self.paradigms[lemma].append(number)
        self._shortest = {
            lemma: min((written[n] for n in kin), key=len)
            for lemma, kin in self.paradigms.items()
            if len(kin) > 1
        }
        self.lemmas_are_spelled = self._lemmas_resemble(written)
        self._spellings: dict[str, str] = {}
        self.phrasing = Phrasing(written, list(map(self.spelling, entries)), list(map(_lemma, entries)))
        self._written = written
        self.given_processes = self.approved_processes()
        self._processes = Processes(
            list(map(self._form, entries, written, self.cells)), self.given_processes, self.alphabet.is_vowel
        )
        self.readings = list(map(self.read, entries, self.cells, written))
        self.strings = [reading.string for reading in self.readings]
        self._learn_letters(_codes(sorted(set(self.strings))))
        self.text, self.words = self.encode(entries, self.readings, 0, 0)
        numbers = {cell: number for number, cell in enumerate(dict.fromkeys(self.cells))}
        self.distinct_cells = list(numbers)
        lengths = self.words["length"] - np.diff(self.words["spelling"])[:, 0]
        self.bundles = Bundles(self.cells, lengths, self.words["lemma"])
        self.words["word_class"] = np.unique([name for name, _ in self.cells], return_inverse=True)[1]
        self.words["cell"] = [numbers[cell] for cell in self.cells]

    @cached_property
    def wholes(self) -> set[Cell]:
        """Tags that are as likely one morph as two: person with number, and those typed as one (obl.pl)."""
        typed = {(e.features, name) for e, (name, _) in zip(self.entries, self.cells, strict=True)}
        found = {
            (name, cell_of(Entry("", features=(tag,)), self.knowledge.features)[1])
            for tags, name in typed
            for tag in tags or ()
            if "." in tag
        }
        found |= {
            (name, pair)
            for name, tags in self.distinct_cells
            for pair in combinations(tags, 2)
            if is_person_and_number(pair)
        }
        return {cell for cell in found if len(cell[1]) > 1}

    def base(self, entry: Entry) -> str:
        """The form that best shows the entry's stem: its lemma, or else its lemma's shortest word."""
        return self.spelling(entry) or self._shortest.get(_lemma(entry), "")

    def _form(self, entry: Entry, string: str, cell: Cell) -> Form:
        return Form(self.alphabet.plain(string), self.alphabet.plain(self.base(entry)), cell)

    def approved_processes(self) -> list[tuple[Form, Kind, Span]]:
        """The infixes and reduplicants of approved words."""
        found: list[tuple[Form, Kind, Span]] = []
        for entry, string, cell in zip(self.entries, self._written, self.cells, strict=True):
            for morph in entry.approved[0].morphs if entry.decision and entry.approved else ():
                if morph.kind in (Kind.INFIX, Kind.REDUPLICANT) and morph.spans:
                    start, end = (len(self.alphabet.encode(entry.word[:at])) for at in morph.spans[0])
                    found.append((self._form(entry, string, cell), morph.kind, (start, end)))
        return found

    def read(self, entry: Entry, cell: Cell, string: str) -> Reading:
        """`string` is the word as it is written, in the alphabet."""
        if " " in string and (order := self.phrasing.order(string, self.spelling(entry))):
            places = {at: place for place, at in enumerate(order)}
            # A space that is moved stays, in writing, with the letter before it.
            anchors = (at - (0 < at < order[0] and string[at] == " ") for at in range(len(string)))
            return Reading("".join([string[at] for at in order]), tuple(places[at] for at in anchors))
        if self._processes and (letters := self._processes.read(self._form(entry, string, cell))):
            places = {at: place for place, (sources, _) in enumerate(letters) for at in sources}
            return Reading(
                "".join([COPY if kind is Kind.REDUPLICANT else string[at] for (at, *_), kind in letters]),
                tuple(places[at] for at in range(len(string))),
                tuple(kind for _, kind in letters),
            )
        return Reading(string)

    def _lemmas_resemble(self, written: Sequence[str]) -> bool:
        """Glosses such as `house` share a few letters with some of their words by chance."""
        named = [n for n, entry in enumerate(self.entries) if entry.lemma]
        alike = Counter[bool]()
        for number in named[:: len(named) // 200 + 1]:
            lemma, word = self.alphabet.encode(self.entries[number].lemma), written[number]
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
        turns = np.bincount(letters[:-1] * 3 + sounds[1:], minlength=LETTERS * 3).reshape(LETTERS, 3)
        self.sounds = (turns.sum(0) + 3) / (turns.sum() + 9)
        self._turn = (turns + 30 * self.sounds) / (turns.sum(1, keepdims=True) + 30)
        self._flow = np.zeros((3, LETTERS, LETTERS))
        for sound, before in ((CONSONANT, letters), (VOWEL, _last_vowels(letters, sounds))):
            pairs = np.bincount(
                (before[:-1] * LETTERS + letters[1:])[sounds[1:] == sound], minlength=LETTERS**2
            )
            pairs = pairs.reshape(LETTERS, -1) + 15 * self.frequency / self.sounds[sound]
            self._flow[sound] = pairs / (pairs.sum(1, keepdims=True) - 15 / self.sounds[sound] + 15)

    def _letters_and_sounds(self, codes: Array) -> tuple[Array, Array]:
        seen, where = np.unique(codes, return_inverse=True)
        letters = [self._letter_of.get(code, LETTERS - 1) for code in seen.tolist()]
        sounds = [VOWEL if self.alphabet.is_vowel(chr(code - 1)) else CONSONANT for code in seen[1:].tolist()]
        return np.array(letters, np.uint8)[where], np.array([EDGE, *sounds], np.uint8)[where]

    def text_of(self, strings: Sequence[str]) -> Array:
        codes = _codes(strings)
        text = np.zeros(len(codes), TEXT)
        text["code"], text["hint"] = codes, 1
        seen, where = np.unique(codes, return_inverse=True)
        text["plain"] = np.array([0, *(ord(self.alphabet.plain(chr(code - 1))) + 1 for code in seen[1:])])[
            where
        ]
        text["letter"], text["sound"] = self._letters_and_sounds(codes)
        before = np.where(
            text["sound"][1:] == VOWEL, _last_vowels(text["letter"], text["sound"])[:-1], text["letter"][:-1]
        )
        text["flow"][1:] = self._flow[text["sound"][1:], before, text["letter"][1:]]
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
        self, entries: Sequence[Entry], readings: Sequence[Reading], first: int, offset: int
    ) -> tuple[Array, Array]:
        """The text and records of words that will be numbered from `first`, their text lying at `offset`."""
        strings = [reading.string for reading in readings]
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
        text = self.text_of([*strings, *spellings])
        for entry, reading, start in zip(entries, readings, (starts - offset).tolist(), strict=False):
            for at, weight in self._hints(entry, reading):
                text["hint"][start + at] = weight
        text["bias"] = text["hint"]
        return text, words

    def _hints(self, entry: Entry, reading: Reading) -> Iterator[tuple[int, float]]:
        """Cuts are favoured around a citation form, and all but certain around a given stem or a process."""
        string, base, given = reading.string, self.base(entry), entry.lemma.strip("-") != entry.lemma
        if len(base) > 1 and base != string and (start := string.find(base)) >= 0:
            yield from ((at, 1 / _CERTAIN) for at in range(start + 1, start + len(base)) if given)
            for at in {start, start + len(base)} - {0, len(string)}:
                # A vowel after the stem's own is as likely the stem's: Finnish kone, konee-n.
                if given or not all(map(self.alphabet.is_vowel, string[at - 1 : at + 1])):
                    yield at, _CERTAIN if given else _INTACT
        for at, (before, after) in enumerate(pairwise(reading.kinds), 1):
            if before or after:
                yield at, 1 / _PROCESS if before is after else _PROCESS
