"""Layers import only from those before them, and heavy libraries stay where they belong."""

import ast
import subprocess
import sys

import pytest
from shared_data import ROOT

PACKAGE = ROOT / "src/distributions"
LAYERS = [
    "_numeric", "special", "_core", "extend", "laws", "kernels", "processes", "empirical",
    "fitting", "gof", "plot", "validate",
]  # fmt: skip
MODULES = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(path):
    """Every dotted name that a module imports, at any depth."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_layers_import_only_from_earlier_layers(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    offences = [
        (path.name, name)
        for path in MODULES
        if layer_of(path) == layer
        for name in imports(path)
        if name.startswith("distributions.") and name.split(".")[1] not in allowed
    ]
    assert offences == []


def test_every_module_belongs_to_a_layer():
    assert {layer_of(path) for path in MODULES} == set(LAYERS)


@pytest.mark.parametrize(
    ("library", "home"),
    [("scipy.stats", "validate"), ("scipy.special", "validate"), ("matplotlib", "plot")],
)
def test_only_one_layer_imports(library, home):
    users = {layer_of(p) for p in MODULES if any(name.startswith(library) for name in imports(p))}
    assert users <= {home}


def test_importing_every_name_loads_neither_scipy_nor_matplotlib():
    code = "import sys; from distributions import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "distributions.laws.gamma" in loaded
    assert [name for name in loaded if name.startswith(("scipy", "matplotlib"))] == []
