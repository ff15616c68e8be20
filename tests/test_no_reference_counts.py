"""`hot` relies on numba's private `_nrt=False`. docs/simulation.md gives what it gains."""

import numba
import numpy as np
import pytest
from numba.extending import register_jitable

from mnl_lib._jit import compiled, hot


@register_jitable
def allocate():
    return len(np.zeros(3))


def test_hot_functions_and_their_helpers_still_run_without_numbas_runtime(monkeypatch, tmp_path):
    """Without it nothing can be allocated. If this fails, numba has changed or dropped `_nrt`."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def counting():
        return allocate()

    def not_counting():
        return allocate()

    assert compiled(counting)() == 3
    with pytest.raises(Exception, match="NRT required but not enabled|Only accept returning"):
        hot(not_counting)()
