import csv
import io

import pytest
from msgspec.structs import replace

from segkit import formats
from segkit.core.entries import Decision, How, Status
from segkit.project import library, merging
from segkit.project.state import About
from tests.project.steps import key, reopened, result
from tests.words import approval, dataset

HEAD = ("word", "meaning", "segmentation")


def project(*rows):
    return library.create(About("Sheet"), dataset(HEAD, *rows))


def words(entries):
    return [entry.word for entry in entries]


def test_a_newer_sheet_shows_its_changes_and_keeps_every_correction():
    workspace = project(("evler", "houses", ""), ("eller", "hnds", ""), ("atlar", "", ""), ("typo", "", ""))
    workspace.decide({key(workspace, w.replace("-", "")): approval(w) for w in ("ev-ler", "at-lar")}, "edit")
    newer = dataset(HEAD, ("yollar", "", ""), ("eller", "hands", ""), ("evler", "houses", "evl-er"))
    file = merging.earlier_version(workspace.state, newer)
    merge = merging.plan(workspace.state, newer, file.key)
    found = [words(group) for group in (merge.new, merge.changed, merge.gone, merge.kept, merge.overruled)]
    assert found == [["yollar"], ["eller"], ["typo"], ["atlar"], ["evler"]]

    before = workspace.state.results
    workspace.add(newer, file.key)
    for opened in (workspace, reopened(workspace)):
        assert words(opened.state.entries) == ["yollar", "eller", "evler", "atlar"]
        assert [result(opened, word).analysis.cuts for word in ("evler", "atlar")] == [(2,), (2,)]
        assert opened.state.tally == {Status.APPROVED: 2, Status.SUGGESTED: 2}
    workspace.step(undo=True)
    assert list(workspace.state.results.items()) == list(before.items())
    assert len(workspace.sources()[0].occurrences) == 4


def test_an_imported_analysis_outlasts_a_sheet_that_lacks_it():
    workspace = project(("evler", "", "ev-ler"), ("eller", "", "ell-er"))
    workspace.add(dataset(HEAD, ("evler", "", ""), ("eller", "", "el-ler")), workspace.state.files[0].key)
    assert [entry.approved[0].cuts for entry in workspace.state.entries] == [(2,), (2,)]


def test_a_correction_made_in_an_exported_sheet_counts_once():
    workspace = project(("evler", "", ""))
    workspace.decide({key(workspace, "evler"): approval("e-vler")}, "edit")
    sheet = dataset(HEAD, ("evler", "", ""))
    sheet = replace(sheet, entries=(replace(sheet.entries[0], decision=approval("ev-ler", how=How.SHEET)),))
    file = workspace.state.files[0].key
    workspace.add(sheet, file)
    assert result(workspace, "evler").analysis.cuts == (2,)
    workspace.decide({key(workspace, "evler"): approval("evl-er")}, "edit")
    workspace.add(sheet, file)
    assert result(workspace, "evler").analysis.cuts == (3,)


def test_a_second_file_adds_its_words_and_their_counts():
    workspace = project(("evler", "houses", ""), ("eller", "", ""))
    other = dataset(("word",), ("evler",), ("atlar",), name="other.tsv")
    assert merging.earlier_version(workspace.state, other) is None
    workspace.add(other)
    assert [(e.word, e.meaning, e.count) for e in workspace.state.entries] == [
        ("evler", "houses", 2),
        ("eller", "", 1),
        ("atlar", "", 1),
    ]


def exported_and_edited(workspace, **cells):
    """The project's one word as an exported CSV, with some of its cells changed."""
    work = formats.Work(list(workspace.state.results.values()), workspace.sources())
    (row,) = csv.DictReader(io.StringIO(formats.write(work, "csv").decode("utf-8-sig")))
    edited = io.StringIO()
    csv.writer(edited).writerows([row.keys(), (row | cells).values()])
    return formats.read_bytes(edited.getvalue().encode(), "words.csv")


@pytest.mark.parametrize(
    ("cells", "form", "note"),
    [
        ({"status": "approved"}, "ev-ler", "asked"),
        ({"segmentation": "evl-er"}, "evl-er", "asked / Before the import: ev-ler."),
    ],
)
def test_a_sheet_that_is_older_than_a_correction_does_not_lose_it(cells, form, note):
    workspace = project(("evler", "", ""))
    sheet = exported_and_edited(workspace, **cells)
    workspace.decide({key(workspace, "evler"): replace(approval("ev-ler"), note="asked")}, "edit")
    workspace.add(sheet, workspace.state.files[0].key)
    found = result(workspace, "evler")
    assert ("-".join(found.analysis.pieces), found.note) == (form, note)


def test_an_exported_correction_and_its_note_can_be_changed_in_the_sheet():
    workspace = project(("evler", "", ""))
    workspace.decide({key(workspace, "evler"): replace(approval("e-vler"), note="ask")}, "edit")
    for cells in ({"note": "ask again"}, {"segmentation": "ev-ler"}):
        workspace.add(exported_and_edited(workspace, **cells), workspace.state.files[0].key)
    assert (result(workspace, "evler").analysis.cuts, result(workspace, "evler").note) == ((2,), "ask again")


def test_a_note_alone_does_not_block_the_files_analysis():
    workspace = project(("evler", "", ""))
    workspace.decide({key(workspace, "evler"): Decision(Status.SUGGESTED, note="odd")}, "note")
    workspace.add(dataset(HEAD, ("evler", "", "ev-ler")), workspace.state.files[0].key)
    found = result(workspace, "evler")
    assert (found.status, found.analysis.cuts, found.note) == (Status.APPROVED, (2,), "odd")


def test_a_file_of_affixes_alone_has_newer_versions_too():
    workspace = library.create(About("Affixes"), formats.read_bytes(b"###SUFFIXES###\nler\n", "lk.txt"))
    workspace.add(formats.read_bytes(b"###SUFFIXES###\nlar\n", "lk.txt"), workspace.state.files[0].key)
    assert (len(workspace.state.files), len(workspace.state.knowledge.affixes)) == (1, 2)
