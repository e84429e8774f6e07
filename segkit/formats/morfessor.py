"""Morfessor's word lists, annotations and models in text form."""

import re
from collections.abc import Sequence

from segkit.core.entries import Status
from segkit.core.sources import Dataset, Role
from segkit.formats.collect import Collector
from segkit.formats.files import decode
from segkit.formats.options import Reading, Shape
from segkit.formats.table.proposal import Arrangement
from segkit.formats.table.sheets import Sheet
from segkit.formats.table.words import WordTable
from segkit.formats.work import Shown

_STATUS_LINE = "# segkit status: "  # Morfessor skips comments, so one can mark the guesses below it.
_COUNTED = re.compile(r"(\d+) +([^\t]+)")


def _annotation(line: str) -> tuple[str, list[list[str]]]:
    word, *rest = line.split(None, 1)
    return word, [part.split() for part in "".join(rest).split(", ")]


def _spells(line: str) -> bool:
    word, analyses = _annotation(line)
    return "".join(analyses[0]) == word


def recognises(lines: Sequence[str]) -> bool:
    lines = [line.strip() for line in lines if not line.startswith("#")]
    counted = [found[2] for line in lines if (found := _COUNTED.fullmatch(line))]
    listed = sum(len(rest.replace(" + ", "").split()) <= 2 and not set(rest) & set(",;") for rest in counted)
    annotated = sum(_spells(line) and ("\t" not in line or " " in line) for line in lines)
    divided = any("\t" not in line or " " in line for line in lines)
    return bool(lines) and (listed >= 0.6 * len(lines) or (divided and annotated >= 0.6 * len(lines)))


def read(data: bytes, reading: Reading) -> Dataset:
    lines = [line.strip() for line in decode(data, reading).removesuffix("\n").split("\n")]
    data_lines = [line for line in lines if line and not line.startswith("#")]
    is_model = any(" + " in line for line in data_lines if _COUNTED.fullmatch(line))
    is_annotated = 2 * sum(map(_spells, data_lines)) > len(data_lines)
    rows: list[tuple[str, ...]] = []
    status = ""
    for line in lines:
        if not line or line.startswith("#"):
            status = line.removeprefix(_STATUS_LINE) if line.startswith(_STATUS_LINE) else status
            rows.append(())
        elif is_annotated:
            word, analyses = _annotation(line)
            rows.append((word, "", ", ".join(map("-".join, analyses)), status))
        elif (counted := _COUNTED.fullmatch(line)) and is_model:  # Its cuts are a program's guesses.
            morphs = [re.sub("/(PRE|STM|SUF|ZZZ)$", "", morph) for morph in counted[2].split(" + ")]
            rows.append(("".join(morphs), counted[1], "-".join(morphs), Status.SUGGESTED))
        else:
            rows.append((counted[2], counted[1]) if counted else (line,))
    roles = [Role.WORD, Role.COUNT, Role.SEGMENTATION, Role.STATUS]
    sheet = Sheet([(*row, "", "", "", "")[:4] for row in rows])
    return WordTable(
        sheet, Arrangement(None, 0, Shape.FORMS, list(roles), roles), Collector(reading, "morfessor")
    ).dataset()


def fits(word: str) -> bool:
    return len(word.split()) == 1 and not word.startswith("#") and "," not in word


def write(shown: Shown) -> bytes:
    lines = []
    for status in (Status.APPROVED, Status.FLAGGED, Status.SUGGESTED):
        analyses: dict[str, dict[str, None]] = {}
        for result in shown.results:
            if result.status is status and fits(result.entry.word):
                own = (" ".join(a.cut_after_hyphens().pieces) for a in result.analyses if not a.unaligned)
                analyses.setdefault(result.entry.word, {}).update(dict.fromkeys(own))
        lines += [_STATUS_LINE + status] * (bool(analyses) and status is not Status.APPROVED)
        lines += [f"{word} {', '.join(own)}" for word, own in analyses.items() if own]
    return "".join(line + "\n" for line in lines).encode()
