"""From the chains' lattices to analyses, with a confidence and runners-up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from math import exp, log

import numpy as np

from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Entry, Suggestion
from segkit.core.features import gloss, word_class
from segkit.core.limits import MAX_ALTERNATIVES
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Verdict
from segkit.models.aligner import lattice
from segkit.models.aligner.chain import Units
from segkit.models.aligner.corpus import Reading
from segkit.models.aligner.pieces import stem_of
from segkit.models.aligner.records import CANDIDATE, CANDIDATES, LONGEST, STEM, Array
from segkit.models.aligner.rivals import CLEAR, Rival, Route
from segkit.models.aligner.search import Search
from segkit.models.aligner.spans import Label, analysis_of
from segkit.models.shared.plan import Cell, Unit, cell_of

_GUESSES = 6  # The bundles that are tried for a word whose features are unknown.
_BATCH = 400
_OFFERED = 2.0  # The margin within which a rival reading of the whole is offered.
_UNTESTED = 0.5  # The most that is claimed for a morph that may be two.
_LACKING = 0.85  # The discount on a word without a morph for a feature that usually has one.
_NO_RIVAL = Rival(CLEAR, 0)


class Decoder:
    def __init__(self, search: Search) -> None:
        self.search, self.corpus = search, search.corpus
        self.numbers = Units()
        self.numbers.update(search.numbers)
        self._frames: dict[tuple[str, str], Counter[Cell]] = {}
        self._classes = sorted({name for name, _ in self.corpus.distinct_cells})
        self._fit = cache(partial(search.findings.fit, search.plan))
        marked = {
            (f.word_class, f.tags)
            for f in search.findings.tags
            if f.verdict in (Verdict.MARKED, Verdict.FUSED)
        }
        self._marked = cache(
            lambda cell: {tags for tags in search.plan.groups(cell) if (cell[0], tags) in marked}
        )
        self._labels: dict[tuple[int, str, Cell], Label] = {}

    def suggest(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        """A word whose features are unknown is read under several bundles, and the best reading wins."""
        corpus = self.corpus
        trained = {(e.word, e.lemma, e.features, e.word_class): n for n, e in enumerate(corpus.entries)}
        readings: list[tuple[int, int, float]] = []  # (entry, word, the prior weight of its bundle)
        new: list[tuple[Entry, Reading, Cell]] = []
        for number, entry in enumerate(entries):
            if (word := trained.get((entry.word, entry.lemma, entry.features, entry.word_class))) is not None:
                readings.append((number, word, 1.0))
            elif string := corpus.alphabet.encode(entry.word):
                for cell, weight in self._bundles(entry, corpus.read(entry, ("", ()), string).string):
                    readings.append((number, len(corpus.words) + len(new), weight))
                    new.append((entry, corpus.read(entry, cell, string), cell))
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

    def _extend(self, new: list[tuple[Entry, Reading, Cell]]) -> None:
        """Copy the chains with the new words added. Nothing is learned from those."""
        corpus, search = self.corpus, self.search
        text, words = corpus.text, corpus.words[:0]
        readings, cells = [reading for _, reading, _ in new], [cell for _, _, cell in new]
        self.readings, self.cells = corpus.readings + readings, corpus.cells + cells
        strings = [reading.string for reading in readings]
        if new:
            more, words = corpus.encode(
                [entry for entry, _, _ in new], readings, len(corpus.words), len(text)
            )
            distinct = {cell: number for number, cell in enumerate(dict.fromkeys(cells))}
            words["cell"] = [distinct[cell] for cell in cells]
            text = np.concatenate([text, more])
            search.approvals.bias(
                text,
                np.concatenate([corpus.words["start"], words["start"]]),
                corpus.strings + strings,
                self.cells,
            )
        self.chains = []
        for chain in search.chains:
            if new:
                self.numbers.assign(words, chain.plan, list(distinct), strings)
            self.chains.append(chain.extended(self.numbers, text, words))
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

    def _candidates(self, words: Array) -> tuple[Array, Array]:
        """Each word's likeliest sets of cuts with their shares in the chains' vote, and its total weight."""
        found, totals = np.zeros((len(words), CANDIDATES), CANDIDATE), np.zeros(len(words))
        for chain in self.chains:
            lattice.decode(*chain.arrays(), words, chain.say, found, totals)
        found["share"] /= sum(chain.say for chain in self.chains)
        best = np.argsort(-found["share"], axis=1, kind="stable")[:, : MAX_ALTERNATIVES + 1]
        return np.take_along_axis(found, best, 1), totals

    def _decode(self, entries: list[Entry], words: Array) -> list[tuple[float, Suggestion]]:
        found, totals = self._candidates(words)
        paths, most = found["path"], found["path"]["size"].max()
        rows = zip(
            paths["size"].tolist(),
            paths["units"][:, :, :most].tolist(),
            paths["ends"][:, :, :most].tolist(),
            strict=True,
        )
        routes = [
            [(units[k][:size], ends[k][:size]) for k, size in enumerate(sizes) if size]
            for sizes, units, ends in rows
        ]
        suggestions = map(self._suggestion, entries, words.tolist(), routes, found["share"][:, 0].tolist())
        return list(zip(totals.tolist(), suggestions, strict=True))

    def _suggestion(self, entry: Entry, word: int, routes: list[Route], share: float) -> Suggestion:
        if not routes:
            return _uncut(entry)
        (units, ends), string, cell = routes[0], self.readings[word].string, self.cells[word]
        pieces = zip(units, (string[start:end] for start, end in pairwise([0, *ends])), strict=True)
        rival, piece = min((self.search.rivals.get(each, _NO_RIVAL), at) for at, each in enumerate(pieces))
        if rival.margin < _OFFERED:
            routes[1:1] = rival.route(units, ends, piece)
        best, *others = dict.fromkeys(self._analysis(entry, word, *route) for route in routes)
        untested = not self.search.untested.isdisjoint(self.units[unit] for unit in units)
        lacking = len(self._marked(cell) - {self.units[unit].tags for unit in units})
        confidence = _calibrated(share, rival.margin) * self._fit(cell) * (_LACKING if lacking else 1)
        return Suggestion(
            best, min(confidence, _UNTESTED) if untested else confidence, tuple(others[:MAX_ALTERNATIVES])
        )

    def _analysis(self, entry: Entry, word: int, units: list[int], ends: list[int]) -> Analysis:
        reading, cell, labels = self.readings[word], self.cells[word], list[Label]()
        for unit, (start, end) in zip(units, pairwise([0, *ends]), strict=True):
            if unit != STEM and (named := (unit, reading.string[start:end], cell)) not in self._labels:
                self._labels[named] = self._label(self.units[unit], *named[1:])
            labels.append(((), entry.stem_gloss, None) if unit == STEM else self._labels[named])
        return analysis_of(entry, self.corpus.knowledge.letters, reading, ends, labels, units.index(STEM))

    def _label(self, unit: Unit, string: str, cell: Cell) -> Label:
        label, kind = self.search.approvals.wording(unit, string, cell[1]) or ("", None)
        if not (label or unit.tags):
            encode, affixes = self.corpus.alphabet.encode, self.corpus.knowledge.affixes
            known = ((a.gloss, a.kind) for a in affixes if encode(a.form).strip() == string.strip())
            label, kind = next(known, ("", kind))
        return unit.tags, label or gloss(unit.tags), kind if kind in (Kind.CLITIC, Kind.REDUPLICANT) else None


def _calibrated(share: float, margin: float) -> float:
    """The chance of being right, given an analysis's share of its word's weight and its margin over a rival.

    Shares are too sure of themselves, the more so the nearer they are to 1. The weights come from a logistic
    regression on the benchmark languages.
    """
    odds = log((share + 1e-6) / (1 - min(share, 1) + 1e-6))
    return (
        1
        / (1 + exp(0.33 - 0.75 * min(odds, 3) - 0.2 * max(odds - 3, 0)))
        / (1 + exp(-0.75 * max(margin, 0)) * (margin < CLEAR))
    )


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
