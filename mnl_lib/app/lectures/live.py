"""A live lecture: the one notebook that Voilà runs, and its screens once that has run."""

import ast
import base64
import builtins
import html
import json
import mimetypes
import re
from collections.abc import Sequence
from pathlib import Path

from bs4 import Tag
from IPython.core.inputtransformer2 import TransformerManager
from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook, new_output

from .. import course, notebooks
from ..book.pieces import Files
from .screens import Lecture, Screen, is_shown, screens

# As in Jupyter, each chapter has names of its own, and starts in its notebook's folder.
_NEW_CHAPTER = """__import__("os").chdir({folder!r})
(lambda shell: [shell.init_create_namespaces(), shell.init_user_ns(), shell.init_sys_modules()])(
    get_ipython()
);"""


def _names(cell: NotebookNode) -> set[str]:
    try:
        tree = ast.parse(code := TransformerManager().transform_cell(cell.source))
    except SyntaxError:
        return set()
    found = (
        getattr(node, "id", None) or getattr(node, "asname", None) or getattr(node, "name", None)
        for node in ast.walk(tree)
    )
    magic = re.findall(r"\w+", cell.source) if "get_ipython()" in code else []  # As in %time f(x).
    return {*filter(None, found), *magic} - set(dir(builtins))


def _needed(cells: Sequence[NotebookNode], ours: set[str]) -> list[NotebookNode]:
    """The cells, without the code that makes no difference to any screen.

    The lecturer's own code may do anything, so it runs. The course's own, which takes minutes,
    runs only if it shares a name with later code that runs.
    """
    setup = {name for cell in cells if "setup" in course.tags(cell) for name in _names(cell)}
    last = max(
        (i for i, c in enumerate(cells) if c.cell_type == "code" and is_shown(c)), default=-1
    )
    kept, wanted = [], set[str]()
    for i, cell in reversed(list(enumerate(cells))):
        if cell.cell_type == "code":
            names = _names(cell) - setup
            always = is_shown(cell) or "setup" in course.tags(cell) or cell.source not in ours
            if i > last or not (always or names & wanted):
                continue
            wanted |= names
            cell.outputs = []
        kept.append(cell)
    return kept[::-1]


def notebook(lecture: Lecture) -> NotebookNode:
    originals = (course.read(path) for path in notebooks.paths())
    ours = {cell.source for original in originals for cell in original.cells}
    cells = []
    for path in lecture.paths:
        start = new_code_cell(_NEW_CHAPTER.format(folder=str(path.parent)))
        start.metadata.chapter = str(path)
        cells += [start, *_needed(course.read(path).cells, ours)]
    for number, cell in enumerate(cells):
        cell.id = str(number)  # Two chapters may have used the same one.
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    made = new_notebook()
    made.cells = cells
    made.metadata.update(kernelspec=kernel, title=lecture.title, subject=lecture.subject)
    return made


def _for_page(output: NotebookNode, path: Path) -> NotebookNode:
    """Embed picture files, and leave what needs scripts, such as a widget, for Voilà to draw."""
    data = output.get("data", {})
    for kind in data.keys() & {"text/html", "text/markdown"}:
        course.embed_pictures(text := NotebookNode(source=data[kind]), path)
        data[kind] = text.source
    if not any(k.startswith("application/") for k in data) and "<script" not in str(data):
        return output
    kind = "live-explorer" if output.metadata.get("mnl_explorer") else "jupyter"
    held = html.escape(json.dumps(output | {"trusted": True}).replace("<", r"\u003c"))
    return new_output("display_data", {"text/html": f'<div class="{kind}" data-output="{held}">'})


def lay_out(notebook: NotebookNode, ran: Sequence[NotebookNode]) -> list[Screen]:
    """The screens of `notebook`, given its cells as Voilà ran them."""
    chapters: dict[Path, list[NotebookNode]] = {}
    for cell, done in zip(notebook.cells, ran, strict=False):
        if "chapter" in cell.metadata:
            chapter = chapters[path := Path(cell.metadata.chapter)] = []
        if cell.cell_type == "code":
            joined, _ = CoalesceStreamsPreprocessor().preprocess_cell(from_dict(done), {}, 0)
            cell.outputs = [_for_page(output, path) for output in joined.outputs]
        chapter.append(cell)
    files: Files = {}
    lecture = Lecture(notebook.metadata.title, notebook.metadata.subject, list(chapters))
    made = screens(lecture, list(chapters.values()), files)
    for element in (element for screen in made for element in screen.cells):
        for link in element.select("a.claim"):  # They lead to the book.
            link.unwrap()
        for picture in element.select("img[src]"):
            if isinstance(data := files.get(name := str(picture["src"])), bytes):
                kind = mimetypes.guess_type(name)[0] or "image/webp"
                picture["src"] = f"data:{kind};base64,{base64.b64encode(data).decode()}"
        for holder in element.select("[data-output]"):
            script = Tag(name="script", attrs={"type": "application/vnd.voila.cell-output+json"})
            script.string = str(holder.attrs.pop("data-output"))
            holder.append(script)
    return made
