"""Give the reader a copy of the notebooks, and open it in JupyterLab."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from . import notebooks


def _text(path: Path) -> object:
    """A notebook's cells without their outputs, or None if it cannot be read as a notebook."""
    try:
        return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    except (ValueError, KeyError, TypeError):
        return None


def copy_notebooks(folder: Path) -> tuple[list[str], list[str]]:
    """Copy the notebooks that `folder` lacks. Returns those, and the ones kept that differ."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for original in notebooks.paths():
        target = folder / original.name
        if not os.path.lexists(target):
            partial = target.with_name(f".{target.name}.part")  # An interrupted copy is no copy.
            partial.write_bytes(original.read_bytes())
            partial.replace(target)
            copied.append(target.name)
        elif _text(target) != _text(original):
            kept.append(target.name)
    return copied, kept


def server_options(options: Sequence[str]) -> list[str]:
    """The caller's options for a Jupyter server, plus the one that it needs to start as root."""
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    return [*options, *["--allow-root"] * (root and "--allow-root" not in options)]


def open_lab(folder: Path, options: Sequence[str]) -> None:
    try:
        copied, kept = copy_notebooks(folder)
    except OSError as error:
        raise ValueError(
            f"cannot put the notebooks in {folder}: {error.strerror}. Name a folder that you can"
            " write to, as in `mnl lab my-course`."
        ) from error
    if copied:
        print(f"Copied {len(copied)} notebooks to {folder}.")
    for name in kept:
        print(f"Kept your {name}, which differs from the course's. Rename it to get a fresh copy.")
    if not os.access(folder, os.W_OK):
        print(f"{folder} is read-only: the notebooks will run, but your changes cannot be saved.")
    sys.stdout.flush()

    from jupyterlab.labapp import LabApp

    first = notebooks.paths()[0].name
    os.chdir(folder)
    config = Path(__file__).with_name("jupyter_config.py")
    defaults = [f"--config={config}", f"--LabApp.default_url=/lab/tree/{first}"]
    LabApp.launch_instance(argv=[*defaults, *server_options(options)])
