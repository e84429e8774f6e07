"""`segkit compare`: the models' scores on a file, or where they agree if it has no answers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from segkit import models
from segkit.cli.reading import read_and_report, reading_options
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.evaluation import curves, gold, reports
from segkit.evaluation.comparison import Comparison, Contest
from segkit.evaluation.contenders import Contender, usual
from segkit.formats import ReadOptions
from segkit.formats.writers import check_target
from segkit.grammar.knowledge import Knowledge

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_WRITERS: dict[str, Callable[[Comparison], str]] = {
    ".csv": reports.table,
    ".tsv": partial(reports.table, delimiter="\t"),
    ".tex": reports.latex,
    ".txt": reports.text,
}


class _ListedModels(click.Command):
    """Reads `--models a b` as `--models a --models b`, since click has no option of many values."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for arg in args:
            listing = spelled[-2:-1] == ["--models"] and not arg.startswith("-")
            is_file = arg.partition(":")[0] not in models.MODELS and Path(arg).is_file()
            spelled += ["--models", arg] if listing and not is_file else [arg]
        return super().parse_args(ctx, spelled)


def _contender(written: str) -> Contender:
    name, _, listed = written.partition(":")
    settings = [setting.partition("=") for setting in listed.split(",") if setting]
    if not all(equals for _, equals, _ in settings):
        raise SegkitError(f"“{written}” should be NAME, or NAME:KEY=VALUE,KEY=VALUE.")
    return Contender(name, {key: value for key, _, value in settings}).normalised()


@click.command(cls=_ListedModels)
@click.argument("file", type=_FILE)
@click.option(
    "--models",
    "names",
    multiple=True,
    metavar="NAME ...",
    help=f"Any of {', '.join(models.MODELS)}, or a variant: adaptor:grammar=Simple,sweeps=100.",
)
@click.option("--gold", "gold_file", type=_FILE, help="Score against this file, which no model sees.")
@click.option("--no-corrections", is_flag=True, help="Let no model learn from the segmentations in FILE.")
@click.option(
    "--curves",
    "samples",
    type=click.IntRange(1),
    metavar="N",
    help="Add learning curves, of N samples a size.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--letters", default="", help="Letters of several characters, never cut: 'ts aa ng'.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help=", ".join(_WRITERS))
@reading_options
def compare(
    file: Path,
    names: tuple[str, ...],
    gold_file: Path | None,
    no_corrections: bool,
    samples: int | None,
    seed: int,
    letters: str,
    output: Path | None,
    options: ReadOptions,
) -> None:
    """Score the models against the segmentations in FILE, or else show how far they agree."""
    contenders = [replace(c, corrections=not no_corrections) for c in [*map(_contender, names)] or usual()]
    dataset = read_and_report(file, options)
    entries, knowledge = (
        dataset.entries,
        Knowledge(tuple(nfc(letters).replace(",", " ").split()), dataset.affixes),
    )
    if gold_file:
        references = read_and_report(gold_file, ReadOptions()).entries
        against = gold.referenced(entries, references, f"the file {gold_file.name}")
    else:
        against = next(iter(gold.available(entries).values()), gold.NO_GOLD)
    if (output or samples) and not against.entries:
        raise SegkitError(
            f"There can be no scores, as {file.name} has no segmentations. Give a file as --gold."
        )
    if output:
        _check(output, [file, gold_file or file])

    contest = Contest(entries, against, contenders, knowledge, seed)
    for standing in contest.play({}):
        if standing.conditions and standing.ran:
            click.echo(f"{standing.title}: {reports.duration(standing.conditions)}", err=True)
    comparison = contest.summary()
    if samples:
        points = curves.curves(entries, against, comparison.contenders, knowledge, seed, samples)
        comparison = replace(comparison, curves=tuple(points))
    click.echo(reports.text(comparison).encode(), nl=False)
    if output:
        output.write_text(_WRITERS[output.suffix.lower()](comparison), encoding="utf-8")


def _check(output: Path, inputs: list[Path]) -> None:
    if output.suffix.lower() not in _WRITERS:
        raise SegkitError(
            f"Scores cannot be written to {output.name}. End it in one of {', '.join(_WRITERS)}."
        )
    check_target(output, inputs)
