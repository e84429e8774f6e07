"""MorphAGram's lists of known prefixes and suffixes."""

from segkit.analysis import Kind
from segkit.formats.collect import Collector
from segkit.formats.files import decode
from segkit.formats.options import Reading
from segkit.graphemes import nfc
from segkit.knowledge import Affix
from segkit.sources import Dataset

SECTIONS = {"###PREFIXES###": Kind.PREFIX, "###SUFFIXES###": Kind.SUFFIX}


def read(data: bytes, reading: Reading) -> Dataset:
    collector, kind = Collector(reading, "morphagram"), None
    for number, line in enumerate(map(str.strip, decode(data, reading).split("\n")), 1):
        if line in SECTIONS:
            kind = SECTIONS[line]
        elif line and kind:
            collector.add_affixes([Affix(nfc(line), kind)])
            collector.account["lines read as affixes"] += 1
        elif line:
            collector.report(number, "It stands before ###PREFIXES### and ###SUFFIXES###.", line)
    return collector.dataset()
