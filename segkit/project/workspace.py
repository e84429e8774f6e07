"""An open project: its store, its current state and its jobs, shared by every tab that shows it."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from segkit.core.entries import Decision, Entry, Result, Status
from segkit.core.sources import Dataset, Occurrence, Sentence, Source
from segkit.formats import WRITERS, Past, Work, WriteOptions
from segkit.formats.work import DEFAULTS, in_sentence
from segkit.grammar.knowledge import Knowledge
from segkit.grammar.lexicon import Lexicon
from segkit.project import merging
from segkit.project.backups import Backups
from segkit.project.jobs import Job
from segkit.project.state import (
    DECISION,
    LAZY,
    OCCURRENCE,
    REFERENCES,
    SENT,
    SOURCE,
    File,
    Sent,
    State,
    place,
    shape_of,
)
from segkit.project.store import Memos, Store, StoreError, pack, unpack
from segkit.project.suggesting import Suggester

T = TypeVar("T")


class Use(NamedTuple):
    """A word in one sentence, as it now stands there."""

    place: str
    occurrence: Occurrence
    sentence: Sentence
    word: Result

    @property
    def status(self) -> Status:
        return self.occurrence.decision.status if self.occurrence.decision else Status.SUGGESTED

    @property
    def result(self) -> Result:
        return in_sentence(self.occurrence, self.word)


class Workspace:
    def __init__(self, store: Store, backups: Backups | None = None) -> None:
        self.store, self.backups = store, backups
        self.undone = 0  # The revision of the latest undo.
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
            return body and unpack(body, shape_of(name))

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
        if self.backups and (label or SENT in documents):
            self.backups.copy_soon()

    def decide(
        self,
        decisions: Mapping[str, Decision],
        label: str,
        token: str = "",
        knowledge: Knowledge | None = None,
    ) -> None:
        """Record decisions, and perhaps new knowledge, as one step. Each is by an entry's id or a `place`."""
        results, documents = self._state.results, dict[str, object]()
        for key, decision in decisions.items():
            if key in results:
                documents[DECISION + key] = replace(results[key].entry, decision=decision)
            else:
                documents[OCCURRENCE + key] = decision
        self.write(documents | ({"knowledge": knowledge} if knowledge else {}), label, token)

    def step(self, undo: bool, token: str = "") -> tuple[str, list[str]] | None:
        """Undo or redo one step. Returns its label and the ids of the entries that it concerns."""
        with self._lock:
            stepped = self.store.step(undo, token)
            revision = self.sync().revision
        if stepped is None:
            return None
        self.undone = revision if undo else self.undone
        if self.backups:
            self.backups.copy_soon()
        label, names = stepped
        return label, [name.removeprefix(DECISION) for name in names if name.startswith(DECISION)]

    def target(self, dataset: Dataset) -> str | None:
        """Where `dataset` seems to belong in the project, if it does: as in `merging.target`."""
        return merging.target(self._state, self.source, dataset)

    def preview(
        self, dataset: Dataset, target: str = merging.ADD, answers: Mapping[str, bool] = {}
    ) -> merging.Merge:
        """What importing would do. The tables of a workbook each find their file, unless only added."""
        parts: list[tuple[Dataset, str]] = []
        for part in dataset.parts:
            found = self.target(part) if target != merging.ADD else merging.CORRECTIONS * part.excerpt
            taken = found != merging.CORRECTIONS and any(found == other for _, other in parts)
            parts.append((part, merging.ADD if taken else found or merging.ADD))
        return merging.plan(
            self._state, self.source, parts or [(dataset, target)], answers, self.sent().exports
        )

    def add(
        self, dataset: Dataset, target: str = merging.ADD, answers: Mapping[str, bool] = {}, name: str = ""
    ) -> None:
        """Import a file. The first one is the project's beginning, and is not undone."""
        with self._lock:
            label = f"Import {name or dataset.source.name}" if self.sync().filed else ""
            self.write(self.preview(dataset, target, answers).documents, label)
        if self.backups:
            self.backups.copy()

    def remove(self, file: File, answers: Mapping[str, bool] = {}) -> None:
        with self._lock:
            if file in self.sync().files:
                merge = merging.removal(self._state, file, answers)
                self.write(merge.documents, f"Remove {file.name}")

    def sent(self) -> Sent:
        return self.store.read(SENT, Sent) or Sent()

    def past(self) -> Past:
        """What a file is read with, so that no question is asked twice and an export is known again."""
        return Past(self.sources(), self.sent().words)

    def work(self) -> Work:
        """All that can be exported, with the user's decisions laid over each text's own."""
        state = self._state
        sources = [source for _, source in self.texts_and_tables()]
        evidence = state.suggestions.evidence
        return Work(list(state.results.values()), sources, state.knowledge, state.about.name, evidence)

    def export(self, work: Work, format: str, options: WriteOptions = DEFAULTS) -> bytes:
        """The file, after noting what it says: it may come back without its record."""
        writer = WRITERS[format]
        data = writer.write(work, options)
        if writer.returns:
            shown = writer.shown(work, options)
            with self._lock, suppress(StoreError):  # A full disk must not keep the work from getting out.
                sent = self.sent()
                for result in shown.analysed:
                    said = result.entry.id, Decision(result.status, result.analyses, note=result.note)
                    earlier = sent.words.get(result.entry.word, ())
                    sent.words[result.entry.word] = (*(each for each in earlier if each != said), said)
                self.write({SENT: replace(sent, exports=sent.exports + 1)})
        return data

    def derived(self, name: str, version: object, compute: Callable[[], T]) -> T:
        """A value that is computed again only when `version` changes."""
        kept = self._derived.get(name)
        if kept is None or (kept[0] is not version and kept[0] != version):
            kept = self._derived[name] = (version, compute())
        value: T = kept[1]
        return value

    def lexicon(self, state: State) -> Lexicon:
        """Its sound changes are learned once for each fit, and its morphemes follow every edit."""
        made = state.suggestions
        changes = self.derived(
            "changes",
            (made.basis, made.provisional),
            lambda: Lexicon(state.inventory, state.knowledge).changes,
        )
        return self.derived(
            "lexicon", state.revision, lambda: Lexicon(state.inventory, state.knowledge, changes)
        )

    def source(self, file: File) -> Source | None:
        name = SOURCE + file.key
        return self.derived(name, self._state.filed, lambda: self.store.read(name, Source))

    def sources(self) -> list[Source]:
        return [source for file in self._state.files if (source := self.source(file))]

    def references(self) -> tuple[Entry, ...]:
        """Entries whose approved analyses are for scoring only. They are no part of the state."""
        return self.store.read(REFERENCES, tuple[Entry, ...]) or ()

    def texts_and_tables(self) -> list[tuple[File, Source]]:
        """Each file with its source, in which an occurrence has the user's decision if there is one."""
        state = self._state

        def overlaid(file: File, source: Source) -> Source:
            if not (source.sentences and state.occurrences):
                return source
            own = ((each, state.occurrences.get(place(file.key, each))) for each in source.occurrences)
            return replace(source, occurrences=tuple(replace(o, decision=d) if d else o for o, d in own))

        return [(file, overlaid(file, source)) for file in state.files if (source := self.source(file))]

    def sentences(self, key: str) -> list[Use]:
        """Each occurrence of an entry in the project's texts."""
        state = self._state

        def gather() -> dict[str, list[tuple[str, Occurrence, Sentence]]]:
            found: dict[str, list[tuple[str, Occurrence, Sentence]]] = {}
            for file in state.files:
                if (source := self.source(file)) and source.sentences:
                    for each in source.occurrences:
                        found.setdefault(each.entry, []).append((file.key, each, source.sentences[each.row]))
            return found

        uses = []
        for file, each, sentence in self.derived("sentences", state.filed, gather).get(key, ()):
            own = state.occurrences.get(name := place(file, each))
            uses.append(Use(name, replace(each, decision=own) if own else each, sentence, state.results[key]))
        return uses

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
        if self.backups:
            self.backups.stop()
        for job in list(self.jobs.values()):
            job.cancel()
