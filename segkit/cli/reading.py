"""The options that say how a file is read, shared by the commands."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from segkit import formats
from segkit.core.sources import Dataset, Role
from segkit.formats import ReadOptions, Shape
from segkit.formats.readers import contents

_MOST_PROBLEMS = 50


def _columns(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Role]:
    pairs = [text.rpartition("=") for text in given]
    for name, _, role in pairs:
        if not name or role.lower() not in list(Role):
            raise click.BadParameter(f"give NAME=ROLE, where the role is one of: {', '.join(Role)}.")
    return {name: Role(role.lower()) for name, _, role in pairs}


_OPTIONS = [
    click.option(
        "--format", type=click.Choice(["table", "text", "toolbox", "morfessor"]), help="What a text file is."
    ),
    click.option("--encoding", help="The encoding of a file that is not Unicode, such as cp1251."),
    click.option("--delimiter", help="The character between columns, or 'tab'."),
    click.option("--sheet", help="The sheet of a workbook, or the file in an archive."),
    click.option(
        "--header", type=click.IntRange(0), metavar="ROW", help="The row of headings, or 0 for none."
    ),
    click.option(
        "--shape", type=click.Choice([shape.value for shape in Shape]), help="How the table is laid out."
    ),
    click.option("--words", metavar="COLUMN", help="The column of words."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=ROLE",
        callback=_columns,
        help="The role of a column, Toolbox marker or ELAN tier.",
    ),
    click.option("--language", help="The language or writing system to read, of several."),
    click.option("--skip", multiple=True, metavar="TEXT", help="A placeholder that stands for no word."),
    click.option(
        "--variants", metavar="CHARACTERS", help="What separates several forms in a cell, such as ',~'."
    ),
    click.option("--brackets/--no-brackets", default=None, help="Forms stand in <…>, /…/ or […]."),
    click.option("--divided/--no-divided", default=None, help="Words are typed as in ev-ler."),
    click.option("--affixes/--no-affixes", default=None, help="Forms such as -ka are known affixes."),
    click.option("--fill-down/--no-fill-down", default=None, help="An empty lemma continues the one above."),
]


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reading options to a command, which receives them as one argument: `options`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        options = ReadOptions(**{name: given.pop(name) for name in ReadOptions.__struct_fields__})
        delimiter = "\t" if options.delimiter in ("tab", "\\t") else options.delimiter
        shape = Shape(options.shape) if options.shape else None
        command(
            options=replace(options, delimiter=delimiter, shape=shape, skip=options.skip or None), **given
        )

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def read_and_report(file: Path, options: ReadOptions) -> Dataset:
    """Read a file, and tell on standard error how it was read and what became of its rows."""
    reading = formats.examine(contents(file), file.name, options)
    dataset = reading.result()
    source = dataset.source
    found = f"{len(source.occurrences):,} forms, {len(dataset.entries):,} different entries"
    lines = [
        f"{file.name}: {found}" + f", {len(dataset.affixes):,} known morphemes" * bool(dataset.affixes) + "."
    ]
    layout = [f"{c.option} {c.answers[c.value]}" for c in reading.choices if c.option == "sheet"]
    layout += [f"{column.name}={column.role}" for column in reading.columns if column.role is not Role.IGNORE]
    lines += [f"Read as: {', '.join(layout)}."] * bool(layout)
    lines += [source.summary]
    lines += [
        f"{c.question} Assumed: {c.answers[c.value]}. To say otherwise, use {c.flag}."
        for c in reading.questions
    ]
    for problem in source.problems[:_MOST_PROBLEMS]:
        where = f"Line {problem.line}{'' if problem.kept else ' left out'}: " if problem.line else ""
        lines.append(f"{where}{problem.reason} {problem.text and f'({problem.text})'}".strip())
    if rest := source.problems[_MOST_PROBLEMS:]:
        by_reason: dict[str, list[str]] = {}
        for problem in rest:
            by_reason.setdefault(problem.reason, []).append(str(problem.line))
        lines += [f"Also lines {', '.join(numbers)}: {reason}" for reason, numbers in by_reason.items()]
    click.echo("\n  ".join(lines), err=True)
    return dataset
