"""Each chapter's drawings and exercise checks. The text lives in the notebooks."""

import importlib
import pkgutil

from ..ui import Explorer


def explorers() -> dict[str, Explorer]:
    """Every explorer that a chapter exports, under a name like "00_watch"."""
    found = {}
    for info in pkgutil.iter_modules(__path__):
        if info.name.startswith("ch") and info.name[2:].isdigit():
            module = importlib.import_module(f"{__name__}.{info.name}")
            for name, value in vars(module).items():
                if isinstance(value, Explorer):
                    found[f"{info.name[2:]}_{name}"] = value
    return found
