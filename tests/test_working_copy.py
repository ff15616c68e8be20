"""`mnl lab`: the reader's copy, through her edits and the course's upgrades."""

import json
import re
import shutil
import subprocess
import urllib.request

import nbformat
import pytest
from browsing import LAB_OPTIONS, server
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from ports import busy_port

from mnl_lib.app import course, notebooks
from mnl_lib.app.working_copy import default_folder, update

NAMES = [path.name for path in notebooks.paths()]
A, B = "00_a.ipynb", "01_b.ipynb"


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def answer(path, text="my answer"):
    edit(path, lambda notebook: notebook.cells.append(new_markdown_cell(text)))


def run_and_save(notebook):
    notebook.metadata.language_info = {"name": "python", "version": "3.12.1"}
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3 (ipykernel)"}
    for cell in notebook.cells:
        cell.metadata |= {"editable": True, "slideshow": {"slide_type": ""}, "trusted": True}
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 99, [new_output("stream", text="ran")]
    notebook.cells.append(new_code_cell())


def texts(folder):
    """The last cell of each notebook."""
    return {p.name: nbformat.read(p, 4).cells[-1].source for p in folder.glob("*.ipynb")}


def git(folder, *words):
    command = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    subprocess.run([*command, *words], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A clone of a course of two notebooks. Calling this commits a new version of both."""
    monkeypatch.setattr(notebooks, "FOLDER", folder := tmp_path / "notebooks")
    folder.mkdir()
    git(tmp_path, "init")

    def commit(text):
        for name in A, B:
            nbformat.write(new_notebook(cells=[new_code_cell(text)]), folder / name)
        git(tmp_path, "add", "notebooks")
        git(tmp_path, "commit", "--message", text)

    commit("v1")
    return commit


def test_unedited_notebooks_are_renewed_and_edited_ones_get_a_neighbour(release, tmp_path, capsys):
    update(copy := tmp_path / "copy")
    edit(copy / A, run_and_save)
    answer(copy / B)
    update(copy)
    assert texts(copy) == {A: "", B: "my answer"}  # Nothing is new, so her outputs stay too.

    release("v2")
    update(copy)
    assert texts(copy) == {A: "v2", B: "my answer", "01_b.new.ipynb": "v2"}
    said = capsys.readouterr().out
    assert f"Renewed {A}" in said and f"Kept your {B}" in said and "as 01_b.new.ipynb" in said
    assert [path.name for path in notebooks.paths(copy)] == [A, B]

    answer(copy / "01_b.new.ipynb", "again")
    release("v3")
    update(copy)
    assert texts(copy) == {
        A: "v3", B: "my answer", "01_b.new.ipynb": "again", "01_b.new2.ipynb": "v3"
    }  # fmt: skip


@pytest.mark.parametrize(
    "change",
    [
        lambda path: edit(path, lambda n: n.metadata.update(authors=[{"name": "me"}])),
        lambda path: edit(path, lambda n: n.cells[0].metadata.update(tags=["slide"])),
        lambda path: edit(path, lambda n: n.update(cells=[new_markdown_cell("v1")])),
        lambda path: path.write_bytes(b"\xff not a notebook"),
    ],
)
def test_every_kind_of_edit_is_kept(release, tmp_path, change):
    update(copy := tmp_path / "copy")
    change(copy / A)
    hers = (copy / A).read_bytes()
    release("v2")
    update(copy)
    assert (copy / A).read_bytes() == hers


def test_the_first_release_s_copies_are_recognised(release, first_release, tmp_path):
    copy = shutil.copytree(first_release / "notebooks", tmp_path / "copy")
    edited, *others = olds = sorted(copy.iterdir())
    for path in olds:
        edit(path, run_and_save)
        shutil.copy(notebooks.FOLDER / A, notebooks.FOLDER / path.name)
    release("v2")
    answer(edited)
    update(copy)
    after = texts(copy)
    assert {after[path.name] for path in others} == {"v1"} and len(others) == 11
    assert (after[edited.name], after[f"{edited.stem}.new.ipynb"]) == ("my answer", "v1")


def test_answers_in_the_originals_reach_her_copy_once_and_no_fresh_copy(release, tmp_path):
    copy = tmp_path / "mnl-course"
    answer(notebooks.FOLDER / A)
    shutil.copy(notebooks.FOLDER / A, notebooks.FOLDER / "Untitled.ipynb")
    answer(notebooks.FOLDER / "Untitled.ipynb", "scratch")
    update(tmp_path / "fresh")
    assert texts(tmp_path / "fresh") == {A: "v1", B: "v1"}

    update(copy)
    hers = {A: "my answer", "Untitled.ipynb": "scratch"}
    assert texts(copy) == hers | {"00_a.new.ipynb": "v1", B: "v1"}
    answer(copy / A, "more")
    answer(copy / B, "here")
    answer(notebooks.FOLDER / B, "there")
    update(copy)
    (notebooks.FOLDER / "Untitled.ipynb").unlink()
    release("v2")  # She has restored the originals, and pulled.
    update(copy)
    hers |= {A: "more", B: "here", "01_b.carried.ipynb": "there"}
    assert texts(copy) == hers | {"00_a.new.ipynb": "v2", "01_b.new.ipynb": "v2"}


def test_answers_in_the_originals_are_published_only_if_she_asks(release, tmp_path, capsys):
    answer(notebooks.FOLDER / A)
    hers = (notebooks.FOLDER / A).read_bytes()
    assert texts(course.find()[0].parent) == {A: "v1", B: "v1"}
    assert f"uncommitted edits to {A}" in capsys.readouterr().out
    assert texts(course.find(notebooks.FOLDER)[0].parent)[A] == "my answer"

    for _ in range(2):  # She is told at each start, until she has done it.
        update(tmp_path / "mnl-course")
        assert "`git restore 'notebooks/*.ipynb'`" in capsys.readouterr().out
    assert (notebooks.FOLDER / A).read_bytes() == hers
    git(tmp_path, "restore", "notebooks/*.ipynb")
    update(tmp_path / "mnl-course")
    assert "`git" not in capsys.readouterr().out
    assert texts(tmp_path / "mnl-course")[A] == "my answer"


def test_inside_a_copy_no_second_one_is_made(release, tmp_path, monkeypatch):
    update(copy := tmp_path / "answers")
    (copy / "data").mkdir()
    usual = tmp_path / "mnl-course"
    for here, found in (copy, copy), (copy / "data", copy), (notebooks.FOLDER, usual):
        monkeypatch.chdir(here)
        assert default_folder() == found
    monkeypatch.chdir(tmp_path)
    assert default_folder() == usual


def test_a_spare_version_is_a_chapter_only_when_it_stands_alone(tmp_path):
    chapters = ["01_x", "01_x_more", "02_y-Copy1"]
    for stem in *chapters, "01_x (1)", "01_x copy", "01_x.new-Copy1", "01_x.carried", "Untitled":
        (tmp_path / f"{stem}.ipynb").touch()
    assert [path.stem for path in notebooks.paths(tmp_path)] == chapters


HER_CONFIG = """
def sign(model, **_):
    model["content"]["metadata"]["signed"] = True
c.ContentsManager.pre_save_hook = sign
c.ServerApp.root_dir = "/"
"""


def test_lab_takes_options_first_keeps_her_settings_and_steps_past_a_busy_port(tmp_path):
    (tmp_path / "JUPYTER_CONFIG_DIR").mkdir()
    (tmp_path / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.py").write_text(HER_CONFIG)
    (copy := tmp_path / "answers").mkdir()
    (copy / NAMES[1]).write_text("mine")
    bundle = {notebooks.WIDGET_VIEW: {"model_id": "1"}, "image/png": ""}
    marks = {"mnl_explorer": True}
    cell = new_code_cell(outputs=[new_output("display_data", bundle, metadata=marks)])
    model = json.dumps({"type": "notebook", "content": new_notebook(cells=[cell])}).encode()

    with busy_port(23_000) as port:
        options = [option for option in LAB_OPTIONS if not option.startswith("--port")]
        with server(tmp_path, "lab", *options, "--no-browser", "answers", "--port", port) as url:
            assert f":{port}/" not in url
            address = f"{url.split('/lab')[0]}/api/contents/a.ipynb?{url.partition('?')[2]}"
            urllib.request.urlopen(urllib.request.Request(address, model, method="PUT")).close()
            with urllib.request.urlopen(url) as page:
                disabled = re.search(r'"disabledExtensions": \[.*?\]', page.read().decode())[0]
            assert "announcements" in disabled

    saved = nbformat.read(copy / "a.ipynb", 4)
    assert saved.metadata.signed and list(saved.cells[0].outputs[0].data) == ["image/png"]
    log = (tmp_path / "server.log").read_text()
    assert f"Kept your {NAMES[1]}" in log
    assert "before_saving" not in log  # Jupyter warns of any hook in its settings: here, of hers.
    assert (copy / "notation.md").exists() and not (tmp_path / "mnl-course").exists()
