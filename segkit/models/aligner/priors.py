"""What the aligner assumes before it sees any word. One set serves all languages."""

from typing import NamedTuple


class Priors(NamedTuple):
    """A strength is the number of observations that a prior is worth. A discount is taken off each count."""

    # A unit's allomorphs.
    affix_discount: float = 0.5
    affix_strength: float = 0.3
    novelty: float = 0.25  # A toll on new allomorphs, without which affixes absorb frequent stem endings.
    shared: float = 0.15  # The chance that a new allomorph is spelled like another feature's.
    association: float = 0.0  # In exploring, the same for a string that the feature's words have in excess.
    length_ratio: float = 0.42  # A length n has the prior n * ratio ** n.
    language_length_strength: float = 10.0
    unit_length_strength: float = 0.75
    vowel_strength: float = 0.75  # How freely a new allomorph departs from the others' vowels.
    consonant_strength: float = 0.75  # The same for their consonants.
    one_letter: float = 1.0  # The weight of a single letter for a unit that has not been seen.
    # How much an allomorph depends on the sounds beside it, from 0 to 1.
    conditioning: float = 0.0
    chaining: float = 1.0  # The same where those sounds belong to another affix.
    # Stems.
    stem_discount: float = 0.15
    stem_strength: float = 0.15
    variant: float = 0.65  # The chance that a new stem resembles its lemma, or the lemma's other stem.
    homonym: float = 0.015  # The chance that a lemma's stem is another lemma's too.
    known_stem: float = 0.2  # The same for a word that comes without a lemma.
    gram_strength: float = 50.0
    gram_power: float = 1.0  # How far the letters before a stem's letter count, from 0 to 1.
    stem_letter: float = 1.0  # The weight of each letter of a new stem.
    short_stems: float = 1.3  # How far the share of very short stems is learned.
    # Order.
    language_side_strength: float = 0.08
    unit_side_strength: float = 0.5
    order_strength: float = 0.25
    # Units without a morph.
    empty: float = 0.01  # The prior for a tag that every word has. It is lower for rarer tags.
    empty_cost: float = 0.1
    reluctance: float = 0.0  # Against a common tag's taking letters that might be the stem's.
    toll: float = 30.0  # Against an inner morph for a value that adds nothing to the length of its words.
    beam: float = 1e-5  # Positions this much less likely than another are not pursued.

    def for_full_bundles(self) -> "Priors":
        """Bundles such as `N;NOM;SG` name many values that have no morph."""
        return self._replace(empty=0.6, empty_cost=0.45, reluctance=6.5, association=0.9)

    def exploring(self) -> "Priors":
        """For the first passes: short affixes, nearly one for each tag, and no habits of order or spelling.

        Otherwise the first few words, analysed at random, set a pattern that the rest follow. Joining
        morphs later is also much easier than finding one that its neighbours have swallowed.
        """
        return self._replace(
            novelty=0.5, shared=0, language_length_strength=1e4, unit_length_strength=100, chaining=0,
            homonym=0, gram_strength=250, short_stems=0, language_side_strength=10, unit_side_strength=50,
            order_strength=40, empty_cost=0.03,
        )  # fmt: skip

    def answering(self) -> "Priors":
        """For suggestions. With the counts settled, sharper cues can no longer feed on their own mistakes."""
        return self._replace(
            affix_discount=0.3, novelty=0.1, shared=0.01, length_ratio=0.45, one_letter=0.4, vowel_strength=5,
            conditioning=0.35, gram_strength=25, language_side_strength=0.02, unit_side_strength=0.2,
        )  # fmt: skip

    def doubting(self) -> "Priors":
        """For confidences: readier to think that few words have not shown every allomorph, or every stem."""
        return self.answering()._replace(
            affix_discount=0.54, affix_strength=0.9, novelty=0.9, length_ratio=0.375,
            language_length_strength=1.1, unit_length_strength=20, vowel_strength=15,
            consonant_strength=0.1, gram_power=0.8, stem_letter=1.2, short_stems=0.8, unit_side_strength=1.8,
        )  # fmt: skip
