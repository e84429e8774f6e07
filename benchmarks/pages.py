"""Times the app in Chromium: launch, import, each page, search, and the review desk."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import click
import psutil
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks import inputs
from tests.browser.driver import CHROMIUM, FLAGS, LAPTOP, Desk, Server, choose_file, go, settle

_PAGES = {
    "Order": "iframe",
    "Review": ".desk .row",
    "Compare": "h2:has-text('Compare')",
    "Export": "[data-testid=stDownloadButton]",
    "Data": "h3:has-text('This project')",
    "Morphemes": ".sk-table",
}
# Milliseconds from a key to the frame after it, and to the moment at which the desk says "Saved".
KEY = """async (desk, key) => {
  const frame = () => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  const began = performance.now();
  desk.dispatchEvent(new KeyboardEvent("keydown", {key, code: key}));
  await frame();
  const painted = performance.now() - began;
  const saved = desk.querySelector(".saved");
  while (saved.textContent.includes("not saved")) await new Promise((r) => setTimeout(r, 2));
  return [painted, performance.now() - began];
}"""


def appears(page: Page, selector: str, there: bool = True) -> None:
    """Playwright's own waiting backs off to half a second, which is too coarse here."""
    while bool(page.locator(selector).count()) != there:
        page.wait_for_timeout(20)


def correct(desk: Desk) -> tuple[float, float]:
    """Toggle a cut and approve. Returns the time to paint the cut, and to save the word."""
    return desk.root.evaluate(KEY, " ")[0], desk.root.evaluate(KEY, "Enter")[1]


def measure(page: Page, server: Server, file: Path) -> dict[str, str]:
    found: dict[str, str] = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        found[name] = inputs.seconds(time.perf_counter() - began)

    with timed("Launch to first page"):
        server.start()
        page.goto(server.url)
        appears(page, "input[type=file]")
    page.wait_for_timeout(2000)  # The user finds their file.
    with timed("Upload to preview"):
        choose_file(page, file)
        appears(page, "button:has-text('Import ')")
    with timed("Import to final suggestions"):
        with timed("Import to first suggestions"):
            page.get_by_role("button", name="Import ").click()
            appears(page, ".sk-title")
        appears(page, ".sk-job", there=False)
    for name, drawn in _PAGES.items():
        page.wait_for_timeout(1000)
        with timed(f"Open {name}"):
            go(page, name)
            appears(page, drawn)

    desk = Desk(page).open()
    with timed("Search"):
        before = desk.root.get_attribute("data-listing")
        page.get_by_role("searchbox").fill(desk.words()[-1][:3])
        appears(page, f".desk[data-listing='{before}']", there=False)
    desk.search("")
    with timed("A correction to new suggestions"):
        correct(desk)
        appears(page, ".sk-learned")
    times = []
    for _ in range(20):  # At a quick typist's pace, so that the model is relearning meanwhile.
        times.append(correct(desk))
        page.wait_for_timeout(400)
    for name, values in zip(("A key to paint", "An edit to “Saved”"), zip(*times, strict=True), strict=True):
        found[f"{name}, median (worst)"] = f"{median(values):.0f} ({max(values):.0f}) ms"
    settle(page)
    found["Server's memory"] = f"{psutil.Process(server.process.pid).memory_info().rss / 2**20:,.0f} MB"
    return found


@click.command(help=__doc__)
@inputs.data_option
@inputs.sizes_option
@inputs.kinds_option
def main(data: Path, sizes: list[int], kinds: list[str]) -> None:
    expect.set_options(timeout=3_600_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        for kind in kinds:
            columns = {}
            for size in sizes:
                with tempfile.TemporaryDirectory() as folder, browser.new_page(viewport=LAPTOP) as page:
                    file, server = inputs.write(data, kind, size, Path(folder)), Server(folder)
                    try:
                        columns[f"{size:,} {kind}"] = measure(page, server, file)
                    finally:
                        server.kill()
            inputs.show(columns)


if __name__ == "__main__":
    main()
