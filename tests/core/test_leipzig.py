import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segkit.core.analysis import Analysis, Kind
from segkit.core.leipzig import GlossMismatch, NotationError, lines, parse
from segkit.core.letters import nfc


@pytest.mark.parametrize(
    ("word", "form", "gloss", "kinds"),
    [
        ("evlerde", "ev-ler-de", "house-PL-LOC", "stem suffix suffix"),
        ("sumulat", "s<um>ulat", "<AV>write", "stem infix"),
        ("umakyat", "<um>akyat", "<AV>climb", "infix stem"),
        ("keabadian", "ke-abadi-an", "NMLZ-eternal-NMLZ", "circumfix stem"),
        ("bibili", "bi~bili", "IPFV~buy", "reduplicant stem"),
        ("evde", "ev-∅=de", "house-SG=too", "stem suffix clitic"),
        ("nisoma", "ni=∅-soma", "1SG=PRS-read", "clitic prefix stem"),
        ("tule nga", "tule ng-a", "come-1SG>3", "stem suffix"),
        ("a=ba", "a=b-a", "x-PL", "stem suffix"),
        ("Øla", "Øl-a", "beer-DEF", "stem suffix"),
        ("abc-", "abc--", "x-PL", "stem suffix"),
    ],
)
def test_notation_round_trips(word, form, gloss, kinds):
    analysis = parse(word, form, gloss)
    assert [morph.kind for morph in analysis.morphs] == kinds.split()
    assert lines(analysis) == (form, gloss)


def test_plain_lines_are_surface_pieces():
    assert lines(parse("sumulat", "s<um>ulat-∅", "<AV>write-PFV"), plain=True) == (
        "s-um-ulat",
        "write-AV-write",
    )


def test_a_dash_is_a_hyphen_and_the_word_keeps_its_case():
    assert parse("Talami", "tala–mi").pieces == ["Tala", "mi"]


def test_the_lemma_points_out_a_short_stem():
    assert parse("evlerden", "ev-ler-den", lemma="ev").morphs[0].kind is Kind.STEM


def test_the_form_line_follows_the_typed_spelling():
    typed = unicodedata.normalize("NFD", "tákà")
    assert lines(parse("tákà", "tá-kà"), typed)[0] == unicodedata.normalize("NFD", "tá-kà")


@pytest.mark.parametrize("form", ["ev-lar", "ev-le", "ev-lerr", "ev--ler", "-evler", "ev<ler"])
def test_a_faulty_form_is_explained(form):
    with pytest.raises(NotationError, match=form):
        parse("evler", form)


def test_glosses_never_shift():
    with pytest.raises(GlossMismatch):
        parse("kalimu", "ka-li-mu", "go-PST")


@given(st.text("ab-+$' é", min_size=1, max_size=8).map(nfc).filter(lambda w: w == w.strip()), st.data())
def test_any_cuts_survive_writing_and_reading(word, data):
    cuts = data.draw(st.sets(st.integers(1, len(word)))) - {len(word)}
    cuts = {cut for cut in cuts if "--" not in word}
    analysis = Analysis.from_cuts(word, cuts).cut_after_hyphens()
    assert parse(word, lines(analysis)[0]).cuts == analysis.cuts
