"""Small tables with one tag a column, in invented languages."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, Status
from segkit.models import create

ROOTS = ["tupik", "lemak", "sorit", "nafut", "belun", "gidan", "wasun", "horem"]


def table(roots, **columns):
    """Each entry with its form line."""
    return {
        Entry(line.replace("-", ""), f"L{number}", (tag,)): line
        for number, root in enumerate(roots)
        for tag, inflect in columns.items()
        for line in [inflect(root)]
    }


def lines(model, entries):
    return [leipzig.lines(found.analysis)[0] for found in model.segment(entries)]


def both_sides():
    return table(
        ROOTS,
        A=lambda root: f"zi-{root}-o",
        B=lambda root: f"zi-{root}-oje",
        C=lambda root: f"zi-{root}-ubo",
        D=lambda root: f"zi-va-{root}-o",
        E=lambda root: f"zi-xe-{root}-ubo",
    )


def test_what_every_stem_would_repeat_is_an_affix_on_either_side():
    language = both_sides()
    model = create("aligner").fit(language)
    assert [
        found.analysis.form(next(m for m in found.analysis.morphs if m.kind == "stem"))
        for found in model.segment(language)
    ] == [root for root in ROOTS for _ in range(5)]


def test_a_new_word_follows_the_tables_reading():
    assert lines(create("aligner").fit(both_sides()), [Entry("zidamunoje", "L9", ("B",))]) == ["zi-damun-oje"]


def test_a_last_consonant_is_stored_once_in_the_stem():
    roots = ["pan", "kom", "tin", "lum", "sen", "wam", "gon", "bim"]
    language = table(roots, A=lambda root: f"{root}-u", B=lambda root: f"{root}-nokse")
    assert lines(create("aligner").fit(language), language) == list(language.values())


def test_a_cut_that_no_word_tests_is_doubted_and_its_rival_offered_for_every_word():
    endings = {("NOM", "SG"): "", ("DAT", "PL"): "lare", ("ABL", "PL"): "larden"}
    entries = [Entry(root + end, root, ("N", *tags)) for root in ROOTS[:3] for tags, end in endings.items()]
    for found in create("aligner").fit(entries).segment([e for e in entries if "PL" in e.features]):
        assert found.confidence < 0.9
        assert ["lar"] in [a.pieces[1:2] for a in (found.analysis, *found.alternatives)]


def test_the_users_cuts_outweigh_the_cheapest_reading():
    language = both_sides()
    ruled = [
        replace(entry, decision=Decision(Status.APPROVED, (Analysis.from_cuts(entry.word, [7], 0),)))
        if entry.features == ("A",)
        else entry
        for entry in language
    ]
    found = lines(create("aligner").fit(ruled), list(language)[:2])
    assert found == ["zitupik-o", "zitupik-oje"]


def test_a_letter_that_only_some_stems_begin_with_is_no_prefix():
    roots = [*ROOTS, "tawes", "torun", "tilak", "temor", "tusin", "tafel", "tonim", "tibur", "tekas"]
    language = table(roots, A=lambda root: root, B=lambda root: f"{root}-zo")
    assert lines(create("aligner").fit(language), language) == list(language.values())


def test_a_lemma_with_a_hyphen_gives_the_stem():
    entries = [
        replace(entry, lemma=entry.word[:7] + "-") for entry in both_sides() if entry.features < ("D",)
    ]
    assert lines(create("aligner").fit(entries), entries[:2]) == ["zitupik-o", "zitupik-oje"]
    entries = [replace(entry, lemma=entry.word[:6] + "-") for entry in entries]
    assert lines(create("aligner").fit(entries), entries[:2]) == ["zitupi-ko", "zitupi-koje"]


def test_a_known_affix_is_taken_out_of_a_longer_one():
    endings = {("NOM", "SG"): "", ("NOM", "PL"): "-lar", ("LOC", "SG"): "-de", ("LOC", "PL"): "-lar-de"}
    endings["DAT", "PL"] = "-lar-a"
    language = {
        Entry(root + end.replace("-", ""), root, ("N", *tags)): root + end
        for root in ROOTS
        for tags, end in endings.items()
    }
    model = create("aligner").fit(language)
    assert lines(model, language) == list(language.values())
    assert leipzig.lines(model.segment(language)[4].analysis)[1] == "tupik-PL-DAT"


def test_two_features_that_no_word_parts_are_doubted():
    endings = {("NOM", "SG"): "", ("NOM", "PL"): "lar", ("LOC", "SG"): "de", ("DAT", "PL"): "wosi"}
    entries = [Entry(root + end, root, ("N", *tags)) for root in ROOTS for tags, end in endings.items()]
    found = create("aligner").fit(entries).segment(entries)
    assert [each.confidence > 0.9 for each in found] == [True, True, True, False] * len(ROOTS)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.text("abeḱT-", min_size=1, max_size=6), min_size=6, max_size=6))
def test_any_table_gets_analyses_of_its_words_with_one_stem(words):
    entries = [Entry(word, f"L{n // 3}", ("ABC"[n % 3],)) for n, word in enumerate(words)]
    for entry, found in zip(
        entries, create("aligner", effort=0.1).fit(entries).segment(entries), strict=True
    ):
        assert (found.analysis.word, 0 <= found.confidence <= 1) == (entry.word, True)
        assert [morph.kind for morph in found.analysis.morphs].count("stem") == 1
