"""Tell a stale picture from a fresh one. As a pytest plugin, it makes nbval compare pictures."""

import base64
import io

import numpy as np
import pytest
from PIL import Image, ImageSequence
from scipy import ndimage

SHADES = 48  # Of 255. Another processor may round an edge differently, or move it by a pixel.


def _frames(picture):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(picture)))
    return [np.asarray(frame.convert("RGB"), np.int16) for frame in frames]


def _has_more(a, b):
    """Whether some pixel of `a` is unlike everything within a pixel of it in `b`."""
    low, high = (f(b, (3, 3, 1)) for f in (ndimage.minimum_filter, ndimage.maximum_filter))
    return bool(((a < low - SHADES) | (a > high + SHADES)).any())


def differ(one, other):
    these, those = _frames(one), _frames(other)
    return [a.shape for a in these] != [b.shape for b in those] or any(
        not np.array_equal(a, b) and (_has_more(a, b) or _has_more(b, a))
        for a, b in zip(these, those, strict=True)
    )


def saved(outputs):
    bundles = [output.get("data", {}) for output in outputs]
    return [base64.b64decode(data["image/png"]) for data in bundles if "image/png" in data]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    if item.path.suffix == ".ipynb":
        old, new = saved(item.cell.outputs), saved(item.test_outputs or [])
        if len(old) != len(new) or any(map(differ, old, new)):
            pytest.fail(f"the saved picture is stale: run `mnl refresh {item.path.name}`")
