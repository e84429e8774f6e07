"""Ten visitors at once on one shared server, each importing and correcting their own project."""

import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import click
from playwright.sync_api import sync_playwright

from benchmarks import inputs
from benchmarks.pages import KEY, appears
from tests.browser.driver import CHROMIUM, FLAGS, LAPTOP, Desk, Server, approved, choose_file, go

_EDITS = 15
# Runs in each page by itself, so that the visitors really work at the same time.
_WORK = f"""(desk) => {{ window.work = (async () => {{
  const times = [];
  for (let i = 0; i < {_EDITS}; i++) {{
    await new Promise((resume) => setTimeout(resume, 1000 + 2000 * Math.random()));
    await ({KEY})(desk, " ");
    times.push((await ({KEY})(desk, "Enter"))[1]);
  }}
  return times;
}})(); }}"""


@click.command(help=__doc__)
@inputs.data_option
@click.option("--visitors", default=10)
@click.option("--size", default=1000)
def main(data: Path, visitors: int, size: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "--public-host", "segkit.example") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        pages = [browser.new_page(viewport=LAPTOP) for _ in range(visitors)]
        kinds = [inputs.KINDS[i % 2] for i in range(visitors)]
        for i, page in enumerate(pages):
            page.goto(server.url)
            choose_file(
                page, (f"visitor {i}.tsv", inputs.write(data, kinds[i], size, Path(folder)).read_bytes())
            )
            appears(page, "button:has-text('Import ')")

        began, waits = {}, {}
        for i, page in enumerate(pages):
            page.get_by_role("button", name="Import ").dispatch_event("click")
            began[i] = time.perf_counter()
        while waiting := began.keys() - waits.keys():
            waits |= {
                i: time.perf_counter() - began[i] for i in waiting if pages[i].locator(".sk-title").count()
            }
            time.sleep(0.2)

        for desk in [Desk(page).open() for page in pages]:
            desk.root.evaluate(_WORK)
        saves = [value for page in pages for value in page.evaluate("window.work")]
        for i, page in enumerate(pages):
            go(page, "Data")
            appears(page, "text=Open a project file")
            shown = page.inner_text("body")
            assert [j for j in range(visitors) if f"visitor {j}" in shown] == [i], (
                "a project was shown to a stranger"
            )
            assert len(approved(page, server)) == _EDITS, "an edit was lost"

    figures = {}
    for kind in inputs.KINDS:
        times = [waits[i] for i in waits if kinds[i] == kind]
        figures[f"Import to first suggestions, {kind}"] = (
            f"{inputs.seconds(min(times))} to {inputs.seconds(max(times))}"
        )
    figures["An edit to “Saved”, median (95th percentile)"] = (
        f"{median(saves):.0f} ({quantiles(saves, n=20)[-1]:.0f}) ms"
    )
    inputs.show({f"{visitors} visitors, {size:,} words each": figures})


if __name__ == "__main__":
    main()
