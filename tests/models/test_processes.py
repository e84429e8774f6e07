"""Infixes, reduplicants, and cuts inside syllables and pointed letters, in invented languages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Kind
from segkit.core.entries import Decision, Entry, Status
from segkit.models import create
from tests.models.languages import read, stems

ROOTS = stems(24)
MARKINGS = {
    "infix": lambda root: f"{root[0]}<ul>{root[1:]}",
    "late infix": lambda root: f"{root[:-2]}<ri>{root[-2:]}",
    "syllable": lambda root: f"{root[:2]}~{root}",
    "last syllable": lambda root: f"{root}~{root[-2:]}",
    "whole": lambda root: f"{root}~{root}",
    "prefix and syllable": lambda root: f"wa-{root[:2]}~{root}",
    "infix in a copy": lambda root: f"{root[0]}<ul>{root[1]}~{root}",
}


def language(marking, lemma=str, roots=ROOTS):
    """Each entry with its form line."""
    columns = {"": str, "A": lambda root: f"{root}-de", "B": MARKINGS[marking]}
    if marking == "infix in a copy":
        columns = {"": str, "A": MARKINGS["infix"], "B": MARKINGS["syllable"], "A;B": MARKINGS[marking]}
    return {
        Entry(leipzig.spelled(inflect(root)), lemma(root), tuple(filter(None, tags.split(";")))): inflect(
            root
        )
        for root in roots
        for tags, inflect in columns.items()
    }


def fit(entries):
    return create("aligner", effort=0.2).fit(entries)


def lines(model, entries):
    return [leipzig.lines(found.analysis)[0] for found in model.segment(entries)]


@pytest.mark.parametrize(
    "lemma", [str, lambda root: f"thing {ROOTS.index(root)}"], ids=["spelled", "glossed"]
)
@pytest.mark.parametrize("marking", MARKINGS)
def test_a_process_is_found_unaided(marking, lemma):
    words = language(marking, lemma)
    assert lines(fit(words), words) == list(words.values())


def test_each_is_glossed_also_in_a_new_word_without_a_lemma():
    model = fit(language("infix in a copy"))
    assert read(model, "nulunupo", "A;B") == ("n<ul>u~nupo", "<A>B~?")


def test_a_whole_copy_with_its_hyphen():
    entries = [
        Entry(form, root, tags) for root in ROOTS for form, tags in ((root, ()), (f"{root}-{root}", ("PL",)))
    ]
    found = fit(entries).segment(entries)[1].analysis
    assert [(found.form(m), m.kind, m.gloss) for m in found.morphs] == [
        (f"{ROOTS[0]}-", Kind.REDUPLICANT, "PL"),
        (ROOTS[0], Kind.STEM, ROOTS[0]),
    ]


@pytest.mark.parametrize("marking", ["infix", "syllable"])
def test_one_approved_example_teaches_what_too_few_words_show(marking):
    words = language(marking, roots=ROOTS[:2]) | language(marking, lambda root: "", ROOTS[2:])
    model = fit(words)
    assert lines(model, words) != list(words.values())
    example = list(words)[2]
    approved = replace(
        example, decision=Decision(Status.APPROVED, (leipzig.parse(example.word, words[example]),))
    )
    model.relearn([approved if entry == example else entry for entry in words])
    assert lines(model, words) == list(words.values())


def test_long_sounds_and_a_constant_prefix_are_no_process():
    roots = ["ta" + stem.rstrip("mpzg") for stem in ROOTS]
    columns = {"A": lambda root: root, "B": lambda root: f"ta{root}", "C": lambda root: f"{root}{root[-1]}n"}
    entries = [Entry(inflect(root), root, (tag,)) for root in roots for tag, inflect in columns.items()]
    kinds = {morph.kind for found in fit(entries).segment(entries) for morph in found.analysis.morphs}
    assert kinds == {Kind.STEM, Kind.PREFIX, Kind.SUFFIX}


def hangul():
    """-ㄴ closes the stem's last syllable."""
    roots = [first + last for first in "가노두미" for last in "보주시라"]
    forms = {
        "A": lambda root: root + "고",
        "B": lambda root: root[0] + chr(ord(root[1]) + 4),
        "C": lambda root: root + "지",
    }
    return [Entry(inflect(root), root + "다", ("V", tag)) for root in roots for tag, inflect in forms.items()]


def test_a_cut_inside_a_hangul_syllable_is_given_as_its_morphs_and_can_be_approved():
    entries = hangul()
    model = fit(entries)
    whole, inside = (found.analysis for found in model.segment(entries[:2]))
    assert (whole.pieces, whole.unaligned) == (["가보", "고"], False)
    assert (inside.word, leipzig.lines(inside)) == ("가본", ("가보-ㄴ", "가보다-B"))
    named = replace(
        inside.given, morphs=(inside.given.morphs[0], replace(inside.given.morphs[1], gloss="REL"))
    )
    decision = Decision(Status.APPROVED, (replace(inside, given=named),))
    model.relearn([entries[0], replace(entries[1], decision=decision), *entries[2:]])
    assert leipzig.lines(model.segment(entries)[4].analysis) == ("가주-ㄴ", "가주다-REL")


def test_a_suffix_may_begin_with_the_point_on_the_stems_last_letter():
    roots = [first + "ָ" + last for first in "בגדזח" for last in "לסרק"]
    entries = [Entry(root + end, root, (tag,)) for root in roots for tag, end in (("SG", ""), ("PL", "ִים"))]
    assert {tuple(found.analysis.pieces[1:]) for found in fit(entries).segment(entries)} == {(), ("ִים",)}


@pytest.fixture(scope="module")
def model():
    return fit(language("infix in a copy") | language("last syllable") | language("late infix"))


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(["ul", "nu", "po", "ri", "n", "-", " ", "É", "간"]), min_size=1, max_size=7),
    st.data(),
)
def test_any_word_gets_one_stem(model, parts, data):
    entry = Entry("".join(parts), data.draw(st.sampled_from(["", "nupo", "po", "ul"])), ("A", "B"))
    found = model.segment([entry])[0]
    for analysis in (found.analysis, *found.alternatives):
        assert analysis.word == entry.word
        assert [morph.kind for morph in analysis.divided.morphs].count(Kind.STEM) == 1
