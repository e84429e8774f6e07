"""The choices that say how a file is read."""

from msgspec import Struct


class ReadOptions(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Whatever is left unset is proposed from the file."""

    encoding: str = ""
    sheet: str = ""


PROPOSED = ReadOptions()
