"""Numbers that carry a bound on their own rounding error.

No fixed tolerance can tell a narrow counterexample from rounding: at x = 10⁻⁹ the computed value of
(1 − cos x)/x² is 0, and the true one is 1/2. So the error is followed through every operation.
"""

import math
import operator
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

ULP = 2.0**-52
TINY = 1e-307  # What an underflow can lose.
MAX_NOISE = 1e-13  # What cancellation among terms of ordinary size can lose.
MAX_WHOLE = 10**4  # For an exponent or a factorial. Python would work out 2**(10**9) in full.
MAX_ARRAY = 200  # Longer arrays are too slow to follow entry by entry.


class Unsure(BaseException):
    """Rounding hides the answer here. A reader's `except Exception` lets it pass."""


@dataclass
class Notes:
    """What a search learns from running the reader's code, besides its values."""

    noise: dict[Any, float] = field(default_factory=dict)  # Of functions seen to lose digits.
    guessed: bool = False  # Some of her own code could not be followed.
    margin: float = math.nan  # a − b in the last false comparison, or else in the first.


NOTES: ContextVar[Notes] = ContextVar("notes")


class Rounded(np.lib.mixins.NDArrayOperatorsMixin):
    """A computed `value`, within `error` of the true one.

    It has no `__float__`, so code that would drop the error raises a TypeError instead.
    """

    __slots__ = ("error", "value")

    def __init__(self, value: Any, error: float = 0.0) -> None:
        if error == math.inf:
            raise OverflowError
        self.value, self.error = value, error

    def __repr__(self) -> str:
        return repr(self.value)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        if self.error and isinstance(self.value, int):
            raise Unsure
        return operator.index(self.value)

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **options: Any) -> Any:
        """Every operator comes here. `[0] * n` and `array += x` must keep their own meanings."""
        if options and type(options.get("out", [None])[0]) is not Rounded:
            return NotImplemented
        if method != "__call__" or not {list, tuple}.isdisjoint(map(type, args)):
            return NotImplemented
        return elementwise(ufunc, *args)


Real.register(Rounded)


def rounded(x: Any) -> Rounded:
    """A plain number as a Rounded. Constants such as 0.1 and 1/3 have been rounded already."""
    kind = type(x)
    if kind is Rounded:
        return x  # type: ignore[no-any-return]
    if kind is not float:
        if kind is int or isinstance(x, Integral | np.bool_):
            return Rounded(int(x))
        if isinstance(x, np.ndarray) and x.size == 1:
            return rounded(x.item())
        if not isinstance(x, Real):
            raise TypeError(f"expected one real number, got {x!r}")
        x = float(x)
    return Rounded(x, 0.0 if x * 1024 % 1 == 0 or math.isinf(x) else 2 * ULP * abs(x))


def _result(operation: Callable[[Any, Any], Any], a: Rounded, b: Rounded, error: float) -> Rounded:
    """`error` comes from a and b. The operation adds its own, unless it was exact, like 3/6."""
    value = operation(a.value, b.value)
    if type(value) is int or not (math.isfinite(a.value) and math.isfinite(b.value)):
        return Rounded(value, error)
    tidy = not error and value * 1024 % 1 == 0
    if tidy and operation(Fraction(a.value), Fraction(b.value)) == value:
        return Rounded(value)
    return Rounded(value, error + ULP * abs(value) + TINY)


def _multiply(a: Rounded, b: Rounded) -> Rounded:
    error = (b.error and abs(a.value) * b.error) + (a.error and (abs(b.value) + b.error) * a.error)
    return _result(operator.mul, a, b, error)


def _divide(a: Rounded, b: Rounded) -> Rounded:
    if b.error and abs(b.value) <= 2 * b.error:
        raise Unsure
    value = a.value / b.value
    if not b.value:  # NumPy's numbers get here; Python's have raised an error.
        return Rounded(math.nan)
    error = (a.error + (b.error and abs(value) * b.error)) / (abs(b.value) - b.error)
    return _result(operator.truediv, a, b, error)


def _power(a: Rounded, b: Rounded) -> Rounded:
    if b.value < 0:
        return _divide(Rounded(1), _power(a, Rounded(-b.value, b.error)))
    if type(b.value) is int and b.value == 2:
        return _multiply(a, a)
    if type(a.value) is int and abs(a.value) > 1 and b.value > MAX_WHOLE:
        raise OverflowError
    return through(operator.pow, (a, b))


def extreme(pick: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """`min` or `max`, which need not know which of two close numbers is the larger."""
    items = list(args[0] if len(args) == 1 else args)
    if options or not any(type(item) is Rounded for item in items):
        return pick(items, **options)
    numbers = [rounded(item) for item in items]
    if any(x.value != x.value for x in numbers):
        return Rounded(math.nan)
    best = pick(numbers, key=lambda x: x.value)
    close = [x.error for x in numbers if abs(x.value - best.value) <= x.error]
    return Rounded(best.value, max(close, default=0.0))


def _moved(function: Callable[..., Any], values: list[Any], i: int = 0, step: float = 0) -> Any:
    """Its value with one argument moved, which is NaN if that leaves its domain."""
    try:
        value = function(*values[:i], values[i] + step, *values[i + 1 :])
    except (ValueError, ZeroDivisionError):
        return math.nan
    return math.nan if isinstance(value, complex) else rounded(value).value


def through(function: Callable[..., Any], args: Sequence[Any]) -> Rounded:
    """Call an accurate function, and see how far the errors of its arguments can move it."""
    numbers = [rounded(arg) for arg in args]
    if (
        function in (math.factorial, math.comb, math.perm)
        and min(x.value for x in numbers) > MAX_WHOLE
    ):
        raise OverflowError
    at = partial(_moved, function, [x.value for x in numbers])
    # An error below the spacing of floats would not move its argument at all.
    steps = [(i, max(x.error, ULP * abs(x.value))) for i, x in enumerate(numbers) if x.error]
    ends = [(at(i, step), at(i, -step)) for i, step in steps]
    if any((up != up) != (down != down) for up, down in ends):  # At the edge of its domain.
        raise Unsure
    value = at()
    error = sum([max(abs(up - value), abs(down - value)) for up, down in ends])
    if type(value) is int:
        return Rounded(value, error)
    exact = {x.value for x in numbers if not x.error}
    if math.isinf(value) and exact & {0, 1, -1}:
        return Rounded(math.nan)  # A pole, such as ln 0. Any other infinity is an overflow.
    underflow = TINY if value or not exact & {0, 1} else 0
    return Rounded(value, error + 4 * ULP * abs(value) + underflow)


def opaque(function: Callable[..., Any], args: Sequence[Any], name: Any) -> Rounded:
    """Call a function inside which terms may cancel. It is trusted to twelve digits, less noise.

    Total cancellation looks smooth: at x = 10⁻²⁰, ln(1 + x) is steadily 0. So the noise that a
    function has shown anywhere in the search counts against it everywhere.
    """
    result, values = through(function, args), [rounded(arg).value for arg in args]
    if type(result.value) is int:
        return result

    def bend(i: int, share: float) -> float:
        step = values[i] * (1 + share) - values[i]
        up, down = _moved(function, values, i, step), _moved(function, values, i, -step)
        return abs(up + down - 2 * result.value)

    noise, error = NOTES.get().noise, 1e-12 * abs(result.value)
    bends = {i: bend(i, 1e-7) for i, x in enumerate(values) if isinstance(x, float)}
    for i, near in bends.items():
        # At ten times the step, a true curve bends a hundred times as much. Noise does not.
        if near > 10 * error and bend(i, 1e-6) < 10 * near:
            noise[name] = max(noise.get(name, 0), min(4 * near, MAX_NOISE))
    error += sum(near for near in bends.values() if near > 0)  # Not NaN.
    return Rounded(result.value, result.error + error + noise.get(name, 0))


def _compare(relation: Callable[[Any, Any], Any], a: Rounded, b: Rounded) -> bool:
    if a.value != a.value or b.value != b.value:  # An `if` would hide it.
        raise FloatingPointError("a comparison with nan")
    if a is not b and (error := a.error + b.error) and abs(a.value - b.value) <= error:
        raise Unsure
    holds, notes = bool(relation(a.value, b.value)), NOTES.get()
    if not holds or notes.margin != notes.margin:
        notes.margin = a.value - b.value
    return holds


_OPERATIONS: dict[Any, Callable[..., Any]] = {
    np.add: lambda a, b: _result(operator.add, a, b, a.error + b.error),
    np.subtract: lambda a, b: _result(operator.sub, a, b, a.error + b.error),
    np.multiply: _multiply,
    np.divide: _divide,
    np.power: _power,
    np.square: lambda a: _multiply(a, a),  # NumPy's whole numbers would wrap around.
    np.left_shift: lambda a, b: _multiply(a, _power(Rounded(2), b)),
    np.negative: lambda a: Rounded(-a.value, a.error),
    np.absolute: lambda a: Rounded(abs(a.value), a.error),
    np.floor_divide: lambda a, b: through(operator.floordiv, (a, b)),
    np.mod: lambda a, b: through(operator.mod, (a, b)),
    np.less: partial(_compare, operator.lt),
    np.less_equal: partial(_compare, operator.le),
    np.greater: partial(_compare, operator.gt),
    np.greater_equal: partial(_compare, operator.ge),
    np.equal: partial(_compare, operator.eq),
    np.not_equal: partial(_compare, operator.ne),
}


def elementwise(ufunc: Any, *args: Any) -> Any:
    """A function of NumPy or `scipy.special`, on numbers or on short arrays of them."""
    if not {np.ndarray, list, tuple}.isdisjoint(map(type, args)):
        arrays = [np.asarray(arg, object) for arg in args]
        if max(array.size for array in arrays) > MAX_ARRAY:
            raise TypeError("too long an array to follow")
        return np.frompyfunc(lambda *each: elementwise(ufunc, *each), len(args), 1)(*arrays)
    if ufunc in _OPERATIONS:
        return _OPERATIONS[ufunc](*map(rounded, args))
    in_numpy = vars(np).get(ufunc.__name__) is ufunc
    return through(ufunc, args) if in_numpy else opaque(ufunc, args, ufunc)
