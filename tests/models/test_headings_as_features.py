from segkit import models
from segkit.core import leipzig
from segkit.core.entries import Entry
from tests.words import STEMS

ENDINGS = {(): "", ("abs.pl",): "dul", ("obl.sg",): "shi", ("obl.pl",): "wak"}


def test_a_dotted_heading_beside_a_bare_headword_can_be_one_morph():
    entries = [Entry(stem + ending, stem, tags) for stem in STEMS for tags, ending in ENDINGS.items()]
    found = models.create("aligner").fit(entries).segment(entries[:4])
    assert [leipzig.lines(suggestion.analysis) for suggestion in found] == [
        ("kapi", "kapi"),
        ("kapi-dul", "kapi-abs.pl"),
        ("kapi-shi", "kapi-obl.sg"),
        ("kapi-wak", "kapi-obl.pl"),
    ]
