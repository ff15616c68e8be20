"""`mnl refresh`: run a notebook in a fresh kernel, and change nothing in it but its outputs."""

import copy
import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from . import files, notebooks


def _run(notebook: nbformat.NotebookNode, folder: Path) -> None:
    metadata = copy.deepcopy(notebook.metadata)  # Running would add this machine's versions.
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        resources={"metadata": {"path": folder}},
    ).execute(env=os.environ | {"TQDM_DISABLE": "1"})  # Progress bars depend on the machine.
    notebooks.keep_pictures(notebook)
    metadata.pop("widgets", None)
    if notebooks.has_widgets(notebook) and "widgets" in notebook.metadata:
        metadata.widgets = notebook.metadata.widgets
    notebook.metadata = metadata


def refresh(path: Path) -> None:
    before = path.read_bytes()
    try:
        notebook = nbformat.reads(before.decode(), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook.") from error
    try:
        _run(notebook, path.parent)
    except (CellExecutionError, DeadKernelError) as error:
        raise ValueError(f"{path} was not saved, as it did not run to the end.\n{error}") from error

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
