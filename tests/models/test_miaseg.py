"""MIASEG as the paper describes it, and on prepared features."""

import pytest

from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.entries import Entry
from segkit.core.errors import SegkitError
from segkit.grammar.evidence import Marking, Precedence
from segkit.grammar.knowledge import Knowledge
from segkit.models import create
from tests.models.languages import accuracy, nouns, read, verdicts

PAPER = [
    "tanár teacher",
    "tanárok teacher PL",
    "tanároknak teacher PL DAT",
    "személy person",
    "személynek person DAT",
]


def fit(rows, prepare=False, **knowledge):
    entries = [Entry(form, lemma, tuple(tags)) for form, lemma, *tags in map(str.split, rows)]
    return create("miaseg", prepare=prepare).fit(entries, Knowledge(**knowledge))


@pytest.mark.parametrize("prepare", [False, True])
def test_the_papers_running_example(prepare):
    model = fit(PAPER, prepare)
    assert read(model, "csapatoknak", "DAT;PL", "team") == ("csapat-ok-nak", "team-PL-DAT")
    assert model.evidence().markings == (
        Marking("", "DAT", "nak", Kind.SUFFIX, 1, (("tanárok", "tanároknak"),)),
        Marking("", "DAT", "nek", Kind.SUFFIX, 1, (("személy", "személynek"),)),
        Marking("", "PL", "ok", Kind.SUFFIX, 1, (("tanár", "tanárok"),)),
    )
    assert model.evidence().precedences == (Precedence("", "PL", "DAT", 1),)


def test_prefixes_are_taken_from_the_left():
    model = fit(
        ["soma read", "lisoma read PST", "tulisoma read PST WE", "nasoma read NOW", "wanasoma read NOW THEY"]
    )
    assert read(model, "walipika", "THEY;PST", "cook") == ("wa-li-pika", "THEY-PST-cook")


def test_the_longest_marking_wins_and_a_shorter_is_the_alternative():
    model = fit(["ev house", "evi house P", "el hand", "eli hand P", "kedi cat", "kedisi cat P"])
    found = model.segment([Entry("gemisi", features=("P",))])[0]
    assert [a.pieces for a in (found.analysis, *found.alternatives)] == [["gemi", "si"], ["gemis", "i"]]


def test_without_a_match_the_commonest_length_of_distinct_markings_is_cut():
    rows = ["x 1", "xa 1 F", "y 2", "ye 2 F"] + [row for n in "klm" for row in (f"{n} {n}", f"{n}ja {n} F")]
    matched, guessed = fit(rows).segment([Entry("torja", features=("F",)), Entry("torzo", features=("F",))])
    assert guessed.analysis.pieces == ["torz", "o"]
    assert guessed.confidence < matched.confidence


def test_a_feature_with_no_marking_is_skipped():
    assert read(fit(PAPER), "csapatok", "PL;VOC")[0] == "csapat-ok"


def test_no_affix_swallows_the_stem():
    assert read(fit(PAPER), "nak", "PL;DAT")[0] == "n-ak"


def test_the_weakest_edge_of_a_cycle_is_left_out_and_shown():
    pairs = ["AB", "AB", "AB", "BC", "BC", "CA"]
    rows = [row for n, (a, b) in enumerate(pairs) for row in (f"x{a} {n} {a}1", f"x{a}{b} {n} {a}1 {b}1")]
    model = fit(rows)
    assert [(p.first, p.second, p.votes, p.kept) for p in model.evidence().precedences] == [
        ("A1", "B1", 3, True),
        ("B1", "C1", 2, True),
        ("C1", "A1", 1, False),
    ]
    assert read(model, "xabc", "C1;B1;A1") == ("x-a-b-c", "?-A1-B1-C1")


def test_whole_bundles_need_preparation():
    assert not create("miaseg", prepare=False).fit(nouns()).evidence().markings
    model = create("miaseg").fit(nouns())
    assert accuracy(model, nouns()) == 1
    assert verdicts(model)["N", "SG"] == "unmarked"


def test_a_word_whose_features_are_unknown_loses_the_affixes_that_match():
    assert read(fit(PAPER), "csapatoknak", None)[0] == "csapat-ok-nak"


def test_a_known_affix_is_a_marking():
    model = fit(PAPER, affixes=(Affix("k", Kind.SUFFIX, "PL"),))
    assert read(model, "hajók", "PL")[0] == "hajó-k"


def test_bare_words_alone_get_a_plain_message():
    with pytest.raises(SegkitError, match="needs words with features"):
        create("miaseg").fit([Entry("ev")])
