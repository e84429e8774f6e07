"""A path through a word as it was read, laid over the word as it is written."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry
from segkit.core.letters import graphemes
from segkit.models.aligner.corpus import Reading
from segkit.models.shared.plan import Tags

Label = tuple[
    Tags, str, Kind | None
]  # A piece's tags and gloss, and its kind if that is not plain from its place.


def analysis_of(
    entry: Entry,
    letters: Sequence[str],
    reading: Reading,
    ends: Sequence[int],
    labels: Sequence[Label],
    stem: int,
) -> Analysis:
    """`ends` and `labels` are those of the pieces, of which number `stem` is the stem."""
    word, runs = entry.word, _runs(reading, ends)
    offsets: Sequence[int] = range(len(word) + 1)
    if runs[-1][0] != len(word):
        offsets = [0, *accumulate(map(len, graphemes(word, letters)))]
    # The stem is the last stretch of its piece. Any others are words that stand before it.
    own = [at for at, (_, piece, kind) in enumerate(runs) if piece == stem and not kind]
    last = own[-1] if own else len(runs) - 1
    morphs: list[Morph] = []
    start, begun = 0, dict[Tags, int]()
    for at, (end, piece, process) in enumerate(runs):
        span, (tags, gloss, kind) = (offsets[start], offsets[end]), labels[piece]
        split = at > 1 and runs[at - 1][2] is Kind.INFIX and runs[at - 2][1:] == (piece, process)
        if split:
            kind, gloss = (Kind.STEM, gloss) if at == last else (morphs[-2].kind, morphs[-2].gloss)
            morphs[-2] = Morph((*morphs[-2].spans, span), kind, gloss)
        elif at == last:
            morphs.append(Morph((span,), Kind.STEM, labels[stem][1]))
        elif process:
            morphs.append(Morph((span,), process, gloss if piece != stem else ""))
        elif piece > stem and tags in begun:
            half = morphs[place := begun.pop(tags)]
            morphs[place] = Morph((*half.spans, span), Kind.CIRCUMFIX, half.gloss)
        elif (
            tags
            and word[span[0]] != " "
            and morphs
            and labels[runs[at - 1][1]][0] == tags
            and morphs[-1].kind in (Kind.PREFIX, Kind.SUFFIX)
        ):
            morphs[-1] = Morph(
                (*morphs[-1].spans[:-1], (morphs[-1].spans[-1][0], span[1])), morphs[-1].kind, gloss
            )
        else:
            if tags and piece < stem and not any(reading.kinds):
                begun[tags] = len(morphs)
            # What follows the start of an auxiliary is a suffix, though it stands before the stem.
            attached = at > last or (piece > stem and start and word[span[0] - 1] != " ")
            morphs.append(
                Morph(
                    (span,),
                    kind or (Kind.SUFFIX if attached else Kind.PREFIX),
                    gloss if piece != stem else "",
                )
            )
        start = end
    return Analysis(word, tuple(morphs))


def _runs(reading: Reading, ends: Sequence[int]) -> list[tuple[int, int, Kind | None]]:
    """The stretches of the written word: where each ends, its piece, and whether a process made it."""
    if not reading.places:
        return [(end, piece, None) for piece, end in enumerate(ends)]
    pieces = [piece for piece, span in enumerate(pairwise([0, *ends])) for _ in range(*span)]
    owners = groupby(
        (pieces[place], reading.kinds[place] if reading.kinds else None) for place in reading.places
    )
    found = [(len(list(letters)), owner) for owner, letters in owners]
    return [
        (end, *owner) for end, (_, owner) in zip(accumulate(size for size, _ in found), found, strict=True)
    ]
