"""The `mnl` command, and what it does to a reader's files."""

import socket

import nbformat
import pytest
from browsing import LAB_OPTIONS, server

from mnl_lib.app import figures, notebooks
from mnl_lib.app.cli import main
from mnl_lib.app.lab import copy_notebooks
from mnl_lib.chapters import ch00

NAMES = [path.name for path in notebooks.paths()]


def test_a_changed_file_is_never_overwritten(tmp_path):
    assert copy_notebooks(tmp_path) == (NAMES, [])
    edited, damaged, deleted = (tmp_path / name for name in NAMES[:3])
    notebook = nbformat.read(edited, as_version=4)
    notebook.cells[0].source += " My note."
    nbformat.write(notebook, edited)
    damaged.write_bytes(b"\xff not a notebook")
    deleted.unlink()
    before = edited.read_bytes(), damaged.read_bytes()

    assert copy_notebooks(tmp_path) == (NAMES[2:3], NAMES[:2])
    assert (edited.read_bytes(), damaged.read_bytes()) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == NAMES


def test_lab_says_what_it_kept_and_steps_past_a_busy_port(tmp_path):
    (tmp_path / NAMES[1]).write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        options = [option for option in LAB_OPTIONS if not option.startswith("--port")]
        with server(tmp_path, "lab", ".", *options, "--port", port) as url:
            assert f":{port}/" not in url
    assert f"Kept your {NAMES[1]}" in (tmp_path / "server.log").read_text()


@pytest.mark.parametrize("command", ["lab", "figures"])
def test_a_folder_that_cannot_be_written_gets_a_plain_message(command, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main([command, str(tmp_path / "file" / "inside")]) == 2
    assert "inside" in capsys.readouterr().err


@pytest.mark.parametrize(("suffix", "mark"), [("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")])
def test_figures_in_each_format(suffix, mark, tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "explorers", lambda: {"00_watch": ch00.watch})
    assert main(["figures", str(tmp_path), "--format", suffix]) == 0
    assert mark in (tmp_path / f"00_watch.{suffix}").read_bytes()[:300]


def test_the_figures_folder_has_each_explorer_and_no_other():
    saved = {path.stem for path in (notebooks.FOLDER.parent / "figures").glob("*.png")}
    assert saved == set(figures.explorers())


def test_saving_keeps_a_readers_own_widgets():
    ours = {"data": {notebooks.WIDGET_VIEW: {}, "image/png": ""}}
    theirs = {"data": {notebooks.WIDGET_VIEW: {}}}
    notebook = {"cells": [{"outputs": [ours, theirs]}], "metadata": {"widgets": {}}}
    notebooks.keep_pictures(notebook)
    assert list(ours["data"]) == ["image/png"]
    assert theirs["data"] and "widgets" in notebook["metadata"]
