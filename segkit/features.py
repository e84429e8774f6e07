"""Feature bundles as people write them."""

from functools import lru_cache

from segkit.graphemes import nfc


@lru_cache(maxsize=2**16)
def split_bundle(text: str) -> tuple[str, ...]:
    """A bundle's distinct tags as typed, split at the semicolons outside brackets.

    >>> split_bundle("N; ACC(PL;PSS(2,PL))")
    ('N', 'ACC(PL;PSS(2,PL))')
    """
    tags, depth = [""], 0
    for char in nfc(text):
        depth = max(0, depth + (char == "(") - (char == ")"))
        if char == ";" and not depth:
            tags.append("")
        else:
            tags[-1] += char
    return tuple(dict.fromkeys(tag.strip() for tag in tags if tag.strip()))
