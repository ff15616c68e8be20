"""A page of the book: its headings, its links to the others, and what a search finds in it."""

import html
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import Tag
from markupsafe import Markup
from nbformat import NotebookNode

from . import cells
from .pieces import Files

_SCREEN_ONLY = ["presets", "note", "verdict", "rest"]
_HEADINGS = "h1", "h2", "h3", "h4"
RANGE = (
    "The pictures on this page were drawn ahead of time, for some of the settings."
    " The notebooks have the full range."
)


def _label(heading: Tag) -> Markup:
    """A heading's text and formulas without its links, to stand inside another link."""
    text = html.escape(heading.text)
    return Markup(re.sub(r"\\\(.*?\\\)", r'<span class="math">\g<0></span>', text))


@dataclass
class Page:
    name: str  # Of its file, without .html.
    body: Tag

    @classmethod
    def of(cls, name: str, content: Sequence[NotebookNode], folder: Path, files: Files) -> "Page":
        body = Tag(name="article")
        body.extend(cells.render(content, folder, files))
        if not body.h1:
            body.insert(0, title := Tag(name="h1"))
            title.string = name.replace("_", " ")
        if first := body.find("figure", class_="explorer"):
            first.insert_before(note := Tag(name="p", attrs={"class": "note"}))
            note.string = RANGE
        taken: set[str] = set()
        for element in body.find_all(
            lambda tag: tag.name in _HEADINGS or tag.has_attr("data-claim")
        ):
            # A heading's id is the one that Jupyter gives it, so links to it work in both.
            id = str(element.get("data-claim") or element.text.strip().replace(" ", "-"))
            while id in taken:
                id += "-"
            element["id"] = id
            taken.add(id)
        return cls(name, body)

    @property
    def address(self) -> str:
        return f"{quote(self.name)}.html"

    @cached_property
    def title(self) -> Markup:
        return _label(self.body.find_all("h1", limit=1)[0])

    @property
    def sections(self) -> list[tuple[str, str, str]]:
        """Each heading's level, address and text."""
        return [
            (h.name, f"#{quote(str(h['id']))}", _label(h)) for h in self.body.find_all(["h2", "h3"])
        ]

    def link(
        self, folder: Path, names: set[str], homes: Mapping[str, str], files: Files
    ) -> set[str]:
        """Point links at the book's pages and claims, and bring in other files that they name.

        Returns the targets that are missing, whose links become plain text.
        """
        missing = set()
        for link in [*self.body.find_all("a", href=True), *self.body.find_all(src=True)]:
            key = "href" if link.name == "a" else "src"
            address = str(link.get(key, ""))
            if "claim" in link.get_attribute_list("class"):
                link[key] = homes.get(link.text, address)
            elif address not in files and not re.match(r"[a-zA-Z][\w+.-]*:|[/#?]|$", address):
                target, mark, place = address.partition("#")
                path = Path(os.path.normpath(folder / unquote(target.partition("?")[0])))
                if path.suffix in (".ipynb", ".md", ".html") and path.stem in names:
                    link[key] = f"{quote(path.stem)}.html{mark}{place}"
                elif path.is_relative_to(folder) and os.path.isfile(path):
                    files[name := f"files/{path.relative_to(folder).as_posix()}"] = path
                    link[key] = f"{quote(name)}{mark}{place}"
                else:
                    missing.add(target)
                    link.insert(0, str(link.get("alt", "")))
                    link.unwrap()
        return missing

    def into_handout(self) -> str:
        """Strip the page to what goes on paper, light enough for all chapters to share a page."""
        body = self.body
        for element in body.find_all(["details", "form"]) + body.find_all(class_=_SCREEN_ONLY):
            element.extract()
        for figure in body.select("figure.explorer"):  # A still, with its values.
            figure.attrs = {"class": "explorer"}
            for control in figure.select("[type=range], option:not([selected])"):
                control.extract()
            for control in figure.select("[name]"):
                control["disabled"] = ""
        for element in body.select("a, button, div[class=cell]"):
            element.unwrap()
        for element in body.find_all(id=True):
            del element["id"]  # They would repeat.
        for picture in body.find_all("img"):
            picture["loading"] = "lazy"  # A browser loads them all before it prints.
        for code in body.find_all("code"):
            code.string = code.text
        return str(body)

    def passages(self) -> Iterator[tuple[str, str, str]]:
        """The address, heading and text of each paragraph, but for those that are folded away."""
        title = self.body.find_all("h1", limit=1)[0].text
        address, heading = self.address, title
        for element in self.body.find_all(["h1", "h2", "h3", "p", "li", "tr", "pre"]):
            if element.name.startswith("h"):
                address = f"{self.address}#{quote(str(element['id']))}"
                heading = " › ".join(dict.fromkeys([title, element.text]))
            if not element.find_parent(["details", "figure", "form", "li"]):
                parts = element.find_all(["td", "th"]) or [element]
                if text := " · ".join(" ".join(part.text.split()) for part in parts):
                    yield address, heading, text
