import csv
import io

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from segkit.cli import main
from segkit.core.entries import How
from segkit.evaluation import Contender, compare, reports, without_answer
from segkit.evaluation.contenders import line_up
from tests.evaluation.words import FORMS, approved

WORDS = [approved(form) for form in FORMS]
PAIR = [Contender("half"), Contender("knower")]


@pytest.mark.parametrize(
    ("entries", "contenders", "sentence"),
    [
        (WORDS, PAIR, "Knower is best here: it gets 100.0% of these 60 words right, against 50.0% for Half"),
        (WORDS[:6], PAIR, "The data cannot tell which model is best: Knower gets 100.0% of these 6 words"),
        ([approved(form, how=How.BULK) for form in FORMS], PAIR, "Knower is best on this biased sample"),
        (WORDS, [Contender("parrot")], "No model gets more of these 60 words right than never cutting"),
        (
            [*map(without_answer, WORDS)],
            PAIR,
            "cannot tell which model is best; all 2 agree on 50% of the 60",
        ),
        (WORDS, [Contender("miaseg")], "None of these models can run"),
    ],
)
def test_the_verdict(toys, entries, contenders, sentence):
    assert sentence in compare(entries, contenders).verdict


def test_a_model_is_no_rival_of_one_that_gives_the_same_answers(toys, monkeypatch):
    monkeypatch.setattr("tests.evaluation.words.HalfKnower.suffixes", ("du", "gah", "mek"))
    assert "Half knower (with the same answers as Knower) is best here" in compare(WORDS, PAIR).verdict


def test_each_standing_says_what_it_saw_and_what_went_wrong(toys):
    contenders = [Contender("half"), Contender("parrot"), Contender("parrot", corrections=False)]
    half, parrot, blind, miaseg, _ = compare(WORDS, [*contenders, Contender("miaseg")]).standings
    assert [reports.seen(each) for each in (half, parrot, blind)] == [
        "spelling only",
        "48 corrections",
        "spelling only",
    ]
    assert half.mistakes == {"Missed cut": 30, "Extra cut": 0, "Shifted left": 0, "Shifted right": 0}
    assert half.wrong_by_group == {"-mek": 30, "-du": 10, "-gah": 10}
    assert "needs words with features" in miaseg.conditions.reason and not miaseg.scores


def test_row_order_changes_nothing_and_an_answer_changes_the_fingerprint(toys):
    first = compare(WORDS, seed=4)
    assert reports.table(compare(WORDS[::-1], seed=4)) == reports.table(first)
    assert compare([approved("ta-lo"), *WORDS[1:]], seed=4).fingerprint != first.fingerprint


@pytest.mark.parametrize("with_features", [True, False])
def test_automatic_scores_the_same_whether_or_not_it_borrows_another_models_folds(with_features):
    entries = [
        replace(entry, lemma=stem, features=tuple(map(str.upper, suffixes))) if with_features else entry
        for entry, (stem, *suffixes) in zip(WORDS, (form.split("-") for form in FORMS), strict=True)
    ]
    entries[::7] = [
        replace(entry, decision=approved(f"{entry.word[0]}-{entry.word[1:]}").decision)
        for entry in entries[::7]
    ]
    alone, beside = (
        compare(entries, map(Contender, names)).standings[0]
        for names in (["auto"], ["auto", "aligner", "tagger"])
    )
    assert (alone.scores, alone.mistakes) == (beside.scores, beside.mistakes)


def test_a_variant_that_is_the_default_is_listed_once():
    listed = [Contender("morfessor", {"corpus_weight": weight}) for weight in ("1", 1.0, "0.5")]
    assert list(line_up(listed)) == ["Morfessor", "Morfessor (corpus weight 0.5)", "Never cut"]


def test_downloads_carry_the_scores_the_warnings_and_what_is_needed_to_repeat_them(toys):
    comparison = compare(WORDS, [Contender("half"), Contender("miaseg")], seed=7)
    comparison = replace(comparison, gold="the file 50%_\\input{x}.tsv", warnings=("Beware.",))
    first, *rows = csv.DictReader(io.StringIO(reports.table(comparison)))
    assert [first[key] for key in ("metric", "score", "words", "seed", "notes")] == [
        *("Word accuracy", "50.0", "60", "7", "Beware.")
    ]
    assert float(first["low"]) < 50 < float(first["high"]) and first["version"]
    assert ["needs words with features" in row["notes"] for row in rows if row["name"] == "miaseg"] == [True]
    latex = reports.latex(comparison)
    assert r"Half knower & \textbf{50.0}" in latex and "seed 7" in latex and "Beware." in latex
    assert r"50\%\_\textbackslash{}input\{x\}.tsv" in latex


@pytest.fixture
def files(tmp_path):
    words, gold = tmp_path / "words.txt", tmp_path / "gold.tsv"
    words.write_text("".join(f"{entry.word}\n" for entry in WORDS), encoding="utf-8")
    rows = (f"{entry.word}\t{form}\n" for entry, form in zip(WORDS, FORMS, strict=True))
    gold.write_text("word\tsegmentation\n" + "".join(rows), encoding="utf-8")
    return words, gold


def command(*arguments):
    return CliRunner().invoke(main, ["compare", *map(str, arguments)], catch_exceptions=False)


def test_the_command_scores_a_file_the_same_way_each_time(files):
    _, gold = files
    listed = ["--models", "miaseg", "morfessor:corpus_weight=0.5"]
    first = command(gold, *listed, "--no-corrections", "--seed", 2)
    assert first.exit_code == 0
    for expected in (
        "Morfessor (corpus weight 0.5, no corrections)",
        "Never cut",
        "Not run: MIASEG",
        "seed 2",
    ):
        assert expected in first.stdout
    assert command("--no-corrections", "--seed", 2, *listed, gold).stdout == first.stdout


def test_the_command_without_gold_and_with_a_gold_file(toys, files, tmp_path):
    words, gold = files
    assert "Words cut alike" in command(words).stdout
    done = command(words, "--gold", gold, "--curves", 2, "-o", tmp_path / "scores.tsv")
    assert "Knower is best here" in done.stdout and "by training size" in done.stdout
    with (tmp_path / "scores.tsv").open(encoding="utf-8") as table:
        assert {row["training_size"] for row in csv.DictReader(table, delimiter="\t")} == {
            "",
            "10",
            "25",
            "50",
        }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gold.tsv", "--models", "miaseg", "nonesuch"], "There is no model “nonesuch”"),
        (["gold.tsv", "--models", "morfessor:weight=2"], "has no setting “weight”"),
        (["gold.tsv", "--models", "morfessor:seed=2"], "same for all models"),
        (["gold.tsv", "--models", "morfessor:2"], "NAME:KEY=VALUE"),
        (["gold.tsv", "--models", "miaseg", "--gold", "words.txt"], "no segmentations to score against"),
        (["words.txt", "--models", "miaseg", "-o", "scores.csv"], "There can be no scores"),
        (["gold.tsv", "--models", "miaseg", "-o", "scores.pdf"], "End it in one of"),
        (["gold.tsv", "--models", "miaseg", "-o", "gold.tsv"], "not overwritten"),
    ],
)
def test_the_command_refuses_bad_input_plainly(files, monkeypatch, arguments, message):
    monkeypatch.chdir(files[0].parent)
    done = command(*arguments)
    assert done.exit_code == 1 and message in done.stderr


def test_an_exact_tie_is_no_lead(toys):
    # Each is right on one word, and they differ on both.
    words = [approved("talo-mek-du"), approved("puromek-du")]
    assert "Half knower and Knower each get 50.0%" in compare(words, PAIR).verdict
