"""The documents of a project, and the unchanging picture of them that a page draws."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
from msgspec import Struct

from segkit.core.affixes import Affix
from segkit.core.decisions import combined, repeated
from segkit.core.entries import Decision, Entry, Result, Status, Suggestion
from segkit.core.sources import Occurrence, Returned, Source
from segkit.grammar.evidence import Evidence
from segkit.grammar.inventory import Inventory
from segkit.grammar.knowledge import NO_KNOWLEDGE, Knowledge


class About(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    note: str = ""


class Setup(Struct, frozen=True, omit_defaults=True):
    """The model that makes the project's suggestions."""

    model: str = "auto"
    settings: dict[str, Any] = {}
    seed: int = 0


class File(Struct, frozen=True):
    """An imported file's entries by id, as it gave them. Its `Source` is the document `SOURCE + key`."""

    key: str
    name: str
    entries: dict[str, Entry]
    affixes: tuple[Affix, ...] = ()  # Those that it added to the known ones.
    renamed: dict[str, str] = {}  # The ids that its latest version changed, and what they are now.
    # What a returned export had changed, which the same sheet will say again, and the exports made by then.
    returned: dict[str, Returned] = {}
    exports: int = 0


class Sent(Struct, frozen=True):
    """What the project's exports have said, as in `formats.Past`."""

    words: dict[str, tuple[tuple[str, Decision], ...]] = {}
    exports: int = 0


class Suggestions(Struct, frozen=True, omit_defaults=True):
    """A model's output, with the `basis` and `decided` of the state that it learned from."""

    by_entry: dict[str, Suggestion] = {}
    evidence: Evidence = Evidence()
    basis: int = -1
    decided: int = 0
    provisional: bool = False
    changed: int | None = None  # How many it changed by learning from the latest decisions.


DECISION = "decision/"  # With an entry's id: the entry and its decision, which so outlive the entry's file.
OCCURRENCE = "occurrence/"  # With a `place`: the user's decision on one word of one sentence.
LAZY = "lazy/"  # Documents that are read when asked for, and are no part of a State.
SOURCE = LAZY + "source/"
REFERENCES = LAZY + "references"
SENT = LAZY + "sent"
SHAPES: dict[str, Any] = {
    "about": About,
    "size": int,
    "losses": tuple[str, ...],
    "setup": Setup,
    "knowledge": Knowledge,
    "files": tuple[File, ...],
    "suggestions": Suggestions,
}


_BASIS = ("setup", "knowledge", "files")
_OTHER_SHAPES: dict[str, Any] = {
    DECISION: Entry,
    OCCURRENCE: Decision,
    SOURCE: Source,
    SENT: Sent,
    REFERENCES: tuple[Entry, ...],
}


def shape_of(name: str) -> Any:
    return SHAPES.get(name) or next((s for start, s in _OTHER_SHAPES.items() if name.startswith(start)), Any)


def place(file: str, occurrence: Occurrence) -> str:
    """The id of a word in a sentence of the file with that key."""
    return f"{file}/{occurrence.row}/{occurrence.column}/{occurrence.entry}"


@dataclass(frozen=True)
class State:
    """A project at one revision. Any thread may read it, since a change makes a new one."""

    about: About = field(default_factory=About)
    size: int = 0  # The number of words, kept where the list of projects can read it quickly.
    losses: tuple[str, ...] = ()  # What a repair has to tell, until the user has read it.
    setup: Setup = field(default_factory=Setup)
    knowledge: Knowledge = NO_KNOWLEDGE
    files: tuple[File, ...] = ()
    suggestions: Suggestions = field(default_factory=Suggestions)
    decisions: Mapping[str, Entry] = field(default_factory=dict)
    occurrences: Mapping[str, Decision] = field(default_factory=dict)  # By `place`.

    imported: Mapping[str, Entry] = field(default_factory=dict)
    inventory: Inventory = field(default_factory=Inventory)
    tally: Counter[Status] = field(default_factory=Counter)

    revision: int = 0
    basis: int = 0  # The revision at which the files, the knowledge or the setup last changed.
    filed: int = 0  # The revision at which the files last changed.
    decided: int = 0  # The revision at which a decision last changed.
    suggested: int = 0  # The revision at which the suggestions last changed.

    @property
    def results(self) -> Mapping[str, Result]:
        """Every entry as it now stands, by id, in file order."""
        return self.inventory.results

    @property
    def entries(self) -> list[Entry]:
        return [result.entry for result in self.results.values()]

    def updated(self, documents: Iterable[tuple[str, int, Any]]) -> "State":
        """The state after some (name, revision, value) changes. A value of None removes its document."""
        fields: dict[str, Any] = {}
        decisions, touched = dict(self.decisions), []
        occurrences = dict(self.occurrences)
        for name, revision, value in documents:
            fields["revision"] = revision
            if name.startswith(DECISION):
                touched.append(name.removeprefix(DECISION))
                decisions.pop(touched[-1], None)
                if value:
                    decisions[touched[-1]] = value
                fields["decided"] = revision
            elif name.startswith(OCCURRENCE):
                occurrences.pop(name.removeprefix(OCCURRENCE), None)
                if value:
                    occurrences[name.removeprefix(OCCURRENCE)] = value
            elif name in SHAPES:
                fields |= {"filed": revision} if name == "files" else {}
                fields[name] = getattr(State(), name) if value is None else value
                if name in (*_BASIS, "suggestions"):
                    fields["suggested" if name == "suggestions" else "basis"] = revision
        if "files" in fields:
            fields["imported"] = of_files(fields["files"])
        state = replace(self, decisions=decisions, occurrences=occurrences, **fields)
        if "files" in fields or "suggestions" in fields:
            touched = list({**state.imported, **self.results, **decisions})
        changes = {key: state._result(key) for key in touched}
        tally = self.tally.copy()
        tally.subtract(self.results[key].status for key in changes if key in self.results)
        tally.update(result.status for result in changes.values() if result)
        inventory = self.inventory.updated(changes, reorder="files" in fields)
        return replace(state, inventory=inventory, tally=tally)

    def _result(self, key: str) -> Result | None:
        entry = standing(self.imported.get(key), self.decisions.get(key))
        return Result(entry, self.suggestions.by_entry.get(key)) if entry else None


def standing(imported: Entry | None, decided: Entry | None) -> Entry | None:
    """What the files say of an entry, under the user's decision. That alone keeps one that is in no file."""
    if not (decided and decided.decision):
        return imported
    if imported:
        return msgspec.structs.replace(imported, decision=decided.decision)
    return decided if decided.status is not Status.SUGGESTED or decided.decision.note else None


def of_files(files: Iterable[File]) -> dict[str, Entry]:
    """What all the files say together. A later file's analyses come first."""
    found: dict[str, Entry] = {}
    for file in files:
        for key, entry in file.entries.items():
            if earlier := found.get(key):
                decision = combined([entry.decision, earlier.decision])
                entry = msgspec.structs.replace(repeated(earlier, entry), decision=decision)
            found[key] = entry
    return found
