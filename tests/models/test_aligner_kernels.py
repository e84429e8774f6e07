"""The aligner's kernels against slow, obvious versions."""

import re
from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product
from math import prod
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segkit.core.entries import Entry
from segkit.grammar.knowledge import NO_KNOWLEDGE
from segkit.models.aligner import counts, lattice, weights
from segkit.models.aligner.chain import REDOS, SHIFTS, Sampler, Units
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import stem_of
from segkit.models.aligner.priors import Priors
from segkit.models.aligner.records import CANDIDATE, CANDIDATES, STEM, compiled
from segkit.models.shared.plan import Plan
from tests.models.languages import nouns, stems, word


@compiled
def morph_weight(models, table, text, units, words, scratches, number, unit, side, start, end):
    model, found, scratch = models[0], words[number], scratches[0]
    counts.set_out(table, text, words, found, scratch)
    lattice.list_items(model, table, units, found, scratch)
    start, end = found.start + start, found.start + end
    if unit == STEM:
        return weights.stem_weight(model, table, text, found, scratch, start, end)
    return weights.affix_weight(model, table, text, units, found, unit, side, start, end)


def chain_of(entries, priors):
    corpus = Corpus(entries, NO_KNOWLEDGE)
    chain = Sampler(corpus, Units(), priors, Plan(NO_KNOWLEDGE.features), [0], lambda effort: None)
    chain.lay_out()
    chain.recount()
    return chain


def enumerated(chain, number):
    """The share of each set of cuts, over every order of the items and every division of the letters."""
    morph_weight(*chain.arrays(), number, STEM, 0, 0, 1)
    scratch, length = chain.scratches[0].copy(), int(chain.words["length"][number])
    shares = Counter()
    for order in permutations(range(scratch["size"])):
        for cuts in combinations_with_replacement(range(length + 1), len(order) - 1):
            weight = prod(scratch["before"][pair] for pair in combinations(order, 2))
            for place, (start, end) in enumerate(pairwise([0, *cuts, length])):
                item, side = order[place], int(place > order.index(0))
                spelled = start < end and morph_weight(
                    *chain.arrays(), number, scratch["items"][item], side, start, end
                )
                weight *= spelled if start < end else scratch["empty"][item]
            shares[tuple(sorted({*cuts, length} - {0}))] += weight
    return {ends: weight / shares.total() for ends, weight in shares.items()}


@pytest.fixture(params=[("kelarde", ["PL", "LOC"]), ("abada", ["SG", "GEN", "NEW"]), ("ab", ["PL"])], ids=str)
def held_out(request):
    """A chain that has learned a little, and a word that it has not counted."""
    form, tags = request.param
    entries = [*nouns(stems(2)), word([form], ["N", *tags], stems(2)[0])[0]]
    chain = chain_of(
        entries,
        Priors(beam=0, unheard=0, side_strength=30, order_strength=9)
        .for_full_bundles()
        ._replace(empty=0.6, empty_strength=1),
    )
    chain.sweep(np.arange(len(entries) - 1))
    return chain, len(entries) - 1


def slow_weight(priors, others, use):
    """The chance of a known suffix, from the uses of its unit, each as (before it, itself, after it)."""

    def shape(string):
        return re.sub("[aeiou]", "V", string)

    def sort(letter):
        return shape(letter) == "V" if letter else None

    def drawn(draws, wanted, base, strength, discount=0.0):
        fresh = (strength + discount * len(set(draws))) * base
        return (max(draws.count(wanted) - discount, 0) + fresh) / (len(draws) + strength)

    def view(before, string, after):
        vowels = [(at, letter) for at, letter in enumerate(string[::-1]) if sort(letter)]
        nearest = next(letter for letter in before[::-1] if sort(letter))
        return SimpleNamespace(
            shape=shape(string),
            first=shape(string)[0],
            letter=before[-1],
            after=sort(after[:1]),
            vowels=tuple(vowels),
            beats=[at for at, _ in vowels],
            nearest=nearest,
        )

    own, rest = view(*use), [view(*other) for other in others]
    begun = [other for other in rest if other.first == own.first]
    alike = sum(other.shape == own.shape for other in rest)
    first = len(begun) / len(rest)
    for same in (lambda o: sort(o.letter) == sort(own.letter), lambda o: o.letter == own.letter):
        first = drawn([o.first for o in rest if same(o)], own.first, first, priors.setting_strength)
    tail = drawn(
        [o.shape for o in begun if o.after == own.after], own.shape, alike / len(begun), priors.outer_strength
    )
    seen, vowels = [(o.nearest, o.vowels) for o in rest if o.beats == own.beats], 0.0
    for draws in ([v for _, v in set(seen)], [v for nearest, v in seen if nearest == own.nearest]):
        vowels = drawn(draws, own.vowels, vowels, priors.vowels_strength, priors.vowels_discount)
    known = (alike - priors.affix_discount) / alike * len(rest) / (len(rest) + priors.affix_strength)
    return known * first * tail * vowels


def test_the_choice_of_an_allomorph_agrees_with_a_slow_version():
    entries = []
    for stem, number in product(stems(30), ("", "ko")):
        for base in (stem, stem + "a", stem + "zi"):
            vowel = "i" if re.findall("[aeiou]", base)[-1] in "ei" else "u"
            own = "s" * (base[-1] in "aeiou") + vowel + ("ng" if number else "n")
            entries.append(Entry(base + own + number, base, ("POSS", "PL") if number else ("POSS",)))
    priors = Priors(link=1, lead=1)
    chain, everything = chain_of(entries, priors), np.arange(len(entries))
    for _ in range(3):
        chain.sweep(everything)
    uses = [
        (number, unit, ("".join(s for _, s in pieces[:at]), string, "".join(s for _, s in pieces[at + 1 :])))
        for number, pieces in chain.pieces(everything).items()
        for at, (unit, string) in enumerate(pieces)
        if at > stem_of(pieces)
    ]
    assert len({use[1] for _, _, use in uses}) > 3
    for number, unit, use in uses[::7]:
        start, end = len(use[0]), len(use[0] + use[1])
        found = morph_weight(*chain.arrays(), number, chain.numbers[unit], 1, start, end) / weights.SCALE ** (
            end - start
        )
        expected = slow_weight(priors, [other for _, owner, other in uses if owner == unit], use)
        assert found / chain.text["bias"][chain.words["start"][number] + start] == pytest.approx(
            expected, rel=1e-5
        )


def test_the_lattice_agrees_with_enumeration(held_out):
    chain, number = held_out
    expected, found = enumerated(chain, number), np.zeros((1, CANDIDATES), CANDIDATE)
    lattice.decode(*chain.arrays(), np.array([number]), 1.0, found, np.zeros(1))
    shares = {
        tuple(c["path"]["ends"][: c["path"]["size"]].tolist()): c["share"] for c in found[0] if c["share"]
    }
    assert sum(shares.values()) > 0.5
    assert shares == pytest.approx({ends: expected[ends] for ends in shares}, rel=1e-6)
    # Candidates are drawn and not listed, so among near equals the very best may be missed.
    assert max(shares.values()) > 0.7 * max(expected.values())


def test_paths_are_drawn_in_proportion_to_their_weight(held_out):
    chain, number = held_out
    expected, drawn, path = enumerated(chain, number), Counter(), chain.words["path"]
    for _ in range(2000):
        lattice.sweep(*chain.arrays(), np.array([number]), 1.0)
        drawn[tuple(path["ends"][number, : path["size"][number]].tolist())] += 1
    assert {ends: drawn[ends] / 2000 for ends in expected} == pytest.approx(expected, abs=0.04)


def test_counts_stay_true_to_the_paths_through_sweeps_and_moves():
    def tallies(chain):
        return chain.units.tobytes(), chain.models["grams"].tolist()

    chain, everything = chain_of(list(nouns()), Priors().exploring()), np.arange(len(nouns()))
    chain.sweep(everything)
    before = chain.pieces(everything)
    chain.move(everything, SHIFTS)
    chain.move(everything, REDOS)
    assert chain.pieces(everything) != before
    kept = tallies(chain)
    chain.recount()
    assert tallies(chain) == kept


@given(st.lists(st.integers(0, 11), max_size=80))
def test_the_hash_table_agrees_with_a_set(toggled):
    table, present = np.zeros((16, 2), np.int64), set()
    for number in toggled:
        key, change = counts.key(1, number, 0), -1 if number in present else 1
        assert counts.bump(table, key, change) == change
        present ^= {number}
        assert sorted(table[table[:, 1] == 1, 0]) == sorted(counts.key(1, n, 0) for n in present)
