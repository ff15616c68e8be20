"""The explorer: a drawing function and its controls, as a picture, a file or a live widget."""

import asyncio
import base64
import html
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython.display import display

from ..market import MixedMarket
from .canvas import DPI, WIDTH, Canvas, Margins, styled
from .controls import Control, Seed, button
from .text import escape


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

    def __call__(self, **values: Any) -> "Explorer":
        """The same explorer, opening on other values, or showing the reader's own `market`."""
        if self.for_market and isinstance(values.get("market"), MixedMarket):
            return self.for_market(values.pop("market"))(**values)
        return replace(self, start={**self.start, **values})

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
        canvas = self.canvas()
        *_, last = self.frames(canvas, self.values(**changes))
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
        view = View(self)
        bundle = {
            **view.box._repr_mimebundle_(),
            "image/png": base64.b64encode(view.canvas.png()).decode(),
            "text/plain": view.caption,
        }
        display(bundle, metadata={"image/png": {"alt": self.alt}, "mnl_explorer": True}, raw=True)


class View:
    """One live copy of an explorer."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.error: Exception | None = None
        self.task: asyncio.Task[None] | None = None
        self._setting = False
        self.inputs = {name: control.widget() for name, control in explorer.controls.items()}
        for name, value in explorer.values().items():
            self.inputs[name].value = value
            self.inputs[name].observe(self._redraw, "value")

        width = f"{WIDTH * DPI:.0f}px"
        shape = {"width": "100%", "height": "auto", "margin": "0"}
        self.image = widgets.Image(format="jpeg", layout=shape)
        self.text = widgets.HTML()
        seeds = [self.inputs[n] for n, c in explorer.controls.items() if isinstance(c, Seed)]
        buttons = [button(name, self._setter(values)) for name, values in explorer.presets.items()]
        buttons += [*seeds, button("Reset", self._setter({}), icon="undo")]
        row = {"flex_flow": "row wrap", "align_items": "center"}
        top = widgets.HBox([w for w in self.inputs.values() if w not in seeds], layout=row)
        self.box = widgets.VBox(
            [top, widgets.HBox(buttons, layout=row), self.image, self.text],
            layout={"width": width, "max_width": "100%"},
        )
        self.box.add_class("mnl-explorer")
        # The opening picture is finished at once: it is the one that the notebook saves.
        self.canvas, caption = explorer.render()
        self._show(Frame(caption))

    def set(self, **changes: Any) -> None:
        """Go back to the opening values, apply the changes, and draw once."""
        self._setting = True
        try:
            for name, value in self.explorer.values(**changes).items():
                self.inputs[name].value = value
        finally:
            self._setting = False
        self._redraw()

    def _setter(self, values: Mapping[str, Any]) -> Callable[[], None]:
        return lambda: self.set(**values)

    def _redraw(self, _: Any = None) -> None:
        if self._setting:
            return
        if self.task:
            self.task.cancel()
        self.task, self.error = None, None
        values = {name: widget.value for name, widget in self.inputs.items()}
        frames = self.explorer.frames(self.canvas, values)
        if not self._step(frames):
            return
        try:
            self.task = asyncio.get_running_loop().create_task(self._go_on(frames))
        except RuntimeError:  # No event loop, so no one could interrupt: finish now.
            while self._step(frames):
                pass

    async def _go_on(self, frames: Iterator[Frame]) -> None:
        more = True
        while more:
            await asyncio.sleep(0.02)  # Lets the kernel hear of a new slider position.
            more = self._step(frames)

    def _step(self, frames: Iterator[Frame]) -> bool:
        """Show the next picture, and say whether more follow."""
        try:
            frame = next(frames)
            self._show(frame)
        except Exception as error:  # JupyterLab would hide it.
            self.error = error
            self._write(f"{type(error).__name__}: {error}", "color:#b00020;font-weight:bold")
            self.image.layout.visibility = "hidden"  # It belongs to other values.
            return False
        return frame.progress < 1

    def _show(self, frame: Frame) -> None:
        self.image.value = self.canvas.jpeg()
        self.image.layout.visibility = "visible"
        self._write(frame.caption, progress=frame.progress)

    def _write(self, caption: str, css: str = "", progress: float = 1.0) -> None:
        self.caption = caption
        bar = f"<progress value='{progress:.3f}'></progress> " if progress < 1 else ""
        self.text.value = (
            # The Image widget has no alt text, so screen readers get it here.
            f"<div role='img' aria-label='{html.escape(self.explorer.alt)}'></div>"
            f"<div role='status' style='min-height:2.8em;line-height:1.4;font-size:1.1em;{css}'>"
            f"{bar}{escape(caption)}</div>"
        )
