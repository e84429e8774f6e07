"""Whatever a file holds, the answer is entries or one plain message."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segkit import formats
from segkit.core import limits
from segkit.core.errors import SegkitError
from segkit.core.sources import Role
from segkit.formats import Shape, WriteOptions
from segkit.formats.files import zipped
from tests.formats.files import (
    CLDF,
    DIVIDED,
    ELAN,
    FLEXTEXT,
    FORMS,
    GRIDS,
    LEXEMES,
    LIFT,
    SFM,
    TOOLBOX,
    examine,
    guessed,
    read,
    words,
    workbook,
)

GOOD = {
    "a.flextext": FLEXTEXT,
    "a.lift": LIFT,
    "a.eaf": ELAN,
    "toolbox.txt": TOOLBOX,
    "a.sfm": SFM,
    "forms.csv": FORMS,
    "lexemes.csv": LEXEMES,
    "grids.csv": GRIDS,
    "divided.csv": DIVIDED,
    "cldf.csv": CLDF.replace(",B,", ",A,"),
    "text.txt": "Ev, ev! Dedi ki su yok.\n",
    "annotations.txt": "evler ev ler, evle r\nsu su\n",
    "affixes.txt": "###PREFIXES###\nni\n###SUFFIXES###\nler\n",
    "export.csv": formats.write(guessed(read(GRIDS)), "csv").decode(),
    "export.flextext": formats.write(guessed(read(DIVIDED)), "flextext").decode(),
}
SPLINTERS = [
    *',;\t\n "-=~<>|/\\[]()?.∅\0\u0301',
    "",
    "1",
    "word",
    "\\mb ",
    "\\tx ",
    "SG",
    " + ",
    " / ",
    "\n\n",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(SPLINTERS)), min_size=1, max_size=5
)


def damaged(data, edits):
    for where, length, splinter in edits:
        at = int(where * len(data))
        data = data[:at] + splinter.encode() + data[at + length :]
    return data


def check(reading):
    """What was read can also be written."""
    if reading.error:
        assert str(reading.error).startswith(reading.name)
        return
    dataset = reading.dataset
    assert {o.entry for o in dataset.source.occurrences} == {entry.id for entry in dataset.entries}
    assert all(entry.word for entry in dataset.entries)
    for format in ("csv", "flex", "gb4e") if dataset.entries else ():
        assert formats.write(
            guessed(dataset), format, WriteOptions(guesses=True, writing_system="tr", gloss_language="en")
        )


@pytest.mark.parametrize("name", GOOD)
@given(edits=EDITS)
def test_damaged_text(name, edits):
    check(examine(damaged(GOOD[name].encode(), edits), name))


BOOK = workbook(Sheet=[line.split(",") for line in GRIDS.split("\n")], merged=["A2:A3"])


@given(edits=EDITS, inside=st.booleans())
def test_a_damaged_workbook(edits, inside):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    check(
        examine(
            zipped(parts | {sheet: damaged(parts[sheet], edits)}) if inside else damaged(BOOK, edits),
            "a.xlsx",
        )
    )


CELLS = [
    "",
    "",
    "ev",
    "ev-ler",
    "evler",
    "SG",
    "PL",
    "1",
    "word",
    "lemma",
    "gloss",
    "segmentation",
    "x-PL",
    "-",
    "a b c",
    "-a",
    "<a>",
]


@settings(max_examples=300)
@given(
    rows=st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=6),
    shape=st.none() | st.sampled_from(Shape),
    header=st.none() | st.integers(0, 3),
    columns=st.dictionaries(st.sampled_from("ABC"), st.sampled_from(Role), max_size=2),
    divided=st.none() | st.booleans(),
)
def test_any_table_with_any_choices(rows, **choices):
    check(examine("\n".join(map(",".join, rows)), **choices))


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.csv", "empty"),
        (b"word,lemma\n", "a.csv", "no words"),
        (b"%PDF-1.7\n", "a.pdf", "PDF"),
        (BOOK[:900], "a.xlsx", "damaged"),
        (b"not a workbook", "a.xlsx", "damaged"),
        (b"\x80\x04\x95\x10\0\0\0\0\0\0\0\x8c\x03", "model.bin", "not text"),
        (zipped({"word/document.xml": b""}), "a.docx", "text document"),
        (b'word,lemma\n"ev,ev\nsu,su\n', "a.csv", "row 2 has an unclosed quotation mark"),
        (FLEXTEXT[:300].encode(), "a.flextext", "XML is damaged"),
        (b"<html><body>ev</body></html>", "a.txt", "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(data, name, cause):
    with pytest.raises(SegkitError, match=cause):
        read(data, name)


@pytest.mark.parametrize("definition", ['"secret"', 'SYSTEM "{file}"'])
def test_entities_are_not_expanded(definition, tmp_path):
    (tmp_path / "private").write_text("secret", encoding="utf-8")
    doctype = (
        f"<!DOCTYPE lift [<!ENTITY e {definition.format(file=(tmp_path / 'private').as_uri())}>]>\n<lift"
    )
    with pytest.raises(SegkitError, match="entities"):
        read(LIFT.replace("<lift", doctype).replace(">ev<", ">&e;<"), "a.lift")


@pytest.mark.parametrize(
    ("limit", "data"),
    [("MAX_FILE_BYTES", FORMS), ("MAX_ENTRIES", FORMS), ("MAX_UNPACKED_BYTES", BOOK)],
    ids=["size", "entries", "unpacked"],
)
def test_a_file_past_a_limit_is_refused(limit, data, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(SegkitError, match="limit"):
        read(data)


def test_one_overlong_word_or_bundle_does_not_stop_the_file():
    dataset = read(f"word,features\n{'a' * 201},SG\nev,{';'.join(f'F{n}' for n in range(31))}\nsu,SG\n")
    assert words(dataset) == ["a" * 201, "su"]
    assert [(problem.line, problem.kept) for problem in dataset.source.problems] == [(2, True), (3, False)]
