import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, FLAGS, LAPTOP, Server


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """Shared by the tests that neither kill it nor mind other projects."""
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running
    assert "Traceback" not in running.log.read_text(encoding="utf-8")


@pytest.fixture
def own_server(browser, tmp_path):
    with Server(tmp_path / "home") as running:
        yield running
    assert "Traceback" not in running.log.read_text(encoding="utf-8")


@pytest.fixture
def page(browser):
    """A new visitor. The test fails on any request that would leave loopback, and on any script error."""
    context = browser.new_context(viewport=LAPTOP)
    context.set_default_timeout(60_000)
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
    context.on("weberror", lambda error: faults.append(error.error.stack))
    yield context.new_page()
    context.close()
    assert not faults
