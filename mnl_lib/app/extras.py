"""Say how to install an optional part that is missing."""

import re
import sys
from importlib.metadata import requires
from importlib.util import find_spec


def require(extra: str) -> None:
    """Name the packages themselves: `pip install mnl-lib[extra]` would look for us on PyPI."""
    lines = [line.partition(";") for line in requires("mnl-lib") or []]
    wanted = [need.strip() for need, _, when in lines if re.search(f"['\"]{extra}['\"]", when)]
    if all(find_spec(re.split(r"[^\w-]", need)[0].replace("-", "_")) for need in wanted):
        return
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    install = f"{python} -m pip install"
    if not find_spec("pip"):  # As in an environment that uv made.
        install = f"uv pip install --python {python}"
    packages = " ".join(f'"{need}"' for need in wanted)
    raise ValueError(f"the '{extra}' extra is missing. Install it with\n  {install} {packages}")
