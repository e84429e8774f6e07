"""The Export page's choices, preview and download."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import streamlit as st
from msgspec.structs import replace

from segkit.entries import Status
from segkit.errors import SegkitError
from segkit.formats import Work, WriteOptions, cldf, flextext, spreadsheet
from segkit.formats.headings import RECORD
from segkit.formats.proposal import column_names
from segkit.formats.work import excerpt
from segkit.graphemes import nfc
from segkit.project.workspace import Workspace
from segkit.sources import Sentence
from segkit.ui.downloads import WRITERS
from segkit.ui.text import counted, notice, tag


@dataclass(frozen=True)
class Purpose:
    formats: tuple[str, ...]
    about: str


PURPOSES = {
    "Spreadsheet": Purpose(
        ("xlsx", "csv", "tsv"),
        "Correct it in Excel and import it again: a row that you change counts as your correction, and an "
        "untouched guess stays a guess. Other sheets of your workbook are not carried along.",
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


def choose(workspace: Workspace, work: Work, purpose: str) -> tuple[str, WriteOptions]:
    """The format and its options."""
    formats = PURPOSES[purpose].formats
    name = st.radio("Format", formats, format_func=lambda each: WRITERS[each].title, key=f"format {purpose}")
    marks, approved = WRITERS[name].marks_guesses, workspace.state.tally[Status.APPROVED]
    answers = {
        True: f"All {len(work.results):,}, " + ("with their status" if marks else "guesses included"),
        False: f"Only the {approved:,} approved",
    }
    guesses = st.radio("Words", answers, int(not marks), answers.__getitem__, key=f"guesses {marks}")
    options = WriteOptions(guesses=guesses)
    if purpose == "Spreadsheet" and spreadsheet.own_tables(work):
        shapes = {False: "My own table, with analyses added", True: "A row for each word"}
        options = replace(options, flat=st.radio("Shape", shapes, format_func=shapes.__getitem__))
    elif purpose == "FLEx" or name == "cldf":
        options = _with_codes(options, work, flex=purpose == "FLEx")
    elif purpose == "Examples for a paper":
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
        searched = nfc(st.text_input("Search for words or sentences to choose from")).casefold().strip()
    known = set(usable)
    chosen = [key for key in st.session_state.get("examples") or () if key in known]
    if not chosen and st.session_state.get("examples offered") != bool(usable) + guesses:
        chosen = usable[:3]
    st.session_state["examples offered"], st.session_state["examples"] = bool(usable) + guesses, chosen
    found = islice((key for key in usable if not searched or searched in label(key).casefold()), _OFFERED)
    chosen = st.multiselect(
        "Examples", list(dict.fromkeys([*chosen, *found])), format_func=label, key="examples"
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


def download(work: Work, name: str, options: WriteOptions, disabled: bool) -> None:
    writer = WRITERS[name]
    stem = re.sub(r'[\\/:*?"<>|\0-\x1f]', " ", work.name).strip() or "words"
    st.download_button(
        "Download",
        lambda: writer.write(work, options),
        f"{stem} - segkit{writer.suffix}",  # Never the name of the user's own file.
        type="primary",
        icon=":material/download:",
        on_click="ignore",
        disabled=disabled,
    )


def preview(workspace: Workspace, work: Work, name: str, options: WriteOptions) -> bool:
    """Draw the beginning of the file. Returns whether it can be written."""
    version = workspace.state.revision, name, options
    try:
        content, left_out = workspace.derived("export", version, lambda: _beginning(work, name, options))
    except SegkitError as error:
        notice(str(error), "error")
        return False
    if left_out:
        notice(left_out, "warning")
    if name in PURPOSES["FLEx"].formats:
        st.html(tag("ol", *(tag("li", step) for step in flextext.STEPS), style="margin:0 0 0 1.2em"))
    if not isinstance(content, str):
        tabs = (
            st.tabs([f"Sheet {n}" for n in range(1, len(content) + 1)])
            if len(content) > 1
            else [st.container()]
        )
        for tab, rows in zip(tabs, content, strict=True):
            tab.dataframe(_grid(rows), hide_index=True, height=min(_HEIGHT, 3 + 35 * len(rows)))
    elif WRITERS[name].suffix.endswith(".html"):
        st.iframe(content, height=_HEIGHT)
    else:
        st.code(content, language=None, height=_HEIGHT - 170 * (name in PURPOSES["FLEx"].formats))
    if len(work.results) > 40 and not WRITERS[name].suffix.endswith((".html", ".tex")):
        st.caption(f"This is the beginning. The project has {counted(len(work.results), 'word')}.")
    return True


def _beginning(work: Work, name: str, options: WriteOptions) -> tuple[str | list[spreadsheet.Rows], str]:
    """Tables or text to show, and what the format leaves out."""
    writer = WRITERS["flextext" if name == "flex" else name]
    whole = options.chosen is not None or writer.suffix.endswith(".html")
    shown = writer.shown(work if whole else excerpt(writer.shown(work, options)), options)
    content: str | list[spreadsheet.Rows]
    if name == "xlsx":
        content = [rows for _, rows in spreadsheet.sheets(shown)]
    elif name in ("csv", "tsv"):
        content = [spreadsheet.one_table(shown, plain=name == "tsv")]
    elif name == "cldf":
        content = [cldf.tables(shown)["forms"]]
    else:
        text = writer.render(shown).decode()
        content = text if whole else "\n".join(text.split("\n")[:300])
    return content, writer.left_out(work, options)


def _grid(rows: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """The first row heads the columns. The record, which is for segkit alone, is not shown."""
    columns = zip(column_names(rows[0]), *rows[1:], strict=True)
    return {name: cells for name, *cells in columns if not name.startswith(RECORD)}
