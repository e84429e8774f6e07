"""Entries from a table of words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from segkit.core.entries import Entry
from segkit.core.letters import nfc
from segkit.core.sources import Dataset, Layout, Role
from segkit.formats.collect import Collector, affix
from segkit.formats.options import HABITS, Shape
from segkit.formats.table import added, answers, cells
from segkit.formats.table.added import WORDS
from segkit.formats.table.analysed import Analysed
from segkit.formats.table.proposal import Arrangement, letter
from segkit.formats.table.rows import LEFT_OUT, Numbered, Row, Table
from segkit.formats.table.sheets import Sheet

MAX_WORD_COLUMNS = 2000  # With segkit's columns beside each, they still fit on a sheet.


class WordTable(Table):
    def __init__(self, sheet: Sheet, arranged: Arrangement, collector: Collector) -> None:
        reading = collector.reading
        if not arranged.columns(*WORDS):
            if not arranged.columns(Role.SEGMENTATION):
                raise reading.fault("say which column holds the words (--words COLUMN).")
            if arranged.recorded:
                raise reading.fault("its column of words is gone. Put it back, or export the table again.")
            arranged.roles[arranged.columns(Role.SEGMENTATION)[0]] = Role.WORD
            reading.options = replace(reading.options, divided=True)
        super().__init__(sheet, arranged, collector)
        self.slots = added.slots(arranged.roles, arranged.added)
        if len(self.slots) > MAX_WORD_COLUMNS:
            raise reading.fault(
                f"it has {len(self.slots):,} columns of words, and the limit is {MAX_WORD_COLUMNS:,}."
            )
        self.rows = self.body()
        rows, paradigms = [row for _, row in self.rows], arranged.shape is not Shape.FORMS
        self.features = cells.Features(
            {at: arranged.names[at] for at in arranged.columns(Role.FEATURES)}, rows
        )
        self.featured = paradigms or self.features.filled or Role.WORD_GLOSS in self.places
        heading = [] if arranged.header is None else [sheet.cells[arranged.header][at] for at in self.slots]
        words = [
            row[at] for row in rows for at in self.slots if row[at] and not (paradigms and row[at] in heading)
        ]
        collector.check_size(len(set(words)), len(words))
        own = {role for slot in self.slots.values() for role in slot.own}
        self.forms = cells.Forms.ask(
            words,
            heading,
            reading,
            glossed=None if own & {Role.SEGMENTATION, Role.SOUNDS} else Role.GLOSSES in own,
            lexicon=None if self.featured else Role.HEADWORD in self.places,
        )

        self.meanings_added: dict[int, str] = {}
        self.analysed = Analysed(self, self.slots, self.forms, self.rows)

    def dataset(self) -> Dataset:
        for at, row in self.sound(self._filled_down(self.headings.passing(self.rows))):
            self._add_row(at, row)
        for at, text in self.meanings_added.items():
            self.collector.report(at + 1, "It gives another meaning to a word of an earlier row.", text, True)
        self.analysed.finish()
        arranged = self.arranged
        settings = {c.option: c.value for c in self.reading.choices if c.option in HABITS and c.value}
        settings |= {} if arranged.shape is Shape.FORMS else {"shape": arranged.shape}
        layout = Layout(tuple(arranged.roles), tuple(self.headings.lowest), settings, arranged.added)
        origin = arranged.recorded.version if arranged.recorded else None
        dataset = self.collector.dataset(rows=self.analysed.own_rows(), layout=layout, origin=origin)
        return replace(dataset, excerpt=bool(arranged.recorded and arranged.recorded.excerpt))

    def _filled_down(self, rows: Iterable[Numbered]) -> Iterator[Numbered]:
        """What were merged cells before the table was saved as text or ods."""
        paradigms = self.arranged.shape is not Shape.FORMS
        lemmas = [self.cell(row, Role.LEMMA) for _, row in self.rows]
        runs = sum(bool(above and not below) for above, below in pairwise(lemmas))
        gaps = (
            self.features.filled
            and lemmas[0]
            and runs > (not paradigms)
            and 2 * runs >= sum(map(bool, lemmas))
        )
        columns = list(self.features.names)[:-1] if paradigms else []
        question = "Does an empty lemma cell continue the lemma above it?"
        asked = gaps or self.reading.options.fill_down
        if asked and self.reading.choose("fill_down", question, cells.YES_NO, paradigms, sure=paradigms):
            columns += self.arranged.columns(Role.LEMMA, Role.MEANING)
        above: Row = []
        for at, row in rows:
            if columns and above and self.cell(row, Role.LEMMA) in ("", self.cell(above, Role.LEMMA)):
                row = [cell or (above[c] if c in columns else "") for c, cell in enumerate(row)]
            above = row
            yield at, row

    def _add_row(self, at: int, row: Row) -> None:
        collector, forms = self.collector, self.forms
        found = [(column, forms.of(row[column])) for column in self.slots if row[column]]
        if not any(typed for _, typed in found):
            skipped = (
                "A placeholder."
                if found and row[found[0][0]] in forms.skip
                else "It has no form in brackets."
            )
            self.leave_out(at, skipped if found else "It has no word.")
            return
        before = len(collector.entries), len(collector.occurrences)
        shared, outcome = self._shared(at, row, found), LEFT_OUT
        for column, typed_forms in found:
            if not typed_forms:
                collector.report(at + 1, f"Cell {letter(column)}{at + 1} is skipped.", row[column], kept=True)
            for place, typed in enumerate(typed_forms):
                if forms.affixes and (known := affix(typed, shared.meaning or self.cell(row, Role.GLOSSES))):
                    collector.add_affixes([known])
                    outcome = "rows read as affixes or clitics"
                else:
                    self._add_form(shared, typed, at, row, column, (place, len(typed_forms)))
        if len(collector.occurrences) > before[1]:
            repeat = "rows adding a meaning" if at in self.meanings_added else "rows merged with a repeat"
            outcome = "rows imported" if len(collector.entries) > before[0] else repeat
        collector.account[outcome] += 1

    def _shared(self, at: int, row: Row, found: Sequence[tuple[int, list[str]]]) -> Entry:
        """What the forms of a row have in common, as an entry without a word."""
        cell, shape = self.cell, self.arranged.shape
        lemma, features = _tidy(cell(row, Role.LEMMA)), self.features.of(row)
        if Role.WORD_GLOSS in self.places:
            named, glossed = cells.from_gloss(cell(row, Role.WORD_GLOSS))
            lemma, features = lemma or named, features or glossed
        if not lemma and shape in (
            Shape.LEXEMES,
            Shape.GRIDS,
        ):  # Its headword, or its first form, names a lexeme.
            cited = min(
                (self.arranged.roles[c] is not Role.HEADWORD, c, typed[0]) for c, typed in found if typed
            )[2]
            lemma = self.headings.lemma or _tidy(self.forms.spelled(cited))
            self.headings.lemma = lemma if shape is Shape.GRIDS else ""
        count = cells.count(counted) if (counted := cell(row, Role.COUNT)) else 1
        if count is None:
            self.collector.report(
                at + 1, f"The count “{counted}” is no whole number, and is taken as 1.", kept=True
            )
        word_class, meaning = _tidy(cell(row, Role.WORD_CLASS)), _tidy(cell(row, Role.MEANING))
        entry = Entry("", lemma, features if self.featured else None, word_class, count or 1)
        return entry.also_meaning(meaning.split(answers.VARIANTS) if self.arranged.added else [meaning])

    def _add_form(
        self, shared: Entry, typed: str, at: int, row: Row, column: int, place: tuple[int, int]
    ) -> None:
        """`place` is which of how many forms in its cell this is."""
        typed = self.analysed.restored(typed, at, column)
        if "\n" in typed or "\t" in typed:
            typed = " ".join(typed.split())
            self.collector.report(
                at + 1, "A line break or tab in the word is read as a space.", typed, kept=True
            )
        if not (spelled := self.forms.spelled(typed)):
            self.collector.report(at + 1, "It has boundaries and no letters.", typed)
            return
        entry = replace(shared, word=nfc(spelled), lemma=self.headings.lemmas.get(column, shared.lemma))
        if labels := self.headings.labels.get(column):
            entry = replace(entry, features=tuple(dict.fromkeys([*(entry.features or ()), *labels])))
        entry, returned = self.analysed.read(entry, typed, at, row, column, place)
        known = self.collector.entries.get(entry.id) if entry.meaning else None
        if self.collector.add(entry, spelled, at + 1, at, column):
            self.collector.came_back(returned)
            if known and known.meaning and entry.meaning not in known.meanings:
                self.meanings_added[at] = f"{entry.word}: {'; '.join([*known.meanings, entry.meaning])}"


def _tidy(cell: str) -> str:
    return nfc(" ".join(cell.split())) if cell else ""
