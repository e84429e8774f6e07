"""Bytes to text, XML or the members of an archive, within the stated limits, and back."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping

from lxml import etree

from segkit.core import limits
from segkit.formats.options import Reading

Element = etree._Element
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)

_CODE_PAGES = {
    "cp1252": "Western European (Windows-1252)",
    "utf-8": "UTF-8 with some damaged letters",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "mac-roman": "Western European (Mac)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def decode(data: bytes, reading: Reading) -> str:
    """The text of a file, with `\\n` for every line end."""
    from bs4.dammit import UnicodeDammit

    guess = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = guess.unicode_markup or ""
    if reading.options.encoding or not (guess.original_encoding or "").startswith("utf"):
        question = "The file is not Unicode. Which encoding shows its letters correctly?"
        encoding = reading.choose("encoding", question, _CODE_PAGES, "cp1252", sure=False)
        try:
            text = data.decode(encoding, "replace" if reading.options.encoding else "strict").removeprefix(
                "\ufeff"
            )
            text.encode()
        except LookupError:
            raise reading.fault(f"there is no encoding “{encoding}”.") from None
        except ValueError:
            raise reading.fault(
                f"it is neither Unicode nor {encoding}. Choose its encoding (--encoding)."
            ) from None
    if len(_NOT_XML.findall(text[:4000])) > 2 + len(text[:4000]) // 25:
        raise reading.fault("it is not text, or its encoding is unmarked UTF-16. Save it as UTF-8 or xlsx.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"(?m)^```\w*$", "", text) if text.startswith("```") else text  # As pasted from a chat.


def parse_xml(data: bytes, reading: Reading) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True)
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise reading.fault(f"its XML is damaged: {' '.join(error.msg.split())}.") from None
    if next(root.iter(etree.Entity), None) is not None:
        raise reading.fault("it uses XML entities of its own, which segkit does not expand.")
    return root


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def child(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    """A new last child. Control characters, which XML cannot hold, are dropped."""
    element = etree.SubElement(parent, tag, {k: _NOT_XML.sub("", v) for k, v in attributes.items()})
    element.text = text and _NOT_XML.sub("", text)
    return element


def xml_bytes(root: Element) -> bytes:
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def open_archive(data: bytes, reading: Reading) -> zipfile.ZipFile:
    """An archive whose members are whole, and no larger than they claim or than the limit allows."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise reading.fault(f"it unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES >> 20} MB.")
        if archive.testzip() is None:
            return archive
    except ZIP_FAULTS:
        pass
    raise reading.fault("this workbook or archive is damaged. Open it where it was made and save it again.")


def zipped(members: Mapping[str, bytes]) -> bytes:
    """An archive without dates, so that the same work gives the same bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()
