"""Running text, and the files of FLEx, Toolbox, ELAN and the research tools."""

import pytest
from msgspec.structs import replace

from segkit.core.analysis import Kind
from segkit.core.entries import Status
from segkit.core.leipzig import lines
from segkit.core.sources import Role, Sentence
from segkit.formats.align import GivenMorph, read_pieces
from tests.formats.files import (
    ELAN,
    FLEXTEXT,
    LIFT,
    SFM,
    TOOLBOX,
    analyses,
    asked,
    examine,
    read,
    words,
)


def test_running_text_gives_types_with_counts_and_sentences():
    dataset = read("“Ev, ev!” dedi. 'Aina well-known — ev?\n", "story.txt")
    assert [(e.word, e.count) for e in dataset.entries] == [
        ("Ev", 1),
        ("ev", 2),
        ("dedi", 1),
        ("'Aina", 1),
        ("well-known", 1),
    ]
    last = dataset.source.occurrences[-1]
    assert dataset.source.sentences[last.row].text == "'Aina well-known — ev?"


def test_the_number_of_a_line_is_its_reference():
    dataset = read("1. Ev var.\n(2) Su yok.\n", "a.txt")
    assert (words(dataset), dataset.source.sentences[1].reference) == (["Ev", "var", "Su", "yok"], "2")


def test_short_lines_may_be_phrases_or_text():
    assert asked("tule nga\nkonle engu\n", "a.txt") == ["format"]
    assert len(read("tule nga\nkonle engu\n", "a.txt", format="text").entries) == 4
    assert words(read("tule nga\nev\nsu\n", "a.txt")) == ["tule nga", "ev", "su"]


def test_flextext():
    dataset = read(FLEXTEXT, "text.xml")
    book, guess, bare = dataset.entries
    assert lines(book.approved[0]) == ("kitap-ı", "book-ACC")
    assert book.approved[0].pieces == ["Kitab", "ı"]
    assert [morph.underlying for morph in book.approved[0].morphs] == ["kitap", "I"]
    assert (guess.status, guess.decision.analyses[0].pieces, bare.decision) == (
        Status.SUGGESTED,
        ["oku", "du"],
        None,
    )
    assert dataset.source.sentences == (
        Sentence("Kitabı okudu mu?", "Did she read the book?", "At home", "1"),
    )
    assert dataset.source.writing_system == "tr"


def test_lift():
    dataset = read(LIFT, "a.lift")
    assert [(e.word, e.meaning, e.word_class) for e in dataset.entries] == [("ev", "house", "Noun")]
    assert [(a.written, a.gloss) for a in dataset.affixes] == [
        ("-ler", "PL"),
        ("-lar", "PL"),
        ("a-", ""),
        ("=a", ""),
    ]


@pytest.mark.parametrize("content", [TOOLBOX, TOOLBOX.replace("  ", " ")], ids=["lined up", "columns lost"])
def test_toolbox_text(content):
    dataset = read(content, "a.txt")
    assert analyses(dataset) == {
        "gözlerim": ["göz-lAr-(I)m eye-PL-1SG"],
        "evde": ["ev-DA house-LOC"],
        "değil": ["değil NEG"],
    }
    assert dataset.source.sentences == (
        Sentence("gözlerim evde değil.", "My eyes are not at home.", "Home", "1"),
    )


def test_toolbox_morphs_without_hyphens_go_to_the_word_that_they_spell():
    dataset = read("\\tx kinna bi dufenna\n\\mb kin la bi dufen la\n\\ge bite GER be go GER\n", "a.txt")
    assert list(analyses(dataset).values()) == [["kin-la bite-GER"], ["bi be"], ["dufen-la go-GER"]]


def test_toolbox_lines_that_do_not_match_are_reported_and_nothing_shifts():
    dataset = read(
        "\\ref 1\n\\tx evde yok\n\\mb ev -de yok\n\\ge house NEG\n\\ref 2\n\\tx su var\n\\mb su\n", "a.txt"
    )
    assert analyses(dataset) == {"evde": ["ev-de"], "yok": ["yok"]}
    assert [problem.line for problem in dataset.source.problems] == [3, 7]


def test_an_analysis_that_only_lacks_its_glosses_is_no_second_one():
    content = "\\tx evde\n\\mb ev -de\n\\tx evde\n\\mb ev -DA\n\\ge house -LOC\n"
    assert analyses(read(content, "a.txt")) == {"evde": ["ev-DA house-LOC"]}


def test_toolbox_markers_can_be_mapped():
    content = "\\satz evde\n\\teile ev -de\n"
    assert "which marker" in str(examine(content, "a.txt").error)
    roles = {"\\satz": Role.SENTENCE, "teile": Role.SEGMENTATION}
    assert analyses(read(content, "a.txt", columns=roles)) == {"evde": ["ev-de"]}


def test_a_bound_verb_in_a_lexicon_is_no_suffix():
    assert [(a.form, a.kind) for a in read(SFM, "a.db").affixes if a.gloss] == [
        ("a", Kind.SUFFIX),
        ("oku", Kind.STEM),
    ]


def test_elan():
    dataset = read(ELAN, "a.eaf")
    assert (words(dataset), analyses(dataset)) == (["geldim", "evet"], {"geldim": ["gel-dim come-PST.1SG"]})
    assert dataset.source.sentences == (Sentence("Geldim.", "I came."), Sentence("Evet."))
    assert not analyses(read(ELAN, "a.eaf", columns={"c": Role.IGNORE}))


def test_morfessor_annotations_are_approved_and_a_model_is_not():
    assert analyses(read("# gold\nevler ev ler, evle r\nsu su\n", "a.txt")) == {
        "evler": ["ev-ler", "evle-r"],
        "su": ["su"],
    }
    (entry,) = read("# Output from Morfessor\n3 ev/STM + ler/SUF\n", "model.txt").entries
    assert (entry.word, entry.count, entry.status) == ("evler", 3, Status.SUGGESTED)


def test_morphagram_affixes():
    dataset = read("###PREFIXES###\nni\nni\n###SUFFIXES###\nler\n", "lk.txt")
    assert [affix.written for affix in dataset.affixes] == ["ni-", "-ler"]


@pytest.mark.parametrize(
    ("word", "pieces", "expected"),
    [
        ("sumulat", [("um", Kind.INFIX), ("sulat", Kind.STEM)], "s<um>ulat"),
        ("keabadian", [("ke", Kind.CIRCUMFIX), ("abadi", Kind.STEM), ("an", Kind.CIRCUMFIX)], "ke-abadi-an"),
        ("ev", [("ev", Kind.STEM), ("Ø", Kind.SUFFIX)], "ev-∅"),
        ("arabayı", [("araba", Kind.STEM), ("I", Kind.SUFFIX)], "araba-yı"),
        ("kéle-la", [("kele", Kind.STEM), ("la", Kind.SUFFIX)], "kéle--la"),
        ("me'yan", [("m", Kind.PREFIX), ("esi", Kind.STEM), ("yan", Kind.SUFFIX)], "m-e'-yan"),
    ],
)
def test_underlying_forms_are_aligned(word, pieces, expected):
    analysis = read_pieces(word, [GivenMorph(text, kind=kind) for text, kind in pieces])
    assert (lines(replace(analysis, given=None))[0], analysis.unaligned) == (expected, False)
