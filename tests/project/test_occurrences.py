"""Each word of a sentence has its own analysis and status, kept as it was given."""

import io
import zipfile
from itertools import count

import pytest
from lxml import etree

from segkit import formats
from segkit.core import leipzig
from segkit.core.entries import How, Status
from segkit.formats import WriteOptions
from segkit.formats.table import spreadsheet
from segkit.project import bulk
from segkit.project.edits import Decide, InSentences, Item, Typed, apply
from segkit.project.state import Setup
from tests.formats.files import FLEXTEXT, read
from tests.project.steps import (
    bring,
    correct,
    decided,
    effects,
    guess,
    key,
    project,
    reopened,
    result,
    suggest,
)

STORY = """sentence\tsegmentation\tglosses\ttranslation
yazlar geldi\tyaz-lar gel-di\tsummer-PL come-PST\tsummers came
yazlar bitti\t\t\tsummers ended
sana kitbä\tdu-r kit-a\tyou-DAT girl-ERG\tthe girl to you
"""
TOKENS = map("occurrence {}".format, count())


@pytest.fixture
def story():
    return guess(project(STORY, "story.tsv"))


def in_sentences(workspace, word):
    uses = workspace.sentences(key(workspace, word))
    return [f"{leipzig.lines(use.result.analysis)[0]} {use.status}" for use in uses]


def approve_in(workspace, word, at, approve=True):
    place = workspace.sentences(key(workspace, word))[at].place
    morphs = result(workspace, word).analysis.morphs if approve else None
    assert not apply(workspace, InSentences(next(TOKENS), key(workspace, word), (place,), morphs)).error


def flex_statuses(workspace):
    document = etree.fromstring(formats.write(workspace.work(), "flextext"))
    return [status == "humanApproved" for status in document.xpath("//morphemes/@analysisStatus")]


def test_every_export_approves_only_what_the_file_or_the_user_analysed(story):
    correct(story, "bit-ti", "end-PST")
    assert flex_statuses(story) == [True, True, False, False, True, True]
    work = story.work()
    assert r"\gll yazlar bitti \\" in formats.write(work, "gb4e").decode()
    assert formats.write(work, "gb4e", WriteOptions(guesses=True)).decode().count("not yet approved") == 1
    with zipfile.ZipFile(io.BytesIO(formats.write(work, "cldf"))) as archive:
        assert "yazlar\tbitti,?\t?" in archive.read("examples.csv").decode()
    rows = [
        line.split("\t")
        for line in spreadsheet.listing(formats.WRITERS["tsv"].shown(work)).decode().splitlines()
    ]
    assert [(row[3], row[6]) for row in rows[3:5]] == [("yaz-lar", "suggested"), ("bit-ti", "suggested")]


def test_one_spelling_is_analysed_in_two_ways_in_two_sentences(story):
    correct(story, "yaz=lar", "write=3PL")
    assert in_sentences(story, "yazlar") == ["yaz-lar approved", "yaz=lar suggested"]
    approve_in(story, "yazlar", 1)
    assert in_sentences(reopened(story), "yazlar") == ["yaz-lar approved", "yaz=lar approved"]
    glosses = etree.fromstring(formats.write(story.work(), "lift")).xpath("//gloss/text/text()")
    assert {"summer", "write"} <= set(glosses)
    approve_in(story, "yazlar", 0, approve=False)
    assert flex_statuses(story)[:3] == [False, True, True]


def test_a_decision_moves_with_its_sentence_in_a_newer_version(story):
    approve_in(story, "yazlar", 1)
    heading, first, second, third = STORY.splitlines()
    merge = bring(
        story,
        "\n".join([heading, "o da\t\t\the too", third, first, second.replace("yazlar", "o yazlar")]),
        "story.tsv",
    )
    assert in_sentences(story, "yazlar") == ["yaz-lar approved", "yaz-lar approved"]
    assert in_sentences(story, "o") == ["o suggested", "o suggested"]
    assert ("changed", "o yazlar bitti") in effects(merge)
    merge = bring(story, "\n".join([heading, "o da\t\t\the too", third, first]), "story.tsv")
    assert ("gone", "Your decision in “o yazlar bitti”") in effects(merge)


def test_an_exported_text_does_not_bring_back_a_withdrawn_approval(story):
    approve_in(story, "yazlar", 1)
    data = story.export(story.work(), "flextext")
    story.step(undo=True)
    bring(story, data, "story.flextext")
    assert in_sentences(story, "yazlar") == ["yaz-lar approved", "yaz-lar suggested"]


def test_suppletion_is_approved_shown_and_learned_as_given(story):
    assert [in_sentences(story, word) for word in ("sana", "kitbä")] == [
        ["du-r approved"],
        ["kit-a approved"],
    ]
    affixes = {(each.form, each.gloss) for each in story.state.inventory.by_affix}
    assert {("a", "ERG"), ("r", "DAT")} <= affixes and ("bä", "ERG") not in affixes
    story.write({"setup": Setup("morfessor")})
    suggest(story)
    assert leipzig.lines(result(story, "kitbä").suggestion.analysis) == ("kit-a", "girl-ERG")


def test_what_was_given_outlasts_a_flag_and_a_new_gloss(story):
    word = result(story, "kitbä")
    apply(story, Decide("f", (Item(word.entry.id, Status.FLAGGED, (word.analysis.morphs,)),), How.SEARCH))
    assert (result(story, "kitbä").analyses, result(story, "kitbä").status) == (word.analyses, Status.FLAGGED)
    bulk.regloss(story, next(each for each in story.state.inventory.by_affix if each.gloss == "ERG"), "AGT")
    (use,) = story.sentences(word.entry.id)
    assert (leipzig.lines(use.result.analysis), use.status) == (("kit-a", "girl-AGT"), Status.APPROVED)


def test_suppletion_is_typed_on_purpose(story):
    typed = {"id": key(story, "bitti"), "form": "son-DI", "gloss": "end-PST", "how": How.SEARCH}
    assert "does not spell" in apply(story, Typed("1", **typed)).error
    apply(story, Typed("2", **typed, underlying=True))
    assert leipzig.lines(result(story, "bitti").analysis) == ("son-DI", "end-PST")


def test_optional_sounds_keep_their_brackets():
    workspace = project(
        "\\tx evim kapısı.\n\\mb ev -(I)m kapı -(s)I(n)\n\\ge house -1SG door -3SG\n", "a.txt"
    )
    assert [r.analysis.pieces for r in workspace.state.results.values()] == [["ev", "im"], ["kapı", "sı"]]
    document = etree.fromstring(formats.write(workspace.work(), "flextext"))
    assert document.xpath("//item[@type='cf']/text()") == ["ev", "-(I)m", "kapı", "-(s)I(n)"]
    assert r"\gll ev-(I)m kapı-(s)I(n). \\" in formats.write(workspace.work(), "gb4e").decode()


def test_a_flex_analysis_goes_back_with_its_ids_and_unused_fields():
    extra = '<item type="hn" lang="en">2</item><item type="gls" lang="de">Buch</item>'
    text = FLEXTEXT.replace('<morph type="stem">', '<morph type="bound root" guid="m1">').replace(
        "book</item>", f"book</item>{extra}", 1
    )
    text = text.replace("<word><item", '<word guid="w1"><item type="pos" lang="en">n</item><item', 1)
    workspace = project(text, "a.flextext")

    def first_word(data):
        word = etree.fromstring(data).find(".//word")
        return sorted(
            (e.tag, sorted(e.items()), (e.text or "").strip())
            for e in word.iter()
            if e.tag != "morphemes" and e.get("type") != "segkit"
        )

    assert first_word(formats.write(workspace.work(), "flextext")) == first_word(text.encode())
    bulk.regloss(workspace, next(iter(workspace.state.inventory.by_affix)), "OBJ")
    assert first_word(formats.write(workspace.work(), "flextext")) == first_word(
        text.replace("ACC", "OBJ").encode()
    )


def test_a_word_has_all_its_meanings_and_the_rows_that_add_one_are_listed():
    dataset = read("word,meaning\nixob,stomach\nixob,belly\nixob,belly\n")
    assert [entry.meanings for entry in dataset.entries] == [("stomach", "belly")]
    assert [(p.line, p.text) for p in dataset.source.problems] == [(3, "ixob: stomach; belly")]
    assert (
        dataset.source.summary
        == "1 row imported, 1 row adding a meaning, 1 row merged with a repeat, 1 row of headings."
    )


def test_decisions_outlast_joining_sentences_and_respelling_a_word(story):
    approve_in(story, "yazlar", 1)
    correct(story, "gel-di", "come-PST", note="heard twice")
    joined = STORY.replace(
        "yazlar bitti\t\t\tsummers ended", "o da sonra yazlar bitti ve gitti\t\t\tthen they ended"
    )
    bring(story, joined.replace("geldi", "gäldi"), "story.tsv")
    assert in_sentences(story, "yazlar") == ["yaz-lar approved", "yaz-lar approved"]
    assert (result(story, "gäldi").note, "geldi" in decided(story)) == ("heard twice", False)
