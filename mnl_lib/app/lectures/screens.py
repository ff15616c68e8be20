"""Divide the chapters' tagged cells into screens, for the live lecture and the book's alike."""

import copy
import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bs4 import Tag
from nbformat import NotebookNode

from ..book import cells, prose
from ..book.pieces import Files
from ..course import EXERCISE, may_fail, tags

COURSE = "The MNL bandit"
LECTURES = {
    1: ("The model, the best assortment and epochs", range(0, 5)),
    2: ("Concentration, the algorithm and its proof", range(5, 9)),
}


class Lecture(NamedTuple):
    title: str
    subject: str
    paths: list[Path]


@dataclass
class Screen:
    chapter: str  # Its title, as HTML.
    cells: list[Tag] = field(default_factory=list)


def choose(paths: Sequence[Path], number: int | None, chapters: Sequence[int] = ()) -> Lecture:
    """One of the two lectures, as much of it as is here, or else these chapters in this order."""
    subject, numbers = LECTURES[number] if number else ("", range(0))
    if chapters:
        *first, last = dict.fromkeys(chapters)
        subject = (
            f"Chapters {', '.join(map(str, first))} and {last}" if first else f"Chapter {last}"
        )
    found = [p for n in dict.fromkeys(chapters or numbers) for p in paths if int(p.name[:2]) == n]
    return Lecture(f"{COURSE} · Lecture {number}" if number else COURSE, subject, found)


def is_shown(cell: NotebookNode) -> bool:
    return bool(tags(cell) & {"slide", "step"}) and "setup" not in tags(cell)


def _errors(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if output.output_type == "error"]


def _element(cell: NotebookNode, folder: Path, files: Files) -> Tag:
    """A cell as the class sees it: without its code or its warnings, and with its answer open."""
    cell, failed = copy.copy(cell), bool(_errors(cell)) and not may_fail(cell)
    note = Tag(name="p")
    if cell.cell_type == "code":
        note.string = f"The cell that begins “{cell.source.strip().partition(chr(10))[0]}” failed."
        outputs = cell.outputs if is_shown(cell) else _errors(cell)
        cell.source, cell.metadata = "", cell.metadata | {"tags": []}
        cell.outputs = [
            o for o in outputs if o.get("name") != "stderr" and EXERCISE not in o.get("data", {})
        ]
    (element,) = cells.render([cell], folder, files)
    if failed:
        element.insert(0, note)
        element["class"] = "cell failed"
    if "answer" in tags(cell) and element.details:
        if element.details.summary:
            element.details.summary.decompose()
        element.details.unwrap()
    for verdict in element.select(".verdict"):
        verdict.decompose()
    for link in element.select("a[href]:not(.claim)"):
        if re.match(r"(?i)https?:|mailto:", str(link["href"])):
            link["target"] = "_blank"
        else:  # Another chapter, or a heading that the lecture may not show.
            link.unwrap()
    return element


def _chapter(path: Path, content: Sequence[NotebookNode], files: Files) -> Iterator[Screen]:
    title, section = "", None
    screen, fresh, failures = Screen(""), True, []
    for cell in content:
        fresh |= "slide" in tags(cell)
        element = _element(cell, path.parent, files) if is_shown(cell) else None
        text = cell.cell_type == "markdown" and re.search(r"(?m)^ *#|<h\d|^(===|---)", cell.source)
        headings = (element or prose.markdown(cell.source)).select("h1, h2") if text else []
        title = title or next((h.decode_contents() for h in headings if h.name == "h1"), "")
        if not element:
            if _errors(cell) and not may_fail(cell):  # Later cells may be wrong for want of it.
                failures.append(_element(cell, path.parent, files))
        # With code hidden, a cell that prints nothing would be a key press that shows nothing.
        elif cell.cell_type != "code" or element.contents:
            if fresh:
                yield (screen := Screen(title or html.escape(path.stem)))
                titled = element.select_one(":scope > :is(h1, h2):first-child")
                if section and not titled and not element.select(".explorer, .live-explorer"):
                    screen.cells.append(Tag(name="p", attrs={"class": "running-head"}))
                    screen.cells[0].extend(copy.copy(section).contents)
            else:
                element["class"] = f"{element['class']} step"
            screen.cells += [*failures, element]
            fresh, failures = False, []
        section = [section, *(h for h in headings if h.name == "h2")][-1]
    screen.cells += failures


def screens(
    lecture: Lecture, chapters: Sequence[Sequence[NotebookNode]], files: Files
) -> list[Screen]:
    """A cover, then the screens of the chapters, whose cells have been run."""
    made, contents = [cover := Screen(html.escape(lecture.title))], ""
    for path, content in zip(lecture.paths, chapters, strict=True):
        if more := list(_chapter(path, content, files)):
            at = len(made) + 1
            contents += f'<li><a href="#{at}">{more[0].chapter} <small>{at}</small></a></li>'
            made += more
    broken = [n for n, s in enumerate(made, 1) if any("failed" in c["class"] for c in s.cells)]
    links = ", ".join(f'<a href="#{number}">{number}</a>' for number in broken)
    warning = f'<p class="failed">Code has failed. See screen {links}.</p>' * bool(broken)
    heading = f"<p>{cover.chapter}</p><h1>{html.escape(lecture.subject)}</h1>"
    cover.cells.append(
        prose.parse(f'<div class="cover">{heading}<ul>{contents}</ul>{warning}</div>')
    )
    return made
