"""The explorer: a drawing function and its controls, as a picture, a file or a live widget."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..market import MixedMarket
from .canvas import Canvas, Margins, styled
from .controls import Control


class Frame(NamedTuple):
    """What a long drawing yields after each picture."""

    caption: str
    progress: float = 1.0


@dataclass(frozen=True, repr=False)
class Explorer:
    """`draw(*axes, **values)` paints from its arguments alone, and returns a caption.

    For long work it is a generator: it paints the whole picture, yields a `Frame`, and goes on.
    The axes are emptied before each picture, but keep their scales, ticks and labels, so a drawing
    that ever sets one of those must always set it.
    """

    draw: Callable[..., str | Iterator[Frame]]
    controls: Mapping[str, Control]
    alt: str
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    panels: Sequence[float] = (1, 1)  # Relative widths.
    height: float = 3.7
    margins: Margins = (1.1, 0.4, 0.65, 0.35, 1.15)
    start: Mapping[str, Any] = field(default_factory=dict)
    cited: Sequence[Mapping[str, Any]] = ()  # Settings that the text names, besides the presets.
    for_market: Callable[[Any], "Explorer"] | None = None  # The same picture of another market.

    def __post_init__(self) -> None:
        for preset in (self.start, *self.presets.values(), *self.cited):
            self.values(**preset)

    def __repr__(self) -> str:
        return f"Explorer({', '.join(self.controls)})"

    def __call__(self, *unnamed: Any, **values: Any) -> "Explorer":
        """The same explorer, opening on other values, or showing the reader's own `market`."""
        if unnamed:
            names = dict.fromkeys(["market"] * bool(self.for_market) + [*self.controls])
            raise TypeError(f"give each value with its name: {', '.join(f'{n}=…' for n in names)}")
        market = values.get("market")
        if not isinstance(market, MixedMarket):
            if self.for_market and "market" in values.keys() - self.controls.keys():
                raise TypeError(f"market must be a Market, got a {type(market).__name__}")
            return replace(self, start={**self.start, **values})
        if not self.for_market:
            raise ValueError(
                "this explorer cannot show another market; its controls are"
                f" {', '.join(self.controls)}"
            )
        return self.for_market(values.pop("market"))(**values)

    def values(self, **changes: Any) -> dict[str, Any]:
        """The opening value of every control, with some changed."""
        values = {name: control.default for name, control in self.controls.items()}
        for name, value in {**self.start, **changes}.items():
            if name not in values:
                raise ValueError(f"no control is called {name!r}; there are {', '.join(values)}")
            values[name] = self.controls[name].accept(value)
        return values

    def canvas(self) -> Canvas:
        return Canvas(self.panels, self.height, self.margins)

    def frames(self, canvas: Canvas, values: Mapping[str, Any]) -> Generator[Frame, None, None]:
        """Paint each picture in turn. The last has progress 1."""
        pictures = None
        while True:
            with styled():
                canvas.clear()
                pictures = pictures or self.draw(*canvas.axes, **values)
                frame = Frame(pictures) if isinstance(pictures, str) else next(pictures)
                canvas.finish()
            yield frame
            if frame.progress >= 1:
                return

    def render(self, **changes: Any) -> tuple[Canvas, str]:
        """The finished picture, and its caption."""
        shown = self(**changes)
        canvas = shown.canvas()
        *_, last = shown.frames(canvas, shown.values())
        return canvas, last.caption

    def save(self, path: str | Path, **changes: Any) -> str:
        """Write the picture, in the format that the file's name says, and return its caption."""
        canvas, caption = self.render(**changes)
        if Path(path).suffix == ".png":
            Path(path).write_bytes(canvas.png())
        else:
            with styled():
                canvas.figure.savefig(path)
        return caption

    def _ipython_display_(self) -> None:
        from .view import View  # It needs this module, and only a notebook needs it.

        View(self).show()
