"""What is exported, and the choices that say how."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Entry, Result, Status
from segkit.core.errors import SegkitError
from segkit.core.sources import Occurrence, Sentence, Source
from segkit.grammar.evidence import Evidence
from segkit.grammar.knowledge import NO_KNOWLEDGE, Knowledge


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

    def includes(self, result: Result) -> bool:
        return bool(self.options.guesses) or result.status is Status.APPROVED

    def result(self, occurrence: Occurrence) -> Result:
        return self.by_id.get(occurrence.entry) or Result(Entry(occurrence.typed))

    def analyses(self, occurrence: Occurrence) -> Sequence[Analysis]:
        """Those that apply here: the file's own as long as they stand, or else all that the entry has."""
        current = self.result(occurrence).analyses
        own = set(map(leipzig.lines, occurrence.analyses))
        return [analysis for analysis in current if own and leipzig.lines(analysis) in own] or current

    def outside(self, sources: Sequence[Source]) -> list[Result]:
        """The included results that occur in none of `sources`."""
        inside = {occurrence.entry for source in sources for occurrence in source.occurrences}
        return [result for key, result in self.by_id.items() if key not in inside and self.includes(result)]

    @property
    def texts(self) -> list[Source]:
        return [source for source in self.work.sources if source.sentences]


def sentences(source: Source) -> Iterator[tuple[Sentence, list[Occurrence | str]]]:
    """Each sentence of a text as its words, with the punctuation between them."""
    words: list[list[Occurrence]] = [[] for _ in source.sentences]
    for occurrence in source.occurrences:
        words[occurrence.row].append(occurrence)
    for sentence, own in zip(source.sentences, words, strict=True):
        items: list[Occurrence | str] = []
        reached = 0
        for word in own:
            if (start := sentence.text.find(word.typed, reached, reached + len(word.typed) + 200)) >= 0:
                items += sentence.text[reached:start].split()
                reached = start + len(word.typed)
            items.append(word)
        rest = sentence.text[reached:].split()
        yield sentence, [*items, *(part for part in rest if not any(map(str.isalpha, part)))]


def excerpt(shown: Shown, size: int = 40) -> Work:
    """The first few included words with their rows or sentences, from which a preview is quickly made."""
    sources = []
    for source in shown.work.sources:
        rows: dict[int, None] = {}
        for occurrence in source.occurrences:
            if len(rows) < size and shown.includes(shown.result(occurrence)):
                rows[occurrence.row] = None
        if source.layout and rows:
            rows |= dict.fromkeys(at for at in source.layout.heading_rows if at < max(rows))
        places = {row: place for place, row in enumerate(sorted(rows))}
        layout = source.layout and replace(
            source.layout, heading_rows=tuple(places[at] for at in source.layout.heading_rows if at in places)
        )
        part = replace(
            source,
            occurrences=tuple(replace(o, row=places[o.row]) for o in source.occurrences if o.row in places),
            rows=tuple(source.rows[at] for at in places if source.rows),
            sentences=tuple(source.sentences[at] for at in places if source.sentences),
            problems=(),
            layout=layout,
        )
        sources.append(part)
    keys = dict.fromkeys(occurrence.entry for source in sources for occurrence in source.occurrences)
    results = [shown.by_id[key] for key in keys if key in shown.by_id]
    return replace(shown.work, results=results + shown.outside(shown.work.sources)[:size], sources=sources)
