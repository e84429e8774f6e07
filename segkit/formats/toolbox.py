"""Toolbox and Shoebox files: glossed texts and lexicons in backslash markers."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from segkit.core import leipzig
from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.entries import Entry
from segkit.core.letters import nfc
from segkit.core.sources import Dataset, Role, Sentence
from segkit.formats import text
from segkit.formats.collect import Collector, affix
from segkit.formats.files import decode
from segkit.formats.options import Column, Reading

# For each role, the markers that usually have it, likeliest first.
_TEXT = {
    Role.SENTENCE: "tx t txt text trs tr ut wd w po or mot",
    Role.SEGMENTATION: "mb m mph morph mr mor a",
    Role.GLOSSES: "ge g gl gls eng gloss mg gn gs gf gr",
    Role.TRANSLATION: "ft f fte te tre fe l e tf fn ftn tn",
    Role.REFERENCE: "ref rf",
    Role.TITLE: "id ti title",
}
_LEXICON = {
    Role.HEADWORD: "lx lex lem hw w",
    Role.MEANING: "ge g gl gls de d gn gs gf gr dn",
    Role.WORD_CLASS: "ps p pos",
}
_MARKER = re.compile(r"\\(\S+)[ \t]?(.*)")
_ITEM = re.compile(r"\S+")
_OPEN_CLASS = re.compile(r"(?i)(n|v|adj|noun|verb|v[it]\w*)\b")


@dataclass
class _Field:
    marker: str
    raw: str  # With the spaces that line it up.
    line: int

    @property
    def value(self) -> str:
        return " ".join(self.raw.split())


def read(data: bytes, reading: Reading) -> Dataset:
    collector = Collector(reading, "toolbox")
    fields: list[_Field] = []
    for number, line in enumerate(decode(data, reading).split("\n"), 1):
        if found := _MARKER.match(line):
            fields.append(_Field(found[1], found[2], number))
        elif line.strip() and fields:
            fields[-1].raw += f" {line}"
        elif line.strip():
            collector.report(number, "It stands before the first marker.", line)
    roles = reading.assign(_propose(fields), [Role.IGNORE, *_TEXT, *_LEXICON], "marker")
    used = [(roles[field.marker], field) for field in fields if field.marker in roles]
    if Role.HEADWORD in roles.values():
        for record in _records(used, Role.HEADWORD):
            _add_lexeme(collector, record)
    elif {Role.SENTENCE, Role.SEGMENTATION} & set(roles.values()):
        _add_texts(collector, used, set(roles.values()))
    else:
        raise reading.fault("say which marker holds the sentences or the headwords (--column tx=sentence).")
    return collector.dataset()


def _propose(fields: Sequence[_Field]) -> list[Column]:
    values: dict[str, list[str]] = {}
    for field in fields:
        if not field.marker.startswith("_"):
            values.setdefault(field.marker, []).extend([field.value] * bool(field.raw.strip()))
    markers = {marker.lower(): marker for marker in values if values[marker]}
    # The record marker comes first. A dictionary can have a \mb too, and a text a \lx.
    lexicon = next(iter(markers), "") in _LEXICON[Role.HEADWORD].split() or (
        "lx" in markers and "tx" not in markers
    )
    roles = {}
    for role, usual in (_LEXICON if lexicon else _TEXT).items():
        if marker := next((markers[name] for name in usual.split() if name in markers), None):
            roles[marker] = role
    return [Column(marker, roles.get(marker, Role.IGNORE), found[:3]) for marker, found in values.items()]


Fields = list[tuple[Role, _Field]]


def _records(fields: Fields, *openers: Role) -> Iterator[Fields]:
    record: Fields = []
    for role, field in fields:
        if role in openers and record:
            yield record
            record = []
        record.append((role, field))
    if record:
        yield record


def _first(record: Fields, wanted: Role) -> _Field:
    return next(
        (f for role, f in record if role is wanted and f.raw.strip()), _Field("", "", record[0][1].line)
    )


def _add_lexeme(collector: Collector, record: Fields) -> None:
    if record[0][0] is not Role.HEADWORD:
        return
    head, meaning, word_class = (
        record[0][1],
        _first(record, Role.MEANING).value,
        _first(record, Role.WORD_CLASS).value,
    )
    known = affix(head.value, meaning)
    if not head.value:
        collector.report(head.line, "The entry has no headword.")
        outcome = "entries left out"
    elif known and _OPEN_CLASS.match(word_class) and leipzig.is_lexical(meaning):
        # `-tenuk`, a verb that needs a prefix, would mislead the models as a suffix.
        collector.add_affixes([Affix(known.form, Kind.STEM, meaning)])
        outcome = "entries read as bound stems"
    elif known:
        collector.add_affixes([known])
        outcome = "entries read as affixes or clitics"
    else:
        senses = (field.value for role, field in record if role is Role.MEANING)
        entry = Entry(nfc(head.value), word_class=word_class).also_meaning(senses)
        added = collector.add(entry, head.value, head.line, head.line)
        outcome = "entries read as words" if added else "entries left out"
    collector.account[outcome] += 1


def _add_texts(collector: Collector, fields: Fields, roles: set[Role]) -> None:
    opener = Role.SENTENCE if Role.SENTENCE in roles else Role.SEGMENTATION
    title = ""
    for record in _records(fields, Role.TITLE, Role.REFERENCE if Role.REFERENCE in roles else opener):
        title = _first(record, Role.TITLE).value or title
        groups = [group for group in _records(record, opener) if group[0][0] is opener]
        tokens = [token for group in groups for token in _tokens(collector, group)]
        if tokens:
            translation = " ".join(field.value for role, field in record if role is Role.TRANSLATION).strip()
            reference = _first(record, Role.REFERENCE).value
            extras = tuple((f.marker, "", f.raw) for role, f in record if role is Role.IGNORE and f.raw)
            sentence = Sentence(" ".join(token for token, _ in tokens), translation, title, reference, extras)
            text.add_sentence(collector, sentence, tokens, groups[0][0][1].line)


def _tokens(collector: Collector, group: Fields) -> list[text.Token]:
    """The words of one group of lines: by their columns if those still line up, or else by their order."""
    words, morphs, glosses = (
        _first(group, role) for role in (Role.SENTENCE, Role.SEGMENTATION, Role.GLOSSES)
    )
    if sum(role is Role.SEGMENTATION for role, _ in group) > 1:  # One \tx above a wrapped analysis.
        morphs, glosses = (
            _Field("", " ".join(f.raw for role, f in group if role is wanted), morphs.line)
            for wanted in (Role.SEGMENTATION, Role.GLOSSES)
        )
    tokens, forms, labels = words.raw.split(), morphs.raw.split(), glosses.raw.split()
    if len(labels) != len(forms) and (under := _columns(morphs.raw, glosses.raw)):
        labels = [".".join(labels[at] for at in column) for column in under]
    if group[0][0] is not Role.SENTENCE:
        tokens = [leipzig.spelled(word) for word in re.sub(r"\s*([-=])\s*", r"\1", morphs.value).split()]
    if len(labels) in (0, len(forms)) and (under := _columns(words.raw, morphs.raw)):
        pairs = list(zip(forms, labels or [""] * len(forms), strict=True))
        return [
            text.analysed(word, [pairs[at] for at in column])
            for word, column in zip(tokens, under, strict=True)
        ]
    return text.glossed(collector, tokens, forms, labels, morphs.line)


def _columns(upper: str, lower: str) -> list[list[int]] | None:
    """The items of `lower` under each item of `upper`. Toolbox counts in bytes, and editors in letters."""
    for width in (lambda part: len(part.encode()), len) if len(upper) + len(lower) < 2000 else ():
        above, below = (
            [width(line[: item.start()]) for item in _ITEM.finditer(line)] for line in (upper, lower)
        )
        if above and below and above[0] == below[0] and set(above) <= set(below):
            columns: list[list[int]] = [[] for _ in above]
            for at, start in enumerate(below):
                columns[bisect_right(above, start) - 1].append(at)
            return columns
    return None
