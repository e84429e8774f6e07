"""Altair charts of the morphemes and of the sampler."""

from collections.abc import Iterable, Sequence

import altair as alt

from segkit.grammar.evidence import Trace

_COLOUR = "#2f8f89"


def bars(counts: Iterable[tuple[str, int]], what: str) -> alt.Chart:
    """How many words have each of a few allomorphs, or sounds."""
    rows = [{what: name, "Words": words} for name, words in counts]
    chart: alt.Chart = (
        alt.Chart(alt.Data(values=rows), height=150, width=alt.Step(64))
        .mark_bar(color=_COLOUR, cornerRadiusEnd=2, size=36)
        .encode(
            x=alt.X(f"{what}:N", sort=None, axis=alt.Axis(labelAngle=0, labelFontSize=13, titlePadding=4)),
            y=alt.Y("Words:Q", axis=alt.Axis(tickMinStep=1)),
            tooltip=[f"{what}:N", "Words:Q"],
        )
    )
    return chart


def convergence(traces: Sequence[Trace]) -> alt.Chart:
    # The first sweeps lie far below the rest, and would flatten the part that matters.
    rows = [
        {"Chain": trace.chain, "Sweep": sweep, "Log probability": value}
        for trace in traces
        for sweep, value in trace.points[len(trace.points) // 20 :]
    ]
    chart: alt.Chart = (
        alt.Chart(alt.Data(values=rows), height=220)
        .mark_line()
        .encode(
            x="Sweep:Q",
            y=alt.Y("Log probability:Q", scale=alt.Scale(zero=False)),
            color=alt.Color("Chain:N", legend=alt.Legend(orient="bottom", columns=2, title=None)),
            tooltip=["Chain:N", "Sweep:Q", "Log probability:Q"],
        )
    )
    return chart
