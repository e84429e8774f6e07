"""What every model promises."""

import random

import pytest
from msgspec.structs import replace

from segkit import models
from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.entries import Entry
from segkit.core.errors import Cancelled, SegkitError
from segkit.core.progress import Monitor
from segkit.grammar.knowledge import Knowledge
from tests.words import STEMS, approval, toy_rows

FEATURED = [Entry(word, lemma, tuple(tags.split(";"))) for lemma, word, tags, _ in toy_rows()]
BARE = [Entry(entry.word) for entry in FEATURED]


@pytest.fixture(params=models.MODELS)
def name(request):
    return request.param


@pytest.fixture
def entries(name):
    return FEATURED if models.model_class(name).needs_features else BARE


def run(name, entries, **fitting):
    return models.create(name, 3).fit(entries, **fitting).segment(entries)


def test_the_table_names_each_model_as_it_names_itself(name):
    assert models.model_class(name).name == name


def test_row_order_and_repeats_change_nothing(name, entries):
    shuffled = random.Random(0).sample(entries * 2, 2 * len(entries))
    assert dict(zip(shuffled, run(name, shuffled), strict=True)) == dict(
        zip(entries, run(name, entries), strict=True)
    )


def test_refitting_starts_afresh(name, entries):
    model = models.create(name, 3).fit(entries[:20])
    assert model.fit(entries).segment(entries) == run(name, entries)


def test_a_memo_changes_nothing_even_when_damaged(name, entries):
    memo = {}
    first = run(name, entries, memo=memo)
    assert run(name, entries, memo=memo) == first
    assert run(name, entries, memo={key: body[: len(body) // 2] for key, body in memo.items()}) == first


def test_it_finds_regular_suffixes_and_carries_them_to_a_new_stem(name, entries):
    model = models.create(name).fit(entries)
    new = Entry("nupolartun", features=("N", "PL", "ABL") if entries is FEATURED else None)
    assert 4 in model.segment([new])[0].analysis.cuts
    assert sum(len(s.analysis.cuts) > 0 for s in model.segment(entries)) > len(entries) / 2


def test_any_character_is_a_letter_and_case_is_kept(name, entries):
    odd = ["Kapilar", "$^#", "a-b", "tule nga", "ɛ̃́ta", "=+?", "İİ", "कमरों", "x" * 200]
    given = entries + [Entry(word, "odd", entries[-1].features) for word in odd]
    for entry, suggestion in zip(given, run(name, given), strict=True):
        assert {a.word for a in (suggestion.analysis, *suggestion.alternatives)} == {entry.word}
        assert not any(piece[0] in "\u0301\u0303" for piece in suggestion.analysis.pieces)
        assert suggestion.confidence is None or 0 <= suggestion.confidence <= 1


def test_declared_letters_are_never_cut(name, entries):
    for suggestion in run(name, entries, knowledge=Knowledge(letters=("il", "rd"))):
        word = suggestion.analysis.word
        assert not any(word[cut - 1 : cut + 1] in ("il", "rd") for cut in suggestion.analysis.cuts)


def test_a_rejected_affix_is_not_suggested(name, entries):
    def affixes(suggestions):
        return {Affix(s.analysis.form(m), m.kind, m.gloss) for s in suggestions for m in s.analysis.morphs}

    target = next(a for a in affixes(run(name, entries)) if a.form == "tun" and a.kind is not Kind.STEM)
    assert target not in affixes(run(name, entries, knowledge=Knowledge(rejected=(target,))))


def test_an_overlong_word_is_left_whole(name, entries):
    long = replace(entries[-1], word=STEMS[0] * 60 + "larks")
    assert run(name, [*entries, long])[-1].analysis.pieces == [long.word]


@pytest.mark.parametrize("size", [1, 2])
def test_one_or_two_words_give_a_result(name, size):
    tiny = [Entry("ev", "ev", ()), Entry("evler", "ev", ("PL",))][:size]
    assert [s.analysis.word for s in run(name, tiny)] == [entry.word for entry in tiny]


def test_no_words_give_a_plain_message(name):
    with pytest.raises(SegkitError, match="no words"):
        run(name, [])


def test_relearning_takes_any_kind_of_approved_analysis(name, entries):
    model = models.create(name).fit(entries)
    forms = {"kapide": "k<a>pi=de", "tomu": "tomu-∅", "selalar": "se~la-lar"}
    decided = [replace(e, decision=approval(forms[e.word])) if e.word in forms else e for e in entries]
    assert [s.analysis.word for s in model.relearn(decided).segment(decided)] == [e.word for e in entries]


def test_it_reports_progress_and_can_be_cancelled(name, entries):
    def stop(done, message):
        assert 0 <= done <= 1
        raise Cancelled

    with pytest.raises(Cancelled):
        models.create(name).fit(entries, monitor=Monitor(stop))


def test_an_unknown_setting_is_refused_by_name(name):
    with pytest.raises(SegkitError, match="colour"):
        models.create(name, colour="red")
