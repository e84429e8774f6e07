"""The options that say how a file is read, shared by the commands."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from segkit import formats
from segkit.formats import ReadOptions
from segkit.sources import Dataset

_OPTIONS = [
    click.option("--encoding", default="", help="The encoding of a file that is not Unicode."),
    click.option("--sheet", default="", help="The sheet of a workbook."),
]


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reading options to a command, which receives them as one argument: `options`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        chosen = {name: given.pop(name) for name in ReadOptions.__struct_fields__}
        command(options=ReadOptions(**chosen), **given)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def read_and_report(file: Path, options: ReadOptions) -> Dataset:
    """Read a file, and account for its rows on standard error."""
    dataset = formats.read(file, options)
    click.echo(f"{file.name}: {len(dataset.entries):,} entries.", err=True)
    for problem in dataset.source.problems:
        click.echo(f"Line {problem.line}: {problem.reason}", err=True)
    return dataset
