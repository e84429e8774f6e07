"""The morphemes as a table, and HTML files that need no network."""

from collections.abc import Iterable
from html import escape
from itertools import islice

from segkit.core.analysis import Kind
from segkit.core.entries import Status
from segkit.core.leipzig import lines
from segkit.formats.work import Shown
from segkit.grammar.inventory import Allomorph
from segkit.grammar.lexicon import Morpheme, Origin

_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 12pt "Charis SIL", "Noto Serif", Cambria, serif; margin: 1.2em; color: #111; background: #fff }}
table {{ border-collapse: collapse }}
td, th {{ padding: 1pt 12pt 1pt 0; text-align: start; vertical-align: top }}
td[width] {{ padding: 0 6pt 0 0 }}
th {{ border-bottom: 1px solid }}
button {{ float: right; font: 10pt sans-serif; padding: 4pt 10pt }}
@media print {{ button {{ display: none }} }}
</style>
<main>
{body}
</main>
<script>
const copy = Object.assign(document.createElement("button"), {{textContent: "Copy for Word"}});
copy.onclick = () => {{
  getSelection().selectAllChildren(document.querySelector("main"));
  document.execCommand("copy");
}};
document.body.prepend(copy);
</script>
"""


def page(title: str, parts: Iterable[str]) -> bytes:
    """`parts` are markup, in which the user's text is already escaped."""
    return _PAGE.format(title=escape(title), body="\n".join(parts)).encode()


def morpheme_rows(shown: Shown, stems: bool = True) -> list[list[str]]:
    """A heading, and a row for each allomorph: affixes first, and the commonest first."""
    inventory = shown.inventory
    rows = [["class", "gloss", "allomorph", "type", "words", "approved", "examples", "underlying"]]
    for group in inventory.word_classes:
        shapes = [shape for morpheme in inventory.morphemes(group) for shape, _ in morpheme.allomorphs]
        shapes += [Allomorph(group, "", Kind.STEM, form, 0) for form, _ in inventory.stems(group) if stems]
        for shape in shapes:
            results = [inventory.results[key] for key in inventory.words_with(shape)]
            approved = [result for result in results if result.status is Status.APPROVED]
            examples = [lines(result.analysis)[0] for result in islice(approved or results, 3)]
            own = (
                m.gloss for m in results[0].analysis.morphs if m.kind is Kind.STEM and shape.kind is Kind.STEM
            )
            counts = str(len(results)), str(len(approved))
            shape = shape._replace(gloss=next(own, shape.gloss))
            morpheme = shown.lexicon.of(shape, results[0].entry.lemma)
            about = group, shape.gloss, shape.written, shape.kind
            rows.append(
                [*about, *counts, ", ".join(examples), _underlying(morpheme, bool(shown.options.guesses))]
            )
    return rows


def _underlying(morpheme: Morpheme, guesses: bool) -> str:
    if morpheme.origin is Origin.GIVEN:
        return morpheme.written
    return f"{morpheme.written} (guess)" if guesses and len(morpheme.shapes) > 1 else ""


def write_allomorphs(shown: Shown) -> bytes:
    heading, *rows = morpheme_rows(shown, stems=False)
    start = 0 if any(row[0] for row in rows) else 1
    table = ["<table><tr>", *(f"<th>{cell.capitalize()}</th>" for cell in heading[start:]), "</tr>"]
    table += [
        "<tr>" + "".join(f"<td><bdi>{escape(c)}</bdi></td>" for c in row[start:]) + "</tr>" for row in rows
    ]
    return page(f"Allomorphs: {shown.work.name}", [*table, "</table>"])
