"""What a reader's function and her class share: their errors, their prints and their travel."""

import io
import site
import sys
import sysconfig
import threading
import traceback
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TextIO

import cloudpickle

from ..policies import Policy

MAX_PRINTED = 2000  # Characters, from all the runs of one experiment.
_INSTALLED = [str(Path(__file__).parents[1]), sysconfig.get_path("stdlib")]
_INSTALLED += [*site.getsitepackages(), site.getusersitepackages()]


class PolicyError(ValueError):
    """A reader's policy failed, or gave something that is not an index or an offer."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of the library's own calls, which would bury the cause."""
        return [f"PolicyError: {self}"]


@lru_cache(maxsize=1024)
def is_hers(file: str) -> bool:
    """Is this source a notebook cell or a reader's own file, and no part of a library?"""
    return not (file.startswith("<frozen") or any(map(Path(file).is_relative_to, _INSTALLED)))


def her_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The lines of her own code that an error passed through."""
    return [frame for frame in traceback.extract_tb(error.__traceback__) if is_hers(frame.filename)]


def raised(call: str, error: Exception, hint: str = "") -> PolicyError:
    """Report an exception with the call that caused it and the reader's last few lines."""
    frames = her_frames(error)[-3:]
    lines = "".join(f"\n  in {f.name}, line {f.lineno}: {f.line}".rstrip(": ") for f in frames)
    what = f"{type(error).__name__}: {error}".rstrip(".: ")
    return PolicyError(f"{call} raised {what}.{hint}{lines}")


def name_of(code: Any) -> str:
    """The name of her function or class, with the settings that a `partial` gives it."""
    if not isinstance(code, partial):
        return getattr(code, "__name__", "my policy")
    settings = [f"{value!r:.20}" for value in code.args]
    for key, value in code.keywords.items():
        settings.append(value.name if isinstance(value, Policy) else f"{key}={value!r:.20}")
    return f"{name_of(code.func)} ({', '.join(settings)})" if settings else name_of(code.func)


class OwnPolicy(Policy):
    """A policy made of a reader's code. It is pickled by value, as no worker can import a cell."""

    assumes_small_u = False
    _name: str

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name})"

    def __getstate__(self) -> bytes:
        try:
            return cloudpickle.dumps(vars(self))
        except Exception as error:
            raise PolicyError(f"{self.name} cannot be sent to another process: {error}") from error

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(cloudpickle.loads(state))

    @property
    def name(self) -> str:
        return self._name


class Prints(io.TextIOBase):
    """Lets through the first of a policy's prints. Millions of them would freeze a notebook."""

    def __init__(self, room: int = MAX_PRINTED) -> None:
        self.room = room
        self.out: TextIO

    def __reduce__(self) -> tuple[Any, ...]:
        return Prints, (self.room,)

    def limited(self) -> AbstractContextManager[Any]:
        if threading.current_thread() is not threading.main_thread():
            return nullcontext()  # All threads share sys.stdout, so only one may replace it.
        self.out = sys.stdout
        return redirect_stdout(self)  # type: ignore[type-var]

    def write(self, text: str) -> int:
        if self.room > 0:
            self.out.write(text[: self.room])
            self.room -= len(text)
            if self.room <= 0:
                self.out.write("…\n(The policy's further prints are not shown.)\n")
        return len(text)
