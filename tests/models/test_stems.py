from itertools import product

from segkit.models.tagger.stems import Stems
from tests.words import STEMS

WORDS = {stem + ending: (len(stem),) for stem, ending in product(STEMS, ["ta", "pi", "man", "kunata"])}


def test_a_long_suffix_that_was_taken_for_the_stem_is_put_right():
    proposed = {word: (cuts, int(word.endswith("kunata"))) for word, cuts in WORDS.items()}
    stems = Stems(proposed, {})
    assert {stems.settled(word, reading)[1] for word, reading in proposed.items()} == {0}


def test_what_the_user_calls_a_stem_is_one_in_other_words():
    proposed = {word: (cuts, 0) for word, cuts in WORDS.items()}
    stems = Stems(proposed, {"kapikunata": ((4,), 1), "tomuman": ((4,), 1)})
    assert stems.settled("tomukunata", ((4,), 0))[1] == 1
