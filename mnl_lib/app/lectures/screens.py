"""Turn the notebooks' tagged cells into a lecture: one notebook, divided into screens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .. import notebooks

LECTURES = {
    1: ("The model, the best assortment and epochs", range(0, 5)),
    2: ("Concentration, the algorithm and its proof", range(5, 9)),
}


@dataclass
class Screen:
    chapter: str
    section: str = ""  # The heading that it comes under, whether or not the lecture shows that.
    cells: list[NotebookNode] = field(default_factory=list)


def _cell(source: str, *roles: str, code: bool = False) -> NotebookNode:
    """The roles become the classes of the cell's element."""
    if code:
        return new_code_cell(source, metadata={"roles": roles})
    # A link to another chapter has nowhere to go.
    text = re.sub(r"\[([^\[\]]*)\]\(\d\d_\w+\.ipynb[^)]*\)", r"\1", source)
    return new_markdown_cell(text, metadata={"roles": roles})


def _headings(cell: NotebookNode, level: int) -> list[str]:
    prose = re.sub(r"(?s)```.*?```", "", cell.source) if cell.cell_type == "markdown" else ""
    return re.findall(rf"(?m)^{'#' * level} (.*)", prose)


def title_of(chapter: NotebookNode) -> str:
    return next((title for cell in chapter.cells for title in _headings(cell, 1)), "")


def _parts(chapter: NotebookNode) -> Iterator[Screen | NotebookNode]:
    """In order, the chapter's screens and the cells that run unseen between them."""
    screen, section = None, ""
    for cell in chapter.cells:
        tags, code = set(cell.metadata.get("tags", [])), cell.cell_type == "code"
        if "slide" in tags:
            screen = None
        # With code hidden, a cell that prints nothing would be a key press that shows nothing.
        if "setup" in tags or (tags & {"slide", "step"} and code and not cell.outputs):
            unseen = _cell(cell.source, "unseen", code=True)
            if screen:
                screen.cells.append(unseen)
            else:
                yield unseen
        elif tags & {"slide", "step"}:
            roles = sorted(tags & {"vote", "explorer"}) + ["step"] * bool(screen)
            if not screen:
                yield (screen := Screen(title_of(chapter), section))
            screen.cells.append(_cell(cell.source, *roles, code=code))
        section = [section, *_headings(cell, 2)][-1]


def _laid_out(screen: Screen) -> list[NotebookNode]:
    """The screen's cells, marked where the template opens and closes it."""
    cells, first = screen.cells, screen.cells[0]
    titled = first.cell_type == "markdown" and first.source.startswith("#")
    if screen.section and not titled and "explorer" not in first.metadata.roles:
        cells = [_cell(screen.section, "running-head"), *cells]
    cells[0].metadata.opens = screen.chapter
    cells[-1].metadata.closes = True
    return cells


def lecture(number: int) -> NotebookNode:
    """A cover, then the screens of the lecture's chapters."""
    if number not in LECTURES:
        raise ValueError(f"the lectures are {' and '.join(map(str, LECTURES))}; got {number!r}")
    subject, numbers = LECTURES[number]
    chapters = [nbformat.read(p, 4) for p in notebooks.paths() if int(p.name[:2]) in numbers]
    title = f"The MNL bandit · Lecture {number}"
    contents = "".join(f"- {title_of(chapter)}\n" for chapter in chapters)
    cover = Screen(title, cells=[_cell(f"{title}\n\n# {subject}\n\n{contents}", "cover")])
    cells = []
    for part in [cover, *(part for chapter in chapters for part in _parts(chapter))]:
        cells += _laid_out(part) if isinstance(part, Screen) else [part]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel, "title": title})
