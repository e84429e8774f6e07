"""Entries from a table of any shape."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.entries import Entry
from segkit.core.letters import nfc
from segkit.core.sources import Dataset, Layout, Role, Sentence
from segkit.formats import text
from segkit.formats.collect import Collector, affix
from segkit.formats.options import Reading, Shape
from segkit.formats.table import cells, records, sheets
from segkit.formats.table.grids import Headings
from segkit.formats.table.proposal import WORDS, Arrangement, arrange, letter
from segkit.formats.table.sheets import Sheet
from segkit.formats.table.survey import DASHES

_ANSWERS = (
    Role.SEGMENTATION,
    Role.SOUNDS,
    Role.GLOSSES,
    Role.CONFIDENCE,
    Role.STATUS,
    Role.NOTE,
    Role.RECORD,
)
_IDENTITY = (Role.LEMMA, Role.FEATURES, Role.WORD_GLOSS)
_REMEMBERED = ("language", "skip", "variants", "brackets", "divided", "affixes", "fill_down")
_LEFT_OUT = "rows left out"
Row = list[str]
Numbered = tuple[int, Row]


def read(data: bytes, reading: Reading) -> Dataset:
    sheet = sheets.load(data, reading)
    settled = arrange(sheet, reading)
    kind = _Sentences if settled.shape is Shape.SENTENCES else WordTable
    return kind(sheet, settled, Collector(reading, "table")).dataset()


def slots(roles: Sequence[Role]) -> dict[int, dict[Role, int]]:
    """Each column of words, with the columns of analysis that belong to it: those up to the next one."""
    found: dict[int, dict[Role, int]] = {at: {} for at, role in enumerate(roles) if role in WORDS}
    owner = next(iter(found), None)
    for at, role in enumerate(roles):
        if role in WORDS:
            owner = at
        elif role in _ANSWERS and owner is not None:
            found[owner].setdefault(role, at)
    return found


class _Table:
    """What tables of words and of sentences share: finding the rows to read, and accounting for the rest."""

    def __init__(self, sheet: Sheet, arranged: Arrangement, collector: Collector) -> None:
        self.sheet, self.arranged, self.collector, self.reading = (
            sheet,
            arranged,
            collector,
            collector.reading,
        )
        self.places = {role: at for at, role in reversed(list(enumerate(arranged.roles)))}
        self.headings = Headings(sheet.cells, arranged)
        widths = Counter(map(len, filter(any, sheet.rows[arranged.start :])))
        usual = (
            max(widths, key=widths.__getitem__, default=0)
            if arranged.header is None
            else len(sheet.rows[arranged.header])
        )
        self.width = max(
            [usual, *(at + 1 for at, role in enumerate(arranged.roles) if role is not Role.IGNORE)]
        )

    def cell(self, row: Row, role: Role) -> str:
        return row[self.places[role]] if role in self.places else ""

    def leave_out(self, at: int, reason: str) -> None:
        self.collector.report(at + 1, reason, " ".join(filter(None, self.sheet.rows[at])))
        self.collector.account[_LEFT_OUT] += 1

    def body(self) -> list[Numbered]:
        """The rows below the headings that have something in them, and are of the chosen language."""
        rows = [(at, row) for at, row in enumerate(self.sheet.cells) if any(row)]
        self.collector.account["rows empty"] += len(self.sheet.cells) - len(rows)
        for at, _ in rows:
            if at < self.arranged.start and at not in self.headings.used:
                self.leave_out(at, "A title or note above the table.")
        rows = [(at, row) for at, row in rows if at >= self.arranged.start]
        languages = Counter(filter(None, (self.cell(row, Role.LANGUAGE) for _, row in rows)))
        if len(languages) < (2 if self.reading.options.language is None else 1):
            return rows
        answers = {name: f"{name} ({number:,} rows)" for name, number in languages.items()}
        question = "The table has several languages. Which one is to be read?"
        chosen = self.reading.pick("language", question, answers | {"all": "All of them together"}, None)
        kept = [
            (at, row) for at, row in rows if chosen == "all" or self.cell(row, Role.LANGUAGE) in (chosen, "")
        ]
        self.collector.account["rows of other languages"] += len(rows) - len(kept)
        return kept

    def sound(self, rows: Iterable[Numbered]) -> Iterator[Numbered]:
        """The rows that have the right number of cells, and text in them. The others are reported."""
        arranged = self.arranged
        needed = self.places.get(Role.FEATURES, -1) if arranged.header is None else -1
        for at, row in rows:
            if (typed := len(self.sheet.rows[at])) <= needed:
                self.leave_out(at, "It has no features.")
            elif typed > self.width and any(row[self.width :]):
                self.leave_out(at, f"It has {typed} columns where the others have {self.width}.")
            elif self.cell(row, Role.STATUS) == records.LEFT_OUT:
                self.leave_out(
                    at, f"Its status is “{records.LEFT_OUT}”. Clear that cell once the row is mended."
                )
            elif not self.sheet.faults or self._survives_faults(at, row):
                yield at, row
        self.collector.account["rows of headings"] += len(self.headings.used)

    def _survives_faults(self, at: int, row: Row) -> bool:
        """Excel turns the gloss `1-2` into a date, and `=ka` into an error. Such a cell is read as empty."""
        for column, role in enumerate(self.arranged.roles):
            if role is not Role.IGNORE and (fault := self.sheet.faults.get((at, column))):
                place = f"{letter(column)}{at + 1}"
                message = f"Cell {place} is {fault} ({row[column]}). Format it as text and retype it."
                if role in _IDENTITY or self.arranged.columns(*WORDS) == [column]:
                    self.leave_out(at, message)
                    return False
                self.collector.report(at + 1, message, kept=True)
                row[column] = ""
        return True


class _Sentences(_Table):
    def dataset(self) -> Dataset:
        for at, row in self.sound(self.body()):
            lines = (self.cell(row, role) for role in (Role.SENTENCE, Role.SEGMENTATION, Role.GLOSSES))
            spoken, forms, glosses = (line.replace("\\t", " ").split() for line in lines)  # CLDF writes \t.
            spoken = [] if spoken == forms else spoken
            words = spoken if not forms or len(spoken) == len(forms) else list(map(leipzig.spelled, forms))
            if not words:
                self.leave_out(at, "It has no sentence.")
                continue
            tokens = text.glossed(self.collector, words, forms, glosses if forms else [], at + 1)
            about = self.cell(row, Role.TRANSLATION), "", self.cell(row, Role.REFERENCE)
            text.add_sentence(self.collector, Sentence(" ".join(spoken or words), *about), tokens, at + 1)
        return self.collector.dataset()


class WordTable(_Table):
    def __init__(self, sheet: Sheet, arranged: Arrangement, collector: Collector) -> None:
        reading = collector.reading
        if not arranged.columns(*WORDS):
            if not arranged.columns(Role.SEGMENTATION):
                raise reading.fault("say which column holds the words (--words COLUMN).")
            arranged.roles[arranged.columns(Role.SEGMENTATION)[0]] = Role.WORD
            reading.options = replace(reading.options, divided=True)
        super().__init__(sheet, arranged, collector)
        self.slots = slots(arranged.roles)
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
        self.forms = cells.Forms.ask(
            words,
            heading,
            reading,
            glossed=None if arranged.columns(Role.SEGMENTATION, Role.SOUNDS) else Role.GLOSSES in self.places,
            lexicon=None if self.featured else Role.HEADWORD in self.places,
        )

    def dataset(self) -> Dataset:
        for at, row in self.sound(self._filled_down(self.headings.passing(self.rows))):
            self._add_row(at, row)
        settings = {c.option: c.value for c in self.reading.choices if c.option in _REMEMBERED and c.value}
        settings |= {} if self.arranged.shape is Shape.FORMS else {"shape": self.arranged.shape}
        layout = Layout(tuple(self.arranged.roles), tuple(self.headings.lowest), settings)
        return self.collector.dataset(rows=tuple(self.sheet.rows), layout=layout)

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
        shared, outcome = self._shared(at, row, found), _LEFT_OUT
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
            outcome = "rows imported" if len(collector.entries) > before[0] else "rows merged with a repeat"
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
        return Entry("", lemma, features if self.featured else None, word_class, count or 1, meaning)

    def _add_form(
        self, shared: Entry, typed: str, at: int, row: Row, column: int, place: tuple[int, int]
    ) -> None:
        """`place` is which of how many forms in its cell this is."""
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
        if self.slots[column] or self.forms.divided:
            entry = self._decided(entry, typed, row, self.slots[column], *place)
        self.collector.add(entry, spelled, at + 1, at, column)

    @cached_property
    def _records(self) -> dict[str, list[records.Record]]:
        found: dict[str, list[records.Record]] = {}
        for at in self.arranged.columns(Role.RECORD):
            for record in (each for _, row in self.rows for each in records.decode(row[at])):
                found.setdefault(record.word, []).append(record)
        return found

    def _decided(
        self, entry: Entry, typed: str, row: Row, slot: dict[Role, int], place: int, forms: int
    ) -> Entry:
        def own(role: Role) -> str:
            whole = row[slot[role]] if role in slot else ""
            parts = f" {whole} ".split(records.VARIANTS) if forms > 1 else [whole]
            return parts[place].strip() if len(parts) == forms else whole

        form, gloss = own(Role.SEGMENTATION), own(Role.GLOSSES)
        saved = records.decode(row[slot[Role.RECORD]]) if Role.RECORD in slot else []
        record = saved[place] if len(saved) == forms else None
        if record and record.word != entry.word and (moved := self._records.get(entry.word)):
            # The rows were sorted without the hidden column, which must not make every guess a correction.
            record = min(moved, key=lambda each: (each.segmentation != form, each.glosses != gloss))
        if form != typed and (form in self.forms.skip or form in DASHES):
            form = ""
        elif not form and " + " in own(Role.SOUNDS):
            form = cells.from_sounds(own(Role.SOUNDS), entry.word)
        elif self.forms.divided and Role.SEGMENTATION not in slot:
            form = typed if gloss or record or entry.word != nfc(typed) else ""
        elif self.arranged.header is None and "|" in form:
            gloss = cells.unimorph_glosses(form, self.cell(row, Role.FEATURES))
        features = entry.features or (None if record.bare else ()) if record else entry.features
        decision = records.decide(entry, form, gloss, own(Role.STATUS), own(Role.NOTE), record)
        return replace(entry, features=features, decision=decision)


def _tidy(cell: str) -> str:
    return nfc(" ".join(cell.split())) if cell else ""
