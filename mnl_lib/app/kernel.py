"""Run a notebook from the top, in a fresh kernel."""

import os
import tempfile
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from traitlets import Type
from traitlets.config import Config

# Progress bars depend on the machine. With a fixed cell name, a function pickles alike in each run.
_SETTINGS = {"TQDM_DISABLE": "1", "IPYKERNEL_CELL_NAME": "cell"}


class _Channel(AsyncZMQSocketChannel):
    def send(self, msg: dict[str, Any]) -> None:
        """Sending uses up the signal that a reply has come, so look for one afterwards.

        The client sends while it waits if a cell holds an `interact`, and could wait for ever.
        """
        super().send(msg)
        self.socket.get(zmq.EVENTS)


class _Client(AsyncKernelClient):
    shell_channel_class = Type(_Channel)


# For the lectures too. By default a busy machine loses a cell's outputs after four seconds.
CONFIG: dict[str, dict[str, Any]] = {
    "KernelManager": {"client_factory": _Client},
    "NotebookClient": {"iopub_timeout": 600, "startup_timeout": 600},
}


def run(notebook: NotebookNode, path: Path, tries: int = 3) -> None:
    """Give the notebook its outputs, or raise an error that names the cell at which it stops."""
    begun: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        coalesce_streams=True,
        record_timing=False,
        config=Config(CONFIG),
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
