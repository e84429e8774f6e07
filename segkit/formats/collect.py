"""What all readers share: gathering words into distinct entries, and accounting for the rest."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import regex
from msgspec.structs import replace

from segkit.core import limits
from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis, Extras
from segkit.core.decisions import UNDECIDED, combined, joined_notes, repeated, stance
from segkit.core.entries import Decision, Entry, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import graphemes
from segkit.core.sources import Dataset, Occurrence, Problem, Returned, Sentence, Source
from segkit.formats.options import Reading

MAX_OCCURRENCES = 2_000_000
_ILL_FORMED = "The morphs and the glosses do not fit each other, and are kept as text."
_UNCUT = "The morphs do not spell the word. They are kept as given, and the word's cuts are unknown."
_CONTROL = re.compile("[\0-\x1f\x7f\ufffd]")
_LOOK_ALIKES = ("'’‘ʼʻꞌ`´", "ӏӀІ", "əǝә", "gɡ", ":ː꞉", "şș", "ţț", "یي", "کك", "ɛε", "ɣγ")
_TWO_SCRIPTS = regex.compile(r"[a-zA-Z]\p{Cyrillic}|\p{Cyrillic}[a-zA-Z]")


class Spoken(NamedTuple):
    """A word of a sentence."""

    typed: str
    entry: Entry
    extras: Extras = ()
    returned: Returned | None = None


class Collector:
    def __init__(self, reading: Reading, format: str) -> None:
        self.reading, self.format = reading, format
        self.entries: dict[str, Entry] = {}
        self.occurrences: list[Occurrence] = []
        self.sentences: list[Sentence] = []
        self.affixes: dict[Affix, None] = {}
        self.problems: list[Problem] = []
        self.account: Counter[str] = Counter()
        self.returned: dict[int, Returned] = {}
        self.in_sentences = False  # There, morphs that do not spell their word are nothing to report.

    def report(self, line: int, reason: str, text: str = "", kept: bool = False) -> None:
        self.problems.append(Problem(line, reason, _CONTROL.sub(" ", text[:200]).strip(), kept))

    def add(
        self, entry: Entry, typed: str, line: int, row: int, column: int = 0, extras: Extras = ()
    ) -> bool:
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
        key, decision = entry.id, entry.decision
        for given in (a.given for a in (decision.analyses if decision else ()) if a.given and a.unaligned):
            if not (given.morphs and self.in_sentences):
                reason = _UNCUT if given.morphs else _ILL_FORMED
                self.report(line, reason, f"{typed}: {given.form} {given.gloss}", kept=True)
        self.occurrences.append(Occurrence(key, typed, row, column, decision, extras))
        self.entries[key] = repeated(old, entry) if (old := self.entries.get(key)) else entry
        self.check_size(len(self.entries), len(self.occurrences))
        return True

    def check_size(self, different: int, total: int) -> None:
        if different > limits.MAX_ENTRIES:
            raise self.reading.fault(f"it has more than the limit of {limits.MAX_ENTRIES:,} different words.")
        if total > MAX_OCCURRENCES:
            raise self.reading.fault(f"it has more than the limit of {MAX_OCCURRENCES:,} words in all.")

    def add_sentence(self, sentence: Sentence, words: Iterable[Spoken], line: int) -> None:
        self.in_sentences = True
        for place, word in enumerate(words):
            if self.add(word.entry, word.typed, line, len(self.sentences), place, word.extras):
                self.came_back(word.returned)
        self.sentences.append(sentence)
        self.account["sentences"] += 1

    def came_back(self, returned: Returned | None) -> None:
        """Note what an export had said, and now says, of the occurrence that was added last."""
        if returned:
            self.returned[len(self.occurrences) - 1] = returned

    def add_affixes(self, affixes: Iterable[Affix]) -> None:
        self.affixes.update(dict.fromkeys(affix for affix in affixes if not _CONTROL.search(affix.form)))

    def dataset(self, **source: Any) -> Dataset:
        if not self.entries and not self.affixes:
            first = next((f" Line {p.line}: {p.reason}" for p in self.problems if p.line), "")
            raise self.reading.fault(f"no words were found.{first}")
        problems = [*_look_alikes([entry.word for entry in self.entries.values()]), *self.problems]
        found = Source(
            self.reading.name,
            self.format,
            tuple(self.occurrences),
            sentences=tuple(self.sentences),
            problems=tuple(sorted(problems, key=lambda problem: problem.line)),
            account=tuple((label, number) for label, number in self.account.items() if number),
            answers=self.reading.answers,
            **source,
        )
        decisions = of_entries(self.occurrences)
        for key, returned in ({} if self.sentences else returned_entries(found, self.returned)).items():
            decisions[key] = _at_face_value(decisions.get(key), returned)
        entries = (
            replace(e, decision=decisions[k]) if k in decisions else e for k, e in self.entries.items()
        )
        return Dataset(tuple(entries), found, tuple(self.affixes), self.returned)


def imported(analyses: Sequence[Analysis], status: Status = Status.APPROVED, note: str = "") -> Decision:
    """What a file's analyses amount to. One whose lines do not fit each other is never simply approved."""
    if status is Status.APPROVED and any(a.given and not a.given.morphs for a in analyses):
        return Decision(Status.FLAGGED, tuple(analyses), note=note or _ILL_FORMED)
    return Decision(status, tuple(analyses), note=note)


def of_entries(occurrences: Iterable[Occurrence]) -> dict[str, Decision | None]:
    """What a file says of each entry, over all its occurrences."""
    said: dict[str, list[Decision]] = {}
    for occurrence in occurrences:
        if occurrence.decision:
            said.setdefault(occurrence.entry, []).append(occurrence.decision)
    return {key: combined(decisions) for key, decisions in said.items()}


def returned_entries(source: Source, returned: Mapping[int, Returned]) -> dict[str, Returned]:
    """The same for a returned export. A change in one row outweighs its untouched repeats."""
    rows: dict[str, list[Returned]] = {}
    for at, row in returned.items():
        rows.setdefault(source.occurrences[at].entry, []).append(row)
    return {key: repeats[0] if len(repeats) == 1 else _of_repeats(repeats) for key, repeats in rows.items()}


def _of_repeats(rows: Sequence[Returned]) -> Returned:
    changed = [row for row in rows if stance(row.sent) != stance(row.back)]
    outdated = {stance(row.sent) for row in changed}
    standing = [*changed, *(row for row in rows if stance(row.sent) not in outdated)]
    rewritten = {row.sent.note for row in rows if row.sent and row.sent.note != row.back.note}
    note = joined_notes(row.back.note for row in rows if row.back.note not in rewritten)
    back = replace(combined(row.back for row in standing) or UNDECIDED, note=note)
    sent = combined(row.sent for row in rows)
    return Returned(sent, back, any(row.remembered for row in rows), all(row.final for row in rows))


def _at_face_value(filed: Decision | None, returned: Returned) -> Decision | None:
    """What a returned export says to someone who has nothing else."""
    back = returned.back
    if filed and back.status is Status.SUGGESTED and not (returned.final and returned.sent):
        return replace(filed, note=joined_notes([filed.note, back.note]))
    back = replace(back, note=joined_notes([filed.note if filed else "", back.note]))
    return back if back.analyses or back.note or back.status is Status.FLAGGED else None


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
