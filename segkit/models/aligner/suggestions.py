"""From the chains' lattices to analyses, with a confidence and runners-up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate

import numpy as np

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry, Suggestion
from segkit.core.features import gloss, word_class
from segkit.core.letters import graphemes
from segkit.core.limits import MAX_ALTERNATIVES
from segkit.core.progress import Monitor
from segkit.models.aligner import lattice
from segkit.models.aligner.chain import Units
from segkit.models.aligner.phrases import stretches
from segkit.models.aligner.pieces import stem_of
from segkit.models.aligner.priors import Priors
from segkit.models.aligner.records import CANDIDATE, CANDIDATES, LONGEST, STEM, Array
from segkit.models.aligner.search import Search
from segkit.models.shared.plan import Cell, Tags, Unit, cell_of

_GUESSES = 6  # The bundles that are tried for a word whose features are unknown.
_BATCH = 400
# With so few words to learn from, the priors matter, and a second set has this much say in a confidence.
_FEW_WORDS, _DOUBT = 300, 0.7


class Decoder:
    def __init__(self, search: Search) -> None:
        self.search, self.corpus = search, search.corpus
        self.numbers = Units()
        self.numbers.update(search.numbers)
        self._frames: dict[tuple[str, str], Counter[Cell]] = {}
        self._classes = sorted({name for name, _ in self.corpus.distinct_cells})
        self._fit = cache(partial(search.findings.fit, search.plan))
        self._labels: dict[tuple[int, str, Cell], tuple[str, Kind | None]] = {}

    def suggest(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        """A word whose features are unknown is read under several bundles, and the best reading wins."""
        corpus = self.corpus
        trained = {(e.word, e.lemma, e.features, e.word_class): n for n, e in enumerate(corpus.entries)}
        readings: list[tuple[int, int, float]] = []  # (entry, word, the prior weight of its bundle)
        new: list[tuple[Entry, str, Cell]] = []
        for number, entry in enumerate(entries):
            if (word := trained.get((entry.word, entry.lemma, entry.features, entry.word_class))) is not None:
                readings.append((number, word, 1.0))
            elif string := corpus.read(entry):
                for cell, weight in self._bundles(entry, string):
                    readings.append((number, len(corpus.words) + len(new), weight))
                    new.append((entry, string, cell))
        self._extend(new)
        found: dict[int, list[tuple[float, Suggestion]]] = defaultdict(list)
        for first in range(0, len(readings), _BATCH):
            monitor.report(first / len(readings), "Cutting words")
            batch = readings[first : first + _BATCH]
            decoded = self._decode(
                [entries[number] for number, _, _ in batch], np.array([word for _, word, _ in batch])
            )
            for (number, _, weight), (total, suggestion) in zip(batch, decoded, strict=True):
                found[number].append((weight * total, suggestion))
        return [_best_reading(entry, found[number]) for number, entry in enumerate(entries)]

    def _extend(self, new: list[tuple[Entry, str, Cell]]) -> None:
        """Copy the chains with the new words added. Nothing is learned from those."""
        corpus, search = self.corpus, self.search
        text, words = corpus.text, corpus.words[:0]
        strings, cells = [string for _, string, _ in new], [cell for _, _, cell in new]
        self.strings, self.cells = corpus.strings + strings, corpus.cells + cells
        if new:
            more, words = corpus.encode([entry for entry, _, _ in new], strings, len(corpus.words), len(text))
            distinct = {cell: number for number, cell in enumerate(dict.fromkeys(cells))}
            words["cell"] = [distinct[cell] for cell in cells]
            self.numbers.assign(words, search.plan, list(distinct), strings)
            text = np.concatenate([text, more])
            search.approvals.bias(
                text, np.concatenate([corpus.words["start"], words["start"]]), self.strings, self.cells
            )
        self.chains = [chain.extended(self.numbers, text, words) for chain in search.chains]
        self.units = list(self.numbers)

    def _bundles(self, entry: Entry, string: str) -> list[tuple[Cell, float]]:
        """The entry's own bundle, or else those of the training words whose affixes it could have."""
        if entry.features is not None:
            return [(self._in_known_class(cell_of(entry, self.corpus.knowledge.features)), 1.0)]
        if not self._frames:
            for word, pieces in self.search.chains[0].pieces(self.search.sample).items():
                at, strings = stem_of(pieces), [string for _, string in pieces]
                frame = "".join(strings[:at]), "".join(strings[at + 1 :])
                self._frames.setdefault(frame, Counter())[self.corpus.cells[word]] += 1
            self._prefixes = {prefix for prefix, _ in self._frames}
        name, scores = word_class(entry), Counter[Cell]()
        weights: Counter[Cell] = Counter()
        for start in range(min(len(string), 2 * LONGEST)):
            for end in range(len(string), start, -1) if string[:start] in self._prefixes else ():
                for cell, count in self._frames.get((string[:start], string[end:]), {}).items():
                    if name in ("", cell[0]):
                        scores[cell] += count * 5 ** min(len(string) - end + start, 20)
                        weights[cell] += count
        bare = sum(self._frames.get(("", ""), Counter()).values())
        return [
            ((name, ()), 1.0 + bare),
            *((cell, float(weights[cell])) for cell, _ in scores.most_common(_GUESSES)),
        ]

    def _in_known_class(self, cell: Cell) -> Cell:
        """A word with no class, or a new one, is read as being of the class that most often has its tags."""
        if cell[0] in self._classes:
            return cell
        return max(
            self._classes, key=lambda name: sum(self.corpus.bundles.share(name, (tag,)) for tag in cell[1])
        ), cell[1]

    def _candidates(self, words: Array, priors: Priors) -> tuple[Array, Array]:
        """Each word's likeliest sets of cuts with their mean shares over the chains, and its total weight."""
        found, totals = np.zeros((len(words), CANDIDATES), CANDIDATE), np.zeros(len(words))
        for chain in self.chains:
            chain.believe(priors)
            lattice.decode(*chain.arrays(), words, found, totals)
        found["share"] /= len(self.chains)
        return found, totals

    def _decode(self, entries: list[Entry], words: Array) -> list[tuple[float, Suggestion]]:
        found, totals = self._candidates(words, self.search.priors.answering())
        found = np.take_along_axis(
            found, np.argsort(-found["share"], axis=1, kind="stable")[:, : MAX_ALTERNATIVES + 1], 1
        )
        odds = _log_odds(found["share"][:, 0])
        if len(self.corpus.words) <= _FEW_WORDS:
            others, _ = self._candidates(words, self.search.priors.doubting())
            doubted = (others["share"] * (others["signature"] == found["signature"][:, :1])).sum(1)
            odds += _DOUBT * (_log_odds(doubted) - odds)
        confidence = _calibrated(odds) * [self._fit(self.cells[word]) for word in words.tolist()]
        paths = found["path"]
        most = paths["size"].max()
        rows = zip(
            entries,
            words.tolist(),
            paths["size"].tolist(),
            paths["units"][:, :, :most].tolist(),
            paths["ends"][:, :, :most].tolist(),
            confidence.tolist(),
            strict=True,
        )
        suggestions = []
        for entry, word, sizes, units, ends, sure in rows:
            offsets: Sequence[int] = range(len(entry.word) + 1)
            if len(entry.word) != len(self.strings[word]):
                offsets = [0, *accumulate(map(len, graphemes(entry.word, self.corpus.knowledge.letters)))]
            order = self.corpus.order(entry)
            analyses = [
                self._analysis(entry, word, offsets, order, units[k][:size], ends[k][:size])
                for k, size in enumerate(sizes)
                if size
            ]
            suggestions.append(
                Suggestion(analyses[0], sure, tuple(analyses[1:])) if analyses else _uncut(entry)
            )
        return list(zip(totals.tolist(), suggestions, strict=True))

    def _analysis(
        self,
        entry: Entry,
        word: int,
        offsets: Sequence[int],
        order: list[int],
        units: list[int],
        ends: list[int],
    ) -> Analysis:
        morphs: list[Morph] = []
        string, cell, stem = self.strings[word], self.cells[word], units.index(STEM)
        placed = stretches(order, string, ends) if order else list(zip(ends, range(len(ends)), strict=True))
        stem_end = max([end for end, piece in placed if piece == stem], default=len(string))
        start, halves = 0, dict[Tags, int]()
        for end, piece in placed:
            span, tags = (offsets[start], offsets[end]), self.units[units[piece]].tags
            if end == stem_end:
                morphs.append(Morph((span,), Kind.STEM, entry.stem_gloss))
            elif piece > stem and tags in halves:
                half = morphs[at := halves.pop(tags)]
                morphs[at] = Morph((*half.spans, span), Kind.CIRCUMFIX, half.gloss)
            else:
                if tags and piece < stem:
                    halves[tags] = len(morphs)
                named = units[piece], string[ends[piece - 1] if piece else 0 : ends[piece]], cell
                if named not in self._labels:
                    self._labels[named] = self._label(self.units[named[0]], *named[1:])
                label, special = self._labels[named]
                # What follows the start of an auxiliary is a suffix, though it stands before the stem.
                attached = end > stem_end or (piece > stem and start and entry.word[span[0] - 1] != " ")
                morphs.append(Morph((span,), special or (Kind.SUFFIX if attached else Kind.PREFIX), label))
            start = end
        return Analysis(entry.word, tuple(morphs))

    def _label(self, unit: Unit, string: str, cell: Cell) -> tuple[str, Kind | None]:
        """A gloss, and a kind if that is not plain from the morph's place."""
        label, kind = self.search.approvals.wording(unit, string, cell[1]) or ("", None)
        if not (label or unit.tags):
            encode = self.corpus.alphabet.encode
            label, kind = next(
                (
                    (a.gloss, a.kind)
                    for a in self.corpus.knowledge.affixes
                    if encode(a.form).strip() == string.strip()
                ),
                ("", kind),
            )
        return label or gloss(unit.tags), kind if kind in (Kind.CLITIC, Kind.REDUPLICANT) else None


def _log_odds(share: Array) -> Array:
    share = share.clip(1e-6, 1 - 1e-6)
    return np.log(share / (1 - share))


def _calibrated(odds: Array) -> Array:
    """The chance of being right, given the log odds of an analysis's share of its word's weight.

    Shares are too sure of themselves, the more so the nearer they are to 1. The two slopes and the offset
    come from a logistic regression on the benchmark languages.
    """
    return 1 / (1 + np.exp(0.33 - 0.8 * odds.clip(max=3) - 0.33 * (odds - 3).clip(min=0)))


def _uncut(entry: Entry) -> Suggestion:
    return Suggestion(Analysis.whole(entry.word, entry.stem_gloss), 0.0)


def _best_reading(entry: Entry, readings: list[tuple[float, Suggestion]]) -> Suggestion:
    if entry.features is not None and readings:
        return readings[0][1]
    weights: dict[tuple[int, ...], float] = defaultdict(float)
    best: dict[tuple[int, ...], Suggestion] = {}
    for weight, suggestion in sorted(readings, key=lambda reading: -reading[0]):
        weights[suggestion.analysis.cuts] += weight
        best.setdefault(suggestion.analysis.cuts, suggestion)
    total = sum(weights.values())
    if not total:
        return _uncut(entry)
    (cuts, weight), *others = sorted(weights.items(), key=lambda item: -item[1])[: MAX_ALTERNATIVES + 1]
    # Even the likeliest bundle is a guess among those that training happened to show.
    confidence = 0.8 * (best[cuts].confidence or 0) * weight / total
    return Suggestion(best[cuts].analysis, confidence, tuple(best[other].analysis for other, _ in others))
