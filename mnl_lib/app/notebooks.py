"""The course's notebooks: where they are, and the form in which they are saved."""

import re
from pathlib import Path
from typing import Any

import nbformat

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout keeps them beside it.
FOLDER = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent / "notebooks"


def paths(source: Path | None = None) -> list[Path]:
    """The chapters in a folder, without the spare versions beside them: 01_x.new, 01_x-Copy1."""
    found = sorted((source or FOLDER).glob("[0-9][0-9]_*.ipynb"))
    if not found:
        raise ValueError(f"{source or FOLDER} holds no chapter, such as 00_start_here.ipynb.")
    spare = re.compile("|".join(rf"{re.escape(path.stem)}\W" for path in found))
    return [path for path in found if not spare.match(path.stem)]


def read(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.read(path, 4)
    except Exception as error:  # nbformat has no one error for a damaged file.
        raise ValueError(f"cannot read {path} as a notebook: {str(error)[:100]}") from error


def _outputs(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    return [output for cell in notebook["cells"] for output in cell.get("outputs", [])]


def has_widgets(notebook: dict[str, Any]) -> bool:
    return any(WIDGET_VIEW in output.get("data", {}) for output in _outputs(notebook))


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Drop references to live explorers, which would reopen as "model not found"."""
    live = [
        output
        for output in _outputs(notebook)
        if output.get("metadata", {}).get("mnl_explorer") and WIDGET_VIEW in output["data"]
    ]
    for output in live:
        del output["data"][WIDGET_VIEW]
    if live and not has_widgets(notebook):  # A reader's own widgets keep their saved state.
        notebook["metadata"].pop("widgets", None)
