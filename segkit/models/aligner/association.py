"""Which stretches of letters go with which tags, before any word is aligned."""

import numpy as np

from segkit.models.aligner.counts import PARTS, POWERS
from segkit.models.aligner.records import EDGE, Array

_LONGEST = 8


def hashes(running: Array, starts: Array, sizes: Array) -> Array:
    """Those of many spans at once, from one of the text's running hashes."""
    return running[starts + sizes - 1] - running[starts - 1] * POWERS[sizes]


def excesses(text: Array, words: Array, classes: Array) -> Array:
    """Rows of (unit, whether at a word's edge, hash, excess) for strings that go with a unit.

    The excess is how much oftener its words have the string than the other words of their class, less what
    may be chance. `classes` numbers the class of each unit.
    """
    owner = np.repeat(np.arange(len(words)), words["length"])
    starts = words["start"][owner] + np.arange(len(owner)) - np.searchsorted(owner, owner)
    room = (words["start"] + words["length"])[owner] - starts
    place, size = np.nonzero(room[:, None] > np.arange(_LONGEST))
    owner, start, end = owner[place], starts[place], starts[place] + size + 1
    spelled = hashes(text["hash"], start, size + 1)
    edge = (text["sound"][start - 1] == EDGE) | (text["sound"][end] == EDGE)
    _, first, string, counts = np.unique(
        spelled * 2 + edge, return_index=True, return_inverse=True, return_counts=True
    )
    owner, string = owner[counts[string] > 1], string[counts[string] > 1]
    bundles = words["units"][:, : words["size"].max(initial=0)]
    class_of = classes[bundles.max(1, initial=0)]
    rows = [np.zeros((0, 4), np.int64)]
    for name in np.unique(class_of):
        members = class_of == name
        own = owner[members[owner]]
        seen, strings = np.unique(string[members[owner]], return_inverse=True)
        everywhere = np.bincount(strings)
        for unit in np.setdiff1d(bundles[members], [0]):
            having = (bundles == unit).any(1)
            inside, words_in = np.bincount(strings[having[own]], minlength=len(seen)), having.sum()
            outside, words_out = everywhere - inside, members.sum() - words_in
            excess = (inside - 1 - 0.5 * np.sqrt(inside)) / words_in - (outside + 0.5) / (words_out + 0.5)
            at = first[seen[excess > 0.01]]
            amounts = (PARTS * excess[excess > 0.01].clip(max=1)).astype(np.int64)
            rows.append(np.column_stack([np.full(len(at), unit), edge[at], spelled[at], amounts]))
    return np.concatenate(rows)
