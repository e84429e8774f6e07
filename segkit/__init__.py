"""Find, inspect and correct the morphemes of a little-described language.

The names below are loaded on first use, so that `import segkit` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segkit.api import (
        Affix,
        Analysis,
        Contender,
        Entry,
        Knowledge,
        ReadOptions,
        Result,
        SegkitError,
        compare,
        create,
        read,
        score,
        segment,
        to_frame,
        without_answer,
        write,
    )

__all__ = [
    "Affix",
    "Analysis",
    "Contender",
    "Entry",
    "Knowledge",
    "ReadOptions",
    "Result",
    "SegkitError",
    "compare",
    "create",
    "read",
    "score",
    "segment",
    "to_frame",
    "without_answer",
    "write",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'segkit' has no attribute {name!r}")
    return getattr(import_module("segkit.api"), name)
