"""Readers keep their copies of the first release's notebooks and examples, so those must run."""

import pkgutil
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from test_docs import examples

from mnl_lib.app import kernel


@pytest.mark.parametrize("number", range(12))
def test_a_notebook_runs_and_accepts_its_own_solutions(number, first_release, tmp_path):
    (path,) = first_release.glob(f"notebooks/{number:02}_*.ipynb")
    notebook = nbformat.read(path, 4)
    checks = []
    for cell, after in zip(notebook.cells, notebook.cells[1:], strict=False):
        if "exercise" in cell.metadata.get("tags", []):
            solution = re.findall(r"```python\n(.*?)```", after.source, re.S)[-1]
            *start, check = cell.source.splitlines()
            verdict = f"assert (verdict := {check}\n).status == 'Correct', verdict"
            checks.append(new_code_cell("\n".join([*start, solution, verdict])))
    assert checks
    notebook.cells += checks
    kernel.run(notebook, tmp_path / path.name)


@pytest.mark.parametrize(
    "page", ["README", "docs/extending", "docs/ledger", "docs/library", "docs/teaching"]
)
def test_the_examples_of_a_page_run(page, first_release, tmp_path):
    blocks = examples((first_release / f"{page}.md").read_text("utf-8"))
    assert blocks
    kernel.run(new_notebook(cells=list(map(new_code_cell, blocks))), tmp_path / "examples.ipynb")


def test_every_name_that_the_text_mentions_exists(first_release):
    texts = [path.read_text("utf-8") for path in first_release.glob("**/*.md")]
    for path in first_release.glob("notebooks/*.ipynb"):
        texts += [cell.source for cell in nbformat.read(path, 4).cells]
    names = set(re.findall(r"\bmnl(?:_lib)?((?:\.\w+)+)", "\n".join(texts)))
    assert len(names) > 30
    for name in names:
        pkgutil.resolve_name(f"mnl_lib{name}")
