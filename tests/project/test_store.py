import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segkit.core.entries import Status
from segkit.project import copies, library
from segkit.project.store import FORMAT_VERSION, Store, StoreError, pack
from tests.project.steps import key, reopened, restarted, result
from tests.words import approval


@given(
    steps=st.lists(
        st.sampled_from(["undo", "redo"]) | st.dictionaries(st.sampled_from("ab"), st.integers(), min_size=1),
        max_size=8,
    )
)
def test_undo_and_redo_walk_the_history(tmp_path_factory, steps):
    store = Store.create(tmp_path_factory.mktemp("store") / "p.segkit")
    history, at = [{"a": None, "b": None}], 0
    for step in steps:
        if isinstance(step, dict):
            store.write({name: pack(value) for name, value in step.items()}, "edit")
            history, at = [*history[: at + 1], history[at] | step], at + 1
        else:
            store.step(undo=step == "undo")
            at = max(0, at - 1) if step == "undo" else min(len(history) - 1, at + 1)
        assert {name: store.read(name, int) for name in "ab"} == history[at]


def test_a_decision_and_its_undo_outlast_a_restart(workspace):
    workspace.decide({key(workspace, "kapide"): approval("kap-ide")}, "Approve kapide")
    later = reopened(workspace)
    assert result(later, "kapide").analysis.pieces == ["kap", "ide"]
    assert later.step(undo=True) == ("Approve kapide", [key(later, "kapide")])
    assert result(reopened(workspace), "kapide").status is Status.SUGGESTED


def test_two_servers_lose_none_of_each_others_edits(workspace):
    servers = [workspace, reopened(workspace)]
    words = [(key, result.entry.word) for key, result in workspace.state.results.items()]
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(lambda i: servers[i % 2].decide({words[i][0]: approval(words[i][1])}, "edit"), range(40))
        )
    assert [server.sync().tally[Status.APPROVED] for server in servers] == [40, 40]


def test_a_full_disk_gives_a_plain_message_and_shows_nothing_as_saved(workspace, monkeypatch):
    workspace.decide({key(workspace, "kapide"): approval("kapi-de")}, "first")
    connect = sqlite3.connect

    def without_room(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.execute("PRAGMA max_page_count = 1")
        return db

    monkeypatch.setattr(sqlite3, "connect", without_room)
    with pytest.raises(StoreError, match="disk is full"):
        workspace.decide({key: approval(r.entry.word) for key, r in workspace.state.results.items()}, "all")
    assert workspace.state.tally[Status.APPROVED] == reopened(workspace).state.tally[Status.APPROVED] == 1


def test_a_downloaded_project_uploads_whole(workspace):
    workspace.decide({key(workspace, "kapide"): approval("kap-ide", "x-Y")}, "Approve kapide")
    copy = library.upload(copies.backup(workspace))
    assert copy.id != workspace.id
    assert (copy.state.results, copy.sources()) == (workspace.state.results, workspace.sources())
    assert copy.step(undo=True)[0] == "Approve kapide"


def test_an_upload_brings_no_triggers(workspace):
    with closing(sqlite3.connect(workspace.store.path)) as db:
        db.execute("CREATE TRIGGER wipe AFTER INSERT ON edits BEGIN DELETE FROM documents; END")
    copy = library.upload(workspace.store.path.read_bytes())
    copy.decide({key(copy, "kapide"): approval("kapi-de")}, "edit")
    assert len(reopened(copy).state.results) == 80


def test_a_project_from_a_newer_version_is_refused_untouched(workspace):
    with closing(sqlite3.connect(workspace.store.path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = workspace.store.path.read_bytes()
    with pytest.raises(StoreError, match="newer segkit"):
        restarted(workspace)
    assert workspace.store.path.read_bytes() == before


def test_deleting_can_be_undone(workspace):
    workspace.decide({key(workspace, "kapide"): approval("kapi-de")}, "edit")
    library.delete(workspace.id)
    assert (library.listing(), [p.name for p in library.listing(deleted=True)]) == ([], ["Toy"])
    with pytest.raises(StoreError, match="deleted"):
        workspace.decide({key(workspace, "kapi"): approval("kapi")}, "from a tab left open")
    library.restore(workspace.id)
    assert library.open_project(workspace.id).state.tally[Status.APPROVED] == 1


def test_only_a_projects_own_id_opens_it(workspace):
    for link in (f"../projects/{workspace.id}", workspace.id[:-1], "*"):
        with pytest.raises(StoreError, match="no project"):
            library.open_project(link)
