"""A process that dies at any statement of an import, an edit or a model's output loses nothing saved."""

import subprocess
import sys
from pathlib import Path

from segkit.core.entries import Status
from segkit.project import library

# Dies just before its nth COMMIT of a change, and prints each step that it finished.
VICTIM = """
import os, sqlite3, sys
from segkit import formats
from segkit.core.analysis import Analysis
from segkit.core.entries import Suggestion
from segkit.project import backups, library
from segkit.project.state import About, Suggestions
from tests.words import STEMS, approval, toy_file

left, connect = int(sys.argv[1]), sqlite3.connect

def mortal(*args, **kwargs):
    db = connect(*args, **kwargs)
    def trace(statement):
        global left
        left -= statement == "COMMIT" and db.total_changes > 0
        if left < 0:
            os._exit(9)
    db.execute("PRAGMA cache_size = 0")
    db.set_trace_callback(trace)
    return db

sqlite3.connect = mortal
backups.Backups.copy = lambda *_: None  # Its commits come after a step is saved, and before it is printed.
workspace = library.create(About("Toy"), formats.read_bytes(toy_file(STEMS[:5]), "toy.tsv"))
print("created", flush=True)
results = workspace.state.results
workspace.decide({key: approval(result.entry.word) for key, result in results.items()}, "approve")
print("approved", flush=True)
guesses = {key: Suggestion(Analysis.whole(result.entry.word)) for key, result in results.items()}
workspace.write({"suggestions": Suggestions(guesses)})
print("suggested", flush=True)
workspace.add(formats.read_bytes(toy_file(), "toy.tsv"), workspace.state.files[0].key)
print("imported", flush=True)
workspace.step(undo=True)
"""


def test_each_step_is_saved_whole_or_not_at_all(tmp_path, monkeypatch):
    deaths = set()
    for commits in range(20):
        monkeypatch.setenv("SEGKIT_HOME", str(tmp_path / str(commits)))
        command = [sys.executable, "-c", VICTIM, str(commits)]
        run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
        if run.returncode != 9:
            assert run.returncode == 0, run.stderr
            break
        done = run.stdout.split()
        deaths.add(len(done))
        assert len(library.listing()) == ("created" in done)
        for project in library.listing():
            state = library.open_project(project.id).state
            assert len(state.results) == (80 if "imported" in done else 40)
            assert state.tally[Status.APPROVED] == 40 * ("approved" in done)
            assert len(state.suggestions.by_entry) == 40 * ("suggested" in done)
    assert deaths == {0, 1, 2, 3, 4}
