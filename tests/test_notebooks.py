"""The saved notebooks: their form, their links, and every exercise's solution and mistakes."""

import ast
import itertools
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pictures
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from mnl_lib.app import kernel, notebooks
from mnl_lib.app.figures import write_figures
from mnl_lib.ui import Exercise

ROOT = Path(__file__).parents[1]
RUN_ALL = "**To bring the pictures to life,** choose *Run → Run All Cells*."
FOLDED = r"<details><summary>The answer</summary>\n\n.+\n\n</details>"
RARE_WORDS = "dearest|dearer|takings|till|lest"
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
def test_the_conventions_that_the_book_and_the_lectures_rely_on(path):
    cells = nbformat.read(path, as_version=4).cells
    setup = next(i for i, cell in enumerate(cells) if tagged(cell, "setup"))
    assert tagged(cells[setup - 1], "notebook-only") and RUN_ALL in cells[setup - 1].source
    for cell in cells:
        if tagged(cell, "exercise") or tagged(cell, "scratch"):
            assert tagged(cell, "raises-exception"), cell.source
        if pictures.saved(cell.get("outputs", [])) and not tagged(cell, "explorer"):
            assert cell.metadata.get("alt"), cell.source
    turns = [cell for cell in cells if tagged(cell, "vote") or tagged(cell, "answer")]
    for vote, answer in itertools.zip_longest(turns[::2], turns[1::2]):
        assert tagged(vote, "vote") and answer and tagged(answer, "answer"), vote.source
        options = re.findall(r"(?m)^- \*\*([A-Z])\.\*\* ", vote.source)
        assert len(options) > 1 and "".join(options) == "ABCDEF"[: len(options)], vote.source
        assert re.fullmatch(FOLDED, answer.source.strip(), re.S), answer.source
        right = re.search(r"\*\*([A-Z])\*\*", answer.source)
        assert right and right[1] in options, answer.source


@each_notebook
def test_the_words_are_plain(path):
    cells = nbformat.read(path, as_version=4).cells
    shown = [out.get("data", {}) for cell in cells for out in cell.get("outputs", [])]
    texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
    texts += [data.get("text/plain", "") for data in shown]
    assert not re.findall(rf"(?i).{{0,30}}\b(?:{RARE_WORDS})\b.{{0,30}}", "\n".join(texts))


def test_nbval_is_strict_on_text_errors_and_pictures_even_where_errors_are_allowed(tmp_path):
    plot = "import matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.title('{}')\nplt.show()"
    sources = ["print(1)", "print(1)", "x = 1", plot.format(3), plot.format(3)]
    cells = [new_code_cell(text, metadata={"tags": ["raises-exception"]}) for text in sources]
    kernel.run(notebook := new_notebook(cells=cells), tmp_path / "stale.ipynb")
    cells = notebook.cells
    cells[1].source, cells[2].source, cells[4].source = "print(2)", "ln(2)", plot.format(8)
    nbformat.write(notebook, tmp_path / "stale.ipynb")
    settings = ["-c", ROOT / "pyproject.toml", "-p", "no:cacheprovider", "--rootdir", tmp_path]
    command = [sys.executable, "-m", "pytest", *settings, "-p", "pictures", "-v", "stale.ipynb"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    verdicts = re.findall(r"Cell \d (PASSED|FAILED)", said)
    assert verdicts == ["PASSED", "FAILED", "FAILED", "PASSED", "FAILED"], said


def test_the_figures_are_fresh(tmp_path):
    write_figures(tmp_path, "png")
    drawn, kept = (
        {path.name: path.read_bytes() for path in folder.glob("[0-9]*")}
        for folder in (tmp_path, ROOT / "figures")
    )
    stale = [name for name in drawn.keys() & kept if pictures.differ(drawn[name], kept[name])]
    assert not sorted([*stale, *drawn.keys() ^ kept.keys()]), "run `mnl figures`"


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
