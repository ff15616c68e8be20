"""Run a reader's function on Rounded numbers, whatever she wrote it with."""

import builtins
import functools
import inspect
import math
import types
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from .rounding import (
    MAX_NOISE,
    NOTES,
    Notes,
    Rounded,
    Unsure,
    elementwise,
    extreme,
    opaque,
    rounded,
    through,
)

_SEALED = ("numpy", "scipy", "math", "builtins")  # Their accuracy is trusted.


def _float(x: Any) -> Any:
    number = rounded(float(x) if isinstance(x, str) else x)
    return Rounded(float(number.value), number.error)


_float.dtype = np.dtype(object)  # type: ignore[attr-defined]  # So x.astype(float) keeps the error.


def _followed(value: Any) -> Any:
    if value is np.float64:
        return _float
    wrap = inspect.ismodule(value) or (callable(value) and not isinstance(value, type | _Followed))
    return _Followed(sum if value is math.fsum else value) if wrap else value


def _copy(function: Any) -> Any:
    """The same code, seeing `math`, NumPy and its helper functions through `_Followed`."""
    if isinstance(function, np.vectorize):
        return np.vectorize(_followed(function.pyfunc))
    if isinstance(function, functools.partial):
        return functools.partial(_followed(function.func), *function.args, **function.keywords)
    if inspect.ismethod(function):
        return types.MethodType(_copy(function.__func__), function.__self__)
    function = getattr(function, "py_func", function)
    if not inspect.isfunction(function):
        return _copy(function.__call__) if inspect.ismethod(function.__call__) else function
    scope = {name: _followed(value) for name, value in function.__globals__.items()}
    scope["__builtins__"] = vars(builtins) | _BUILTINS
    cells = tuple(types.CellType(_followed(c.cell_contents)) for c in function.__closure__ or ())
    defaults = tuple(map(_followed, function.__defaults__ or ()))
    copy = types.FunctionType(function.__code__, scope, None, defaults, cells)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


class _Followed:
    """A module or a function, made to accept Rounded numbers."""

    def __init__(self, original: Any) -> None:
        self._original = original
        home = getattr(original, "__module__", None) or ""
        self._sealed = home.partition(".")[0] in _SEALED and not isinstance(original, np.vectorize)
        self._ours = home.startswith("mnl_lib.")
        self._elementary = home == "math" and "gamma" not in original.__name__

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = _followed(getattr(self._original, name))
        return value

    @functools.cached_property
    def _open(self) -> Any:
        return self._original if self._sealed else _copy(self._original)

    def __call__(self, *args: Any, **named: Any) -> Any:
        original = self._original
        if isinstance(original, np.ufunc) and not named:
            if all(type(a) is np.ndarray and a.dtype != object for a in args):
                return original(*args)
            return elementwise(original, *args)
        if self._elementary and not named and not isinstance(args[0], Iterable):
            return through(original, args)
        if self._sealed:
            args = tuple(map(self._passed, args))
            named = {name: self._passed(value) for name, value in named.items()}
        try:
            result = self._open(*args, **named)
        except ArithmeticError:
            raise
        except Exception:
            return self._from_outside(args, named)
        except Unsure:  # The library's own formulas are safe at ties and at the ends of ranges.
            if self._ours and math.isfinite((result := self._from_outside(args, named)).value):
                return result
            raise
        if self._sealed and isinstance(result, float):  # A long sum, say, of plain numbers.
            return Rounded(float(result), 1e-12 * abs(result))
        return result

    def _passed(self, arg: Any) -> Any:
        """np.arange(n) wants a real int, and np.asarray(x, float) must not drop the error."""
        if arg is _float:
            return object if self._original in (np.array, np.asarray) else float
        whole = type(arg) is Rounded and type(arg.value) is int and not arg.error
        return arg.value if whole else arg

    def _from_outside(self, args: tuple[Any, ...], named: dict[str, Any]) -> Rounded:
        """Estimate the error of code that works on plain numbers only."""
        given: dict[Any, Any] = dict(enumerate(args)) | named
        varied = [key for key, value in given.items() if type(value) is Rounded]
        if not varied:
            raise  # Its arguments were plain numbers already.

        def call(*values: Any) -> Any:
            now = given | dict(zip(varied, values, strict=True))
            return self._original(*(now[i] for i in range(len(args))), **{k: now[k] for k in named})

        result = opaque(call, [given[key] for key in varied], self._original)
        if self._sealed or type(result.value) is int:
            return result
        if not self._ours:  # Cancellation inside it can look perfectly smooth from outside.
            NOTES.get().guessed = True
        return Rounded(result.value, result.error + MAX_NOISE)


_BUILTINS = {
    "float": _float,
    "min": functools.partial(extreme, min),
    "max": functools.partial(extreme, max),
    "int": lambda x: through(int, [x]),
    "round": lambda *args: through(round, args),
    "sum": _Followed(sum),
    "__import__": lambda *args: _followed(__import__(*args)),
}


class Side:
    """One side of a conjecture: a number, or a function of some of the variables, by name."""

    def __init__(self, role: str, side: Any, variables: Collection[str]) -> None:
        self.role, self.side, self.names = role, side, []
        if not callable(side):
            if not isinstance(side, int | float | np.number) and not hasattr(side, "numerator"):
                raise ValueError(f"{role} must be a number or a function, got {side!r}")
            return
        self.call, self.by_name = _Followed(side), True
        if isinstance(side, np.ufunc | types.BuiltinFunctionType) and len(variables) == 1:
            self.names, self.by_name = list(variables), False  # Such as np.sin, or math.log.
            return
        for name, p in inspect.signature(getattr(side, "pyfunc", side)).parameters.items():
            if p.kind is p.VAR_KEYWORD:
                self.names += [v for v in variables if v not in self.names]
            elif name in variables:
                self.names.append(name)
                self.by_name &= p.kind is not p.POSITIONAL_ONLY
            elif p.default is p.empty and p.kind is not p.VAR_POSITIONAL:
                raise ValueError(
                    f"{role} takes {name}, which has no range. Add one, such as {name}=(0, 1)."
                    f" There are ranges for: {', '.join(variables)}"
                )

    def at(self, point: Mapping[str, Any], notes: Notes) -> Rounded:
        """Its value, which is NaN where it is not defined."""
        if not callable(self.side):
            return rounded(self.side)
        NOTES.set(notes)
        for real in (float, np.float64):  # With NumPy's, np.where may hold a 0/0 that it skips.
            values = {k: Rounded(v if type(v := point[k]) is int else real(v)) for k in self.names}
            try:
                return rounded(self.call(**values) if self.by_name else self.call(*values.values()))
            except OverflowError:
                raise
            except ZeroDivisionError:
                continue
            except (ValueError, FloatingPointError):
                break
            except Exception as error:
                hint = " Give a whole-number variable as n=range(1, 101)."
                message = f"{self.role} fails at {values}: {error!r}."
                raise ValueError(message + hint * ("integer" in str(error))) from error
        return Rounded(math.nan)
