"""Forms of several words: auxiliaries and particles, before the main word and after it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Decision, Entry, Result, Status
from segkit.grammar.inventory import STEM, Inventory
from segkit.grammar.knowledge import Knowledge
from segkit.grammar.ordering import ordering
from segkit.models import create
from tests.models.languages import accuracy, cells, read, stems, word

PERSON = {"1SG": "n", "2SG": "s", "1PL": "mme", "2PL": "tte"}
MOOD = {"IND": "", "COND": "isi", "POT": "ru"}


def fit(language, **knowledge):
    return create("aligner").fit(language, Knowledge(**knowledge))


def leading(lemma=str):
    """The first word takes the person, and the last verb before any participle takes the mood."""
    language = {}
    for stem in stems(12):
        for tags, (mood, person) in cells(MOOD, PERSON):
            forms = {
                ("POS",): [stem, mood, person],
                ("NEG",): ["ey", f"{person} ", stem, mood],
                ("POS", "PRF"): ["ol", mood, f"{person} ", stem, "dut"],
            }
            language |= [word(pieces, ["V", *tags, *more], lemma(stem)) for more, pieces in forms.items()]
    return language


@pytest.fixture(scope="module")
def model():
    return fit(leading())


@pytest.mark.parametrize("lemma", [str, lambda stem: f"to {stems().index(stem)}"], ids=["spelled", "glossed"])
def test_an_auxiliary_before_the_verb_has_the_verbs_suffixes(lemma):
    assert accuracy(fit(leading(lemma)), leading(lemma)) == 1


def test_the_auxiliarys_root_has_no_gloss_and_its_endings_are_suffixes(model):
    assert read(model, "olisimme nupodut", "V;COND;1PL;POS;PRF", "nupo") == (
        "ol-isi-mme -nupo-dut",
        "?-COND-1PL-nupo-PRF",
    )
    found = model.segment([Entry("Eyn nupo", "", ("V", "IND", "1SG", "NEG"))])[0].analysis
    assert [(found.form(m), m.kind) for m in found.morphs] == [
        ("Ey", Kind.PREFIX),
        ("n", Kind.SUFFIX),
        ("nupo", Kind.STEM),
    ]


def test_a_suffix_is_one_allomorph_in_one_slot_whichever_word_it_is_on(model):
    inventory = Inventory.of(map(Result, leading(), model.segment(leading())))
    shapes = {m.label: [a.written for a, _ in m.allomorphs] for m in inventory.morphemes("V")}
    assert (shapes["1PL"], shapes["COND"], shapes["NEG"]) == (["-mme"], ["-isi"], ["ey-"])
    order = ordering(inventory, "V")
    assert [order.slots[label] for label in ("NEG", STEM, "COND", "1PL")] == [-1, 0, 1, 2]
    assert order.words["1PL"] == len(leading()) / 4
    assert not any(arrow.conflict for arrow in order.arrows)


def test_the_written_lines_are_read_back_as_the_same_morphs(model):
    for entry, found in zip(leading(), model.segment(leading()), strict=True):
        assert leipzig.parse(entry.word, *leipzig.lines(found.analysis), entry.lemma) == found.analysis


def test_findings_show_forms_as_they_are_written(model):
    negative = next(finding for finding in model.evidence().tags if finding.tags == ("NEG",))
    assert negative.examples and all(example.startswith("ey-") for example in negative.examples)


def test_an_approved_gloss_for_the_auxiliary_carries_over():
    stem = stems()[0]
    approved = leipzig.parse(f"oln {stem}dut", f"ol-n -{stem}-dut", f"AUX-1SG-{stem}-PRF", stem)
    decision = Decision(Status.APPROVED, (approved,))
    entries = [replace(e, decision=decision) if e.word == approved.word else e for e in leading()]
    assert read(fit(leading()).relearn(entries), "ols nupodut", "V;IND;2SG;POS;PRF")[1] == "AUX-2SG-?-PRF"


def test_a_rejected_auxiliary_is_not_proposed():
    found = fit(leading(), rejected=(Affix("ey", Kind.PREFIX, "NEG"),)).segment(leading())
    negatives = [s.analysis for s, entry in zip(found, leading(), strict=True) if "NEG" in entry.features]
    assert not any(analysis.pieces[0] == "ey" for analysis in negatives)


def test_an_auxiliary_and_a_particle_after_the_verb():
    aspect, polarity = {"PFV": "", "PROG": "yor"}, {"POS": "", "NEG": "ma"}
    tense, force = {"FUT": "cak", "NEC": "lut", "PST": "di"}, {"DECL": "", "Q": " su"}
    language = dict(
        word([stem, progressive, " ol" * bool(progressive), *rest], ["V", *tags], stem)
        for stem in stems(12)
        for tags, (progressive, *rest) in cells(aspect, polarity, tense, force)
    )
    found = fit(language)
    assert accuracy(found, language) == 1
    assert read(found, "nupoyor olmacak su", "V;PROG;NEG;FUT;Q")[0] == "nupo-yor- ol-ma-cak- su"
    order = ordering(Inventory.of(map(Result, language, found.segment(language))), "V")
    pairs = {(arrow.first, arrow.second) for arrow in order.arrows}
    assert {("NEG", "FUT"), ("PROG", "-␣ol"), ("FUT", "Q")} <= pairs and ("PROG", "NEG") not in pairs


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(["ey", "n", "ol", "isi", "nupo", " ", "É"]), min_size=1, max_size=9), st.data()
)
def test_any_spacing_and_any_approved_cuts_give_one_stem(model, parts, data):
    form = "".join(parts)
    cuts = data.draw(st.sets(st.integers(1, len(form)), max_size=4)) - {len(form)}
    entry = Entry(form, "nupo", ("V", "COND", "1SG", "NEG", "PRF"))
    approved = replace(entry, decision=Decision(Status.APPROVED, (Analysis.from_cuts(form, cuts),)))
    taught = create("aligner", effort=0.1).fit([*list(leading())[:72], approved])
    for found in (*model.segment([entry]), *taught.segment([entry])):
        for analysis in (found.analysis, *found.alternatives):
            assert [morph.kind for morph in analysis.morphs].count(Kind.STEM) == 1
