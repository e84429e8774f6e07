"""An affix as a linguist cites it."""

import re

from msgspec import Struct
from msgspec.structs import replace

from segkit.core.analysis import Kind
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc


class Affix(Struct, frozen=True, omit_defaults=True):
    """An affix or clitic, spelled without its hyphen. `before` is true for a proclitic.

    A ruling on an affix holds in one `word_class`, or with None in all.
    """

    form: str
    kind: Kind
    gloss: str = ""
    before: bool = False
    word_class: str | None = None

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

        >>> affix = Affix.read("ni= 1SG")
        >>> affix.form, affix.kind.value, affix.gloss, affix.before
        ('ni', 'clitic', '1SG', True)
        """
        cited, _, gloss = " ".join(nfc(line).split()).partition(" ")
        cited = re.sub("[‐‑‒–—−]", "-", cited).replace("...", "…").replace("␣", " ")
        for pattern, kind, before in _CITED:
            if found := re.fullmatch(pattern, cited):
                return cls("…".join(found.groups()), kind, gloss, before)
        raise SegkitError(f"“{cited}” needs a hyphen to show where it attaches: -{cited} or {cited}-.")

    @classmethod
    def read_all(cls, line: str) -> list["Affix"]:
        """A line may list several shapes before the gloss that they share, or several glossed affixes.

        >>> [(a.written, a.gloss) for a in Affix.read_all("-ban, -ben INE; ni-/mi- 1SG; -a")]
        [('-ban', 'INE'), ('-ben', 'INE'), ('ni-', '1SG'), ('mi-', '1SG'), ('-a', '')]
        """
        found: list[Affix] = []
        for part in reversed(_BETWEEN.split(line.strip(" \t,;"))):
            affix = cls.read(part)
            found.append(replace(affix, gloss=affix.gloss or (found[-1].gloss if found else "")))
        return found[::-1]


_EDGE = "[-=‐‑‒–—−]"
_BETWEEN = re.compile(rf"(?:\s*[,;/~]\s*|\s+)(?={_EDGE}[^\s,;/]|<\w+>|[^\s,;/]+{_EDGE}(?:[\s,;/~]|$))")
_CITED = (
    ("(.+)-…-(.+)", Kind.CIRCUMFIX, False),
    ("[-<](.+)[->]", Kind.INFIX, False),
    ("-(.+)", Kind.SUFFIX, False),
    ("(.+)-", Kind.PREFIX, False),
    ("=(.+)", Kind.CLITIC, False),
    ("(.+)=", Kind.CLITIC, True),
)
