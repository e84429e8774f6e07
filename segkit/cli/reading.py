"""The options that say how a file is read, shared by the commands."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from segkit import formats
from segkit.core.entries import Status
from segkit.core.errors import SegkitError
from segkit.core.progress import Monitor
from segkit.core.sources import Dataset, Role
from segkit.formats import ReadOptions, Shape, Work
from segkit.formats.readers import contents
from segkit.project import library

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
    click.option("--approve/--no-approve", default=None, help="What look like guesses were checked."),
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
    forms = sum(len(each.occurrences) for each in dataset.sources)
    found = f"{forms:,} forms, {len(dataset.entries):,} different entries"
    lines = [
        f"{file.name}: {found}" + f", {len(dataset.affixes):,} known morphemes" * bool(dataset.affixes) + "."
    ]
    layout = [f"{c.option} {c.answers[c.value]}" for c in reading.choices if c.option == "sheet"]
    layout += [f"{column.name}={column.role}" for column in reading.columns if column.role is not Role.IGNORE]
    lines += [f"Read as: {', '.join(layout)}."] * bool(layout)
    lines += [f"{part.source.name}: {part.source.summary}" for part in dataset.parts] or [source.summary]
    problems = [problem for each in dataset.sources for problem in each.problems]
    lines += [
        f"{c.question} Assumed: {c.answers[c.value]}. To say otherwise, use {c.flag}."
        for c in reading.questions
    ]
    for problem in problems[:_MOST_PROBLEMS]:
        where = f"Line {problem.line}{'' if problem.kept else ' left out'}: " if problem.line else ""
        lines.append(f"{where}{problem.reason} {problem.text and f'({problem.text})'}".strip())
    if rest := problems[_MOST_PROBLEMS:]:
        by_reason: dict[str, list[str]] = {}
        for problem in rest:
            by_reason.setdefault(problem.reason, []).append(str(problem.line))
        lines += [f"Also lines {', '.join(numbers)}: {reason}" for reason, numbers in by_reason.items()]
    click.echo("\n  ".join(lines), err=True)
    return dataset


def is_project(file: Path) -> bool:
    return file.suffix.lower() == library.SUFFIX


def read_project(file: Path, suggesting: Monitor | None = None) -> Work:
    """A project as it stands. With a monitor for `suggesting`, words that have no suggestion yet get one."""
    with library.visit(file) as workspace:
        state = workspace.state
        lines = [
            f"{file.name}: the project {state.about.name}, with {len(state.results):,} entries.",
            *state.losses,
        ]
        click.echo("\n  ".join(lines), err=True)
        if suggesting and any(
            not result.suggestion and result.status is Status.SUGGESTED for result in state.results.values()
        ):
            workspace.suggester.refresh()
            while (job := workspace.suggester.job) and job.running:
                suggesting.report(job.done, job.message)
                job.wait(0.2)
            if job and job.error:
                raise SegkitError(job.error)
        return workspace.work()
