"""What all readers share: gathering words into distinct entries, and accounting for the rest."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import regex
from msgspec.structs import replace

from segkit.core import leipzig, limits
from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import graphemes
from segkit.core.sources import Dataset, Occurrence, Problem, Sentence, Source
from segkit.formats.options import Reading

MAX_OCCURRENCES = 2_000_000
_UNALIGNED = "The analysis does not match its word or its glosses, and is kept as text."
_CONTROL = re.compile("[\0-\x1f\x7f\ufffd]")
_LOOK_ALIKES = ("'’‘ʼʻꞌ`´", "ӏӀІ", "əǝә", "gɡ", ":ː꞉", "şș", "ţț", "یي", "کك", "ɛε", "ɣγ")
_TWO_SCRIPTS = regex.compile(r"[a-zA-Z]\p{Cyrillic}|\p{Cyrillic}[a-zA-Z]")


class Collector:
    def __init__(self, reading: Reading, format: str) -> None:
        self.reading, self.format = reading, format
        self.entries: dict[str, Entry] = {}
        self.occurrences: list[Occurrence] = []
        self.sentences: list[Sentence] = []
        self.affixes: dict[Affix, None] = {}
        self.problems: list[Problem] = []
        self.account: Counter[str] = Counter()
        self._given: dict[int, tuple[Analysis, ...]] = {}  # By occurrence.

    def report(self, line: int, reason: str, text: str = "", kept: bool = False) -> None:
        self.problems.append(Problem(line, reason, _CONTROL.sub(" ", text[:200]).strip(), kept))

    def add(self, entry: Entry, typed: str, line: int, row: int, column: int = 0) -> bool:
        """Take in one occurrence, or report why not."""
        features = entry.features or ()
        if _CONTROL.search("".join([typed, entry.lemma, *features])):
            self.report(line, "It has a control character, or a letter that was lost in decoding.", typed)
            return False
        if len(features) > limits.MAX_FEATURES:
            self.report(line, f"It has more features than the limit of {limits.MAX_FEATURES}.", typed)
            return False
        if len(typed) > limits.MAX_GRAPHEMES and len(graphemes(entry.word)) > limits.MAX_GRAPHEMES:
            self.report(
                line, f"Longer than {limits.MAX_GRAPHEMES} letters, so it is left uncut.", typed, True
            )
        key = entry.id
        if entry.decision:
            self._given[len(self.occurrences)] = entry.decision.analyses
            for form, gloss in (a.unaligned for a in entry.decision.analyses if a.unaligned):
                self.report(line, _UNALIGNED, f"{typed}: {form} {gloss}", kept=True)
        self.occurrences.append(Occurrence(key, typed, row, column))
        self.entries[key] = _merged(old, entry) if (old := self.entries.get(key)) else entry
        self.check_size(len(self.entries), len(self.occurrences))
        return True

    def check_size(self, different: int, total: int) -> None:
        if different > limits.MAX_ENTRIES:
            raise self.reading.fault(f"it has more than the limit of {limits.MAX_ENTRIES:,} different words.")
        if total > MAX_OCCURRENCES:
            raise self.reading.fault(f"it has more than the limit of {MAX_OCCURRENCES:,} words in all.")

    def add_sentence(self, sentence: Sentence, words: Iterable[tuple[str, Entry]], line: int) -> None:
        """`words` are as typed, each with its entry."""
        for place, (typed, entry) in enumerate(words):
            self.add(entry, typed, line, len(self.sentences), place)
        self.sentences.append(sentence)
        self.account["sentences"] += 1

    def add_affixes(self, affixes: Iterable[Affix]) -> None:
        self.affixes.update(dict.fromkeys(affix for affix in affixes if not _CONTROL.search(affix.form)))

    def dataset(self, **source: Any) -> Dataset:
        if not self.entries and not self.affixes:
            first = next((f" Line {p.line}: {p.reason}" for p in self.problems if p.line), "")
            raise self.reading.fault(f"no words were found.{first}")
        for at, analyses in self._given.items():
            decision = self.entries[self.occurrences[at].entry].decision
            if decision and len(decision.analyses) > 1:
                self.occurrences[at] = replace(self.occurrences[at], analyses=analyses)
        entries = tuple(self.entries.values())
        problems = [*_look_alikes([entry.word for entry in entries]), *self.problems]
        found = Source(
            self.reading.name,
            self.format,
            tuple(self.occurrences),
            sentences=tuple(self.sentences),
            problems=tuple(sorted(problems, key=lambda problem: problem.line)),
            account=tuple((label, number) for label, number in self.account.items() if number),
            **source,
        )
        return Dataset(entries, found, tuple(self.affixes))


def imported(analyses: Sequence[Analysis], status: Status = Status.APPROVED, note: str = "") -> Decision:
    """What a file's analyses amount to. One that could not be aligned is never simply approved."""
    if status is Status.APPROVED and any(analysis.unaligned for analysis in analyses):
        return Decision(Status.FLAGGED, tuple(analyses), note=note or _UNALIGNED)
    return Decision(status, tuple(analyses), note=note)


def _merged(old: Entry, new: Entry) -> Entry:
    meaning = old.meaning or new.meaning
    decision = old.decision or new.decision
    if old.decision and new.decision and old.decision != new.decision:
        decision, other = sorted([old.decision, new.decision], key=_weight, reverse=True)
        equals = _weight(decision) == _weight(other) and decision.status is not Status.SUGGESTED
        kept = [a for a in other.analyses if equals or (a.unaligned and decision.how is How.IMPORTED)]
        analyses = _distinct([*decision.analyses, *kept])
        decision = replace(decision, analyses=analyses, note=decision.note or other.note)
    word_class = old.word_class or new.word_class
    return replace(
        old, count=old.count + new.count, meaning=meaning, word_class=word_class, decision=decision
    )


def _distinct(analyses: Sequence[Analysis]) -> tuple[Analysis, ...]:
    """Without those that are written alike, or that only lack another's glosses."""
    written = {leipzig.lines(analysis): analysis for analysis in reversed(dict.fromkeys(analyses))}
    glossed = {form for form, gloss in written if gloss}
    kept = [analysis for (form, gloss), analysis in written.items() if gloss or form not in glossed]
    return tuple(sorted(kept, key=analyses.index))


def _weight(decision: Decision) -> tuple[bool, bool, bool]:
    return decision.how is How.SHEET, decision.status is Status.APPROVED, decision.status is Status.FLAGGED


def affix(written: str, gloss: str = "") -> Affix | None:
    """The affix that a headword stands for, if its hyphen or equals sign says that it is one.

    >>> [affix(written).kind.value for written in ["a-", "-a", "=a", "-um-", "ke-...-an"]]
    ['prefix', 'suffix', 'clitic', 'infix', 'circumfix']
    """
    cited = re.sub(r"-?\s*(?:\.\.\.|…)\s*-?|- +-", "-…-", written) if "-" in written else written
    try:
        return replace(Affix.read(cited.replace(" ", "␣")), gloss=gloss) if cited.strip("-= ") else None
    except SegkitError:
        return None


def _look_alikes(words: Sequence[str]) -> Iterable[Problem]:
    letters = Counter("".join(words))
    for group in _LOOK_ALIKES:
        used = sorted((letter for letter in group if letter in letters), key=lambda letter: -letters[letter])
        if len(used) > 1:
            named = ", ".join(f"{letter} (U+{ord(letter):04X}, {letters[letter]:,}×)" for letter in used)
            examples = [word for word in words if used[-1] in word][:5]
            yield Problem(
                0, f"These letters look alike and are kept apart: {named}.", ", ".join(examples), True
            )
    cyrillic = any("\u0400" <= letter <= "\u052f" for letter in letters)
    if mixed := cyrillic and [word for word in words if _TWO_SCRIPTS.search(word)]:
        yield Problem(0, "Some words mix Latin and Cyrillic letters.", ", ".join(mixed[:5]), True)
