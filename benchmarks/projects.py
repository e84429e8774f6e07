"""Times what is done with a project: opening, copying, exporting, and merging a sheet that comes back."""

import os
import tempfile
from pathlib import Path

import click

from benchmarks import inputs
from segkit import formats
from segkit.project import copies, library
from segkit.project.state import About
from tests.project.steps import Table, guess, restarted


def measure(file: Path) -> dict[str, str]:
    timed = inputs.Timings()
    dataset = formats.read(file)
    created = guess(timed("Create", lambda: library.create(About("Timed"), dataset)), 1)
    workspace = timed("Check, copy and open", lambda: restarted(created))
    sheet = Table.of(timed("Export CSV", lambda: workspace.export(workspace.work(), "csv")), "csv")
    for at, word in list(enumerate(sheet.column("word")))[::10]:
        sheet.set(at, "segmentation", f"{word[0]}-{word[1:]}").set(at, "lemma", f"lemma {at}")
    data = sheet.drop("segkit record").saved().encode()
    back = timed("Read it again", lambda: formats.examine(data, "back.csv", past=workspace.past()).result())
    target = workspace.state.files[0].key
    timed("Preview", lambda: workspace.preview(back, target))
    timed("Import", lambda: workspace.add(back, target))
    timed("Copy for a colleague", lambda: copies.for_colleague(workspace))
    timed["An automatic copy"] = f"{workspace.backups.copies()[0].stat().st_size / 2**20:.1f} MB"
    workspace.close()
    return timed


@click.command(help=__doc__)
@inputs.data_option
@inputs.sizes_option
def main(data: Path, sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SEGKIT_HOME"] = folder
        files = {size: inputs.write(data, "featured", size, Path(folder)) for size in sizes}
        inputs.show({f"{size:,} words": measure(file) for size, file in files.items()})


if __name__ == "__main__":
    main()
