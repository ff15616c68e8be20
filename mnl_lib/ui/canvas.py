"""A figure that is kept between frames, and repaints its axes only when they change."""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib import rc_context, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, FuncFormatter, LogFormatter, NullLocator, ScalarFormatter
from PIL import Image

from .lettering import StampingCanvas
from .style import RC, short

WIDTH, DPI = 10.0, 100
Margins = tuple[float, float, float, float, float]  # Inches: left, right, bottom, top, between.
_LABELS = {True: lambda x, _: short(x, 1e6), False: lambda x, _: short(x, 1e3)}
# JupyterLab runs widget callbacks beside cells, and matplotlib is not safe across threads.
_DRAWING = threading.RLock()
with matplotlib.style.context(["default", RC]):
    _STYLE = {key: rcParams[key] for key in rcParams if key not in ("backend", "interactive")}


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the course's style, whatever the reader's own is, and leave hers as it was."""
    with _DRAWING, rc_context():
        for key, value in _STYLE.items():
            rcParams._set(key, value)  # Documented for this: checking them again costs 5% a frame.
        yield


def _content(ax: Axes) -> list[Artist]:
    """What a drawing adds to the axes."""
    legend = ax.get_legend()
    added = {*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts, *ax.artists, legend}
    return [artist for artist in ax.get_children() if artist in added]


def _frame_of(ax: Axes) -> list[Any]:
    """Everything that decides how the empty axes look."""
    state: list[Any] = [ax.get_xlim(), ax.get_ylim(), ax.axison, ax.get_aspect()]
    for axis in (ax.xaxis, ax.yaxis):
        ticks = list(axis.get_majorticklocs())
        labels = axis.get_major_formatter().format_ticks(ticks)
        state += [axis.get_scale(), axis.get_label_text(), ticks, labels, axis.get_tick_params()]
    return state


class Canvas:
    """Panels side by side, with fixed margins, since automatic layout costs more than drawing."""

    @styled()
    def __init__(self, panels: Sequence[float], height: float, margins: Margins) -> None:
        left, right, bottom, top, between = margins
        self.figure = Figure((WIDTH, height), DPI, facecolor="white", layout="none")
        self.agg = StampingCanvas(self.figure)
        x, free = left, WIDTH - left - right - between * (len(panels) - 1)
        self.axes: list[Axes] = []
        for share in panels:
            width = free * share / sum(panels)
            box = (x / WIDTH, bottom / height, width / WIDTH, 1 - (bottom + top) / height)
            self.axes.append(self.figure.add_axes(box))
            x += width + between
        self._frames: list[Any] = []
        self._background: Any = None

    def clear(self) -> None:
        """Remove the last frame's content. `Axes.clear` would also rebuild every tick, slowly."""
        for ax in self.axes:
            for artist in _content(ax):
                artist.remove()
            ax.containers.clear()
            ax.set_title("")
            ax.set_prop_cycle(None)
            ax.relim()
            ax.set_autoscale_on(True)

    def finish(self) -> None:
        """Give default ticks the course's number format."""
        for axis in (axis for ax in self.axes for axis in (ax.xaxis, ax.yaxis)):
            if isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter):
                axis.set_major_formatter(FuncFormatter(_LABELS[axis.get_scale() == "linear"]))
                axis.set_minor_locator(NullLocator())
            if type(locator := axis.get_major_locator()) is AutoLocator:
                locator.set_params(nbins=5)

    @styled()
    def _paint(self) -> Image.Image:
        self.finish()
        content: list[Artist] = []
        for ax in self.axes:
            title = ax.set_title(ax.get_title("left"))
            content += [*sorted(_content(ax), key=Artist.get_zorder), title]
        frames = [_frame_of(ax) for ax in self.axes]
        if frames != self._frames:
            for artist in content:
                artist.set_visible(False)
            self.agg.draw()
            self._frames, self._background = frames, self.agg.copy_from_bbox(self.figure.bbox)
        else:
            self.agg.restore_region(self._background)
        for artist in content:
            artist.set_visible(True)
            self.figure.draw_artist(artist)
        size = self.agg.get_width_height()
        return Image.frombuffer("RGBA", size, self.agg.buffer_rgba()).convert("RGB")

    def png(self) -> bytes:
        """The picture, for keeping."""
        self._paint().save(out := io.BytesIO(), "png")
        return out.getvalue()

    def jpeg(self) -> bytes:
        """The picture, for a moving slider: it encodes five times faster, with no visible loss."""
        self._paint().save(out := io.BytesIO(), "jpeg", quality=97, subsampling=0)
        return out.getvalue()

    @styled()
    def enlarged(self, scale: float) -> bytes:
        """The picture as a JPEG with `scale` times the pixels each way, for a dense screen."""
        out, quality = io.BytesIO(), {"quality": 95, "subsampling": 0}
        try:
            FigureCanvasAgg(self.figure).print_figure(
                out, DPI * scale, format="jpeg", pil_kwargs=quality
            )
        finally:
            self.figure.set_canvas(self.agg)
        return out.getvalue()
