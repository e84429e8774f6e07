"""The choice of model, and what the user can tell every model about the language."""

import streamlit as st
from msgspec.structs import replace

from segkit import formats, models
from segkit.core.affixes import Affix
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.core.limits import MAX_FILE_BYTES
from segkit.project.state import Setup
from segkit.project.workspace import Workspace
from segkit.ui.shared import settings
from segkit.ui.shared.text import counted, notice


def draw(workspace: Workspace) -> None:
    with st.container(width=460):
        for tab, part in zip(
            st.tabs(["Model", "Letters", "Known affixes"]), (_model, _letters, _affixes), strict=True
        ):
            with tab:
                try:
                    part(workspace)
                except SegkitError as error:
                    notice(str(error), "error")


def adopt(workspace: Workspace, setup: Setup) -> None:
    """Let another model make the project's suggestions, if it can."""
    model = models.create(setup.model, setup.seed, **setup.settings)
    if reason := model.cannot_run(workspace.state.entries):
        raise SegkitError(reason)
    workspace.write({"setup": setup}, f"Use the model {model.title}")


def _model(workspace: Workspace) -> None:
    state, names = workspace.state, list(models.MODELS)
    name = st.selectbox("Model", names, names.index(state.setup.model), lambda n: models.model_class(n).title)
    in_use = name == state.setup.model
    st.text((in_use and state.suggestions.evidence.description) or models.model_class(name).summary)
    with st.expander("Settings"):
        values = settings.controls(name, state.setup.settings if in_use else {}, "setup")
        seed = st.number_input(
            "Seed", 0, 2**31, state.setup.seed, help="The same seed gives the same result."
        )
        if in_use and state.suggestions.evidence.traces:
            from segkit.ui.shared import charts

            st.caption("Convergence. Lines that have levelled off have run long enough.")
            st.altair_chart(charts.convergence(state.suggestions.evidence.traces))
    setup = Setup(name, values, seed)
    if st.button("Use this model", type="primary", disabled=setup == state.setup):
        adopt(workspace, setup)
        st.rerun()
    st.caption("Changing the model changes only the suggestions. What you approved stays.")


def _letters(workspace: Workspace) -> None:
    knowledge = workspace.state.knowledge
    with st.form("letters", border=False):
        typed = st.text_input(
            "Letters written with several characters", " ".join(knowledge.letters), placeholder="ts ng aa"
        )
        st.caption("No model will cut inside these. In Review you still can, with the mouse.")
        if st.form_submit_button("Save letters", type="primary"):
            letters = tuple(dict.fromkeys(nfc(typed).replace(",", " ").split()))
            workspace.write({"knowledge": replace(knowledge, letters=letters)}, "Declare letters")
            st.rerun()


def _affixes(workspace: Workspace) -> None:
    knowledge = workspace.state.knowledge
    with st.form("affixes", border=False):
        listed = "\n".join(f"{affix.written} {affix.gloss}".strip() for affix in knowledge.affixes)
        typed = st.text_area(
            "A line for each affix, with its hyphen, and its gloss if you like",
            listed,
            placeholder="-ler, -lar PL\nni-",
        )
        file = st.file_uploader(
            "Or add them from a list or a lexicon", max_upload_size=MAX_FILE_BYTES // 2**20
        )
        if st.form_submit_button("Save affixes", type="primary"):
            # Lines left as they were keep their affix, whose kind the notation may not show in full.
            known = dict(zip(listed.splitlines(), knowledge.affixes, strict=False))
            affixes = [
                affix
                for line in filter(str.strip, typed.splitlines())
                for affix in ([known[line]] if line in known else Affix.read_all(line))
            ]
            if file:
                affixes += _affixes_in(file.name, file.getvalue())
            changed = replace(knowledge, affixes=tuple(dict.fromkeys(affixes)))
            workspace.write(
                {"knowledge": changed},
                f"List {counted(len(changed.affixes), 'known affix', 'known affixes')}",
            )
            st.rerun()
    if knowledge.rejected:
        kept = st.multiselect(
            "Affixes that you rejected",
            knowledge.rejected,
            knowledge.rejected,
            lambda a: f"{a.written} {a.gloss}" + f" ({a.word_class})" * bool(a.word_class),
        )
        if tuple(kept) != knowledge.rejected:
            workspace.write({"knowledge": replace(knowledge, rejected=tuple(kept))}, "Allow a rejected affix")
            st.rerun()


def _affixes_in(name: str, data: bytes) -> tuple[Affix, ...]:
    affixes = formats.read_bytes(data, name).affixes
    if not affixes:
        raise SegkitError(f"{name} lists no affixes. Write each with its hyphen, as in -ler or ni-.")
    return affixes
