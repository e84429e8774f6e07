"""Entries from a table of any shape, or from each table of an exported workbook."""

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.decisions import combined, repeated
from segkit.core.entries import Entry, How
from segkit.core.sources import Dataset, Problem, Role, Sentence
from segkit.formats import text
from segkit.formats.collect import Collector
from segkit.formats.options import Reading, ReadOptions, Shape
from segkit.formats.table import sheets
from segkit.formats.table.proposal import arrange
from segkit.formats.table.rows import Table
from segkit.formats.table.sheets import Sheet
from segkit.formats.table.words import WordTable


def read(data: bytes, reading: Reading) -> Dataset:
    sheet, approve = sheets.load(data, reading), reading.options.approve
    if not sheet.others:
        return _of_sheet(sheet, reading)
    parts, problems = [_named(_of_sheet(sheet, reading), sheet.name)], []
    for other in sheet.others:
        own = Reading(f"{reading.name}, sheet {other.name}", ReadOptions(approve=approve), reading.past)
        parts.append(_named(_of_sheet(other, own), other.name))
        reading.choices += [
            c for c in own.choices if c.option == "approve" and c.option not in _asked(reading)
        ]
        assumed = (
            f"{c.question} Assumed: {c.answers[c.value]}." for c in own.questions if c.option != "approve"
        )
        problems += [Problem(0, f"Sheet {other.name}: {said}", kept=True) for said in assumed]
    parts[0] = replace(
        parts[0], source=replace(parts[0].source, problems=(*problems, *parts[0].source.problems))
    )
    entries: dict[str, Entry] = {}
    for entry in (entry for part in parts for entry in part.entries):
        if first := entries.get(entry.id):
            both = [first.decision, entry.decision]
            corrected = [each for each in both if each and each.how is How.SHEET]
            entry = replace(repeated(first, entry), decision=combined(corrected or both))
        entries[entry.id] = entry
    affixes = tuple(dict.fromkeys(affix for part in parts for affix in part.affixes))
    return Dataset(tuple(entries.values()), parts[0].source, affixes, parts=tuple(parts))


def _asked(reading: Reading) -> list[str]:
    return [choice.option for choice in reading.choices]


def _named(dataset: Dataset, name: str) -> Dataset:
    return replace(dataset, source=replace(dataset.source, name=name))


def _of_sheet(sheet: Sheet, reading: Reading) -> Dataset:
    arranged = arrange(sheet, reading)
    kind = _SentenceTable if arranged.shape is Shape.SENTENCES else WordTable
    return kind(sheet, arranged, Collector(reading, "table")).dataset()


class _SentenceTable(Table):
    def dataset(self) -> Dataset:
        names = self.arranged.names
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
            unused = tuple((names[c], "", row[c]) for c in self.arranged.columns(Role.IGNORE) if row[c])
            sentence = Sentence(" ".join(spoken or words), *about, unused)
            text.add_sentence(self.collector, sentence, tokens, at + 1)
        return self.collector.dataset()
