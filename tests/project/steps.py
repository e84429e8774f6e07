import csv
import io

import openpyxl
from msgspec.structs import replace

from segkit import formats
from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Status, Suggestion
from segkit.formats import ReadOptions, WriteOptions
from segkit.project import library, merging
from segkit.project.state import About, Suggestions
from segkit.project.store import Store
from segkit.project.workspace import Workspace
from tests.formats.files import read
from tests.words import approval


def key(workspace, word):
    return next(key for key, result in workspace.state.results.items() if result.entry.word == word)


def result(workspace, word):
    return workspace.state.results[key(workspace, word)]


def reopened(workspace):
    """As a restarted or a second server would have it."""
    return Workspace(Store(workspace.store.path))


def suggest(workspace):
    workspace.suggester.refresh()
    workspace.suggester.job.wait()
    assert not workspace.suggester.job.error


def restarted(workspace):
    """Opened as a restarted server would, with any migration or repair."""
    workspace.close()
    library._open.pop(workspace.store.path, None)
    return library.open_project(workspace.id)


def project(text, name="words.csv", **options):
    return library.create(About("Sheet"), read(text, name, **options))


def guess(workspace, letters=2):
    """As if a model had cut off each word's last `letters`."""

    def cut(entry):
        glosses = [entry.stem_gloss or "x", "PL"]
        return Suggestion(Analysis.from_cuts(entry.word, [len(entry.word) - letters], 0, glosses), 0.512)

    entries = {key: result.entry for key, result in workspace.state.results.items()}
    found = {key: cut(entry) for key, entry in entries.items() if len(entry.word) > letters}
    workspace.write({"suggestions": Suggestions(found)})
    return workspace


def correct(workspace, form, gloss="", note=""):
    decision = replace(approval(form, gloss), note=note)
    workspace.decide({key(workspace, decision.analyses[0].word): decision}, f"Approve {form}")


def exported(workspace, format="csv", **options):
    return Table.of(workspace.export(workspace.work(), format, WriteOptions(**options)), format)


def reading(workspace, content, name="words.csv", **options):
    data = content.saved() if isinstance(content, Table) else content
    data = data.encode() if isinstance(data, str) else data
    return formats.examine(data, name, ReadOptions(**options), workspace.past())


def bring(workspace, content, name="words.csv", answers=None, **options):
    """Import a file where the page would propose, and return its preview."""
    dataset = reading(workspace, content, name, **options).result()
    target = merging.CORRECTIONS if dataset.parts else workspace.target(dataset)
    assert target, "it is not recognised"
    merge = workspace.preview(dataset, target)
    given = {question.key: answers for question in merge.questions if answers is not None}
    merge = workspace.preview(dataset, target, given)
    workspace.add(dataset, target, given)
    return merge


def effects(merge):
    return [(change.effect.name.lower(), change.subject.split(" (")[0]) for change in merge.changes]


def decided(workspace):
    """The form line, status and any note of each word that has more than a guess."""
    return {
        r.entry.word: " ".join(filter(None, [leipzig.lines(r.analysis)[0], r.status, r.note]))
        for r in workspace.state.results.values()
        if r.status is not Status.SUGGESTED or r.note
    }


class Table:
    """A sheet in a spreadsheet program."""

    def __init__(self, rows):
        self.heading, *self.rows = ([cell or "" for cell in row] for row in rows)

    @classmethod
    def of(cls, data, format):
        if format == "xlsx":
            return cls(openpyxl.load_workbook(io.BytesIO(data)).active.values)
        text = io.StringIO(data.decode("utf-8-sig"))
        return cls(csv.reader(text, delimiter="\t" if format == "tsv" else ",", skipinitialspace=True))

    def place(self, name):
        return next((at for at, cell in enumerate(self.heading) if cell.split(" {")[0].lower() == name), None)

    def column(self, name):
        return [row[self.place(name)] for row in self.rows]

    def set(self, row, name, value):
        self.rows[row][self.place(name)] = value
        return self

    def drop(self, *names):
        for at in (at for name in names if (at := self.place(name)) is not None):
            for row in (self.heading, *self.rows):
                del row[at]
        return self

    def saved(self):
        file = io.StringIO()
        csv.writer(file).writerows([self.heading, *self.rows])
        return file.getvalue()
