"""The sampler against the mathematics."""

from collections import Counter
from math import exp, lgamma, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segkit.models.adaptor import chain as chains
from segkit.models.adaptor import hyper, kernels
from segkit.models.adaptor.chain import Chain, Prepared
from segkit.models.adaptor.grammar import GRAMMARS, grammar_text, read_grammar
from segkit.models.adaptor.layout import CACHE, CHANNELS, CUT, NODE, RULE, TABLE
from segkit.models.adaptor.network import Network
from segkit.models.shared.spelling import Spelling, by_word, pieces
from tests.models.exact import Enumeration

NESTED = "Word = [Morph]+\n[Morph] = [Sub]+\n[Sub] = Char+\nmorph: Morph"
RECURSIVE = """
Word = [Stem] | Word [Ending]
[Stem] = Letters
[Ending] = "b" | "ab" | Char
Letters = Char | Char Letters
stem: Stem
suffix: Ending
"""
ADAPTED_WORD = "[Word] = [Stem] Ending+?\n[Stem] = Char Char?\nEnding = Char\nstem: Stem\nsuffix: Ending+"
word_lists = st.lists(st.text("abc", min_size=1, max_size=9), min_size=1, max_size=12)
grammar_texts = st.sampled_from([*map(grammar_text, GRAMMARS), NESTED, RECURSIVE, ADAPTED_WORD])


def start(text, words, seed=0):
    spelling = Spelling(words)
    network = Network(read_grammar(text).coded(spelling.code), len(spelling.alphabet))
    return Chain(Prepared(network, [spelling.code(word) for word in words]), np.random.SeedSequence(seed))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NESTED, ["aab", "ab"]),
        (NESTED, ["aa", "aa", "aa"]),  # Shared tables, whose labels change only by being resampled.
        (NESTED, ["aaa"]),  # Tables that one word opens and then joins.
        (RECURSIVE, ["aab", "ab", "bb"]),
        (ADAPTED_WORD, ["aba", "aba", "ab"]),
    ],
    ids=["nested", "shared labels", "repeats in a word", "recursive", "adapted word"],
)
def test_frequencies_match_the_exact_posterior(text, words):
    discount, strength, sweeps = 0.3, 2.0, 40_000
    spelling, grammar = Spelling(words), read_grammar(text)
    coded, alphabet = [spelling.code(w) for w in words], [chr(i) for i in range(len(spelling.alphabet) + 1)]
    exact = Enumeration(grammar.coded(spelling.code), alphabet, discount, strength).posterior(coded)

    chain = start(text, words)
    network, corpus, nodes = chain.prepared.network, chain.prepared.corpus, chain.arrays.nodes
    caches = sorted(network.caches, key=network.names.__getitem__)
    nodes["discount"][caches], nodes["prior"][caches] = discount, strength
    votes, states = np.zeros((sweeps, len("".join(words)) + len(words), CHANNELS), np.float32), []
    for sample in votes:
        chain.sweep(hyperparameters=False)
        kernels.tally(chain.arrays, corpus, sample)
        states.append((sample.tobytes(), tuple(nodes[["tables", "count"]][caches].tolist())))
    found = Counter()
    for (sample, sizes), count in Counter(states).items():
        marks = chain.prepared.by_letter(corpus, np.frombuffer(sample, np.float32).reshape(-1, CHANNELS))
        cuts = [tuple(np.flatnonzero(row)) for row in by_word(marks[:, CUT], coded)]
        found[tuple(map(tuple, map(pieces, coded, cuts))), sizes] += count / sweeps

    assert found.keys() <= exact.keys()
    distance = sum(abs(found[outcome] - chance) for outcome, chance in exact.items()) / 2
    assert distance < 0.03


@given(grammar_texts, word_lists, st.integers(1, 8), st.randoms(use_true_random=False))
def test_removing_every_parse_empties_every_table(text, words, sweeps, random):
    chain = start(text, words)
    for _ in range(sweeps):
        chain.sweep()
    chain.parse(["\1\0\1"])
    c = chain.arrays
    assert c.nodes["tables"].sum() == np.count_nonzero(c.tables["customers"])
    assert c.tables["all_customers"][c.roots].sum() == c.nodes["count"][c.nodes["kind"] == CACHE].sum()
    for k in random.sample(range(len(words)), len(words)):
        kernels.forget(c, k)
    for counts in (c.tables["customers"], c.nodes["count"], c.nodes["tables"], c.rules["count"], c.roots):
        assert not counts.any()
    assert (c.state["free_items"], c.state["free_tables"]) == (len(c.items) - 1, len(c.tables) - 1)


def test_pausing_changes_nothing(monkeypatch):
    def run():
        chain = start(grammar_text("PrStSu+SM"), ["abcab", "abca", "cab", "bcabca", "ab"])
        return [chain.sweep() for _ in range(20)]

    usual = run()
    monkeypatch.setattr(chains, "_BUDGET", 1)
    assert run() == usual


def test_hyperparameters_follow_their_posterior():
    sizes = [1] * 12 + [2] * 4 + [3, 5, 9, 20]

    def density(a, b):
        opened = sum(log(b + k * a) for k in range(len(sizes)))
        seated = sum(lgamma(n - a) - lgamma(1 - a) for n in sizes) + lgamma(b) - lgamma(b + sum(sizes))
        return exp(opened + seated + hyper.SHAPE * log(b) - b / hyper.SCALE)

    grid = np.array([(a, exp(x)) for a in np.arange(0.005, 1, 0.01) for x in np.arange(-46, 5, 0.2)])
    expected = np.average(grid, axis=0, weights=[density(a, b) for a, b in grid])

    nodes, tables, random = np.zeros(1, NODE), np.zeros(len(sizes), TABLE), np.random.default_rng(0)
    nodes[["kind", "count", "tables", "discount", "prior"]] = (CACHE, sum(sizes), len(sizes), 0.1, 1000)
    tables["customers"], drawn = sizes, []
    for _ in range(6000):
        hyper.resample(nodes, np.zeros(0, RULE), tables, random, hyper.ROUNDS)
        drawn.append(nodes[["discount", "prior"]][0].tolist())
    discount, strength = np.mean(drawn, axis=0)
    assert discount == pytest.approx(expected[0], abs=0.015)
    assert strength == pytest.approx(expected[1], rel=0.15)
