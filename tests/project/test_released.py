"""Project files that releases wrote open whole. These files are never regenerated."""

from pathlib import Path

import pytest

from segkit.core import leipzig
from segkit.core.entries import How, Status
from segkit.project import comparing, contents, library, migration
from segkit.project.state import About, Setup
from segkit.project.store import StoreError
from tests.project.steps import bring, decided, effects, exported, key, result
from tests.project.test_occurrences import in_sentences

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0", "format-2"])
def test_a_released_project(release):
    workspace = library.upload((RELEASED / f"{release}.segkit").read_bytes())
    state = workspace.state
    assert (state.about, state.setup) == (
        About("Kapi", "Model-written."),
        Setup("aligner", {"effort": 0.5}, 7),
    )
    assert state.tally == {Status.SUGGESTED: 22, Status.APPROVED: 3, Status.FLAGGED: 1}

    approved = result(workspace, "kapide")
    assert list(map(leipzig.lines, approved.analyses)) == [
        ("k<a>pi-∅=de", "<X>door-SG=too"),
        ("kapi-de", "door-LOC"),
    ]
    assert (approved.entry.features, approved.entry.decision.how, approved.note) == (
        ("N", "SG", "LOC"),
        How.RANDOM,
        "two readings",
    )
    assert leipzig.lines(result(workspace, "tomuks").analysis) == ("tm-KS", "x-GEN")
    assert result(workspace, "Nupolar").analysis.morphs[1].underlying == "lAr"
    assert leipzig.lines(result(workspace, "selalartun").analysis) == ("sela-lar-tun", "sela-PL-ABL")

    knowledge = state.knowledge
    assert (knowledge.letters, knowledge.affixes[0].written, knowledge.rejected[0].written) == (
        ("ks",),
        "-tun",
        "-un",
    )
    assert (knowledge.reglossed[0][1], knowledge.features.merged) == ("INE", (("pl", "PL"),))
    assert (knowledge.features.unmarked, knowledge.features.fused) == (
        (("N", "NOM", True),),
        (("N", ("GEN", "PL"), False),),
    )

    table, _ = workspace.sources()
    assert [problem.line for problem in table.problems] == [26]
    assert workspace.sentences(key(workspace, "wesude"))[0].sentence.translation == "Dogs are at home."
    assert table.rows[table.occurrences[1].row] == ("kapi", "kapide", "N;SG;LOC")

    assert [entry.word for entry in workspace.references()] == ["kapide", "tomulartun"]
    assert (comparing.latest(workspace).scored, len(comparing.answers(workspace).runs)) == (2, 9)
    assert comparing.choices(workspace).variants[0].settings == {"prepare": False}

    assert workspace.step(undo=False)[0] == "Approve selade"
    undone = [workspace.step(undo=True)[0] for _ in range(6)]
    assert (undone[-1], len(workspace.state.results)) == ("Import text.txt", 24)


def installed(release):
    """As the release left it in the folder of projects."""
    path = library.folder("projects") / f"{'0' * 32}.segkit"
    path.write_bytes((RELEASED / f"{release}.segkit").read_bytes())
    return path


def test_the_original_is_replaced_only_by_a_migration_that_succeeded(monkeypatch):
    path = installed("0.2.0")
    original = path.read_bytes()

    def fail(_):
        raise StoreError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(migration, "_carry_corrections", fail)
        with pytest.raises(StoreError, match="full"):
            library.open_project(path.stem)
    assert (path.read_bytes(), library.listing()[0].name) == (original, "Kapi")
    workspace = library.open_project(path.stem)
    assert (contents.read(path).format, workspace.state.losses) == (2, ())
    assert (workspace.backups.folder / "format-1.segkit").read_bytes() == original


@pytest.mark.parametrize("release", ["0.2.0-texts", "format-2-texts"])
def test_texts_are_approved_where_the_file_or_a_correction_analysed_them(release):
    workspace = library.open_project(installed(release).stem)
    assert in_sentences(workspace, "tomular") == [
        "tomu-lar approved",
        "tomu-lar approved",
        "tomu-lar suggested",
    ]
    assert in_sentences(workspace, "selade") == ["sela-de approved", "sela-de suggested"]
    assert [workspace.step(undo=True)[0] for _ in range(2)] == ["Approve hodalar", "Approve selade"]
    assert in_sentences(workspace, "selade") == ["sel-ade approved", "sel-ade suggested"]
    assert workspace.step(undo=True)[0] == "Import nouns - segkit.csv"
    assert (exported(workspace).column("speaker")[0], "finilar" in decided(workspace)) == ("Ana", False)


def test_a_sheet_that_a_release_exported_comes_back():
    workspace = library.open_project(installed("0.2.0-texts").stem)
    assert exported(workspace).column("segmentation")[:2] == ["fini", "fin-ilar"]
    sheet = (RELEASED / "0.2.0-export.csv").read_text(encoding="utf-8")
    before = decided(workspace)
    assert effects(bring(workspace, sheet.replace(",gari-tun,", ",ga-ritun,"))) == [("changed", "garitun")]
    assert decided(workspace) == before | {"garitun": "ga-ritun approved"}
