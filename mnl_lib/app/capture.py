"""Runs inside a chapter's kernel, and puts into the outputs what a picture of them would lose."""

import base64
import os
import pickle
import sys
from itertools import combinations
from pathlib import Path
from typing import Any

import cloudpickle
from IPython import get_ipython
from IPython.display import display

from ..engine.own_code import is_hers
from ..ui import Exercise, Explorer, Number, OneOf
from .course import EXERCISE, EXPLORER, LIBRARY

_HOME = Path.cwd()
_opened: set[str] = set()


def _show(explorer: Explorer) -> None:
    try:
        packed = base64.b64encode(pickle.dumps((sys.path, cloudpickle.dumps(explorer)))).decode()
    except Exception as error:  # It holds an open file, say.
        print(f"This picture moves only in the notebook: {error}", file=sys.stderr)
        explorer._ipython_display_()
    else:
        display({EXPLORER: packed, "text/plain": repr(explorer)}, raw=True)


def _describe(exercise: Exercise) -> dict[str, Any]:
    """What a page needs to check a number, or the verdict on every possible choice."""
    replies = [(exercise.answer, exercise.why), *exercise.mistakes.items()]
    if isinstance(exercise, Number):
        numbers = [[float(value), reply] for value, reply in replies]
        rounded = [float(f"{exercise.answer:.{digits}g}") for digits in (1, 2, 3)]
        near = {"tolerance": exercise.tolerance, "rounded": rounded}
        return {"kind": "number", "replies": numbers} | near
    if isinstance(exercise, OneOf):
        names = {str(value): name for name, value in exercise.names.items()}
        known = set(names).union(*(exercise.read(value) for value, _ in replies))
        options = {letter: letter for letter in "ABCDEF"}
        if items := [int(word) for word in known if word.isdigit()]:
            options = {str(i): f"{i} {names.get(str(i), '')}" for i in range(max(items) + 1)}
        if len(options) <= 8:
            sets = (c for k in range(len(options)) for c in combinations(options, k + 1))
            verdicts = {" ".join(chosen): exercise.judge(chosen) for chosen in sets}
            said = {chosen: [bool(v), v.message] for chosen, v in verdicts.items()}
            return {"kind": "choice", "options": options, "last": max(known), "verdicts": said}
    return {"kind": "code"}


def _note_file(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(arguments[0], str | Path):
        _opened.add(os.fspath(arguments[0]))


def start() -> None:
    get_ipython().display_formatter.ipython_display_formatter.for_type(Explorer, _show)
    sys.addaudithook(_note_file)
    check = Exercise.check

    def described(exercise: Exercise, *arguments: Any, **options: Any) -> Any:
        display({EXERCISE: _describe(exercise)}, raw=True)
        return check(exercise, *arguments, **options)

    Exercise.check = described  # type: ignore[method-assign, assignment]


def finish() -> None:
    """Show which files the run used: the chapters' drawings, and the reader's code and data."""
    modules = {getattr(m, "__dict__", {}).get("__file__") for m in list(sys.modules.values())}
    used = []
    for name in filter(None, _opened | modules):
        path = Path(os.path.abspath(_HOME / name))
        settings = any(part.startswith(".") for part in set(path.parts) - set(_HOME.parts))
        near = name in modules or not os.path.isabs(name) or path.is_relative_to(_HOME)
        hers = is_hers(str(path)) and near and not settings
        wanted = hers or path.is_relative_to(LIBRARY / "chapters")
        if wanted and os.path.isfile(path) and "__pycache__" not in path.parts:
            used.append(str(path))
    display({"application/json": used}, raw=True)
