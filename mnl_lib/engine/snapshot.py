"""Copy a reader's function with all that it reads, so that later changes cannot reach it."""

import copy
import importlib
import inspect
from contextlib import suppress
from functools import partial
from numbers import Real
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from .own_code import is_hers

COPY = " (a copy)"  # A module that cannot be imported under its name is pickled by value.


def snapshot(function: Any) -> Any:
    """Her own functions and modules are copied, and data too. Libraries and classes are not."""
    copies: dict[int, Any] = {}  # By the id of the original, so that what was shared stays shared.

    def copied(value: Any, names: frozenset[str]) -> Any:
        value = inspect.getattr_static(value, "py_func", value)  # Undo her own @njit.
        if inspect.ismodule(value):
            return value if value.__name__.endswith(COPY) else copy_module(value, names)
        if inspect.isfunction(value) and is_hers(value.__code__.co_filename):
            return copies.get(id(value)) or copy_function(value)
        if isinstance(value, partial):
            keywords = {key: copied(given, names) for key, given in value.keywords.items()}
            return partial(copied(value.func, names), *copied(value.args, names), **keywords)
        known = set(copies)
        try:  # Discarding the copy of something that closes itself could close the original.
            return value if hasattr(type(value), "__del__") else copy.deepcopy(value, copies)
        except Exception:  # It holds a widget, a lock or an open file.
            for half_made in copies.keys() - known:
                del copies[half_made]
            return value

    def copy_function(old: Any) -> Any:
        names = _names_read(old.__code__)
        scope = copies.setdefault(id(old.__globals__), {"__name__": old.__module__})
        cells = tuple(copies.setdefault(id(cell), CellType()) for cell in old.__closure__ or ())
        new = copies[id(old)] = FunctionType(old.__code__, scope, old.__name__, None, cells)
        for name in sorted(names & old.__globals__.keys()):
            scope[name] = copied(old.__globals__[name], names)
        for cell, original in zip(cells, old.__closure__ or (), strict=True):
            with suppress(ValueError):  # It may be empty.
                cell.cell_contents = copied(original.cell_contents, names)
        for part in ("__defaults__", "__kwdefaults__", "__dict__"):
            setattr(new, part, copied(getattr(old, part), names))
        return new

    def copy_module(old: ModuleType, names: frozenset[str]) -> ModuleType:
        """Of a library, only the numbers are copied: she may have set them."""
        file = getattr(old, "__file__", None)
        hers = is_hers(file) if file else old.__spec__ is None
        read = {name: vars(old)[name] for name in sorted(names & vars(old).keys())}
        read = {name: v for name, v in read.items() if hers or isinstance(v, Real | tuple)}
        if not read:
            return old
        new = copies.setdefault(id(old), ModuleType(old.__name__ + COPY))
        vars(new)["__getattr__"] = partial(_from_module, old.__name__)
        for name in read:
            if name not in vars(new):
                vars(new)[name] = None  # Modules may import one another.
                vars(new)[name] = copied(read[name], names)
        return new

    return copied(function, frozenset())


def _from_module(module: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(importlib.import_module(module), name)


def _names_read(code: CodeType) -> frozenset[str]:
    inner = (_names_read(constant) for constant in code.co_consts if inspect.iscode(constant))
    return frozenset(code.co_names).union(*inner)
