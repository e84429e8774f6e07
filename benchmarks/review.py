"""How much a linguist must do by hand until 98% of a list is right.

The simulated linguist knows the gold. They take the queue a screenful at a time, approve what is right and
fix what is wrong, and the model relearns after each screenful. They take no offer of the same fix.
"""

import csv
from itertools import islice
from pathlib import Path
from statistics import fmean

import click
import numpy as np
from msgspec.structs import replace

from segkit import models
from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, How, Result, Status
from segkit.project import queue

GOAL, SCREENFUL, FEATURED_WORDS = 0.98, 8, 1000
Gold = dict[Entry, list[Analysis]]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def featured(path: Path, seed: int) -> Gold:
    """Words drawn by frequency, with their lemmas and the features that they mark."""
    rows = _rows(path)
    weights = np.array([float(row["freq"]) for row in rows])
    gold: Gold = {}
    for i in np.random.default_rng(seed).choice(len(rows), FEATURED_WORDS, False, weights / weights.sum()):
        row, labels = rows[i], rows[i]["analysis"].split("-")
        tags = sorted({tag for label in labels if label != "ROOT" for tag in label.split(";")})
        glosses = [row["root"] if label == "ROOT" else label.replace(";", ".") for label in labels]
        cuts = leipzig.parse(row["word"], row["segmentation"]).cuts
        analysis = Analysis.from_cuts(row["word"], cuts, labels.index("ROOT"), glosses)
        gold.setdefault(Entry(row["word"], row["root"], tuple(tags)), []).append(analysis)
    return gold


def bare(paths: list[Path]) -> Gold:
    gold: Gold = {}
    for row in (row for path in paths for row in _rows(path)):
        analyses = [leipzig.parse(row["word"], form) for form in row["segmentation"].split(", ")]
        gold.setdefault(Entry(row["word"]), []).extend(analyses)
    return gold


def simulate(gold: Gold, baseline: str, seed: int, order: How) -> tuple[int, int, int]:
    """The fixes that the baseline's output needs, and the words fixed and looked at with `auto`."""
    entries, answers = {e.id: e for e in gold}, {e.id: analyses for e, analyses in gold.items()}
    allowed = int((1 - GOAL) * len(entries))

    def current(model: models.Model) -> dict[str, Result]:
        suggestions = model.segment(entries.values())
        return {key: Result(entries[key], s) for key, s in zip(entries, suggestions, strict=True)}

    def wrong(results: dict[str, Result]) -> set[str]:
        return {key for key, r in results.items() if all(r.analysis.cuts != a.cuts for a in answers[key])}

    needed = max(0, len(wrong(current(models.create(baseline, seed).fit(entries.values())))) - allowed)
    model = models.create("auto", seed).fit(entries.values())
    fixed = looked = 0
    while len(errors := wrong(results := current(model))) > allowed:
        waiting = queue.ranked([key for key in entries if not entries[key].decision], results, order)
        screen = list(islice(queue.varied(waiting, results) if order is How.USEFUL else waiting, SCREENFUL))
        for key in screen:
            analysis = answers[key][0] if key in errors else results[key].analysis
            entries[key] = replace(entries[key], decision=Decision(Status.APPROVED, (analysis,), order))
            fixed, looked = fixed + (key in errors), looked + 1
            errors.discard(key)
            if len(errors) <= allowed:
                return needed, fixed, looked
        model.relearn(entries.values())
    return needed, fixed, looked


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--language", "languages", multiple=True, default=["ddo", "nyb", "mexicanero", "nahuatl"])
@click.option("--seeds", default=3)
@click.option("--order", type=click.Choice([How.USEFUL.value, How.RANDOM.value]), default=How.USEFUL.value)
def main(data: Path, languages: list[str], seeds: int, order: str) -> None:
    print("| List | Words | Baseline | Its fixes | Fixes with `auto` | Share | Words looked at |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for language in languages:
        path = data / "featured" / f"{language}.tsv"
        baseline = "miaseg" if path.exists() else "morfessor"
        lists = sorted((data / "wordlists").glob(f"{language}.*.tsv"))
        golds = [featured(path, seed) if path.exists() else bare(lists) for seed in range(seeds)]
        runs = [simulate(gold, baseline, seed, How(order)) for seed, gold in enumerate(golds)]
        needed, fixed, looked = map(fmean, zip(*runs, strict=True))
        share = f"{fixed / needed:.0%}" if needed else "–"
        cells = [
            language,
            f"{len(golds[0]):,}",
            f"`{baseline}`",
            f"{needed:.0f}",
            f"{fixed:.0f}",
            share,
            f"{looked:.0f}",
        ]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
