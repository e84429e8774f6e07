"""What is exported, and the choices that say how."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Extras
from segkit.core.entries import Decision, Entry, How, Result, Status, Suggestion
from segkit.core.errors import SegkitError
from segkit.core.sources import Occurrence, Sentence, Source
from segkit.grammar.evidence import Evidence
from segkit.grammar.inventory import Inventory
from segkit.grammar.knowledge import NO_KNOWLEDGE, Knowledge
from segkit.grammar.lexicon import Lexicon


class Work(Struct, frozen=True):
    """Results, with the files that they came from. A result need not occur in any of them."""

    results: Sequence[Result]
    sources: Sequence[Source] = ()
    knowledge: Knowledge = NO_KNOWLEDGE
    name: str = "words"
    evidence: Evidence = Evidence()

    @property
    def writing_system(self) -> str:
        return next((source.writing_system for source in self.sources if source.writing_system), "")

    @property
    def gloss_language(self) -> str:
        return next((source.gloss_language for source in self.sources if source.gloss_language), "en")


class WriteOptions(Struct, frozen=True, kw_only=True):
    guesses: bool | None = None  # Unless told, they are included where the format can mark them.
    flat: bool = False  # A row for each form, and not the user's own table.
    table: int = 0  # Which of the user's tables goes into a file that holds one.
    writing_system: str = ""  # FLEx's codes. Unless told, they are those of an imported FLEx file.
    gloss_language: str = ""
    chosen: tuple[str | Sentence, ...] | None = None  # For examples: entry ids and sentences. None is all.
    word_class: str | None = None  # For the graph. Unless told, it is the commonest.


DEFAULTS = WriteOptions()


class Shown:
    """The results of some work, of which an export shows all or only the approved."""

    def __init__(self, work: Work, options: WriteOptions) -> None:
        self.work, self.options = work, options
        self.by_id = {result.entry.id: result for result in work.results}
        self.results = [result for result in work.results if self.includes(result)]

    @property
    def languages(self) -> tuple[str, str]:
        """The writing systems of the words and of the glosses. `und` stands for undetermined."""
        words = self.options.writing_system or self.work.writing_system or "und"
        codes = words, self.options.gloss_language or self.work.gloss_language
        for code in codes:
            if not re.fullmatch(r"[A-Za-z]{2,8}([-_]+[A-Za-z0-9]+)*", code):
                raise SegkitError(f"“{code}” is not a writing-system code. Those look like tr or qaa-x-kal.")
        return codes

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.of(self.results)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.inventory, self.work.knowledge)

    def includes(self, result: Result) -> bool:
        return bool(self.options.guesses) or result.status is Status.APPROVED

    def result(self, occurrence: Occurrence, source: Source) -> Result:
        result = self.by_id.get(occurrence.entry) or Result(Entry(occurrence.typed))
        return in_sentence(occurrence, result) if source.sentences else _in_row(occurrence, result)

    @cached_property
    def analysed(self) -> list[Result]:
        """The included results, and what is said of any of their words in a sentence alone."""
        found = dict.fromkeys(self.results)
        for source in self.texts:
            for result in (self.result(each, source) for each in source.occurrences):
                known = self.by_id.get(result.entry.id)
                said = known and known.status is result.status and result.analysis in known.analyses
                if self.includes(result) and result.status is not Status.SUGGESTED and not said:
                    found[result] = None
        return list(found)

    def outside(self, sources: Sequence[Source]) -> list[Result]:
        """The included results that occur in none of `sources`."""
        inside = {occurrence.entry for source in sources for occurrence in source.occurrences}
        return [result for key, result in self.by_id.items() if key not in inside and self.includes(result)]

    @property
    def texts(self) -> list[Source]:
        return [source for source in self.work.sources if source.sentences]


def in_sentence(occurrence: Occurrence, word: Result) -> Result:
    """An occurrence has its own analysis and status. Until it has, the word's analysis is the suggestion."""
    own = occurrence.decision
    if (own and own.status is not Status.SUGGESTED) or word.status is Status.SUGGESTED:
        return Result(replace(word.entry, decision=own or word.entry.decision), word.suggestion)
    guess = Decision(Status.SUGGESTED, note=own.note if own else word.note)
    return Result(replace(word.entry, decision=guess), Suggestion(word.analysis))


def _in_row(occurrence: Occurrence, word: Result) -> Result:
    """Where a table analyses an entry in several ways, each row has its own until the user changes them."""
    decision = word.entry.decision
    if not (occurrence.decision and decision and decision.how is How.IMPORTED and len(decision.analyses) > 1):
        return word
    own = set(map(leipzig.lines, occurrence.decision.analyses))
    here = tuple(analysis for analysis in decision.analyses if leipzig.lines(analysis) in own)
    return (
        replace(word, entry=replace(word.entry, decision=replace(decision, analyses=here))) if here else word
    )


class InSentence(NamedTuple):
    typed: str
    result: Result
    extras: Extras = ()


def sentences(shown: Shown, source: Source) -> Iterator[tuple[Sentence, list[InSentence | str]]]:
    """Each sentence of a text as its words, with the punctuation between them."""
    words: list[list[Occurrence]] = [[] for _ in source.sentences]
    for occurrence in source.occurrences:
        words[occurrence.row].append(occurrence)
    for sentence, own in zip(source.sentences, words, strict=True):
        items: list[InSentence | str] = []
        reached = 0
        for word in own:
            if (start := sentence.text.find(word.typed, reached, reached + len(word.typed) + 200)) >= 0:
                items += sentence.text[reached:start].split()
                reached = start + len(word.typed)
            items.append(InSentence(word.typed, shown.result(word, source), word.extras))
        rest = sentence.text[reached:].split()
        yield sentence, [*items, *(part for part in rest if not any(map(str.isalpha, part)))]


def excerpt(shown: Shown, size: int = 40) -> Work:
    """The first few included words with their rows or sentences, from which a preview is quickly made."""
    sources = []
    for source in shown.work.sources:
        rows: dict[int, None] = {}
        for occurrence in source.occurrences:
            if len(rows) < size and shown.includes(shown.result(occurrence, source)):
                rows[occurrence.row] = None
        sources.append(source.only(rows))
    keys = dict.fromkeys(occurrence.entry for source in sources for occurrence in source.occurrences)
    results = [shown.by_id[key] for key in keys if key in shown.by_id]
    return replace(shown.work, results=results + shown.outside(shown.work.sources)[:size], sources=sources)
