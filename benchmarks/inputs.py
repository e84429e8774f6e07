"""Inputs of a given size for the timing benchmarks, and how their figures are printed."""

import random
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import click

T = TypeVar("T")

# No default was tuned on these. One language fills the smaller sizes, and the largest needs them all.
_FEATURED = ["unimorph/zul.tsv", "unimorph/ind.tsv", "unimorph/kaz.tsv"]
_BARE = ["wordlists/adyghe.unlabelled.txt", *_FEATURED]
KINDS = ("featured", "bare")

data_option = click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
sizes_option = click.option("--size", "sizes", multiple=True, type=int, default=[1_000, 10_000, 100_000])
kinds_option = click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), default=KINDS)


def write(data: Path, kind: str, size: int, folder: Path) -> Path:
    """A file of `size` distinct UniMorph rows, or bare words."""
    lines: dict[str, None] = {}
    for name in _FEATURED if kind == "featured" else _BARE:
        rows = [line.split("\t") for line in (data / name).read_text(encoding="utf-8").splitlines() if line]
        # Paradigms stay together, and come in random order.
        rank = {lemma: random.Random(lemma).random() for lemma in {row[0] for row in rows}}
        rows.sort(key=lambda row: rank[row[0]])
        lines |= dict.fromkeys("\t".join(row) if kind == "featured" else row[len(row) // 2] for row in rows)
    path = folder / f"{kind} {size}.tsv"
    heading = [] if kind == "featured" else ["word"]
    path.write_text("".join(line + "\n" for line in [*heading, *list(lines)[:size]]), encoding="utf-8")
    return path


class Timings(dict[str, str]):
    """A column for `show`. Calling it does a piece of work, and notes how long that took."""

    def __call__(self, name: str, work: Callable[[], T]) -> T:
        began = time.perf_counter()
        value = work()
        self[name] = seconds(time.perf_counter() - began)
        return value


def show(columns: Mapping[str, Mapping[str, str]]) -> None:
    """Print a Markdown table from its columns, each a mapping from row to cell."""
    print("| |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for row in dict.fromkeys(row for column in columns.values() for row in column):
        print("|", row, "|", " | ".join(column.get(row, "") for column in columns.values()), "|")
    print(flush=True)


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value < 1 else f"{value:.1f} s" if value < 100 else f"{value:.0f} s"
