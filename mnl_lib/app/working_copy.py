"""The reader's own copy of the notebooks: where it is, and how it follows the course."""

import io
import json
import subprocess
import tarfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import files, notebooks

NAME = "mnl-course"
# What Jupyter and other editors write into metadata when she only runs, scrolls and saves.
_INCIDENTAL = {
    "collapsed", "deletable", "editable", "ExecuteTime", "execution", "jupyter", "kernelspec",
    "language_info", "scrolled", "trusted", "vscode", "widgets",
}  # fmt: skip
# The first release kept no record of what it copied. Later ones do, so this list never grows.
_FIRST_RELEASE = {
    "0372f02ec7c91002", "88643c141c241993", "c52f19e0b4988cc2", "7e7f469af473e3a6",
    "a1def836c813ba56", "6dfb8b9c2406052e", "82854ad4b74ab8c4", "1b262c007ca67907",
    "27da4759a58e7d21", "84c5561dcd67f260", "f390c7c7042a53f9", "6d8a6da6ad96dd5c",
}  # fmt: skip


def _chosen(metadata: dict[str, Any]) -> dict[str, Any]:
    blank: tuple[Any, ...] = ([], {}, "", {"slide_type": ""})
    return {k: v for k, v in metadata.items() if k not in _INCIDENTAL and v not in blank}


def digest(data: bytes) -> str:
    """Changes when a file is edited, but not when a notebook is only run and saved."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        notebook = json.loads(data)
        cells = [
            [cell["cell_type"], text, _chosen(cell["metadata"]), cell.get("attachments") or None]
            for cell in notebook["cells"]
            if (text := "".join(cell["source"]))  # Running the last cell adds an empty one.
        ]
        data = json.dumps([_chosen(notebook["metadata"]), cells], sort_keys=True).encode()
    return files.sha256(data)[:16]


def default_folder() -> Path:
    """The copy that she is standing in, or else mnl-course."""
    names = [path.name for path in notebooks.paths()]
    here = Path.cwd()
    for folder in here, here / NAME, *here.parents:
        if folder == notebooks.FOLDER.resolve():
            return folder.with_name(NAME)
        with suppress(OSError):
            if 2 * sum((folder / name).exists() for name in names) > len(names):
                return folder
        if folder.name == NAME and folder.exists():
            return folder
    return here / NAME


def committed() -> dict[str, bytes]:
    """In a clone, the files as committed, since notebooks/ itself may hold her answers."""
    if (notebooks.FOLDER.parent / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "-C", str(notebooks.FOLDER), "archive", "HEAD"]
            packed = subprocess.run(command, capture_output=True, check=True).stdout
            with tarfile.open(fileobj=io.BytesIO(packed)) as tar:
                return {m.name: file.read() for m in tar if (file := tar.extractfile(m))}
    return {p.name: p.read_bytes() for p in [*notebooks.paths(), *notebooks.FOLDER.glob("*.md")]}


def _carry_answers(folder: Path, course: dict[str, bytes]) -> None:
    """Copy each notebook that she changed or made in notebooks/, once."""
    record = folder / ".mnl-carried.txt"
    carried = record.read_text().split() if record.exists() else []
    unedited = {*map(digest, course.values()), *_FIRST_RELEASE}
    for path in sorted(notebooks.FOLDER.glob("*.ipynb")):
        if (mark := digest(data := path.read_bytes())) in {*unedited, *carried}:
            continue
        files.check_writable(folder)
        target, spares = folder / path.name, files.names_beside(path.name, "carried")
        while target.is_symlink() or (
            target.exists() and digest(target.read_bytes()) not in {*unedited, mark}
        ):
            target = folder / next(spares)
        files.write(target, data)
        carried.append(mark)
        files.write(record, "\n".join(carried).encode())
        print(f"Carried your work in {path} to {target}.")
    saved = (notebooks.FOLDER / name for name in course if name.endswith(".ipynb"))
    if any(path.exists() and path.read_bytes() != course[path.name] for path in saved):
        print(
            f"What you saved in {notebooks.FOLDER} may stop `git pull`. Your edits to its notebooks"
            f" were copied to {folder}, so you can run `git restore 'notebooks/*.ipynb'`."
        )


def update(folder: Path) -> None:
    """Add what is missing, renew what she has not edited, and say what was done."""
    course = committed()
    if folder.resolve() == notebooks.FOLDER.resolve().with_name(NAME):
        _carry_answers(folder, course)
    done = files.deliver(
        course, folder, "course", whole=False, digest=digest, unrecorded=_FIRST_RELEASE
    )
    if done.added:
        print(f"Copied {len(done.added)} of the course's files to {folder}.")
    if done.renewed:
        print(f"Renewed {', '.join(done.renewed)}, which you had not edited.")
    files.report_kept(done)
