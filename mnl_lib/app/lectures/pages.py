"""The lectures as pages of the book, which need no server."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from ..book.pieces import Files
from ..course import Chapter
from .screens import LECTURES, choose, screens

SLIDES = Path(__file__).with_name("slides")


def add_lectures(chapters: Sequence[Chapter], files: Files) -> dict[str, str]:
    """Add a page for each lecture that has a screen here. Returns their titles, by address."""
    template = Environment(loader=FileSystemLoader(SLIDES)).get_template("lecture.html")
    content, titles = {path: notebook.cells for path, notebook, _ in chapters}, {}
    for number in LECTURES:
        lecture = choose(list(content), number)
        made = screens(lecture, [content[path] for path in lecture.paths], files)
        if len(made) > 1:
            page = template.render(title=lecture.title, screens=made, static="static")
            files[address := f"lecture_{number}.html"] = page.encode()
            files |= {f"static/{path.name}": path for path in (SLIDES / "static").iterdir()}
            titles[address] = f"Lecture {number}: {lecture.subject}"
    return titles
