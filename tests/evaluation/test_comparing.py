"""The comparison as a project keeps it."""

import pytest

from segkit import formats
from segkit.core.entries import Decision, How, Status
from segkit.core.errors import Cancelled, SegkitError
from segkit.evaluation import Contender
from segkit.evaluation.gold import Origin
from segkit.project import comparing, library
from segkit.project.state import About, Setup
from segkit.project.store import Store
from segkit.project.workspace import Workspace
from tests.evaluation.words import FORMS, Knower, Parrot, approved

GOLD = [approved(form) for form in FORMS]


@pytest.fixture
def workspace(toys):
    dataset = formats.read_bytes("\n".join(entry.word for entry in GOLD).encode(), "words.txt")
    project = library.create(About("words", "Only a sample."), dataset)
    project.write({"setup": Setup("half")})
    return project


def finished(workspace, job=None):
    job = job or comparing.start(workspace)
    job.wait(60)
    assert not job.running and not job.error
    return comparing.latest(workspace)


def test_results_are_kept_with_the_project(workspace):
    comparing.use_gold_file(workspace, "gold.tsv", GOLD)
    comparison = finished(workspace)
    assert comparison.verdict.startswith("Knower is best") and comparison.warnings == ("Only a sample.",)
    reopened = Workspace(Store(workspace.store.path))
    assert comparing.latest(reopened) == comparison and not comparing.stale(reopened, comparison)
    assert len(comparing.answers(reopened).runs["Knower"].cuts) == len(GOLD)


def test_an_approval_makes_results_stale_but_a_flag_or_another_model_does_not(workspace):
    comparison = finished(workspace)
    workspace.write({"setup": Setup("knower")}, "Adopt")
    workspace.decide({GOLD[0].id: Decision(Status.FLAGGED, note="ask")}, "Flag")
    assert not comparing.stale(workspace, comparison)
    workspace.decide({GOLD[1].id: GOLD[1].decision}, "Approve")
    assert comparing.stale(workspace, comparison)
    workspace.step(undo=True)
    assert not comparing.stale(workspace, comparison)


def test_a_gold_file_can_be_undone_and_a_bad_one_changes_nothing(workspace):
    comparing.use_gold_file(workspace, "gold.tsv", GOLD)
    comparison = finished(workspace)
    with pytest.raises(SegkitError, match="no segmentations"):
        comparing.use_gold_file(workspace, "bare.txt", workspace.state.entries)
    comparing.use_gold_file(workspace, "gold.tsv", GOLD[:30])
    assert comparing.stale(workspace, comparison)
    workspace.step(undo=True)
    assert not comparing.stale(workspace, comparison)
    assert not any(entry.approved for entry in workspace.state.entries)


def test_reviewing_the_random_words_makes_scores_possible(workspace):
    assert finished(workspace).scored == 0
    answers = {entry.id: entry.approved for entry in GOLD}
    picked = comparing.random_words(workspace)
    workspace.decide({key: Decision(Status.APPROVED, answers[key], How.RANDOM) for key in picked}, "Review")
    assert comparing.origin(workspace) is Origin.RANDOM and finished(workspace).scored == 50


def test_only_a_new_variant_is_run_and_the_curves_stay(workspace, monkeypatch):
    comparing.use_gold_file(workspace, "gold.tsv", GOLD)
    drawn = finished(workspace, comparing.start_curves(workspace, finished(workspace), samples=1))
    comparing.choose(workspace, variants=(Contender("parrot", corrections=False),))
    assert comparing.waiting(workspace, drawn) == ["Parrot (no corrections)"]
    monkeypatch.setattr(Knower, "_fit", lambda *_: pytest.fail("It ran again."))
    after = finished(workspace)
    assert after.verdict and not comparing.waiting(workspace, after)
    assert after.curves == drawn.curves != ()


def test_a_stopped_comparison_keeps_what_it_had_and_gives_no_verdict(workspace, monkeypatch):
    def stop(*_):
        raise Cancelled

    monkeypatch.setattr(Parrot, "_fit", stop)
    comparison = finished(workspace)
    assert [each.title for each in comparison.finished] == ["Knower", "Half knower", "Never cut"]
    assert not comparison.verdict and comparing.waiting(workspace, comparison) == ["Parrot", "Quiet parrot"]


def test_reused_work_is_marked_and_models_can_be_timed_without_it(workspace, monkeypatch):
    monkeypatch.setattr(Knower, "_fit", lambda self, *_: self.memo.setdefault("slow", b"work"))
    first = finished(workspace)
    assert [each.title for each in first.finished if each.conditions.reused] == ["Half knower"]
    again = finished(workspace, comparing.start(workspace, from_scratch=True))
    assert not any(each.conditions.reused for each in again.finished)
