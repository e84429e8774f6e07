"""Times the package and the command line: reading, fitting, relearning and every export."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import psutil
from msgspec.structs import replace

from benchmarks import inputs
from segkit import api, formats, models
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Status


def package(file: Path) -> dict[str, str]:
    timed = inputs.Timings()
    dataset = timed("Read", lambda: formats.read(file))
    first, *others = dataset.entries
    model = timed("Fit `auto`", lambda: models.create().fit(dataset.entries))
    results = timed("Segment", lambda: api.segment(dataset.entries, model))
    corrected = [replace(first, decision=Decision(Status.APPROVED, (Analysis.whole(first.word),))), *others]
    timed("Relearn and segment", lambda: model.relearn(corrected).segment(corrected))
    work, everything = formats.Work(results, [dataset.source]), formats.WriteOptions(guesses=True)
    for name in formats.WRITERS:
        timed(f"Export `{name}`", partial(formats.write, work, name, everything))
    return timed


def command(name: str, file: Path) -> str:
    """Wall time, and the most memory that the process and its children held at once."""
    began, peak = time.perf_counter(), 0
    call = [sys.executable, "-m", "segkit", name, file]
    process = psutil.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        time.sleep(0.05)
    if process.returncode:
        raise click.ClickException(f"segkit {name} failed on {file.name}.")
    return f"{inputs.seconds(time.perf_counter() - began)}, {peak / 2**20:,.0f} MB"


@click.command(help=__doc__)
@inputs.data_option
@inputs.sizes_option
@inputs.kinds_option
@click.option("--compare-up-to", default=10_000, help="The largest size at which to time segkit compare.")
def main(data: Path, sizes: list[int], kinds: list[str], compare_up_to: int) -> None:
    columns = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind in kinds:
            # Loading the compiled kernels is timed with the command line, and not with the package.
            package(inputs.write(data, kind, 50, Path(folder)))
            for size in sizes:
                file = inputs.write(data, kind, size, Path(folder))
                names = ["segment", "compare"] if size <= compare_up_to else ["segment"]
                commands = {f"`segkit {name}`": command(name, file) for name in names}
                columns[f"{size:,} {kind}"] = commands | package(file)
    inputs.show(columns)


if __name__ == "__main__":
    main()
