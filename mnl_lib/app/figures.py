"""Write the opening picture of every explorer in the course, and one animation."""

import io
import tempfile
from pathlib import Path

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageOps
from tqdm import tqdm

from ..chapters import ch02, explorers
from ..ui import Explorer, Slider, style
from . import files


def write_animation(explorer: Explorer, name: str, path: Path) -> None:
    """A GIF of one slider going from end to end and back, with the slider drawn above."""
    slider = explorer.controls[name]
    assert isinstance(slider, Slider)
    font, frames = ImageFont.truetype(findfont("DejaVu Sans"), 18), []
    values = slider.values[:: max(1, len(slider.values) // 25)]
    for place, value in enumerate(values):
        picture = Image.open(io.BytesIO(explorer.render(**{name: value})[0].png()))
        frame = ImageOps.expand(picture, (0, 44, 0, 0), "white")
        pen, x = ImageDraw.Draw(frame), 330 + 340 * place / (len(values) - 1)
        pen.text((310, 22), slider.label, style.BLACK, font, "rm")
        pen.line([330, 22, 670, 22], style.PALE, 6)
        pen.ellipse([x - 10, 12, x + 10, 32], style.BLUE)
        pen.text((690, 22), slider.show(value), style.BLACK, font, "lm")
        frames.append(frame)
    palette = frames[len(frames) // 2].quantize()
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest + rest[-2::-1], duration=160, loop=0)


def write_figures(folder: Path, suffix: str) -> None:
    files.check_writable(folder)
    with tempfile.TemporaryDirectory(prefix="mnl-figures-") as scratch:
        for name, explorer in tqdm(explorers().items(), unit=" figures", leave=False, disable=None):
            explorer.save(Path(scratch, f"{name}.{suffix}"))
        if suffix == "png":
            write_animation(ch02.score_lines, "beta", Path(scratch, "02_score_lines.gif"))
        drawn = {path.name: path for path in Path(scratch).iterdir()}
        # A record for each format, so that one does not remove another's files.
        done = files.deliver(drawn, folder, f"figures-{suffix}", whole=False)
    print(f"Drew {len(drawn)} figures for {folder}.")
    files.report_kept(done)
