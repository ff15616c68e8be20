"""`mnl refresh`: run a notebook in a fresh kernel, and change nothing in it but its outputs."""

import copy
from pathlib import Path

import nbformat

from . import files, kernel, notebooks


def refresh(path: Path) -> None:
    before, notebook = path.read_bytes(), notebooks.read(path)
    metadata = copy.deepcopy(notebook.metadata)  # Running would add this machine's versions.
    kernel.run(notebook, path)
    notebooks.keep_pictures(notebook)
    metadata.pop("widgets", None)
    if notebooks.has_widgets(notebook) and "widgets" in notebook.metadata:
        metadata.widgets = notebook.metadata.widgets
    notebook.metadata = metadata

    # A cell tagged raises-exception may fail, as a reader's answer may. The course's own may not.
    failures = "".join(
        f"\n  cell {number}: {output.ename}: {output.evalue}"
        for number, cell in enumerate(notebook.cells, 1)
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    )
    if failures and path.resolve().parent == notebooks.FOLDER.resolve():
        raise ValueError(f"{path} was not saved, as a course notebook may hold no error:{failures}")
    if path.read_bytes() != before:
        raise ValueError(f"{path} was changed while it ran, so it is left as it now is.")
    files.write(path, f"{nbformat.writes(notebook)}\n".encode())
    if failures:
        print(f"Saved {path} with errors in it:{failures}")
