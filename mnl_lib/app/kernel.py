"""Run a notebook from the top, in a fresh kernel."""

import os
import tempfile
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

# Progress bars depend on the machine. With a fixed cell name, a function pickles alike in each run.
_SETTINGS = {"TQDM_DISABLE": "1", "IPYKERNEL_CELL_NAME": "cell"}


def run(notebook: NotebookNode, path: Path, tries: int = 3) -> None:
    """Give the notebook its outputs, or raise an error that names the cell at which it stops."""
    begun: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        coalesce_streams=True,
        record_timing=False,
        iopub_timeout=600,  # By default a busy machine loses outputs, after four seconds.
        resources={"metadata": {"path": path.parent}},
        on_cell_execute=lambda cell, cell_index: begun.append(cell),
    )
    # The kernel's own log is kept from her terminal. As it ends, one of its threads may close a
    # socket that another still uses, and it then logs a traceback that means nothing to her.
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            client.execute(env=os.environ | _SETTINGS, stderr=log)
        except (CellExecutionError, DeadKernelError) as error:
            why = "its kernel died."
            if isinstance(error, CellExecutionError):
                why = f"{error.ename}: {error.evalue}"
            first_line = begun[-1].source.strip().splitlines()[0]
            raise ValueError(
                f"{path.name} stops at the cell that begins `{first_line}`: {why}\n"
                "Correct the cell, or tag it raises-exception to show the error."
            ) from None
        except RuntimeError as error:  # Another program may take a port while the kernel starts.
            if tries > 1:
                return run(notebook, path, tries - 1)
            log.seek(0)
            raise ValueError(
                f"cannot start a kernel for {path.name}: {error}\n{log.read()}"
            ) from error
