"""Write the opening picture of every explorer in the course."""

import importlib
import pkgutil
from pathlib import Path

from tqdm import tqdm

from . import chapters
from .ui import Explorer


def explorers() -> dict[str, Explorer]:
    """Every explorer that a chapter exports, under a name like "00_watch"."""
    found = {}
    for info in pkgutil.iter_modules(chapters.__path__):
        if info.name.startswith("ch") and info.name[2:].isdigit():
            module = importlib.import_module(f"{chapters.__name__}.{info.name}")
            for name, value in vars(module).items():
                if isinstance(value, Explorer):
                    found[f"{info.name[2:]}_{name}"] = value
    return found


def write_figures(folder: Path, suffix: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chosen = explorers()
    for name, explorer in tqdm(chosen.items(), unit=" figures", leave=False, disable=None):
        explorer.save(folder / f"{name}.{suffix}")
    print(f"Wrote {len(chosen)} figures to {folder}.")
