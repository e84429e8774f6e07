"""An export that comes back to its project, after work in a spreadsheet."""

import io

import openpyxl
import pytest

from segkit import formats
from segkit.core.entries import Decision, How, Status
from segkit.evaluation import gold
from segkit.formats import WRITERS, WriteOptions
from tests.formats.files import examine, read, saved
from tests.project.steps import (
    bring,
    correct,
    decided,
    effects,
    exported,
    guess,
    key,
    project,
    reading,
    result,
)
from tests.project.test_merging import NOUNS, WIDE

LOST = [
    (),
    ("segkit record",),
    ("segkit record", "status"),
    ("segkit record", "status", "confidence", "glosses"),
    ("status",),
]


@pytest.fixture
def nouns():
    return guess(project(NOUNS))


@pytest.mark.parametrize("lost", LOST)
def test_corrections_are_found_whichever_columns_were_deleted(nouns, lost):
    sheet = exported(nouns).set(1, "segmentation", "kapi-lar").set(3, "segmentation", "tomu-lar").drop(*lost)
    guess(nouns, 4)
    assert not reading(nouns, sheet).questions
    assert effects(bring(nouns, sheet)) == [("changed", "kapilar"), ("changed", "tomular")]
    assert decided(nouns) == {"kapilar": "kapi-lar approved", "tomular": "tomu-lar approved"}
    assert exported(nouns).heading[:5] == NOUNS.split("\n")[0].split(",")


@pytest.mark.parametrize("record", [(), ("segkit record",)])
def test_the_column_of_segmentations_is_known_under_any_heading(nouns, record):
    sheet = (
        exported(nouns).set(1, "segmentation", "kapi-lar").drop("status", "confidence", "glosses", *record)
    )
    sheet.heading[sheet.place("segmentation")] = "my cuts"
    bring(nouns, sheet)
    assert decided(nouns) == {"kapilar": "kapi-lar approved"}


@pytest.mark.parametrize(
    "lost", [("segkit record",), ("segkit record", "abs.pl status", "obl.sg status", "citation status")]
)
def test_a_paradigm_table_is_understood_without_its_record(lost):
    workspace = guess(project(WIDE))
    sheet = exported(workspace).set(1, "abs.pl segmentation", "tomura-l").drop(*lost)
    assert effects(bring(workspace, sheet)) == [("changed", "tomural")]
    assert decided(workspace) == {"tomural": "tomura-l approved"}


@pytest.mark.parametrize("table", [NOUNS, WIDE])
def test_without_its_project_and_its_statuses_a_sheet_is_a_question_and_no_guess_is_approved(table):
    sheet = exported(guess(project(table)))
    sheet.drop("segkit record", *(name for name in sheet.heading if name.endswith("status")))
    alone = examine(sheet.saved())
    assert [choice.option for choice in alone.questions] == ["approve"]
    assert {entry.status for entry in alone.result().entries} == {Status.SUGGESTED}
    assert {entry.status for entry in read(sheet.saved(), approve=True).entries} == {Status.APPROVED}


def test_a_guess_that_was_copied_into_the_users_own_column_is_a_question():
    own = "word,segmentation\nevler,ev-ler\nkapide,\ntomude,\nselade,\n"
    workspace = guess(project(own))
    exported(workspace)
    pasted = own.replace("kapide,", "kapide,kapi-de").replace("tomude,", "tomude,tom-ude")
    assert [choice.option for choice in reading(workspace, pasted).questions] == ["approve"]
    bring(workspace, pasted)
    assert set(decided(workspace)) == {"evler", "tomude"}
    bring(workspace, pasted, approve=True)
    assert set(decided(workspace)) == {"evler", "tomude", "kapide"}
    assert not reading(workspace, pasted).questions


@pytest.mark.parametrize("lost", LOST[:2])
def test_the_users_own_columns_come_back_as_typed_beside_segkits(lost):
    own = "word,segmentation,status,confidence,note\nevler,ev+ler,checked,high,a song\n"
    own += "kapide,,todo,low,\ntomude,,ok,,\n"
    workspace = guess(project(own))
    correct(workspace, "evl-er", note="mine")
    for _ in range(2):
        sheet = exported(workspace)
        assert [",".join(row[:5]) for row in (sheet.heading, *sheet.rows)] == own.splitlines()
        assert sheet.column("segmentation (segkit)") == ["evl-er", "kapi-de", "tomu-de"]
        assert sheet.column("status (segkit)") == ["approved", "suggested", "suggested"]
        assert not bring(workspace, sheet.drop(*lost)).changes
    bring(
        workspace,
        exported(workspace)
        .set(0, "segmentation", "e-vler")
        .set(1, "segmentation", "ka-pide")
        .set(1, "status", "ok"),
    )
    assert decided(workspace) == {"evler": "e-vler approved mine", "kapide": "ka-pide approved"}


def test_deleting_ones_own_column_of_analyses_beside_segkits_withdraws_nothing():
    workspace = guess(project("word,segmentation\nevler,ev-ler\nkapide,\n"))
    bring(workspace, exported(workspace).drop("segmentation"))
    assert decided(workspace) == {"evler": "ev-ler approved"}


def test_a_text_file_holds_the_chosen_table_and_says_what_it_leaves_out(nouns):
    nouns.add(read("word,place\nevler,Van\n", "more.csv"))
    assert exported(nouns).column("speaker")[0] == "Ana"
    assert exported(nouns, table=1).column("place") == ["Van"]
    assert "“evler”" in WRITERS["csv"].left_out(WRITERS["csv"].shown(nouns.work()))


@pytest.mark.parametrize("options", [{"flat": True}, {"guesses": False}])
def test_a_part_of_the_work_brings_its_corrections_and_replaces_no_file(nouns, options):
    correct(nouns, "kap-ide")
    before = nouns.sources()
    merge = bring(nouns, exported(nouns, **options).set(0, "segmentation", "ka-pide"))
    assert (effects(merge), decided(nouns)) == ([("changed", "kapide")], {"kapide": "ka-pide approved"})
    assert nouns.sources() == before


@pytest.mark.parametrize("record", [True, False])
def test_every_table_of_a_workbook_is_read(nouns, record):
    nouns.add(read("word,place\nevler,Van\nsular,Van\nitler,Van\n", "more.csv"))
    book = openpyxl.load_workbook(io.BytesIO(guess(nouns).export(nouns.work(), "xlsx")))
    book["more"]["C3"] = "su-lar"
    for sheet in () if record else book.worksheets[:2]:
        sheet.delete_cols(sheet.max_column)
    assert effects(bring(nouns, saved(book), "back.xlsx")) == [("changed", "sular")]
    assert (decided(nouns), [f.name for f in nouns.state.files]) == (
        {"sular": "su-lar approved"},
        ["words.csv", "more.csv"],
    )
    assert len(read(saved(book), "back.xlsx").entries) == 9


@pytest.mark.parametrize("lost", LOST[:3])
@pytest.mark.parametrize("undone", [True, False])
def test_an_untouched_row_does_not_bring_back_a_withdrawn_approval(nouns, undone, lost):
    correct(nouns, "kap-ide")
    sheet = exported(nouns).drop(*lost)
    if undone:
        nouns.step(undo=True)
    else:
        nouns.decide({key(nouns, "kapide"): Decision(Status.SUGGESTED, how=How.USEFUL)}, "Reopen")
    assert (bring(nouns, sheet).changes, decided(nouns)) == ([], {})


def test_a_colleagues_export_brings_the_colleagues_approvals(nouns):
    theirs = guess(project(NOUNS))
    correct(theirs, "kap-ide", note="heard twice")
    correct(theirs, "tom-ude")
    correct(nouns, "to-mude")
    correct(nouns, "sel-ade")
    assert effects(bring(nouns, exported(theirs))) == [("conflict", "tomude"), ("changed", "kapide")]
    assert decided(nouns) == {
        "kapide": "kap-ide approved heard twice",
        "tomude": "to-mude approved In the sheet: tom-ude.",
        "selade": "sel-ade approved",
    }


def test_a_second_round_trip_changes_nothing_and_the_sample_stays_biased(nouns):
    bring(nouns, exported(nouns).set(1, "segmentation", "kapi-lar"))
    assert not bring(nouns, exported(nouns)).changes
    (sample,) = gold.available(nouns.state.entries).values()
    assert "exported sheet" in sample.bias


def test_one_sheet_can_be_imported_again_and_again(nouns):
    sheet = exported(nouns).set(1, "segmentation", "kapi-lar")
    bring(nouns, sheet)
    correct(nouns, "ka-pilar")
    exported(nouns)
    assert not bring(nouns, sheet).changes
    bring(nouns, sheet.set(0, "segmentation", "ka-pide"))
    assert not bring(nouns, sheet.set(0, "segmentation", "kap-ide")).questions
    assert decided(nouns) == {"kapide": "kap-ide approved", "kapilar": "ka-pilar approved"}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (("status", "approved"), "kap-ide approved asked / In the sheet: kapi-de door-PL."),
        (("segmentation", "ka-pide"), "ka-pide approved asked / Before the import: kap-ide."),
    ],
)
def test_a_sheet_that_is_older_than_a_correction_does_not_lose_it(nouns, cell, expected):
    sheet = exported(nouns).set(0, *cell)
    correct(nouns, "kap-ide", note="asked")
    assert (effects(bring(nouns, sheet)), decided(nouns)) == ([("conflict", "kapide")], {"kapide": expected})


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (("note", "ask again"), {"kapide": "kap-ide approved ask again"}),
        (("note", ""), {"kapide": "kap-ide approved"}),
        (("status", "flag"), {"kapide": "kap-ide flagged ask"}),
        (("status", "draft"), {"kapide": "kapi-de suggested ask (Status in the file: draft)"}),
        (("segmentation", ""), {"kapide": "kapi-de suggested ask"}),
    ],
)
def test_an_exported_decision_can_be_changed_in_the_sheet(nouns, cell, expected):
    correct(nouns, "kap-ide", note="ask")
    bring(nouns, exported(nouns).set(0, *cell))
    assert decided(nouns) == expected


@pytest.mark.parametrize("lost", LOST[:3])
@pytest.mark.parametrize(("old", "new"), [("kapi", "qapi"), ("PL", "pl"), ("door", "gate"), ("-", " - ")])
def test_replacing_text_throughout_the_sheet_approves_no_guess(nouns, old, new, lost):
    correct(nouns, "kapi-lar")
    sheet = exported(nouns).drop(*lost)
    visible = len(sheet.heading) - ("segkit record" not in lost)
    sheet.rows = [
        [c.replace(old, new) if at < visible else c for at, c in enumerate(row)] for row in sheet.rows
    ]
    bring(nouns, sheet)
    assert [(r.analysis.cuts, r.status) for r in nouns.state.results.values() if r.status != "suggested"] == [
        ((4,), "approved")
    ]
    assert len(nouns.state.results) == 6


def test_a_column_that_was_sorted_alone_is_named_and_approves_nothing(nouns):
    sheet = exported(nouns)
    for at, form in enumerate(reversed(sheet.column("segmentation"))):
        sheet.set(at, "segmentation", form)
    assert "Cell F2 has another word's" in reading(nouns, sheet).result().source.problems[0].reason
    assert not bring(nouns, sheet).changes


@pytest.mark.parametrize(
    ("name", "cell", "place"),
    [
        ("segmentation", "1-Mar", "B2"),
        ("segmentation", "#NAME?", "B2"),
        ("glosses", "2-Jan", "C2"),
        ("word", "01/03/2027", "A2"),
    ],
)
def test_a_cell_that_a_spreadsheet_converted_is_named_and_changes_nothing(name, cell, place):
    workspace = guess(project("word\nmar1\nevler\nsular\n"), 1)
    sheet = exported(workspace).set(0, name, cell)
    assert f"cell {place}" in reading(workspace, sheet).result().source.problems[0].reason
    assert (bring(workspace, sheet).changes, result(workspace, "mar1").status) == ([], Status.SUGGESTED)


def test_a_tsv_file_guards_what_a_spreadsheet_would_run_or_swallow():
    workspace = guess(project('word\tmeaning\n=mata\t"so\nevler\t-ish\n', "a.tsv", affixes=False))
    data = workspace.export(workspace.work(), "tsv")
    assert [line.split("\t")[:2] for line in data.decode().splitlines()[1:]] == [
        [" =mata", '"""so"'],
        ["evler", " -ish"],
    ]
    assert not bring(workspace, data, "a.tsv").changes
    assert workspace.export(workspace.work(), "tsv") == data


@pytest.mark.parametrize("format", ["xlsx", "csv"])
def test_a_table_of_many_hundred_columns_makes_the_round_trip(format):
    tags = [
        f"{tense}.{person}.OBJ{n}"
        for tense in ("PST", "FUT")
        for person in ("1SG", "2PL")
        for n in range(130)
    ]
    rows = [
        ["lemma", *tags],
        *([stem, *(f"{stem}ma{n}ta" for n in range(len(tags)))] for stem in ("kapi", "tomu")),
    ]
    workspace = guess(project("\n".join(map(",".join, rows))))
    data = formats.write(workspace.work(), format, WriteOptions())
    assert [e.key for e in read(data, f"a.{format}").entries] == [e.key for e in workspace.state.entries]
    assert not bring(workspace, data, f"a.{format}").changes


def test_a_word_that_was_typed_over_another_inherits_nothing(nouns):
    correct(nouns, "kap-ide", note="ask")
    bring(
        nouns,
        exported(nouns).set(0, "word", "wesutun").set(1, "word", "finiks").set(1, "segmentation", "fini-ks"),
    )
    assert decided(nouns) == {"finiks": "fini-ks approved", "kapide": "kap-ide approved ask"}


@pytest.mark.parametrize("lost", LOST[:2])
@pytest.mark.parametrize("table", [NOUNS, WIDE])
def test_columns_can_be_put_in_any_order(table, lost):
    workspace = guess(project(table))
    sheet = exported(workspace).drop(*lost)
    name = next(name for name in sheet.heading if name.endswith("segmentation"))
    word = sheet.column(name)[0].replace("-", "")
    sheet.set(0, name, form := f"{word[0]}-{word[1:]}")
    for row in (sheet.heading, *sheet.rows):
        row.reverse()
    assert effects(bring(workspace, sheet)) == [("changed", word)]
    assert decided(workspace) == {word: f"{form} approved"}


@pytest.mark.parametrize("respelled", [False, True])
def test_an_export_that_the_project_does_not_remember_is_a_question(nouns, respelled):
    sheet = exported(guess(project(NOUNS))).drop(*LOST[3])
    if respelled:
        exported(nouns)
        sheet.rows = [[cell.replace("kapi", "kaapi") for cell in row] for row in sheet.rows]
    assert [choice.option for choice in reading(nouns, sheet).questions] == ["approve"] * (not respelled)
    bring(nouns, sheet)
    bring(nouns, exported(guess(nouns)))
    assert not decided(nouns)
    assert not any(entry.approved for entry in read(exported(guess(nouns)).saved()).entries)


@pytest.mark.parametrize("lost", LOST[:2])
def test_a_gloss_replaced_in_many_guesses_is_a_question(nouns, lost):
    sheet = exported(nouns).drop(*lost)
    for at, gloss in enumerate(sheet.column("glosses")):
        sheet.set(at, "glosses", gloss.replace("PL", "PLUR"))
    assert [choice.option for choice in reading(nouns, sheet).questions] == ["approve"]
    assert not bring(nouns, sheet).changes
    assert len(bring(nouns, sheet, approve=True).changes) == 6


def test_a_sort_that_missed_the_last_columns_moves_no_approval_or_note(nouns):
    correct(nouns, "kap-ide", note="ask")
    sheet = exported(nouns)
    left = sheet.place("confidence")
    sheet.rows = [a[:left] + b[left:] for a, b in zip(sheet.rows[::-1], sheet.rows, strict=True)]
    assert "Only a part" in reading(nouns, sheet).result().source.problems[0].reason
    assert not bring(nouns, sheet).changes


@pytest.mark.parametrize("remark", ["??", "wrong", "kapi-de?", "ask Ali"])
def test_a_remark_in_place_of_a_segmentation_flags_the_word(nouns, remark):
    bring(nouns, exported(nouns).set(0, "segmentation", remark))
    assert decided(nouns) == {"kapide": f"kapi-de flagged In the sheet: {remark}"}


def test_an_older_export_brings_its_corrections_and_takes_back_no_later_change(nouns):
    sheet = exported(nouns).set(0, "segmentation", "ka-pide")
    bring(
        nouns, NOUNS.replace("kapi,", "kappi,").replace("rope", "cord").replace("tomu,tomude", "wesu,wesutun")
    )
    assert effects(bring(nouns, sheet)) == [("changed", "kapide")]
    assert (decided(nouns), len(nouns.state.files)) == ({"kapide": "ka-pide approved"}, 1)


@pytest.mark.parametrize("options", [{"flat": True}, {"guesses": False}])
def test_a_part_of_the_work_is_known_without_its_record(nouns, options):
    for form in ("kap-ide", "tom-ude", "sel-ade", "kap-ilar"):
        correct(nouns, form)
    before = nouns.sources()
    assert not bring(nouns, exported(nouns, **options).drop("segkit record")).changes
    assert nouns.sources() == before


def test_a_lemma_changed_in_a_part_of_the_work_makes_no_second_word(nouns):
    merge = bring(
        nouns, exported(nouns, flat=True).set(0, "lemma", "kappi").set(0, "segmentation", "ka-pide")
    )
    assert (effects(merge), len(nouns.state.results)) == ([("changed", "kapide"), ("not_taken", "kapide")], 6)


def test_a_cleared_row_leaves_nothing_behind_in_its_record(nouns):
    sheet = exported(nouns)
    sheet.rows[0][:-1] = [""] * (len(sheet.heading) - 1)
    bring(nouns, sheet)
    assert "kapide" not in repr(nouns.sources())
