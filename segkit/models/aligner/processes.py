"""Infixes and reduplicants, taken out of a word so that the lattice sees a whole stem between affixes.

Tagalog `bumabati` is read as `um`, a sign for the copy, and `bati`. A process is accepted if it accounts
for letters in many words of some feature, or if the user has approved it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from segkit.core.analysis import Kind, Span
from segkit.models.shared.plan import Cell

COPY = "\ufdd0"  # Stands for a reduplicant. Unicode keeps it for such uses.
_SHARE, _STEMS = 0.15, 3  # So many of a feature's words must show a process, with so many different letters.
_SAMPLE = 3000
_WHOLE = re.compile(r"([^- ]{2,})[- ]\1")


class Form(NamedTuple):
    """A word without its accents, and if there is one, the form of its lemma that shows the stem."""

    string: str
    base: str
    cell: Cell


class Process(NamedTuple):
    kind: Kind
    pattern: str  # The infix, or the copy's consonants and vowels. A whole copy has none.
    trailing: bool  # Whether it belongs to the stem's end.


class Processes:
    def __init__(
        self, forms: Sequence[Form], given: Sequence[tuple[Form, Kind, Span]], is_vowel: Callable[[str], bool]
    ) -> None:
        self._is_vowel = is_vowel
        self._accepted: dict[tuple[str, str], Counter[Process]] = defaultdict(Counter)
        self._places: dict[Process, Counter[int]] = defaultdict(Counter)  # From the word's edge.
        sample = [form for form in forms[:: len(forms) // _SAMPLE + 1] if form.base]
        self._accept(sample, self._infixes_shown)
        for form, kind, span in given:
            self._accept_given(form, kind, span)
        self._infixes = sorted(
            (p for p in self._places if p.kind is Kind.INFIX), key=lambda p: -self._places[p].total()
        )
        plain = [form._replace(string=_without(form.string, self._infix(form)[0])) for form in sample]
        self._accept(plain, self._copies_shown)

    def __bool__(self) -> bool:
        return bool(self._accepted)

    def _accept(self, forms: Sequence[Form], shown: Callable[[Form], Iterator[tuple[Process, Span]]]) -> None:
        sizes = Counter((form.cell[0], tag) for form in forms for tag in form.cell[1])
        found: dict[tuple[str, str, Process], list[tuple[Form, Span]]] = defaultdict(list)
        for form in forms:
            for process, span in dict(shown(form)).items():
                for tag in form.cell[1]:
                    found[form.cell[0], tag, process].append((form, span))
        # The letters around an infix, and those of a copy, go with the stem, as those of an affix do not.
        varied = {key: cases for key, cases in sorted(found.items()) if _vary(key[2], cases)}
        shares = Counter[tuple[str, str, bool]]()
        for (name, tag, process), cases in varied.items():
            shares[name, tag, process.trailing] += len(cases) * (process.pattern != "V")  # A long vowel?
        for (name, tag, process), cases in varied.items():
            support = len(cases) if process.kind is Kind.INFIX else shares[name, tag, process.trailing]
            for form, span in cases if support >= _SHARE * sizes[name, tag] else ():
                self._note(form, process, span, [tag])

    def _note(self, form: Form, process: Process, span: Span, tags: Sequence[str]) -> None:
        self._places[process][span[1] - len(form.string) if process.trailing else span[0]] += 1
        for tag in tags:
            self._accepted[form.cell[0], tag][process] += 1

    def _accept_given(self, form: Form, kind: Kind, span: Span) -> None:
        (start, end), string = span, form.string
        text = string[start:end]
        if kind is Kind.INFIX:
            self._note(form, Process(kind, text, start > len(string) - end), span, form.cell[1])
        elif _WHOLE.search(string):
            self._note(form, Process(kind, "", False), span, form.cell[1])
        elif (trailing := not string.startswith(text, end)) <= string.endswith(text, 0, start):
            self._note(form, Process(kind, self._pattern(text), trailing), span, form.cell[1])

    def _pattern(self, text: str) -> str:
        return "".join(["V" if self._is_vowel(letter) else "C" for letter in text])

    def _infixes_shown(self, form: Form) -> Iterator[tuple[Process, Span]]:
        """What parts the base near either end. A lone vowel or a doubled letter is a sound change."""
        string, base, _ = form
        for at in {1, 2, 3, len(base) - 2, len(base) - 1} if base not in string else ():
            head, tail, trailing = base[:at][-4:], base[at:][:4], 2 * at > len(base)
            start = string.find(head) + len(head)
            end = string.find(tail, start + 1, start + 4 + len(tail))
            if (
                0 < at < len(base) > 2
                and head in string
                and end > 0
                and (
                    end - start > 1
                    or not (self._is_vowel(string[start]) or string[start] in head[-1] + tail[0])
                )
            ):
                yield Process(Kind.INFIX, string[start:end], trailing), (start, end)

    def _copies_shown(self, form: Form) -> Iterator[tuple[Process, Span]]:
        """Letters beside the stem that repeat its edge. Without a base, that edge may be anywhere."""
        string, base, _ = form
        if (whole := _WHOLE.search(string)) and whole[0] not in base and 2 * len(whole[1]) > len(base):
            yield Process(Kind.REDUPLICANT, "", False), (whole.start(), whole.end(1) + 1)
            return
        for start, end in [_core(string, base)] if base else ((at, at) for at in range(1, len(string))):
            for size in range(1, (end - start if base else 4) + 1):
                complete = base and size == len(base)
                for trailing, at, source in ((False, start - size, start), (True, end, end - size)):
                    if min(at, source) >= 0 and string[at : at + size] == string[source : source + size]:
                        pattern = "" if complete else self._pattern(string[at : at + size])
                        if pattern != "C":  # That is a long consonant.
                            yield Process(Kind.REDUPLICANT, pattern, trailing), (at, at + size)

    def _usual(self, cell: Cell, kind: Kind) -> list[Process]:
        counts = sum((self._accepted.get((cell[0], tag), Counter()) for tag in cell[1]), Counter[Process]())
        return [process for process, _ in counts.most_common() if process.kind is kind]

    def _copy(self, form: Form) -> Span | None:
        usual = self._usual(form.cell, Kind.REDUPLICANT)
        shown = dict(reversed(list(self._copies_shown(form)))) if usual else {}
        return next((shown[process] for process in usual if process in shown), None)

    def _infix(self, form: Form) -> tuple[Span | None, bool]:
        """The infix without which the base and its copy account for most letters, and whether it trails."""

        def accounted(span: Span | None) -> int:
            rest = form._replace(string=_without(form.string, span))
            return sum(
                end - start for start, end in (_core(rest.string, form.base), self._copy(rest) or (0, 0))
            )

        found: list[tuple[Span | None, bool]] = []
        # A base bears out an infix whatever the word's features are.
        for process in self._infixes if form.base else self._usual(form.cell, Kind.INFIX):
            size, places = len(process.pattern), self._places[process]
            usual = [
                len(form.string) + at - size if process.trailing else at for at, _ in places.most_common(1)
            ]
            for at in range(1, len(form.string) - size) if form.base else usual:
                if 0 < at < len(form.string) - size and form.string.startswith(process.pattern, at):
                    found.append(((at, at + size), process.trailing))
        if found and form.base:
            return max([(None, False), *found], key=lambda each: accounted(each[0]))
        return found[0] if found else (None, False)

    def read(self, form: Form) -> list[tuple[list[int], Kind | None]]:
        """The places in the word of each letter as it is read, with its kind. Nothing if no process shows."""
        infix, trailing = self._infix(form)
        rest = form._replace(string=_without(form.string, infix))
        copy = self._copy(rest)
        if not (infix or copy):
            return []
        taken = range(*infix) if infix else range(0)
        places = [at for at in range(len(form.string)) if at not in taken]
        found: list[tuple[list[int], Kind | None]] = [([at], None) for at in places]
        start, end = _core(rest.string, form.base) if form.base else (0, len(places))
        if copy:
            found[slice(*copy)] = [(places[slice(*copy)], Kind.REDUPLICANT)]
            start, end = min(start, copy[0]), max(end, copy[1]) - (copy[1] - copy[0] - 1)
        at = max(end, taken.start + 1 - len(places) + len(found)) if trailing else min(start, taken.start)
        found[at:at] = [([place], Kind.INFIX) for place in taken]
        return found


def _vary(process: Process, cases: Sequence[tuple[Form, Span]]) -> bool:
    if process.kind is Kind.INFIX:
        letters = Counter(
            form.string[end] if process.trailing else form.string[:start] for form, (start, end) in cases
        )
    else:
        letters = Counter(form.string[start:end] for form, (start, end) in cases)
    return len(letters) >= _STEMS and 2 * max(letters.values()) <= len(cases)


def _core(string: str, base: str) -> Span:
    """Where the word has most of the base."""
    if base in string:
        return string.index(base), string.index(base) + len(base)
    start, _, size = SequenceMatcher(None, string, base).find_longest_match()
    return start, start + size


def _without(string: str, span: Span | None) -> str:
    return string[: span[0]] + string[span[1] :] if span else string
