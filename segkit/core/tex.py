"""Users' text in LaTeX."""

import re

_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "∅": r"\ensuremath{\emptyset}"}
    # TeX would curl these, and an apostrophe is often a letter.
    | {"'": r"\textquotesingle{}", "`": r"\textasciigrave{}", '"': r"\textquotedbl{}"}
)


def tex(text: str) -> str:
    r"""`text` on one line, so that it prints as typed.

    >>> print(tex("ka~kain 50% a--b"))
    ka\textasciitilde{}kain 50\% a-{}-b
    """
    written = " ".join(text.split()).translate(_ESCAPES)
    return re.sub(r"([-/,])(?=\1)", r"\1{}", written)  # -- is a dash, and // ends a line in expex.
