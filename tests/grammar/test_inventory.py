from hypothesis import given
from hypothesis import strategies as st

from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis
from segkit.core.entries import Entry, Result, Suggestion
from segkit.grammar.evidence import Evidence, TagFinding, Verdict
from segkit.grammar.inventory import STEM, Inventory
from segkit.grammar.knowledge import FeatureChoices
from segkit.grammar.ordering import BOX, ordering, witnesses
from tests.words import approval, suggested


def inventory(*words):
    return Inventory.of(suggested(*word.split(), lemma=str(i)) for i, word in enumerate(words))


NOUNS = inventory(
    "ev-ler house-PL", "el-ler-de hand-PL-LOC", "at-lar horse-PL", "At-ta horse-LOC", "ev house"
)


def test_allomorphs_are_counted_under_their_gloss():
    found = {m.label: [(a.written, n) for a, n in m.allomorphs] for m in NOUNS.morphemes("")}
    assert found == {"PL": [("-ler", 2), ("-lar", 1)], "LOC": [("-de", 1), ("-ta", 1)]}
    assert NOUNS.stems("") == [("at", 2), ("ev", 2), ("el", 1)]


def test_neighbouring_sounds():
    ler = NOUNS.morphemes("")[0].allomorphs[0][0]
    assert NOUNS.neighbours(ler, NOUNS.words_with(ler)) == ({"v": 1, "l": 1}, {"#": 1, "d": 1})


def test_word_classes_are_kept_apart():
    both = Inventory.of(
        [suggested("ev-ler", "x-PL", features=("N",)), suggested("gel-k", "y-PL", features=("V",))]
    )
    assert [a.form for m in both.morphemes("V") for a, _ in m.allomorphs] == ["k"]


def test_stems_are_grouped_by_the_affixes_they_take():
    bare = inventory("wasi", "wasi-pi", "runa", "runa-pi", "rima-ni", "rima-n")
    assert bare.signatures("") == [(("…", "…-pi"), ["runa", "wasi"]), (("…-n", "…-ni"), ["rima"])]


@given(st.lists(st.tuples(st.sampled_from(["abab", "baba", "aabb"]), st.none() | st.sets(st.integers(1, 3)))))
def test_updating_equals_building_afresh_and_leaves_the_old_one_alone(steps):
    def index(of):
        return [
            {k: set(v) for k, v in i.items()} for i in (of.by_affix, of.by_stem, of.by_pattern, of.by_lemma)
        ]

    current = Inventory()
    for word, cuts in steps:
        entry, before = Entry(word, word[0]), index(current)
        result = None if cuts is None else Result(entry, Suggestion(Analysis.from_cuts(word, cuts)))
        previous, current = current, current.updated({entry.id: result})
        assert index(previous) == before
        assert index(current) == index(Inventory.of(current.results.values()))


def test_slots_stand_around_the_stem_and_implied_arrows_are_known():
    verbs = inventory("ni-li-som-a SBJ-PST-read-FV", "ni-ta-som-a SBJ-FUT-read-FV", "ha-ni-som NEG-SBJ-read")
    order = ordering(verbs, "")
    assert order.columns() == [(-3, ["NEG"]), (-2, ["SBJ"]), (-1, ["FUT", "PST"]), (0, [STEM]), (1, ["FV"])]
    implied = {(arrow.first, arrow.second) for arrow in order.arrows if arrow.implied}
    assert ("SBJ", STEM) in implied
    assert ("SBJ", "PST") not in implied


def test_words_for_and_against_an_arrow():
    mixed = inventory("ta-a-b x-A-B", "to-a-b x-A-B", "tu-b-a x-B-A")
    (arrow,) = [arrow for arrow in ordering(mixed, "").arrows if STEM not in (arrow.first, arrow.second)]
    assert (arrow.first, arrow.support, arrow.against, arrow.conflict) == ("A", 2, 1, True)
    assert [mixed.results[key].entry.word for key in witnesses(mixed, "", "B", "A")] == ["tuba"]


def test_the_weakest_arrow_of_a_cycle_is_kept_to_show():
    cycle = inventory(*["t-a-b x-A-B"] * 3, *["t-b-c x-B-C"] * 2, "t-c-a x-C-A")
    order = ordering(cycle, "")
    assert [(a.first, a.second) for a in order.arrows if a.closes_cycle] == [("C", "A")]
    assert [order.slots[label] for label in "ABC"] == [1, 2, 3]


def test_morphemes_with_the_same_arrows_can_share_a_box():
    order = ordering(inventory("t-a-x s-PL-LOC", "u-a-x s-PL-LOC", "t-a-y s-PL-ABL", "t-z s-VOC"), "")
    boxed = order.boxed([arrow for arrow in order.arrows if not arrow.implied])
    assert {(a.first, a.second.replace(BOX, "|")): a.support for a in boxed.arrows} == {
        (STEM, "PL"): 3,
        (STEM, "VOC"): 1,
        ("PL", "LOC|ABL"): 3,
    }


def test_the_users_morphs_are_shown_whatever_the_model_thinks_of_their_feature():
    approved = Result(Entry("tinanggap", decision=approval("t<in>anggap", "<PFV>accept")))
    inventory = Inventory.of([approved, suggested("bi-nili", "PFV-buy"), suggested("mag-aral", "AV-study")])
    evidence = Evidence(tags=(TagFinding("", ("PFV",), Verdict.INCONSISTENT, 2, 0),))
    trusted = evidence.trusted(inventory, "", FeatureChoices())
    assert {each.written for each in trusted.by_affix} == {"<in>", "mag-"}
    assert ordering(trusted, "").words["PFV"] == 1
    ruled = FeatureChoices(unmarked=(("", "PFV", False),))
    assert len(evidence.trusted(inventory, "", ruled).by_affix) == 3


def test_a_line_of_known_affixes_may_list_several():
    assert [(a.form, a.gloss) for a in Affix.read_all("-ban, -ben INE")] == [("ban", "INE"), ("ben", "INE")]
    assert [(a.written, a.gloss) for a in Affix.read_all("ke-…-an state, quality")] == [
        ("ke-…-an", "state, quality")
    ]
