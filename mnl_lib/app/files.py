"""Put a built book in a folder that may also hold an older book, and the reader's own files."""

import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path

RECORD = ".mnl-book.json"  # The digest of each file that the last build wrote.


def _unwritable(folder: Path, error: OSError) -> ValueError:
    return ValueError(
        f"cannot write the book in {folder}: {error.strerror}. Name a folder that you can write"
        " to, as in `mnl site my-book`."
    )


def check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def _digest(path: Path) -> str:
    """Empty for anything but a plain file."""
    plain = path.is_file() and not path.is_symlink()
    return hashlib.sha256(path.read_bytes()).hexdigest() if plain else ""


def _untouched(folder: Path) -> set[str]:
    """The last build's files, but for any that have been changed since."""
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()
    inside = (n for n in record if (folder / n).resolve().is_relative_to(folder.resolve()))
    return {name for name in inside if _digest(folder / name) == record[name]}


def deliver(built: Path, folder: Path) -> None:
    """Replace the old book by the new, or change nothing if someone else's file is in the way."""
    new = {p.relative_to(built).as_posix(): _digest(p) for p in built.rglob("*") if p.is_file()}
    old = _untouched(folder)
    present = {name for name in new.keys() - old if os.path.lexists(folder / name)}
    blocking = {name for name in present if _digest(folder / name) != new[name]}
    for parent in {parent for name in new for parent in Path(name).parents[:-1]}:
        if (folder / parent).is_file() or (folder / parent).is_symlink():
            blocking.add(parent.as_posix())
    if blocking:
        names = ", ".join(sorted(blocking)[:5]) + ", …" * (len(blocking) > 5)
        raise ValueError(
            f"the book would overwrite files in {folder} that are not its own, or that you"
            f" changed: {names}. Move them, or name another folder."
        )
    try:
        for name in new:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(built / name, folder / name)
        for name in old - new.keys():
            (folder / name).unlink()
        (folder / RECORD).write_text(json.dumps(new, indent=0, sort_keys=True), encoding="utf-8")
    except OSError as error:
        raise _unwritable(folder, error) from error
