"""A reader's index function as a policy. Python decides what it means; compiling adds speed."""

import inspect
import math
import re
import traceback
import warnings
from collections.abc import Callable
from numbers import Real
from typing import Any

import cloudpickle
import numba
import numpy as np

from .._checked import compile_checked
from .own_code import OwnPolicy, PolicyError, Prints, is_hers, name_of, raised
from .refresh import MAX_INDEX, REFRESH, refresher
from .snapshot import snapshot

_PROBES = [(N, math.ceil(N * u), 10.0) for N in (1, 2, 7, 40, 5000) for u in (0, 0.1, 0.6, 3)]
_COMPILED: dict[bytes, tuple[Any, Any, str]] = {}  # By the pickled function; the oldest goes first.


class SlowPolicyWarning(UserWarning):
    """A reader's index function runs in plain Python."""


def _her_level() -> int:
    """How many calls up the reader's own line is, so that a warning points there."""
    callers = reversed(traceback.extract_stack())
    return next((level for level, call in enumerate(callers) if is_hers(call.filename)), 2)


class IndexPolicy(OwnPolicy):
    """A policy from `index(N, purchases, L)`, or `index(N, purchases, L, rng)` if it is random.

    The function, and the values of the variables that it reads, are copied when this is made.
    """

    def __init__(self, index: Callable[..., float], name: str | None = None) -> None:
        self._name = name or name_of(index)
        self.function = snapshot(index)
        try:
            parameters = inspect.signature(self.function).parameters
        except (TypeError, ValueError):
            parameters = {}  # type: ignore[assignment]
        given = [name for name, p in parameters.items() if p.default is p.empty or name == "rng"]
        self._arity = len(given)
        if self._arity not in (3, 4) or given != list(parameters)[: self._arity]:
            raise PolicyError(
                f"{self.name} must take (N, purchases, L), or (N, purchases, L, rng) if random"
            )
        with Prints(0).limited():  # These records are made up, so their prints would mislead.
            trial = snapshot(self.function)
            self.ask(trial, 0, 0, 10.0, np.random.default_rng(0))
            self.why_slow = self.compiled()[2]
            for probe in _PROBES if self.why_slow else []:
                if len({self._answer(trial, *probe) for _ in range(3)}) > 1:
                    raise self.unseeded()
        if self.why_slow:
            warnings.warn(
                f"{self.name} runs in plain Python, which is far slower. Arithmetic, loops and the"
                f" common functions of `math` and NumPy compile. The obstacle: {self.why_slow}",
                SlowPolicyWarning,
                stacklevel=_her_level(),
            )

    @property
    def random(self) -> bool:
        return self._arity == 4

    def index_at(self, N: float, purchases: float, L: float, rng: Any = None) -> float:
        return self.ask(self.function, N, purchases, L, rng)

    def ask(self, function: Any, N: float, purchases: float, L: float, rng: Any) -> float:
        """Call a copy of the function in plain Python. A failure names the arguments."""
        try:
            value = function(*(float(N), float(purchases), L, rng)[: self._arity])
        except Exception as error:
            hint = " Every item starts with N = 0; most policies return 1 there."
            hint *= N == 0 and isinstance(error, ArithmeticError | ValueError)
            raise raised(self._call(N, purchases, L), error, hint) from error
        if type(value) is not float and isinstance(value, np.ndarray | np.generic):
            value = value.item() if value.ndim == 0 else value  # np.where gives an array.
        if isinstance(value, float | Real) and 0 <= value <= MAX_INDEX:  # type: ignore[operator]
            return float(value)
        raise PolicyError(
            f"{self._call(N, purchases, L)} returned {value!r:.60};"
            f" an index must be a number from 0 to {MAX_INDEX:g}."
        )

    def unseeded(self) -> PolicyError:
        return PolicyError(
            f"{self.name} uses randomness or memory of its own, so its runs could not be repeated."
            " Give it a fourth argument, rng, and draw from that: rng.beta(...), rng.normal()."
            " A policy that remembers must be a class, with offer() and observe(choice)."
        )

    def compiled(self) -> tuple[Any, Any, str]:
        """The compiled function (NaN means "ask Python") and its refresh loop, or the obstacle."""
        try:
            key = cloudpickle.dumps(self.function)
        except Exception:
            return None, None, "it reads something that cannot be copied, such as a widget"
        if (found := _COMPILED.get(key)) is None:
            found = _COMPILED[key] = self._compile()
            if len(_COMPILED) > 64:
                _COMPILED.pop(next(iter(_COMPILED)), None)
        return found

    def _compile(self) -> tuple[Any, Any, str]:
        try:
            fast = compile_checked(self.function)
            refresh = numba.njit(REFRESH, nogil=True)(refresher(fast, self._arity))
        except Exception as error:  # numba reports unsupported Python through many exception types.
            obstacle = re.search(r"cannot compile (.*)", str(error))
            return None, None, obstacle[1] if obstacle else "a construct that numba does not know"
        answered = 0
        for N, purchases, L in _PROBES:  # A safety net, under the checks in the compiled code.
            value = fast(*(float(N), float(purchases), L, np.random.default_rng(0))[: self._arity])
            if 0 <= value <= MAX_INDEX:
                answered += 1
                truth = self._answer(self.function, N, purchases, L)
                if truth is None or not math.isclose(value, truth, rel_tol=1e-9, abs_tol=1e-15):
                    return None, None, f"compiled, {self._call(N, purchases, L)} would differ"
        if not answered:
            return None, None, "its numbers do not fit the processor's arithmetic"
        return fast, refresh, ""

    def _answer(self, function: Any, N: float, purchases: float, L: float) -> float | None:
        """None for a failure, which is no fault yet: no run may ever reach this record."""
        try:
            with np.errstate(all="ignore"):
                return self.ask(function, N, purchases, L, np.random.default_rng(0))
        except PolicyError as error:
            if type(error.__cause__) is NameError:  # A missing import is a fault on any record.
                raise
            return None

    def _call(self, N: float, purchases: float, L: float) -> str:
        return f"{self.name}(N={N:.0f}, purchases={purchases:.0f}, L={L:.3g})"
