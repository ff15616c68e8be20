"""`mnl site`: the course as a folder of pages that need no server."""

import sys
from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup
from nbformat.v4 import new_markdown_cell
from pygments.formatters import HtmlFormatter

from ... import claims
from ...ui import reading
from .. import course, notebooks
from ..files import check_writable, deliver
from ..lectures.pages import add_lectures
from . import frames
from .pages import Page
from .pieces import TEMPLATES, Files, compact

HERE = Path(__file__).parent


def _script(call: str, *arguments: object) -> bytes:
    """Data as a script, which a page opened from disk may load, although it may not fetch."""
    return f"{call}(...{compact(arguments)});".encode()


def _text_page(name: str, path: Path, files: Files) -> Page:
    cell = new_markdown_cell(path.read_text(encoding="utf-8"))
    return Page.of(name, [cell], path.parent, files)


def _claims(chapters: Sequence[Page], files: Files) -> tuple[Page, dict[str, str]]:
    """A page of every statement, and where each claim's links lead: to its chapter, if here."""
    homes, content = {}, [new_markdown_cell("# The claims\n\nIds that start with X are false.")]
    for id, claim in claims.LEDGER.items():
        content.append(new_markdown_cell(claims.state(id)._repr_markdown_()))
        own = [page for page in chapters if page.name.startswith(f"{claim.chapter:02}_")]
        home = next((page for page in own if page.body.find("blockquote", id=id)), None)
        homes[id] = f"{home.address if home else 'claims.html'}#{id}"
        if home:
            content[-1].source += f"\n\n[{id} in chapter {claim.chapter}]({homes[id]})"
    return Page.of("claims", content, HERE, files), homes


def static() -> Files:
    folder = HERE / "static"
    found = (path for path in folder.rglob("*") if path.is_file())
    light, dark = (HtmlFormatter(style=style) for style in ("default", "github-dark"))
    colours = [
        *light.get_token_style_defs("code"),
        "@media screen {",
        *dark.get_token_style_defs("[data-theme=dark] code"),
        "}",
    ]
    return {f"static/{path.relative_to(folder).as_posix()}": path for path in found} | {
        "static/code.css": "\n".join(colours).encode(),
        ".nojekyll": b"",  # GitHub Pages then serves the folder as it is.
    }


def add_pages(chapters: Sequence[course.Chapter], files: Files, lectures: dict[str, str]) -> None:
    """Add the book's pages. `lectures` gives the title of each lecture's page, by its address."""
    folder = chapters[0].path.parent
    text = [Page.of(path.stem, notebook.cells, folder, files) for path, notebook, _ in chapters]
    notation = next(p for f in (folder, notebooks.FOLDER) if (p := f / "notation.md").exists())
    statements, homes = _claims(text, files)
    cover = _text_page("index", HERE / "templates" / "index.md", files)
    reference = [_text_page("notation", notation, files), statements]
    pages = [cover, *text, *reference]
    names = {page.name for page in pages}
    if missing := sorted({name for p in pages for name in p.link(folder, names, homes, files)}):
        print(f"Dropped the links to what is not here: {', '.join(missing)}.", file=sys.stderr)

    quotes = {str(quote["id"]): quote for quote in statements.body.select("[data-claim]")}
    previews = {id: [homes[id], quote.decode_contents()] for id, quote in quotes.items()}
    numbers = reading.RAISED, reading.NUMBER_REWRITES, reading.NUMBER
    files["static/data.js"] = _script("bookData", previews, numbers)
    passages = [passage for page in pages[:-1] for passage in page.passages()]
    files["static/passages.js"] = _script("bookPassages", passages)

    template = TEMPLATES.get_template("page.html")
    contents = {"chapters": text, "reference": reference, "lectures": lectures}

    def write(name: str, title: str, body: str, **more: object) -> None:
        page = template.render(contents, name=name, title=title, body=Markup(body), **more)
        files[f"{name}.html"] = page.encode()

    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        write(page.name, page.title, str(page.body), page=page, before=before, after=after)
    write("whole", "The whole course", "".join(p.into_handout() for p in [*text, reference[0]]))


def build_site(folder: Path, source: Path | None = None, least: bool = False) -> None:
    """With `least`, each explorer gets only the frames that it must have, as in the tests."""
    paths = course.find(source)
    check_writable(folder)
    chapters = course.ready(paths)
    frames.draw(chapters, least)
    files = static()
    add_pages(chapters, files, add_lectures(chapters, files))
    deliver(files, folder)
    print(f"Built the book. Open {(folder / 'index.html').resolve().as_uri()}")
