"""The top of the Compare page: what to score against, which variants to try, and the button that runs it."""

from pathlib import Path

import streamlit as st

from segkit import models
from segkit.core.entries import How
from segkit.core.errors import SegkitError
from segkit.core.limits import MAX_FILE_BYTES
from segkit.evaluation.comparison import Comparison
from segkit.evaluation.contenders import Contender
from segkit.evaluation.gold import ENOUGH
from segkit.project import comparing
from segkit.project.workspace import Workspace
from segkit.ui.shared import importer, settings, shell
from segkit.ui.shared.text import counted, md, notice, table, tag


def draw(workspace: Workspace, comparison: Comparison | None) -> None:
    st.html(Path(__file__).with_name("style.css"))
    busy = comparing.running(workspace)
    stale = bool(comparison and comparing.stale(workspace, comparison))
    waiting = comparing.waiting(workspace, comparison) if comparison else []
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Compare", width="stretch")
        for label, icon, part in (("Right answers", "fact_check", _gold), ("Variants", "add", _variants)):
            key = f"{label} {st.session_state.get('gold files', 0)}"  # An upload closes its panel.
            panel = st.popover(label, icon=f":material/{icon}:", key=key, on_change="rerun", disabled=busy)
            if panel.open:
                with panel, st.container(width=460):
                    try:
                        part(workspace)
                    except SegkitError as error:
                        notice(str(error), "error")
        due = not comparison or stale or waiting
        label = "Compare the models" if due else "Compare again"
        if st.button(label, type="primary" if due else "secondary", disabled=busy):
            comparing.start(workspace)
            st.rerun()
    job = workspace.jobs.get(comparing.KIND)
    if job and job.error:
        notice(f"The comparison did not finish. {job.error}", "error")
    if stale and not busy:
        changed = "Your words, their answers or your rulings have changed since this comparison."
        notice(f"These results are out of date. {changed}", "warning")
    elif waiting and not busy:
        notice(f"Not compared yet: {', '.join(waiting)}.")


def introduction(workspace: Workspace) -> None:
    gold = comparing.chosen_gold(workspace)
    if comparing.running(workspace):
        notice("The comparison has begun. Its charts will appear here, and you can go on working meanwhile.")
    elif gold.entries:
        notice(
            f"Each model will be scored against {gold.title} ({counted(len(gold.entries), 'word')}). "
            "None is scored on a word whose answer it saw."
        )
    else:
        notice(
            "No word has a known answer yet, so a comparison will show where the models agree and differ. "
            "For scores, review some words, or give a file under Right answers."
        )
    offer_review(workspace)
    rows = []
    for title, contender in comparing.contenders(workspace).items():
        model = contender.create()
        reason = model.cannot_run(workspace.state.entries)
        rows.append(
            (title, tag("span", f"Cannot run: {reason}", cls="sk-quiet") if reason else model.summary)
        )
    table(["Model", "What it does"], rows)


def offer_review(workspace: Workspace) -> None:
    """Offer a fair sample where the gold is missing, small or biased."""
    gold = comparing.chosen_gold(workspace)
    if (gold.bias or len(gold.entries) < ENOUGH) and comparing.random_words(workspace):
        with st.container(horizontal=True, vertical_alignment="center"):
            _review_button(workspace, "offered")
            st.caption("Scores need words that you have checked, and a random sample gives fair ones.")


def _review_button(workspace: Workspace, key: str) -> None:
    words = comparing.random_words(workspace)
    if words and st.button(f"Review {counted(len(words), 'random word')}", key, icon=":material/shuffle:"):
        shell.open_in_review(words, "A random sample, for scoring the models", How.RANDOM)


def _gold(workspace: Workspace) -> None:
    offered, origin = comparing.golds(workspace), comparing.origin(workspace)
    if origin:
        titles = {
            key: md(f"{gold.title} ({counted(len(gold.entries), 'word')}{', biased' * bool(gold.bias)})")
            for key, gold in offered.items()
        }
        chosen = st.radio("Score against", titles, list(titles).index(origin), titles.__getitem__)
        if chosen != origin:
            comparing.choose(workspace, origin=chosen)
            st.rerun()
    _review_button(workspace, "in panel")
    file = st.file_uploader(
        "Or upload a gold file, with a column of words and one of segmentations",
        key=f"gold upload {st.session_state.get('gold files', 0)}",
        max_upload_size=MAX_FILE_BYTES // 2**20,
    )
    st.caption("Write ev-ler-de, with a comma and a space between alternatives. No model learns from it.")
    if file:
        st.session_state["gold file"] = (file.name, file.getvalue())
        st.session_state["gold files"] = st.session_state.get("gold files", 0) + 1
        st.rerun()


def confirm_gold_file(workspace: Workspace) -> None:
    """While an uploaded gold file waits, its preview takes the place of the page."""
    if "gold file" not in st.session_state:
        return
    name, data = st.session_state["gold file"]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(md(f"Right answers from {name}"), width="stretch")
        st.button("Cancel", on_click=st.session_state.pop, args=("gold file", None))
        action = st.container(width="content")
    advice = st.container()
    if dataset := importer.preview(name, data, f"gold preview {st.session_state['gold files']}"):
        answered = sum(bool(entry.approved) for entry in dataset.entries)
        if not answered:
            with advice:
                notice("No approved segmentations were found. Say below which column has them.", "warning")
        elif action.button(f"Score against {counted(answered, 'word')}", type="primary"):
            comparing.use_gold_file(workspace, name, dataset.entries)
            del st.session_state["gold file"]
            st.rerun()
    st.stop()


def _variants(workspace: Workspace) -> None:
    variants = comparing.choices(workspace).variants
    for at, variant in enumerate(variants):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.text(variant.title, width="stretch")
            if st.button("Remove", f"remove {at}", type="tertiary"):
                comparing.choose(workspace, variants=variants[:at] + variants[at + 1 :])
                st.rerun()
    names = list(models.MODELS)
    name = st.selectbox("Model to vary", names, names.index("adaptor"), lambda n: models.model_class(n).title)
    action = st.container()
    learns = models.model_class(name).learns_from_approvals
    corrections = not learns or st.checkbox("Let it learn from your corrections", True)
    variant = Contender(name, settings.controls(name, {}, "variant"), corrections).normalised()
    listed = variant in comparing.contenders(workspace).values()
    label = "Change a setting below to add a variant" if listed else md(f"Add {variant.title}")
    if action.button(label, type="primary", disabled=listed):
        comparing.choose(workspace, variants=(*variants, variant))
        st.rerun()
