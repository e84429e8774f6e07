"""No model is scored on a word whose answer it saw, and a biased sample is called so."""

import pytest
from msgspec.structs import replace

from segkit.core.affixes import Affix
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.errors import SegkitError
from segkit.evaluation import Contender, compare, without_answer
from segkit.evaluation.curves import curves, draw
from segkit.evaluation.folds import Folds
from segkit.evaluation.gold import Gold, Origin, available, referenced
from segkit.evaluation.metrics import gold_cuts
from segkit.grammar.knowledge import Knowledge
from tests.evaluation.words import FORMS, Parrot, approved

pytestmark = pytest.mark.usefixtures("toys")
CUT = [approved(form) for form in FORMS if "-" in form]
PARROTS = [Contender("parrot"), Contender("quiet")]


def accuracies(entries, **given):
    return [each.scores["accuracy"].value for each in compare(entries, PARROTS, **given).standings[:2]]


def test_the_parrot_would_give_a_leak_away():
    for training, asked in ((CUT, map(without_answer, CUT)), (map(without_answer, CUT), CUT)):
        found = Parrot().fit(training).segment(asked)
        assert [each.analysis.cuts for each in found] == [entry.approved[0].cuts for entry in CUT]


@pytest.mark.parametrize("count", [1, 2, 7, len(CUT)])
def test_an_approved_word_is_scored_by_a_model_that_never_saw_its_answer(count):
    assert accuracies(CUT[:count] + [without_answer(entry) for entry in CUT[count:]]) == [0, 0]


def test_an_answer_does_not_leak_through_another_entry_with_that_spelling():
    homographs = [replace(entry, lemma="other") for entry in CUT]
    capitals = [approved(form.capitalize()) for form in FORMS if "-" in form]
    assert accuracies(CUT + homographs + capitals) == [0, 0]


@pytest.mark.parametrize("status", list(Status))
def test_a_reference_word_is_hidden_whatever_the_user_decided_of_it(status):
    entries = [replace(entry, decision=Decision(status, entry.approved)) for entry in CUT]
    assert accuracies(entries, references=CUT) == [0, 0]


def test_a_reference_is_never_learned_from():
    comparison = compare([without_answer(entry) for entry in CUT], PARROTS, references=CUT)
    assert [each.conditions.corrections for each in comparison.standings] == [0, 0, 0]


def test_an_answer_does_not_leak_through_the_affix_that_approving_it_made_known():
    entries = [approved("talo-xy"), *CUT]
    assert accuracies(entries, knowledge=Knowledge(affixes=(Affix.read("-xy"),))) == [0, 0]


def test_affixes_known_from_elsewhere_are_kept_and_rejections_are_not():
    kept = (Affix.read("-du"), Affix.read("-unseen"))
    knowledge = Knowledge(("ts",), kept, rejected=(Affix.read("-u"),))
    assert Folds(CUT, Gold("", tuple(CUT)), knowledge, 0).knowledge == Knowledge(("ts",), kept)
    assert Folds(CUT, Gold(), knowledge, 0).knowledge == knowledge


def test_each_fold_learns_from_all_other_approvals_and_every_word_is_answered_once():
    folds = Folds(CUT, Gold("", tuple(CUT[:20])), Knowledge(), 0)
    splits = folds.splits(learns=True)
    assert [sum(bool(e.approved) for e in training) for training, _ in splits] == [len(CUT) - 4] * 5
    assert sorted(at for _, places in splits for at in places) == list(range(len(CUT)))


def test_learning_curves_show_no_answers_and_test_only_new_words_without_lemmas(monkeypatch):
    entries, original, calls = [replace(entry, lemma="x") for entry in CUT], Parrot._segment, []

    def fit(self, training, monitor):
        assert not any(entry.decision for entry in training)
        self.heard, self.words = {}, {entry.word for entry in training}

    def segment(self, asked, monitor):
        assert not any(entry.lemma or entry.word in self.words for entry in asked)
        calls.append((len(self.words), len(asked)))
        return original(self, asked, monitor)

    monkeypatch.setattr(Parrot, "_fit", fit)
    monkeypatch.setattr(Parrot, "_segment", segment)
    knowledge = Knowledge(affixes=(Affix.read("-du"),))
    points = list(curves(entries, Gold("", tuple(entries)), {"Parrot": PARROTS[0]}, knowledge, 0, samples=2))
    assert calls == [(10, 40), (10, 40), (25, 25), (25, 25)]
    assert [(point.size, point.scores["accuracy"]) for point in points] == [(10, (0, 0)), (25, (0, 0))]


def test_frequent_words_are_drawn_first():
    assert draw([1, 10**9, 1, 10**9, 1], 2, seed=3) == [1, 3]


def reviewed(*hows):
    """Sixty words, with the first of the random queue approved in these ways."""
    queue = sorted(map(approved, FORMS), key=lambda entry: entry.id)
    return [
        replace(entry, decision=replace(entry.decision, how=how) if how else None)
        for entry, how in zip(queue, [*hows, *[None] * (len(queue) - len(hows))], strict=True)
    ]


def test_random_words_are_preferred_once_there_are_enough():
    golds = available(reviewed(*[How.RANDOM] * 20, None, *[How.USEFUL] * 30))
    assert list(golds) == [Origin.RANDOM, Origin.APPROVED]
    assert (len(golds[Origin.RANDOM].entries), golds[Origin.RANDOM].bias) == (20, "")
    assert "30 were reviewed with the doubtful ones first" in golds[Origin.APPROVED].bias
    assert next(iter(available(reviewed(How.RANDOM, None, *[How.USEFUL] * 30)))) is Origin.APPROVED


def test_the_random_sample_takes_in_hard_words_that_the_queue_passed_over_but_no_bulk():
    entries = reviewed(How.RANDOM, How.USEFUL, How.BULK, How.RANDOM, None, How.USEFUL)
    assert available(entries)[Origin.RANDOM].entries == (entries[0], entries[1], entries[3])


def test_when_every_word_is_approved_only_bulk_is_a_bias():
    assert not available(reviewed(*[How.USEFUL] * 60))[Origin.APPROVED].bias
    bias = available(reviewed(How.BULK, *[How.USEFUL] * 59))[Origin.APPROVED].bias
    assert "1 was accepted in bulk" in bias and "doubtful" not in bias


def test_a_gold_file_is_matched_by_features_and_then_by_spelling():
    accusative, possessed = (Entry("evleri", "ev", (tag,)) for tag in ("ACC", "PSS"))
    references = [approved("ev-ler-i", lemma="ev", features=("ACC",)), approved("Ev-leri"), approved("göz-ü")]
    gold = referenced([accusative, possessed, Entry("el")], references, "gold")
    assert [(e.word, e.features, gold_cuts(e)) for e in gold.entries] == [
        ("evleri", ("ACC",), ((2, 5),)),
        ("evleri", ("PSS",), ((2,),)),
        ("gözü", None, ((3,),)),
    ]
    assert gold.note.startswith("1 of the gold words")


def test_a_file_of_guesses_is_no_gold():
    guesses = [replace(entry, decision=Decision(Status.SUGGESTED, entry.approved)) for entry in CUT]
    assert not available(guesses)
    with pytest.raises(SegkitError, match="no segmentations to score against"):
        referenced(CUT, guesses, "guesses.tsv")
