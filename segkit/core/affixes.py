"""An affix as a linguist cites it."""

import re

from msgspec import Struct

from segkit.core.analysis import Kind
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc


class Affix(Struct, frozen=True, omit_defaults=True):
    """An affix or clitic, spelled without its hyphen. `before` is true for a proclitic."""

    form: str
    kind: Kind
    gloss: str = ""
    before: bool = False

    @property
    def written(self) -> str:
        """As a linguist cites it: `-ler`, `ni-`, `=ma`, `<um>`, `ke-…-an`."""
        if self.kind is Kind.STEM:
            return self.form or "∅"
        form = self.form.replace(" ", "␣") or "∅"
        if self.kind is Kind.INFIX:
            return f"<{form}>"
        if self.kind is Kind.CIRCUMFIX:
            return form.replace("…", "-…-")
        mark = {Kind.CLITIC: "=", Kind.REDUPLICANT: "~"}.get(self.kind, "-")
        return form + mark if self.before or self.kind is Kind.PREFIX else mark + form

    @classmethod
    def read(cls, line: str) -> "Affix":
        """A cited affix, and after a space its gloss.

        >>> Affix.read("ni= 1SG")
        Affix(form='ni', kind=<Kind.CLITIC: 'clitic'>, gloss='1SG', before=True)
        """
        cited, _, gloss = " ".join(nfc(line).split()).partition(" ")
        cited = re.sub("[‐‑‒–—−]", "-", cited).replace("...", "…").replace("␣", " ")
        for pattern, kind, before in _CITED:
            if found := re.fullmatch(pattern, cited):
                return cls("…".join(found.groups()), kind, gloss, before)
        raise SegkitError(f"“{cited}” needs a hyphen to show where it attaches: -{cited} or {cited}-.")


_CITED = (
    ("(.+)-…-(.+)", Kind.CIRCUMFIX, False),
    ("[-<](.+)[->]", Kind.INFIX, False),
    ("-(.+)", Kind.SUFFIX, False),
    ("(.+)-", Kind.PREFIX, False),
    ("=(.+)", Kind.CLITIC, False),
    ("(.+)=", Kind.CLITIC, True),
)
