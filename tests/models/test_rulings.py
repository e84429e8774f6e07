from hypothesis import given
from hypothesis import strategies as st

from segkit.core import leipzig
from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis
from segkit.core.entries import Suggestion
from segkit.grammar.knowledge import Knowledge
from segkit.models.shared.rulings import Rulings
from tests.words import analysis


def applied(knowledge, *guesses):
    best, *others = (analysis(*guess) for guess in guesses)
    return Rulings(knowledge).applied(Suggestion(best, 0.9, tuple(others)))


def test_a_rejected_affix_gives_way_to_the_next_best_analysis():
    found = applied(
        Knowledge(rejected=(Affix.read("-plar PL"),)), ("kita-plar", "book-PL"), ("kitap-lar", "book-PL")
    )
    assert (found.analysis.pieces, found.alternatives) == (["kitap", "lar"], ())
    assert found.confidence < 0.2


def test_without_one_it_joins_its_neighbour_towards_the_stem():
    rejected = Knowledge(rejected=(Affix.read("-i Y"), Affix.read("a- X")))
    found = applied(rejected, ("a-ni-kapi-lar-i-de", "X-SG-door-PL-Y-LOC"))
    assert leipzig.lines(found.analysis) == ("ani-kapi-lari-de", "SG-door-PL-LOC")


def test_a_new_gloss_applies_to_that_shape_alone():
    knowledge = Knowledge(reglossed=((Affix.read("-de LOC"), "INE"),))
    assert leipzig.lines(applied(knowledge, ("ev-de", "house-LOC")).analysis)[1] == "house-INE"
    assert leipzig.lines(applied(knowledge, ("at-ta", "horse-LOC")).analysis)[1] == "horse-LOC"


@given(st.sets(st.integers(1, 6)), st.integers(0, 6))
def test_rejection_only_ever_removes_cuts(cuts, stem):
    guess = Analysis.from_cuts("abababa", cuts, stem % (len(cuts) + 1))
    rejected = Knowledge(rejected=tuple(map(Affix.read, ["a-", "-b", "-ab"])))
    assert set(Rulings(rejected).applied(Suggestion(guess)).analysis.cuts) <= cuts


def test_a_rejected_affix_does_not_return_in_disguise_and_its_homophone_stays():
    knowledge = Knowledge(rejected=(Affix.read("-de LOC"),))
    found = [applied(knowledge, ("ev-de", gloss)).analysis.cuts for gloss in ("x-LOC.SG", "x-?", "x-PST")]
    assert found == [(), (), (2,)]
