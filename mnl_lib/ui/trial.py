"""Run a reader's code so that whatever it does, returning, raising or looping, is an outcome."""

import dis
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..engine.own_code import her_frames, is_hers

SECONDS = 2.0  # Of processor time, so that a busy machine fails no one.
LONGEST_STEP = 0.1  # No line is charged more: it may be importing or compiling, which ends.
_CHAPTERS = str(Path(__file__).parents[1] / "chapters")  # Their likely mistakes may loop too.


class Endless(BaseException):
    """The time is up. It is no Exception, so that `except Exception` lets it pass."""


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: BaseException | None = None

    @property
    def line(self) -> str:
        """The last line of her own code that the error passed through, as a sentence."""
        if not (self.error and (frames := her_frames(self.error))):
            return ""
        last = frames[-1]
        return f"Line {last.lineno}, in {last.name}" + (f": {last.line}" if last.line else ".")


@lru_cache
def _spins(code: CodeType) -> bool:
    """`while True: pass` is a jump to itself, which never begins a new line."""
    return any("JUMP" in op.opname and op.argval == op.offset for op in dis.get_instructions(code))


def _in_a_try(frame: Any) -> bool:
    while frame.f_code is not trial.__code__:
        handlers = dis.Bytecode(frame.f_code).exception_entries  # type: ignore[attr-defined]
        if any(entry.start <= frame.f_lasti < entry.end for entry in handlers):
            return True
        frame = frame.f_back
    return False


def trial(function: Callable[..., Any], *arguments: Any, seconds: float = SECONDS) -> Outcome:
    """Call `function`, and stop it if it runs for `seconds`.

    A trace function keeps the time, since signals reach neither Windows nor other threads.
    """
    spent, last, wall, handled = 0.0, time.thread_time(), time.monotonic(), sys.exception()

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal spent, last, wall
        if event in ("line", "opcode"):
            now, clock = time.thread_time(), time.monotonic()
            # Waiting is charged at a tenth, so that a loop which sleeps ends too.
            spent += min(max(now - last, (clock - wall) / 10), LONGEST_STEP)
            last, wall = now, clock
            # Python lets a trace function raise only once, so wait for a line outside any `try`.
            # Leaving from an `except` would tie its error to every later one in the notebook.
            safe = spent > seconds and sys.exception() is handled and not _in_a_try(frame)
            if safe or spent > 1.5 * seconds:
                raise Endless
        return on_line

    def on_call(frame: FrameType, *_: Any) -> Any:
        file = frame.f_code.co_filename
        if not (is_hers(file) or file.startswith(_CHAPTERS)):
            return None
        frame.f_trace_opcodes = _spins(frame.f_code)
        return on_line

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
