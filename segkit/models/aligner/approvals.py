"""What approved analyses tell the aligner: fixed paths, where to cut similar words, and glosses."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry
from segkit.core.features import atoms
from segkit.core.letters import graphemes
from segkit.models.aligner.chain import Units
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import STEM_UNIT, Analyses
from segkit.models.aligner.records import ITEMS, LIKELY_STEM, LONGEST, NONE, PREFIX, STEM, SUFFIX, Array
from segkit.models.shared.plan import Cell, Plan, Tags, Unit

# One approved word makes a cut in the same surroundings 1 / _DOUBT times likelier, or less likely.
_DOUBT = 0.04


class Stretch(NamedTuple):
    end: int  # in graphemes
    morph: Morph
    named: frozenset[str]  # the atoms in its gloss


class Approvals:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.analyses: dict[int, Analysis] = {}
        self.pieces: dict[int, list[Stretch]] = {}
        self._cuts: dict[tuple[str, int, str], Counter[tuple[Tags, bool]]] = defaultdict(Counter)
        self._wordings: dict[tuple[Unit, str], Counter[tuple[str, Kind, frozenset[str]]]] = {}

    def update(self) -> list[int]:
        """Read the corpus's entries, and return the words whose approved analysis has changed."""
        now = {
            n: entry.approved[0]
            for n, entry in enumerate(self.corpus.entries)
            if entry.decision and entry.approved
        }
        changed = sorted(n for n in now.keys() | self.analyses.keys() if now.get(n) != self.analyses.get(n))
        self.analyses = now
        for word in changed:
            if word in self.pieces:
                self._count_cuts(word, -1)
                del self.pieces[word]
            if word in now and len(pieces := self._pieces(now[word], word)) < ITEMS:
                self.pieces[word] = pieces
                self._count_cuts(word, 1)
        return changed

    def _pieces(self, analysis: Analysis, word: int) -> list[Stretch]:
        """The morphs in the order of reading. Zeros are left out, half of a multigraph goes with the other
        half, and an infix that the reading has left in place counts as part of its host."""
        reading, letters = self.corpus.readings[word], graphemes(analysis.word, self.corpus.knowledge.letters)
        spans = sorted((span, morph) for morph in analysis.morphs for span in morph.spans)
        owners: dict[int, Morph] = {}
        for place, end in zip(
            reading.places or range(len(letters)), accumulate(map(len, letters)), strict=True
        ):
            morph = next(morph for span, morph in spans if end <= span[1])
            if morph.kind is not Kind.INFIX or Kind.INFIX in reading.kinds or end == len(analysis.word):
                owners.setdefault(place, morph)
        found: list[Stretch] = []
        for place, morph in sorted(owners.items()):
            if found and found[-1].morph is morph:
                found.pop()
            found.append(Stretch(place + 1, morph, self.named(morph.gloss)))
        return [*found[:-1], found[-1]._replace(end=len(reading.string))]

    def named(self, gloss: str) -> frozenset[str]:
        """The tags that a gloss may name, whole (`PSS.2PL`) or in parts (`1SG`)."""
        parts = atoms(Entry("", features=(gloss,)), self.corpus.knowledge.features.merged)
        return frozenset([gloss, *parts])

    def _count_cuts(self, word: int, sign: int) -> None:
        (name, tags), string = self.corpus.cells[word], self.corpus.strings[word]
        cuts = {piece.end for piece in self.pieces[word]}
        for side in (PREFIX, SUFFIX):
            for at, window in _windows(string, side):
                self._cuts[name, side, window][tags, at in cuts] += sign

    def bias(self, text: Array, starts: Array, strings: list[str], cells: list[Cell]) -> None:
        """Favour the cuts of approved words that end, or begin, alike and have a feature in common."""
        text["bias"] = text["hint"]
        if not self.pieces:
            return
        odds: dict[tuple[str, int, str, Tags], float] = {}
        for start, string, (name, tags) in zip(starts.tolist(), strings, cells, strict=True):
            for side in (PREFIX, SUFFIX):
                for at, window in _windows(string, side):
                    if (name, side, window) not in self._cuts:
                        break
                    if (name, side, window, tags) not in odds:
                        odds[name, side, window, tags] = _odds(self._cuts[name, side, window], tags)
                    text["bias"][start + at] *= odds[name, side, window, tags]

    def fix(self, words: Array, plan: Plan, numbers: Units) -> None:
        """Hold approved words to their cuts, and give them spare units for morphs that mark no feature."""
        words["approved"] = False
        for word, pieces in self.pieces.items():
            cell, record = self.corpus.cells[word], words[word]
            units = plan.units(cell)
            pins = self._pins(pieces, units, self.corpus.entries[word])
            units += [pin for pin in pins if pin and pin not in (*units, STEM_UNIT)]
            unnamed = sum(pin is None for pin in pins) - (STEM_UNIT not in pins)
            spare = unnamed - sum(unit.side == NONE and unit not in pins for unit in units)
            extra = [Unit(cell[0], (), side, slot) for slot in range(spare) for side in (SUFFIX, PREFIX)]
            units = list(dict.fromkeys(units + extra))[: ITEMS - 1]
            record["approved"], record["size"] = True, len(units)
            record["units"][: len(units)] = [numbers[unit] for unit in units]
            record["pins"][: len(pieces)] = [
                numbers[pin] if pin else LIKELY_STEM if piece.morph.kind is Kind.STEM else NONE
                for pin, piece in zip(pins, pieces, strict=True)
            ]
            path, ends = record["path"], [piece.end for piece in pieces]
            allowed = {STEM, *record["units"][: len(units)].tolist()}
            same_cuts = path["ends"][: path["size"]].tolist() == ends
            record["seated"] &= same_cuts and allowed.issuperset(path["units"][: len(ends)].tolist())
            path["size"], path["ends"][: len(ends)] = len(ends), ends

    @staticmethod
    def _pins(pieces: list[Stretch], units: list[Unit], entry: Entry) -> list[Unit | None]:
        """The unit that each piece's gloss names, if any."""
        pins: list[Unit | None] = []
        for at, (_, morph, tags) in enumerate(pieces):
            named = [unit for unit in units if unit.side == NONE and not tags.isdisjoint(unit.tags)]
            pin = next((unit for unit in named if unit not in pins), None)
            if morph.kind is Kind.STEM and morph.gloss and morph.gloss in (entry.lemma, entry.meaning):
                pin = None if STEM_UNIT in pins else STEM_UNIT
            elif named and morph.kind is Kind.CIRCUMFIX:
                side = SUFFIX if any(earlier.morph is morph for earlier in pieces[:at]) else PREFIX
                halves = [unit for unit in units if unit.tags == named[0].tags and unit.side != NONE]
                half = halves[0] if halves else named[0]._replace(side=SUFFIX)
                pin = half if half.side == side else named[0]
            pins.append(pin)
        return pins

    def note_wordings(self, aligned: Analyses) -> None:
        """Remember what the user calls each allomorph, given the units that their pieces were aligned to."""
        known = {tag for _, tags in self.corpus.distinct_cells for tag in tags}
        self._wordings = defaultdict(Counter)
        for word, pieces in aligned.items():
            for (unit, string), (_, morph, named) in zip(pieces, self.pieces[word], strict=True):
                affix = unit != STEM_UNIT and morph.kind is not Kind.STEM
                if affix and (morph.gloss or morph.kind is Kind.CLITIC):
                    self._wordings[unit, string][morph.gloss, morph.kind, named & known] += 1

    def wording(self, unit: Unit, string: str, tags: Tags) -> tuple[str, Kind] | None:
        """The user's gloss and kind for an allomorph. `DAT.SG` does not carry over to a plural."""
        for (label, kind, named), _ in self._wordings.get((unit, string), Counter()).most_common():
            if named.issubset(tags):
                return label, kind
        return None


def _windows(string: str, side: int) -> Iterator[tuple[int, str]]:
    """Each place for a cut, from the edge inwards, with all that lies outside it and one letter inside."""
    for depth in range(1, min(len(string), LONGEST)):
        yield (len(string) - depth, string[-depth - 1 :]) if side == SUFFIX else (depth, string[: depth + 1])


def _odds(seen: Counter[tuple[Tags, bool]], tags: Tags) -> float:
    votes = [_DOUBT, _DOUBT]
    for (others, cut), count in seen.items():
        if others == tags or not set(tags).isdisjoint(others):
            votes[cut] += count
    return float(np.clip(votes[True] / votes[False], _DOUBT, 1 / _DOUBT))
