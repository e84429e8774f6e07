"""The charts of a comparison. Each carries its seed, version and warnings, so that its image stands alone."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from textwrap import wrap
from typing import Any

import altair as alt

from segkit.evaluation import reports
from segkit.evaluation.comparison import Comparison
from segkit.evaluation.metrics import METRICS
from segkit.evaluation.mistakes import KINDS
from segkit.evaluation.uncertainty import LEVEL

Row = dict[str, object]
Chart = alt.Chart | alt.LayerChart | alt.FacetChart

COLOURS = {
    "auto": "#1f9e89",
    "miaseg": "#e69f00",
    "aligner": "#3b7dd8",
    "adaptor": "#d55e00",
    "morfessor": "#cc79a7",
    "tagger": "#7ec3ee",
    "uncut": "#999999",
}
_VARIANT_COLOURS = ("#8c6bd1", "#8fae2b", "#a9714b", "#e0455f", "#d9c93c", "#5d7f8f")
_GREY = "#858b8d"  # Readable on the light and on the dark background.
_PANEL, _ROW = 170, 25
_PERCENT = alt.Scale(domain=[0, 100])


def colours(comparison: Comparison) -> dict[str, str]:
    """A model has its colour in every chart and every project. Variants take theirs in turn."""
    spare, unused = cycle(_VARIANT_COLOURS), dict(COLOURS)
    return {s.title: unused.pop(s.contender.model, "") or next(spare) for s in comparison.standings}


def scores(comparison: Comparison, metrics: Sequence[str]) -> Chart:
    rows: list[Row] = [
        {"Model": each.title, "Metric": METRICS[name], "Words": comparison.scored, "Saw": reports.seen(each)}
        | {"Interval": reports.interval(each.scores[name])}
        | {
            key: _percent(share)
            for key, share in zip(("Score", "Low", "High"), each.scores[name], strict=True)
        }
        for each in comparison.finished
        for name in metrics
    ]
    score = alt.Tooltip("Score:Q", format=".1f")
    base = _by_model(comparison).encode(
        tooltip=["Model:N", "Metric:N", score, "Interval:N", "Words:Q", "Saw:N"]
    )
    # Room to the right of 100 for the figures, which so stand in a column.
    axis = alt.Axis(values=[0, 50, 100], title=None)
    x = alt.X("Score:Q", scale=alt.Scale(domain=[0, 128], nice=False), axis=axis)
    layers = (
        base.mark_bar().encode(x=x, color=_colour(comparison)),
        base.mark_rule(strokeWidth=1.5).encode(x="Low:Q", x2="High:Q"),
        base.mark_text(align="right", fontSize=12).encode(
            x=alt.value(_PANEL), text=alt.Text("Score:Q", format=".1f")
        ),
    )
    title = f"Scores in percent on {comparison.scored:,} words, with {LEVEL:.0%} intervals"
    return _titled(_panels(layers, rows, "Metric", [METRICS[name] for name in metrics]), title, comparison)


def mistakes(comparison: Comparison) -> Chart:
    rows: list[Row] = [
        {"Model": each.title, "Kind": kind, "Cuts": count, "Words scored": comparison.scored}
        for each in comparison.finished
        for kind, count in each.mistakes.items()
    ]
    most = max(count for each in comparison.finished for count in each.mistakes.values())
    x = alt.X(
        "Cuts:Q",
        scale=alt.Scale(domain=[0, 1.25 * most + 1]),
        axis=alt.Axis(tickCount=3, format="d", title=None),
    )
    base = _by_model(comparison).encode(x=x, tooltip=["Model:N", "Kind:N", "Cuts:Q", "Words scored:Q"])
    layers = (base.mark_bar().encode(color=_colour(comparison)), _labels(base, "Cuts:Q", ","))
    return _titled(
        _panels(layers, rows, "Kind", KINDS), f"Wrong cuts in {comparison.scored:,} words", comparison
    )


def groups(comparison: Comparison, what: str) -> Chart:
    """`what` the words are grouped by: their features or their affixes."""
    rows: list[Row] = [
        {"Model": each.title, "Group": label, "Wrong": wrong, "Words": comparison.groups[label]}
        | {"Percent": 100 * wrong / comparison.groups[label]}
        for each in comparison.finished
        for label, wrong in each.wrong_by_group.items()
    ]
    x = alt.X("Group:N", scale=alt.Scale(domain=list(comparison.groups)), axis=_top_axis())
    group = alt.Tooltip("Group:N", title=what.capitalize())
    base = _by_model(comparison).encode(x=x, tooltip=["Model:N", group, "Wrong:Q", "Words:Q"])
    return _titled(_grid(comparison, base, rows), f"Percent of words wrong, by {what}", comparison)


def agreement(comparison: Comparison) -> Chart:
    rows: list[Row] = [
        {"Model": title, "Other": other, "Percent": 100 * share, "Words": comparison.words}
        for title, shares in comparison.agreement.items()
        for other, share in shares.items()
        if other != title
    ]
    titles = list(comparison.agreement)
    alike = alt.Tooltip("Percent:Q", title="Cut alike, %", format=".1f")
    base = _by_model(comparison, titles).encode(
        x=alt.X("Other:N", scale=alt.Scale(domain=titles), axis=_top_axis()),
        tooltip=["Model:N", "Other:N", alike, "Words:Q"],
    )
    title = f"Percent of the {comparison.words:,} words that two models cut alike"
    return _titled(_grid(comparison, base, rows), title, comparison, 70)


def morphs_a_word(comparison: Comparison) -> Chart:
    rows: list[Row] = [{"Model": each.title, "Morphs": each.morphs_a_word} for each in comparison.finished]
    morphs = alt.Tooltip("Morphs:Q", title="Morphs a word", format=".2f")
    base = _by_model(comparison).encode(x=_open_ended("Morphs:Q"), tooltip=["Model:N", morphs])
    layers = (base.mark_bar().encode(color=_colour(comparison)), _labels(base, "Morphs:Q", ".2f"))
    return _titled(
        alt.layer(*layers, data=alt.Data(values=rows)), "Morphs in a word, on average", comparison, 70
    )


def run_time(comparison: Comparison) -> Chart:
    rows: list[Row] = [
        {"Model": each.title, "Seconds": given.seconds, "Fits": given.fits}
        | {"Time": reports.duration(given)}
        for each in comparison.finished
        if (given := each.conditions)
    ]
    base = _by_model(comparison).encode(
        x=_open_ended("Seconds:Q", 170), tooltip=["Model:N", "Time:N", "Fits:Q"]
    )
    layers = (base.mark_bar().encode(color=_colour(comparison)), _labels(base, "Time:N"))
    title = f"Seconds to learn from {comparison.words:,} words and cut them"
    return _titled(alt.layer(*layers, data=alt.Data(values=rows)), title, comparison)


def _span(numbers: Iterable[int]) -> str:
    found = sorted(numbers)
    return " to ".join(f"{number:,}" for number in dict.fromkeys([found[0], found[-1]]))


def curves(comparison: Comparison, metric: str) -> Chart:
    rows: list[Row] = [
        {
            "Model": point.title,
            "Training words": point.size,
            "Samples": point.samples,
            "Test words": point.tested,
        }
        | {
            "Score": _percent(mean),
            "SD": _percent(sd),
            "Low": 100 * max(mean - sd, 0),
            "High": 100 * min(mean + sd, 1),
        }
        for point in comparison.curves
        for mean, sd in [point.scores[metric]]
    ]
    sizes = sorted({point.size for point in comparison.curves})
    figures = [alt.Tooltip(name, format=".1f") for name in ("Score:Q", "SD:Q")]
    base = alt.Chart(height=360).encode(
        x=alt.X(
            "Training words:Q",
            scale=alt.Scale(type="log", nice=False, padding=20),
            axis=alt.Axis(values=sizes),
        ),
        color=_colour(comparison, alt.Legend(title=None, labelLimit=260, symbolOpacity=1)),
    )
    # The first line is Automatic's, which another model's often covers. A wider one shows from under it.
    widths = (
        alt.when(alt.FieldEqualPredicate(field="Model", equal=comparison.standings[0].title))
        .then(alt.value(6))
        .otherwise(alt.value(2))
    )
    layers = (
        base.mark_area(opacity=0.13, tooltip=False).encode(y="Low:Q", y2="High:Q"),
        base.mark_line().encode(y="Score:Q", strokeWidth=widths),
        base.mark_circle(size=60, opacity=1).encode(
            y=alt.Y("Score:Q", scale=_PERCENT, title=f"{METRICS[metric]}, %"),
            tooltip=["Model:N", "Training words:Q", *figures, "Samples:Q", "Test words:Q"],
        ),
    )
    samples = _span(point.samples for point in comparison.curves)
    tested = _span(point.tested for point in comparison.curves)
    spread = "one sample" if samples == "1" else f"mean and standard deviation of {samples} samples"
    title = f"{METRICS[metric]} on {tested} new words: {spread} of each size"
    return _titled(alt.layer(*layers, data=alt.Data(values=rows)), title, comparison)


def _percent(share: float) -> float:
    """Rounded here, as in the tables: the browser would make 6.3 of the 6.25 that they give as 6.2."""
    return round(100 * share, 1)


def _by_model(comparison: Comparison, titles: Sequence[str] = ()) -> alt.Chart:
    """A row for each model. One that is still to run has its row already, so that nothing jumps."""
    titles = titles or [each.title for each in comparison.standings if each.ran or not each.conditions]
    y = alt.Y(
        "Model:N",
        scale=alt.Scale(domain=list(titles), paddingInner=0.18),
        axis=alt.Axis(title=None, labelLimit=240, labelFontSize=13, labelOverlap=False),
    )
    chart: alt.Chart = alt.Chart(height=alt.Step(_ROW)).encode(y=y)
    return chart


def _colour(comparison: Comparison, legend: alt.Legend | None = None) -> alt.Color:
    shown = {title: colour for title, colour in colours(comparison).items() if title in comparison.contenders}
    return alt.Color(
        "Model:N", scale=alt.Scale(domain=list(shown), range=list(shown.values())), legend=legend
    )


def _labels(bars: alt.Chart, field: str, number_format: str = "") -> alt.Chart:
    text = alt.Text(field, format=number_format or alt.Undefined)
    chart: alt.Chart = bars.mark_text(align="left", dx=4, fontSize=12).encode(text=text)
    return chart


def _open_ended(field: str, room: int = 40) -> alt.X:
    """With `room` in pixels for the label of the longest bar."""
    reach = alt.ExprRef(f"width - {room}")
    return alt.X(field, scale=alt.Scale(rangeMax=reach), axis=None)


def _top_axis() -> alt.Axis:
    return alt.Axis(
        orient="top",
        title=None,
        labelAngle=-30,
        labelAlign="left",
        labelLimit=160,
        labelFontSize=12,
        labelOverlap=False,
    )


def _grid(comparison: Comparison, base: alt.Chart, rows: list[Row]) -> Chart:
    """Cells in the colour of their row's model, the stronger for a higher `Percent`."""
    strength = alt.Opacity("Percent:Q", scale=alt.Scale(domain=[0, 100], range=[0.04, 0.6]), legend=None)
    return alt.layer(
        base.mark_rect().encode(color=_colour(comparison), opacity=strength),
        base.mark_text(fontSize=12).encode(text=alt.Text("Percent:Q", format=".0f")),
        data=alt.Data(values=rows),
    )


def _panels(layers: Sequence[alt.Chart], rows: list[Row], field: str, order: Sequence[str]) -> Chart:
    header = alt.Header(
        title=None, labelFontSize=13, labelFontWeight=600, labelAnchor="start", labelPadding=4
    )
    layered = alt.layer(*layers, data=alt.Data(values=rows)).properties(width=_PANEL)
    return layered.facet(column=alt.Column(f"{field}:N", sort=list(order), header=header), spacing=48)


def _titled(chart: Any, title: str, comparison: Comparison, letters: int = 150) -> Chart:
    lines = wrap(" ".join([f"{reports.provenance(comparison)}.", *comparison.warnings]), letters)
    heading = alt.Title(
        title, subtitle=lines, subtitleColor=_GREY, subtitleFontSize=11, fontSize=14, offset=8
    )
    titled: Chart = chart.properties(
        title=heading, padding=dict.fromkeys(("top", "right", "bottom", "left"), 6)
    )
    return titled
