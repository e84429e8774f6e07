"""The formats that are read. A new one is a module with a `read` function, and a line in `READERS`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from segkit.core import limits
from segkit.core.errors import SegkitError
from segkit.core.sources import Dataset
from segkit.formats import elan, flextext, lift, morfessor, morphagram, text, toolbox, unimorph
from segkit.formats.files import decode, open_archive
from segkit.formats.options import NO_PAST, PROPOSED, Past, Reading, ReadOptions
from segkit.formats.table import headings, sheets, tables


class Reader(NamedTuple):
    title: str
    read: Callable[[bytes, Reading], Dataset]


READERS = {
    "table": Reader("A table or word list", tables.read),
    "text": Reader("Running text", text.read),
    "flextext": Reader("FLEx texts", flextext.read),
    "lift": Reader("A LIFT lexicon", lift.read),
    "toolbox": Reader("Toolbox texts or lexicon", toolbox.read),
    "elan": Reader("ELAN annotations", elan.read),
    "morfessor": Reader("A Morfessor list or annotations", morfessor.read),
    "unimorph": Reader("UniMorph segmentations", unimorph.read),
    "morphagram": Reader("A MorphAGram list of affixes", morphagram.read),
}
_XML_ROOTS = {"document": "flextext", "lift": "lift", "ANNOTATION_DOCUMENT": "elan"}
_FOREIGN = {
    b"%PDF": "a PDF",
    b"{\\rtf": "a word processor's document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"SQLite format": "a database, or a project whose name does not end in .segkit",
    b"\x1f\x8b": "compressed",
}


def read(file: str | Path, options: ReadOptions = PROPOSED) -> Dataset:
    """Read any supported file."""
    return read_bytes(contents(file), Path(file).name, options)


def contents(file: str | Path) -> bytes:
    """A file's bytes, or enough of them to tell that it is too large."""
    with Path(file).open("rb") as opened:
        return opened.read(limits.MAX_FILE_BYTES + 1)


def read_bytes(data: bytes, name: str, options: ReadOptions = PROPOSED) -> Dataset:
    """Like `read`, for a file that is already in memory."""
    return examine(data, name, options).result()


def examine(data: bytes, name: str, options: ReadOptions = PROPOSED, past: Past = NO_PAST) -> Reading:
    """Read as far as possible, and return the choices that were made, with the dataset or the error."""
    reading = Reading(name, options, past)
    for source in past.sources:
        if same_name(source.name, name):
            reading.follow(source)
    try:
        if len(data) > limits.MAX_FILE_BYTES:
            raise reading.fault(f"it is larger than the limit of {limits.MAX_FILE_BYTES >> 20} MB.")
        if not data.strip(b" \t\r\n\xef\xbb\xbf"):
            raise reading.fault("it is empty.")
        if kind := next((kind for start, kind in _FOREIGN.items() if data.startswith(start)), None):
            raise reading.fault(
                f"it is {kind}. segkit reads spreadsheets, plain text, FLEx, Toolbox and ELAN files."
            )
        data, found = _unpacked(data, reading)
        reading.dataset = READERS[found or _text_format(data, reading)].read(data, reading)
    except SegkitError as error:
        reading.error = error
    return reading


def same_name(earlier: str, later: str) -> bool:
    """Whether one file is named as a version of the other.

    >>> [same_name("Nouns.csv", name) for name in ["nouns (2).csv", "Nouns v3.xlsx", "Nounstems.csv"]]
    [True, True, False]
    """
    short, long = sorted((Path(name).stem.casefold() for name in (earlier, later)), key=len)
    return long.startswith(short) and not long[len(short) : len(short) + 1].isalpha()


def _unpacked(data: bytes, reading: Reading) -> tuple[bytes, str | None]:
    """The file, or the FLEx file in an archive, and its format if it is not text."""
    if data.startswith(b"PK\3\4") and reading.name.lower().endswith(".zip"):
        archive = open_archive(data, reading)
        for suffix in (".flextext", ".lift"):
            names = {
                name: name for name in archive.namelist() if name.endswith(suffix) and "__MACOSX" not in name
            }
            if names:
                name = reading.pick("sheet", "Which file is read?", names, min(names), sure=len(names) == 1)
                return archive.read(name), suffix[1:]
    return data, "table" if data.startswith((b"PK\3\4", sheets.OLD_EXCEL)) else None


def _text_format(data: bytes, reading: Reading) -> str:
    start = data[:4000].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    root = re.match(r"(?:<\?.*?\?>|<!.*?>|\s)*+<([\w:]+)[\s>]|.*?<!DOCTYPE (\w+)", start, re.DOTALL)
    if root and (found := _XML_ROOTS.get(root[1] or root[2])):
        return found
    if start.lower().startswith(("<?xml", "<!doctype", "<html")):
        raise reading.fault("it is XML or a web page, and not a FLEx text, a LIFT lexicon or an ELAN file.")
    if reading.name.lower().endswith((".xlsx", ".ods", ".flextext", ".lift", ".eaf")):
        raise reading.fault("it is damaged, or not the kind of file that its name says.")
    if reading.name.lower().endswith(".segmentations"):
        return "unimorph"
    lines = sheets.sample(decode(data, reading))
    if lines and lines[0].strip() in morphagram.SECTIONS:
        return "morphagram"
    sizes = [len(line.split()) for line in lines]
    sure, proposal = True, "table"
    if sum(bool(re.match(r"\\\w+(\s|$)", line)) for line in lines[:50]) >= max(1, len(lines[:50]) / 5):
        proposal = "toolbox"
    elif not reading.name.lower().endswith(".csv") and morfessor.recognises(lines):
        proposal = "morfessor"
    elif _is_prose(lines, reading.name):
        punctuated = any(re.search(r"\w[.,!?。؟।](\s|$)", line) for line in lines)
        sure = punctuated or sum(sizes) >= 4 * len(sizes) or len(sizes) == 1
        proposal = "text" if sure else "table"
    answers = {name: READERS[name].title for name in ("table", "text", "toolbox", "morfessor")}
    return reading.pick("format", "What kind of file is it?", answers, proposal, sure)


def _is_prose(lines: list[str], name: str) -> bool:
    if name.lower().endswith((".csv", ".tsv")) or not lines or headings.role(lines[0]):
        return False
    delimiter = sheets.delimiter_of(lines, name)
    if delimiter in ("\t", " "):
        return False
    # Commas that happen to come evenly make no table of sentences.
    ended = sum(line.rstrip().endswith(tuple(".!?。؟।”»")) for line in lines) > len(lines) / 2
    if delimiter:
        phrases = sum(" " in line.partition(delimiter)[0].strip() for line in lines) > 0.8 * len(lines)
        return ended or phrases or (len(lines) == 1 and " " in lines[0])
    return ended or sum(" " in line.strip() for line in lines) > len(lines) / 2
