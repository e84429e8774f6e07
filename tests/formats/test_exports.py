"""Exports, and what comes of importing them again."""

import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html
from msgspec.structs import replace

from segkit import formats
from segkit.core import leipzig
from segkit.core.entries import Decision, Entry, How, Result, Status, Suggestion
from segkit.core.errors import SegkitError
from segkit.formats import WRITERS, Work, WriteOptions
from segkit.formats.reports import morpheme_rows
from segkit.formats.work import Shown, excerpt
from tests.formats.files import (
    CLDF,
    DIVIDED,
    FLEXTEXT,
    FORMS,
    GRIDS,
    LEXEMES,
    analyses,
    examine,
    guessed,
    read,
    saved,
    workbook,
)
from tests.words import approval, suggested

GUESSES = WriteOptions(guesses=True)
LETTERS = st.text("abñʼ'7+\"", min_size=1, max_size=3)
STEMS = LETTERS | st.tuples(LETTERS, st.sampled_from("- "), LETTERS).map("".join)


@st.composite
def results(draw):
    """Words with prefixes, suffixes, clitics, infixes, zeros, reduplicants, spelled hyphens and spaces."""
    word = form = draw(STEMS)
    gloss = draw(st.sampled_from(["house", "go.out"]))
    if draw(st.booleans()):
        word, form, gloss = f"kum{word}", f"k<um>{form}", f"<AV>{gloss}"
    for label in ("PL", "1SG", "Q")[: draw(st.integers(0, 3))]:
        affix, mark = draw(LETTERS | st.just("")), draw(st.sampled_from("--=~"))
        order = draw(st.sampled_from([1, -1]))
        word = "".join([word, affix][::order])
        form, gloss = mark.join([form, affix or "∅"][::order]), mark.join([gloss, label][::order])
    analysis = leipzig.parse(word, form, gloss)
    entry = Entry(word, draw(st.sampled_from(["", "ev"])), draw(st.sampled_from([None, (), ("N", "PL")])))
    status = draw(st.sampled_from(Status))
    if status is Status.SUGGESTED:
        return Result(entry, Suggestion(analysis, 0.5))
    return Result(
        replace(
            entry, decision=Decision(status, (analysis,), How.USEFUL, draw(st.sampled_from(["", "=ask"])))
        )
    )


WORK = st.lists(results(), min_size=1, max_size=5, unique_by=lambda result: result.entry.word).map(Work)


def back(work, format, options=GUESSES):
    return read(formats.write(work, format, options), "export" + WRITERS[format].suffix)


def state(results):
    return {r.entry.key: (r.analyses, r.status, r.note) for r in results}


def cuts(results):
    return {r.entry.word: (r.analysis.cuts, r.status) for r in results}


@pytest.mark.parametrize("format", ["xlsx", "csv", "tsv", "flextext", "flex", "cldf"])
@settings(max_examples=40)
@given(work=WORK)
def test_export_then_import_keeps_entries_analyses_and_statuses(format, work):
    again = back(work, format)
    assert state(map(Result, again.entries)) == state(work.results)
    assert {entry.decision.how for entry in again.entries} == {How.IMPORTED}


@pytest.mark.parametrize("format", ["unimorph", "morfessor"])
@given(work=WORK)
def test_formats_of_cuts_alone_keep_words_cuts_and_statuses(format, work):
    fitting = [result for result in work.results if WRITERS[format].fits(result.entry.word)]
    assert bool(WRITERS[format].left_out(WRITERS[format].shown(work, GUESSES))) == (
        len(fitting) < len(work.results)
    )
    if fitting:
        assert cuts(map(Result, back(work, format).entries)) == cuts(fitting)


@given(work=WORK)
def test_the_visible_cells_and_morphs_say_it_all_without_the_record(work):
    rows = [row[:-1] for row in csv.reader(io.StringIO(formats.write(work, "csv").decode("utf-8-sig")))]
    table = read("\n".join(map("\t".join, rows)), "a.tsv")
    assert [leipzig.lines(Result(e).analysis) for e in table.entries] == [
        leipzig.lines(r.analysis) for r in work.results
    ]
    document = etree.fromstring(formats.write(work, "flextext"))
    for item in document.findall(".//item[@type='segkit']"):
        item.getparent().remove(item)
    for entry, result in zip(read(etree.tostring(document), "a.flextext").entries, work.results, strict=True):
        found = Result(entry).analysis
        assert {(found.form(m), m.gloss) for m in found.morphs} == {
            (result.analysis.form(m), m.gloss) for m in result.analysis.morphs
        }
        assert bool(entry.approved) == bool(result.entry.approved)


TABLES = {
    "forms": (FORMS, {}),
    "titled": ("My nouns\n\nID,Form,Speaker,Case\n1, ev ,A,NOM\n2,evde,=B,LOC\n3,,C,\n", {}),
    "headless": ("ev\tevler\tN;PL\nev\tevde\nsu\tsular\tN;PL\n", {}),
    "lexemes": (LEXEMES, {}),
    "grids": (GRIDS, {}),
    "divided": (DIVIDED + "sular,\n", {}),
    "variants": ('word,features\n"evler, haneler",PL\nMISSING,DU\n', {"variants": ",", "skip": ("MISSING",)}),
    "analysed": ("word,morphemes,gloss\nkitabı,kitap+ı,book-ACC\nevler,,house-PL\nsu,kuş-um,\n", {}),
    "notes": ("word,note\nevler,from a song\nevler,elicited\n", {}),
    "languages": (CLDF, {"language": "A"}),
}


@pytest.mark.parametrize("format", ["xlsx", "csv", "tsv"])
@pytest.mark.parametrize(("table", "options"), TABLES.values(), ids=TABLES)
def test_the_users_own_table_comes_back_as_typed_and_reads_the_same(table, options, format):
    dataset = read(table, **options)
    work = guessed(dataset)
    reading = examine(formats.write(work, format), f"a.{format}")
    again = reading.result()
    assert (state(map(Result, again.entries)), reading.questions) == (state(work.results), [])
    rows = again.source.rows[-len(dataset.source.rows) :]
    for typed, row in zip(dataset.source.rows, rows, strict=True):
        cells = iter(cell.strip() for cell in row)
        # In order, and with others between.
        assert all(cell.strip() in cells for cell in typed if cell.strip())
    assert back(guessed(again), format).source.rows == again.source.rows


def edited(work, **changes):
    """The entries of the exported workbook once the cells named in `changes` are retyped."""
    book = openpyxl.load_workbook(io.BytesIO(formats.write(work, "xlsx")))
    for cell, value in changes.items():
        book.active[cell] = value
    return {entry.word: entry for entry in read(saved(book), "a.xlsx").entries}


def test_a_row_changed_in_the_sheet_is_a_correction_and_the_rest_stay_guesses():
    entries = edited(
        guessed(read("word\nevlerde\nsular\nevde\ngözler\nkuşlar\n")),
        B2="ev–ler-de",
        C3="water-PL",
        E4="approved",
        E5=None,
    )
    found = [(e.status, e.decision.how, leipzig.lines(e.decision.analyses[0])) for e in entries.values()]
    assert found == [
        (Status.APPROVED, How.SHEET, ("ev-ler-de", "?-?-PL")),
        (Status.APPROVED, How.SHEET, ("sul-ar", "water-PL")),
        (Status.APPROVED, How.SHEET, ("ev-de", "x-PL")),
        (Status.SUGGESTED, How.IMPORTED, ("gözl-er", "x-PL")),
        (Status.SUGGESTED, How.IMPORTED, ("kuşl-ar", "x-PL")),
    ]


def test_a_correction_in_a_grid_and_in_one_of_two_repeats():
    assert edited(guessed(read(GRIDS)), G6="p-imi")["pimi"].approved[0].pieces == ["p", "imi"]
    twice = guessed(read("word,segmentation\nevler,evl-er\nevler,evl-er\n"))
    assert [each.pieces for each in edited(twice, C3="ev-ler")["evler"].approved] == [["ev", "ler"]]


def test_sorting_without_the_hidden_column_approves_nothing():
    swapped = {"A2": "sular", "B2": "sul-ar", "A3": "evler", "B3": "ev-ler"}
    entries = edited(guessed(read("word\nevler\nsular\n")), **swapped)
    assert (entries["sular"].status, entries["evler"].status) == (Status.SUGGESTED, Status.APPROVED)


def test_a_respelled_word_does_not_inherit_an_approval_from_its_old_guess():
    assert edited(guessed(read("word\nevlar\n")), A2="evler")["evler"].status is Status.SUGGESTED


@pytest.mark.parametrize("format", ["xlsx", "csv", "flextext", "cldf", "unimorph"])
def test_work_that_is_in_no_file_any_more_is_exported(format):
    work = guessed(read(FORMS), read("word\nsular\n", "more.csv"))
    work = replace(work, results=[*work.results, Result(Entry("kuşum", decision=approval("kuş-um")))])
    exported = formats.write(work, format, WriteOptions(flat=format == "csv"))
    assert analyses(read(exported, "a" + WRITERS[format].suffix))["kuşum"] == ["kuş-um"]


def test_the_users_draft_is_not_overwritten_by_a_guess():
    exported = formats.write(guessed(read("word,segmentation,status\nevler,ev-ler,draft\n")), "tsv")
    assert exported.decode().splitlines()[1].startswith("evler\tev-ler\tdraft\t")


def test_other_sheets_are_not_carried_along():
    book = workbook(Words=[["word"], ["evler"]], Speakers=[["name"], ["private"]])
    exported = openpyxl.load_workbook(io.BytesIO(formats.write(guessed(read(book, "field.xlsx")), "xlsx")))
    assert exported.sheetnames == ["field", "Morphemes"]
    assert ("PL", "-er", "suffix", "1", "0", "evl-er") in [row[1:7] for row in exported["Morphemes"].values]


MIXED = guessed(read("word,segmentation,glosses\nevler,ev-ler,house-PL\nkuşqq,,\n"))


def text_of(data):
    if not data.startswith(b"PK"):
        return data.decode()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.parametrize("format", [name for name in WRITERS if name != "graph"])
def test_guesses_go_only_where_they_are_marked_or_asked_for(format):
    assert ("qq" in text_of(formats.write(MIXED, format))) == WRITERS[format].marks_guesses
    assert "qq" in text_of(formats.write(MIXED, format, GUESSES))
    assert "qq" not in text_of(formats.write(MIXED, format, WriteOptions(guesses=False)))


def test_nothing_to_export_is_said():
    with pytest.raises(SegkitError, match="No word is approved"):
        formats.write(guessed(read(FORMS)), "gb4e")


def test_texts_go_back_as_texts_and_only_approved_words_are_marked_so():
    dataset = read(FLEXTEXT, "a.flextext")
    document = etree.fromstring(formats.write(guessed(dataset), "flextext"))
    assert document.xpath("//morphemes/@analysisStatus") == ["humanApproved", "guess", "guess"]
    assert document.xpath("//item[@type='punct']/text()") == ["?"]
    assert set(document.xpath("//item[@type='txt']/@lang")) == {"tr"}
    assert back(guessed(dataset), "flextext").source.sentences == dataset.source.sentences


def test_every_approved_morph_of_the_text_is_in_the_lexicon_and_allomorphs_share_an_entry():
    table = "lemma,word,features,segmentation,glosses\n" + "".join(
        f"{stem},{stem}{suffix},N;PL,{stem}-{suffix},{stem}-PL\n"
        for stem, suffix in [("ev", "ler"), ("göz", "ler"), ("su", "lar")]
    )
    with zipfile.ZipFile(io.BytesIO(formats.write(guessed(read(table)), "flex"))) as archive:
        texts, lift = (etree.fromstring(archive.read(name)) for name in ("texts.flextext", "lexicon.lift"))
        assert {affix.written for affix in read(archive.read("lexicon.lift"), "a.lift").affixes} == {
            "-ler",
            "-lar",
        }
    assert (
        set(texts.xpath("//item[@type='cf']/text()"))
        == set(lift.xpath("//lexical-unit//text/text()"))
        == {"ev", "göz", "su", "-ler"}
    )


def test_latex_keeps_special_characters_as_text():
    work = guessed(read("word,segmentation,glosses\na_b%'c d$,a_b%'~c d$,x\\y~PL\n"))
    assert r"\gll {a\_b\%\textquotesingle{}\textasciitilde{}c d\$} \\" in formats.write(work, "gb4e").decode()
    assert r"\glb x\textbackslash{}y\textasciitilde{}\textsc{pl} //" in formats.write(work, "expex").decode()


def test_a_chosen_sentence_is_set_with_its_translation_and_without_guesses():
    dataset = read(FLEXTEXT, "a.flextext")
    page = html.fromstring(
        formats.write(guessed(dataset), "word", WriteOptions(chosen=dataset.source.sentences))
    )
    rows = [[cell.text_content() for cell in row] for row in page.iter("tr")]
    assert rows == [["(1)", "kitap-ı", "okudu", "mu?"], ["", "book-acc", "", ""]]
    assert page.find(".//p").text == "‘Did she read the book?’"


@pytest.mark.parametrize("format", ["word", "allomorphs", "graph"])
def test_markup_in_words_stays_text_in_html(format):
    analysis = approval("ev-ler", "house-PL").analyses[0]
    marked = replace(
        analysis, morphs=tuple(replace(m, gloss="</script><img src=x>") for m in analysis.morphs)
    )
    entry = Entry("evler", meaning="<img src=x>", decision=Decision(Status.APPROVED, (marked,)))
    page = WRITERS[format].write(Work([Result(entry)], name="<img src=x>"))
    assert b"img src" in page and html.fromstring(page).find(".//img") is None


@pytest.mark.parametrize("table", [FORMS, GRIDS])
def test_a_preview_is_the_beginning_of_the_file(table):
    work = guessed(read(table))
    part = formats.write(excerpt(WRITERS["csv"].shown(work), 2), "csv")
    whole = formats.write(work, "csv").splitlines()
    assert part.splitlines()[1:] == whole[1:3] and part.startswith(whole[0].partition(b"{")[0])


def test_the_table_of_morphemes_tells_given_underlying_forms_from_guessed_ones():
    results = [suggested(form, "x-PL", features=("PL",)) for form in ("mal-dar", "kan-dar", "sel-der")]

    def plural(guesses):
        rows = morpheme_rows(Shown(Work(results), WriteOptions(guesses=guesses)), stems=False)
        return {row[2]: row[-1] for row in rows[1:]}

    assert plural(True) == {"-dar": "-dar (guess)", "-der": "-dar (guess)"}
    stem, suffix = results[0].analysis.morphs
    own = replace(results[0].analysis, morphs=(stem, replace(suffix, underlying="dAr")))
    results[0] = Result(replace(results[0].entry, decision=Decision(Status.APPROVED, (own,))))
    assert (plural(True), plural(False)) == ({"-dar": "-dAr", "-der": "-dAr"}, {"-dar": "-dAr"})
