"""Spreadsheets of every shape, as people save them."""

import csv
import datetime
import io

import pytest

from segkit.core.entries import Status
from segkit.core.errors import SegkitError
from segkit.core.sources import Role
from segkit.formats import Shape
from segkit.project import samples
from tests.formats.files import (
    CLDF,
    DIVIDED,
    FORMS,
    GRIDS,
    LEXEMES,
    analyses,
    asked,
    examine,
    read,
    triples,
    words,
    workbook,
)

EXPECTED = [("ev", "ev", "N;SG"), ("ev", "evler", "N;PL"), ("niño", "niños", "N;PL")]


def written(rows, delimiter=",", end="\n", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=end, **dialect).writerows(rows)
    return file.getvalue()


SAVED = {
    "semicolons": lambda rows: written(rows, ";"),
    "tabs": lambda rows: written(rows, "\t"),
    "quoted tabs": lambda rows: written(rows, "\t", quoting=csv.QUOTE_ALL),
    "separator line": lambda rows: "sep=;\n" + written(rows, ";"),
    "Windows": lambda rows: written(rows, end="\r\n").encode("utf-8-sig"),
    "code fence": lambda rows: f"```csv\n{written(rows)}```\n",
    "old Mac": lambda rows: written(rows, end="\r"),
    "UTF-16": lambda rows: written(rows, "\t").encode("utf-16"),
    "decomposed": lambda rows: written(rows).replace("ñ", "n\u0303").replace("ü", "u\u0308"),
    "titles": lambda rows: written([["Nouns of the village"], [], ["Collected:", "May"], [], *rows]),
    "empty rows": lambda rows: written([[], rows[0], [""] * 3, *rows[1:], [" "], []]),
    "spaces": lambda rows: written([[f" {cell} " for cell in row] for row in rows]),
    "empty columns": lambda rows: written([["", *row, ""] for row in rows]),
    "workbook": lambda rows: workbook(Notes=[["Ask about the dual"]], Sheet2=[["A title here"], [], *rows]),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    "table", [FORMS, LEXEMES, GRIDS, DIVIDED], ids=["forms", "lexemes", "grids", "divided"]
)
def test_a_table_reads_the_same_however_it_is_saved(table, save):
    again = examine(save(list(csv.reader(io.StringIO(table)))))
    assert again.result().entries == read(table).entries
    assert not again.questions


@pytest.mark.parametrize("sample", samples.SAMPLES, ids=lambda sample: sample.file)
@pytest.mark.parametrize("way", ["Windows", "old Mac", "UTF-16", "semicolons", "empty rows", "decomposed"])
def test_the_samples_read_the_same_however_they_are_saved(sample, way):
    dataset = sample.dataset()
    again = examine(SAVED[way](dataset.source.rows))
    assert (again.result().entries, again.questions) == (dataset.entries, [])


@pytest.mark.parametrize(
    "heading",
    ["LEMMA,WORD,FEATURES", "Lexeme,Word form,Tags", "lema,palabra,rasgos", "Лемма,Слово,Признаки", ""],
)
def test_headings_in_any_case_or_language_or_none(heading):
    assert triples(read(FORMS.replace("lemma,word,features", heading))) == EXPECTED


@pytest.mark.parametrize("table", [FORMS, LEXEMES, GRIDS, FORMS.partition("\n")[2]])
def test_columns_from_right_to_left(table):
    backwards = written(row[::-1] for row in csv.reader(io.StringIO(table)))
    assert set(read(backwards).entries) == set(read(table).entries)


def test_unknown_headings_are_told_by_what_is_below_them():
    table = "Muoto,Piirteet,Sana\ntalot,N;PL,talo\ntalon,N;GEN,talo\nkalat,N;PL,kala\n"
    assert triples(read(table))[0] == ("talo", "talot", "N;PL")


def test_features_in_several_columns():
    table = (
        "Verb,Form,Subject,Object,Mood,Negated\nona,ninamwona,1SG,3SG,NONE,no\nona,hanioni,3SG,1SG,IND,yes\n"
    )
    first, second = read(table, columns={"Negated": Role.FEATURES}).entries
    assert first.features == ("Subject(1SG)", "Object(3SG)")
    assert second.features == ("Subject(3SG)", "Object(1SG)", "IND", "Negated")


def test_a_row_for_each_lexeme():
    dataset = read(LEXEMES)
    assert triples(dataset)[:3] == [
        ("evim", "evim", ""),
        ("evim", "evimler", "abs.pl"),
        ("evim", "evimga", "GA"),
    ]
    assert (len(dataset.entries), dataset.entries[1].meaning) == (7, "house")


def test_stacked_grids():
    found = triples(read(GRIDS))
    assert (len(found), found[2], found[3]) == (7, ("kon-", "konnge", "IMP;2SG"), ("pi-", "pin", "IND;1SG"))


@pytest.mark.parametrize(
    "table",
    [
        "ev\n,SG,PL\nNOM,ev,evler\nLOC,evde,evlerde\n\ngöz\n,SG,PL\nNOM,göz,gözler\nLOC,gözde,gözlerde\n",
        "lemma,case,SG,PL\nev,NOM,ev,evler\n,LOC,evde,evlerde\ngöz,NOM,göz,gözler\n,LOC,gözde,gözlerde\n",
        ",NOM,,LOC,\nlemma,SG,PL,SG,PL\nev,ev,evler,evde,evlerde\ngöz,göz,gözler,gözde,gözlerde\n",
        ",ev,göz\nNOM SG,ev,göz\nNOM PL,evler,gözler\nLOC SG,evde,gözde\nLOC PL,evlerde,gözlerde\n",
    ],
    ids=["titled grids", "lemma typed once", "two rows of headings", "a column each"],
)
def test_other_paradigm_layouts(table):
    found = triples(read(table))
    assert len(found) == 8
    assert {("göz", "gözlerde", "LOC;PL"), ("ev", "ev", "NOM;SG")} <= set(found)


def test_merged_cells_count_wherever_they_reach():
    rows = [
        ["Nouns of the north"],
        ["lemma", "case", "SG", "PL"],
        ["su", "NOM", "su", None],
        [None, "LOC", "suda", "sularda"],
    ]
    found = triples(read(workbook(["A1:D1", "A3:A4", "C3:D3"], Sheet=rows), "nouns.xlsx"))
    assert found == [
        ("su", "su", "NOM;SG"),
        ("su", "su", "NOM;PL"),
        ("su", "suda", "LOC;SG"),
        ("su", "sularda", "LOC;PL"),
    ]


def test_the_user_overrules_any_proposal():
    dataset = read(
        LEXEMES, shape=Shape.FORMS, columns={"D": Role.WORD, "citation": Role.LEMMA, "gender": Role.IGNORE}
    )
    assert triples(dataset) == [("evim", "evimler", ""), ("gözüm", "gözümler", "")]
    assert words(read("word\nev\n", header=0)) == ["word", "ev"]
    with pytest.raises(SegkitError, match=r"no column “form”.*“word”"):
        read(FORMS, columns={"form": Role.WORD})


def test_it_asks_which_sheet():
    book = workbook(Nouns=[["word"], ["ev"]], Verbs=[["word"], ["gel"]])
    assert asked(book, "a.xlsx") == ["sheet"]
    assert words(read(book, "a.xlsx", sheet="verbs")) == ["gel"]


def test_it_asks_which_language_and_reads_bracketed_forms():
    table = (
        "English,Aché,Mbyá\nCurator,ab: done,\nhair,/aʔa/ [aa] (cabello; pelo){4},"
        '"<áva> (x); <tague~rague>"\ntwo,/miro/,<mokoi>\n'
    )
    with pytest.raises(SegkitError, match=r"--words: “Aché”, “Mbyá”"):
        read(table)
    assert words(read(table, words="Aché")) == ["aʔa", "miro"]
    assert words(read(table, words="Mbyá", variants="~")) == ["áva", "tague", "rague", "mokoi"]


def test_placeholders_and_variants_stay_until_the_user_says_otherwise():
    table = 'word,features\n"ev, hane",SG\nMISSING,PL\nword,features\n-,DU\n'
    assert (len(read(table).entries), asked(table)) == (4, ["skip", "variants"])
    dataset = read(table, skip=("MISSING", "-", "word"), variants=",")
    assert words(dataset) == ["ev", "hane"]
    assert [problem.line for problem in dataset.source.problems] == [3, 4, 5]


def test_a_legacy_encoding_is_asked_about():
    assert asked(FORMS.encode("cp1252")) == ["encoding"]
    assert asked("ќуќа\n".encode("cp1251")) == ["encoding"]  # Not even Windows-1252.
    assert triples(read(FORMS.encode("cp1252"))) == EXPECTED
    assert words(read("дом\n".encode("cp1251"), encoding="cp1251")) == ["дом"]


def test_every_row_is_accounted_for():
    lines = [
        "ev\tev\tN;SG",
        "ev\tev\tSG;N",
        "",
        "ev\tevler",
        "ev\t\tN;PL",
        "a\tb\tN\tc\td",
        "su\tsular\tN;PL",
        "su\tsu\t",
    ]
    source = read("\n".join(lines), "tur").source
    assert dict(source.account) == {
        "rows imported": 3,
        "rows merged with a repeat": 1,
        "rows empty": 1,
        "rows left out": 3,
    }
    assert [problem.line for problem in source.problems] == [4, 5, 6]


def test_features_are_unknown_in_a_list_and_empty_for_a_bare_stem():
    assert [entry.features for entry in read("word,features\nev,\nevler,PL\n").entries] == [(), ("PL",)]
    assert [entry.features for entry in read("word,features\nev,\nevler,\n").entries] == [None, None]


@pytest.mark.parametrize(
    "text", ["ev\t1,200\nsu\t3\n", "1200 ev\n3 su\n", "ev 1200\nsu 3\n", "freq;word\n1.200;ev\n3.0;su\n"]
)
def test_counts(text):
    assert [(entry.word, entry.count) for entry in read(text, "list.txt").entries] == [
        ("ev", 1200),
        ("su", 3),
    ]


def test_the_gloss_of_a_whole_word_gives_its_features():
    assert triples(read("word,gloss\nevlerde,house-PL-LOC\nev,house\n")) == [
        ("house", "evlerde", "PL;LOC"),
        ("house", "ev", ""),
    ]


@pytest.mark.parametrize(
    "form", ["ni-soma", "ni+soma", "ni|soma", "ni soma", "ni @@soma", "ni<<soma>>", "ni - soma"]
)
def test_the_usual_ways_to_divide_a_word(form):
    assert analyses(read(f"word,segmentation\nnisoma,{form}\n")) == {"nisoma": ["ni-soma"]}


def test_underlying_forms_are_aligned_and_suppletion_is_approved_as_given():
    near, far = read("word,segmentation\nkitabı,kitap-ı\nevler,kuş-um\n").entries
    assert (near.approved[0].pieces, near.approved[0].morphs[0].underlying) == (["kitab", "ı"], "kitap")
    (given,) = far.decision.analyses
    assert (far.status, given.unaligned, given.divided.pieces) == (Status.APPROVED, True, ["kuş", "um"])


def test_only_a_status_that_says_so_approves():
    table = (
        "word,segmentation,status\nab,a-b,\ncd,c-d,Approved\nef,e-f,suggested\ngh,g-h,draft\nij,,approved\n"
    )
    assert [bool(entry.approved) for entry in read(table).entries] == [True, True, False, False, False]


def test_an_empty_lemma_stays_empty_unless_the_user_says_that_it_continues():
    table = "lemma,word,features\nev,ev,SG\n,evler,PL\nsu,su,SG\n,sular,PL\n"
    assert (asked(table), triples(read(table))[1]) == (["fill_down"], ("", "evler", "PL"))
    assert triples(read(table, fill_down=True))[1] == ("ev", "evler", "PL")


@pytest.mark.parametrize(
    "table", ["evler\tev @@ler\t100\n", "evler\tev-ler\nsular\tsu-lar\n", "form\tgloss\nev-ler\thouse-pl\n"]
)
def test_analysed_lists(table):
    assert (read(table, "a.tsv").entries[0].approved[0].pieces, asked(table, "a.tsv")) == (["ev", "ler"], [])


def test_cldf_forms():
    assert asked(CLDF) == ["language"]
    dataset = read(CLDF, language="A")
    assert (words(dataset), analyses(dataset)) == (["na+lu", "nan"], {"na+lu": ["na-lu"]})


def test_cldf_examples():
    table = (
        "ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text\n"
        "1,Evde yok.,ev-de\tyok,house-LOC\tNEG,Not at home.\n"
    )
    dataset = read(table)
    assert analyses(dataset) == {"Evde": ["ev-de house-LOC"], "yok": ["yok NEG"]}
    assert dataset.source.sentences[0].translation == "Not at home."


def test_unimorph_segmentations():
    dataset = read("ev\tevlerde\tN|PL|LOC\tev|lAr|DA\nev\tevde\tN|LOC;SG\tev|de\n", "tur.segmentations")
    assert triples(dataset)[0] == ("ev", "evlerde", "N;PL;LOC")
    assert analyses(dataset) == {"evlerde": ["ev-lAr-DA ?-PL-LOC"], "evde": ["ev-de ?-LOC.SG"]}


def test_dates_and_errors_are_named_and_numbers_are_plain():
    rows = [
        ["word", "person", "gloss"],
        ["ni", 3.0, "he"],
        ["mi", 1, datetime.date(2024, 1, 2)],
        ["#NAME?", 2, "you"],
    ]
    dataset = read(workbook(Sheet=rows), "a.xlsx")
    assert [(entry.features, entry.meaning) for entry in dataset.entries] == [(("3",), "he"), (("1",), "")]
    assert [problem.reason[:18] for problem in dataset.source.problems] == [
        "Cell C3 is a date ",
        "Cell A4 is an erro",
    ]
