"""The records that the sampler works on. Item, table and string number 0 each mean "none".

Fields marked (f) are frozen: they keep the value that a count had when the current proposal was made.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _record(floats: str, numbers: str) -> np.dtype[np.void]:
    fields = [(name, "f8") for name in floats.split()] + [(name, "i4") for name in numbers.split()]
    return np.dtype(fields, align=True)


# A grammar is compiled into five kinds of node.
TEXT = 0  # One of several spellings, each with a rule. `slot` is its row of `Packed.spelled`.
CHOICE = 1  # One of several nodes, each with a rule.
PAIR = 2  # `left` and then `right`.
LIST = 3  # `left`, once or more. Its two rules are "stop" and "go on".
CACHE = 4  # A Pitman-Yor restaurant whose tables are labelled by `left`. `slot` is its column of `roots`.

NO_ROLE, PREFIX, STEM, SUFFIX, MORPH = range(5)
FAR = 10_000  # More letters than any word has.

NODE = _record(
    "prior discount"  # `prior` is the sum of its rules' pseudo-counts, or a cache's concentration.
    " share fresh",  # (f) One over count plus prior, and the chance of a new table.
    "kind left right first_rule end_rule slot shortest longest role"
    " count tables"  # Uses of its rules, or its customers.
    " first_step end_step"  # The plan for parsing a string as this node.
    " leftward",  # Whether a list was last built from its left end.
)
RULE = _record("prior frozen", "child count")  # `frozen` (f) is count plus prior.
# Fill `node` for spans that start `first` to `last` letters in, and end `near` to `far` from the end.
# Steps that depend on each other form a `loop` of that many, and advance together one span at a time.
STEP = _record("", "node first last near far leftward loop")

# A label is a linked list of the choices in a subtree, down to the tables that it sits at.
# `choice` is a rule or a table, and the span counts from the start of the label.
ITEM = _record("", "node choice start end next")
# The occupied tables of one string and cache form a binary tree with subtotals, so that choosing among
# thousands of them is quick. `position` is any place in the corpus that spells the string.
TABLE = _record(
    "",
    "all_customers all_tables customers frozen node string position length label parent low high next opened",
)
STATE = np.dtype(
    [("random", "u8")]
    + [(name, "i8") for name in ("free_item", "free_items", "free_table", "free_tables", "stage", "left")]
)

# The votes at a letter: that a morph begins there and, at each role's number, that it is in such a morph.
CUT, CHANNELS = 0, 5


class Packed(NamedTuple):
    """`Numbered` words, and for a text node `spelled[slot, string]`: its rule's number plus one, or 0.

    The strings that rules spell have the lowest numbers, so `spelled` is narrow.
    """

    bounds: Array
    rows: Array
    strings: Array
    spelled: Array


class Arrays(NamedTuple):
    """One chain. `roots[string, slot]` is the top of a tree of tables, and `labels` has each word's parse."""

    state: Array
    nodes: Array
    rules: Array
    steps: Array
    items: Array
    tables: Array
    roots: Array
    labels: Array
    chart: Array
    stack: Array
    queue: Array
