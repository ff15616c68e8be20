"""Plant the bugs of `bugs.toml`, one at a time, in a copy of the library, and run a check on each.

Usage: python planting.py FOLDER. It prints a line of JSON for each bug. Nothing is compiled, so a
bug costs a fraction of a second; runs are short, and a check stops at its first failed row.
"""

import compileall
import importlib.util
import json
import os
import shutil
import sys
import tomllib
import warnings
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

BUGS = tomllib.loads(Path(__file__).with_name("bugs.toml").read_text(encoding="utf-8"))


def copy_library(folder):
    os.environ["NUMBA_DISABLE_JIT"] = "1"
    warnings.simplefilter("ignore")  # Of divisions by zero that compiled code makes silently.
    copy = Path(folder) / "mnl_lib"
    skipped = shutil.ignore_patterns("__pycache__", "*.ipynb", "app", "chapters", "ui")
    shutil.copytree(Path(importlib.util.find_spec("mnl_lib").origin).parent, copy, ignore=skipped)
    compileall.compile_dir(copy, quiet=1)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    return copy


@contextmanager
def planted(path, text):
    original, before = path.read_bytes(), path.stat()
    path.write_text(text, encoding="utf-8")
    os.utime(path, (0, 0))  # So that the bytecode is out of date.
    try:
        yield
    finally:
        path.write_bytes(original)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def first_failure(limits):
    """Import afresh, and look at the first `limit` rows of each check. None if all hold."""
    for name in [name for name in sys.modules if name.split(".")[0] == "mnl_lib"]:
        del sys.modules[name]
    from mnl_lib import claims

    setting = claims.setting.Setting(T=1_500)
    for id, limit in limits.items():
        for row, part in enumerate(islice(claims.outcome.rows(claims.LEDGER[id], setting), limit)):
            if not part.held:
                return id, row, part.what


def main(folder):
    copy, reached = copy_library(folder), {}
    for name, (file, right, wrong, id) in BUGS.items():
        source, found = (copy / file).read_text(encoding="utf-8"), None
        if source.count(right) == 1:
            with planted(copy / file, source.replace(right, wrong)):
                found = first_failure({id: None})
        if found:
            reached[id] = max(reached.get(id, 0), found[1] + 1)
        print(json.dumps([name, found]), flush=True)
    print(json.dumps(["no bug", first_failure(reached)]))


if __name__ == "__main__":
    main(sys.argv[1])
