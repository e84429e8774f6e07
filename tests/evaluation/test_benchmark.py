"""The accuracy benchmark, on invented data, and the example in the manual."""

import re
import shutil

from click.testing import CliRunner

from benchmarks import accuracy
from benchmarks.accuracy_suites import SUITES
from tests.evaluation.words import FORMS

LABELS = {"mek": "PL", "du": "GEN", "gah": "DAT"}


def test_every_system_of_the_benchmark_exists():
    for suite in SUITES.values():
        assert all(contender.create() for contender in suite.systems.values())


def test_the_benchmark_writes_its_tables_and_chart_and_leaves_the_prose(tmp_path):
    featured = ["root\tword\tsegmentation\tanalysis\tfreq"]
    for form in FORMS:
        stem, *suffixes = form.split("-")
        featured.append(
            f"{stem}\t{form.replace('-', '')}\t{form}\t{'-'.join(['ROOT', *map(LABELS.get, suffixes)])}\t1"
        )
    files = {"featured/x.tsv": featured}
    for split, forms in (("train", FORMS[:48]), ("test", FORMS[48:])):
        files[f"wordlists/x.{split}.tsv"] = [
            "word\tsegmentation",
            *(f"{f.replace('-', '')}\t{f}" for f in forms),
        ]
    for name, lines in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    page = shutil.copy(accuracy.PAGE, tmp_path / "page.md")
    options = ["--languages", "x", "--sizes", "45", "--seeds", "1", "--systems", "MIASEG,Never cut"]
    done = CliRunner().invoke(accuracy.main, ["--data", str(tmp_path), "--write", str(page), *options])
    assert done.exit_code == 0, done.output

    before, after = (path.read_text(encoding="utf-8") for path in (accuracy.PAGE, page))
    assert "| x | 45 | 100.0 | – | 100.0 | – |" in after  # MIASEG gets a regular language right.
    assert "| Never cut | 28.6 | 28.6 |" in after  # Precision is 1, and recall 2 words in 12.
    tables = re.compile(r"<!-- (\w+) -->.*?<!-- /\1 -->", re.DOTALL)
    assert tables.sub("", before) == tables.sub("", after) and set(tables.findall(after)) == set(SUITES)
    assert "MIASEG" in (tmp_path / "page.svg").read_text(encoding="utf-8")
