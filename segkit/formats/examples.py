"""Interlinear examples for a paper: LaTeX, and tables that paste into Word."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape

import regex

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Result, Status
from segkit.core.sources import Sentence
from segkit.core.tex import tex
from segkit.formats.reports import page
from segkit.formats.work import InSentence, Shown, sentences

_LABEL = regex.compile(r"(?<![\p{L}\p{M}\d])(?!I\b)(\d*[A-Z][A-Z\d]*)(?![\p{L}\p{M}])")
_DOCUMENT = r"""% Compile with XeLaTeX or LuaLaTeX, in a font that has the language's letters.
\documentclass{article}
\usepackage{fontspec}
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{\IfFontExistsTF{Noto Serif}{\setmainfont{Noto Serif}}{}}
PACKAGE
\begin{document}

EXAMPLES

\end{document}
"""
_GB4E = r"""\begin{exe}
\ex
\gll %s \\
     %s \\
%s\end{exe}"""
_EXPEX = r"""\ex
\begingl
\gla %s //
\glb %s //
%s\endgl
\xe"""
_GUESS = "not yet approved"
_LINE_WIDTH = 62  # Letters, after which a table continues below.


@dataclass
class Example:
    translation: str
    columns: list[tuple[str, str]] = field(default_factory=list)  # Each word's form and gloss.
    guessed: bool = False

    def add(self, result: Result, analysis: Analysis, typed: str | None = None) -> None:
        self.columns.append(leipzig.lines(analysis, typed))
        self.guessed |= result.status is not Status.APPROVED


def of_sentence(shown: Shown, sentence: Sentence, items: Sequence[InSentence | str]) -> Example:
    """A word whose analysis is not to be shown stands undivided and unglossed."""
    example, opening = Example(sentence.translation), ""
    for item in items:
        if isinstance(item, str) and (not example.columns or unicodedata.category(item[0]) in ("Ps", "Pi")):
            opening += item
        elif isinstance(item, str):
            example.columns[-1] = example.columns[-1][0] + item, example.columns[-1][1]
        else:
            if shown.includes(item.result):
                example.add(item.result, item.result.analysis, item.typed)
            else:
                example.columns.append((item.typed, ""))
            example.columns[-1], opening = (opening + example.columns[-1][0], example.columns[-1][1]), ""
    return example


def _examples(shown: Shown) -> Iterator[Example]:
    texts = [each for source in shown.texts for each in sentences(shown, source)]
    chosen = shown.options.chosen
    if chosen is None:
        yield from (example for each in texts if (example := of_sentence(shown, *each)).columns)
    items = dict(reversed(texts))
    for item in (r.entry.id for r in shown.outside(shown.texts)) if chosen is None else chosen:
        if isinstance(item, Sentence):
            if (example := of_sentence(shown, item, items.get(item, ()))).columns:
                yield example
        elif item in shown.by_id and shown.includes(result := shown.by_id[item]):
            for analysis in result.analyses:
                example = Example("; ".join(result.entry.meanings))
                example.add(result, analysis)
                yield example


def _small_caps(gloss: str, literal: Callable[[str], str], markup: str) -> str:
    parts = _LABEL.split(gloss)
    return "".join(markup % part.lower() if at % 2 else literal(part) for at, part in enumerate(parts))


def _tex_lines(example: Example) -> tuple[str, str, str]:
    def braced(item: str) -> str:
        item = "\\relax{}" * item.startswith(tuple("@+[]")) + item  # These are commands of expex.
        return item if regex.fullmatch(r"[\p{L}\\][^\s]*", item) else f"{{{item}}}"

    forms = " ".join(braced(tex(form)) for form, _ in example.columns)
    glosses = " ".join(
        braced(_small_caps(gloss, _spaced_tex, r"\textsc{%s}")) for _, gloss in example.columns
    )
    free = [f"‘{tex(example.translation)}’"] * bool(example.translation) + [f"({_GUESS})"] * example.guessed
    return forms, glosses, " ".join(free)


def _spaced_tex(text: str) -> str:
    return " ".join(map(tex, text.split(" ")))


def _latex(shown: Shown, package: str, example: str, translation: str) -> bytes:
    """`example` has places for the forms, the glosses and any `translation`."""
    written = [
        example % (forms, glosses, translation % free if free else "")
        for forms, glosses, free in map(_tex_lines, _examples(shown))
    ]
    return _DOCUMENT.replace("PACKAGE", package).replace("EXAMPLES", "\n\n".join(written)).encode()


def write_gb4e(shown: Shown) -> bytes:
    return _latex(shown, "\\usepackage{gb4e}\n\\noautomath", _GB4E, "\\glt %s\n")


def write_expex(shown: Shown) -> bytes:
    return _latex(shown, "\\usepackage{expex}", _EXPEX, "\\glft %s //\n")


def write_html(shown: Shown) -> bytes:
    """Styles are inline, since those are what Word keeps on pasting."""
    parts = []
    for number, example in enumerate(_examples(shown), 1):
        lines: list[list[tuple[str, str]]] = [[]]
        for column in example.columns:
            if lines[-1] and sum(max(map(len, each)) + 2 for each in [*lines[-1], column]) > _LINE_WIDTH:
                lines.append([])
            lines[-1].append(column)
        first_letter = next((char for form, _ in example.columns for char in form if char.isalpha()), "a")
        direction = "rtl" if unicodedata.bidirectional(first_letter) in ("R", "AL") else "ltr"
        for at, line in enumerate(lines):
            # Word processors wrap a cell at its hyphens unless they are given its width.
            cells = [(40, f"({number})" * (at == 0), "")]
            cells += [
                (18 + 9 * max(len(f), len(g)), f"<i>{escape(f)}</i>", _html_gloss(g, direction))
                for f, g in line
            ]
            forms = "".join(f'<td nowrap width="{width}">{form}</td>' for width, form, _ in cells)
            glosses = "".join(f'<td nowrap width="{width}">{gloss}</td>' for width, _, gloss in cells)
            total = sum(width for width, _, _ in cells)
            parts.append(
                f'<table dir="{direction}" width="{total}"><tr>{forms}</tr><tr>{glosses}</tr></table>'
            )
        free = [f"‘{escape(example.translation)}’"] * bool(example.translation) + [
            f"({_GUESS})"
        ] * example.guessed
        parts.append(f'<p style="margin:2pt 0 12pt 30pt">{" ".join(free)}</p>')
    return page(f"Examples: {shown.work.name}", parts)


def _html_gloss(gloss: str, direction: str) -> str:
    """Right to left, each gloss is set apart, so that it stands under its own morph."""
    markup = '<span style="font-variant:small-caps">%s</span>'
    if direction == "ltr":
        return _small_caps(gloss, escape, markup)
    parts = re.split("([-=~])", gloss)
    return "".join(
        p if at % 2 else f"<bdi>{_small_caps(p, escape, markup)}</bdi>" for at, p in enumerate(parts)
    )
