"""Entries from a table of any shape."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from segkit import leipzig
from segkit.entries import Decision, Entry
from segkit.formats import cells, headings, records, sheets, text
from segkit.formats.collect import Collector, affix
from segkit.formats.headings import is_label, is_tag
from segkit.formats.options import Reading, Shape
from segkit.formats.proposal import WORDS, Plan, letter, plan, share
from segkit.formats.sheets import Sheet
from segkit.graphemes import nfc
from segkit.sources import Dataset, Layout, Role, Sentence

ANSWERS = (Role.SEGMENTATION, Role.SOUNDS, Role.GLOSSES, Role.CONFIDENCE, Role.STATUS, Role.NOTE, Role.RECORD)
_IDENTITY = (*WORDS, Role.LEMMA, Role.FEATURES, Role.WORD_GLOSS)
_REMEMBERED = ("shape", "language", "skip", "variants", "brackets", "divided", "affixes", "fill_down")
_YES, _NO = {"yes", "y", "true", "+", "✓"}, {"no", "n", "false"}
Row = list[str]


def read(data: bytes, reading: Reading) -> Dataset:
    sheet = sheets.load(data, reading)
    return Table(sheet, plan(sheet, reading), Collector(reading, "table")).dataset()


def slots(roles: Sequence[Role]) -> dict[int, dict[Role, int]]:
    """Each column of words, with the columns of analysis that belong to it: those up to the next one."""
    found: dict[int, dict[Role, int]] = {at: {} for at, role in enumerate(roles) if role in WORDS}
    owner = next(iter(found), None)
    for at, role in enumerate(roles):
        if role in WORDS:
            owner = at
        elif role in ANSWERS and owner is not None:
            found[owner].setdefault(role, at)
    return found


class Table:
    def __init__(self, sheet: Sheet, plan: Plan, collector: Collector) -> None:
        self.sheet, self.plan, self.collector, self.reading = sheet, plan, collector, collector.reading
        self.single = {role: at for at, role in reversed(list(enumerate(plan.roles)))}
        if plan.shape is not Shape.SENTENCES and not plan.columns(*WORDS):
            if Role.SEGMENTATION not in self.single:
                raise self.reading.fault("say which column holds the words (--column NAME=word).")
            plan.roles[self.single[Role.SEGMENTATION]] = Role.WORD
            self.reading.options = replace(self.reading.options, divided=True)
        self.slots = slots(plan.roles)
        self.feature_columns = plan.columns(Role.FEATURES)
        widths = Counter(map(len, filter(any, sheet.rows[plan.start :])))
        self.width = (
            len(sheet.rows[plan.header]) if plan.header is not None else max(widths, key=widths.__getitem__)
        )
        self.width = max([self.width, *(at + 1 for at in plan.columns(*set(Role) - {Role.IGNORE}))])
        self.heading_rows: list[int] = []
        self.labels: dict[int, tuple[str, ...]] = {}  # The features that the headings give each column.
        self.lemmas: dict[int, str] = {}  # Or the lemma that they give it.
        self.block_lemma = ""

    def cell(self, row: Row, role: Role) -> str:
        return row[self.single[role]] if role in self.single else ""

    def dataset(self) -> Dataset:
        account, sentences = self.collector.account, self.plan.shape is Shape.SENTENCES
        body = self._of_language(self._body())
        if not sentences:
            self._ask([row for _, row in body])
        for at, row in body if sentences else self._filled_down(self._without_headings(body)):
            before = len(self.collector.entries), len(self.collector.occurrences)
            if not self._is_whole(at, row):
                account["rows left out"] += 1
            elif sentences:
                self._add_sentence(at, row)
            elif outcome := self._add_row(at, row):
                account[outcome] += 1
            elif len(self.collector.occurrences) == before[1]:
                account["rows left out"] += 1
            else:
                account[
                    "rows imported"
                    if len(self.collector.entries) > before[0]
                    else "rows merged with a repeat"
                ] += 1
        if sentences:
            return self.collector.dataset()
        settings: dict[str, Any] = {
            c.option: c.value for c in self.reading.choices if c.option in _REMEMBERED
        }
        settings = {
            name: value
            for name, value in {**settings, "shape": self.plan.shape}.items()
            if value and value is not Shape.FORMS
        }
        layout = Layout(tuple(self.plan.roles), tuple(self.heading_rows), settings)
        return self.collector.dataset(rows=tuple(self.sheet.rows), layout=layout)

    def _body(self) -> list[tuple[int, Row]]:
        """The rows below the headings that have something in them."""
        header, rows, account = self.plan.header, self.sheet.cells, self.collector.account
        used = set() if header is None else self._take_headings(header)
        for at, row in enumerate(rows[: self.plan.start]):
            if any(row) and at not in used:
                self.collector.report(at + 1, "A title or note above the table.", " ".join(filter(None, row)))
                account["rows left out"] += 1
        account["rows of headings"] += len(used)
        account["rows empty"] += sum(not any(row) for at, row in enumerate(rows) if at not in used)
        return [(at, rows[at]) for at in range(self.plan.start, len(rows)) if any(rows[at])]

    def _take_headings(self, header: int) -> set[int]:
        """Read the labels and lemma that a heading row and those above it give. Returns the rows used."""
        rows, shape, used = self.sheet.cells, self.plan.shape, {header}
        self.heading_rows.append(header)
        columns = [at for at in self.slots if self.plan.roles[at] is Role.WORD]
        if shape is Shape.COLUMNS:
            self.lemmas = {at: nfc(rows[header][at]) for at in columns}
        if shape not in (Shape.LEXEMES, Shape.GRIDS) or not columns:
            return used
        self.labels = {at: cells.tags(rows[header][at]) for at in columns}
        above = header - 1
        while above >= 0 and (upper := [rows[above][at] for at in columns if rows[above][at]]):
            ambiguous = len(set(self.labels.values())) < len(columns)
            if not (share(is_label, upper) == 1 or (ambiguous and len(set(upper)) > 1)):
                break
            spanning = ""
            for at in columns:  # A label over several columns is in the first of them.
                spanning = rows[above][at] or spanning
                self.labels[at] = tuple(dict.fromkeys([*cells.tags(spanning), *self.labels[at]]))
            used.add(above)
            above -= 1
        if shape is Shape.GRIDS:
            corners = [cell for at in sorted(used) for cell in rows[at][: columns[0]] if cell]
            corner = next((c for c in corners if not headings.role(c) and not re.search(r"[/\\]", c)), "")
            title = list(dict.fromkeys(filter(None, rows[above]))) if above >= 0 else []
            if len(title) == 1 and (not corner or is_label(corner) or is_label(title[0])):
                used.add(above)
            names = [name for name in [corner, *title[: above in used]] if name]
            extra = [tag for name in names if is_label(name) for tag in cells.tags(name)]
            self.labels = {at: (*extra, *labels) for at, labels in self.labels.items()}
            lemma = next((name for name in names if not is_label(name)), "")
            self.block_lemma = nfc(lemma) or (self.block_lemma if extra else "")
        return used

    def _without_headings(self, body: Sequence[tuple[int, Row]]) -> Iterator[tuple[int, Row]]:
        """In stacked grids, each heading row or title takes effect when it is reached."""
        if self.plan.shape is Shape.FORMS or self.plan.header is None:
            yield from body
            return
        first = [self.sheet.cells[self.plan.header][at] for at in self.slots]

        def is_heading(row: Row) -> bool:
            own = [row[at] for at in self.slots]
            filled = [cell for cell in own if cell]
            return own == first or (
                self.plan.shape is Shape.GRIDS and len(filled) > 1 and all(map(is_label, filled))
            )

        marks = [is_heading(row) for _, row in body] + [False]
        for number, (at, row) in enumerate(body):
            alone = self.plan.shape is Shape.GRIDS and len(set(row) - {""}) == 1
            lone = next(filter(None, row))
            if marks[number] and not marks[number + 1]:
                self._take_headings(at)
            elif alone and not marks[number + 1] and not any(row[c] for c in self.slots) and not is_tag(lone):
                self.block_lemma = nfc(lone)
            elif not (
                marks[number]
                or (alone and marks[number + 1] and not is_tag(lone))
                or (alone and marks[number + 1] and body[number + 1][0] == at + 1)
            ):
                yield at, row
                continue
            self.collector.account["rows of headings"] += 1

    def _of_language(self, body: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
        languages = Counter(self.cell(row, Role.LANGUAGE) for _, row in body)
        del languages[""]
        if len(languages) < 2 and (self.reading.options.language is None or not languages):
            return body
        answers = {name: f"{name} ({number:,} rows)" for name, number in languages.items()}
        question = "The table has several languages. Which one is to be read?"
        chosen = self.reading.pick("language", question, answers | {"all": "All of them together"}, None)
        kept = [
            (at, row) for at, row in body if chosen == "all" or self.cell(row, Role.LANGUAGE) in (chosen, "")
        ]
        self.collector.account["rows of other languages"] += len(body) - len(kept)
        return kept

    def _ask(self, rows: Sequence[Row]) -> None:
        plan, forms_shape = self.plan, self.plan.shape is Shape.FORMS
        heading = [] if plan.header is None else [self.sheet.cells[plan.header][at] for at in self.slots]
        words = [
            row[at]
            for row in rows
            for at in self.slots
            if row[at] and (forms_shape or row[at] not in heading)
        ]
        cut_beside = plan.columns(Role.SEGMENTATION, Role.SOUNDS)
        inflected = self.feature_columns or not forms_shape
        self.forms = cells.ask(
            words,
            heading,
            self.reading,
            glossed=None if cut_beside else Role.GLOSSES in self.single,
            lexicon=None if inflected else Role.HEADWORD in self.single,
        )
        values = {at: {row[at] for row in rows} - cells.NO_VALUE for at in self.feature_columns}
        self.featured = not forms_shape or any(values.values()) or Role.WORD_GLOSS in self.single
        # Subject 1SG with object 3SG must not be the same set as subject 3SG with object 1SG.
        self.named = {
            at
            for at in values
            if any(values[at] & values[o] for o in values if o != at and plan.header is not None)
        }
        self.ticked = {
            at
            for at in values
            if len(values) > 1 and {v.casefold() for v in values[at]} <= _YES | _NO and values[at] != {"N"}
        }
        lemmas = [self.cell(row, Role.LEMMA) or self.cell(row, Role.HEADWORD) for row in rows]
        filled = [lemma for lemma in lemmas if lemma]
        runs = sum(bool(above and not below) for above, below in zip(lemmas, lemmas[1:], strict=False))
        self.fill_down = False
        gaps = self.feature_columns and lemmas[:1] != [""] and runs > 1 and 2 * runs >= len(filled)
        if gaps or self.reading.options.fill_down:
            question = "Does an empty lemma cell continue the lemma above it?"
            self.fill_down = self.reading.choose(
                "fill_down", question, cells.YES_NO, True, sure=not forms_shape
            )

    def _filled_down(self, body: Iterator[tuple[int, Row]]) -> Iterator[tuple[int, Row]]:
        """What were merged cells before the table was saved as text or ods."""
        columns = self.plan.columns(Role.LEMMA, Role.MEANING) if self.fill_down else []
        if self.plan.shape is not Shape.FORMS:
            columns += self.feature_columns[:-1]
        above: Row = []
        for at, row in body:
            if columns and above and not (self.fill_down and self.cell(row, Role.LEMMA)):
                row = [cell or (above[c] if c in columns else "") for c, cell in enumerate(row)]
            above = row
            yield at, row

    def _is_whole(self, at: int, row: Row) -> bool:
        """Whether the row has its cells, and they are text. If not, it is reported."""
        plan, typed, reason = self.plan, self.sheet.rows[at], ""
        if plan.header is None and self.feature_columns and len(typed) <= self.feature_columns[0]:
            reason = "It has no features."
        elif any(row[self.width :]) and plan.shape is not Shape.GRIDS:
            reason = f"It has {len(typed)} columns where the others have {self.width}."
        elif self.cell(row, Role.STATUS) == records.LEFT_OUT:
            reason = f"Its status is “{records.LEFT_OUT}”. Clear that cell once the row is mended."
        for column, role in enumerate(plan.roles) if self.sheet.faults else ():
            if role is not Role.IGNORE and (fault := self.sheet.faults.get((at, column))):
                message = f"Cell {letter(column)}{at + 1} is {fault} ({row[column]}). Format it as text and retype it."
                row[column] = ""
                if (role in _IDENTITY and len(self.slots) == 1) or role in _IDENTITY[2:]:
                    reason = message
                else:
                    self.collector.report(at + 1, message, kept=True)
        if reason:
            self.collector.report(at + 1, reason, " ".join(typed))
        return not reason

    def _features(self, row: Row) -> tuple[str, ...]:
        if len(self.feature_columns) == 1 and row[self.feature_columns[0]] not in cells.DASHES:
            return cells.tags(row[self.feature_columns[0]])
        found: list[str] = []
        for at in self.feature_columns:
            if at in self.ticked:
                found += [self.plan.names[at]] * (row[at].casefold() in _YES)
            elif row[at] not in cells.NO_VALUE:
                tags = cells.tags(row[at])
                found += [f"{self.plan.names[at]}({','.join(tags)})"] if at in self.named else tags
        return tuple(dict.fromkeys(found))

    def _add_row(self, at: int, row: Row) -> str | None:
        """Take in the forms of a row. Returns what became of it, if they are not words."""
        cell, forms, report = self.cell, self.forms, self.collector.report
        found = [(column, forms.of(row[column])) for column in self.slots if row[column]]
        if not any(typed for _, typed in found):
            skipped = found and all(row[column] in forms.skip for column, _ in found)
            reason = (
                "A placeholder." if skipped else "It has no form in brackets." if found else "It has no word."
            )
            report(at + 1, reason, " ".join(filter(None, row)))
            return None
        lemma, features = _tidy(cell(row, Role.LEMMA)), self._features(row)
        if Role.WORD_GLOSS in self.single:
            named, glossed = cells.from_gloss(cell(row, Role.WORD_GLOSS))
            lemma, features = lemma or named, features or glossed
        if not lemma and self.plan.shape in (Shape.LEXEMES, Shape.GRIDS):
            cited = next((t for c, t in found if t and self.plan.roles[c] is Role.HEADWORD), None)
            lemma = self.block_lemma or self._word((cited or next(t for _, t in found if t))[0])
            self.block_lemma = lemma if self.plan.shape is Shape.GRIDS else ""
        number = cells.count(counted) if (counted := cell(row, Role.COUNT)) else 1
        if number is None:
            report(at + 1, f"The count “{counted}” is not a whole number, so it is taken as 1.", kept=True)
        word_class, meaning = _tidy(cell(row, Role.WORD_CLASS)), _tidy(cell(row, Role.MEANING))
        outcome = None
        for column, typed_forms in found:
            own = (
                tuple(dict.fromkeys([*features, *self.labels[column]])) if column in self.labels else features
            )
            if not typed_forms:
                report(at + 1, f"Cell {letter(column)}{at + 1} is skipped.", row[column], kept=True)
            for place, typed in enumerate(typed_forms):
                if forms.affixes and (known := affix(typed, meaning or cell(row, Role.GLOSSES))):
                    self.collector.add_affixes([known])
                    outcome = "rows are affixes or clitics"
                    continue
                if "\n" in typed or "\t" in typed:
                    typed = " ".join(typed.split())
                    report(at + 1, "A line break or tab in the word is read as a space.", typed, kept=True)
                if word := self._word(typed):
                    entry = Entry(
                        word,
                        self.lemmas.get(column, lemma),
                        own if self.featured else None,
                        word_class,
                        number or 1,
                        meaning,
                    )
                    if self.slots[column] or forms.divided:
                        entry = self._analysed(entry, typed, row, at, column, place, len(typed_forms))
                    self.collector.add(
                        entry, leipzig.spelled(typed) if forms.divided else typed, at + 1, at, column
                    )
                else:
                    report(at + 1, "It has boundaries and no letters.", typed)
        return outcome

    def _word(self, typed: str) -> str:
        return nfc(leipzig.spelled(typed).strip() if self.forms.divided else typed)

    def _analysed(
        self, entry: Entry, typed: str, row: Row, at: int, column: int, place: int, forms: int
    ) -> Entry:
        slot = self.slots[column]

        def own(role: Role) -> str:
            whole = row[slot[role]] if role in slot else ""
            parts = [part.strip() for part in f" {whole} ".split(records.VARIANTS)] if forms > 1 else [whole]
            return parts[place] if len(parts) == forms else whole

        form, gloss = own(Role.SEGMENTATION), own(Role.GLOSSES)
        saved = records.decode(row[slot[Role.RECORD]]) if Role.RECORD in slot else []
        record = saved[place] if len(saved) == forms else None
        if not form and " + " in (sounds := own(Role.SOUNDS)):
            form = "-".join(
                "".join(sound.partition("/")[0] for sound in part.split()) for part in sounds.split("+")
            )
            form = form if "_" in entry.word else form.replace("_", " ")
        elif (
            self.forms.divided
            and Role.SEGMENTATION not in slot
            and (gloss or record or entry.word != nfc(typed))
        ):
            form = typed
        if form in self.forms.skip or (form in cells.DASHES and form != typed):
            form = ""
        elif (
            self.plan.header is None and self.feature_columns and "|" in form
        ):  # UniMorph divides the features as it does the form.
            labels = self.cell(row, Role.FEATURES).split("|")
            gloss = "|".join(
                [leipzig.NO_GLOSS, *(label.replace(";", ".") or leipzig.NO_GLOSS for label in labels[1:])]
            )
            gloss = gloss if len(labels) == form.count("|") + 1 and "-" not in gloss else ""
        decision: Decision | None = records.decide(
            entry, form, gloss, own(Role.STATUS), own(Role.NOTE), record
        )
        if record and not entry.features:
            entry = replace(entry, features=None if record.bare else ())
        return replace(entry, decision=decision) if decision else entry

    def _add_sentence(self, at: int, row: Row) -> None:
        spoken, forms, glosses = (
            self.cell(row, role).replace("\\t", " ").split()
            for role in (Role.SENTENCE, Role.SEGMENTATION, Role.GLOSSES)
        )
        words = (
            spoken
            if not forms or (len(spoken) == len(forms) != 0 and spoken != forms)
            else list(map(leipzig.spelled, forms))
        )
        if not words:
            self.collector.report(at + 1, "It has no sentence.", " ".join(filter(None, row)))
            self.collector.account["rows left out"] += 1
            return
        tokens = text.glossed(self.collector, words, forms, glosses if forms else [], at + 1)
        about = self.cell(row, Role.TRANSLATION), "", self.cell(row, Role.REFERENCE)
        text.add_sentence(
            self.collector,
            Sentence(" ".join(words if spoken == forms else spoken or words), *about),
            tokens,
            at + 1,
        )


def _tidy(cell: str) -> str:
    return nfc(" ".join(cell.split())) if cell else ""
