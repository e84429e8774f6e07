"""What a table says of its words' analyses, in the user's own columns and in those that an export added."""

from collections.abc import Sequence

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.decisions import UNDECIDED, written
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.letters import nfc
from segkit.core.sources import Returned, Role
from segkit.formats.table import added, answers, cells, records, returned
from segkit.formats.table.added import Slot
from segkit.formats.table.answers import Cells
from segkit.formats.table.proposal import letter
from segkit.formats.table.rows import Numbered, Row, Table
from segkit.formats.table.survey import DASHES

_CELLS = (Role.SEGMENTATION, Role.GLOSSES, Role.STATUS, Role.NOTE, Role.CONFIDENCE)
_APPROVE = {False: "No, keep them as guesses", True: "Yes, approve them"}
_MANY = 3
Place = tuple[int, int]  # Which of how many forms in one cell.


class Analysed:
    def __init__(
        self, table: Table, slots: dict[int, Slot], forms: cells.Forms, rows: Sequence[Numbered]
    ) -> None:
        self.table, self.slots, self.forms = table, slots, forms
        arranged, past = table.arranged, table.reading.past
        self._record_columns = arranged.columns(Role.RECORD)
        by_row = {at: [r for c in self._record_columns for r in records.decode(row[c])] for at, row in rows}
        typed = (form for _, row in rows for c in slots if row[c] for form in forms.of(row[c]))
        words = {nfc(forms.spelled(form)) for form in typed} if self._record_columns or past.sent else set()
        self.sent = returned.Sent(by_row, past, words)
        self._recognised = self.sent.any_known()
        body = [row for at, row in rows if at not in table.headings.used]
        # A column that was emptied from top to bottom is as good as deleted.
        self._emptied = {c for c in arranged.added if len(body) > 1 and not any(row[c] for row in body)}
        self._emptied -= set(arranged.columns(Role.NOTE))
        # A table of the project that has gained a whole column of segmentations may be an export of it.
        self._sudden = {
            c
            for c in arranged.unfamiliar
            if arranged.roles[c] is Role.SEGMENTATION and sum(bool(row[c]) for row in body) >= 0.9 * len(body)
        }
        self._reglossed: dict[frozenset[str], list[int]] = {}  # Guesses with other glosses, by what changed.
        self._replaced: dict[int, dict[int, str]] = {}
        self._doubted: list[str] = []
        self._unchecked = 0

    def restored(self, typed: str, at: int, column: int) -> str:
        """The word as it was exported, if a spreadsheet has since taken it for a date or a formula."""
        gone = self.sent.vanished(at) if self._record_columns else []
        if gone and returned.converted(typed, gone[0].word) and not self.sent.of_word(nfc(typed)):
            self._report_converted(at, column, typed)
            self._replaced.setdefault(at, {})[column] = gone[0].word
            return gone[0].word
        return typed

    def read(
        self, entry: Entry, typed: str, at: int, row: Row, column: int, place: Place
    ) -> tuple[Entry, Returned | None]:
        """The entry with what the user's own cells say of it, and what the added cells say."""
        slot = self.slots[column]
        if not (slot.own or slot.added or self.forms.divided):
            return entry, None
        own = self._own_cells(entry, typed, at, row, slot, place)
        ours = self._cells(entry.word, at, row, slot.added, place)
        recorded = self.table.arranged.recorded
        if recorded and not recorded.own and self.forms.divided and Role.SEGMENTATION not in slot.added:
            # Such an export has its analyses in the cells of the words.
            own, ours = Cells(), ours._replace(form=typed)
            if place[1] == 1:
                self._replaced.setdefault(at, {})[column] = self.forms.spelled(typed)
        if own.note and not ours.note and not self._record_columns:  # It may never have been filled.
            ours = ours._replace(note=None)
        filed = answers.at_face_value(entry, own)
        if filed and own.form and not own.status:
            filed = self._own_decision(entry, filed, own.form, at, slot, ours)
        own_say = None if own.form is None else filed or UNDECIDED
        came = self._came_back(entry, ours, at, slot, own_say) if slot.added else None
        if came and not (ours.status and not answers.is_status(ours.status)):  # A draft stays as typed.
            self._replaced.setdefault(at, {}).update(dict.fromkeys(slot.added.values(), ""))
        if came and own.form is None:
            came = replace(came, final=True)
        if (
            not entry.features
            and recorded
            and not recorded.own
            and (sent := self.sent.record(entry, at, ours))
        ):
            entry = replace(entry, features=None if sent.bare else ())
        return replace(entry, decision=filed), came

    def _own_decision(
        self, entry: Entry, filed: Decision, form: str, at: int, slot: Slot, ours: Cells
    ) -> Decision:
        """A guess may have been copied into the user's own column, and stays one until they say otherwise."""
        guess, earlier = replace(filed, status=Status.SUGGESTED), self.sent.filed(entry.word, form)
        held_back = earlier and earlier.status is Status.SUGGESTED and not earlier.note
        if slot.added:
            record = self.sent.record(entry, at, ours) if self._record_columns else None
            return guess if held_back or (record and record.filed == records.digest(guess)) else filed
        suspect = slot.own.get(Role.SEGMENTATION) in self._sudden or self.sent.is_guess(entry.word, form)
        return self._unless_guessed(filed, form) if held_back or (suspect and not earlier) else filed

    def _cells(self, word: str, at: int, row: Row, columns: dict[Role, int], place: Place) -> Cells:
        """One form's share of the cells. Where a cell has several forms, its segmentation shows its place."""
        (index, count), skipped = place, self._emptied
        whole = [
            None
            if (c := columns.get(role)) is None or c in skipped or (at, c) in self.table.spoiled
            else row[c]
            for role in _CELLS
        ]
        forms = f" {whole[0] or ''} ".split(answers.VARIANTS)
        if count == 1 == len(forms):
            return Cells(*whole)
        spelling = [n for n, form in enumerate(forms) if answers.spells(form, word)]
        if spelling and index not in spelling:
            index, count = spelling[0], len(forms)
        elif spelling or not whole[0]:
            count = len(forms) if whole[0] else count
        elif len(forms) != count:
            return Cells()

        def share(cell: str | None) -> str | None:
            parts = f" {cell} ".split(answers.VARIANTS)
            return parts[index].strip() if cell and len(parts) == count else cell

        return Cells(*map(share, whole))

    def _own_cells(self, entry: Entry, typed: str, at: int, row: Row, slot: Slot, place: Place) -> Cells:
        own = self._cells(entry.word, at, row, slot.own, place)
        form, sounds = own.form, row[slot.own[Role.SOUNDS]] if Role.SOUNDS in slot.own else ""
        if form and form != typed and (form in self.forms.skip or form in DASHES):
            form = ""
        elif form and returned.converted(form, entry.word):
            self._report_converted(at, slot.own[Role.SEGMENTATION], form)
            form = None
        elif not form and " + " in sounds:
            form = cells.from_sounds(sounds, entry.word)
        elif self.forms.divided and Role.SEGMENTATION not in slot.own:
            form = typed if own.gloss or entry.word != nfc(typed) else ""
        elif form and self.table.arranged.header is None and "|" in form:
            own = own._replace(gloss=cells.unimorph_glosses(form, self.table.cell(row, Role.FEATURES)))
        return own._replace(form=form)

    def _came_back(
        self, entry: Entry, ours: Cells, at: int, slot: Slot, filed: Decision | None
    ) -> Returned | None:
        record = self.sent.record(entry, at, ours)
        if (form := ours.form) and not (record and form == record.segmentation):
            place = slot.added.get(Role.SEGMENTATION, 0)
            if returned.converted(form, entry.word):
                self._report_converted(at, place, form)
                ours = ours._replace(form=None)
            elif self.sent.belongs_to_another(entry.word, form):
                reason = f"Cell {letter(place)}{at + 1} has another word's segmentation, and is not used."
                self.table.collector.report(at + 1, reason, f"{entry.word}: {ours.form}", kept=True)
                ours = Cells()
        if record and ours.gloss and ours.gloss != record.glosses and returned.converted_gloss(ours.gloss):
            self._report_converted(at, slot.added[Role.GLOSSES], ours.gloss)
            ours = ours._replace(gloss=None)
        if record and (self.sent.is_in_file(record) or ours.form != ""):
            ours = self._in_place(entry, ours, at, record)
            came = self.sent.compared(entry, ours, record, filed)
            self._note_reglossing(came, ours, record)
            return came
        if record:  # Left unanalysed by an export of the approved words, unless it was emptied.
            return (
                None if record.status is Status.SUGGESTED else self.sent.compared(entry, ours, record, filed)
            )
        back = answers.at_face_value(entry, ours)
        if back and ours.form and not ours.status:
            guessed = bool(ours.confidence and added.is_confidence(ours.confidence))
            if guessed or (ours.status is None and not (self._recognised and self.sent.can_trace)):
                back = self._unless_guessed(back, ours.form)
        elif back and back.status is Status.SUGGESTED and ours.form:
            self._unchecked += answers.is_status(ours.status or "")
        return Returned(None, back) if back else None

    def _in_place(self, entry: Entry, ours: Cells, at: int, record: records.Record) -> Cells:
        cells = self.sent.without_strays(ours, at, record)
        if cells[:4] != ours[:4]:
            reason = (
                "Only a part of this row was sorted, so the cells that belong to another word are not used."
            )
            self.table.collector.report(at + 1, reason, entry.word, kept=True)
        return cells

    def _note_reglossing(self, came: Returned, ours: Cells, record: records.Record) -> None:
        unticked = record.status is Status.SUGGESTED and answers.status_of(ours.status) in (
            None,
            record.status,
        )
        recut = ours.form is not None and answers.essence(ours.form) != answers.essence(record.segmentation)
        if unticked and not recut and came.back.how is How.SHEET and came.back.status is not Status.SUGGESTED:
            changed = {*leipzig.split(record.glosses)} ^ {*leipzig.split(ours.gloss or "")}
            self._reglossed.setdefault(frozenset(changed), []).append(len(self.table.collector.occurrences))

    def _doubt_reglossings(self) -> None:
        """One gloss replaced throughout, or a column that slipped, says nothing of the cuts beside it."""
        collector = self.table.collector
        total = sum(map(len, self._reglossed.values()))
        slipped = total >= _MANY and 4 * total > len(collector.returned)
        for numbers in (each for each in self._reglossed.values() if slipped or len(each) >= _MANY):
            for number in filter(collector.returned.__contains__, numbers):
                came = collector.returned[number]
                back = self._unless_guessed(came.back, written(came.back))
                collector.returned[number] = replace(came, back=back)

    def _unless_guessed(self, decision: Decision, form: str) -> Decision:
        self._doubted.append(form)
        return decision if self.table.reading.options.approve else replace(decision, status=Status.SUGGESTED)

    def _report_converted(self, at: int, column: int, text: str) -> None:
        reason = f"A spreadsheet made a date or an error of cell {letter(column)}{at + 1}, so it is not used."
        self.table.collector.report(at + 1, f"{reason} Format it as text and retype it.", text, kept=True)

    def finish(self) -> None:
        """Ask about, or report, what could not be told."""
        self._doubt_reglossings()
        if doubted := self._doubted:
            question = (
                f"{len(doubted):,} segmentation{'s are' if len(doubted) > 1 else ' is'} not marked, and may "
                f"be segkit's own guesses (“{doubted[0][:60]}”). Have you checked them all?"
            )
            self.table.reading.choose("approve", question, _APPROVE, False, sure=False)
        if self._unchecked and not self._recognised:
            reason = (
                "Rows marked “suggested” stay guesses, even if corrected. To keep a correction, set "
                "its status to “approved”, or import the sheet into the project that exported it."
            )
            self.table.collector.report(0, reason, kept=True)

    def own_rows(self) -> tuple[tuple[str, ...], ...]:
        """The rows as typed, less what was read from the added columns: that is no part of the file."""
        rows, headings = list(self.table.sheet.rows), self.table.headings.used
        for at, row in enumerate(rows if self._record_columns or self._replaced else ()):
            changes = dict.fromkeys(self._record_columns, "") | self._replaced.get(at, {})
            if at not in headings:
                rows[at] = tuple(changes.get(column, cell) for column, cell in enumerate(row))
        return tuple(rows)
