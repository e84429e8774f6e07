"""`segkit segment`: a file in, its words divided into morphs out."""

import re
import sys
from pathlib import Path

import click
from click.core import ParameterSource
from msgspec.structs import replace

from segkit import models
from segkit.cli.reading import is_project, read_and_report, read_project, reading_options
from segkit.core.entries import Entry, Result
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.core.progress import Monitor
from segkit.core.sources import Role, Sentence
from segkit.formats import WRITERS, ReadOptions, Work, WriteOptions, format_of
from segkit.formats.table import spreadsheet
from segkit.formats.work import Shown
from segkit.formats.writers import check_target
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
@click.option("--underlying", is_flag=True, help="Print a last column, of the morphs' underlying forms.")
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
    underlying: bool,
    flat: bool,
    writing_system: str,
    examples: tuple[str, ...],
    options: ReadOptions,
) -> None:
    """Divide the words of FILE into morphs, and print them as TSV. A project is given as it stands."""
    if "seed" in settings:
        raise SegkitError("Give the seed with --seed.")
    if underlying and output:
        raise SegkitError("--underlying adds a column to what is printed, so it cannot go with --output.")
    model = models.create(name, seed, **settings)
    writer = WRITERS[format_of(output.name)] if output else None
    if output:
        check_target(output, filter(None, [file, train]))
    declared = tuple(re.findall(r"[^\s,]+", nfc(letters)))
    sources = map(click.get_current_context().get_parameter_source, ("name", "settings", "seed", "letters"))
    chosen_model = any(source is ParameterSource.COMMANDLINE for source in sources)
    if is_project(file) and not (train or chosen_model):
        work = read_project(file, Monitor(_show_progress))
    else:
        work = _given(file, options)
        training = _given(train, options) if train else work
        knowledge = replace(training.knowledge, letters=declared or training.knowledge.letters)
        monitor, taught = Monitor(_show_progress), [result.entry for result in training.results]
        model.fit(taught, knowledge, monitor.part(0, 0.9))
        suggestions = model.segment(_as_new_words(work, taught), monitor.part(0.9, 1))
        results = [Result(old.entry, new) for old, new in zip(work.results, suggestions, strict=True)]
        work = replace(work, results=results, knowledge=knowledge, evidence=model.evidence())
    _show_progress(1, "")
    if not (output and writer):
        click.echo(
            spreadsheet.listing(Shown(work, WriteOptions(guesses=guesses is not False)), underlying), nl=False
        )
        return
    chosen = tuple(item for wanted in examples for item in _examples(work, wanted)) or None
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


def _given(file: Path, options: ReadOptions) -> Work:
    """What a file or a project says, before any model has seen it."""
    if is_project(file):
        return read_project(file)
    dataset = read_and_report(file, options)
    return Work(
        list(map(Result, dataset.entries)), dataset.sources, Knowledge(affixes=dataset.affixes), file.stem
    )


def _as_new_words(work: Work, taught: list[Entry]) -> list[Entry]:
    """Beside training words with features, a wholly empty column of features means bare stems."""
    entries = [result.entry for result in work.results]
    featured = all(source.layout and Role.FEATURES in source.layout.roles for source in work.sources)
    if featured and any(entry.features for entry in taught):
        return [entry if entry.features else replace(entry, features=()) for entry in entries]
    return entries


def _examples(work: Work, wanted: str) -> list[str | Sentence]:
    found: list[str | Sentence] = [r.entry.id for r in work.results if r.entry.word == nfc(wanted)]
    sentences = (sentence for source in work.sources for sentence in source.sentences)
    found += [sentence for sentence in sentences if wanted in (sentence.reference, sentence.text)]
    if not found:
        raise SegkitError(f"“{wanted}” is neither a word of the file nor one of its sentences.")
    return found


def _show_progress(done: float, message: str) -> None:
    if sys.stderr.isatty():
        line = f"{done:4.0%} {message}" if message else ""
        click.echo(f"\r{line[:70]:70}\r", nl=False, err=True)
