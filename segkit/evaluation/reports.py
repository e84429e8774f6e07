"""A comparison written out: as a table, as LaTeX and as plain text. Scores are percentages."""

import csv
import io
import json
from collections.abc import Sequence

import msgspec

from segkit.core.tex import tex
from segkit.evaluation.comparison import Comparison, Standing
from segkit.evaluation.metrics import HEADLINE, METRICS
from segkit.evaluation.runs import Conditions
from segkit.evaluation.uncertainty import LEVEL, Estimate


def provenance(comparison: Comparison) -> str:
    return f"segkit {comparison.version}, seed {comparison.seed}, data {comparison.fingerprint}"


def basis(comparison: Comparison) -> str:
    return f"Scored against {comparison.gold} ({comparison.scored:,} of {comparison.words:,} words)."


def seen(standing: Standing) -> str:
    """What a contender had to go on, besides the spellings."""
    given = standing.conditions
    parts = ["features"] if given and given.features else []
    if given and given.corrections:
        parts.append(f"{given.corrections:,} correction{'s' * (given.corrections > 1)}")
    return " and ".join(parts) or "spelling only"


def settings(standing: Standing) -> str:
    """All of a contender's settings, the defaults too, which another version may change."""
    return json.dumps(msgspec.to_builtins(standing.contender.create().settings), ensure_ascii=False)


def duration(given: Conditions) -> str:
    return f"{given.seconds:.1f} s{', reusing earlier work' * given.reused}"


def interval(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.1f}–{100 * estimate.high:.1f}"


def table(comparison: Comparison, delimiter: str = ",") -> str:
    """A row for each contender and metric, and one for each point of a learning curve."""
    out = io.StringIO()
    heads = ["model", "metric", "score", "low", "high", "words", "saw", "fits", "training_size", "sd", "gold"]
    heads += ["notes", "name", "settings", "seed", "version", "data"]
    writer = csv.DictWriter(out, heads, delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    for standing in comparison.standings:
        if not (given := standing.conditions):
            continue
        shared = {
            "model": standing.title,
            "gold": comparison.gold,
            "notes": given.reason or " ".join(comparison.warnings),
            "name": standing.contender.model,
            "settings": settings(standing),
            "seed": comparison.seed,
            "version": comparison.version,
            "data": comparison.fingerprint,
        }
        rows: list[dict[str, object]] = [
            {"metric": METRICS[name], "words": comparison.scored, "saw": seen(standing), "fits": given.fits}
            | dict(zip(("score", "low", "high"), map(_percent, estimate), strict=True))
            for name, estimate in standing.scores.items()
        ]
        rows += [
            {"metric": METRICS[name], "score": _percent(mean), "sd": _percent(sd), "words": point.tested}
            | {"training_size": point.size, "fits": point.samples}
            for point in comparison.curves
            if point.title == standing.title
            for name, (mean, sd) in point.scores.items()
        ]
        writer.writerows(shared | row for row in rows or [{}])
    return out.getvalue()


def latex(comparison: Comparison) -> str:
    """A table for a paper. It needs the package booktabs."""
    finished = comparison.finished
    best = {name: max(standing.scores[name].value for standing in finished) for name in HEADLINE}

    def line(cells: Sequence[str]) -> str:
        return "    " + " & ".join(cells) + r" \\"

    def scores(standing: Standing) -> list[str]:
        values = {name: standing.scores[name].value for name in HEADLINE}
        top = [_percent(v) if v < best[name] else rf"\textbf{{{_percent(v)}}}" for name, v in values.items()]
        below = [rf"\scriptsize {interval(standing.scores[name]).replace('–', '--')}" for name in HEADLINE]
        saw = rf"\scriptsize\quad {tex(seen(standing))}"
        return [line([tex(standing.title), *top]), line([saw, *below])]

    caption = [
        f"Segmentation scores in percent, with {LEVEL:.0%} intervals, and under each model what it saw.",
        *(basis(comparison), *comparison.warnings, *comparison.notes, f"Made with {provenance(comparison)}."),
    ]
    heads = [METRICS[name].partition(" ") for name in HEADLINE]
    lines = [
        r"% Needs \usepackage{booktabs}.",
        *(f"% {standing.contender.model} {settings(standing)}" for standing in finished),
        r"\begin{table}",
        r"  \centering\small\setlength{\tabcolsep}{3pt}",
        rf"  \begin{{tabular}}{{l{'c' * len(HEADLINE)}}}",
        r"    \toprule",
        line(["", *(first for first, _, _ in heads)]),
        line(["Model", *(last for _, _, last in heads)]),
        r"    \midrule",
        *(row for standing in finished for row in scores(standing)),
        r"    \bottomrule",
        r"  \end{tabular}",
        rf"  \caption{{{tex(' '.join(caption))}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def text(comparison: Comparison) -> str:
    """For a terminal. Without gold, it shows how often the models agree."""
    finished = comparison.finished
    if comparison.scored:
        rows = [["Model", *(METRICS[name] for name in HEADLINE), "Saw"]]
        for each in finished:
            cells = (
                f"{_percent(each.scores[name].value)} ({interval(each.scores[name])})" for name in HEADLINE
            )
            rows.append([each.title, *cells, seen(each)])
        notes = [f"{basis(comparison)} In brackets are {LEVEL:.0%} intervals."]
    else:
        rows = [["Words cut alike, %", *comparison.agreement]]
        rows += [[title, *map(_percent, shares.values())] for title, shares in comparison.agreement.items()]
        notes = ["For scores, fill in a column “segmentation” for some of the words, or give a gold file."]
    notes += [*comparison.warnings, *comparison.notes]
    notes += [
        f"Not run: {s.title}. {c.reason}" for s in comparison.standings if (c := s.conditions) and c.reason
    ]
    parts = [
        comparison.verdict,
        _aligned(rows),
        _curves(comparison),
        "\n".join([*notes, provenance(comparison)]),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _curves(comparison: Comparison) -> str:
    sizes = sorted({point.size for point in comparison.curves})
    cells = {(p.title, p.size): " ± ".join(map(_percent, p.scores["accuracy"])) for p in comparison.curves}
    rows = [[s.title, *(cells.get((s.title, size), "") for size in sizes)] for s in comparison.finished]
    return _aligned([["Word accuracy by training size", *map(str, sizes)], *rows]) if sizes else ""


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"
