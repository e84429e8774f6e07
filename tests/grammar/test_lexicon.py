"""Underlying forms, and the costs by which they are chosen."""

from itertools import product
from math import exp, log

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from segkit.cli.segment import segment
from segkit.core import leipzig
from segkit.core.entries import Decision, Entry, Result, Status, Suggestion
from segkit.grammar.alternations import columns
from segkit.grammar.inventory import Inventory
from segkit.grammar.lexicon import Lexicon, Origin
from segkit.grammar.sounds import BEFORE, EDGE, Condition, Sites, choosing


def results(*paradigms, tags=("SG", "PL")):
    found = []
    for number, paradigm in enumerate(paradigms):
        for line, tag in zip(paradigm.split(), tags, strict=True):
            entry = Entry(line.replace("-", ""), f"l{number}", (tag,))
            analysis = leipzig.parse(entry.word, line, entry.lemma + f"-{tag}" * ("-" in line), entry.lemma)
            found.append(Result(entry, Suggestion(analysis)))
    return found


def forms(found):
    lexicon = Lexicon(Inventory.of(found))
    return ["-".join(lexicon.underlying(result.entry, result.analysis)) for result in found]


def test_the_underlying_letter_is_the_one_that_cannot_be_predicted():
    devoicing = results("mut mud-i", "lat lad-i", "sot sod-i", "nit nit-i", "ket ket-i", "fut fut-i")
    assert forms(devoicing)[::2] == ["mud", "lad", "sod", "nit", "ket", "fut"]
    voicing = results("mut mud-i", "lat lad-i", "sot sod-i", "nid nid-i", "ked ked-i", "fud fud-i")
    assert forms(voicing)[::2] == ["mut", "lat", "sot", "nid", "ked", "fud"]


def test_a_letter_that_cannot_be_predicted_is_dropped_and_not_inserted():
    found = results("ma mak-i", "lo los-i", "su sun-i", "ne nek-i", "ko kos-i", "fa fa-i", "to to-i")
    assert forms(found)[::2] == ["mak", "los", "sun", "nek", "kos", "fa", "to"]


def test_related_shapes_share_a_form_and_suppletive_ones_do_not():
    found = results("mal mal-dar", "sel sel-der", "kan kan-dar", "go wint-dar", "nis nis-ugo")
    assert forms(found)[1::2] == ["mal-dar", "sel-dar", "kan-dar", "wint-dar", "nis-ugo"]
    assert forms(found)[6] == "go"


def test_the_users_underlying_form_holds_for_the_morphemes_other_shapes():
    found = results("mal mal-dar", "sel sel-der")
    stem, plural = found[1].analysis.morphs
    own = replace(found[1].analysis, morphs=(stem, replace(plural, underlying="dAr")))
    found[1] = Result(replace(found[1].entry, decision=Decision(Status.APPROVED, (own,))))
    assert forms(found)[1::2] == ["mal-dAr", "sel-dAr"]


def test_tone_is_that_of_the_plainest_form_and_a_reduced_vowel_is_restored():
    assert forms(results("bál-a bal-ína", "gul-a gúl-ina"))[::2] == ["bál-a", "gul-a"]
    assert forms(results("dóm-a dəm-í", "pəl-á pél-i"))[0][:3] == "dom"


def test_the_lexicon_lists_its_morphemes_and_their_sound_changes():
    found = results("mut mud-i", "lat lad-i", "sot sod-i", "nit nit-i", "ket ket-i", "fut fut-i")
    found[1] = Result(replace(found[1].entry, decision=Decision(Status.APPROVED, (found[1].analysis,))))
    lexicon = Lexicon(Inventory.of(found))
    plural, first, second, *_ = lexicon.morphemes()
    assert (plural.written, plural.sense.gloss, plural.origin) == ("-i", "PL", Origin.APPROVED)
    assert (first.form, [(each.form, words) for each, words in first.shapes]) == (
        "mud",
        [("mud", 1), ("mut", 1)],
    )
    assert (second.form, second.origin) == ("lad", Origin.GUESSED)
    assert [(*change[:2], change.affected) for change in lexicon.changes.rules] == [("d", "t", 3)]
    assert lexicon.order("").slots["PL"] == 1


def test_the_command_prints_a_form_for_each_gloss(tmp_path):
    rows = results("mut mud-i", "lat lad-i", "nit nit-i", "ket ket-i", "fun fun-i", "sol sol-i", "rem rem-i")
    text = "".join(f"{r.entry.lemma}\t{r.entry.word}\tN;{r.entry.features[0]}\n" for r in rows)
    (file := tmp_path / "words.tsv").write_text("lemma\tword\tfeatures\n" + text, encoding="utf-8")
    printed = CliRunner().invoke(segment, [str(file), "--underlying"]).stdout.splitlines()
    assert [line.split("\t")[-1] for line in printed[:3]] == ["underlying", "mud", "mud-i"]


@settings(derandomize=True)
@given(st.lists(st.text("aetd", max_size=5), min_size=1, max_size=4))
def test_columns_spell_each_shape(shapes):
    found = columns(tuple(map(tuple, shapes)))
    assert ["".join(column[at] for column in found) for at in range(len(shapes))] == shapes


def slowly(outcomes):
    """The cost of each outcome in turn, given those before it, six times over."""
    return 6 * sum(-log((outcomes[:at].count(each) + 0.1) / (at + 0.2)) for at, each in enumerate(outcomes))


def test_choosing_sites_is_a_distribution_and_agrees_with_a_slow_version():
    every = list(product([0, 1], repeat=6))
    assert [choosing(sum(each), 6) for each in every] == pytest.approx(list(map(slowly, every)))
    assert sum(exp(-choosing(sum(each), 6) / 6) for each in every) == pytest.approx(1)


def test_a_change_that_recurs_in_one_context_is_stated_and_cheaper():
    words = [tuple(a + b) for a in ("ut", "at", "ot", "et") for b in ("mut", "lat", "sit")]
    sites = Sites(words, [()] * len(words))
    final = sum(sites.gap(number, 4) << 1 for number in range(len(words)))
    account = sites.account(final, sites.letters["t"], 0)
    assert account.contexts == ((Condition(BEFORE, EDGE),),)
    assert account.cost == pytest.approx(log(16) + slowly((1,) * 12) + slowly((0,) * 12))
