"""A project's comparison of the models: its gold, its variants, its background job and its saved results."""

from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from segkit.core.entries import Entry, Status
from segkit.core.progress import Monitor
from segkit.evaluation import curves, gold
from segkit.evaluation.comparison import Answers, Comparison, Contest, fingerprint
from segkit.evaluation.contenders import Contender, line_up, usual
from segkit.evaluation.gold import NO_GOLD, Gold, Origin
from segkit.evaluation.runs import Run
from segkit.project.jobs import Job
from segkit.project.state import LAZY, REFERENCES
from segkit.project.workspace import Workspace

KIND = "compare"
RANDOM_WORDS = 50
_SUMMARY, _ANSWERS, _CHOICES = "comparison", LAZY + "comparison", "comparison choices"

T = TypeVar("T")


class Choices(Struct, frozen=True, omit_defaults=True):
    """With no `origin`, the most trustworthy gold is used. A `gold_file` is named by the user."""

    variants: tuple[Contender, ...] = ()
    origin: Origin | None = None
    gold_file: str = ""
    uploaded_at: int = 0  # The project's revision then, which tells two versions of one file apart.


def _document(workspace: Workspace, name: str, shape: type[T]) -> T | None:
    return workspace.derived(name, workspace.state.revision, lambda: workspace.store.read(name, shape))


def latest(workspace: Workspace) -> Comparison | None:
    return _document(workspace, _SUMMARY, Comparison)


def answers(workspace: Workspace) -> Answers | None:
    return workspace.derived(_ANSWERS, latest(workspace), lambda: workspace.store.read(_ANSWERS, Answers))


def choices(workspace: Workspace) -> Choices:
    return _document(workspace, _CHOICES, Choices) or Choices()


def choose(workspace: Workspace, **changes: Any) -> None:
    workspace.write({_CHOICES: replace(choices(workspace), **changes)})


def use_gold_file(workspace: Workspace, name: str, references: Sequence[Entry]) -> None:
    """Keep a file's answers for scoring only, in place of any earlier reference. This can be undone."""
    state = workspace.state
    gold.referenced(state.entries, references, f"“{name}”")  # Refuses a file with no answers.
    chosen = replace(choices(workspace), origin=None, gold_file=name, uploaded_at=state.revision)
    workspace.write({REFERENCES: tuple(references), _CHOICES: chosen}, f"Score against {name}")


def _data_version(workspace: Workspace) -> object:
    return workspace.state.basis, workspace.state.decided, choices(workspace)


def golds(workspace: Workspace) -> dict[Origin, Gold]:
    def gather() -> dict[Origin, Gold]:
        file = choices(workspace).gold_file
        name = f"the file {file}" if file else "the sample's reference"
        return gold.available(workspace.state.entries, workspace.references(), name)

    return workspace.derived("golds", _data_version(workspace), gather)


def origin(workspace: Workspace) -> Origin | None:
    offered, chosen = golds(workspace), choices(workspace).origin
    return chosen if chosen in offered else next(iter(offered), None)


def chosen_gold(workspace: Workspace) -> Gold:
    return golds(workspace)[chosen] if (chosen := origin(workspace)) else NO_GOLD


def in_use(workspace: Workspace) -> Contender:
    return Contender(workspace.state.setup.model, workspace.state.setup.settings).normalised()


def contenders(workspace: Workspace) -> dict[str, Contender]:
    return line_up([*usual(), *choices(workspace).variants, in_use(workspace)])


def stale(workspace: Workspace, comparison: Comparison) -> bool:
    """Whether the words, the answers or the user's rulings have changed. Adopting a model changes none."""

    def digest() -> str:
        return fingerprint(workspace.state.entries, chosen_gold(workspace), workspace.state.knowledge)

    return comparison.fingerprint != workspace.derived("fingerprint", _data_version(workspace), digest)


def waiting(workspace: Workspace, comparison: Comparison) -> list[str]:
    """The contenders that have yet to run: new variants, and those that Stop cut short."""
    done = [standing.contender for standing in comparison.standings if standing.conditions]
    return [title for title, contender in contenders(workspace).items() if contender not in done]


def random_words(workspace: Workspace) -> list[str]:
    """The next unreviewed words of the random queue."""
    results = workspace.state.results
    return sorted(key for key, result in results.items() if result.status is Status.SUGGESTED)[:RANDOM_WORDS]


def running(workspace: Workspace) -> bool:
    return KIND in workspace.jobs and workspace.jobs[KIND].running


def start(workspace: Workspace, from_scratch: bool = False) -> Job:
    """Compare in the background. If only some contenders are waiting, the others' results stand."""

    def work(job: Job) -> None:
        # The project's own run comes first: the user is waiting for it, and the comparison can reuse it.
        while (suggesting := workspace.suggester.job) and suggesting.running:
            job.report(0, "Comparing next")
            job.rest(0.1)
        state, against, listed = workspace.state, chosen_gold(workspace), contenders(workspace).values()
        contest = Contest(state.entries, against, listed, state.knowledge, state.setup.seed, state.about.note)
        runs, points = _still_valid(workspace, contest)
        memo, earlier = (None, []) if from_scratch else (workspace.memos, runs)
        for _ in contest.play(memo, Monitor(job.report), earlier):
            summary = replace(contest.summary(), curves=points)
            workspace.write({_SUMMARY: summary, _ANSWERS: contest.answers()})

    return workspace.start(KIND, "Comparing the models", work)


def _still_valid(workspace: Workspace, contest: Contest) -> tuple[list[Run], tuple[curves.Point, ...]]:
    """What carries over from the last comparison. Its runs do not if the user asks for the same again."""
    before = latest(workspace)
    if not before or before.circumstances != contest.summary().circumstances:
        return [], ()
    kept = answers(workspace) if waiting(workspace, before) else None
    points = tuple(point for point in before.curves if point.title in contest.contenders)
    return list(kept.runs.values()) if kept else [], points


def start_curves(workspace: Workspace, comparison: Comparison, samples: int = curves.SAMPLES) -> Job:
    """Add learning curves to a comparison that is up to date."""
    state, against = workspace.state, chosen_gold(workspace)

    def work(job: Job) -> None:
        monitor = Monitor(lambda done, _: job.report(done, "Drawing learning curves"))
        points: list[curves.Point] = []
        for point in curves.curves(
            state.entries, against, comparison.contenders, state.knowledge, comparison.seed, samples, monitor
        ):
            points.append(point)
            workspace.write({_SUMMARY: replace(comparison, curves=tuple(points))})

    return workspace.start(KIND, "Drawing learning curves", work)
