"""`mnl site`: build the book from the notebooks' saved outputs, without running them."""

import base64
import html
import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_output
from PIL import Image

from .. import notebooks
from ..extras import require
from ..files import check_writable, deliver


def _figure(output: nbformat.NotebookNode, name: str, source: Path) -> nbformat.NotebookNode:
    """A saved picture with its alt text and caption, both of which myst-nb would drop."""
    png = base64.b64decode(output.data["image/png"])
    address = f"_static/{name}.png"
    (source / address).write_bytes(png)
    width, height = Image.open(io.BytesIO(png)).size
    alt = html.escape(output.metadata.get("image/png", {}).get("alt", ""))
    figure = (
        f'<figure class="explorer"><a href="{address}">'
        f'<img src="{address}" alt="{alt}" width="{width}" height="{height}"></a>'
        f"<figcaption>{html.escape(output.data.get('text/plain', ''))}</figcaption></figure>"
    )
    return new_output("display_data", {"text/html": figure})


def _add_chapter(path: Path, source: Path) -> None:
    chapter = nbformat.read(path, 4)
    for number, cell in enumerate(chapter.cells):
        tags = cell.metadata.get("tags", [])
        if "exercise" in tags:  # Its verdict is always "Not attempted".
            cell.outputs = []
        if "explorer" in tags or cell.source.startswith("claims.state("):
            tags = cell.metadata.tags = [*tags, "remove-input"]
        if "vote" in tags:
            cell.source = f'<div class="vote">\n\n{cell.source}\n\n</div>'
        for i, output in enumerate(cell.get("outputs", [])):
            if "image/png" in output.get("data", {}):
                cell.outputs[i] = _figure(output, f"{path.stem}-{number}-{i}", source)
    nbformat.write(chapter, source / path.name)


def build_site(folder: Path, chapters: Path | None = None) -> None:
    require("site")
    check_writable(folder)
    with tempfile.TemporaryDirectory(prefix="mnl-book-") as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        shutil.copytree(Path(__file__).with_name("source"), source, copy_function=shutil.copyfile)
        for path in notebooks.paths(chapters):
            _add_chapter(path, source)
        options = ["--quiet", "--fail-on-warning", "--no-color", "-d", Path(scratch, "trees")]
        command = [sys.executable, "-m", "sphinx", *map(str, [*options, source, built])]
        sphinx = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if sphinx.returncode:
            report = sphinx.stderr.replace(str(source), str(notebooks.FOLDER)).strip()
            raise ValueError(f"the book did not build cleanly, so none was written:\n{report}")
        files = (path for path in built.rglob("*") if path.is_file())
        deliver({path.relative_to(built).as_posix(): path for path in files}, folder)
    print(f"Built the book. Open {(folder / 'index.html').resolve().as_uri()}")
