"""The saved notebooks: their form, their links, and every exercise's solution and mistakes."""

import ast
import re

import nbformat
import pytest

from mnl_lib.app import notebooks
from mnl_lib.ui import Exercise

each_notebook = pytest.mark.parametrize("path", notebooks.paths(), ids=lambda path: path.stem)


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


@each_notebook
def test_saved_with_pictures_and_without_widgets(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert tagged(code[0], "setup")
    assert sum(tagged(cell, "explorer") for cell in code) >= 2
    for cell in code:
        assert cell.execution_count
        kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
        assert notebooks.WIDGET_VIEW not in kinds
        assert "image/png" in kinds or not tagged(cell, "explorer")
        assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in cell.outputs)


@each_notebook
def test_links_lead_somewhere_and_to_both_neighbours(path):
    text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    links = set(re.findall(r"\]\((\w+\.ipynb)", text))
    names = [p.name for p in notebooks.paths()]
    place = names.index(path.name)
    assert set(names[max(place - 1, 0) : place + 2]) - {path.name} <= links <= set(names)


@each_notebook
def test_exercises_accept_their_solutions_and_name_their_mistakes(path):
    """A solution may use the setup cell, earlier solutions and its own exercise's cell."""
    cells = nbformat.read(path, as_version=4).cells
    scope = {"__name__": "__main__"}
    exec(next(cell.source for cell in cells if tagged(cell, "setup")), scope)
    places = [i for i, cell in enumerate(cells) if tagged(cell, "exercise")]
    assert len(places) >= 3
    for i in places:
        *start, check = map(ast.unparse, ast.parse(cells[i].source).body)
        exercise = eval(check.split(".check(")[0], scope)
        assert isinstance(exercise, Exercise)
        exec("\n".join(start), scope)
        assert eval(check, scope).status == "Not attempted", check

        solution = cells[i + 1]
        assert tagged(solution, "solution") and "Hint 2" in solution.source, check
        exec(re.findall(r"```python\n(.*?)```", solution.source, re.S)[-1], scope)
        verdict = eval(check, scope)
        assert verdict.status == "Correct", (check, verdict)

        assert exercise.mistakes, check
        for wrong, advice in exercise.mistakes.items():
            verdict = exercise.check(wrong)
            assert (verdict.status, verdict.message) == ("Not yet", advice), check
        assert exercise.check("no idea").status == "Not yet", check
