"""Measures every accuracy figure in the docs: python -m benchmarks.accuracy --data FOLDER --write"""

import re
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.accuracy_protocols import Scores, Setting
from benchmarks.accuracy_suites import LANGUAGES, SUITES, Results, Suite
from segkit.core.errors import SegkitError
from segkit.models.shared.base import Memo

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"


class Trial(NamedTuple):
    suite: str
    system: str
    setting: Setting


def _measure(trials: list[Trial]) -> list[Scores]:
    memo: Memo = {}
    return [
        SUITES[name].protocol(SUITES[name].systems[system], setting, memo) for name, system, setting in trials
    ]


def measure(suites: dict[str, Suite], data: Path, jobs: int) -> dict[str, Results]:
    """The trials of one language and seed go to one process, where they share their unsupervised runs."""
    batches: dict[tuple[str, int], list[Trial]] = defaultdict(list)
    for name, suite in suites.items():
        for language in suite.languages:
            for seed in range(suite.seeds):
                settings = [Setting(data, language, size, seed) for size in suite.sizes]
                batches[language, seed] += [Trial(name, s, each) for each in settings for s in suite.systems]
    results = {name: Results(suite, defaultdict(list)) for name, suite in suites.items()}
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        measured = (pool.map if jobs > 1 else map)(_measure, batches.values())
        for done, ((language, seed), found) in enumerate(zip(batches, measured, strict=True), 1):
            click.echo(f"{done} of {len(batches)}: {language}, seed {seed}", err=True)
            for (name, system, setting), scores in zip(batches[language, seed], found, strict=True):
                results[name].runs[system, language, setting.size].append(scores)
    return results


def section(name: str, results: Results) -> str:
    seeds = results.suite.seeds
    runs = f"Means of {seeds} runs" if seeds > 1 else "One run"
    return "\n\n".join(
        [*results.suite.tables(results), f"{runs} of the suite `{name}`, segkit {version('segkit')}."]
    )


def write(page: Path, name: str, text: str) -> None:
    """Replace what stands between a suite's two markers."""
    between = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
    written, found = between.subn(lambda _: f"\n{text}\n\n", page.read_text(encoding="utf-8"))
    if not found:
        raise SegkitError(f"{page} lacks the markers <!-- {name} --> and <!-- /{name} -->.")
    page.write_text(written, encoding="utf-8", newline="\n")


def draw(results: Results, file: Path) -> None:
    """Each language's learning curves, in the colours of the Compare page."""
    import altair as alt

    from segkit.ui.compare.charts import COLOURS

    suite = results.suite
    names = [LANGUAGES.get(language, language) for language in suite.languages]
    rows = [
        {"Language": name, "Model": system, "Training words": size}
        | {"Word accuracy, %": results.percent("accuracy", system, [language], size)}
        for language, name in zip(suite.languages, names, strict=True)
        for system in suite.systems
        for size in suite.sizes
    ]
    colours = alt.Scale(domain=list(suite.systems), range=[COLOURS[c.model] for c in suite.systems.values()])
    chart = (
        alt.Chart(alt.Data(values=rows), width=160, height=130)
        .mark_line(point=True)
        .encode(
            x=alt.X("Training words:O", axis=alt.Axis(labelAngle=0, format=",")),
            y=alt.Y("Word accuracy, %:Q", scale=alt.Scale(domain=[0, 100])),
            color=alt.Color(
                "Model:N", scale=colours, legend=alt.Legend(orient="top", title=None, labelFontSize=12)
            ),
            facet=alt.Facet(
                "Language:N", sort=names, columns=4, header=alt.Header(title=None, labelFontSize=12)
            ),
        )
    )
    chart.save(file)


def publish(name: str, results: Results, page: Path | None) -> None:
    text = section(name, results)
    click.echo(f"{text}\n")
    if page:
        write(page, name, text)
        if name == "heldout":
            draw(results, page.with_suffix(".svg"))


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option(
    "--jobs", type=click.IntRange(1), default=1, show_default=True, help="Processes to run at once."
)
@click.option("--seeds", type=click.IntRange(1), help="In place of each suite's own number of runs.")
@click.option("--languages", default="", help="In place of each suite's own, such as tur,mon.")
@click.option("--sizes", default="", help="In place of each suite's own, such as 100,500.")
@click.option("--systems", default="", help="Only these, such as Morfessor,LIMS.")
@click.option(
    "--write", "page", type=Path, is_flag=False, flag_value=PAGE, help="Put the tables in this page."
)
def main(
    names: tuple[str, ...],
    data: Path,
    jobs: int,
    seeds: int | None,
    languages: str,
    sizes: str,
    systems: str,
    page: Path | None,
) -> None:
    """Run the named suites, or all, and print their tables. A bare --write updates docs/benchmarks.md."""
    suites = {
        name: replace(
            suite,
            seeds=seeds or suite.seeds,
            languages=tuple(languages.split(",")) if languages else suite.languages,
            sizes=tuple(map(int, sizes.split(","))) if sizes else suite.sizes,
            systems={s: c for s, c in suite.systems.items() if not systems or s in systems.split(",")},
        )
        for name, suite in SUITES.items()
        if name in names or not names
    }
    try:
        for suite in suites.values():
            for contender in suite.systems.values():
                contender.create()  # A setting that no longer exists should not be found an hour later.
        # Suites on the same languages share work. Each round is written as it ends, in case of a stop.
        for _, together in groupby(suites.items(), key=lambda item: item[1].languages):
            for name, results in measure({n: s for n, s in together if s.systems}, data, jobs).items():
                publish(name, results, page)
    except SegkitError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
