"""Times the adaptor grammar sampler: python -m benchmarks.sampler --data FOLDER [--py-cfg PROGRAM]

Times are CPU seconds on one core, with compiled code loaded. Without py-cfg the yardstick is Morfessor.
"""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import click
import psutil

from benchmarks import pycfg
from benchmarks.inputs import data_option, seconds, show
from segkit import models
from segkit.core.entries import Entry
from segkit.core.progress import Monitor
from segkit.evaluation.metrics import Case, measure
from segkit.models.adaptor.grammar import PUBLISHED, grammar_text, read_grammar
from segkit.models.adaptor.voters import warm_up
from segkit.models.shared.base import Model
from segkit.models.shared.spelling import Cuts, Spelling

MAIN = "PrStSu+SM"
LANGUAGES = ("mexicanero", "nahuatl", "wixarika", "yoremnokki")
PARTS = ("grammars", "large", "memory", "accuracy")


def column(path: Path, heading: str) -> list[str]:
    heads, *rows = (line.split("\t") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n"))
    return [row[heads.index(heading)] for row in rows]


def word_list(data: Path, language: str) -> list[str]:
    paths = (data / "wordlists").glob(f"{language}.*.tsv")
    return sorted({word for path in paths for word in column(path, "word")})


def one_chain(grammar: str, sweeps: int, seed: int = 0) -> Model:
    return models.create("adaptor", seed, grammar=grammar, sweeps=sweeps, chains=1, samples=1)


def fitting_time(model: Model, words: list[str]) -> float:
    """The whole of `fit`, with any process that it starts. Windows does not count those."""

    def spent() -> float:
        return time.process_time() + psutil.Process().cpu_times().children_user

    entries, before = [Entry(word) for word in words], spent()
    model.fit(entries)
    return spent() - before


def side_by_side(
    program: Path | None, grammar: str, words: list[str], sweeps: int, unit: int
) -> dict[str, str]:
    ours = fitting_time(one_chain(grammar, sweeps), words)
    row = {"segkit": seconds(ours / unit) if unit == 1 else f"{1000 * ours / unit:.0f} ms"}
    if program:
        theirs, _ = pycfg.run(program, read_grammar(grammar_text(grammar)), Spelling(words).types, sweeps, 0)
        row |= {"py-cfg": seconds(theirs / unit), "Times faster": f"{theirs / ours:.0f}"}
    return row


def peak_megabytes(words: list[str]) -> float:
    """Of a fresh process, Python and numba included, read each time the fit reports."""
    process, sizes = psutil.Process(), []
    monitor = Monitor(lambda done, message: sizes.append(process.memory_info().rss))
    one_chain(MAIN, 10).fit(map(Entry, words), monitor=monitor)
    return float(max(sizes) / 1e6)


def last_sample_bpr(data: Path, language: str, seed: int, program: Path | None) -> float:
    """On the test split, from py-cfg if `program` is given, and from segkit if not."""
    words, test = word_list(data, language), data / "wordlists" / f"{language}.test.tsv"
    found: dict[str, Cuts] = {}
    if program:
        spelling = Spelling(words)
        _, parsed = pycfg.run(program, read_grammar(grammar_text(MAIN)), spelling.types, 500, seed)
        cuts = dict(zip(spelling.types, parsed, strict=True))
        for word in words:
            offsets = spelling.offsets(word)
            found[word] = tuple(offsets[at] for at in cuts[spelling.code(word)] if len(offsets) > 3)
    else:
        entries = [Entry(word) for word in words]
        suggestions = one_chain(MAIN, 500, seed).fit(entries).segment(entries)
        found = {suggestion.analysis.word: suggestion.analysis.cuts for suggestion in suggestions}
    gold = dict(zip(column(test, "word"), column(test, "segmentation"), strict=True))
    cases = [
        Case(
            word,
            tuple(tuple(accumulate(map(len, way.split("-")[:-1]))) for way in ways.split(", ")),
            found[word],
        )
        for word, ways in gold.items()
    ]
    return 100 * measure(cases)["bpr_f1"]


def show_rows(rows: dict[str, dict[str, str]]) -> None:
    heads = dict.fromkeys(head for row in rows.values() for head in row)
    show({head: {name: row.get(head, "") for name, row in rows.items()} for head in heads})


@click.command()
@data_option
@click.option(
    "--py-cfg", "program", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
)
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
@click.option("--sweeps", default=500, help="For the nine grammars. py-cfg takes a minute or two for each.")
@click.option("--py-cfg-seeds", default=1, help="Runs of py-cfg for accuracy, at four minutes a run.")
def main(data: Path, program: Path | None, parts: tuple[str, ...], sweeps: int, py_cfg_seeds: int) -> None:
    warm_up()
    if "grammars" in parts:
        words = word_list(data, "nahuatl")
        rows = {name: side_by_side(program, name, words, sweeps, 1) for name in PUBLISHED}
        rows["Morfessor"] = {"segkit": seconds(fitting_time(models.create("morfessor"), words))}
        click.echo(f"One chain, {sweeps} sweeps, {len(words):,} Nahuatl words\n")
        show_rows(rows)
    if "large" in parts:
        words = random.Random(0).sample(sorted({*column(data / "featured" / "tur.tsv", "word")}), 10_000)
        rows = {"One sweep, as a mean of the first 30": side_by_side(program, MAIN, words, 30, 30)}
        rows["Morfessor's whole fit"] = {"segkit": seconds(fitting_time(models.create("morfessor"), words))}
        click.echo(f"{MAIN}, 10,000 Turkish words\n")
        show_rows(rows)
    if "memory" in parts:
        words = (data / "wordlists" / "adyghe.unlabelled.txt").read_text(encoding="utf-8").split()
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            peak = pool.submit(peak_megabytes, words).result()
        click.echo(f"{MAIN}, one chain, {len(words):,} Adyghe words: {peak:.0f} MB at most\n")
    if "accuracy" in parts:
        runs = {"segkit, 5 seeds": (5, None)}
        runs |= {f"py-cfg, {py_cfg_seeds}": (py_cfg_seeds, program)} if program and py_cfg_seeds else {}
        rows = {}
        for name, (seeds, runner) in runs.items():
            means = {
                x: fmean(last_sample_bpr(data, x, seed, runner) for seed in range(seeds)) for x in LANGUAGES
            }
            rows[name] = {x: f"{value:.1f}" for x, value in (means | {"Mean": fmean(means.values())}).items()}
        click.echo(f"BPR F1 of one chain's last sample of {MAIN}\n")
        show_rows(rows)


if __name__ == "__main__":
    main()
