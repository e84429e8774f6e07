import pytest
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.entries import Decision, Entry, How, Result, Status
from segkit.grammar.inventory import Inventory
from segkit.project.queue import Selection, ranked, varied
from segkit.project.similar import same_fix
from tests.words import analysis, approval, suggested


def fixes(wrong, right, *others, **fields):
    source = suggested(*wrong, **fields)
    results = Inventory.of([source, *others]).results
    found = same_fix(source.entry, source.analysis, analysis(*right), results)
    return [" ".join(leipzig.lines(fixed)).strip() for _, fixed in found]


@pytest.mark.parametrize(
    ("wrong", "right", "other", "expected"),
    [
        ("kita-plar book-PL", "kitap-lar book-PL", "keba-plar-da meat-PL-LOC", "kebap-lar-da meat-PL-LOC"),
        ("ev-lerde x-PL", "ev-ler-de x-PL-LOC", "el-lerde y-PL", "el-ler-de y-PL-LOC"),
        ("wasikuna", "wasi-kuna x-PL", "runakuna-ta", "runa-kuna-ta ?-PL-?"),
        ("ni-lisoma A-read", "ni-li-soma A-PST-read", "tu-lipika B-cook", "tu-li-pika B-PST-cook"),
        ("wasi-pi x-?", "wasi-pi x-LOC", "runa-pi", "runa-pi ?-LOC"),
        ("kita-plar", "kitap-lar", "okul-lar", None),
    ],
)
def test_a_fix_carries_over(wrong, right, other, expected):
    found = fixes(wrong.split(), right.split(), suggested(*other.split()))
    assert found == ([expected] if expected else [])


def test_a_rival_reading_is_offered_for_all_the_words_that_have_it():
    def doubted(form, rival):
        result = suggested(form, "x-PL-DAT")
        return Result(result.entry, replace(result.suggestion, alternatives=(analysis(rival, "x-PL-DAT"),)))

    words = doubted("ev-le-re", "ev-ler-e"), doubted("at-la-ra", "at-lar-a"), doubted("ok-la-ra", "okl-a-ra")
    first, results = words[0], Inventory.of(words).results
    found = same_fix(first.entry, first.analysis, first.suggestion.alternatives[0], results)
    assert [leipzig.lines(fixed)[0] for _, fixed in found] == ["at-lar-a"]


def test_a_fix_needs_the_feature_and_spares_decided_words():
    plural, singular = suggested("eller", "y", features=("PL",)), suggested("kiler", "z", features=("SG",))
    decided = Result(replace(suggested("işler", features=("PL",)).entry, decision=approval("işler")))
    assert fixes(["evler", "x"], ["ev-ler", "x-PL"], plural, singular, decided, features=("PL",)) == [
        "el-ler y-PL"
    ]


def test_the_queue_puts_doubtful_words_first_but_not_the_same_doubt_twice():
    doubts = {"kapi-ne": 0.2, "tomu-ne": 0.25, "sela-ka": 0.4, "bako-ta": 0.99}
    results = Inventory.of(suggested(form, confidence=sure) for form, sure in doubts.items()).results
    order = varied(ranked(list(results), results, How.USEFUL), results)
    assert [results[key].entry.word for key in order] == ["kapine", "selaka", "tomune", "bakota"]


def test_search_compares_in_nfc_and_keeps_tones_apart():
    inventory = Inventory.of([suggested("táka"), suggested("tàka"), suggested("mo", meaning="Táka tree")])
    assert [inventory.results[key].entry.word for key in Selection("ta\u0301ka").of(inventory)] == [
        "táka",
        "mo",
    ]


def test_a_search_covers_meanings_and_notes_and_puts_an_exact_match_first():
    noted = Decision(Status.SUGGESTED, note="Ask about EV")
    entries = [
        Entry("evler"),
        Entry("su", decision=noted),
        Entry("hane", meaning="home", other_meanings=("ev",)),
        Entry("ev"),
        Entry("at"),
    ]
    inventory = Inventory.of(map(Result, entries))

    def words(keys):
        return [inventory.results[key].entry.word for key in keys]

    search = Selection("ev")
    assert words(search.of(inventory)) == ["evler", "su", "hane", "ev"]
    assert words(search.exact(inventory.results, inventory.results)) == ["ev", "hane"]
    assert words(Selection(noted=True).of(inventory)) == ["su"]
