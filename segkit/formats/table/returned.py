"""What the cells that an export added say on coming back: untouched, corrected, or spoiled on the way."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Kind
from segkit.core.decisions import stance
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.letters import nfc, resemble
from segkit.core.sources import Returned
from segkit.formats import align
from segkit.formats.collect import imported
from segkit.formats.options import Past
from segkit.formats.table import answers, records
from segkit.formats.table.answers import Cells, essence, spells
from segkit.formats.table.records import Record

_ERROR = re.compile(r"#[A-Z/0]+[!?]|Err:\d+")
_DATE = re.compile(r"\d{1,4}[-/. ]+\w{1,9}\.?([-/. ]+\d{2,4})?|[^\W\d]{3,9}[-. ]+\d{1,4}")
_DATED_GLOSS = re.compile(r"\d+([-/.]\d+){2}|\d\d?[-. ]+[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")


def converted(cell: str, word: str) -> bool:
    """Whether a spreadsheet has made a date or an error of a cell that should spell `word`.

    >>> converted("1-Mar", "mar1"), converted("mar-1", "mar1"), converted("#NAME?", "ma")
    (True, False, True)
    """
    return bool(_ERROR.fullmatch(cell) or _DATE.fullmatch(cell)) and not spells(cell, word)


def converted_gloss(cell: str) -> bool:
    return bool(_ERROR.fullmatch(cell) or _DATED_GLOSS.fullmatch(cell))


class Sent:
    """What was exported of a table's words: by its own records, or else as the open project remembers it."""

    def __init__(self, by_row: dict[int, list[Record]], past: Past, words: Collection[str]) -> None:
        self._by_row, self._past, self._words = by_row, past, words
        self._by_word: dict[str, list[Record]] = {}
        for record in (record for own in by_row.values() for record in own):
            self._by_word.setdefault(record.word, []).append(record)

    def of_word(self, word: str) -> list[Record]:
        """The latest first."""
        return self._by_word.get(word) or [
            Record(
                d.status, *answers.lines(d.status, d.analyses, word, plain), d.analyses, False, key, d.note
            )
            for key, d in reversed(self._past.sent.get(word, ()))
            for plain in (False, True)
        ]

    def is_in_file(self, record: Record) -> bool:
        return record.word in self._by_word

    def any_known(self) -> bool:
        return bool(self._by_word) or 2 * sum(word in self._past.sent for word in self._words) > len(
            self._words
        )

    @cached_property
    def _filed(self) -> set[tuple[str, str]]:
        said = (
            each.decision for source in self._past.sources for each in source.occurrences if each.decision
        )
        return {
            (a.word, essence(leipzig.lines(a)[0]))
            for d in said
            if d.status is Status.APPROVED
            for a in d.analyses
        }

    def is_guess(self, word: str, form: str) -> bool:
        """Whether segkit has guessed this, and no file of the project gives it as an analysis already."""
        sent = () if (word, essence(form)) in self._filed else self.of_word(word)
        return any(r.status is Status.SUGGESTED and essence(r.segmentation) == essence(form) for r in sent)

    def vanished(self, row: int) -> list[Record]:
        """The row's records of words that are no longer in the table."""
        return [record for record in self._by_row.get(row, ()) if record.word not in self._words]

    def belongs_to_another(self, word: str, form: str) -> bool:
        """As when one column was sorted without the others."""
        others = () if spells(form, word) else self.of_word(nfc(leipzig.spelled(form)))
        return any(record.segmentation == form for record in others)

    def record(self, entry: Entry, row: int, cells: Cells) -> Record | None:
        """Rows may have been sorted without the record column, so its place counts for little."""
        key, here = entry.id, self._by_row.get(row, ())

        def unlikeness(record: Record) -> tuple[int, ...]:
            said = zip(cells, (record.segmentation, record.glosses, record.status), strict=False)
            changed = [cell is not None and essence(cell) != essence(was) for cell, was in said]
            return record.entry != key, any(changed), record not in here, sum(changed)

        found = self.of_word(entry.word)
        if not found:  # It is new, or respelled.
            earlier = nfc(leipzig.spelled(cells.form or ""))
            found = self.vanished(row) or ([] if earlier in self._words else self.of_word(earlier))
        return found[0] if len(found) == 1 else min(found, key=unlikeness, default=None)

    def compared(self, entry: Entry, cells: Cells, record: Record, filed: Decision | None) -> Returned:
        """`filed` is what the user's own cells say now, and None if the table has no such cells."""
        if not resemble(
            record.word, entry.word
        ):  # Another word was typed over it, so only what changed counts.
            cells = cells._replace(
                status=None if cells.status == record.status else cells.status,
                note=None if cells.note == record.note else cells.note,
            )
            whole = (Analysis.whole(entry.word),)
            record = replace(record, status=Status.SUGGESTED, analyses=whole, note="", filed=0)
        original = Decision(record.status, record.analyses, note=record.note)
        sent = align.respelled(original, entry.word)
        back = _back(entry, cells, record, sent)
        if filed and record.filed not in (None, records.digest(filed)) and stance(back) == stance(sent):
            was_filed = records.digest(original) == record.filed
            if was_filed or stance(filed) != stance(None):
                back = replace(filed, note=back.note)
        return Returned(sent, back, self._past.has_sent(original), record.filed is not None)


def _back(entry: Entry, cells: Cells, record: Record, sent: Decision) -> Decision:
    said = answers.status_of(cells.status)
    if cells.status == "" and record.status is Status.FLAGGED:
        said = Status.SUGGESTED
    status = said if said is not record.status else None
    note = sent.note if cells.note in (None, record.note) else cells.note or ""
    if cells.form == "":
        return Decision(Status.FLAGGED if said is Status.FLAGGED else Status.SUGGESTED, (), How.SHEET, note)
    if corrected := _corrected(entry, cells, record, sent):
        return replace(imported(corrected, status or Status.APPROVED, note), how=How.SHEET)
    return replace(sent, status=status, how=How.SHEET, note=note) if status else replace(sent, note=note)


def _corrected(entry: Entry, cells: Cells, record: Record, sent: Decision) -> list[Analysis]:
    """The analyses, if the user has changed them. No mere tidying of a guess counts as that."""
    guess = record.status is Status.SUGGESTED
    recut = cells.form is not None and essence(cells.form) != essence(record.segmentation)
    gloss = record.glosses if cells.gloss is None else cells.gloss
    reglossed = (
        bool(gloss) and essence(gloss) != essence(record.glosses) if guess else gloss != record.glosses
    )
    if not (recut or reglossed):
        return []
    form = cells.form if recut and cells.form else answers.lines(sent.status, sent.analyses, "", False)[0]
    found = answers.analyses(entry, form, gloss)
    if not reglossed and any(analysis.given and not analysis.given.morphs for analysis in found):
        found = [
            _keeping_glosses(analysis, sent.analyses[0]) for analysis in answers.analyses(entry, form, "")
        ]
    # Replacing a spelling throughout a sheet changes the words, the cuts and the stems' glosses in step.
    if guess and (record.word != entry.word or not recut):
        stems = {entry.stem_gloss, *(m.gloss for m in sent.analyses[0].morphs if m.kind is Kind.STEM)}
        if _outline(found, stems) == _outline(sent.analyses, stems):
            return []
    return found


def _outline(analyses: Iterable[Analysis], stems: Collection[str]) -> list[tuple[tuple[int, ...], list[str]]]:
    """The cuts, and the glosses other than `stems`."""

    def bare(gloss: str) -> str:
        return re.sub(r"[\W_]", "", gloss)

    skipped = set(map(bare, stems))
    return [(a.cuts, [m.gloss for m in a.morphs if bare(m.gloss) not in skipped]) for a in analyses]


def _keeping_glosses(analysis: Analysis, old: Analysis) -> Analysis:
    """New cuts beside the old glosses: the morphs that are still there keep theirs."""
    glosses = {morph.spans: morph.gloss for morph in old.morphs}
    return align.reglossed(analysis, [glosses.get(morph.spans, "") for morph in analysis.divided.morphs])
