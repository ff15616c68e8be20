"""How the library's inner loops are compiled, and cached on disk."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

# numba checks only a function's own file for changes, and would keep running an old copy of a
# function that it calls. Naming each cache entry after all the compiled source prevents that.
_SOURCES = ["_jit.py", "_validate.py", "assortment.py", "epochs.py", "indices.py", "engine/*.py"]
_FILES = sorted(path for pattern in _SOURCES for path in Path(__file__).parent.glob(pattern))
_VERSION = zlib.crc32(b"".join(path.read_bytes() for path in _FILES))


def compiled(function: Callable[..., Any], signature: Any = None, **options: Any) -> Any:
    """Compile on first use; the result releases the interpreter lock, so threads scale."""
    function.__qualname__ = f"{function.__name__}_{_VERSION:x}"
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(signature, cache=True, **options)(function)
    except RuntimeError:  # No folder can hold a cache, as on a shared server: compile each time.
        return numba.njit(signature, **options)(function)


def hot(function: Callable[..., Any], signature: Any = None, **options: Any) -> Any:
    """Compile a function that allocates nothing, without counting references to its arrays."""
    return compiled(function, signature, _nrt=False, **options)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a short `hot` function into its callers."""
    return hot(function, forceinline=True)
