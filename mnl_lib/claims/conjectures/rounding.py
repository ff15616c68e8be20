"""Numbers that carry a bound on their own rounding error.

No fixed tolerance can tell a narrow counterexample from rounding: at x = 10⁻⁹ the computed value of
(1 − cos x)/x² is 0, and the true one is 1/2. So the error is followed through every operation.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np

ULP = 2.0**-52
TINY = 1e-307  # What an underflow can lose.
MAX_ARRAY = 200  # Longer arrays are too slow to follow entry by entry.


class Unsure(BaseException):
    """Rounding hides the answer here. A reader's `except Exception` lets it pass."""


class Rounded:
    """A computed `value`, within `error` of the true one.

    It has no `__float__`, so code that would drop the error raises a TypeError instead.
    """

    __slots__ = ("error", "value")
    __hash__ = None  # type: ignore[assignment]  # It must not get into a reader's cache.

    def __init__(self, value: Any, error: float = 0.0) -> None:
        if error == math.inf:
            raise OverflowError
        self.value, self.error = value, error

    def __repr__(self) -> str:
        return repr(self.value)

    def __neg__(self) -> "Rounded":
        return Rounded(-self.value, self.error)

    def __pos__(self) -> "Rounded":
        return self

    def __abs__(self) -> "Rounded":
        return Rounded(abs(self.value), self.error)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        if self.error and isinstance(self.value, int):
            raise Unsure
        return operator.index(self.value)

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **options: Any) -> Any:
        return elementwise(ufunc, *args) if method == "__call__" and not options else NotImplemented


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
    if not error and operation(Fraction(a.value), Fraction(b.value)) == value:
        return Rounded(value)
    return Rounded(value, error + ULP * abs(value) + TINY)


def _add(a: Rounded, b: Rounded) -> Rounded:
    return _result(operator.add, a, b, a.error + b.error)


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
        return _divide(Rounded(1), _power(a, -b))
    if type(b.value) is int and b.value == 2:
        return _multiply(a, a)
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


def _value_at(function: Callable[..., Any], values: Sequence[Any]) -> Any:
    value = function(*values)
    return math.nan if isinstance(value, complex) else rounded(value).value


def _moved(function: Callable[..., Any], values: list[Any], i: int, step: float) -> float:
    """The function with one argument moved, or NaN where it is not defined."""
    try:
        return _value_at(function, [*values[:i], values[i] + step, *values[i + 1 :]])  # type: ignore[no-any-return]
    except (ValueError, ZeroDivisionError):
        return math.nan


def through(function: Callable[..., Any], args: Sequence[Any], elementary: bool = True) -> Rounded:
    """Call a function of plain numbers, and see how far the errors of its arguments can move it."""
    numbers = [rounded(arg) for arg in args]
    values = [x.value for x in numbers]
    # An error below the spacing of floats would not move its argument at all.
    steps = [(i, max(x.error, ULP * abs(x.value))) for i, x in enumerate(numbers) if x.error]
    ends = [(_moved(function, values, i, e), _moved(function, values, i, -e)) for i, e in steps]
    if any((up != up) != (down != down) for up, down in ends):  # At the edge of its domain.
        raise Unsure
    value = _value_at(function, values)
    error = sum([max(abs(up - value), abs(down - value)) for up, down in ends])
    if type(value) is int:
        return Rounded(value, error)
    if math.isinf(value) and any(x.value in (0, 1, -1) and not x.error for x in numbers):
        return Rounded(math.nan)  # A pole, such as ln 0. Any other infinity is an overflow.
    error += (4 * ULP if elementary else 1e-12) * abs(value)
    if value or not any(x.value in (0, 1) and not x.error for x in numbers):
        error += TINY
    if not elementary:  # Its curvature shows the size of any terms that cancel inside it.
        for i, x in enumerate(values):
            if isinstance(x, float):
                up, down = (_moved(function, values, i, step * x) for step in (1e-7, -1e-7))
                error += max(0, abs(up + down - 2 * value))
    return Rounded(value, error)


def _comparison(relation: Callable[[Any, Any], Any]) -> Callable[[Rounded, Rounded], bool]:
    def compare(a: Rounded, b: Rounded) -> bool:
        if a.value != a.value or b.value != b.value:  # An `if` would hide it.
            raise FloatingPointError("a comparison with nan")
        if a is not b and (error := a.error + b.error) and abs(a.value - b.value) <= error:
            raise Unsure
        return bool(relation(a.value, b.value))

    return compare


# Each operator's name in Python, and in NumPy.
_OPERATIONS: dict[tuple[str, Any], Callable[..., Any]] = {
    ("add", np.add): _add,
    ("sub", np.subtract): lambda a, b: _add(a, -b),
    ("mul", np.multiply): _multiply,
    ("truediv", np.divide): _divide,
    ("pow", np.power): _power,
    ("floordiv", np.floor_divide): lambda a, b: through(operator.floordiv, (a, b)),
    ("mod", np.mod): lambda a, b: through(operator.mod, (a, b)),
    ("lt", np.less): _comparison(operator.lt),
    ("le", np.less_equal): _comparison(operator.le),
    ("gt", np.greater): _comparison(operator.gt),
    ("ge", np.greater_equal): _comparison(operator.ge),
    ("eq", np.equal): _comparison(operator.eq),
    ("ne", np.not_equal): _comparison(operator.ne),
}
_BY_UFUNC = {ufunc: operation for (_, ufunc), operation in _OPERATIONS.items()}


def elementwise(ufunc: Any, *args: Any) -> Any:
    """A function of NumPy or `scipy.special`, on numbers or on short arrays of them."""
    if any(isinstance(arg, np.ndarray | list | tuple) for arg in args):
        arrays = [np.asarray(arg, object) for arg in args]
        if max(array.size for array in arrays) > MAX_ARRAY:
            raise TypeError("too long an array to follow")
        return np.frompyfunc(lambda *each: elementwise(ufunc, *each), len(args), 1)(*arrays)
    if ufunc in _BY_UFUNC:
        return _BY_UFUNC[ufunc](*map(rounded, args))
    return through(ufunc, args, elementary=vars(np).get(ufunc.__name__) is ufunc)


def _define(name: str, ufunc: Any, operation: Callable[..., Any]) -> None:
    def forwards(self: Rounded, other: Any) -> Any:
        if type(other) is np.ndarray:
            return elementwise(ufunc, self, other)
        return operation(self, other if type(other) is Rounded else rounded(other))

    setattr(Rounded, f"__{name}__", forwards)
    setattr(Rounded, f"__r{name}__", lambda self, other: operation(rounded(other), self))


for (_name, _ufunc), _operation in _OPERATIONS.items():
    _define(_name, _ufunc, _operation)
