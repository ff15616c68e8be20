"""The library's layers, as docs/extending.md gives them."""

import ast
import importlib
import inspect
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import mnl_lib

ROOT = Path(mnl_lib.__file__).parent
LAYERS = {"engine": 1, "ui": 2, "claims": 2, "chapters": 3, "app": 4, "__main__": 4}
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path
    for path in ROOT.rglob("*.py")
}


def imported(node, package):
    """The full names that a module imports when it runs, inside functions too."""
    if isinstance(node, ast.ImportFrom):
        base = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{base}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child, package)


def test_imports_point_one_way_and_never_to_another_chapter():
    wrong = []
    for name, path in MODULES.items():
        own = name.split(".")
        for target in imported(ast.parse(path.read_bytes()), ".".join(own[:-1])):
            other = target.split(".")
            if other[0] == "mnl_lib" and (
                LAYERS.get(other[1], 0) > LAYERS.get(own[1], 0)
                or (own[1] == other[1] == "chapters" and other[2] not in (own[2], "shared"))
            ):
                wrong.append((name, target))
    assert not wrong


def test_no_export_hides_a_module():
    for name in MODULES:
        package, _, last = name.removesuffix(".__init__").rpartition(".")
        if package:
            assert inspect.ismodule(getattr(importlib.import_module(package), last, sys)), name


def test_the_mathematics_and_the_simulator_load_nothing_heavy():
    code = "from mnl_lib import *; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "pandas", "z3"} & set(loaded)
