"""An open project: its store, its current state and its jobs, shared by every tab that shows it."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from segkit.core.entries import Decision, Entry
from segkit.core.sources import Dataset, Sentence, Source
from segkit.grammar.knowledge import Knowledge
from segkit.project import merging
from segkit.project.jobs import Job
from segkit.project.state import DECISION, LAZY, REFERENCES, SHAPES, SOURCE, File, State
from segkit.project.store import Memos, Store, pack, unpack
from segkit.project.suggesting import Suggester

T = TypeVar("T")
_SENTENCES_A_WORD = 3


class Workspace:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.id = store.path.stem
        self.memos = Memos(store)
        self.jobs: dict[str, Job] = {}
        self.suggester = Suggester(self)
        self._lock = threading.RLock()
        self._state = State()
        self._derived: dict[str, tuple[object, Any]] = {}
        self.sync()

    @property
    def state(self) -> State:
        return self._state

    def sync(self, written: Mapping[str, object] = {}, revision: int | None = None) -> State:
        """Catch up with the file, which another server may have changed. `written` need not be unpacked."""

        def value(name: str, at: int, body: bytes | None) -> object:
            if at == revision:
                return written[name]
            return body and unpack(body, Entry if name.startswith(DECISION) else SHAPES.get(name, object))

        with self._lock:
            if rows := self.store.since(self._state.revision, skip=LAZY):
                self._state = self._state.updated(
                    (name, at, value(name, at, body)) for name, at, body in rows
                )
            return self._state

    def write(self, documents: Mapping[str, object], label: str = "", token: str = "") -> None:
        """Save documents, and only then show them. With a `label`, this is one step of the history."""
        bodies = {name: None if value is None else pack(value) for name, value in documents.items()}
        with self._lock:
            self.sync(documents, self.store.write(bodies, label, token))

    def decide(
        self,
        decisions: Mapping[str, Decision],
        label: str,
        token: str = "",
        knowledge: Knowledge | None = None,
    ) -> None:
        """Record decisions by entry id, and perhaps new knowledge, as one step."""
        results = self._state.results
        documents: dict[str, object] = {
            DECISION + key: replace(results[key].entry, decision=decision)
            for key, decision in decisions.items()
        }
        self.write(documents | ({"knowledge": knowledge} if knowledge else {}), label, token)

    def step(self, undo: bool, token: str = "") -> tuple[str, list[str]] | None:
        """Undo or redo one step. Returns its label and the ids of the entries that it concerns."""
        with self._lock:
            stepped = self.store.step(undo, token)
            self.sync()
        if stepped is None:
            return None
        label, names = stepped
        return label, [name.removeprefix(DECISION) for name in names if name.startswith(DECISION)]

    def add(self, dataset: Dataset, replaces: str | None = None) -> None:
        """Import a file. The first one is the project's beginning, and is not undone."""
        with self._lock:
            state = self.sync()
            label = f"Import {dataset.source.name}" if state.files else ""
            self.write(merging.plan(state, dataset, replaces).documents, label)

    def derived(self, name: str, version: object, compute: Callable[[], T]) -> T:
        """A value that is computed again only when `version` changes."""
        kept = self._derived.get(name)
        if kept is None or (kept[0] is not version and kept[0] != version):
            kept = self._derived[name] = (version, compute())
        value: T = kept[1]
        return value

    def source(self, file: File) -> Source | None:
        return self.derived(SOURCE + file.key, file, lambda: self.store.read(SOURCE + file.key, Source))

    def sources(self) -> list[Source]:
        return [source for file in self._state.files if (source := self.source(file))]

    def references(self) -> tuple[Entry, ...]:
        """Entries whose approved analyses are for scoring only. They are no part of the state."""
        return self.store.read(REFERENCES, tuple[Entry, ...]) or ()

    def sentences(self) -> dict[str, list[tuple[str, Sentence]]]:
        """For each entry id, the first few sentences that it occurs in, with its spelling there."""

        def gather() -> dict[str, list[tuple[str, Sentence]]]:
            found: dict[str, list[tuple[str, Sentence]]] = {}
            for source in self.sources():
                for occurrence in source.occurrences if source.sentences else ():
                    listed = found.setdefault(occurrence.entry, [])
                    example = (occurrence.typed, source.sentences[occurrence.row])
                    if len(listed) < _SENTENCES_A_WORD and example not in listed:
                        listed.append(example)
            return found

        return self.derived("sentences", self._state.basis, gather)

    def start(self, kind: str, title: str, work: Callable[[Job], None]) -> Job:
        """Run `work` in the background, unless a job of this kind is still running."""
        with self._lock:
            if kind not in self.jobs or not self.jobs[kind].running:
                self.jobs[kind] = Job(title, work)
            return self.jobs[kind]

    @property
    def busy(self) -> bool:
        return any(job.running for job in list(self.jobs.values()))

    def close(self) -> None:
        for job in list(self.jobs.values()):
            job.cancel()
