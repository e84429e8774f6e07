"""Users' text on a page. Streamlit reads most strings as Markdown, so theirs go through here."""

import re
import zlib
from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal

import streamlit as st

from segkit.core import leipzig
from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Result, Status
from segkit.grammar.inventory import allomorphs

STATUS_SIGNS = {Status.SUGGESTED: "○", Status.APPROVED: "✓", Status.FLAGGED: "⚑"}
_HUES = (32, 212, 140, 335, 268, 55, 182, 8, 95, 300, 238, 162)


class Html(str):
    """Markup that is safe to show, because all text in it was escaped."""


def tag(name: str, *content: object, **attributes: object) -> Html:
    """An element. Content is escaped unless it is `Html`; `cls` is the class attribute."""
    inner = "".join(part if isinstance(part, Html) else escape(str(part)) for part in content)
    written = "".join(f' {"class" if k == "cls" else k}="{escape(str(v))}"' for k, v in attributes.items())
    return Html(f"<{name}{written}>{inner}</{name}>")


def md(text: str) -> str:
    """`text` for a label or any other place that reads Markdown."""
    # Arrows, dashes and :icons: are replaced after escapes are read, so a word joiner has to break them up.
    joined = re.sub(r"(?<=[-<>=~:])(?=\S)", "\u2060", " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def notice(message: str, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    """Like `st.info` and its kin, for a message that may quote the user's words."""
    st.html(tag("div", message, cls=f"sk-notice sk-{kind}", role="alert" if kind == "error" else "status"))


def file_name(name: str) -> str:
    """A project's name as the stem of a file name, on any system."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).strip(" .")[:80] or "segkit"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """A short table to read, whose cells are text or `Html`. Numbers align right."""

    def cell(value: object) -> Html:
        return tag("td", f"{value:,}", cls="sk-number") if isinstance(value, int) else tag("td", value)

    body = [list(row) for row in rows]
    numeric = [isinstance(value, int) for value in body[0]] if body else [False] * len(headings)
    head = tag("tr", *(tag("th", h, cls="sk-number" * n) for h, n in zip(headings, numeric, strict=True)))
    lines = (tag("tr", *map(cell, row)) for row in body)
    st.html(tag("div", tag("table", tag("thead", head), tag("tbody", *lines)), cls="sk-table"))


def hue(label: str, known: Sequence[str] = ()) -> int:
    """A morpheme's colour. Those among `known` differ from each other as far as the palette goes."""
    return _HUES[(known.index(label) if label in known else zlib.crc32(label.encode())) % len(_HUES)]


def chip(text: str, label: str, known: Sequence[str] = ()) -> Html:
    return tag("bdi", text, cls="sk-chip", style=f"--hue:{hue(label, known)}")


def interlinear(analysis: Analysis, known: Sequence[str] = ()) -> Html:
    """A word as coloured morphs over their glosses."""
    spelled, analysis = analysis, analysis.divided
    columns, labels = (
        [],
        {m: each.label for m, each in zip(analysis.morphs, allomorphs(analysis), strict=True)},
    )
    for morph, (start, end) in leipzig.layout(analysis):
        form = analysis.word[start:end] or leipzig.ZERO
        shown = (
            tag("bdi", form, cls="sk-stem") if morph.kind is Kind.STEM else chip(form, labels[morph], known)
        )
        column, gap = (
            tag("span", shown, tag("small", morph.gloss, dir="auto", title=morph.gloss)),
            tag("span", "␣", cls="sk-quiet"),
        )
        columns += [gap] * form.startswith(" ") + [column] + [gap] * form[1:].endswith(" ")
    if spelled.unaligned and spelled.word != analysis.word:
        columns.insert(0, tag("span", tag("bdi", f"{spelled.word}:"), cls="sk-quiet"))
    return tag("span", *columns, cls="sk-word", dir=direction(analysis.word))


def direction(word: str) -> str:
    return (
        "rtl" if re.search("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e800-\U0001efff]", word) else "ltr"
    )


def words(results: Iterable[Result], known: Sequence[str] = ()) -> Html:
    """Example words, side by side."""
    return tag("div", *(interlinear(result.analysis, known) for result in results), cls="sk-words")


def status(result: Result) -> Html:
    return tag("span", f"{STATUS_SIGNS[result.status]} {result.status}", cls=f"sk-status sk-{result.status}")
