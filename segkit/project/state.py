"""The documents of a project, and the unchanging picture of them that a page draws."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
from msgspec import Struct

from segkit.core.entries import Entry, Result, Status, Suggestion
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


class Suggestions(Struct, frozen=True, omit_defaults=True):
    """A model's output, with the `basis` and `decided` of the state that it learned from."""

    by_entry: dict[str, Suggestion] = {}
    evidence: Evidence = Evidence()
    basis: int = -1
    decided: int = 0
    provisional: bool = False
    changed: int | None = None  # How many it changed by learning from the latest decisions.


DECISION = "decision/"  # With an entry's id: the entry and its decision, which so outlive the entry's file.
LAZY = "lazy/"  # Documents that are read when asked for, and are no part of a State.
SOURCE = LAZY + "source/"
REFERENCES = LAZY + "references"
SHAPES: dict[str, Any] = {
    "about": About,
    "setup": Setup,
    "knowledge": Knowledge,
    "files": tuple[File, ...],
    "suggestions": Suggestions,
}


@dataclass(frozen=True)
class State:
    """A project at one revision. Any thread may read it, since a change makes a new one."""

    about: About = field(default_factory=About)
    setup: Setup = field(default_factory=Setup)
    knowledge: Knowledge = NO_KNOWLEDGE
    files: tuple[File, ...] = ()
    suggestions: Suggestions = field(default_factory=Suggestions)
    decisions: Mapping[str, Entry] = field(default_factory=dict)

    imported: Mapping[str, Entry] = field(default_factory=dict)
    inventory: Inventory = field(default_factory=Inventory)
    tally: Counter[Status] = field(default_factory=Counter)

    revision: int = 0
    basis: int = 0  # The revision at which the files, the knowledge or the setup last changed.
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
        for name, revision, value in documents:
            fields["revision"] = revision
            if name.startswith(DECISION):
                touched.append(name.removeprefix(DECISION))
                decisions.pop(touched[-1], None)
                if value:
                    decisions[touched[-1]] = value
                fields["decided"] = revision
            elif name in SHAPES:
                fields[name] = getattr(State(), name) if value is None else value
                if name != "about":
                    fields["suggested" if name == "suggestions" else "basis"] = revision
        if "files" in fields:
            fields["imported"] = _combined(fields["files"])
        state = replace(self, decisions=decisions, **fields)
        if "files" in fields or "suggestions" in fields:
            touched = list({**state.imported, **self.results, **decisions})
        changes = {key: state._result(key) for key in touched}
        tally = self.tally.copy()
        tally.subtract(self.results[key].status for key in changes if key in self.results)
        tally.update(result.status for result in changes.values() if result)
        inventory = self.inventory.updated(changes, reorder="files" in fields)
        return replace(state, inventory=inventory, tally=tally)

    def _result(self, key: str) -> Result | None:
        entry, decided = self.imported.get(key), self.decisions.get(key)
        if decided and decided.decision:
            if entry:
                entry = msgspec.structs.replace(entry, decision=decided.decision)
            elif decided.status is not Status.SUGGESTED or decided.decision.note:
                entry = decided
        return Result(entry, self.suggestions.by_entry.get(key)) if entry else None


def _combined(files: Iterable[File]) -> dict[str, Entry]:
    combined: dict[str, Entry] = {}
    for file in files:
        for key, entry in file.entries.items():
            if earlier := combined.get(key):
                entry = msgspec.structs.replace(following(earlier, entry), count=earlier.count + entry.count)
            combined[key] = entry
    return combined


def following(earlier: Entry, later: Entry) -> Entry:
    """A later copy of an entry, with what only the earlier one knew. No guess displaces a decision."""
    silent = later.status is Status.SUGGESTED and (earlier.status is not later.status or not later.decision)
    return msgspec.structs.replace(
        later,
        word_class=later.word_class or earlier.word_class,
        meaning=later.meaning or earlier.meaning,
        decision=earlier.decision if silent else later.decision,
    )
