import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segkit.core.letters import as_typed, fold, graphemes, is_vowel, nfc


@pytest.mark.parametrize(
    ("word", "letters", "expected"),
    [
        ("ɛ̃́ta", [], "ɛ̃́ t a"),
        ("t͡sa", [], "t͡s a"),
        ("लड़कों", [], "ल ड़ क ों"),
        ("nna⁴²", [], "n n a⁴²"),
        ("Tsaani", ["ts", "aa"], "Ts aa n i"),
        ("ngwa", ["ng", "ngw"], "ngw a"),
        ("ɛɛ́.", ["ɛɛ", ".."], "ɛɛ́ ."),
    ],
)
def test_graphemes(word, letters, expected):
    assert graphemes(word, letters) == expected.split()


@given(st.text(max_size=12), st.lists(st.text(max_size=3), max_size=3))
def test_graphemes_spell_the_word(word, letters):
    assert "".join(graphemes(word, letters)) == word


@given(st.text("taéõẫ한", min_size=1, max_size=8))
def test_pieces_can_be_respelled_as_typed(word):
    typed = unicodedata.normalize("NFD", word)
    pieces = as_typed(graphemes(word), typed)
    assert "".join(pieces) == typed
    assert list(map(nfc, pieces)) == graphemes(word)


@given(st.text())
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


def test_vowels_are_known_in_any_case_and_with_any_accent():
    assert [letter for letter in "aÉɛ̃ыйkŋा" if is_vowel(letter)] == list("aÉɛыा")
