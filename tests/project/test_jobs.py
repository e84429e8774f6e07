import threading

from segkit.core.errors import SegkitError
from segkit.project import jobs
from segkit.project.jobs import Job, Turns
from segkit.project.state import Setup
from tests.project.steps import suggest


def forever(job):
    while True:
        job.report(0.5, "working")
        threading.Event().wait(0.001)


def test_a_short_job_is_not_stuck_behind_a_long_one(monkeypatch):
    monkeypatch.setattr(jobs, "_TURN_SECONDS", 0)
    turns, ran = Turns(1), threading.Event()
    long = Job("long", forever, turns)
    Job("short", lambda job: ran.set(), turns)
    assert ran.wait(30)
    assert long.running
    long.cancel()
    long.wait()
    assert not long.error


def test_a_waiting_job_can_be_cancelled():
    ran = threading.Event()
    job = Job("waiting", lambda job: ran.set(), Turns(0))
    job.cancel()
    job.wait()
    assert not ran.is_set()


def test_a_failure_becomes_a_message_and_frees_its_turn():
    def fail(job):
        raise SegkitError("No words.")

    turns = Turns(1)
    for _ in range(2):
        job = Job("failing", fail, turns)
        job.wait()
        assert job.error == "No words."


def test_a_failed_fit_is_not_tried_again_until_the_settings_change(workspace):
    workspace.write({"setup": Setup("no such model")})
    workspace.suggester.refresh()
    failed = workspace.suggester.job
    failed.wait()
    workspace.suggester.refresh()
    assert workspace.suggester.job is failed
    workspace.write({"setup": Setup("miaseg")})
    suggest(workspace)
    assert len(workspace.state.suggestions.by_entry) == 80
