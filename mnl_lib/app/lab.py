"""`mnl lab`: open the reader's copy of the notebooks in JupyterLab."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import notebooks, working_copy


def _server_options(folder: Path, options: Sequence[str]) -> list[str]:
    """Ours give way to her command line. Her configuration files decide everything else."""
    ours = {
        ("ip",): "--ServerApp.ip=127.0.0.1",
        ("root_dir", "notebook-dir"): f"--ServerApp.root_dir={folder.resolve()}",
        ("default_url",): f"--LabApp.default_url=/lab/tree/{notebooks.paths()[0].name}",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours["allow-root", "allow_root"] = "--allow-root"
    given = {word.partition("=")[0].rpartition(".")[2].lstrip("-") for word in options}
    return [*(option for names, option in ours.items() if given.isdisjoint(names)), *options]


def _without_news(_: object, page: dict[str, Any]) -> dict[str, Any]:
    """Or a question about Jupyter's news would cover the first chapter."""
    disabled = [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}


def open_lab(folder: Path | None, options: Sequence[str]) -> None:
    folder = folder or working_copy.default_folder()
    if folder.is_dir() and not os.access(folder, os.W_OK):
        print(f"{folder} is read-only: the notebooks will run, but your changes cannot be saved.")
    elif folder.resolve() == notebooks.FOLDER.resolve():
        print(f"Opening the course's originals in {folder}. What you save changes the course.")
    else:
        working_copy.update(folder)
        print(f"Opening your copy of the course, in {folder}.")
    sys.stdout.flush()

    from jupyterlab.labapp import LabApp

    LabApp.serverapp_config["tornado_settings"] = {"page_config_hook": _without_news}
    LabApp.launch_instance(argv=_server_options(folder, options))
