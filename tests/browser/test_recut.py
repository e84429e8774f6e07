"""How kinds and glosses follow a change of cuts, in the desk's own script."""

from pathlib import Path

import msgspec
import pytest

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.ui import desk
from tests.words import analysis

SCRIPT = Path(desk.__file__).with_name("analysis.js").read_text(encoding="utf-8")
KNOWN = [("li", "prefix", "PST"), ("de", "suffix", "LOC")]


@pytest.mark.parametrize(
    ("before", "cuts", "after"),
    [
        ("ev-lerde house-PL.LOC", [2, 5], "ev-ler-de house-PL-LOC"),
        ("ev-ler-de house-PL-LOC", [2], "ev-lerde house-PL.LOC"),
        ("evler-im house-1SG", [2, 5], "ev-ler-im house-?-1SG"),
        ("ni-lisoma 1SG.SBJ-read", [2, 4], "ni-li-soma 1SG.SBJ-PST-read"),
        ("gel-medim come-NEG.PST.1SG", [3, 5, 7], "gel-me-di-m come-NEG-PST-1SG"),
        ("ev-∅=de house-SG=too", [1], "e-∅=vde house-SG=too"),
        ("s<um>ulat <AV>write", [1, 2], "s<u>mulat <AV>write"),
        ("s<um>ulat <AV>write", [3], "sum-ulat write-?"),
        ("ke-abadi-an N-ever-N", [2, 8], "ke-abadia-n N-ever-N"),
    ],
)
def test_glosses_follow_the_cuts(page, before, cuts, after):
    assert " ".join(leipzig.lines(recut(page, analysis(*before.split()), cuts))) == after


@pytest.mark.parametrize(
    ("form", "gloss", "cuts", "kinds"),
    [
        ("emme -tule", "NEG-come", [1, 5], "prefix suffix stem"),
        ("nili -ni-soma", "PST-1SG-read", [2, 5, 7], "prefix prefix prefix stem"),
    ],
)
def test_an_auxiliary_has_suffixes_unless_the_stem_has_a_prefix(page, form, gloss, cuts, kinds):
    assert [morph.kind for morph in recut(page, analysis(form, gloss), cuts).morphs] == kinds.split()


def recut(page, old, cuts):
    card = {"word": old.word, "lemma": "ev", "features": [], "stops": [len(old.word)], "status": "approved"}
    call = f"([card, old, ...rest]) => {{ {SCRIPT}; return toWire(recut(card, fromWire(old), ...rest)); }}"
    morphs = page.evaluate(call, [card, msgspec.to_builtins(old.morphs), cuts, KNOWN])
    return msgspec.convert([old.word, morphs], Analysis)
