"""The Export page's choices, preview and download."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import streamlit as st
from msgspec.structs import replace
from streamlit.delta_generator import DeltaGenerator

from segkit.core.entries import Status
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.core.sources import Sentence
from segkit.formats import WRITERS, Work, WriteOptions, cldf, flextext
from segkit.formats.lexicon import FlexLexicon
from segkit.formats.table import spreadsheet
from segkit.formats.table.headings import RECORD
from segkit.formats.table.proposal import column_names
from segkit.formats.work import Shown, excerpt
from segkit.project.workspace import Workspace
from segkit.ui.shared.text import file_name, md, notice, tag


@dataclass(frozen=True)
class Purpose:
    formats: tuple[str, ...]
    about: str


PURPOSES = {
    "Spreadsheet": Purpose(
        ("xlsx", "csv", "tsv"),
        "Correct it in Excel and import it again: a row that you change counts as your correction, and an "
        "untouched guess stays a guess. A workbook is the safest for that, since Excel may take a cell of "
        "a CSV or TSV file for a date. It has none of your other sheets.",
    ),
    "FLEx": Purpose(("flex", "flextext", "lift"), "Import into FLEx itself has not been tested."),
    "Examples for a paper": Purpose(("word", "gb4e", "expex"), "A guess is marked “not yet approved”."),
    "Allomorphs and graph": Purpose(("allomorphs", "graph"), "One file that opens in any browser, offline."),
    "Other programs": Purpose(
        ("cldf", "unimorph", "morfessor"),
        "Programs that read UniMorph or Morfessor files will take any guess in them for a fact.",
    ),
}
_OFFERED = 300
_HEIGHT = 470


def choose(workspace: Workspace, work: Work, purpose: str, wide: DeltaGenerator) -> tuple[str, WriteOptions]:
    """The format and its options. The list of examples is drawn in `wide`."""
    formats = PURPOSES[purpose].formats
    name = st.radio(
        "Format",
        formats,
        format_func=lambda each: WRITERS[each].title,
        key=f"format {purpose}",
        persist_state="session",
    )
    marks, approved = WRITERS[name].marks_guesses, workspace.state.tally[Status.APPROVED]
    answers = {
        True: f"All, {'with their status' if marks else 'guesses included'} ({len(work.results):,})",
        False: f"Approved only ({approved:,})",
    }
    guesses = st.radio("Words", answers, int(not marks), answers.__getitem__, key=f"guesses {marks}")
    options = WriteOptions(guesses=guesses)
    if purpose == "Spreadsheet" and spreadsheet.own_tables(work):
        shapes = {False: "My own table, with analyses added", True: "A row for each word"}
        options = replace(options, flat=st.radio("Shape", shapes, format_func=shapes.__getitem__))
        if name != "xlsx" and not options.flat and len(tables := spreadsheet.own_tables(work)) > 1:
            table = st.selectbox("Table", range(len(tables)), format_func=lambda at: tables[at].name)
            options = replace(options, table=table)
    elif purpose == "FLEx" or name == "cldf":
        options = _with_codes(options, work, flex=purpose == "FLEx")
    elif purpose == "Examples for a paper":
        with wide, st.container(horizontal=True):
            options = replace(options, chosen=_examples(workspace, work, guesses))
    elif name == "graph" and len(classes := workspace.state.inventory.word_classes) > 1:
        options = replace(
            options, word_class=st.selectbox("Word class", classes, format_func=lambda c: c or "Other")
        )
    return name, options


def _with_codes(options: WriteOptions, work: Work, flex: bool) -> WriteOptions:
    words, glosses = st.columns(2)
    hint = "As in your FLEx project's writing systems. Another code would add a writing system to it."
    system = words.text_input(
        "Code of the words" if flex else "Language code",
        work.writing_system,
        placeholder="such as tr",
        help=hint if flex else None,
        key="writing system",
        persist_state="session",
    )
    glossing = glosses.text_input("Code of the glosses", work.gloss_language) if flex else ""
    return replace(options, writing_system=system.strip(), gloss_language=glossing.strip())


def _examples(workspace: Workspace, work: Work, guesses: bool) -> tuple[str | Sentence, ...]:
    """A search narrows what is offered, since a project may have too many words for one list."""
    results = workspace.state.results
    sentences = {f"s{n}": s for n, s in enumerate(s for source in work.sources for s in source.sentences)}

    def label(key: str) -> str:
        if key in sentences:
            return sentences[key].text[:70]
        entry = results[key].entry
        return f"{entry.word}  {';'.join(entry.features or ())}".strip()

    usable = [*sentences, *(key for key, r in results.items() if guesses or r.status is Status.APPROVED)]
    searched = ""
    if len(usable) > _OFFERED:
        searched = nfc(st.text_input("Search", type="search", width=220)).casefold().strip()
    known = set(usable)
    # Streamlit forgets the value of a widget that is not drawn, so the choice is kept apart from it.
    wanted = st.session_state.get("examples chosen")
    chosen = st.session_state["examples"] = (
        usable[:3] if wanted is None else [k for k in wanted if k in known]
    )

    def keep() -> None:
        hidden = [key for key in wanted or () if key not in known]
        st.session_state["examples chosen"] = [*hidden, *st.session_state.get("examples", ())]

    found = islice((key for key in usable if not searched or searched in label(key).casefold()), _OFFERED)
    chosen = st.multiselect(
        "Examples", list(dict.fromkeys([*chosen, *found])), format_func=label, key="examples", on_change=keep
    )
    return tuple(sentences.get(key, key) for key in chosen)


def obstacle(purpose: str, work: Work, options: WriteOptions) -> str:
    """What the user must do before there is anything to download."""
    if not options.guesses and not any(result.status is Status.APPROVED for result in work.results):
        return "No word is approved yet. Approve some in Review, or include the guesses."
    if options.chosen == ():
        return "Choose the words or sentences to set as examples."
    if purpose == "FLEx" and not options.writing_system:
        return "Give the code that your FLEx project has for the writing system of these words."
    return ""


def download(workspace: Workspace, work: Work, name: str, options: WriteOptions, disabled: bool) -> None:
    writer = WRITERS[name]
    st.download_button(
        "Download",
        lambda: workspace.export(work, name, options),
        f"{file_name(work.name)} - segkit{writer.suffix}",  # Never the name of the user's own file.
        type="primary",
        icon=":material/download:",
        on_click="ignore",
        disabled=disabled,
    )


def preview(workspace: Workspace, work: Work, name: str, options: WriteOptions) -> bool:
    """Draw the beginning of the file. Returns whether it can be written."""
    version = workspace.state.revision, name, options
    try:
        parts, left_out, whole = workspace.derived("export", version, lambda: _beginning(work, name, options))
    except SegkitError as error:
        notice(str(error), "error")
        return False
    if left_out:
        notice(left_out, "warning")
    height = _HEIGHT - 70 * (options.chosen is not None)
    if name in PURPOSES["FLEx"].formats:
        st.html(tag("ol", *(tag("li", step) for step in flextext.STEPS), style="margin:0;font-size:0.9rem"))
        height -= 170
    tabs = st.tabs([md(title) for title, _ in parts]) if len(parts) > 1 else [st.container()]
    for tab, (_, part) in zip(tabs, parts, strict=True):
        if not isinstance(part, str):
            tab.dataframe(
                _grid(part), hide_index=True, height=height if 35 * len(part) > height else "content"
            )
        elif WRITERS[name].suffix.endswith(".html"):
            tab.iframe(part, height=height)
        else:
            tab.code(part, language=None, height=height)
    if not whole:
        st.caption("The preview is made from the first words only.")
    return True


Part = tuple[str, str | spreadsheet.Rows]  # A title, and a text or a table.


def _beginning(work: Work, name: str, options: WriteOptions) -> tuple[list[Part], str, bool]:
    """What to show, what the format leaves out, and whether all the words are shown."""
    writer = WRITERS[name]
    shown = every = writer.shown(work, options)
    if options.chosen is None and not writer.suffix.endswith(".html"):
        shown = writer.shown(excerpt(every), options)
    if name in ("csv", "tsv") and not options.flat and (tables := spreadsheet.own_tables(work)):
        one = writer.shown(replace(work, sources=[tables[options.table]]), options)
        shown = writer.shown(excerpt(one), replace(options, table=0))
    parts: list[Part]
    if name == "xlsx":
        parts = list(spreadsheet.sheets(shown))
    elif name in ("csv", "tsv"):
        parts = [("", spreadsheet.one_table(shown, plain=name == "tsv"))]
    elif name == "cldf":
        parts = list(cldf.tables(shown).items())
    elif name in PURPOSES["FLEx"].formats:
        parts = _flex(shown, guesses=name == "lift")
        parts = {"flextext": parts[:1], "lift": parts[1:]}.get(name, parts)
    else:
        parts = [("", writer.render(shown).decode())]
    return parts, writer.left_out(every), len(shown.results) == len(every.results)


def _flex(shown: Shown, guesses: bool) -> list[Part]:
    """The words and the lexicon as FLEx will see them, which says more than their XML.

    `guesses` is whether the lexicon has the morphemes of words that are not approved.
    """
    lexicon, (system, _) = FlexLexicon(shown), shown.languages
    words = [[f"Word ({system})", "Morphemes", "Lexicon entries", "Glosses", "Marked as"]]
    for result in shown.results:
        morphs = list(lexicon.morphs(result.entry, result.analysis))
        parts = [(morph.form, morph.lexeme.form, morph.lexeme.gloss or "?") for morph in morphs]
        lines = ["  ".join(part[line] for part in parts) for line in range(3)]
        words.append([result.entry.word, *lines, "approved" if result.status is Status.APPROVED else "guess"])
    entries = [["Entry", "Type", "Gloss", "Other allomorphs"]]
    entries += [
        [*lexeme, ", ".join(form for form, _ in others)]
        for lexeme, others, _, approved in lexicon.entries()
        if approved or guesses
    ]
    return [("Words", words), ("Lexicon", entries)]


def _grid(rows: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """The first row heads the columns. The record, which is for segkit alone, is not shown."""
    columns = zip(column_names(rows[0]), *rows[1:], strict=True)
    return {name: cells for name, *cells in columns if not name.startswith(RECORD)}
