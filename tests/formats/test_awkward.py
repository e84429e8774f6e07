"""The inputs that users of similar tools have reported trouble with."""

import io

import openpyxl
import pytest

from segkit import formats
from segkit.core import leipzig
from segkit.core.entries import Status
from segkit.core.features import similar_tags, tag_counts
from segkit.formats import WRITERS, WriteOptions
from tests.formats.files import (
    DIVIDED,
    LIFT,
    SFM,
    analyses,
    asked,
    guessed,
    read,
    words,
    workbook,
)

LISTS = [
    ["nan", "NA", "null", "None", "true", "007"],
    ["ʻaina", "'aina", "ꞌaina", "aina"],
    ["qa7lem", "te.ste", "p+kawi", "nna⁴²", "stenH"],
]


@pytest.mark.parametrize("typed", LISTS)
@pytest.mark.parametrize("name", ["list.txt", "list.csv", "list.xlsx", "text.txt"])
def test_words_stay_as_typed(typed, name):
    content = (
        workbook(Sheet=[[word] for word in typed])
        if "xlsx" in name
        else (" " if "text" in name else "\n").join(typed)
    )
    assert (words(read(content, name)), asked(content, name)) == (typed, [])


def test_look_alike_letters_are_pointed_out():
    (problem,) = read("\n".join(LISTS[1])).source.problems
    assert problem.kept and all(code in problem.reason for code in ("U+02BB", "U+0027", "U+A78C"))


def test_composed_and_decomposed_are_one_word_and_each_is_exported_as_typed():
    dataset = read("ta\u0301ka\ntáka\ntàka\n")
    assert words(dataset) == ["táka", "tàka"]
    rows = formats.write(guessed(dataset), "tsv").decode().splitlines()[1:]
    assert [row.split("\t")[1] for row in rows] == ["ta\u0301-ka", "tá-ka", "tà-ka"]


def test_quotation_marks_in_tsv_are_letters():
    assert words(read('word\tmeaning\n"ab\tx\ncd\ty\nef"\tz"\n', "a.tsv")) == ['"ab', "cd", 'ef"']


@pytest.mark.parametrize("format", ["xlsx", "csv", "tsv", "flextext", "cldf"])
def test_spaces_and_hyphens_survive(format):
    dataset = read("word,segmentation\ntule nga,tule ng-a\nwell-known,well--known\nill-fated,\n")
    again = read(formats.write(guessed(dataset), format), "a" + WRITERS[format].suffix)
    assert analyses(again) == {
        "tule nga": ["tule ng-a"],
        "well-known": ["well--known"],
        "ill-fated": ["ill-fat-ed x-PL"],
    }


def test_forms_beside_glosses_are_analysed_words_and_one_may_have_two_analyses():
    dataset = read(DIVIDED)
    assert analyses(dataset) == {
        "evlerde": ["ev-ler-de house-PL-LOC"],
        "yazlar": ["yaz-lar summer-PL", "yaz-lar write-3PL"],
        "gel": ["gel come"],
    }
    assert all(entry.status is Status.APPROVED for entry in dataset.entries)


def test_too_few_glosses_are_flagged_and_not_shifted():
    dataset = read("form,gloss\nka-li-mu,go-PST\n")
    (entry,) = dataset.entries
    assert (entry.word, entry.status, entry.approved) == ("kalimu", Status.FLAGGED, ())
    assert leipzig.lines(entry.decision.analyses[0]) == ("ka-li-mu", "go-PST")
    assert dataset.source.problems[0].line == 2


def test_an_en_dash_is_a_hyphen():
    assert analyses(read("word,segmentation\ntalami,tala–mi\n")) == {"talami": ["tala-mi"]}


@pytest.mark.parametrize(
    ("content", "name"), [(SFM, "a.db"), (LIFT, "a.lift"), ("headword\nev\na-\n-a\n=a\n", "a.csv")]
)
def test_affixes_in_a_lexicon_are_not_words(content, name):
    dataset = read(content, name)
    assert words(dataset) == ["ev"]
    assert {"a-", "=a"} < {affix.written for affix in dataset.affixes}


def test_two_spellings_of_a_tag_are_kept_and_a_merge_is_offered():
    dataset = read("word,features\na,INS\nb,INS\nc,INST\nd,PL\ne,PL\nf,pl\n")
    assert similar_tags(tag_counts(dataset.entries)) == [("INST", "INS"), ("pl", "PL")]


@pytest.mark.parametrize("format", ["xlsx", "csv", "tsv"])
def test_what_looks_like_a_formula_reads_back_the_same(format):
    typed = ["-ka", "=ma", "+H", "@x", "<r>x</r>", "_x0041_"]
    exported = formats.write(guessed(read("\n".join(typed), "a.tsv")), format)
    assert (words(read(exported, f"a.{format}")), asked(exported, f"a.{format}")) == (typed, [])
    if format == "xlsx":
        cells = [
            cell for sheet in openpyxl.load_workbook(io.BytesIO(exported)) for row in sheet for cell in row
        ]
        assert {(cell.data_type, cell.number_format) for cell in cells if cell.value} == {("s", "@")}
    if format == "csv":
        assert not any(line.startswith(tuple("=+-@")) for line in exported.decode().splitlines())


@pytest.mark.parametrize(
    "format",
    [
        name
        for name, writer in WRITERS.items()
        if "zip" not in writer.suffix and name not in ("xlsx", "graph")
    ],
)
def test_right_to_left_words_get_no_direction_marks(format):
    work = guessed(read("form,gloss\nكتاب-ها,book-PL\n"))
    exported = formats.write(work, format, WriteOptions()).decode()
    assert "كتاب" in exported
    assert not set(exported) & set("\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\u061c")
    assert leipzig.lines(work.results[0].analysis) == ("كتاب-ها", "book-PL")
