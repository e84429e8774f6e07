"""`segkit segment`: a file in, its words divided into morphs out."""

from pathlib import Path

import click

from segkit import leipzig, models
from segkit.cli.reading import read_and_report, reading_options
from segkit.entries import Result, Status
from segkit.formats import ReadOptions
from segkit.knowledge import Knowledge

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for key, equals, value in (setting.partition("=") for setting in given):
        if not equals:
            raise click.BadParameter(f"“{key}” should be KEY=VALUE.")
        settings[key] = Path(value[1:]).read_text(encoding="utf-8-sig") if value.startswith("@") else value
    return settings


@click.command()
@click.argument("file", type=_FILE)
@click.option("--model", "name", type=click.Choice(list(models.MODELS)), default="auto", show_default=True)
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", callback=_settings)
@click.option("--train", type=_FILE, help="Learn from this file alone.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@click.option("--letters", default="", help="Letters of several characters, never cut: 'ts aa ng'.")
@reading_options
def segment(
    file: Path,
    name: str,
    settings: dict[str, str],
    train: Path | None,
    seed: int,
    letters: str,
    options: ReadOptions,
) -> None:
    """Divide the words of FILE into morphs."""
    model = models.create(name, seed, **settings)
    dataset = read_and_report(file, options)
    training = read_and_report(train, options) if train else dataset
    model.fit(training.entries, Knowledge(tuple(letters.replace(",", " ").split()), training.affixes))
    suggestions = model.segment(dataset.entries)
    results = {e.id: Result(e, s) for e, s in zip(dataset.entries, suggestions, strict=True)}
    lines = ["word\tlemma\tfeatures\tsegmentation\tglosses\tconfidence\tstatus"]
    for occurrence in dataset.source.occurrences:
        result = results[occurrence.entry]
        entry, typed = result.entry, occurrence.typed
        analysis = leipzig.lines(result.analysis, typed, plain=result.status is Status.SUGGESTED)
        confidence = "" if result.confidence is None else f"{result.confidence:.6f}"
        lines.append(
            "\t".join(
                [typed, entry.lemma, ";".join(entry.features or ()), *analysis, confidence, result.status]
            )
        )
    click.echo("\n".join([*lines, ""]).encode(), nl=False)
