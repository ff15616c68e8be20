"""`mnl present`: build a lecture in a temporary folder, and serve it with Voilà."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat

from ..extras import require
from .screens import lecture


def present(number: int, options: Sequence[str] = (), source: Path | None = None) -> None:
    require("present")
    from .server import LectureServer

    notebook = lecture(number)
    with tempfile.TemporaryDirectory(prefix="mnl-lecture-", ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, f"lecture_{number}.ipynb")
        nbformat.write(notebook, path)
        # Voilà finds a template only by name, on Jupyter's search path.
        template = Path(scratch, "voila", "templates", "lecture")
        shutil.copytree(Path(__file__).with_name("slides"), template, copy_function=shutil.copyfile)
        search = filter(None, [scratch, os.environ.get("JUPYTER_PATH")])
        os.environ |= {"JUPYTER_PATH": os.pathsep.join(search), "TQDM_DISABLE": "1"}
        LectureServer.launch_instance(argv=list(options), notebook_path=str(path))
