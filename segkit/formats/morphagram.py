"""MorphAGram's lists of known prefixes and suffixes."""

from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.letters import nfc
from segkit.core.sources import Dataset
from segkit.formats.collect import Collector
from segkit.formats.files import decode
from segkit.formats.options import Reading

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
