"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from segkit.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def commands():
    """Each (command, its expected output) that segments or compares."""
    for page in PAGES:
        for block in blocks(page, "sh"):
            lines = block.replace("\\\n", " ").splitlines()
            yield from (
                (line, "...") for line in lines if re.match(r"(uv run )?segkit (segment|compare)", line)
            )
        for block in blocks(page, "console"):
            yield tuple(block.removeprefix("$ ").split("\n", 1))


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("command", "expected"), list(commands()))
def test_commands(command, expected):
    run = CliRunner().invoke(main, shlex.split(command.removeprefix("uv run "), comments=True)[1:])
    assert run.exit_code == 0, run.output
    assert doctest.OutputChecker().check_output(expected, run.stdout, doctest.ELLIPSIS), run.stdout[:500]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert not doctest.DocTestRunner().run(examples).failed


def test_links():
    links = [
        (p, link) for p in PAGES for link in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text(encoding="utf-8"))
    ]
    assert not [(page.name, link) for page, link in links if not (page.parent / link).exists()]
