"""A live lecture: the one notebook that Voilà runs, and its screens once that has run."""

import base64
import html
import json
import mimetypes
from collections.abc import Sequence
from pathlib import Path

from bs4 import Tag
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


def _code(cells: Sequence[NotebookNode]) -> list[tuple[str, bool]]:
    return [(cell.source, is_shown(cell)) for cell in cells if cell.cell_type == "code"]


def _needed(path: Path) -> list[NotebookNode]:
    """A chapter's text, and its code as far as the last screen that shows any.

    The course's own screens rest only on the setup cell. Hers may rest on anything above them.
    """
    cells, original = course.read(path).cells, notebooks.FOLDER / path.name
    ours = original.exists() and _code(cells) == _code(course.read(original).cells)
    kept, shown_later = [], False
    for cell in reversed(cells):
        shown_later |= cell.cell_type == "code" and is_shown(cell)
        matters = not ours or is_shown(cell) or "setup" in course.tags(cell)
        if cell.cell_type != "code" or (shown_later and matters):
            kept.append(cell)
    return kept[::-1]


def notebook(lecture: Lecture) -> NotebookNode:
    cells = []
    for path in lecture.paths:
        start = new_code_cell(_NEW_CHAPTER.format(folder=str(path.parent)))
        start.metadata.chapter = str(path)
        cells += [start, *_needed(path)]
    for number, cell in enumerate(cells):
        cell.id = str(number)  # Two chapters may have used the same one.
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    made = new_notebook()
    made.cells = cells
    made.metadata.update(kernelspec=kernel, title=lecture.title, subject=lecture.subject)
    return made


def _for_page(output: NotebookNode) -> NotebookNode:
    """Leave what needs scripts, such as a widget, for Voilà to draw."""
    data = output.get("data", {})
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
            chapter = chapters[Path(cell.metadata.chapter)] = []
        if cell.cell_type == "code":
            joined, _ = CoalesceStreamsPreprocessor().preprocess_cell(from_dict(done), {}, 0)
            cell.outputs = [_for_page(output) for output in joined.outputs]
        chapter.append(cell)
    files: Files = {}
    lecture = Lecture(notebook.metadata.title, notebook.metadata.subject, list(chapters))
    made = screens(lecture, list(chapters.values()), files)
    for element in (element for screen in made for element in screen.cells):
        for link in element.select("a.claim"):  # They lead to the book.
            link.unwrap()
        for picture in element.select("img[src]"):
            if isinstance(data := files.get(name := str(picture["src"])), bytes):
                kind = mimetypes.guess_type(name)[0]
                picture["src"] = f"data:{kind};base64,{base64.b64encode(data).decode()}"
        for holder in element.select("[data-output]"):
            script = Tag(name="script", attrs={"type": "application/vnd.voila.cell-output+json"})
            script.string = str(holder.attrs.pop("data-output"))
            holder.append(script)
    return made
