"""Find the notebooks that the book and the lectures are made from, and make them ready."""

import base64
import html
import mimetypes
import os
import re
import sys
from collections.abc import Sequence
from functools import cache as once
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from . import cache, kernel, notebooks

LIBRARY = Path(__file__).parents[1]
EXPLORER = "application/vnd.mnl.explorer"  # An output that holds an explorer: see capture.py.
EXERCISE = "application/vnd.mnl.exercise+json"
_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
CODE = r"(?m:^[ >]*(?P<fence>```+|~~~+)(?s:.*?)^[ >]*(?P=fence))|(?P<ticks>`+)[^`].*?(?P=ticks)"
_PICTURE = re.compile(
    rf"""{CODE}
    | !\[(?:[^\[\]]|\[[^\]]*\])*\]\(\s*(?P<inline><[^>\n]+>|(?:[^()\n]|\([^()\n]*\))+?)
      (?=\s*\)|\s+["'])
    | <img\b[^>]*?\ssrc\s*=\s*(?P<tag>"[^"]*"|'[^']*'|[^\s>]+)
    | (?m:^\ *\[[^\]\n]+\]:\ *(?P<reference>\S+\.(?i:png|jpe?g|gif|svg|webp))\b)""",
    re.VERBOSE,
)


class Chapter(NamedTuple):
    path: Path
    notebook: NotebookNode
    inputs: str  # Changes whenever the library, or a file that the notebook uses, does.


def find(source: Path | None = None) -> list[Path]:
    """The chapters in `source`, else those in the current folder, else the course's own."""
    if source is None and any(Path.cwd().glob("[0-9][0-9]_*.ipynb")):
        source = Path.cwd()
    found = [path.absolute() for path in notebooks.paths(source)]
    folder = found[0].parent
    whose = "the" if source else "the course's own"
    print(f"Using {whose} {len(found)} notebook{'s' * (len(found) > 1)} in {folder}.")
    if others := sorted(p.name for p in folder.glob("[!.]*.ipynb") if p not in found):
        print(f"Left out, as copies or as not named like 14_my_chapter: {', '.join(others)}.")
    return found


def _picture(address: str, cell: NotebookNode, path: Path) -> str | None:
    """A pasted picture or a picture file, as an address that holds the picture itself."""
    if address.startswith("attachment:"):
        name, pasted = address.removeprefix("attachment:"), cell.get("attachments", {})
        for kind, data in (pasted.get(name) or pasted.get(unquote(name), {})).items():
            if data.lstrip().startswith("<"):  # SVG may be kept as text.
                data = base64.b64encode(data.encode()).decode()
            return f"data:{kind};base64,{''.join(data.split())}"
    elif re.match(r"(?i)https?:|data:|//", address):
        return address
    for file in (path.parent / address, path.parent / unquote(urlsplit(address).path)):
        kind = mimetypes.guess_type(file)[0] or f"image/{file.suffix[1:]}" * file.match("*.webp")
        if kind.startswith("image/") and os.path.isfile(file):
            return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
    return None


def embed_pictures(cell: NotebookNode, path: Path) -> None:
    """Put the pictures that a text cell shows into its text, so that it works in any folder."""

    def embed(match: re.Match[str]) -> str:
        group = match.lastgroup
        if group not in ("inline", "tag", "reference"):
            return match[0]
        address = html.unescape(match[group].strip("<>\"'"))
        found = _picture(address, cell, path)
        if found is None:
            print(f"{path.name} shows a picture that is missing: {address}", file=sys.stderr)
        if found in (None, address):
            return match[0]
        start = match[0][: match.start(group) - match.start()]
        return f'{start}"{found}"' if group == "tag" else f"{start}{found}"

    cell.source = _PICTURE.sub(embed, cell.source)
    cell.pop("attachments", None)


def read(path: Path) -> NotebookNode:
    """A notebook with its pictures embedded, and without the cells that only Jupyter needs."""
    notebook = notebooks.read(path)
    notebook.cells = [c for c in notebook.cells if "notebook-only" not in tags(c)]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            embed_pictures(cell, path)
    return notebook


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _code(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@once
def _library() -> str:
    """All that any drawing may rest on. Each run adds the chapters' files that it imports."""
    files = (p for p in LIBRARY.rglob("*") if p.suffix in (".py", ".pyi", ".toml", ".csv"))
    apart = re.compile(r"app/|course/|chapters/ch\d")
    core = [p for p in files if not apart.match(p.relative_to(LIBRARY).as_posix())]
    tools = "matplotlib", "numpy", "scipy", "numba", "pandas", "pillow", "cloudpickle"
    return cache.key(cache.digests(core), sys.version, *map(version, tools))


def _name(path: Path, notebook: NotebookNode) -> str:
    ours = [LIBRARY / "app" / name for name in ("course.py", "capture.py")]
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
