"""An explorer's controls. Each knows its default, and the values that tests try.

The page (view.js) knows a value only by its place: a position on a slider, say.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from .. import _validate
from . import reading
from .style import short


class Control:
    """One argument of a drawing."""

    def __init__(self, label: str, default: Any) -> None:
        self.label = label
        self.default = self.accept(default)

    def accept(self, value: Any) -> Any:
        """The control's own form of `value`, or an error if it has no such position."""
        raise NotImplementedError

    def ends(self) -> list[Any]:
        """The extreme values, which the tests sweep."""
        raise NotImplementedError

    def shape(self) -> dict[str, Any]:
        """Which of the page's controls this is, and what that needs to know."""
        raise NotImplementedError

    def place(self, value: Any) -> Any:
        return value

    def at(self, place: Any) -> Any:
        return self.accept(place)


class _Listed(Control):
    values: list[Any]

    def place(self, value: Any) -> int:
        return self.values.index(value)

    def at(self, place: int) -> Any:
        return self.values[place]


class Slider(_Listed):
    """A slider over listed values, such as `range(1, 21)`. A `wide` one has a row to itself."""

    def __init__(
        self,
        label: str,
        values: Iterable[Any],
        default: Any,
        show: Callable[[Any], str] = short,
        wide: bool = False,
    ) -> None:
        self.values, self.show, self.wide = list(values), show, wide
        super().__init__(label, default)

    @classmethod
    def linear(cls, label: str, low: float, high: float, step: float, default: float) -> "Slider":
        return cls(label, np.arange(low, high + step / 2, step).round(10).tolist(), default)

    @classmethod
    def log(cls, label: str, low: float, high: float, default: float) -> "Slider":
        """Steps of 1, 2, 5, 10, … Whole values are ints."""
        values = [float(f"{digit}e{power}") for power in range(-12, 13) for digit in (1, 2, 5)]
        return cls(label, [int(v) if v >= 1 else v for v in values if low <= v <= high], default)

    def _nearest(self, x: Any) -> list[Any]:
        if not all(isinstance(v, Real) for v in (x, *self.values)):
            return []
        x = min(x, max(self.values))  # All are equally far from infinity.
        return sorted(self.values, key=lambda v: abs(v - x))

    def accept(self, value: Any) -> Any:
        if value in self.values:
            return self.at(self.place(value))
        near = self._nearest(value)[:2] or self.ends()
        if isinstance(value, float) and round(value, 14) == near[0]:
            return near[0]  # Such as 0.1 + 0.2.
        raise ValueError(
            f"the slider {self.label!r} has no position {value!r};"
            f" nearest: {', '.join(map(str, near))}"
        )

    def typed(self, text: str, otherwise: int) -> int:
        """The place nearest to what was typed into the readout."""
        for place, value in enumerate(self.values):
            if f"{self.show(value)} ".casefold().startswith(f"{text.strip()} ".casefold()):
                return place
        near = self._nearest(reading.number(text))
        return self.place(near[0]) if near else otherwise

    def ends(self) -> list[Any]:
        return [self.values[0], self.values[-1]]

    def shape(self) -> dict[str, Any]:
        return {"kind": "slider", "names": list(map(self.show, self.values)), "wide": self.wide}


class Choice(_Listed):
    """One of several options: a list of names, or a mapping from names to values."""

    def __init__(
        self, label: str, options: Sequence[str] | Mapping[str, Any], default: Any = None
    ) -> None:
        self.options = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
        self.values = list(self.options.values())
        super().__init__(label, self.values[0] if default is None else default)

    def accept(self, value: Any) -> Any:
        if value in self.values:
            return value
        if isinstance(value, str) and value in self.options:
            return self.options[value]
        raise ValueError(f"{self.label!r} must be one of {list(self.options)}, got {value!r}")

    def ends(self) -> list[Any]:
        return list(self.values)

    def shape(self) -> dict[str, Any]:
        return {"kind": "choice", "names": list(self.options)}


class Toggle(Control):
    """On or off."""

    def accept(self, value: Any) -> bool:
        if value not in (False, True):
            raise ValueError(f"{self.label!r} must be True or False, got {value!r}")
        return bool(value)

    def ends(self) -> list[Any]:
        return [False, True]

    def shape(self) -> dict[str, Any]:
        return {"kind": "toggle"}


class Pick(Control):
    """Any subset of the names. The value is a sorted tuple of their numbers."""

    def __init__(self, label: str, names: Sequence[str], default: Iterable[int | str]) -> None:
        self.names = list(names)
        super().__init__(label, default)

    def accept(self, value: Any) -> Any:
        numbers = [self.names.index(v) if v in self.names else v for v in value]
        if not set(numbers) <= set(range(len(self.names))):
            raise ValueError(
                f"{self.label!r} takes numbers below {len(self.names)}, or the names"
                f" {', '.join(self.names)}; got {value!r}"
            )
        return tuple(sorted(set(map(int, numbers))))

    def ends(self) -> list[Any]:
        return [(), (0,), (len(self.names) - 1,), tuple(range(len(self.names)))]

    def shape(self) -> dict[str, Any]:
        return {"kind": "pick", "names": self.names}


class Diary(Control):
    """A game: tick up to K names, and play them for a day. The value is a tuple of those days."""

    def __init__(
        self, label: str, names: Sequence[str], K: int, days: int, default: Iterable[Any]
    ) -> None:
        self.window, self.K, self.days = Pick(label, names, ()), K, days
        super().__init__(label, default)

    def accept(self, value: Any) -> Any:
        played = tuple(map(self.window.accept, value))
        if len(played) > self.days or any(len(S) > self.K for S in played):
            raise ValueError(f"the diary holds {self.days} days, each with up to {self.K} items")
        return played

    def ends(self) -> list[Any]:
        items = tuple(range(len(self.window.names)))
        return [(), ((),), (items[: self.K],) * self.days, (items[-self.K :],) * self.days]

    def shape(self) -> dict[str, Any]:
        return self.window.shape() | {"kind": "diary", "K": self.K, "days": self.days}


class Seed(Control):
    """The "New sample" button. The value is the seed, starting at 0. Presets leave it alone."""

    def __init__(self) -> None:
        super().__init__("New sample", 0)

    def accept(self, value: Any) -> int:
        return _validate.whole("seed", value, 0)

    def ends(self) -> list[Any]:
        return [0, 1]

    def shape(self) -> dict[str, Any]:
        return {"kind": "seed"}
