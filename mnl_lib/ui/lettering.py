"""Set each piece of text once, and stamp it after that. Text is half the cost of a picture."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties
from PIL import Image


@lru_cache(maxsize=2048)
def _stamp(
    text: str, font: FontProperties, angle: float, colour: tuple[float, ...], dpi: float
) -> tuple[np.ndarray, int, int]:
    """The text as pixels, bottom row first, and their corner's place relative to its origin."""
    size, turn = font.get_size_in_points() * dpi / 72, math.radians(angle)
    length = RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, False)[0]
    x, y = (int(length * abs(part) + 2 * size) for part in (math.cos(turn), math.sin(turn)))
    sheet = RendererAgg(2 * x, 2 * y, dpi)
    pen = sheet.new_gc()
    pen.set_foreground(colour, isRGBA=True)
    sheet.draw_text(pen, x, y, text, font, angle)
    image = Image.frombuffer("RGBA", (2 * x, 2 * y), sheet.buffer_rgba())
    box = image.getbbox() or (0, 0, 1, 1)
    return np.array(image.crop(box))[::-1].copy(), box[0] - x, y - box[3]


class _Stamper(RendererAgg):
    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, *_: Any, **__: Any
    ) -> None:
        pixels, right, up = _stamp(s, prop.copy(), angle, tuple(gc.get_rgb()), self.dpi)
        pen = self.new_gc()  # The stamp already carries the text's transparency.
        pen.set_clip_rectangle(gc.get_clip_rectangle())
        self.draw_image(pen, round(x) + right, round(self.height - y) + up, pixels)


class StampingCanvas(FigureCanvasAgg):
    """An Agg canvas of fixed size that stamps plain text."""

    def __init__(self, figure: Any) -> None:
        super().__init__(figure)
        self.renderer = _Stamper(*self.get_width_height(), figure.dpi)

    def get_renderer(self) -> RendererAgg:
        return self.renderer
