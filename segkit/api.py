"""What `segkit` offers to a notebook or a script."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from segkit import formats
from segkit.core import leipzig
from segkit.core.affixes import Affix as Affix
from segkit.core.analysis import Analysis as Analysis
from segkit.core.entries import Entry as Entry
from segkit.core.entries import Result as Result
from segkit.core.errors import SegkitError as SegkitError
from segkit.core.sources import Dataset, Source
from segkit.evaluation import Contender as Contender
from segkit.evaluation import compare as compare
from segkit.evaluation import score as score
from segkit.evaluation import without_answer as without_answer
from segkit.formats import ReadOptions as ReadOptions
from segkit.formats.options import PROPOSED
from segkit.formats.writers import check_target
from segkit.grammar.knowledge import Knowledge as Knowledge
from segkit.models import create as create
from segkit.models.shared.base import Model

if TYPE_CHECKING:
    import pandas


_read: set[Path] = set()  # No export replaces these.


def read(file: str | Path, options: ReadOptions = PROPOSED) -> Dataset:
    """Read any supported file."""
    dataset = formats.read(file, options)
    _read.add(Path(file).resolve())
    return dataset


def segment(entries: Iterable[Entry], model: Model | None = None) -> list[Result]:
    """The suggestions of a fitted `model`, or else of `auto`, under the entries' own decisions."""
    entries = list(entries)
    return list(map(Result, entries, (model or create().fit(entries)).segment(entries)))


def to_frame(results: Iterable[Result]) -> "pandas.DataFrame":
    """The columns of `segkit segment`, with a row for each entry."""
    import pandas

    rows = [
        (
            r.entry.word,
            r.entry.lemma,
            ";".join(r.entry.features or ()),
            *leipzig.lines(r.analysis),
            r.confidence,
            r.status.value,
        )
        for r in results
    ]
    columns = ["word", "lemma", "features", "segmentation", "glosses", "confidence", "status"]
    return pandas.DataFrame(rows, columns=columns).astype({"confidence": float})


def write(results: Sequence[Result], file: str | Path, source: Source | None = None) -> None:
    """Export in the format that the file's extension names. With `source`, a table keeps its own shape."""
    path = Path(file)
    check_target(path, _read)
    work = formats.Work(results, [source] if source else [], name=path.stem)
    path.write_bytes(formats.write(work, formats.format_of(path.name)))
