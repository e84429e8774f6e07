"""Keeps a project's suggestions in step with its words, its settings and the user's decisions."""

import time
from collections.abc import Callable, Mapping
from typing import Protocol

from msgspec.structs import replace

from segkit import models
from segkit.core.analysis import Analysis
from segkit.core.entries import Entry, Status
from segkit.core.progress import Monitor
from segkit.models.shared.base import Memo, Model
from segkit.project.jobs import Job
from segkit.project.state import State, Suggestions
from segkit.project.store import pack, unpack

KIND = "suggest"


_REMEMBERED = 12
Approvals = frozenset[tuple[str, tuple[Analysis, ...]]]


class Host(Protocol):
    """What a suggester needs of its project."""

    jobs: dict[str, Job]

    @property
    def state(self) -> State: ...
    @property
    def memos(self) -> Memo: ...
    def start(self, kind: str, title: str, work: Callable[[Job], None]) -> Job: ...
    def write(self, documents: Mapping[str, object]) -> None: ...


def _approvals(state: State) -> Approvals:
    """All that the user's decisions change of what a model learns from."""
    return frozenset(
        (key, decided.decision.analyses if decided.status is Status.APPROVED else ())
        for key, decided in state.decisions.items()
        if decided.decision and (decided.status is Status.APPROVED or _is_approved(state.imported.get(key)))
    )


def _is_approved(entry: Entry | None) -> bool:
    return bool(entry and entry.status is Status.APPROVED)


class _Outdated(Exception):
    """The words or the settings changed while the model was learning them."""


class Suggester:
    def __init__(self, workspace: Host) -> None:
        self._workspace = workspace
        self._fitted: tuple[int, Approvals, Model] | None = None
        self._earlier: dict[tuple[int, int], bytes] = {}  # Packed suggestions, for when a decision is undone.
        self._tried = -1  # The basis of the last attempt.
        self._rested_at = 0.0

    @property
    def job(self) -> Job | None:
        return self._workspace.jobs.get(KIND)

    @property
    def stale(self) -> bool:
        state = self._workspace.state
        made = state.suggestions
        if not state.results:
            return False
        if made.basis != state.basis or made.provisional:
            return True
        return made.decided != state.decided and models.model_class(state.setup.model).learns_from_approvals

    def refresh(self, insist: bool = False) -> None:
        """Start any work that is due. What failed or was stopped waits for new settings or `insist`."""
        state, job = self._workspace.state, self.job
        held = job and (job.cancelled or job.error) and self._tried == state.basis
        if self.stale and (insist or not held):
            self._tried = state.basis
            self._workspace.start(KIND, "Finding morphs", self._work)

    def _work(self, job: Job) -> None:
        while self.stale:
            # Relearning takes at most half of the time, which leaves the rest to the editor.
            while (pause := self._rested_at - time.monotonic()) > 0 and not job.cancelled:
                job.rest(min(pause, 0.1))
            state = self._workspace.state
            self._tried = state.basis
            try:
                self._update(state, job)
            except _Outdated:
                self._rested_at = 0.0

    def _update(self, state: State, job: Job) -> None:
        def report(done: float, message: str) -> None:
            if self._workspace.state.basis != state.basis:
                raise _Outdated
            job.report(done, "" if corrected else message)

        def preview() -> None:
            still = Monitor(
                lambda *_: report(job.done, job.message)
            )  # It can be cancelled, and adds no progress.
            self._publish(state, model, still, provisional=True)

        # Taken out while in use, since a model that is stopped part-way is in no fit state.
        fitted, self._fitted = self._fitted, None
        corrected = state.suggestions.basis == state.basis and not state.suggestions.provisional
        job.title = "Learning from your corrections" if corrected else "Finding morphs"
        monitor, began = Monitor(report, None if corrected else preview), time.monotonic()
        report(0, "")
        approvals = _approvals(state)
        if body := self._earlier.get((state.basis, hash(approvals))):
            self._fitted = fitted
            earlier = replace(unpack(body, Suggestions), decided=state.decided, changed=None)
            self._workspace.write({"suggestions": earlier})
            return
        # Relearning goes on from what the model has become, so it cannot take back what it was taught.
        if fitted and fitted[0] == state.basis and fitted[1] <= approvals:
            model = fitted[2].relearn(state.entries, monitor.part(0, 0.6))
            self._publish(state, model, monitor.part(0.6, 1))
            self._rested_at = 2 * time.monotonic() - began - 1
        else:
            model = models.create(state.setup.model, state.setup.seed, **state.setup.settings)
            model.fit(state.entries, state.knowledge, monitor.part(0, 0.9), self._workspace.memos)
            self._publish(state, model, monitor.part(0.9, 1))
        self._fitted = (state.basis, approvals, model)
        self._remember(state, self._workspace.state.suggestions)

    def _remember(self, state: State, made: Suggestions) -> None:
        self._earlier[state.basis, hash(_approvals(state))] = pack(made)
        for key in list(self._earlier)[:-_REMEMBERED]:
            del self._earlier[key]

    def _publish(self, state: State, model: Model, monitor: Monitor, provisional: bool = False) -> None:
        found = dict(zip(state.results, model.segment(state.entries, monitor), strict=True))
        now, changed = self._workspace.state, None
        if now.suggestions.basis == state.basis and not now.suggestions.provisional:
            changed = sum(
                result.status is Status.SUGGESTED and key in found and found[key].analysis != result.analysis
                for key, result in now.results.items()
            )
        suggestions = Suggestions(found, model.evidence(), state.basis, state.decided, provisional, changed)
        self._workspace.write({"suggestions": suggestions})
