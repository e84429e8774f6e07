"""The formats that are written. A new one is a function from `Shown` to bytes, and a line in `WRITERS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from segkit.core.errors import SegkitError
from segkit.formats import cldf, examples, flextext, lift, morfessor, reports, unimorph
from segkit.formats.options import listed
from segkit.formats.table import spreadsheet
from segkit.formats.work import DEFAULTS, Shown, Work, WriteOptions


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    render: Callable[[Shown], bytes]
    marks_guesses: bool = False
    fits: Callable[[str], bool] = lambda word: True  # Whether the format can spell a word.
    omits: Callable[[Shown], str] = lambda shown: ""  # A sentence on any other words that it leaves out.
    returns: bool = False  # Whether it has a record, by which a correction made outside can be told.

    def shown(self, work: Work, options: WriteOptions = DEFAULTS) -> Shown:
        guesses = self.marks_guesses if options.guesses is None else options.guesses
        return Shown(work, replace(options, guesses=guesses))

    def write(self, work: Work, options: WriteOptions = DEFAULTS) -> bytes:
        shown = self.shown(work, options)
        if not shown.results:
            raise SegkitError(
                "No word is approved yet, and guesses are not included. There is nothing to export."
            )
        return self.render(shown)

    def left_out(self, shown: Shown) -> str:
        """A sentence on the words that the format cannot hold, if there are any."""
        words = [result.entry.word for result in shown.results if not self.fits(result.entry.word)]
        return (
            f"{self.title} cannot spell these words, which are left out: {listed(words, 5)}."
            if words
            else self.omits(shown)
        )


def _graph(shown: Shown) -> bytes:
    from segkit.formats import graph  # networkx and pyvis take a while to load.

    return graph.write(shown)


WRITERS = {
    "xlsx": Writer("Excel workbook", ".xlsx", spreadsheet.write_xlsx, True, returns=True),
    "csv": Writer(
        "CSV", ".csv", spreadsheet.write_csv, True, omits=spreadsheet.beyond_one_table, returns=True
    ),
    "tsv": Writer(
        "TSV", ".tsv", spreadsheet.write_tsv, True, omits=spreadsheet.beyond_one_table, returns=True
    ),
    "flex": Writer(
        "FLEx texts with their lexicon", ".flex.zip", flextext.write_with_lexicon, True, returns=True
    ),
    "flextext": Writer("FLEx texts alone", ".flextext", flextext.write, True, returns=True),
    "lift": Writer("LIFT lexicon alone", ".lift", lift.write),
    "word": Writer("Examples for Word", ".html", examples.write_html),
    "gb4e": Writer("LaTeX examples (gb4e)", ".tex", examples.write_gb4e),
    "expex": Writer("LaTeX examples (expex)", ".expex.tex", examples.write_expex),
    "allomorphs": Writer("Allomorph table", ".allomorphs.html", reports.write_allomorphs, marks_guesses=True),
    "graph": Writer("Graph of morpheme order", ".graph.html", _graph),
    "cldf": Writer("CLDF", ".zip", cldf.write, True, returns=True),
    "unimorph": Writer("UniMorph", ".segmentations", unimorph.write, fits=unimorph.fits),
    "morfessor": Writer("Morfessor", ".txt", morfessor.write, fits=morfessor.fits),
}


def write(work: Work, format: str, options: WriteOptions = DEFAULTS) -> bytes:
    """The file of `work` in one of the `WRITERS`."""
    if format not in WRITERS:
        raise SegkitError(f"There is no format “{format}”. The formats are: {', '.join(WRITERS)}.")
    return WRITERS[format].write(work, options)


def format_of(file_name: str) -> str:
    """The format that a file's extension picks.

    >>> format_of("paper.tex"), format_of("Paper.EXPEX.tex")
    ('gb4e', 'expex')
    """
    fitting = [name for name, writer in WRITERS.items() if f".{file_name.lower()}".endswith(writer.suffix)]
    if not fitting:
        suffixes = ", ".join(writer.suffix for writer in WRITERS.values())
        raise SegkitError(f"The name “{file_name}” does not tell the format. End it with one of: {suffixes}.")
    return max(fitting, key=lambda name: len(WRITERS[name].suffix))


def check_target(output: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse to write over a file that was read, or into a folder that is not there."""
    if output.exists() and any(Path(each).exists() and output.samefile(each) for each in inputs):
        raise SegkitError(f"“{output}” is the input. Choose another name, so that it is not overwritten.")
    if not output.parent.is_dir():
        raise SegkitError(f"There is no folder “{output.parent}”.")
