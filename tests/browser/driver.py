"""A real segkit server on loopback, and the steps that browser tests and benchmarks share."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from segkit.core import leipzig
from segkit.project.store import Store
from segkit.project.workspace import Workspace

CHROMIUM = os.environ.get("SEGKIT_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAPTOP = {"width": 1366, "height": 768}
# The first fit compiles its kernels.
expect.set_options(timeout=90_000)


class Server:
    def __init__(self, home, *options, command=(sys.executable, "-m", "segkit")):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*command, "--no-browser", "--port", str(self.port), *options]
        self.log = self.home / f"server-{self.port}.log"

    def start(self):
        with self.log.open("ab") as log:
            environment = os.environ | {"SEGKIT_HOME": str(self.home)}
            self.process = subprocess.Popen(
                self.command, env=environment, cwd=self.home, stdout=log, stderr=log
            )
        while self.process.poll() is None:
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                return self
            except OSError:
                time.sleep(0.05)
        raise RuntimeError(self.log.read_text(encoding="utf-8"))

    @property
    def link(self):
        """The one that it prints."""
        while not (found := re.search(r"running at (\S+)", self.log.read_text(encoding="utf-8"))):
            time.sleep(0.05)
        return found[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


def go(page, name):
    """Follow the navigation to a page."""
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()
    page.wait_for_url(f"**/{name.lower()}*")


def choose_file(page, file):
    """`file` is a path, or a name and its bytes."""
    if isinstance(file, tuple):
        file = {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
    page.locator("input[type=file]").first.set_input_files(file)


def settle(page):
    """Wait until the project's suggestions are final."""
    expect(page.locator(".sk-project")).to_be_visible()
    expect(page.locator(".sk-job")).to_have_count(0)
    expect(page.get_by_text("segkit is looking for morphs")).to_have_count(0)


def import_file(page, server, file):
    page.goto(server.url + "/data")
    choose_file(page, file)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", name="Morphemes")).to_be_visible()
    settle(page)


def open_sample(page, server, title="Turkish nouns"):
    page.goto(server.url)
    page.get_by_role("button", name=title, exact=True).click()
    expect(page.get_by_role("heading", name="Morphemes")).to_be_visible()
    settle(page)


def select(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()


class Desk:
    """The review desk, as its user sees it."""

    def __init__(self, page):
        self.page = page
        self.root = page.locator(".desk")
        self.rows = page.locator(".desk .row")
        self.current = page.locator(".desk .row.current")
        self.saved = page.locator(".desk .saved")

    def open(self, order=None):
        go(self.page, "Review")
        expect(self.current).to_be_visible()
        if order:
            self._relist(lambda: select(self.page, "Order", order))
        return self

    def show(self, status):
        self._relist(lambda: select(self.page, "Status", status))

    def search(self, text):
        self._relist(lambda: self.page.get_by_role("searchbox", name="Search").fill(text))

    def _relist(self, change):
        before = self.root.get_attribute("data-listing")
        change()
        expect(self.root).not_to_have_attribute("data-listing", before)
        self.root.focus()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def words(self):
        return self.rows.evaluate_all("rows => rows.map(row => row.dataset.word)")

    def row(self, word):
        return self.rows.nth(self.words().index(word))

    def pieces(self, row=None):
        return (row or self.current).locator(".form").all_text_contents()

    def glosses(self, row=None):
        return (
            (row or self.current)
            .locator(".gloss")
            .evaluate_all("all => all.map(g => (g.value ?? g.textContent).trim())")
        )

    def click_after(self, letters, row=None):
        """Click on the far edge of a word's `letters`-th letter."""
        row = row or self.current
        letter = row.locator(".letter").nth(letters - 1)
        box, forward = letter.bounding_box(), row.locator(".word").get_attribute("dir") == "ltr"
        letter.click(position={"x": box["width"] - 1.5 if forward else 1.5, "y": box["height"] / 2})

    def wait_until_saved(self):
        expect(self.saved).to_have_text("✓ Saved")


def stored(page, server):
    """The project that `page` shows, read from its file."""
    project = parse_qs(urlsplit(page.url).query)["project"][0]
    return Workspace(Store(server.home / "projects" / f"{project}.segkit")).state


def approved(page, server):
    """The form and gloss lines of each approved word on disk."""
    return {
        entry.word: leipzig.lines(entry.approved[0])
        for entry in stored(page, server).entries
        if entry.approved
    }
