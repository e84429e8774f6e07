"""The notation of grammars, and what is said about faulty ones."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segkit import models
from segkit.core.entries import Entry
from segkit.core.errors import SegkitError
from segkit.models.adaptor.grammar import GRAMMARS, PUBLISHED, Symbol, grammar_text, read_grammar
from tests.words import toy_rows

WORDS = [Entry(word) for _, word, _, _ in toy_rows()]


def pieces(text, words):
    model = models.create("adaptor", own_grammar=text, sweeps=20, chains=1).fit(map(Entry, words))
    return [suggestion.analysis.pieces for suggestion in model.segment(map(Entry, words))]


@pytest.mark.parametrize("name", GRAMMARS)
def test_every_grammar_finds_a_regular_suffix(name):
    model = models.create("adaptor", grammar=name, sweeps=100, threshold=0.5).fit(WORDS)
    ablatives = model.segment(entry for entry in WORDS if entry.word.endswith("tun"))
    assert sum(s.analysis.pieces[-1] in ("tun", "lartun") for s in ablatives) > len(ablatives) / 2
    assert len(PUBLISHED) == 9


def test_optional_parts_alternatives_comments_and_spellings():
    grammar = read_grammar("\ufeffWord = A (A+)? | “#ts” # why\r\n\n[A] = Char\nStem: A, A+")
    one, many = Symbol("A"), Symbol("A", many=True)
    assert [rule.symbols for rule in grammar.rules["Word"]] == [
        (one, many),
        (one,),
        (Symbol("#ts", literal=True),),
    ]
    assert (grammar.adapted, grammar.marks) == ({"A"}, {"stem": [one, many]})


def test_spellings_are_matched_and_a_word_that_does_not_fit_stays_whole():
    text = 'Word = Stem Plural\nStem = Char+\nPlural = "ler" | "^$"\nstem: Stem\nsuffix: Plural'
    assert pieces(text, ["Evler", "kitap", "at^$"]) == [["Ev", "ler"], ["kitap"], ["at", "^$"]]


def test_seeds_of_the_simple_grammar_keep_the_edge_of_the_word():
    grammar = read_grammar(grammar_text("Simple")).seeded(["ni"], ["ta"], keep_adapted=False)
    assert grammar.rules["Prefix"][-1].symbols == (Symbol("^"), Symbol("ni", literal=True))
    assert grammar.rules["Suffix"][-1].symbols == (Symbol("ta", literal=True), Symbol("$"))
    assert grammar.adapted == {"Stem"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Word = Stem\n[Stem] = Char | Char Stem", r"Line 2.*Char Stem”.*Stem contain itself"),
        (
            "Word = Stem\n[Stem] = Rest\nRest = Char Stem?",
            r"Line 3.*Rest = Char Stem\?”.*Stem contain itself",
        ),
        ("Word = Stem\nStem = Word | Char", "Line .*back to itself"),
        ("Word = Stem\nStem = Char Stem", "Line .*never comes to an end"),
        ("Word = Stem Sufix\nStem = Char+", "Line 1.*what Sufix is"),
        ("Word = [Stem]\nStem = Char+", "Line 1.*square brackets"),
        ("Word = Stem\nStem = Char+?", "Line 2.*nothing at all"),
        ("Word = Stem\nStem = Char |", "Line 2.*nothing at all"),
        ("Word = Stem\nStem = Char*", r"Line 2.*“\*” is not"),
        ("Word --> Stem", "Line 1.*expected a rule"),
        ("Word = Stem\nStem = Char\nChar = Stem", "Line 3.*another name"),
        ("Word = Char+\nStem = Char", "leads to none"),
        ("Word = Stem" + " Char?" * 30 + "\nStem = Char", "Line 1.*optional parts"),
        ("Word = Stem" + " Char" * 3000 + "\nStem = Char", "Line 1.*parts"),
        ("Word = Stem\nStem = Char\n" + "".join(f"A{i} = Char\n" for i in range(400)), "too large"),
        ("Word = Stem\nStem = Char\n" + "#" * 30_000, "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_grammar_gets_a_message_that_names_the_rule(text, message):
    with pytest.raises(SegkitError, match=message):
        pieces(text + "\nstem: Stem", ["evler"])


def test_a_grammar_must_name_its_morphs():
    with pytest.raises(SegkitError, match="which categories are morphs"):
        pieces("Word = Char+", ["evler"])


def test_a_grammar_is_never_read_from_a_path():
    with pytest.raises(SegkitError, match="There is no grammar"):
        models.create("adaptor", grammar="../grammars/Simple")


symbols = st.tuples(
    st.sampled_from(["A", "B", "C", "Char", "Char", '"ab"', "^", "$"]), st.sampled_from(["", "", "+", "?"])
)
bodies = st.lists(st.lists(symbols.map("".join), min_size=1, max_size=3).map(" ".join), max_size=2)


@given(st.tuples(bodies, bodies, bodies), st.sets(st.sampled_from("BC")))
def test_any_grammar_gives_a_result_or_a_message(rules, adapted):
    lines = [
        f"{f'[{name}]' if name in adapted else name} = {' | '.join([*ways, last])}"
        for name, ways, last in zip("ABC", rules, ["B C", "Char+", "Char"], strict=True)
    ]
    words = ["a", "ab", "abab", "babba"]
    try:
        found = pieces("\n".join([*lines, "stem: B", "suffix: C, C+"]), words)
    except SegkitError as error:
        assert str(error).startswith("Line")
    else:
        assert list(map("".join, found)) == words


def test_the_grammar_in_the_manual_works():
    page = (Path(__file__).parents[2] / "docs" / "models" / "adaptor.md").read_text(encoding="utf-8")
    text = page.partition("## Your own grammar")[2].split("```")[1]
    words = [subject + entry.word for subject in ("ni", "wa") for entry in WORDS]
    assert pieces(text, words)[words.index("watomulartun")][0] == "wa"
