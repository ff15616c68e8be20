"""The course's notebooks: where they are, and the form in which they are saved."""

import os
import re
from pathlib import Path
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout keeps them beside it.
FOLDER = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent / "notebooks"


def paths(source: Path | None = None) -> list[Path]:
    """The chapters in a folder, without the spare versions that we or Jupyter put beside them."""
    found = sorted((source or FOLDER).glob("[0-9][0-9]_*.ipynb"))
    if not found:
        raise ValueError(f"{source or FOLDER} holds no chapter, such as 00_start_here.ipynb.")
    return [path for path in found if not re.search(r"(\.new|\.carried|-Copy)\d*$", path.stem)]


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Drop references to live explorers, which would reopen as "model not found"."""
    views = False
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data:
                data.pop(WIDGET_VIEW, None)
            views |= WIDGET_VIEW in data
    if not views:  # A reader's own widgets keep their saved state.
        notebook["metadata"].pop("widgets", None)


def refresh(path: Path) -> None:
    """Run a notebook in a fresh kernel, and save it with its outputs."""
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        resources={"metadata": {"path": path.parent}},
    ).execute(env=os.environ | {"TQDM_DISABLE": "1"})  # Progress bars depend on the machine.
    keep_pictures(notebook)
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
    nbformat.write(notebook, path)
