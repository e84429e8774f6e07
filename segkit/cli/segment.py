"""`segkit segment`: a file in, its words divided into morphs out."""

import re
import sys
from pathlib import Path

import click
from msgspec.structs import replace

from segkit import models
from segkit.cli.reading import read_and_report, reading_options
from segkit.core.entries import Entry, Result
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.core.progress import Monitor
from segkit.core.sources import Dataset, Role, Sentence
from segkit.formats import WRITERS, ReadOptions, Work, WriteOptions, format_of
from segkit.formats.table import spreadsheet
from segkit.formats.work import Shown
from segkit.grammar.knowledge import Knowledge

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for key, equals, value in (setting.partition("=") for setting in given):
        if not equals:
            raise click.BadParameter(f"“{key}” should be KEY=VALUE.")
        try:
            settings[key] = (
                Path(value[1:]).read_text(encoding="utf-8-sig") if value.startswith("@") else value
            )
        except UnicodeError:
            raise click.BadParameter(f"“{value[1:]}” is not UTF-8 text.") from None
    return settings


@click.command()
@click.argument("file", type=_FILE)
@click.option("--model", "name", type=click.Choice(list(models.MODELS)), default="auto", show_default=True)
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_settings,
    help="A setting of the model. KEY=@FILE reads the value from a file.",
)
@click.option("--train", type=_FILE, help="Learn from this file alone.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--letters", default="", help="Letters of several characters, which are never cut: 'ts aa ng'.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file. Its extension picks the format.",
)
@click.option(
    "--guesses/--approved-only", default=None, help="Unless told, guesses go where the format can mark them."
)
@click.option("--flat", is_flag=True, help="Write a row for each entry, and not the input's own table.")
@click.option("--writing-system", default="", metavar="CODE", help="The words' writing system, for FLEx.")
@click.option(
    "--example",
    "examples",
    multiple=True,
    metavar="TEXT",
    help="A word or a sentence's reference, to be set as an example.",
)
@reading_options
def segment(
    file: Path,
    name: str,
    settings: dict[str, str],
    train: Path | None,
    seed: int,
    letters: str,
    output: Path | None,
    guesses: bool | None,
    flat: bool,
    writing_system: str,
    examples: tuple[str, ...],
    options: ReadOptions,
) -> None:
    """Divide the words of FILE into morphs, and print them as TSV."""
    if "seed" in settings:
        raise SegkitError("Give the seed with --seed.")
    model = models.create(name, seed, **settings)
    writer = WRITERS[format_of(output.name)] if output else None
    if output and output.exists() and any(given and output.samefile(given) for given in (file, train)):
        raise SegkitError(f"“{output}” is the input. Choose another name, so that it is not overwritten.")
    if output and not output.parent.is_dir():
        raise SegkitError(f"There is no folder “{output.parent}”.")
    dataset = read_and_report(file, options)
    training = read_and_report(train, options) if train else dataset
    knowledge = Knowledge(tuple(re.findall(r"[^\s,]+", nfc(letters))), training.affixes)
    monitor = Monitor(_show_progress)
    model.fit(training.entries, knowledge, monitor.part(0, 0.9))
    suggestions = model.segment(_as_new_words(dataset, training), monitor.part(0.9, 1))
    _show_progress(1, "")
    work = Work(
        list(map(Result, dataset.entries, suggestions)),
        [dataset.source],
        knowledge,
        file.stem,
        model.evidence(),
    )
    if not (output and writer):
        click.echo(spreadsheet.listing(Shown(work, WriteOptions(guesses=guesses is not False))), nl=False)
        return
    chosen = tuple(item for wanted in examples for item in _examples(dataset, wanted)) or None
    choices = WriteOptions(guesses=guesses, flat=flat, writing_system=writing_system, chosen=chosen)
    shown = writer.shown(work, choices)
    if not shown.results:
        raise SegkitError(
            "No word is approved, so there is nothing to write. Add --guesses to include guesses."
        )
    output.write_bytes(writer.render(shown))
    unknown = writer.suffix in (".flex.zip", ".flextext", ".lift") and not (
        writing_system or work.writing_system
    )
    notes = ["FLEx needs your project's code for the words: give it with --writing-system."] * unknown
    click.echo(" ".join(filter(None, [f"Wrote {output}.", writer.left_out(shown), *notes])), err=True)


def _as_new_words(dataset: Dataset, training: Dataset) -> list[Entry]:
    """Beside training words with features, a wholly empty column of features means bare stems."""
    layout = dataset.source.layout
    if layout and Role.FEATURES in layout.roles and any(entry.features for entry in training.entries):
        return [entry if entry.features else replace(entry, features=()) for entry in dataset.entries]
    return list(dataset.entries)


def _examples(dataset: Dataset, wanted: str) -> list[str | Sentence]:
    found: list[str | Sentence] = [entry.id for entry in dataset.entries if entry.word == nfc(wanted)]
    found += [
        sentence for sentence in dataset.source.sentences if wanted in (sentence.reference, sentence.text)
    ]
    if not found:
        raise SegkitError(f"“{wanted}” is neither a word of the file nor one of its sentences.")
    return found


def _show_progress(done: float, message: str) -> None:
    if sys.stderr.isatty():
        line = f"{done:4.0%} {message}" if message else ""
        click.echo(f"\r{line[:70]:70}\r", nl=False, err=True)
