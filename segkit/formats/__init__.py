"""Files in and out."""

from segkit.formats.options import Past, Reading, ReadOptions, Shape
from segkit.formats.readers import READERS, examine, read, read_bytes
from segkit.formats.work import Work, WriteOptions
from segkit.formats.writers import WRITERS, Writer, format_of, write

__all__ = [
    "READERS",
    "WRITERS",
    "Past",
    "ReadOptions",
    "Reading",
    "Shape",
    "Work",
    "WriteOptions",
    "Writer",
    "examine",
    "format_of",
    "read",
    "read_bytes",
    "write",
]
