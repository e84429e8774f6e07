import pytest

from segkit import formats
from segkit.project import library
from segkit.project.state import About
from tests.words import toy_file


@pytest.fixture
def workspace():
    opened = library.create(About("Toy"), formats.read_bytes(toy_file(), "toy.tsv"))
    yield opened
    opened.close()
