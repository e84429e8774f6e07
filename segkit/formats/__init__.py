"""Files in and out."""

from pathlib import Path

from segkit.formats.options import PROPOSED, ReadOptions
from segkit.formats.rows import read_table
from segkit.sources import Dataset

__all__ = ["ReadOptions", "read", "read_bytes"]


def read(file: str | Path, options: ReadOptions = PROPOSED) -> Dataset:
    """Read any supported file."""
    return read_bytes(Path(file).read_bytes(), Path(file).name, options)


def read_bytes(data: bytes, name: str, options: ReadOptions = PROPOSED) -> Dataset:
    return read_table(data, name, options)
