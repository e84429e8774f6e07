"""Morfessor, the adaptor grammar, the tagger and auto, on words without features."""

import subprocess
import sys
import threading
import zlib
from functools import cache
from itertools import combinations

import msgspec
import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from segkit import models
from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.entries import Entry, How
from segkit.core.errors import Cancelled, SegkitError
from segkit.core.progress import SILENT, Monitor
from segkit.grammar.knowledge import Knowledge
from segkit.models.adaptor import voters
from segkit.models.adaptor.layout import CHANNELS, CUT, PREFIX, SUFFIX
from segkit.models.morfessor import lexicon
from segkit.models.shared import tasks
from segkit.models.shared.spelling import Spelling
from segkit.models.tagger import panel
from segkit.models.tagger.learner import Learner, Votes, log_odds
from tests.words import STEMS, approval, toy_rows

GOLD = {word: form.split("-") for _, word, _, form in toy_rows()}
WORDS = [Entry(word) for word in GOLD]
FEATURED = [Entry(word, lemma, tuple(tags.split(";"))) for lemma, word, tags, _ in toy_rows()]
MEMO = {}


def fitted(name, entries=WORDS, knowledge=Knowledge(), **options):  # noqa: B008
    return models.create(name, **options).fit(entries, knowledge, memo=MEMO)


def best(model, word, **fields):
    return model.segment([Entry(word, **fields)])[0].analysis


def approving(*forms, how=How.USEFUL):
    decisions = [approval(*form.split(), how=how) for form in forms]
    decided = {decision.analyses[0].word: decision for decision in decisions}
    return [replace(entry, decision=decided.get(entry.word)) for entry in WORDS]


@cache
def usual(name):
    return fitted(name).segment(WORDS)


@pytest.fixture
def no_sampling(monkeypatch):
    usual("auto")
    monkeypatch.setattr(voters, "_sample", None)
    monkeypatch.setattr(lexicon, "_train", None)


@pytest.mark.parametrize("name", ["morfessor", "adaptor", "auto"])
def test_morphs_come_labelled_and_alternatives_differ(name):
    analysis = best(fitted(name), "Zumbelartun", meaning="drum")
    assert analysis.pieces == ["Zumbe", "lar", "tun"]
    assert [(m.kind, m.gloss) for m in analysis.morphs] == [("stem", "drum"), ("suffix", ""), ("suffix", "")]
    for suggestion in usual(name):
        cuts = [each.cuts for each in (suggestion.analysis, *suggestion.alternatives)]
        assert len(set(cuts)) == len(cuts) <= 5


def test_prefixes_are_told_from_stems():
    words = [Entry(a + b + stem) for a in ("ni", "u", "wa") for b in ("li", "ta") for stem in STEMS]
    analysis = best(fitted("auto", words), "walizumbe")
    assert (analysis.pieces[-1], analysis.morphs[-1].kind, analysis.morphs[0].kind) == (
        "zumbe",
        "stem",
        "prefix",
    )


@pytest.mark.parametrize("name", ["adaptor", "auto"])
def test_a_new_word_is_cut_the_same_alone_in_company_and_after_a_restart(name):
    memo, new = {}, [Entry("gomilarde"), Entry("ʘuʘitun"), Entry("besaks")]
    first = models.create(name).fit(WORDS, memo=memo).segment(new)
    assert [s.analysis.pieces[-1] for s in first] == ["de", "tun", "ks"]
    restarted = models.create(name).fit(WORDS, memo=memo)
    assert [restarted.segment([entry])[0] for entry in reversed(new)] == first[::-1]


@pytest.mark.parametrize("name", ["adaptor", "auto"])
def test_neither_previews_nor_cores_change_the_result(name, monkeypatch):
    expected, previews, progress = usual(name), [], []
    monkeypatch.setattr(tasks.os, "cpu_count", lambda: 1)
    monkeypatch.setattr(tasks, "_POLL_SECONDS", 0.002)
    model = models.create(name)
    asked = [*WORDS, Entry("gomilar")]
    monitor = Monitor(lambda done, _: progress.append(done), lambda: previews.append(model.segment(asked)))
    assert model.fit(WORDS, monitor=monitor).segment(WORDS) == expected
    assert previews and all(len(preview) == len(asked) for preview in previews)
    assert progress == sorted(progress) and progress[-1] > 0.95


def test_cancelling_leaves_nothing_running():
    def report(done, message):
        if psutil.Process().children() != children:
            raise Cancelled

    children, memo = psutil.Process().children(), {}
    words = [Entry(a + b + word) for a in STEMS for b in STEMS for word in list(GOLD)[:10]]
    with pytest.raises(Cancelled):
        models.create("auto").fit(words, monitor=Monitor(report), memo=memo)
    assert psutil.Process().children() == children and not memo
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("segkit-fit")]


@pytest.mark.parametrize("name", ["morfessor", "adaptor", "tagger"])
def test_the_models_reuse_what_auto_sampled(name, no_sampling):
    assert best(fitted(name), "tomularde").pieces == GOLD["tomularde"]


@pytest.mark.parametrize(
    "foreign", [b"", [[9, 9]] * 80, [[1]], [b"\xff" * 1220, [[]] * 4], [b"\1", []], "x" * 10**6]
)
def test_a_memo_that_does_not_fit_the_words_is_passed_over(foreign):
    for name in ("morfessor", "adaptor"):
        expected = usual(name)
        memo = dict.fromkeys(MEMO, zlib.compress(msgspec.msgpack.encode(foreign)))
        assert models.create(name).fit(WORDS, memo=memo).segment(WORDS) == expected


def test_corrections_carry_over_without_new_sampling_and_can_be_taken_back(no_sampling):
    model = fitted("auto")
    model.relearn(approving("kapi-t-un", "sela-lar-t-un"))
    assert best(model, "tomutun").pieces == ["tomu", "t", "un"]
    assert "2 approved words" in model.evidence().description
    assert model.segment(WORDS) == fitted("auto", approving("kapi-t-un", "sela-lar-t-un")).segment(WORDS)
    assert model.relearn(WORDS).segment(WORDS) == usual("auto")


@pytest.mark.parametrize("name", ["morfessor", "adaptor", "auto"])
def test_a_gloss_recurs_with_its_morph(name):
    knowledge = Knowledge(affixes=(Affix("tun", Kind.SUFFIX, "ABL"),))
    model = fitted(name, approving("kapi-lar door-PL", "tomu=de tree=LOC"), knowledge)
    assert [m.gloss for m in best(model, "tomulartun").morphs] == ["tree", "PL", "ABL"]
    assert [m.gloss for m in best(model, "selade", meaning="salt").morphs] == ["salt", "LOC"]


def test_a_confidence_falls_with_the_doubt_about_a_gloss():
    def confidence(*glosses):
        lines = [f"{stem}-lar {stem}-{gloss}" for stem, gloss in zip(("kapi", "tomu"), glosses, strict=True)]
        return fitted("auto", approving(*lines)).segment([Entry("selalar", meaning="salt")])[0].confidence

    assert confidence("PL", "3PL") < 0.5 * confidence("PL", "PL")


def test_a_rejected_affix_gives_way_to_the_next_best_analysis():
    model = fitted("auto", knowledge=Knowledge(rejected=(Affix("lar", Kind.SUFFIX),)))
    assert not any("lar" in suggestion.analysis.pieces for suggestion in model.segment(WORDS))
    assert best(model, "kapitun").pieces == ["kapi", "tun"]


def test_an_affix_rejected_with_one_gloss_returns_once_it_is_approved_with_another():
    model = fitted("auto", knowledge=Knowledge(rejected=(Affix("de", Kind.SUFFIX, "LOC"),)))
    assert "de" not in best(model, "selade").pieces
    assert best(model.relearn(approving("tomu-de tree-PST")), "selade").morphs[-1].gloss == "PST"


def test_a_meaning_glosses_a_stem_elsewhere_only_for_want_of_better():
    entries = [replace(e, meaning="doors") if e.approved else e for e in approving("kapi-lar doors-PL")]
    model = fitted("auto", entries)
    assert best(model, "kapide").morphs[0].gloss == "doors"
    assert best(model, "kapide", meaning="at the door").morphs[0].gloss == "at the door"


def test_a_seed_is_found_in_words_where_it_is_rare():
    words, seed = [*WORDS, Entry("mexaqij")], Knowledge(affixes=(Affix("qij", Kind.SUFFIX),))
    assert best(fitted("adaptor", words, seed), "mexaqij").pieces == ["mexa", "qij"]
    assert best(fitted("adaptor", words, seed, use_known_affixes=False), "mexaqij").pieces == ["mexaqij"]


def test_the_cascade_passes_on_the_commonest_affixes_and_suffixes_win_ties():
    words, sample = ["nixta", "nixta", "uxpo"], np.zeros((14, CHANNELS))
    sample[[0, 2, 3, 5, 7, 8, 10, 11, 12], CUT] = 1
    sample[[0, 1, 5, 6, 10], PREFIX] = sample[[3, 4, 8, 9, 12, 13], SUFFIX] = 1
    assert voters.commonest_affixes(words, sample, 3) == (["ni"], ["ta", "po"])


def test_lims_is_one_sample_of_a_cascade_and_yields_to_settings():
    model = fitted("adaptor", preset="LIMS", sweeps=60)
    evidence = model.evidence()
    assert "PrStSu+SM, cascaded from PrStSu2b+Co+SM, as in the last sample" in evidence.description
    assert [trace.points[-1][0] for trace in evidence.traces] == [60]
    assert best(model, "kapitun").pieces[-1] == "tun"
    with pytest.raises(SegkitError, match="cannot begin a cascade"):
        models.create("adaptor", cascade=True, first_grammar="Morph+SM")


def test_a_long_list_is_sampled_in_part_and_the_rest_parsed(monkeypatch):
    types = Spelling(GOLD).types
    budget = sum(map(voters.sweep_seconds, types)) * 0.7
    monkeypatch.setattr(panel, "_BUDGET", budget)
    assert 40 < len(voters.sampled(types, budget)) < 70
    found = models.create("auto").fit(WORDS).segment(WORDS)
    assert sum(s.analysis.pieces == GOLD[s.analysis.word] for s in found) >= 72


def test_one_project_may_hold_both_kinds_of_word():
    bare = [Entry("gomilar"), Entry("gomitun")]
    model = fitted("auto", [*FEATURED, *bare])
    found = model.segment([bare[0], FEATURED[5], bare[1]])
    assert [s.analysis.pieces for s in found] == [["gomi", "lar"], GOLD[FEATURED[5].word], ["gomi", "tun"]]
    evidence = model.evidence()
    assert evidence.tags and evidence.traces
    assert "aligner" in evidence.description and "vote" in evidence.description


def test_auto_cuts_a_kind_of_word_that_training_lacked():
    assert best(fitted("auto", FEATURED), "kapilarde").pieces == GOLD["kapilarde"]
    assert best(fitted("auto"), "kapilarde", features=("PL", "LOC")).pieces == GOLD["kapilarde"]


def test_importing_the_models_loads_no_numba():
    code = (
        "import sys, segkit.models.auto, segkit.models.adaptor, segkit.models.morfessor; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "numba" not in loaded.split()


@settings(max_examples=5)
@given(
    st.lists(st.text("aA^$#- \u0301字", min_size=1, max_size=6) | st.just("ab" * 100), min_size=1, max_size=3)
)
def test_any_words_give_a_result(words):
    entries = [Entry(word, decision=approval(word) if word == "ab" * 100 else None) for word in words]
    found = models.create("auto").fit(entries).segment([*entries, Entry("q" * 200)])
    assert [suggestion.analysis.word for suggestion in found] == [*words, "q" * 200]


@given(st.lists(st.floats(0, 1), min_size=2, max_size=7))
def test_an_untaught_tagger_gives_back_the_vote(shares):
    word, cut = "\1" * len(shares), np.array(shares)
    learner = Learner([word], "a", lambda *_: Votes(cut, cut[:, None], np.linspace(0, 1, len(cut))))
    readings, chance = learner.read([word], SILENT)[word]
    odds, places = np.exp(0.8 * log_odds(cut)), range(1, len(word))
    weights = {cuts: odds[list(cuts)].prod() for n in range(len(word)) for cuts in combinations(places, n)}
    ranked = sorted(weights.values(), reverse=True)
    assert [weights[cuts] for cuts, _ in readings] == pytest.approx(ranked[: len(readings)], rel=1e-4)
    assert chance == pytest.approx(ranked[0] / sum(ranked), rel=1e-4)
