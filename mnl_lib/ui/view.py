"""An explorer, live in a notebook. The page asks for each picture, and the kernel answers.

So a long run goes on only while a page is there to ask, and a fast hand builds up no queue.
"""

import asyncio
import base64
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython import get_ipython
from IPython.display import display

from .canvas import Canvas
from .controls import Seed, Slider
from .explorer import Explorer, Frame

SHARPEST = 4  # Times the usual 1,000 pixels: enough to fill a 4K screen.
QUICK = 0.15  # Seconds. After a slower drawing, none is made ahead: it could hold up a real one.
STUCK = 1.0  # Seconds. Stop breaks into a picture that has taken longer, and the run is lost.


def _address(picture: bytes, kind: str = "jpeg") -> str:
    """A data URL, which a page loads sooner than a blob."""
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


class Kernel:
    """What the views need to know of their kernel: which cell runs, and when Stop is pressed."""

    def __init__(self, shell: Any) -> None:
        self.views: dict[str | None, list[View]] = {}
        self.comms: set[str] = set()
        self.stops = 0
        self.deadlines: dict[int, float] = {}  # For the thread that is drawing.
        # JupyterLab answers widgets beside cells, but matplotlib's settings are global.
        self.turn = threading.RLock()
        self.kernel: Any = getattr(shell, "kernel", None)
        if self.kernel:
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)
            # Between cells the kernel ignores Stop. It puts its handler back after each of them.
            with suppress(RuntimeError):
                asyncio.get_running_loop().call_soon(signal.signal, signal.SIGINT, self._stop)
            usual = self.kernel.pre_handler_hook
            self.kernel.pre_handler_hook = partial(self._before_message, usual)

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Wait until no cell runs. Inside, Stop may raise KeyboardInterrupt."""
        with self.turn:
            self.deadlines[threading.get_ident()] = time.monotonic() + STUCK
            try:
                yield
            finally:
                self.deadlines.clear()

    def keep(self, view: "View") -> None:
        """Keep the view until its cell is run again."""
        self.comms.add(view.model_id)
        request = self.kernel.get_parent() if self.kernel else {}
        if cell := request.get("metadata", {}).get("cellId"):
            self.views.setdefault(cell, []).append(view)

    def _before_message(self, usual: Callable[[], None]) -> None:
        """Keep Stop from breaking into a view's message, which would leave its page unanswered."""
        ours = self.kernel.get_parent()["content"].get("comm_id") in self.comms
        usual()
        if ours:
            signal.signal(signal.SIGINT, self._stop)

    def _before_cell(self, info: Any) -> None:
        self.turn.acquire()
        for view in self.views.pop(info.cell_id, []):
            view.close()

    def _after_cell(self, _: Any) -> None:
        with suppress(RuntimeError):  # The first view's cell began before we listened.
            self.turn.release()

    def _stop(self, *_: Any) -> None:
        self.stops += 1
        if time.monotonic() > self.deadlines.get(threading.get_ident(), math.inf):
            raise KeyboardInterrupt


@cache
def kernel() -> Kernel:
    return Kernel(get_ipython())


class View(anywidget.AnyWidget):
    """One live copy of an explorer."""

    _esm = Path(__file__).with_name("view.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
    plan = traitlets.Dict().tag(sync=True)

    def __init__(self, explorer: Explorer) -> None:
        self.explorer, controls = explorer, explorer.controls
        # The opening picture is finished at once: it is the one that the notebook saves.
        self.canvas, caption = explorer.render()
        self.spare: Canvas | None = None  # To draw ahead on, so that a long run's picture stays.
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
            "picture": _address(self.canvas.png(), "png"),
            "alt": explorer.alt,
            "size": self.canvas.agg.get_width_height(),
        }
        super().__init__(plan=plan)
        self.on_msg(lambda _, request, __: self.send(self.answer(request)))

    def _places(self, **changes: Any) -> dict[str, Any]:
        values = self.explorer.values(**changes)
        return {name: self.explorer.controls[name].place(values[name]) for name in values}

    def show(self) -> None:
        """Display the widget, with its picture for wherever widgets cannot run."""
        kernel().keep(self)
        bundle = self._repr_mimebundle_()[0]  # type: ignore[index]
        bundle["image/png"] = self.plan["picture"].partition(",")[2]
        bundle["text/plain"] = self.frame.caption
        about = {"image/png": {"alt": self.explorer.alt}, "mnl_explorer": True}
        display(bundle, metadata=about, raw=True)

    def close(self) -> None:
        if self.comm:
            self.layout.close()
        super().close()
        self.canvas, self.spare, self.frames = None, None, iter([])  # type: ignore[assignment]

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """The next picture at `places`, at some `scale`; or only the first, if asked `ahead`."""
        reply: dict[str, Any] = {"page": request.get("page"), "places": dict(request["places"])}
        controls, scale = self.explorer.controls, min(request.get("scale", 1), SHARPEST)
        if not request.get("more"):
            self.stops = kernel().stops
        try:
            for name, text in request.get("typed", {}).items():
                slider = controls[name]
                assert isinstance(slider, Slider)
                reply["places"][name] = slider.typed(text, reply["places"][name])
            if self.stops != kernel().stops:
                return reply | {"stopped": True}
            values = {name: controls[name].at(place) for name, place in reply["places"].items()}
            with kernel().drawing():
                began = time.perf_counter()
                frame, canvas = self._ahead(values) if request.get("ahead") else self._next(values)
                picture = canvas.enlarged(scale) if scale > 1 else canvas.jpeg()
        except KeyboardInterrupt:
            return reply | {"stopped": True}
        except Exception as error:  # JupyterLab would hide it.
            return reply | {"error": f"{type(error).__name__}: {error}"}
        if scale == 1 and not request.get("more"):
            reply["quick"] = time.perf_counter() - began < QUICK
        return reply | frame._asdict() | {"picture": _address(picture)}

    def _ahead(self, values: dict[str, Any]) -> tuple[Frame, Canvas]:
        self.spare = self.spare or self.explorer.canvas()
        return next(self.explorer.frames(self.spare, values)), self.spare

    def _next(self, values: dict[str, Any]) -> tuple[Frame, Canvas]:
        places = self._places(**values)  # With tuples, where the page has lists.
        if places != self.drawn:
            self.frames = self.explorer.frames(self.canvas, values)
        self.drawn = None  # If it fails, it must start again.
        self.frame = next(self.frames, self.frame)
        self.drawn = places
        return self.frame, self.canvas
