"""Makes damaged contents whole again, from what can be read and from a good copy, and says what was lost."""

from segkit.formats.options import listed
from segkit.project.contents import Contents
from segkit.project.state import DECISION, OCCURRENCE, REFERENCES, SENT, SOURCE
from segkit.project.store import Damaged, pack

# Documents that are not named here are made again when they are needed.
_PARTS = {
    "about": "the project's name",
    "files": "the words of its files (import the files again, and your decisions will rejoin them)",
    "knowledge": "the letters, known affixes and rulings",
    "setup": "the choice of model",
    SOURCE: "the rows and sentences of a file (import it again as a newer version)",
    REFERENCES: "the file of right answers",
    SENT: "the memory of what was exported",
    OCCURRENCE: "a decision on a word in a sentence",
}


def mended(contents: Contents, copy: Contents | None, date: str) -> Contents:
    """`copy` was made on `date`. Both are in the present format."""
    if not contents.documents.keys() - {"size"}:
        if copy is None:
            raise Damaged
        lost = f"Nothing could be read of it, so it was put back as it was on {date}. Later changes are lost."
        return _with_losses(copy, [lost])
    kept = copy.documents if copy else {}
    older = [name for name, at in contents.spoiled.items() if name in kept and kept[name][0] != at]
    missing = [name for name in contents.spoiled if name not in kept]
    contents.documents = kept | contents.documents
    if not contents.documents.get("about", (0, None))[1]:
        contents.documents["about"] = (1, pack({"name": "Repaired project"}))
    losses = []
    if named := _named(missing, contents):
        losses.append(f"These could not be read, and are lost: {named}.")
    if named := _named(older, contents):
        losses.append(f"These were put back as they were on {date}: {named}.")
    words = _words(contents) if missing else {}
    if "documents" in contents.gaps or not all(_is_known(name, words) for name in missing):
        since = f"after {date}" if copy else "in it"
        losses.append(f"A part of the file could not be read, so some changes made {since} may be missing.")
    if steps := _trim_history(contents):
        losses.append(f"{steps:,} step{'s' * (steps > 1)} of the history can no longer be undone or redone.")
    return _with_losses(contents, losses or ["None of your work was lost."])


def _with_losses(contents: Contents, losses: list[str]) -> Contents:
    told = ("This project's file was damaged, and segkit has repaired it.", *losses)
    contents.documents["losses"] = (contents.revision + 1, pack(told))
    return contents


def _is_known(name: str, words: dict[str, str]) -> bool:
    """If the name itself is damaged, nothing tells what it stood for."""
    if name.startswith(DECISION):
        return name.removeprefix(DECISION) in words
    return name.startswith((*_PARTS, "suggestions", "size", "losses", "comparison", "lazy/comparison"))


def _words(contents: Contents) -> dict[str, str]:
    return {key: entry.word for file in contents.value("files") or () for key, entry in file.entries.items()}


def _named(names: list[str], contents: Contents) -> str:
    keys = [name.removeprefix(DECISION) for name in names if name.startswith(DECISION)]
    words = _words(contents) if keys else {}
    parts = [part for start, part in _PARTS.items() if any(name.startswith(start) for name in names)]
    if decided := [words[key] for key in keys if key in words]:
        parts.append(f"your decision on {listed(decided)}")
    return "; ".join(parts)


def _trim_history(contents: Contents) -> int:
    """A step that is not whole goes, with every step that lies beyond it. Returns how many went."""
    edits = contents.edits
    bad = [n for n in edits if n in contents.spoiled_edits or n not in contents.changes]
    bad += [n for n in contents.changes if n not in edits]
    unplaced = contents.gaps & {"edits", "changes"} or contents.spoiled_edits - edits.keys()
    present = max((n for n, (_, _, undone) in edits.items() if not undone), default=0)
    oldest = max((n for n in bad if n <= present), default=0)
    newest = min((n for n in bad if n > present), default=max(edits, default=0) + 1)
    contents.edits = {} if unplaced else {n: edit for n, edit in edits.items() if oldest < n < newest}
    contents.changes = {n: contents.changes[n] for n in contents.edits}
    return len(edits) - len(contents.edits)
