"""`segkit segment`."""

import pytest
from click.testing import CliRunner

from segkit.cli import main
from segkit.formats import WRITERS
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
