"""Finds the entries and sentences of a file again in its newer version, by what stayed the same."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from segkit.core.entries import Entry
from segkit.core.letters import resemble
from segkit.core.sources import Occurrence, Source

_CLOSE = 0.75  # The likeness of two texts that needs no other evidence.
_MOST_COMPARED = 2_000_000


class Seen(NamedTuple):
    """An entry where it first stands. `marks` are the cells of its row that no other row has."""

    entry: Entry
    row: int = -1
    column: int = -1
    marks: frozenset[str] = frozenset()

    @property
    def tags(self) -> frozenset[str]:
        return frozenset(tag.casefold() for tag in self.entry.features or ())


class Links(NamedTuple):
    """From new ids to old ones."""

    sure: dict[str, str]
    doubtful: dict[str, str]


def seen(entries: Mapping[str, Entry], source: Source | None) -> dict[str, Seen]:
    found = {key: Seen(entry) for key, entry in entries.items()}
    if found and source and source.layout:
        rows = Counter(cell for row in source.rows for cell in set(row))
        own = [at for at in range(len(source.layout.roles)) if at not in source.layout.added]
        columns = {at: number for number, at in enumerate(own)}
        marks: dict[int, frozenset[str]] = {}
        for each in reversed([each for each in source.occurrences if each.entry in entries]):
            if each.row not in marks:
                marks[each.row] = frozenset(c for c in source.rows[each.row] if rows[c] == 1 and c.strip())
            found[each.entry] = Seen(entries[each.entry], each.row, columns[each.column], marks[each.row])
    return found


Keys = Callable[[Seen], Iterable[Hashable]]
# Strongest first. A key links the one old and the one new entry that have it, if no others do.
_SAME_WORD: list[Keys] = [
    lambda s: [(s.entry.lemma, s.tags)],
    lambda s: [(s.tags, meaning) for meaning in s.entry.meanings],
    lambda s: [(s.entry.lemma, s.column, meaning) for meaning in s.entry.meanings],
    lambda s: [(s.entry.lemma, tag) for tag in s.tags],
    lambda s: [(s.entry.lemma, s.column)] * bool(s.entry.lemma),
    lambda s: [s.tags] * bool(s.tags),
    lambda s: [(s.row, s.column)],
    lambda s: [()],
]
_RESPELLED: list[Keys] = [
    lambda s: [(s.entry.lemma, s.tags)] * bool(s.entry.lemma),
    lambda s: [(s.tags, meaning) for meaning in s.entry.meanings],
    lambda s: [(s.tags, s.column, mark) for mark in s.marks],
]


def link(gone: Mapping[str, Seen], come: Mapping[str, Seen], worked_on: Collection[str]) -> Links:
    """A doubtful link is worth a question only for an entry that the user has `worked_on`."""
    old, new, links = dict(gone), dict(come), Links({}, {})

    def join(keys: Keys, fits: Callable[[Seen, Seen], bool], found: dict[str, str]) -> None:
        having: dict[Hashable, tuple[list[str], list[str]]] = {}
        for side, entries in enumerate((old, new) if old and new else ()):
            for name, each in entries.items():
                for key in keys(each):
                    having.setdefault(key, ([], []))[side].append(name)
        for was, now in having.values():
            if len(was) == len(now) == 1 or found is links.doubtful:
                for a, b in zip(was, now, strict=False):
                    if a in old and b in new and fits(old[a], new[b]):
                        found[b] = a
                        del old[a], new[b]

    for keys in _SAME_WORD:
        join(_with_word(keys), _agree, links.sure)
    for keys in _RESPELLED:
        join(keys, _alike, links.sure)
    old = {key: each for key, each in old.items() if key in worked_on}
    for keys in (lambda s: [s.entry.word], *_RESPELLED):
        join(keys, lambda *_: True, links.doubtful)
    spellings = {each.entry.word: key for key, each in new.items()}
    for key, each in old.items() if len(old) * len(new) < _MOST_COMPARED else ():
        for word in get_close_matches(each.entry.word, spellings, 1, _CLOSE):
            if _agree(each, new[spellings[word]]):
                links.doubtful[spellings.pop(word)] = key
    return links


def _with_word(keys: Keys) -> Keys:
    return lambda each: [(each.entry.word, key) for key in keys(each)]


def _agree(old: Seen, new: Seen) -> bool:
    """Whether they may be one word: their rows have a mark in common, or just one thing contradicts it."""
    lemmas = ({each.entry.lemma} - {""} for each in (old, new))
    said = (tuple(lemmas), ({old.tags} - {frozenset()}, {new.tags} - {frozenset()}))
    meanings = {*old.entry.meanings}, {*new.entry.meanings}
    contradictions = sum(bool(a and b and not a & b) for a, b in (*said, meanings))
    return contradictions < 2 or bool((old.marks & new.marks) - {old.entry.word})


def _alike(old: Seen, new: Seen) -> bool:
    return resemble(old.entry.word, new.entry.word)


def sentences(before: Source, after: Source) -> dict[int, int]:
    """From each sentence's new place to its old one: by its text, id, reference or translation."""
    found: dict[int, int] = {}
    keys: list[Callable[[Source, int], Hashable]] = [
        lambda s, at: s.sentences[at],
        lambda s, at: next((value for name, _, value in s.sentences[at].extras if name == "@guid"), ""),
        lambda s, at: (s.sentences[at].text, s.sentences[at].translation),
        lambda s, at: s.sentences[at].text,
        lambda s, at: s.sentences[at].translation,
        lambda s, at: (s.sentences[at].title, s.sentences[at].reference or at),
    ]
    left = dict.fromkeys(range(len(before.sentences)))
    for key in keys:
        waiting: dict[Hashable, list[int]] = {}
        for at in reversed(left):
            waiting.setdefault(key(before, at), []).append(at)
        for at in (at for at in range(len(after.sentences) if left else 0) if at not in found):
            if (name := key(after, at)) and (olds := waiting.get(name)):
                was, now = before.sentences[olds[-1]].text, after.sentences[at].text
                if was in now or now in was or SequenceMatcher(None, was, now).ratio() >= _CLOSE:
                    found[at] = olds.pop()
                    del left[found[at]]
    return found


def _rejoined(before: Source, after: Source, found: dict[int, Occurrence]) -> None:
    """Link the words of sentences that were joined or split, by one text being a part of the other."""
    taken = {(each.row, each.column) for each in found.values()}
    left: dict[str, list[Occurrence]] = {}
    for each in (each for each in before.occurrences if (each.row, each.column) not in taken):
        left.setdefault(each.typed, []).append(each)
    for at, each in enumerate(after.occurrences if left else ()):
        now = after.sentences[each.row].text
        for old in () if at in found else left.get(each.typed, ())[:100]:
            if (was := before.sentences[old.row].text) in now or now in was:
                found[at] = old
                left[each.typed].remove(old)
                break


def occurrences(before: Source, after: Source, rows: Mapping[int, int]) -> dict[int, Occurrence]:
    """From the number of each new occurrence to the old one. `rows` links their sentences."""
    old: dict[int, list[Occurrence]] = {}
    new: dict[int, list[int]] = {}
    for each in before.occurrences:
        old.setdefault(each.row, []).append(each)
    for at, each in enumerate(after.occurrences):
        new.setdefault(each.row, []).append(at)
    found: dict[int, Occurrence] = {}
    for row, numbers in new.items():
        earlier = old.get(rows.get(row, -1), [])
        was, now = [each.typed for each in earlier], [after.occurrences[at].typed for at in numbers]
        if was == now:
            found.update(zip(numbers, earlier, strict=True))
            continue
        for _, a, a_end, b, b_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
            for i, j in zip(range(a, a_end), range(b, b_end), strict=False):
                if resemble(was[i], now[j]):
                    found[numbers[j]] = earlier[i]
    _rejoined(before, after, found)
    return found
