"""Times the default comparison, as the Compare page runs it after the project's own suggestions."""

import os
import random
import tempfile
import time
from pathlib import Path

import click

from benchmarks import inputs
from segkit import formats
from segkit.core.entries import Decision, How, Status
from segkit.project import comparing, library
from segkit.project.jobs import Job
from segkit.project.state import About


def _finish(job: Job | None) -> None:
    assert job
    job.wait()
    if job.error:
        raise click.ClickException(job.error)


def _timed(file: Path, approved: int) -> dict[str, str]:
    """The approved analyses are the project's own suggestions, which is good for timing only."""
    workspace = library.create(About(file.stem), formats.read(file))
    workspace.suggester.refresh()
    _finish(workspace.suggester.job)
    results = workspace.state.results
    picked = random.Random(0).sample(sorted(results), min(approved, len(results)))
    workspace.decide(
        {key: Decision(Status.APPROVED, (results[key].analysis,), How.RANDOM) for key in picked}, ""
    )
    began, before = time.perf_counter(), sum(os.times()[:4])
    _finish(comparing.start(workspace))
    clock, cpu = time.perf_counter() - began, sum(os.times()[:4]) - before
    comparison = comparing.latest(workspace)
    assert comparison
    column = {"Whole comparison": inputs.seconds(clock), "Its CPU time": inputs.seconds(cpu)}
    for standing in comparison.finished:
        if given := standing.conditions:
            column[f"{standing.title}, first fit"] = (
                inputs.seconds(given.seconds) + " (reused)" * given.reused
            )
    return column


@click.command()
@inputs.data_option
@inputs.kinds_option
@click.option("--size", default=1000, show_default=True)
@click.option("--approved", "counts", multiple=True, default=[0, 50], help="With any, there are five folds.")
def main(data: Path, kinds: list[str], size: int, counts: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SEGKIT_HOME"] = folder
        files = {kind: inputs.write(data, kind, size, Path(folder)) for kind in kinds}
        inputs.show({f"{kind}, {n} approved": _timed(files[kind], n) for kind in kinds for n in counts})


if __name__ == "__main__":
    main()
