"""A small table of paradigms, reconsidered as a whole: its cheapest reading, and how sure that is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise, permutations
from typing import NamedTuple

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry, Suggestion
from segkit.core.features import atoms, gloss, word_class
from segkit.core.letters import fold, graphemes
from segkit.core.limits import MAX_ALTERNATIVES
from segkit.core.progress import Monitor
from segkit.grammar.knowledge import Knowledge
from segkit.models.aligner.readings import Edges, Reading, Table, Word
from segkit.models.shared.plan import Cell, cell_of

MOST_WORDS = 400
# Once the lattice sees each affix beside several others, in enough words, it cuts better than the objective.
_MOST_COLUMNS, _FEW_WORDS = 10, 60
_OVERRULED = 0.85  # The most that is claimed for a reading which the lattice did not find.
_UNTESTED = 0.5  # The most for a morph that may be two, where no word could show it.


class Slot(NamedTuple):
    """A morpheme of a word class. `side` is -1 before the stem, 1 after it, and 0 for the stem."""

    word_class: str
    gloss: str
    side: int
    kind: Kind


Stretches = list[tuple[Slot, str]]  # A word's pieces, without capitals.


def in_paradigms(entries: Sequence[Entry]) -> list[Entry]:
    """The forms of lemmas that have several, if most of a small table that is narrow or gives stems."""
    sizes = Counter(entry.lemma for entry in entries if entry.lemma)
    found = [entry for entry in entries if sizes[entry.lemma] > 1 and " " not in entry.word]
    small = len(entries) <= min(MOST_WORDS, 2 * len(found)) and len(sizes) > 1
    return found if small and (_narrow(found) or any(entry.lemma.endswith("-") for entry in found)) else []


def _narrow(entries: Sequence[Entry]) -> bool:
    """Whether there are few columns, and either few words or no feature that only some columns share."""
    columns = {frozenset(atoms(entry)) for entry in entries}
    shared = Counter(tag for column in columns for tag in column).values()
    apart = all(count in (1, len(columns)) for count in shared)
    return len(columns) <= _MOST_COLUMNS and (apart or len(entries) <= _FEW_WORDS)


class Paradigms:
    """Words with the lattice's suggestions for them, which are the first reading."""

    def __init__(self, entries: Sequence[Entry], first: Sequence[Suggestion], knowledge: Knowledge) -> None:
        self._entries, self._first, self._knowledge = entries, first, knowledge
        self._cells = [cell_of(entry, knowledge.features) for entry in entries]
        self._lay_out([self._stretches_of(e, s.analysis) for e, s in zip(entries, first, strict=True)])
        self._vouched = {
            (slot.side, text, "" if slot.side else entry.lemma)
            for entry in entries
            for analysis in entry.approved
            for slot, text in self._stretches_of(entry, analysis)
        } | {(1 if affix.kind is Kind.SUFFIX else -1, fold(affix.form), "") for affix in knowledge.affixes}
        # A lemma that is written with a hyphen, as `kon-` is, gives the stem.
        self._vouched |= {
            (0, fold(e.lemma.strip("-")), e.lemma) for e in entries if e.lemma.strip("-") != e.lemma
        }

    def reconsidered(self, monitor: Monitor) -> list[Suggestion]:
        lattice = self._stretches
        self._lay_out(list(map(self._with_given_stem, range(len(lattice)))))
        if narrow := _narrow(self._entries):
            self._part_fused(monitor)
        slots, table, first = self._table(monitor)
        chosen = table.search(first) if narrow else first
        shares = table.shares(chosen) if narrow else [{edges: 1.0} for edges in first]
        suggestions = []
        for number, earlier in enumerate(self._first):
            if self._entries[number].approved:
                suggestions.append(earlier)
                continue
            likely = sorted(shares[number], key=lambda edges: -shares[number][edges])[:MAX_ALTERNATIVES]
            best, *rivals = (
                earlier.analysis
                if edges == first[number] and lattice[number] == self._stretches[number]
                else self._analysis(number, slots[number], edges)
                for edges in (chosen[number], *(edges for edges in likely if shares[number][edges] > 0.01))
            )
            most = (earlier.confidence or 0) if best == earlier.analysis else _OVERRULED
            most = min(most, _UNTESTED) if self._untested(number, best) else most
            others = [
                a for a in dict.fromkeys([*rivals, earlier.analysis, *earlier.alternatives]) if a != best
            ]
            confidence = min(most, shares[number][chosen[number]])
            suggestions.append(Suggestion(best, confidence, tuple(others[:MAX_ALTERNATIVES])))
        return suggestions

    def _lay_out(self, stretches: list[Stretches]) -> None:
        self._stretches = stretches
        self._patterns: dict[Cell, Counter[tuple[Slot, ...]]] = defaultdict(Counter)
        self._silent: set[tuple[str, str]] = set()  # The tags of bare stems, with their word class.
        for (name, tags), own in zip(self._cells, stretches, strict=True):
            self._patterns[name, tags][tuple(slot for slot, _ in own)] += 1
            self._silent.update((name, tag) for tag in tags if len(own) == 1)

    def _table(self, monitor: Monitor) -> tuple[list[list[Slot]], Table, Reading]:
        slots = list(map(self._slots, range(len(self._entries))))
        words, first = zip(*map(self._word, range(len(slots)), slots), strict=True)
        return slots, Table(words, monitor), first

    def _with_given_stem(self, number: int) -> Stretches:
        """Cut after a stem such as `kon-`, in a word that begins with it."""
        entry, (name, tags) = self._entries[number], self._cells[number]
        (stem, text), *rest = own = self._stretches[number]
        given, word = fold(entry.lemma.removesuffix("-")), fold(entry.word)
        ends = accumulate(map(len, graphemes(word, self._knowledge.letters)))
        if not (entry.lemma.endswith("-") and word.startswith(given) and len(given) in ends) or stem.side:
            return own
        found, start, reached = [(stem, given)], len(given), len(text)
        for slot, piece in rest or [(Slot(name, gloss(tags), 1, Kind.SUFFIX), "")]:
            if (reached := reached + len(piece)) > start:
                found.append((slot, word[start:reached]))
                start = reached
        return own if entry.approved else found

    def _part_fused(self, monitor: Monitor) -> None:
        """Take a known affix out of a morph that marks its feature and more, if that lowers the cost."""

        def cost() -> float:
            monitor.report(0, "Weighing other readings")
            _, table, first = self._table(monitor)
            return table.cost(first)

        shapes: dict[Slot, set[str]] = defaultdict(set)
        for slot, text in (stretch for own in self._stretches for stretch in own if stretch[0].side):
            shapes[slot].add(text)
        for whole, part in permutations(shapes, 2):
            before = self._stretches
            parted = [self._parted(number, whole, part, shapes[part]) for number in range(len(before))]
            if parted != before:
                as_it_was = cost()
                self._lay_out(parted)
                if cost() >= as_it_was:
                    self._lay_out(before)

    def _parted(self, number: int, whole: Slot, part: Slot, shapes: set[str]) -> Stretches:
        own, (name, tags) = self._stretches[number], self._cells[number]
        at = next((at for at, (slot, _) in enumerate(own) if slot == whole), None)
        if at is None or self._entries[number].approved or whole._replace(gloss=part.gloss) != part:
            return own
        of_whole, of_part = ({*tags} & {*_tags(slot.gloss)} for slot in (whole, part))
        ruled = any(n == name and one and {*t} <= of_whole for n, t, one in self._knowledge.features.fused)
        if ruled or not {*_tags(part.gloss)} - {part.gloss} <= of_part or not set() < of_part < of_whole:
            return own
        letters = graphemes(text := own[at][1], self._knowledge.letters)
        rest = whole._replace(gloss=gloss(sorted(of_whole - of_part)))
        for size in range(len(letters) - 1, 0, -1) if (whole.side, text, "") not in self._vouched else ():
            if (head := "".join(letters[:size])) in shapes:
                return [*own[:at], (part, head), (rest, text[len(head) :]), *own[at + 1 :]]
            if (tail := "".join(letters[-size:])) in shapes:
                return [*own[:at], (rest, text[: -len(tail)]), (part, tail), *own[at + 1 :]]
        return own

    def _stretches_of(self, entry: Entry, analysis: Analysis) -> Stretches:
        found, side = [], -1
        for span, morph in sorted({span: m for m in analysis.morphs for span in m.spans}.items()):
            if morph.kind is Kind.STEM:
                slot, side = Slot("", "", 0, Kind.STEM), 1
            else:
                plain = morph.kind not in (Kind.CLITIC, Kind.REDUPLICANT)
                slot = Slot(word_class(entry), morph.gloss, side, _kind(side) if plain else morph.kind)
            found.append((slot, fold(analysis.word)[slice(*span)]))
        return found

    def _slots(self, number: int) -> list[Slot]:
        """The fullest pattern of its column that the word fits, with room for an affix on a bare side."""
        own, (name, tags) = [slot for slot, _ in self._stretches[number]], self._cells[number]
        patterns = self._patterns[name, tags]
        fitting = [pattern for pattern in patterns if [slot for slot in pattern if slot in own] == own]
        slots = list(max(fitting, key=lambda pattern: (len(pattern), patterns[pattern])))
        ruled = {tag for group, tag, none in self._knowledge.features.unmarked if group == name and none}
        spare = gloss(sorted({*tags} - ruled - {tag for slot in slots for tag in _tags(slot.gloss)}))
        if label := spare or next((slot.gloss for slot in slots if slot.side), ""):
            before, after = (Slot(name, label, side, _kind(side)) for side in (-1, 1))
            slots = [before] * (not slots[0].side) + slots + [after] * (not slots[-1].side)
        return slots

    def _word(self, number: int, slots: list[Slot]) -> tuple[Word, Edges]:
        entry, left = self._entries[number], list(self._stretches[number])
        texts = [left.pop(0)[1] if left and left[0][0] == slot else "" for slot in slots]
        pieces = [graphemes(text, self._knowledge.letters) for text in texts]
        beside = Counter(slot.side for slot, text in zip(slots, texts, strict=True) if text)
        places = list(enumerate(zip(slots, texts, strict=True)))
        word = Word(
            tuple(letter for piece in pieces for letter in piece),
            self._cells[number][1],
            tuple(graphemes(fold(entry.lemma), self._knowledge.letters)),
            tuple(slot if slot.side else entry.lemma for slot in slots),
            next(at for at, slot in enumerate(slots) if not slot.side),
            # Which features of a bundle have a morph is the lattice's finding.
            tuple(
                at
                for at, (slot, text) in places
                if not slot.side
                or (text and beside[slot.side] > 1 and (slot.word_class, slot.gloss) not in self._silent)
            ),
            tuple(
                at
                for at, (slot, text) in places
                if entry.approved or (slot.side, text, "" if slot.side else entry.lemma) in self._vouched
            ),
        )
        return word, (0, *accumulate(map(len, pieces)))

    def _analysis(self, number: int, slots: list[Slot], edges: Edges) -> Analysis:
        entry = self._entries[number]
        offsets = [0, *accumulate(map(len, graphemes(entry.word, self._knowledge.letters)))]
        morphs: list[Morph] = []
        for slot, (start, end) in zip(slots, pairwise(edges), strict=True):
            if start == end:
                continue
            span = offsets[start], offsets[end]
            halves = [at for at, m in enumerate(morphs) if m.kind is Kind.PREFIX and m.gloss == slot.gloss]
            if slot.kind is Kind.SUFFIX and slot.gloss and halves:
                morphs[halves[0]] = Morph((*morphs[halves[0]].spans, span), Kind.CIRCUMFIX, slot.gloss)
            else:
                morphs.append(Morph((span,), slot.kind, slot.gloss if slot.side else entry.stem_gloss))
        return Analysis(entry.word, tuple(morphs))

    def _untested(self, number: int, analysis: Analysis) -> bool:
        """Whether two of the word's features share its morphs, and one is never seen without the other."""
        name, tags = self._cells[number]
        cells = [{*others} for group, others in self._patterns if group == name]
        live = {tag for tag in tags if (name, tag) not in self._silent} - set.intersection(*cells)
        return 0 < len(analysis.morphs) - 1 < len(live) and any(
            all(other in cell for cell in cells if tag in cell) for tag in live for other in live - {tag}
        )


def _kind(side: int) -> Kind:
    return Kind.PREFIX if side < 0 else Kind.SUFFIX


def _tags(label: str) -> tuple[str, ...]:
    return (label, *label.split("."), *atoms(Entry("", features=(label,))))
