"""A comparison's verdict, its charts and its models."""

from typing import Any

import streamlit as st
from msgspec.structs import replace

from segkit.evaluation import curves, reports
from segkit.evaluation.comparison import Comparison, Standing
from segkit.evaluation.contenders import BASELINE
from segkit.evaluation.metrics import FAMILIES, HEADLINE, METRICS, SIDES
from segkit.project import comparing
from segkit.project.state import Setup
from segkit.project.workspace import Workspace
from segkit.ui.compare import charts, controls, disagreements
from segkit.ui.shared import model_panel
from segkit.ui.shared.text import counted, notice, table, tag

_MEANINGS = {
    "Word accuracy": "The share of words whose cuts are all right. It decides which model is best.",
    "Morph": "Each word's morphs against the right ones, counted over all words, as in the MIASEG paper.",
    "BPR": "Each word's cuts against the right ones, averaged over words. It rewards not cutting.",
    "Pooled boundary": "All cuts counted together. Never cutting scores nothing.",
    "EMMA-2": "Whether each morph keeps company with one right morph. It runs high on few words.",
    "Precision, recall, F1": "How much of a model's output is right, how much it finds, and both in one.",
}


def draw(workspace: Workspace, comparison: Comparison) -> None:
    done = sum(bool(standing.conditions) for standing in comparison.standings)
    verdict = comparison.verdict or f"{done} of {len(comparison.standings)} models have finished."
    facts = " ".join([reports.basis(comparison), *comparison.notes]) if comparison.scored else ""
    st.html(tag("div", tag("p", verdict, cls="sk-verdict", role="status"), tag("div", facts, cls="sk-quiet")))
    if comparison.warnings:
        notice(" ".join(comparison.warnings), "warning")
    controls.offer_review(workspace)
    views = {"Scores": _scores, "Errors": _errors, "Learning curves": _curves} if comparison.scored else {}
    views |= {"Agreement": _agreement, "Disagreements": disagreements.draw, "Run time": _run_time}
    tabs = st.tabs(list(views), key=f"compare view {len(views)}", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(workspace, comparison)


def _show(name: str, chart: charts.Chart) -> None:
    ink = "#e6e6e1" if st.context.theme.type == "dark" else "#22282b"
    with st.container(key=f"chart {name}"):
        st.altair_chart(chart.configure_text(color=ink).configure_rule(color=ink))


def _scores(workspace: Workspace, comparison: Comparison) -> None:
    chart = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        side = st.segmented_control(
            "Show",
            SIDES,
            default="f1",
            format_func=str.capitalize,
            required=True,
            label_visibility="collapsed",
        )
        with st.popover("What the scores mean", type="tertiary"), st.container(width=560):
            table(["Score", "Meaning"], _MEANINGS.items())
        st.space("stretch")
        # The mark at the start makes Excel read the file as Unicode.
        files = {
            "Table": ("scores.csv", lambda: reports.table(comparison).encode("utf-8-sig")),
            "LaTeX": ("scores.tex", lambda: reports.latex(comparison).encode()),
        }
        for label, (name, data) in files.items():
            st.download_button(label, data, name, icon=":material/download:", on_click="ignore")
    with chart:
        _show("scores", charts.scores(comparison, ["accuracy", *(f"{family}_{side}" for family in FAMILIES)]))
    _models(workspace, comparison)


def _models(workspace: Workspace, comparison: Comparison) -> None:
    colours, in_use = charts.colours(comparison), comparing.in_use(workspace)
    with st.container(key="models"):
        for standing in comparison.standings:
            contender = standing.contender
            usable = standing.ran and contender != BASELINE and contender.corrections
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                swatch = tag("span", cls="sk-swatch", style=f"background:{colours[standing.title]}")
                about = tag("span", _about(standing), cls="sk-quiet")
                st.html(tag("div", tag("span", swatch, standing.title), about, cls="sk-model"))
                if contender == in_use:
                    st.html(tag("span", "✓ in use", cls="sk-status sk-approved"), width="content")
                elif usable and st.button("Use this model", f"adopt {standing.title}", type="tertiary"):
                    model_panel.adopt(workspace, Setup(contender.model, contender.settings, comparison.seed))
                    st.rerun()


def _about(standing: Standing) -> str:
    if not standing.conditions:
        return "Not run yet."
    if standing.conditions.reason:
        return f"Cannot run: {standing.conditions.reason}"
    folds = f", in each of {standing.conditions.fits} folds" * (standing.conditions.fits > 1)
    return f"Saw {reports.seen(standing)}{folds}."


def _errors(workspace: Workspace, comparison: Comparison) -> None:
    # The baseline misses every cut, which tells nothing and would dwarf the others' bars.
    comparison = replace(
        comparison, standings=tuple(s for s in comparison.standings if s.contender != BASELINE)
    )
    if not comparison.finished:
        return
    _show("mistakes", charts.mistakes(comparison))
    if comparison.groups:
        featured = {entry.features is not None for entry in comparing.chosen_gold(workspace).entries}
        what = "feature" if featured == {True} else "affix" if featured == {False} else "feature or affix"
        _show("groups", charts.groups(comparison, what))
    st.caption("A cut is shifted if it stands up to three letters before (left) or after (right) its place.")


def _curves(workspace: Workspace, comparison: Comparison) -> None:
    sizes = curves.sizes(len(workspace.state.results))
    held = comparing.running(workspace) or comparing.stale(workspace, comparison) or not sizes
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden: dict[str, Any] = {"label_visibility": "collapsed", "width": 200}
        metric = (
            st.selectbox("Score", HEADLINE, 0, METRICS.__getitem__, **hidden) if comparison.curves else ""
        )
        offered, drawn = (1, curves.SAMPLES, 10), max((p.samples for p in comparison.curves), default=0)
        at = offered.index(drawn if drawn in offered else curves.SAMPLES)
        samples = st.selectbox(
            "Samples", offered, at, lambda n: f"{counted(n, 'sample')} of each size", **hidden
        )
        if st.button("Draw the curves", type="secondary" if metric else "primary", disabled=held):
            comparing.start_curves(workspace, comparison, samples)
            st.rerun()
    if metric:
        _show("curves", charts.curves(comparison, metric))
    if not sizes:
        notice("There are too few words for learning curves.")
        return
    st.caption(
        f"Would more words help? As in the MIASEG paper, each model learns from samples of {sizes[0]:,} to "
        f"{sizes[-1]:,} of your words, frequent ones being likelier, and sees no answers. It is scored on "
        "the words left out, given their features but no lemma. The paper takes 10 samples. This can take "
        "some minutes."
    )


def _agreement(workspace: Workspace, comparison: Comparison) -> None:
    alike, length = st.columns([3, 2], gap="large")
    with alike:
        if len(comparison.agreement) > 1:
            _show("agreement", charts.agreement(comparison))
    with length:
        _show("length", charts.morphs_a_word(comparison))
    st.caption(
        "Models that agree may share a mistake. The words on which they differ are the ones to review."
    )
    if not comparison.scored:
        _models(workspace, comparison)


def _run_time(workspace: Workspace, comparison: Comparison) -> None:
    _show("time", charts.run_time(comparison))
    st.caption("By the clock, so other work on the computer slows it. A model's very first run is slower.")
    reused = any(standing.conditions and standing.conditions.reused for standing in comparison.standings)
    if reused and st.button("Time every model from scratch", disabled=comparing.running(workspace)):
        comparing.start(workspace, from_scratch=True)
        st.rerun()
