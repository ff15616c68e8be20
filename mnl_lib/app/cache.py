"""Where slow results are kept between builds, and how they are made on every core."""

import hashlib
import json
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from .files import write


def folder() -> Path:
    made = Path(os.environ.get("MNL_CACHE") or user_cache_path()).absolute() / "mnl-book"
    made.mkdir(parents=True, exist_ok=True)
    return made


def key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def digests(paths: Iterable[str | Path]) -> dict[str, str]:
    """What these files now hold. One that is gone counts as empty."""
    return {str(p): key(Path(p).is_file() and Path(p).read_bytes()) for p in sorted(paths)}


def load(name: str) -> Any:
    """What was saved under this name, or None."""
    try:
        return json.loads((folder() / f"{name}.json").read_bytes())
    except (OSError, ValueError):
        return None


def save(name: str, value: Any) -> None:
    write(folder() / f"{name}.json", json.dumps(value).encode())


def in_parallel(task: str, work: Callable[..., None], jobs: Mapping[str, tuple[Any, ...]]) -> None:
    """Call `work(*job)` for each named job, in fresh processes, and show the progress."""
    if not jobs:
        return
    pool = ProcessPoolExecutor(
        min(len(jobs), os.cpu_count() or 1, 6),  # Each holds about 400 MB.
        multiprocessing.get_context("spawn"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    others = set(multiprocessing.active_children())
    try:
        names = {pool.submit(work, *job): name for name, job in jobs.items()}
        for count, done in enumerate(as_completed(names), 1):
            done.result()
            print(f"{task}: {count} of {len(names)}, {names[done]}", flush=True)
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        if isinstance(error, BrokenProcessPool):
            raise ValueError("a worker was stopped, perhaps for lack of memory.") from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)
