"""The parts of a page that answer back: explorers and exercises."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from .. import cache
from .frames import Drawn
from .prose import linked

Files = dict[str, bytes | Path]  # What the book holds, by name.
TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def explorer(drawn: Drawn, files: Files) -> str:
    """A live `figure.explorer`, whose frames are added to `files`.

    The page must lie at the top of the book, and load static/explorer.js and explorer.css.
    """
    frames = [[state, file, linked(caption)] for state, file, caption in drawn["frames"]]
    table = compact({"controls": drawn["controls"], "frames": frames})
    files |= {f"frames/{file}": cache.folder() / file for _, file, _ in frames if file}
    state, file, caption = frames[0]
    return TEMPLATES.get_template("explorer.html").render(
        drawn, table=table, state=state, file=file, caption=Markup(caption), zip=zip
    )


def exercise(described: dict[str, Any], letters: list[str]) -> str:
    """A form that checks a number or a choice. `letters` are the options in the question."""
    if "A" in described.get("options", {}):
        last = max([*letters, described["last"]])
        options = {letter: letter for letter in described["options"] if letter <= last}
        verdicts = {k: v for k, v in described["verdicts"].items() if k[-1] <= last}
        described = described | {"options": options, "verdicts": verdicts}
    if "verdicts" in described:
        verdicts = {k: [right, linked(text)] for k, (right, text) in described["verdicts"].items()}
        described = described | {"verdicts": verdicts}
    else:
        described = described | {"replies": [[x, linked(text)] for x, text in described["replies"]]}
    return TEMPLATES.get_template("exercise.html").render(described, data=json.dumps(described))
