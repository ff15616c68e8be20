"""An explorer's controls. Each knows its default, the values that tests try, and its widget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from .style import TINT, short


def button(text: str, action: Callable[[], None], **options: Any) -> widgets.Button:
    made = widgets.Button(description=text, layout={"width": "auto"}, **options)
    made.on_click(lambda _: action())
    return made


class Row(widgets.HBox):
    """Several widgets that together hold one value."""

    value = traitlets.Any()

    def __init__(self, value: Any) -> None:
        super().__init__(layout={"flex_flow": "row wrap", "align_items": "center"})
        self.value = value


class Control:
    """One argument of a drawing."""

    def __init__(self, label: str, default: Any) -> None:
        self.label, self.default = label, default

    def ends(self) -> list[Any]:
        """The extreme values, which the tests sweep."""
        raise NotImplementedError

    def widget(self) -> Any:
        """A new widget, with a `value` trait."""
        raise NotImplementedError

    def accept(self, value: Any) -> Any:
        """The control's own form of `value`, or an error if it has no such position."""
        return value


class Slider(Control):
    """A slider over listed values, such as `range(1, 21)`."""

    def __init__(
        self, label: str, values: Iterable[Any], default: Any, show: Callable[[Any], str] = short
    ) -> None:
        self.values, self.show = list(values), show
        self.label = label
        self.default = self.accept(default)

    @classmethod
    def linear(cls, label: str, low: float, high: float, step: float, default: float) -> "Slider":
        return cls(label, np.arange(low, high + step / 2, step).round(10).tolist(), default)

    @classmethod
    def log(cls, label: str, low: float, high: float, default: float) -> "Slider":
        """Steps of 1, 2, 5, 10, … Whole values are ints."""
        values = [float(f"{digit}e{power}") for power in range(-12, 13) for digit in (1, 2, 5)]
        return cls(label, [int(v) if v >= 1 else v for v in values if low <= v <= high], default)

    def accept(self, value: Any) -> Any:
        if value not in self.values:
            near = ", ".join(map(str, sorted(self.values, key=lambda v: abs(v - value))[:2]))
            raise ValueError(
                f"the slider {self.label!r} has no position {value!r}; nearest: {near}"
            )
        return self.values[self.values.index(value)]

    def ends(self) -> list[Any]:
        return [self.values[0], self.values[-1]]

    def widget(self) -> Any:
        return widgets.SelectionSlider(
            options=[(self.show(value), value) for value in self.values],
            value=self.default,
            description=self.label,
            style={"description_width": "initial"},
            layout={"flex": "1 1 280px", "max_width": "480px"},
        )


class Choice(Control):
    """One of several options: a list of names, or a mapping from names to values."""

    def __init__(
        self, label: str, options: Sequence[str] | Mapping[str, Any], default: Any = None
    ) -> None:
        self.options = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
        self.label = label
        self.default = self.ends()[0] if default is None else self.accept(default)

    def accept(self, value: Any) -> Any:
        if value not in self.ends():
            raise ValueError(f"{self.label!r} must be one of {self.ends()}, got {value!r}")
        return value

    def ends(self) -> list[Any]:
        return list(self.options.values())

    def widget(self) -> Any:
        return widgets.Dropdown(
            options=list(self.options.items()),
            value=self.default,
            description=self.label,
            style={"description_width": "initial"},
            layout={"width": "max-content", "margin": "2px 16px 2px 2px"},
        )


class Toggle(Control):
    """On or off."""

    def ends(self) -> list[Any]:
        return [False, True]

    def widget(self) -> Any:
        layout = {"width": "max-content", "margin": "2px 16px 2px 2px"}
        return widgets.Checkbox(self.default, description=self.label, indent=False, layout=layout)


class Pick(Control):
    """Any subset of the names. The value is a sorted tuple of their numbers."""

    def __init__(self, label: str, names: Sequence[str], default: Iterable[int]) -> None:
        self.names, self.label = names, label
        self.default = self.accept(default)

    def accept(self, value: Any) -> Any:
        if not set(value) <= set(range(len(self.names))):
            raise ValueError(f"{self.label!r} takes numbers below {len(self.names)}, got {value}")
        return tuple(sorted(set(value)))

    def ends(self) -> list[Any]:
        return [(), (0,), (len(self.names) - 1,), tuple(range(len(self.names)))]

    def widget(self) -> Any:
        row = Row(self.default)

        def flip(i: int) -> Callable[[], None]:
            return lambda: setattr(row, "value", tuple(sorted(set(row.value) ^ {i})))

        def paint(_: Any = None) -> None:
            for i, made in enumerate(buttons):
                chosen = i in row.value
                made.icon = "check-square" if chosen else "square-o"
                made.style.button_color, made.style.text_color = (
                    (TINT, "black") if chosen else (None, None)
                )

        buttons = [button(name, flip(i)) for i, name in enumerate(self.names)]
        row.children = [widgets.Label(self.label), *buttons]
        row.layout.margin = "0 16px 0 0"
        row.observe(paint, "value")
        paint()
        return row


class Seed(Control):
    """The "New sample" button. The value is the seed, starting at 0."""

    def __init__(self) -> None:
        super().__init__("New sample", 0)

    def ends(self) -> list[Any]:
        return [0, 1]

    def widget(self) -> Any:
        row = Row(0)
        row.children = [
            button(self.label, lambda: setattr(row, "value", row.value + 1), icon="random")
        ]
        return row
