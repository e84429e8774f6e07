"""The constants of the aligner's objective. They were chosen on the benchmark languages, and serve all."""

from typing import NamedTuple


class Priors(NamedTuple):
    """A strength is the number of observations that a prior is worth. A discount is taken off each count."""

    # Which of its allomorphs a unit has.
    affix_discount: float = 0.07
    affix_strength: float = 0.05
    novelty: float = 0.6  # The weight of each shape after a unit's first.
    setting_strength: float = 0.5  # Against the letter next to the stem going by its neighbour.
    outer_strength: float = 1.6  # Against the rest going by what is on the far side.
    vowels_discount: float = 0.15
    vowels_strength: float = 0.08
    # How a new allomorph is spelled.
    shared: float = 0.05  # The chance that it is another unit's.
    association: float = 0.0  # In exploring, the same for a string that the feature's words have in excess.
    length_strength: float = 15.0
    vowel_strength: float = 2.0  # How freely it departs from the others' vowels.
    consonant_strength: float = 0.75  # The same for their consonants.
    one_letter: float = 0.2  # The weight of a single letter for a unit that has not been seen.
    # Which of its stems a lemma has, and how one differs from another.
    stem_strength: float = 0.5
    variant: float = 0.8  # The chance that a new stem resembles its lemma, or the lemma's other stem.
    variant_discount: float = 0.4
    variant_strength: float = 3.0
    edit_discount: float = 0.55
    edit_strength: float = 0.4
    ablaut: float = 0.1  # The chance of another vowel inside the stem.
    # How a new stem is spelled.
    homonym: float = 0.015  # The chance that it is another lemma's too.
    known_stem: float = 0.2  # The same for a word that comes without a lemma.
    gram_strength: float = 10.0
    gram_power: float = 0.82  # How far the letters before a letter count, from 0 to 1.
    stem_letter: float = 1.0  # The weight of each letter, in a lemma with other words.
    short_stems: float = 1.3  # How far the share of very short stems is learned.
    # Order.
    side_strength: float = 0.08
    order_strength: float = 0.1
    # Whether a unit has a morph.
    empty: float = 0.01  # The chance of none, for a tag that every word has. It is lower for rarer tags,
    commonness: float = 1.0  # by this power of their share.
    empty_strength: float = 1.0
    consistency: float = 1.5  # The power to which the chances of a morph and of none are raised.
    overt: float = 10.0  # The weight of a morph for a feature,
    weightless: float = 1.0  # or for one that adds nothing to the length of its words.
    unseen: float = 0.3  # The weight of no morph for one that adds a letter or more.
    # Conventions, where the words could be read either way. Each is a weight on every word concerned.
    fusion: float = 0.65  # Two features in one morph.
    intact: float = 5.0  # A cut that leaves the citation form whole: ev-im.
    link: float = 0.2  # An affix that is a usual shape and one more letter, before another affix: muy-du.
    lead: float = 0.12  # A suffix that is a vowel and a commoner shape: johtamis-elle.
    filler: float = 0.1  # One letter for a weightless feature, before another affix: johtamis-e-lle.
    # The search.
    beam: float = 1e-5  # Positions this much less likely than another are not pursued.
    unheard: float = 2e-3  # A unit that is so unlikely to have a morph is not tried.

    def for_full_bundles(self) -> "Priors":
        """Bundles such as `N;NOM;SG` name many values that have no morph."""
        return self._replace(
            empty=0.03, commonness=3, empty_strength=0.02, consistency=1.3, overt=1, association=0.9,
            novelty=0.36, stem_letter=0.82,
        )  # fmt: skip

    def exploring(self) -> "Priors":
        """For the first passes: short affixes, nearly one for each tag, and no habits of order or spelling.

        Otherwise the first few words, analysed at random, set a pattern that the rest follow. Joining
        morphs later is also much easier than finding one that its neighbours have swallowed.
        """
        return self._replace(
            affix_discount=0.5, affix_strength=0.3, novelty=0.5, setting_strength=1e4, outer_strength=1e4,
            shared=0, length_strength=1e3, stem_strength=0.15, variant=0.65, homonym=0, gram_strength=250,
            short_stems=0, side_strength=30, order_strength=40, empty_strength=1, consistency=1, overt=15,
            weightless=0.5, link=1, lead=1,
        )  # fmt: skip
