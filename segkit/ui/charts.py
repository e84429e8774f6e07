"""Altair charts of the morphemes and of the sampler."""

from collections.abc import Sequence

import altair as alt

from segkit.evidence import Trace
from segkit.inventory import Morpheme

_COLOUR = "#2f8f89"


def allomorphs(morpheme: Morpheme, most: int) -> alt.Chart:
    rows = [{"Allomorph": each.written, "Words": words} for each, words in morpheme.allomorphs[:most]]
    chart: alt.Chart = (
        alt.Chart(alt.Data(values=rows), height=130)
        .mark_bar(color=_COLOUR, cornerRadiusEnd=2)
        .encode(
            x=alt.X("Allomorph:N", sort=None, title=None, axis=alt.Axis(labelAngle=0, labelFontSize=13)),
            y=alt.Y("Words:Q", axis=alt.Axis(tickMinStep=1)),
            tooltip=["Allomorph:N", "Words:Q"],
        )
        .properties(width=alt.Step(64))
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
