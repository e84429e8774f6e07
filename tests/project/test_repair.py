"""Automatic copies, and what becomes of a damaged file."""

import sqlite3
from contextlib import closing

import pytest

from segkit.project import backups, contents, copies, library
from segkit.project.store import StoreError
from tests.project.steps import correct, decided, exported, guess, key, project, restarted
from tests.project.test_merging import NOUNS


@pytest.fixture
def nouns():
    """One correction is in the latest copy, and one was made since."""
    workspace = guess(project(NOUNS))
    correct(workspace, "kap-ide")
    exported(workspace)
    workspace.backups.copy()
    correct(workspace, "tom-ude")
    return workspace


def flip(path, name, table="documents"):
    with closing(sqlite3.connect(path)) as db, db:
        row, body = db.execute(
            f"SELECT rowid, body FROM {table} WHERE name = ? AND body NOT NULL", (name,)
        ).fetchone()
        db.execute(
            f"UPDATE {table} SET body = ? WHERE rowid = ?", (body[:9] + bytes([body[9] ^ 4]) + body[10:], row)
        )


def test_one_flipped_bit_costs_at_most_its_own_document_and_that_is_said(nouns):
    path, newest = nouns.store.path, "decision/" + key(nouns, "tomude")
    good, both, sources = path.read_bytes(), decided(nouns), nouns.sources()
    for name in contents.read(path).documents:
        path.write_bytes(good)
        flip(path, name)
        with library.visit(path) as alone:
            assert "damaged" in alone.state.losses[0] and set(decided(alone)) & set(both)
        opened = restarted(nouns)
        assert decided(opened) == ({"kapide": both["kapide"]} if name == newest else both)
        assert (opened.sources(), opened.state.about.name) == (sources, "Sheet")
        assert ("“tomude”" if name == newest else "None of your work") in opened.state.losses[1]
        for copy in nouns.backups.copies()[:-2]:
            copy.unlink()
    assert (nouns.backups.folder / "damaged.segkit").exists()


def test_damage_anywhere_in_the_file_never_locks_it_or_loses_work_in_silence(nouns):
    path = nouns.store.path
    good, kept = path.read_bytes(), {copy: copy.read_bytes() for copy in nouns.backups.copies()}
    damaged = [b"", good[:-100], good[: len(good) // 2]]
    damaged += [good[:at] + b"\xff" * 64 + good[at + 64 :] for at in range(0, len(good), 4096)]
    damaged += [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(4000, len(good), 1361)]
    for data in damaged:
        path.write_bytes(data)
        for copy in nouns.backups.copies():
            copy.unlink()
        for copy, saved in kept.items():
            copy.write_bytes(saved)
        opened = restarted(nouns)
        assert (len(opened.state.results), "kapide" in decided(opened)) == (6, True)
        losses = " ".join(opened.state.losses)
        assert "tomude" in decided(opened) or any(
            sign in losses for sign in ("tomude", "may be missing", "are lost")
        )


def test_an_upload_that_was_cut_short_opens_and_another_kind_of_file_does_not(nouns):
    assert decided(library.upload(copies.backup(nouns)[:-100])) == decided(nouns)
    for data in (b"", b"%PDF-1.7"):
        with pytest.raises(StoreError, match="not a segkit project"):
            library.upload(data)
    assert len(library.listing()) == 2


def test_a_damaged_step_takes_the_history_behind_it_and_no_work(nouns):
    correct(nouns, "ka-pide")
    correct(nouns, "sel-ade")
    before = decided(nouns)
    flip(nouns.store.path, "decision/" + key(nouns, "kapide"), "changes")
    opened = restarted(nouns)
    assert (decided(opened), [edit.label for edit in opened.store.history(9)]) == (
        before,
        ["Approve sel-ade"],
    )
    assert "3 steps" in opened.state.losses[1]


def test_damage_while_it_is_open_pushes_no_good_copy_out_and_is_repaired(nouns):
    before = nouns.backups.copies()
    flip(nouns.store.path, "files")
    nouns.backups.copy()
    assert nouns.backups.copies() == before
    assert library.open_project(nouns.id).state.losses
    assert contents.read(nouns.store.path).sound


def test_a_copy_follows_a_run_of_edits(monkeypatch):
    monkeypatch.setattr(backups, "DELAY_SECONDS", 0)
    workspace = project(NOUNS)
    workspace.backups._delay = 0
    correct(workspace, "kap-ide")
    workspace.backups._timer.join()
    with library.visit(workspace.backups.copies()[0]) as copy:
        assert decided(copy) == decided(workspace) != {}


def test_copies_are_few_bounded_in_size_and_erased_with_their_project(nouns, monkeypatch):
    for form in ("k-apide", "ka-pide", "kap-ide", "kapi-de"):
        correct(nouns, form)
        nouns.backups.copy()
    assert len(nouns.backups.copies()) == backups.KEPT
    monkeypatch.setattr(backups, "MOST_BYTES", 1)
    correct(nouns, "kapid-e")
    nouns.backups.copy()
    assert len(nouns.backups.copies()) == 1
    library.delete(nouns.id)
    library.erase(nouns.id)
    assert not list(library.home().rglob("*.segkit"))


def test_an_upload_whose_first_page_is_damaged_opens_whole(nouns):
    good = copies.backup(nouns)
    for at in (0, 16, 100, good.index(b"CREATE TABLE documents") + 14):
        assert decided(library.upload(good[:at] + b"\xff" + good[at + 1 :])) == decided(nouns)
