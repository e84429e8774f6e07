"""What the cells that an export added say on coming back: untouched, corrected, or spoiled on the way."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import cached_property

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Kind
from segkit.core.decisions import joined_notes, stance
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.letters import nfc, resemble
from segkit.core.sources import Returned
from segkit.formats import align
from segkit.formats.collect import imported
from segkit.formats.options import Past
from segkit.formats.table import answers, records
from segkit.formats.table.answers import Cells, essence, spells
from segkit.formats.table.records import Record

_MOST_GONE = 500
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


def _is_more_than_cuts(analysis: Analysis) -> bool:
    """Whether a TSV file writes it otherwise."""
    plain = (Kind.STEM, Kind.PREFIX, Kind.SUFFIX)
    return bool(analysis.given) or any(m.kind not in plain or len(m.spans) != 1 for m in analysis.morphs)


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
            for plain in (False, True)[: 1 + any(map(_is_more_than_cuts, d.analyses))]
        ]

    def is_in_file(self, record: Record) -> bool:
        return record.word in self._by_word

    def any_known(self) -> bool:
        return bool(self._by_word) or 2 * sum(word in self._past.sent for word in self._words) > len(
            self._words
        )

    @cached_property
    def _filed(self) -> dict[tuple[str, str], Decision]:
        said = (
            each.decision for source in self._past.sources for each in source.occurrences if each.decision
        )
        return {
            (a.word, essence(leipzig.lines(a)[0])): decision for decision in said for a in decision.analyses
        }

    def filed(self, word: str, form: str) -> Decision | None:
        """What became of this segmentation, if a file of the project has it in a column of its own."""
        return self._filed.get((word, essence(form)))

    def is_guess(self, word: str, form: str) -> bool:
        sent = self.of_word(word)
        return any(r.status is Status.SUGGESTED and essence(r.segmentation) == essence(form) for r in sent)

    @cached_property
    def _gone(self) -> list[str]:
        return [] if self._by_word else [word for word in self._past.sent if word not in self._words]

    @property
    def can_trace(self) -> bool:
        """Whether so few words have left the table that a respelled one can be looked for among them."""
        return len(self._gone) <= _MOST_GONE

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
        if not found and cells.form:
            like = get_close_matches(entry.word, self._gone, 5) if self.can_trace else ()
            found = [
                r for word in like for r in self.of_word(word) if _is_respelling(r, entry.word, cells.form)
            ]
        return found[0] if len(found) == 1 else min(found, key=unlikeness, default=None)

    def without_strays(self, cells: Cells, row: int, record: Record) -> Cells:
        """Where a row has another word's record, cells that say what that says were left behind with it."""
        here = self._by_row.get(row, ())
        if len(here) != 1 or here[0].word == record.word or here[0].word not in self._words:
            return cells
        said = zip(cells[1:4], *((r.glosses, r.status, r.note) for r in (here[0], record)), strict=True)
        return Cells(cells.form, *(None if cell == stray != own else cell for cell, stray, own in said))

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


def _is_respelling(record: Record, word: str, form: str) -> bool:
    """Whether `form` is what the record's analysis would be if its word were respelled."""
    moved = align.respelled(Decision(Status.SUGGESTED, record.analyses), word).analyses[0]
    return essence("-".join(moved.pieces)) == essence(form)


def _back(entry: Entry, cells: Cells, record: Record, sent: Decision) -> Decision:
    said = answers.status_of(cells.status)
    if cells.status == "" and record.status is Status.FLAGGED:
        said = Status.SUGGESTED
    status = said if said is not record.status else None
    note = sent.note if cells.note in (None, record.note) else cells.note or ""
    note = answers.with_status(note, cells.status)
    if cells.form == "":
        return Decision(Status.FLAGGED if said is Status.FLAGGED else Status.SUGGESTED, (), How.SHEET, note)
    corrected = _corrected(entry, cells, record, sent)
    form = cells.form or ""
    if (
        corrected
        and form != record.segmentation
        and status is not Status.APPROVED
        and _is_remark(form, corrected)
    ):
        return Decision(
            Status.FLAGGED, sent.analyses, How.SHEET, joined_notes([note, f"In the sheet: {form}"])
        )
    if corrected:
        return replace(imported(corrected, status or Status.APPROVED, note), how=How.SHEET)
    return replace(sent, status=status, how=How.SHEET, note=note) if status else replace(sent, note=note)


def _is_remark(form: str, analyses: Iterable[Analysis]) -> bool:
    """`wrong` or `ev-de?` is no correction. Suppletion looks the same, and so needs its status."""
    return any(
        a.given and (a.unaligned or len(a.morphs) == 1 or "?" in set(form) - set(a.word)) for a in analyses
    )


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
