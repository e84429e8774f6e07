"""`segkit segment`."""

import pytest
from click.testing import CliRunner

import segkit
from segkit.cli import main
from segkit.formats import WRITERS
from segkit.project import copies
from tests.project.steps import project
from tests.project.test_released import RELEASED
from tests.words import toy_file


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.tsv").write_bytes(toy_file())

    def segment(*arguments, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.tsv").write_text(content, encoding="utf-8")
        return CliRunner().invoke(main, ["segment", "--model", "miaseg", *arguments], catch_exceptions=False)

    return segment


def rows(result):
    heading, *lines = (line.split("\t") for line in result.stdout.splitlines())
    return [dict(zip(heading, line, strict=True)) for line in lines]


def test_one_row_for_each_form_in_order_with_approved_ones_unchanged(run):
    table = (
        "word\tfeatures\tsegmentation\tglosses\n"
        "yazlar\tPL\tyaz-lar\tsummer-PL\ne\u0301v\t\t\t\nyazlar\tPL\tyaz=lar\twrite=3PL\n"
    )
    result = run("a.tsv", a=table)
    assert [(row["word"], row["segmentation"], row["status"]) for row in rows(result)] == [
        ("yazlar", "yaz-lar", "approved"),
        ("e\u0301v", "e\u0301v", "suggested"),
        ("yazlar", "yaz=lar", "approved"),
    ]
    assert "1 row merged" in result.stderr


def test_printed_guesses_are_still_guesses_when_read_again(run):
    first = run("toy.tsv")
    assert any("-" in row["segmentation"] for row in rows(first))
    assert run("again.tsv", again=first.stdout).stdout == first.stdout


def test_with_train_the_words_are_new(run):
    (row,) = rows(run("new.tsv", "--train", "toy.tsv", new="word\tfeatures\nzuzular\tN;PL;NOM\n"))
    assert (row["segmentation"], row["lemma"]) == ("zuzu-lar", "")


def test_declared_letters_are_not_cut(run):
    table = "lemma\tword\tfeatures\n" + "".join(
        f"{s}\t{s}\tSG\n{s}\t{s}saani\tPL\n" for s in ("kat", "pot", "lit")
    )
    assert rows(run("a.tsv", a=table))[1]["segmentation"] == "kat-saani"
    cut = rows(run("a.tsv", "--letters", "ts aa"))[1]["segmentation"]
    assert "ts" in cut and "aa" in cut


def test_reading_options(run):
    table = "a\tb\nsu\tev, hane\nsu\tMISSING\n"
    result = run(
        "a.tsv",
        "--header",
        "1",
        "--words",
        "b",
        "--column",
        "a=features",
        "--variants",
        ",",
        "--skip",
        "MISSING",
        a=table,
    )
    assert [(row["word"], row["features"]) for row in rows(result)] == [("ev", "su"), ("hane", "su")]
    assert "Line 3 left out: A placeholder." in result.stderr


@pytest.mark.parametrize("format", WRITERS)
def test_the_extension_picks_the_format(run, format, tmp_path):
    name = "out" + WRITERS[format].suffix
    assert run("toy.tsv", "--guesses", "-o", name).exit_code == 0
    assert (tmp_path / name).stat().st_size > 500


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["toy.tsv", "-o", "toy.tsv"], "not overwritten"),
        (["toy.tsv", "-o", "out.pdf"], ".xlsx"),
        (["toy.tsv", "-o", "out.tex"], "--guesses"),
        (["toy.tsv", "--set", "speed=9"], "no setting “speed”"),
        (["toy.tsv", "--encoding", "klingon"], "no encoding"),
        (["toy.tsv", "--column", "word=verb"], "NAME=ROLE"),
        (["empty.tsv"], "empty.tsv: it is empty"),
    ],
)
def test_bad_input_gets_one_plain_message(run, arguments, message):
    result = run(*arguments, empty="")
    assert result.exit_code and not result.stdout and message in result.stderr


def test_a_project_is_printed_as_it_stands_and_left_untouched(tmp_path):
    path = tmp_path / "old.segkit"
    path.write_bytes(data := (RELEASED / "0.2.0-texts.segkit").read_bytes())
    found = [(r["segmentation"], r["status"]) for r in rows(CliRunner().invoke(main, ["segment", str(path)]))]
    assert found[:2] == [("fini", "suggested"), ("fin-ilar", "approved")]
    assert [status for form, status in found if form == "tomu-lar"] == ["approved", "approved", "suggested"]
    assert (len(found), path.read_bytes(), list(tmp_path.iterdir())) == (16, data, [path])


def test_a_project_without_suggestions_gets_them_and_can_be_learned_from(run, tmp_path):
    workspace = project(toy_file(), "toy.tsv")
    (tmp_path / "copy.segkit").write_bytes(copies.for_colleague(workspace))
    assert rows(CliRunner().invoke(main, ["segment", "copy.segkit"]))[1]["segmentation"] == "kapi-de"
    (row,) = rows(run("new.tsv", "--train", "copy.segkit", new="word\tfeatures\nzuzular\tN;PL;NOM\n"))
    assert row["segmentation"] == "zuzu-lar"


def test_the_python_interface_does_not_write_over_a_file_that_it_read(tmp_path):
    (path := tmp_path / "toy.tsv").write_bytes(toy_file())
    results = [segkit.Result(entry) for entry in segkit.read(path).entries]
    with pytest.raises(segkit.SegkitError, match="not overwritten"):
        segkit.write(results, tmp_path / "." / "toy.tsv")
    assert path.read_bytes() == toy_file()
