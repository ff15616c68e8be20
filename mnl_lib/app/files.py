"""The one rule about a reader's files, and the one way to write a file.

A command replaces or removes a file only if it is still as that command wrote it, which a record
in the folder tells. Every other file is the reader's, and stays as it is.
"""

import hashlib
import itertools
import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple


class Delivery(NamedTuple):
    added: list[str]
    renewed: list[str]
    kept: dict[str, str | None]  # The reader's files, each with the new version's name, if any.


@contextmanager
def _staged(path: Path, data: bytes) -> Iterator[None]:
    """Write beside `path` now, and take its place in one step if the block ends well."""
    part = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with part.open("xb") as out:
            out.write(data)
            if path.exists():  # A power cut must leave the old contents or the new.
                shutil.copymode(path, part)
                out.flush()
                os.fsync(out.fileno())
        yield
        part.replace(path)
    except BaseException:
        part.unlink(missing_ok=True)
        raise


@contextmanager
def _writing(path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror}.{advice}") from error


def write(path: Path, data: bytes) -> None:
    """Write all of `data`, or leave the file as it was."""
    if path.exists() and not os.access(path, os.W_OK):
        raise ValueError(f"cannot write {path}: it is read-only.")
    with _writing(path), _staged(path.resolve(), data):
        pass


def check_writable(folder: Path) -> None:
    """Fail before the long work, not after it."""
    with _writing(folder, " Name a folder that you can write to."):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def names_beside(name: str, word: str) -> Iterator[str]:
    """a.new.png, a.new2.png, and so on."""
    stem, suffix = os.path.splitext(name)
    return (f"{stem}.{word}{n if n > 1 else ''}{suffix}" for n in itertools.count(1))


def _read_record(path: Path) -> dict[str, str]:
    """Each name's digest as last delivered. A record cannot speak for files outside its folder."""
    try:
        record = dict(json.loads(path.read_bytes()))
        parents = {os.path.dirname(name) for name in record}
    except (OSError, ValueError, TypeError):
        return {}
    root = path.parent.resolve()
    inside = {parent for parent in parents if (root / parent).resolve().is_relative_to(root)}
    return {name: mark for name, mark in record.items() if os.path.dirname(name) in inside}


def _folders(names: Collection[str]) -> list[str]:
    """Those that hold these files, outermost first."""
    parents = map(PurePosixPath, {os.path.dirname(name) for name in names})
    return sorted({str(folder) for p in parents for folder in (p, *p.parents)} - {"."})


def deliver(
    files: Mapping[str, bytes | Path],
    folder: Path,
    kind: str = "book",
    *,
    whole: bool = True,
    digest: Callable[[bytes], str] = sha256,
    unrecorded: Collection[str] = (),
) -> Delivery:
    """Bring the last delivery of this `kind` up to date with `files`, writing only what changed.

    Where a file of the reader's is in the way, the new version goes beside it; but if the files
    work only as a `whole`, nothing is written. Two files are the same if their `digest` is.
    `unrecorded` are the digests of files that were delivered before records were kept.
    """

    def read(name: str) -> bytes:
        source = files[name]
        return source if isinstance(source, bytes) else source.read_bytes()

    record_path = folder / f".mnl-{kind}.json"
    record = _read_record(record_path)
    new = {name: digest(read(name)) for name in sorted(files)}
    found: dict[str, str | None] = {}

    def now(name: str) -> str | None:
        """None if nothing is there, and empty for anything but a plain, readable file."""
        if name not in found:
            path = folder / name
            found[name] = "" if os.path.lexists(path) else None
            if path.is_file() and not path.is_symlink():
                with suppress(OSError):
                    found[name] = digest(path.read_bytes())
        return found[name]

    def free(name: str, mark: str | None = None) -> bool:
        return now(name) != "" and now(name) in (None, mark, record.get(name), *unrecorded)

    kept: dict[str, str | None] = {name: None for name in new if not free(name, new[name])}
    walls = [f for f in _folders(new) if (folder / f).is_file() or (folder / f).is_symlink()]
    if blocking := sorted([*walls, *(kept if whole else [])]):
        names = ", ".join(blocking[:5]) + ", …" * (len(blocking) > 5)
        raise ValueError(
            f"the {kind} would overwrite files in {folder} that are not its own, or that you"
            f" changed: {names}. Move them, or name another folder."
        )
    plan = {name: name for name in new if name not in kept}
    for name in kept:
        spare = next(s for s in names_beside(name, "new") if free(s, new[name]))
        if record.get(name) != new[name] or now(spare):  # Each version is offered once.
            plan[spare], kept[name] = name, spare
    marks = new | {target: new[name] for target, name in plan.items()}
    changed = [target for target in plan if now(target) != marks[target]]
    stale = [name for name in record.keys() - marks.keys() if now(name) and free(name)]

    # Every file is staged before any is replaced, so a full disk changes nothing.
    with _writing(folder, " Name a folder that you can write to."), ExitStack() as staging:
        for parent in [".", *_folders(changed)]:
            (folder / parent).mkdir(parents=True, exist_ok=True)
        if marks != record:
            text = json.dumps(marks, indent=0, sort_keys=True) + "\n"
            staging.enter_context(_staged(record_path, text.encode()))
        for target in changed:
            staging.enter_context(_staged(folder / target, read(plan[target])))
        for name in stale:
            (folder / name).unlink()
    for parent in reversed(_folders(stale)):
        with suppress(OSError):  # It still holds something.
            (folder / parent).rmdir()
    own = [name for name in changed if name in new]
    return Delivery([n for n in own if not found[n]], [n for n in own if found[n]], kept)


def report_kept(delivery: Delivery) -> None:
    for name, spare in delivery.kept.items():
        if spare:
            print(f"Kept your {name}. The course's new version is beside it, as {spare}.")
    if rest := [name for name, spare in delivery.kept.items() if not spare]:
        print(f"Kept your {', '.join(rest)}. Rename a file to get a fresh copy of it.")
