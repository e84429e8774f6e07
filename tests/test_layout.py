"""The direction of imports, and what a wheel holds."""

import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# A module may import from its own part and from lower layers.
LAYERS = {
    "core": 0,
    "grammar": 1,
    "formats": 2,
    "models": 2,
    "evaluation": 3,
    "project": 4,
    "api": 5,
    "ui": 5,
    "cli": 5,
    "__main__": 6,
    "__init__": 6,
}
STARTS_THE_APP = ["ui", "launcher", "launch"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way():
    faults = []
    for path in (ROOT / "segkit").rglob("*.py"):
        part = path.relative_to(ROOT).parts[1].removesuffix(".py")
        for package, *inner in imports(path):
            if package == "streamlit" and part != "ui":
                faults.append(f"{path} imports Streamlit")
            if (
                package == "segkit"
                and inner
                and inner[0] != part
                and inner != STARTS_THE_APP
                and LAYERS[inner[0]] >= LAYERS[part]
            ):
                faults.append(f"{path} imports {inner[0]}")
    assert not faults


def test_importing_the_package_loads_nothing_heavy():
    check = "import sys, segkit, segkit.cli; print(*{'streamlit', 'numba', 'pandas'} & sys.modules.keys())"
    assert not subprocess.check_output([sys.executable, "-c", check], text=True).strip()


@pytest.mark.skipif(not shutil.which("uv"), reason="uv is not installed")
def test_a_wheel_holds_the_app_and_finds_it(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    for folder in ("pages", "static", "sample_data", ".streamlit"):
        shipped = {path.name for path in (tmp_path / "segkit/_app" / folder).glob("*.*")}
        assert shipped == {path.name for path in (ROOT / folder).glob("*.*")}
    check = "from segkit.project import samples; print(samples.FOLDER)"
    found = subprocess.check_output([sys.executable, "-c", check], cwd=tmp_path, text=True)
    assert Path(found.strip()).samefile(tmp_path / "segkit/_app/sample_data")
