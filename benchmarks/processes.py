"""What takes a process of its own: commands, the first picture, and memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mnl_lib.app import notebooks

from . import Rows

UP_TO_THE_FIRST_EXPLORER = """
import ast, json, sys
for cell in json.loads(open(sys.argv[1], encoding="utf-8").read())["cells"]:
    if cell["cell_type"] == "code":
        source = "".join(cell["source"])
        if "explorer" in cell["metadata"].get("tags", []):
            *before, last = map(ast.unparse, ast.parse(source).body)
            exec("\\n".join(before))
            eval(last)._ipython_display_()
            break
        exec(source)
"""
PEAK_MEMORY = """
import re, sys, mnl_lib as mnl
result = mnl.simulate(mnl.markets.graded(10, 4), mnl.UCB(), int(sys.argv[1]), progress=False)
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
print(f"{peak:.0f} MB, regret {result.mean[-1]:,.0f}")
"""


def _python(*words: object, **env: str) -> tuple[float, str]:
    began = time.perf_counter()
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, env=os.environ | env, check=True, capture_output=True, text=True)
    return time.perf_counter() - began, done.stdout.strip()


def commands() -> Rows:
    """Whole commands, in seconds."""
    with tempfile.TemporaryDirectory() as folder:
        for words in (["--help"], ["verify", "M1"], ["verify"], ["figures"], ["site"]):
            target = [Path(folder, words[0])] if words[0] in ("figures", "site") else []
            yield f"mnl {' '.join(words)}", f"{_python('-m', 'mnl_lib', *words, *target)[0]:.1f}"


def first_picture() -> Rows:
    """From a new process to a notebook's first picture: with nothing compiled, and then again."""
    for path in notebooks.paths():
        with tempfile.TemporaryDirectory() as cache:
            words = ("-c", UP_TO_THE_FIRST_EXPLORER, path)
            cold, _ = _python(*words, NUMBA_CACHE_DIR=cache)
            warm, log = _python(*words, NUMBA_CACHE_DIR=cache, NUMBA_DEBUG_CACHE="1")
        yield (
            path.stem,
            f"{cold:.1f} s, then {warm:.1f} s and {log.count('data saved')} compilations",
        )


def billion() -> Rows:
    """Peak memory and time of a whole process, for one run on graded(10, 4). Linux only."""
    for T in (10**6, 10**9):
        took, said = _python("-c", PEAK_MEMORY, T)
        yield f"T = {T:,}", f"{took:.1f} s, {said}"
