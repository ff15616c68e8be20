"""Run a chapter's cells as a reader would, with one change of her own."""

import matplotlib.pyplot as plt
import nbformat

from mnl_lib.app import notebooks


def run_cell(chapter, *marks, old="", new=""):
    """The names left by the setup cell, and then by the code cell that holds each mark."""
    (path,) = (path for path in notebooks.paths() if int(path.name[:2]) == chapter)
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    source = "\n".join([code[0], *(next(c for c in code if mark in c) for mark in marks)])
    assert old in source
    plt.close("all")
    exec(source.replace(old, new), scope := {"__name__": "__main__"})
    return scope
