"""Turn a reader's plain function into a policy, compiled where that is possible."""

import inspect
import io
import random
import re
import types
import warnings
from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from typing import Any

import cloudpickle
import numba
import numpy as np

from .._validate import Floats
from ..policies import Policy
from .own_code import PolicyError
from .refresh import MAX_INDEX, REFRESH, refresher
from .shelf import EPOCHS, SOLD

_PROBES = [(0, 0), (1, 0), (1, 3), (40, 9), (5000, 1200), (10**6, 10**5)]


class SlowPolicyWarning(UserWarning):
    """A reader's index function runs in plain Python."""


class IndexPolicy(Policy):
    """A policy from `index(N, purchases, L)`, or `index(N, purchases, L, rng)` if it is random.

    The function, and the values of the variables that it reads, are copied when this is made.
    """

    assumes_small_u = False

    def __init__(self, index: Callable[..., float], name: str | None = None) -> None:
        index = getattr(index, "py_func", index)
        self._name = name or getattr(index, "__name__", "my policy")
        try:
            self._arity = sum(
                p.default is p.empty for p in inspect.signature(index).parameters.values()
            )
        except (TypeError, ValueError):
            self._arity = 0
        if self._arity not in (3, 4):
            raise PolicyError(
                f"{self._name} must take (N, purchases, L), or (N, purchases, L, rng) if random"
            )
        # Pickled by value: it travels to workers, and a changed variable gives a new cache key.
        self._code = _stored(_rebuilt(index, lambda copy: copy))
        index = _loaded(self._code)
        for N, purchases in _PROBES:
            answers, states = set(), set()
            for _ in range(4):
                answers.add(self._try(index, N, purchases, 10.0, strict=N == 0))
                states.add(_shared_randomness())
            if len(answers) > 1 or len(states) == 4:  # Another thread may draw now and then.
                raise self._unseeded()
        refresh, self.why_slow = _compile(self._code, self._arity)
        if self.why_slow:
            warnings.warn(
                f"{self._name} could not be compiled, so it runs in plain Python, hundreds of times"
                f" slower. Arithmetic, `math` and NumPy compile. The obstacle: {self.why_slow}",
                SlowPolicyWarning,
                stacklevel=2,
            )
        elif re.search(r"numba_get_\w+_random_state", refresh.inspect_llvm(REFRESH.args)):
            raise self._unseeded()

    def __repr__(self) -> str:
        return f"IndexPolicy({self._name})"

    @property
    def name(self) -> str:
        return self._name

    @property
    def random(self) -> bool:
        # Plain Python can hide any state, so none of its answers is reused.
        return self._arity == 4 or bool(self.why_slow)

    def index_at(self, N: float, purchases: float, L: float, rng: Any = None) -> float:
        return _loaded(self._code)(*(float(N), float(purchases), L, rng)[: self._arity])

    def refresher(self) -> Any:
        if self.why_slow:  # A copy for each run, so that what it remembers stays in that run.
            return refresher(_loaded(self._code), self._arity)
        return _compile(self._code, self._arity)[0]

    def explain_failure(self, table: Floats, L: float) -> None:
        index = _loaded(self._code)
        for N, purchases in zip(table[EPOCHS], table[SOLD], strict=True):
            self._try(index, N, purchases, L)

    def _try(
        self, index: Callable[..., float], N: float, purchases: float, L: float, strict: bool = True
    ) -> float | None:
        """Call the function in plain Python. A failure raises if `strict`, and else gives None."""
        arguments = (float(N), float(purchases), L, np.random.default_rng(0))[: self._arity]
        cause = None
        try:
            with np.errstate(all="ignore"):
                value: Any = index(*arguments)
            if isinstance(value, Real | np.bool_) and 0 <= float(value) <= MAX_INDEX:
                return float(value)
            problem = f"returned {value}; an index must be a number from 0 to {MAX_INDEX:g}"
        except Exception as error:
            problem, cause = f"raised {type(error).__name__}: {error}", error
        if not strict:
            return None
        hint = " Every item starts with N = 0; most policies return 1 there." if N == 0 else ""
        call = f"{self._name}(N={N:.0f}, purchases={purchases:.0f}, L={L:.3g})"
        raise PolicyError(f"{call} {problem}.{hint}") from cause

    def _unseeded(self) -> PolicyError:
        return PolicyError(
            f"{self._name} uses randomness or memory of its own, so its runs could not be repeated."
            " Give it a fourth argument, rng, and draw from that: rng.beta(...), rng.normal()."
        )


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if hasattr(type(value), "__del__"):  # Discarding a slider's copy would close the slider.
            raise TypeError(f"{type(value).__name__} must not be copied")
        return super().reducer_override(value)


def _stored(function: Any) -> Any:
    """The pickled function, or the function itself if it reads a widget, a lock or an open file."""
    try:
        _Pickler(file := io.BytesIO()).dump(function)
    except Exception:
        return function
    return file.getvalue()


def _loaded(code: Any) -> Any:
    return cloudpickle.loads(code) if isinstance(code, bytes) else code


def _shared_randomness() -> bytes:
    """The state of the generators behind `random` and `np.random`, which no seed here controls."""
    return cloudpickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002


def _rebuilt(function: Any, wrap: Callable[[Any], Any], callers: tuple[Any, ...] = ()) -> Any:
    """A wrapped copy of a function, and of the reader's own helper functions that it calls."""
    if not inspect.isfunction(function) or function in callers:
        return function
    package = (callers[0] if callers else function).__module__

    def copied(value: Any) -> Any:
        own = getattr(value, "__module__", None) == package
        return _rebuilt(value, wrap, (*callers, function)) if own else value

    names, known = _names_read(function), function.__globals__
    scope = {name: copied(known[name]) for name in names if name in known}
    cells = tuple(types.CellType(copied(cell.cell_contents)) for cell in function.__closure__ or ())
    scope["__name__"] = function.__module__
    copy = types.FunctionType(function.__code__, scope, None, function.__defaults__, cells)
    copy.__kwdefaults__ = function.__kwdefaults__
    # A module is pickled by name, so add the numbers read from it (settings.C) to the cache key.
    modules = [vars(value) for value in scope.values() if inspect.ismodule(value)]
    settings = [module.get(name) for module in modules for name in names]
    vars(copy)["settings"] = [value for value in settings if isinstance(value, Real | np.ndarray)]
    return wrap(copy)


def _names_read(function: Any) -> list[str]:
    codes = [function.__code__]
    for code in codes:  # Comprehensions and inner functions have code of their own.
        codes += [inner for inner in code.co_consts if inspect.iscode(inner)]
    return sorted({name for code in codes for name in code.co_names})


def _refusing_nan(pick: Callable[..., float]) -> Any:
    """Compiled `math` gives NaN where Python raises an error, and min(1, NaN) would hide it."""
    message = f"{pick.__name__}() was given NaN"

    def checked(*values: Any) -> float:
        several = list(values[0]) if len(values) == 1 else values
        if several != several:  # numba compares entry by entry, and only NaN differs from itself.
            raise ValueError(message)
        return pick(*values)

    return numba.njit(checked)


_CHECKED = {"min": _refusing_nan(min), "max": _refusing_nan(max)}


def _jitted(copy: Any) -> Any:
    copy.__globals__.update(_CHECKED | copy.__globals__)  # A reader's own `min` stays.
    return numba.njit(copy, boundscheck=True)


@lru_cache(maxsize=64)
def _compile(code: Any, arity: int) -> tuple[Any, str]:
    """The compiled refresh loop for a pickled function, or None and what prevents it."""
    try:
        fast = _rebuilt(_loaded(code), _jitted)
        return numba.njit(REFRESH, nogil=True)(refresher(fast, arity)), ""
    except Exception as error:  # numba reports unsupported Python through many exception types.
        lines = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).splitlines()
        reasons = [line for line in lines if line.strip() and not line.startswith("Failed in")]
        return None, (reasons or [type(error).__name__])[0]
