"""Project files that releases wrote open whole. These files are never regenerated."""

from pathlib import Path

import pytest

from segkit.core import leipzig
from segkit.core.entries import How, Status
from segkit.project import comparing, library
from segkit.project.state import About, Setup
from tests.project.steps import key, result


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_released_project(release):
    workspace = library.upload((Path(__file__).parent / "released" / f"{release}.segkit").read_bytes())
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
