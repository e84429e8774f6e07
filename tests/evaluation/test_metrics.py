import subprocess
import sys

import morphoeval
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segkit.core import leipzig
from segkit.core.entries import Decision, Entry, Status, Suggestion
from segkit.core.errors import SegkitError
from segkit.evaluation import score
from segkit.evaluation.metrics import METRICS, Case, measure, pieces, tallies
from segkit.evaluation.mistakes import EXTRA, LEFT, MISSED, RIGHT, groups, mistakes
from segkit.evaluation.uncertainty import estimates, p_value
from tests.evaluation.words import approved, suggested


def scored(*pairs):
    return score([approved(*gold.split(", ")) for gold, _ in pairs], [suggested(found) for _, found in pairs])


@st.composite
def cases(draw):
    word = draw(st.text("abc", min_size=2, max_size=7))
    cuts = st.sets(st.integers(1, len(word) - 1)).map(lambda places: tuple(sorted(places)))
    return Case(word, tuple(draw(st.lists(cuts, min_size=1, max_size=3))), draw(cuts))


def test_a_worked_example():
    found = scored(("ev-ler-de", "ev-lerde"), ("ev-de", "ev-de"), ("kitap", "ki-tap"), ("göz-ler", "gözler"))
    expected = {
        "accuracy": 1 / 4,
        "morph_precision": 3 / 7,
        "morph_recall": 3 / 8,
        "morph_f1": 6 / 15,
        "bpr_precision": (1 + 1 + 0 + 1) / 4,
        "bpr_recall": (1 / 2 + 1 + 1 + 0) / 4,
        "bpr_f1": 15 / 22,
        "pooled_precision": 2 / 3,
        "pooled_recall": 2 / 4,
        "pooled_f1": 4 / 7,
        "emma2_precision": 1,
        # The gold's -ler meets ev first, which gözler lacks.
        "emma2_recall": (1 + 1 + 1 + 1 / 2) / 4,
        "emma2_f1": 14 / 15,
    }
    assert found == pytest.approx(expected)


def test_emma2_precision_falls_when_one_morph_stands_for_two():
    found = scored(("a-ta", "at-a"), ("o-ta", "ot-a"), ("im-a", "im-a"))
    assert found["emma2_precision"] == pytest.approx((1 + 1 + 1 / 2) / 3)


def test_never_cutting_earns_something_in_bpr_and_nothing_when_pooled():
    found = scored(("ev-ler", "evler"), ("ev", "ev"))
    assert (found["bpr_precision"], found["bpr_recall"], found["pooled_f1"]) == (1, 0.5, 0)


def test_words_rightly_left_whole_are_perfect():
    assert set(scored(("ev", "ev"), ("göz", "göz")).values()) == {1}


def test_nothing_right_is_zero_and_no_error():
    found = scored(("ev-ler", "evl-er"))
    assert {value for name, value in found.items() if "emma2" not in name} == {0}


def test_any_alternative_is_wholly_right():
    assert set(scored(("ev-ler-i, ev-leri", "ev-leri")).values()) == {1}


def test_bpr_takes_the_best_alternative_for_each_side_and_the_others_the_nearest():
    found = scored(("a-b-c-d-e-f, a-bcdef", "a-b-cdef"))
    assert (found["bpr_precision"], found["bpr_recall"], found["accuracy"]) == (1, 1, 0)
    assert (found["pooled_precision"], found["pooled_recall"]) == (0.5, 1)


def test_a_repeated_morph_counts_once():
    assert scored(("ta-ta-ki", "ta-taki"))["morph_recall"] == 1 / 2


@pytest.mark.parametrize("letter", ["o", "ɛ̃"])
def test_bpr_skips_a_word_of_one_letter(letter):
    found = scored((letter, letter), ("ev-ler", "evl-er"))
    assert (found["bpr_f1"], found["accuracy"]) == (0, 0.5)


def test_a_cut_counts_on_either_side_of_a_spelled_hyphen():
    before = leipzig.parse("a-b", "a--b").from_cuts("a-b", [1])
    gold = Entry("a-b", decision=Decision(Status.APPROVED, (before,)))
    assert score([gold], [Suggestion(leipzig.parse("a-b", "a--b"))])["accuracy"] == 1


def test_words_without_answers_are_skipped_and_bad_calls_refused():
    assert score([approved("ev-de"), Entry("eve")], [suggested("ev-de"), suggested("e-ve")])["accuracy"] == 1
    with pytest.raises(SegkitError, match="nothing to score"):
        score([Entry("eve")], [suggested("ev-e")])
    with pytest.raises(SegkitError, match="same order"):
        score([approved("ev-de")], [suggested("ev-e")])


@given(st.lists(cases(), min_size=1, max_size=8, unique_by=lambda case: case.word))
def test_bpr_agrees_with_morphoeval(listed):
    gold, found = morphoeval.AnalysisSet(), morphoeval.AnalysisSet()
    for case in listed:
        found.add(case.word, pieces(case.word, case.found))
        for cuts in case.gold:
            gold.add(case.word, pieces(case.word, cuts))
    ours = measure(listed)
    assert (ours["bpr_precision"], ours["bpr_recall"]) == pytest.approx(morphoeval.bpr(gold, found))


@pytest.mark.parametrize(
    ("right", "words", "jeffreys"), [(10, 10, (0.783, 1)), (0, 10, (0, 0.217)), (40, 50, (0.674, 0.892))]
)
def test_the_interval_of_word_accuracy_is_jeffreys(right, words, jeffreys):
    listed = [Case("abc", ((1,),), (1,) if at < right else (2,)) for at in range(words)]
    assert estimates(tallies(listed), seed=0)["accuracy"] == pytest.approx(
        (right / words, *jeffreys), abs=0.02
    )


def test_every_interval_holds_its_score_and_narrows_with_more_words():
    listed = [Case("abcd", ((1, 2),), (1,)), Case("abd", ((2,),), (2,)), Case("bcd", ((),), (1,))]
    few, many = (estimates(tallies(listed * times), seed=0) for times in (3, 300))
    for name in METRICS:
        assert 0 <= few[name].low < many[name].low <= few[name].value + 1e-9 <= few[name].high + 2e-9
        assert many[name].high - many[name].low < (few[name].high - few[name].low) / 3


def test_only_the_words_on_which_two_models_differ_bear_on_the_test():
    first, second = [True] * 9 + [False], [False] * 9 + [True]
    assert p_value(first, second) == pytest.approx(22 / 1024)
    assert p_value(first + [True] * 500, second + [True] * 500) == pytest.approx(22 / 1024)
    assert p_value(first, first) == 1


@pytest.mark.parametrize(
    ("gold", "found", "kinds"),
    [
        ("ev-ler-de", "ev-ler-de", {}),
        ("ev-ler-de", "evlerde", {MISSED: 2}),
        ("kitap", "ki-tap", {EXTRA: 1}),
        ("ezán-jaik", "ezánj-aik", {RIGHT: 1}),
        ("ev-ler-de", "e-vle-rde", {LEFT: 2}),
        ("ev-ler-de", "evle-rde", {LEFT: 1, MISSED: 1}),
        ("ni-kochi", "nikoch-i", {MISSED: 1, EXTRA: 1}),
        ("a-b-cd", "ab-c-d", {MISSED: 1, EXTRA: 1}),
    ],
)
def test_kinds_of_mistake(gold, found, kinds):
    entry = approved(gold)
    assert mistakes(Case(entry.word, (entry.approved[0].cuts,), suggested(found).analysis.cuts)) == kinds


@given(cases())
def test_every_wrong_cut_is_counted_once(case):
    kinds = mistakes(case)
    assert kinds.total() + kinds[LEFT] + kinds[RIGHT] == len(set(case.found) ^ set(case.nearest))


def test_words_are_grouped_by_feature_or_else_by_affix():
    gold = [approved("talo-mek", features=("N", "PL")), approved("ni-talo-du"), approved("kissa-du")]
    assert groups(gold, ()) == {"-du": [1, 2], "PL": [0], "ni-": [1]}


def test_importing_the_module_is_light():
    heavy = {"numpy", "numba", "pandas", "streamlit"}
    code = f"import sys, segkit.evaluation; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
