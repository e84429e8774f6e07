"""UniMorph's `.segmentations` files. Its files of three columns are read as any other table."""

from msgspec.structs import replace

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Entry, Status
from segkit.core.features import atoms
from segkit.core.sources import Dataset, Role
from segkit.formats.collect import Collector
from segkit.formats.options import Reading, Shape
from segkit.formats.table import sheets
from segkit.formats.table.proposal import Arrangement
from segkit.formats.table.words import WordTable
from segkit.formats.work import Shown


def read(data: bytes, reading: Reading) -> Dataset:
    reading.options = replace(reading.options, delimiter="\t")
    sheet = sheets.load(data, reading)
    roles = [
        Role.LEMMA,
        Role.WORD,
        Role.FEATURES,
        Role.SEGMENTATION,
        Role.STATUS,
        *[Role.IGNORE] * sheet.width,
    ]
    arranged = Arrangement(None, 0, Shape.FORMS, list(roles[: sheet.width]), roles[: sheet.width])
    return WordTable(sheet, arranged, Collector(reading, "unimorph")).dataset()


def fits(word: str) -> bool:
    return "|" not in word


def write(shown: Shown) -> bytes:
    """Lemma, form, features and morphs. A fifth column gives the status if there are guesses to mark."""
    guesses = any(result.status is not Status.APPROVED for result in shown.results)
    lines = [
        [
            entry.lemma,
            entry.word,
            _features(entry, analysis),
            "|".join(analysis.pieces),
            *[result.status] * guesses,
        ]
        for result in shown.results
        if fits((entry := result.entry).word)
        for analysis in result.analyses
        if not analysis.unaligned
    ]
    return "".join("\t".join(line) + "\n" for line in lines).encode()


def _features(entry: Entry, analysis: Analysis) -> str:
    """The entry's own tags, each with the first morph whose gloss has it, or else with the stem."""
    morphs = [morph for morph, (start, end) in leipzig.layout(analysis) if start < end]
    stem = next((at for at, morph in enumerate(morphs) if morph.kind is Kind.STEM), 0)
    marked = [set(atoms(Entry("", features=(morph.gloss,)))) for morph in morphs]
    groups: list[list[str]] = [[] for _ in morphs]
    for tag in entry.features or ():
        own = set(atoms(Entry("", features=(tag,))))
        groups[next((at for at, has in enumerate(marked) if own and own <= has), stem)].append(tag)
    return "|".join(map(";".join, groups)) if entry.features else ""
