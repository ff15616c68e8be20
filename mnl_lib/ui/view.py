"""An explorer, live in a notebook. The page asks for each picture, and the kernel answers.

So a long run goes on only while a page is there to ask, and a fast hand builds up no queue.
"""

import asyncio
import base64
import signal
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython import get_ipython
from IPython.display import display

from .controls import Seed, Slider
from .explorer import Explorer, Frame

SHARPEST = 4  # Times the usual 1,000 pixels: enough to fill a 4K screen.


class Kernel:
    """What the views need to know of their kernel: which cell runs, and when Stop is pressed."""

    def __init__(self, shell: Any) -> None:
        self.views: dict[str | None, list[View]] = {}
        self.stops = 0
        # JupyterLab answers widgets beside cells, but matplotlib's settings are global.
        self.turn = threading.RLock()
        self.kernel = getattr(shell, "kernel", None)
        if self.kernel:
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)
            # Between cells the kernel ignores Stop. It puts its handler back after each of them.
            with suppress(RuntimeError):
                asyncio.get_running_loop().call_soon(signal.signal, signal.SIGINT, self._stop)

    def keep(self, view: "View") -> None:
        """Keep the view until its cell is run again."""
        request = self.kernel.get_parent() if self.kernel else {}
        if cell := request.get("metadata", {}).get("cellId"):
            self.views.setdefault(cell, []).append(view)

    def _before_cell(self, info: Any) -> None:
        self.turn.acquire()
        for view in self.views.pop(info.cell_id, []):
            view.close()

    def _after_cell(self, _: Any) -> None:
        with suppress(RuntimeError):  # The first view's cell began before we listened.
            self.turn.release()

    def _stop(self, *_: Any) -> None:
        self.stops += 1


@cache
def kernel() -> Kernel:
    return Kernel(get_ipython())


class View(anywidget.AnyWidget):
    """One live copy of an explorer."""

    _esm = Path(__file__).with_name("view.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
    plan = traitlets.Dict().tag(sync=True)
    opening = traitlets.Bytes().tag(sync=True)

    def __init__(self, explorer: Explorer) -> None:
        self.explorer, controls = explorer, explorer.controls
        # The opening picture is finished at once: it is the one that the notebook saves.
        self.canvas, caption = explorer.render()
        self.frame, self.frames = Frame(caption), iter(list[Frame]())
        self.drawn: dict[str, Any] | None = self._places()
        self.stops = 0
        seeds = {name for name, control in controls.items() if isinstance(control, Seed)}
        presets = []
        for name, named in explorer.presets.items():
            places = self._places(**named)
            places = {key: places[key] for key in places if key in named or key not in seeds}
            presets.append({"name": name, "places": places, "named": list(named)})
        plan = {
            "controls": [{"name": n, "label": c.label} | c.shape() for n, c in controls.items()],
            "places": self.drawn,
            "presets": presets,
            "caption": caption,
            "alt": explorer.alt,
            "size": self.canvas.agg.get_width_height(),
        }
        super().__init__(plan=plan, opening=self.canvas.png())
        self.on_msg(lambda _, request, __: self.send(*self.answer(request)))

    def _places(self, **changes: Any) -> dict[str, Any]:
        values = self.explorer.values(**changes)
        return {name: self.explorer.controls[name].place(values[name]) for name in values}

    def show(self) -> None:
        """Display the widget, with its picture for wherever widgets cannot run."""
        kernel().keep(self)
        bundle = self._repr_mimebundle_()[0]  # type: ignore[index]
        bundle["image/png"] = base64.b64encode(self.opening).decode()
        bundle["text/plain"] = self.frame.caption
        about = {"image/png": {"alt": self.explorer.alt}, "mnl_explorer": True}
        display(bundle, metadata=about, raw=True)

    def close(self) -> None:
        if self.comm:
            self.layout.close()
        super().close()
        self.canvas, self.frames = None, iter([])  # type: ignore[assignment]

    def answer(self, request: dict[str, Any]) -> tuple[dict[str, Any], list[bytes]]:
        """The next picture at `places`, or once it is finished, the same one at a `scale`."""
        reply: dict[str, Any] = {"page": request.get("page"), "places": dict(request["places"])}
        if not request.get("more"):
            self.stops = kernel().stops
        try:
            for name, text in request.get("typed", {}).items():
                slider = self.explorer.controls[name]
                assert isinstance(slider, Slider)
                reply["places"][name] = slider.typed(text, reply["places"][name])
            if self.stops != kernel().stops:
                return reply | {"stopped": True}, []
            with kernel().turn:
                picture = self._picture(reply["places"], min(request.get("scale", 1), SHARPEST))
        except KeyboardInterrupt:
            self.drawn = None
            return reply | {"stopped": True}, []
        except Exception as error:  # JupyterLab would hide it.
            self.drawn = None
            return reply | {"error": f"{type(error).__name__}: {error}"}, []
        return reply | {"caption": self.frame.caption, "progress": self.frame.progress}, [picture]

    def _picture(self, places: dict[str, Any], scale: float) -> bytes:
        controls = self.explorer.controls
        values = {name: controls[name].at(place) for name, place in places.items()}
        places = self._places(**values)  # With tuples, where the page has lists.
        if places != self.drawn:
            self.drawn, self.frames = places, self.explorer.frames(self.canvas, values)
        self.frame = next(self.frames, self.frame)
        return self.canvas.enlarged(scale) if scale > 1 else self.canvas.jpeg()
