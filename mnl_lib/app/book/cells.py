"""A notebook's cells and their outputs, as HTML."""

import base64
import html
import re
from collections.abc import Sequence
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from ...claims import LEDGER
from .. import notebooks
from ..course import EXERCISE, EXPLORER, tags
from . import pictures, pieces, prose
from .pieces import Files

_OPTION = re.compile(r"(?m)^\s*[-*] \*\*([A-Z])\.\*\*")
_PICTURES = "image/svg+xml", "image/png", "image/jpeg", "image/gif"


def _text(text: str, kind: str = "") -> str:
    plain = re.sub(r"\x1b\[[0-9;]*[A-Za-z]|[^\n]*\r(?!\n)", "", text)  # Colours, and progress bars.
    return f'<pre class="printed {kind}">{html.escape(plain.rstrip())}</pre>' * bool(plain.strip())


def _plot(output: NotebookNode, kind: str, cell: NotebookNode) -> str:
    data, about = output.data[kind], output.metadata.get(kind, {})
    if kind == "image/svg+xml":
        data = base64.b64encode(data.encode()).decode()
    alt = about.get("alt") or cell.metadata.get("alt") or "A picture made by the code above."
    size = f' width="{int(about["width"])}"' if "width" in about else ""
    address = f"data:{kind};base64,{''.join(data.split())}"
    # Without alt text, the plain form is only a name, such as <Figure size 640x480>.
    said = output.data.get("text/plain", "") if about.get("alt") else ""
    caption = f"<figcaption>{html.escape(said)}</figcaption>" * (said[:1] not in "<")
    return f'<figure><img src="{address}" alt="{html.escape(str(alt))}"{size}>{caption}</figure>'


def _output(output: NotebookNode, cell: NotebookNode, files: Files) -> str:
    if output.output_type == "stream":
        return _text(output.text)
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}", "error")
    data = output.data
    if EXPLORER in data:
        return pieces.explorer(data[EXPLORER], files)
    if kind := next((kind for kind in _PICTURES if kind in data), None):
        return _plot(output, kind, cell)
    if "text/html" in data and str(rich := prose.parse(data["text/html"])).strip():
        return f'<div class="rich">{rich}</div>'
    if text := data.get("text/markdown") or data.get("text/latex"):
        return str(prose.markdown(text))
    if notebooks.WIDGET_VIEW in data:
        return '<p class="note">The controls of this cell work only in the notebook.</p>'
    text = data.get("text/plain", "")
    return "" if re.fullmatch(r"\[?<.* at 0x\w+>\]?", text) else _text(text)


def _code(cell: NotebookNode, letters: list[str], files: Files) -> str:
    lines = cell.source.strip().splitlines()
    code = prose.highlighted(cell.source)
    source = f'<pre class="source"><code>{code}</code></pre>' if lines else ""
    bundles = [output.get("data", {}) for output in cell.outputs]
    asked = next((data[EXERCISE] for data in bundles if EXERCISE in data), None)
    if asked and asked["kind"] != "code":
        return source * (len(lines) > 2) + pieces.exercise(asked, letters)
    if asked:
        return f'{source}<p class="note">Do this one in the notebook, which checks it.</p>'
    outputs = "".join(_output(output, cell, files) for output in cell.outputs)
    if "setup" in tags(cell):
        return f"<details><summary>This chapter’s setup code</summary>{source}{outputs}</details>"
    shows = any(EXPLORER in data for data in bundles) or cell.source.startswith("claims.state(")
    return outputs if shows and len(lines) == 1 else source + outputs


def _vote(vote: Tag, later: Sequence[NotebookNode]) -> None:
    """Turn the options into buttons. The right one is the first bold capital of the answer."""
    following = next((cell for cell in later if tags(cell) & {"vote", "answer"}), None)
    if following and "answer" in tags(following):
        right = re.search(r"\*\*([A-Z])\.?\*\*", following.source)
        vote["data-right"] = right[1] if right else ""
    for item in vote.select("li"):
        if item.strong and (letter := re.fullmatch(r"([A-Z])\.", item.strong.text)):
            button = Tag(name="button", attrs={"type": "button", "value": letter[1]})
            button.extend(list(item.contents))
            item.append(button)
    vote.append(Tag(name="p", attrs={"class": "verdict", "role": "status"}))


def _finish(element: Tag) -> None:
    for table in element.find_all("table"):
        table.wrap(Tag(name="div", attrs={"class": "table"}))
    for quote in element.find_all("blockquote"):
        title = quote.select_one("p:first-child > strong:first-child")
        if title and (id := title.text.partition(".")[0]) in LEDGER:
            title["class"], quote["data-claim"] = "name", id
    prose.link_claims(element)


def render(cells: Sequence[NotebookNode], folder: Path, files: Files) -> list[Tag]:
    """A `div.cell` for each cell, with its tags as classes. Pictures are added to `files`."""
    elements = []
    letters: list[str] = []  # The options of the latest question.
    for number, cell in enumerate(cells):
        if cell.cell_type == "code":
            content = BeautifulSoup(_code(cell, letters, files), "html.parser")
        elif cell.cell_type == "markdown":
            content, letters = prose.markdown(cell.source), _OPTION.findall(cell.source)
        else:
            content = BeautifulSoup(_text(cell.source), "html.parser")
        known = tags(cell) & {"vote", "answer", "solution", "setup"}
        element = Tag(name="div", attrs={"class": " ".join(["cell", *sorted(known)])})
        element.append(content)
        if "vote" in known:
            _vote(element, cells[number + 1 :])
        pictures.bring_in(element, cell, folder, files)
        _finish(element)
        elements.append(element)
    return elements
