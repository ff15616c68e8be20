"""Find the notebooks that the book and the lectures are made from, and make them ready."""

import re
import sys
from collections.abc import Sequence
from functools import cache as once
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from . import cache, files, kernel, notebooks, working_copy

LIBRARY = Path(__file__).parents[1]
EXPLORER = "application/vnd.mnl.explorer"  # An output that holds an explorer: see capture.py.
EXERCISE = "application/vnd.mnl.exercise+json"
_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


class Chapter(NamedTuple):
    path: Path
    notebook: NotebookNode
    inputs: str  # Changes whenever the library, or a file that the notebook uses, does.


def _originals() -> Path:
    """A folder of the course as committed, so that answers saved in notebooks/ are not shown."""
    committed = working_copy.committed()
    marks = set(map(working_copy.digest, committed.values()))
    edited = [p.name for p in notebooks.paths() if working_copy.digest(p.read_bytes()) not in marks]
    if not edited:
        return notebooks.FOLDER
    print(
        f"Left out your uncommitted edits to {', '.join(edited)}."
        f" To use them, add --from {notebooks.FOLDER}"
    )
    folder = cache.folder() / cache.key(notebooks.FOLDER)
    files.deliver(committed, folder, "course")
    return folder


def find(source: Path | None = None) -> list[Path]:
    """The chapters in `source`, else those in the current folder, else the course's own."""
    if source is None and any(Path.cwd().glob("[0-9][0-9]_*.ipynb")):
        source = Path.cwd()
    found = [path.absolute() for path in notebooks.paths(source or _originals())]
    folder = found[0].parent
    whose = "the" if source else "the course's own"
    print(f"Using {whose} {len(found)} notebook{'s' * (len(found) > 1)} in {folder}.")
    if others := sorted(p.name for p in folder.glob("[!.]*.ipynb") if p not in found):
        print(f"Left out, as copies or as not named like 14_my_chapter: {', '.join(others)}.")
    return found


def read(path: Path) -> NotebookNode:
    """A notebook without the cells that only Jupyter needs."""
    notebook = notebooks.read(path)
    notebook.cells = [c for c in notebook.cells if "notebook-only" not in tags(c)]
    return notebook


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _code(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@once
def _library() -> str:
    """All that any drawing may rest on. Each run adds the chapters' files that it imports."""
    found = (p for p in LIBRARY.rglob("*") if p.suffix in (".py", ".pyi", ".toml", ".csv"))
    apart = re.compile(r"app/|course/|chapters/ch\d")
    core = [p for p in found if not apart.match(p.relative_to(LIBRARY).as_posix())]
    tools = "matplotlib", "numpy", "scipy", "numba", "pandas", "pillow", "cloudpickle"
    return cache.key(cache.digests(core), sys.version, *map(version, tools))


def _name(path: Path, notebook: NotebookNode) -> str:
    ours = [LIBRARY / "app" / name for name in ("course.py", "capture.py", "kernel.py")]
    code = [(cell.source, may_fail(cell)) for cell in _code(notebook)]
    return cache.key(str(path), code, _library(), cache.digests(ours))


def may_fail(cell: NotebookNode) -> bool:
    return bool(tags(cell) & {"raises-exception", "exercise"})


def _widget_outputs(model: str, state: dict[str, Any]) -> list[Any]:
    """What the reader's own widget, such as an `interact`, shows in its output areas."""
    widget = state.get(model.removeprefix("IPY_MODEL_"), {}).get("state", {})
    inner = (_widget_outputs(child, state) for child in widget.get("children", []))
    return [*widget.get("outputs", []), *(output for outputs in inner for output in outputs)]


def _execute(path: Path, notebook: NotebookNode, name: str) -> None:
    cells = [
        new_code_cell(cell.source, metadata={"tags": ["raises-exception"] * may_fail(cell)})
        for cell in _code(notebook)
    ]
    capture = f"__import__('importlib').import_module('{__package__}.capture')"
    first, last = (new_code_cell(f"{capture}.{step}()") for step in ("start", "finish"))
    run = new_notebook(cells=[first, *cells, last])
    kernel.run(run, path)
    state = run.metadata.get("widgets", {}).get(_WIDGET_STATE, {}).get("state", {})
    for cell in cells:
        for output in list(cell.outputs):
            if view := output.get("data", {}).get(notebooks.WIDGET_VIEW):
                cell.outputs += _widget_outputs(view["model_id"], state)
    used = cache.digests(last.outputs[-1].data["application/json"])
    cache.save(name, {"outputs": [cell.outputs for cell in cells], "used": used})


def ready(paths: Sequence[Path]) -> list[Chapter]:
    """The notebooks as `read` gives them, with the outputs that Run All would give.

    Saved outputs may be missing or out of date, and nothing in the file says so. A notebook runs
    again only when its code, the library or a file that it used has changed.
    """
    found = {path: read(path) for path in paths}
    names = {path: _name(path, notebook) for path, notebook in found.items()}

    def stale(path: Path) -> bool:
        run = cache.load(names[path])
        return not run or cache.digests(run["used"]) != run["used"]

    jobs = {path.name: (path, found[path], names[path]) for path in paths if stale(path)}
    cache.in_parallel("Running the notebooks", _execute, jobs)
    chapters = []
    for path, notebook in found.items():
        run = cache.load(names[path])
        for cell, outputs in zip(_code(notebook), run["outputs"], strict=True):
            cell.outputs = nbformat.from_dict(outputs)
        chapters.append(Chapter(path, notebook, cache.key(_library(), run["used"])))
    return chapters
