"""The examples and every Python block of the README and the manual run."""

import inspect
import os
import re
import subprocess
import sys

import pytest
from shared_data import ROOT

import distributions
from distributions import kernels, plot, validate

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted(path for path in (ROOT / "examples").glob("*.py") if path.stem != "datasets")


def run(script, folder):
    """Run a script in a fresh interpreter, where a RuntimeWarning is an error."""
    paths = [str(ROOT / "examples"), os.environ.get("PYTHONPATH", "")]
    environment = {**os.environ, "MPLBACKEND": "agg", "PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-W", "error::RuntimeWarning", str(script)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(python_blocks, PAGES)], ids=lambda page: page.name)
def test_page_runs(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(python_blocks(page)), encoding="utf-8")
    run(script, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_example_runs(example, tmp_path):
    assert run(example, tmp_path).strip()


@pytest.mark.parametrize("module", [distributions, kernels, plot, validate])
def test_every_public_name_has_an_example(module):
    names = [name for name in module.__all__ if callable(getattr(module, name))]
    lacking = [name for name in names if ">>>" not in (getattr(module, name).__doc__ or "")]
    assert lacking == []


@pytest.mark.parametrize("module", [distributions, kernels, plot, validate])
def test_every_public_function_has_annotations_that_resolve(module):
    public = [getattr(module, name) for name in module.__all__]
    methods = [
        method
        for each in filter(inspect.isclass, public)
        for name, method in inspect.getmembers(each)
        if name == "__init__" or not name.startswith("_")
    ]
    functions = [*filter(inspect.isfunction, public + methods)]
    assert functions and all(map(inspect.signature, functions))
