"""Run a reader's code so that whatever it does, returning, raising or looping, is an outcome."""

import linecache
import sys
import sysconfig
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

SECONDS = 2.0  # Of processor time, so that a busy machine fails no one.
LONGEST_STEP = 0.1  # No line is charged more: it may be importing or compiling, which ends.
_LIBRARY = Path(__file__).parents[1]
_PYTHON = map(sysconfig.get_path, ("stdlib", "purelib"))
_INSTALLED = (str(_LIBRARY), "<frozen", str(Path(np.__file__).parents[1]), *_PYTHON)
_CHAPTERS = str(_LIBRARY / "chapters")  # Their likely mistakes may loop too.


class Endless(BaseException):
    """The time is up. It is no Exception, so that `except Exception` lets it pass."""


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: BaseException | None = None

    @property
    def line(self) -> str:
        """The last line of her own code that the error passed through, as a sentence."""
        steps = traceback.walk_tb(self.error.__traceback__ if self.error else None)
        places = [(frame.f_code, line or 0) for frame, line in steps]
        hers = [place for place in places if not place[0].co_filename.startswith(_INSTALLED)]
        if not hers:
            return ""
        code, line = hers[-1]
        text = linecache.getline(code.co_filename, line).strip()
        return f"Line {line}, in {code.co_name}" + (f": {text}" if text else ".")


def trial(function: Callable[..., Any], *arguments: Any, seconds: float = SECONDS) -> Outcome:
    """Call `function`, and stop it if it runs for `seconds`.

    A trace function keeps the time, since signals reach neither Windows nor other threads.
    """
    spent, last, wall = 0.0, time.thread_time(), time.monotonic()

    def on_call(frame: FrameType, *_: Any) -> Any:
        file, place = frame.f_code.co_filename, -1

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal spent, last, wall, place
            if event == "line":
                now, clock = time.thread_time(), time.monotonic()
                # Waiting is charged at a tenth, so that a loop which sleeps ends too.
                spent += min(max(now - last, (clock - wall) / 10), LONGEST_STEP)
                last, wall, before, place = now, clock, place, frame.f_lasti
                # The head of a loop is the line to show, and is outside any `try` in its body.
                if spent > seconds and (place <= before or spent > 1.5 * seconds):
                    raise Endless
            return on_line

        return on_line if file.startswith(_CHAPTERS) or not file.startswith(_INSTALLED) else None

    debugger = sys.gettrace()
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        sys.settrace(on_call)
        try:
            return Outcome(function(*arguments))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Outcome(error=error)
        finally:
            sys.settrace(debugger)
