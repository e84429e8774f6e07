import pytest

from segkit.core.entries import Entry
from segkit.core.features import atoms, gloss, similar_tags, split_bundle, tag_counts, word_class


def entry(bundle, **fields):
    return Entry("w", features=split_bundle(bundle), **fields)


@pytest.mark.parametrize(
    ("bundle", "name", "expected"),
    [
        ("N;NOM;SG", "N", "NOM SG"),
        ("N;ACC(PL;PSS(2,PL))", "N", "ACC PL PSS.2PL"),
        ("V;PST;NOM(SG,1);ACC(DEF)", "V", "ACC.DEF NOM.1SG PST"),
        ("V.PTCP;PRS", "V", "PRS PTCP"),
        ("ADJ;N;SG", "ADJ", "N SG"),
        ("noun;IN+ESS", "N", "IN+ESS"),
        ("PST.NEG;1SG", "", "1 NEG PST SG"),
        ("PL-DAT", "", "DAT PL"),
        ("non-past", "", "non-past"),
        ("PL;1PL.POSS", "", "1PL.POSS PL"),
        ("1SG;3PL", "", "1SG 3PL"),
        ("ACC(PL", "", "ACC(PL"),
        ("", "", ""),
    ],
)
def test_bundles_come_apart_into_a_class_and_atoms(bundle, name, expected):
    assert (word_class(entry(bundle)), atoms(entry(bundle))) == (name, tuple(expected.split()))


def test_a_given_class_is_kept():
    assert word_class(entry("N;PL", word_class="kin term")) == "kin term"
    assert atoms(entry("N;PL", word_class="kin term")) == ("PL",)


def test_merges_reach_into_nests_follow_chains_and_survive_a_circle():
    assert atoms(entry("N;INST(pl)"), (("plur", "PL"), ("pl", "plur"), ("INST", "INS"))) == ("INS", "PL")
    assert len(atoms(entry("A"), (("A", "B"), ("B", "A")))) == 1


def test_a_set_has_one_gloss():
    assert gloss(["PL", "1+EXCL"]) == gloss(["1+EXCL", "PL"]) == "1PL.EXCL"


def test_tags_are_counted_once_for_each_entry():
    assert tag_counts([entry("N;ACC(PL)"), entry("N;PL"), Entry("bare")]) == {"PL": 2, "ACC": 1}


@pytest.mark.parametrize("pair", ["pl PL", "INST INS", "PRES PRS", "plural PL", "SING SG"])
def test_two_spellings_of_a_tag_are_offered_for_merging(pair):
    rarer, commoner = pair.split()
    assert similar_tags({rarer: 1, commoner: 2}) == [(rarer, commoner)]


@pytest.mark.parametrize("pair", ["IND INDF", "PFV IPFV", "PRS PRSP", "PSS1P PSS1PE", "LGSPEC1 LGSPEC10"])
def test_distinct_tags_are_not(pair):
    assert similar_tags(dict.fromkeys(pair.split(), 1)) == []
