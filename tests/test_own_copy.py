"""A book from the lecturer's own notebooks: whatever works in them works in it."""

import base64
import io
import json
import time

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient.output_widget import OutputWidget
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from mnl_lib.app import course, kernel, notebooks
from mnl_lib.app.book import cells
from mnl_lib.app.book.site import build_site
from mnl_lib.app.cli import main

MINE = """\
import os, pathlib
def draw(ax, k):
    with open("drawn.log", "a") as log:
        print(k, file=log)
    if k == 3 and os.path.exists("power cut"):
        os._exit(1)
    ax.plot([0, k * SLOPE])
    return f"<b>$k$</b> is {k * SLOPE}"
SLOPE = """
EXPLORER = """\
from mnl_lib.ui import Explorer, Slider
import mine
Explorer(lambda ax, k: mine.draw(ax, k), {"k": Slider("<k>", [1, 2, 3], 1)}, '"', panels=[1])"""


def png(colour):
    Image.new("RGB", (2, 2), colour).save(out := io.BytesIO(), "png")
    return out.getvalue()


def save(path, *content):
    content = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in content]
    nbformat.write(new_notebook(cells=content), path)


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_the_folder_that_is_used_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert [path.name for path in course.find()] == [path.name for path in notebooks.paths()]
    assert "the course's own" in capsys.readouterr().out
    for name in ("01_a", "01_a-Copy1", "01_a.new", "Untitled"):
        save(tmp_path / f"{name}.ipynb")
    assert course.find() == [tmp_path / "01_a.ipynb"]
    assert str(tmp_path) in (said := capsys.readouterr().out) and "01_a-Copy1.ipynb" in said
    assert course.find(notebooks.FOLDER) == notebooks.paths()


@pytest.mark.parametrize(
    "text",
    [
        "![a](attachment:image.png)",
        "![a [1]](attachment:Screen%20Shot%20(2).png)",
        "![a](<attachment:Screen Shot (2).png>)",
        "![](<my plots/é.png> 'title')",
        '![a](./my%20plots/%C3%A9.png "title")',
        "<img width=20 src='my plots/é.png'>",
        "![a][b]\n\n[b]: my%20plots/é.png",
    ],
)
def test_each_way_to_show_a_picture_holds_the_picture(tmp_path, text):
    (tmp_path / "my plots").mkdir()
    (tmp_path / "my plots" / "é.png").write_bytes(png("red"))
    data = base64.b64encode(png("red")).decode()
    pasted = {name: {"image/png": data} for name in ("image.png", "Screen Shot (2).png")}
    cell = new_markdown_cell(f"{text}\n\n```\n{text}\n```", attachments=pasted)
    save(tmp_path / "01_a.ipynb", cell)
    (shown,) = cells.render(course.read(tmp_path / "01_a.ipynb").cells, tmp_path, files := {})
    assert files[shown.img["src"]] == png("red") and shown.img["src"].endswith(".png")
    assert shown.pre.text.strip() == text


def test_her_notebook_becomes_the_book_and_stays_fresh(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    book, path, log = tmp_path / "site", tmp_path / "01_mine.ipynb", tmp_path / "drawn.log"
    (tmp_path / "mine.py").write_text(f"{MINE}1")
    (tmp_path / "beside.png").write_bytes(png("blue"))
    (tmp_path / "notes.txt").write_text("notes")
    code = [
        new_code_cell("print(6 * 7)", outputs=[new_output("stream", text="an old answer")]),
        new_code_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2])"),
        new_code_cell("from mnl_lib import claims\nclaims.state('M1')"),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
        new_code_cell(EXPLORER),
    ]
    text = "# Mine\n### Deep\n![](beside.png) [notes](notes.txt)\n\\begin{align}a&=b\\end{align}"
    save(path, text, *code)
    before = path.read_bytes()

    def build():
        capsys.readouterr()
        assert main(["site"]) == 0
        page = read(book / "01_mine.html")
        table = json.loads(page.find(class_="explorer")["data-frames"])
        return page, capsys.readouterr().out, table["frames"]

    (tmp_path / "power cut").touch()
    assert main(["site"]) == 2 and not (book / "index.html").exists()
    (tmp_path / "power cut").unlink()
    page, said, frames = build()
    assert log.read_text().split() == ["1", "3", "1", "3", "2"] and "Running" not in said
    assert path.read_bytes() == before
    assert [pre.text for pre in page.select(".printed")] == [
        "42",
        "ZeroDivisionError: division by zero",
    ]
    assert "Figure size" not in page.text and page.find("blockquote", id="M1")
    beside, plot, _ = (book / image["src"] for image in page.select("main img"))
    assert beside.read_bytes() == png("blue") and Image.open(plot).width > 400
    assert (book / page.find("a", string="notes")["href"]).read_text() == "notes"
    assert page.select_one(".formula .math").text == r"\[\begin{align}a&=b\end{align}\]"
    assert (
        page.figcaption.text == "<b>$k$</b> is 1" and page.select_one(".slider span").text == "<k>"
    )

    save(path, f"{text}\n\nA new sentence.", *code)
    page, said, again = build()
    assert "A new sentence." in page.text and again == frames
    assert "Running" not in said and "Drawing" not in said

    save(path, text, new_code_cell("more = 1"), *code)
    page, said, again = build()
    assert "Running" in said and "Drawing" not in said

    (tmp_path / "mine.py").write_text(f"{MINE}10")
    page, said, changed = build()
    assert page.figcaption.text.endswith("is 10")
    assert not any((book / "frames" / file).exists() for _, file, _ in frames)
    assert len({file for _, file, _ in changed}) == 3


def test_a_change_to_the_library_is_a_change_to_every_run(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "LIBRARY", tmp_path)
    (tmp_path / "ui").mkdir()
    keys = set()
    for colour in ("red", "blue"):
        (tmp_path / "ui" / "style.py").write_text(colour)
        keys.add(course._library.__wrapped__())
    assert len(keys) == 2


def test_a_failing_cell_is_named_and_no_book_is_written(tmp_path):
    save(tmp_path / "01_a.ipynb", new_code_cell("x = 1"), new_code_cell("y = nothing\nz = 2"))
    with pytest.raises(ValueError, match=r"01_a.ipynb stops .* `y = nothing`: NameError"):
        build_site(tmp_path / "book", tmp_path)
    assert not any((tmp_path / "book").iterdir())


def test_a_kernel_that_does_not_start_is_tried_again(tmp_path, monkeypatch):
    starts = []

    def execute(*_, **__):
        starts.append(1)
        raise RuntimeError("Kernel died before replying to kernel_info")

    monkeypatch.setattr("nbclient.NotebookClient.execute", execute)
    with pytest.raises(ValueError, match="cannot start a kernel for 01_a.ipynb"):
        kernel.run(new_notebook(), tmp_path / "01_a.ipynb")
    assert len(starts) == 3


def test_what_a_kernel_logs_as_it_ends_stays_out_of_her_terminal(tmp_path, capfd):
    code = "import atexit, os; atexit.register(os.write, 2, b'Traceback'); f = open('a', 'w')"
    both = [new_code_cell(code), new_code_cell("f.write('never closed'); print('ran')")]
    kernel.run(run := new_notebook(cells=both), tmp_path / "01_a.ipynb")
    assert run.cells[1].outputs[0].text == "ran\n"
    assert (tmp_path / "a").read_text() == "never closed"
    assert capfd.readouterr().err == ""


def test_a_reply_that_comes_while_a_widget_is_answered_is_not_missed(tmp_path, monkeypatch):
    send = OutputWidget.send
    monkeypatch.setattr(OutputWidget, "send", lambda *a, **k: (time.sleep(0.3), send(*a, **k)))
    monkeypatch.setitem(kernel.CONFIG["NotebookClient"], "timeout", 120)  # Fail, and do not hang.
    code = "import ipywidgets, time\nipywidgets.interact(lambda k=1: print(k))\ntime.sleep(0.1)"
    kernel.run(run := new_notebook(cells=[new_code_cell(code)]), tmp_path / "01_a.ipynb")
    assert notebooks.has_widgets(run)


def test_bad_folders_get_plain_messages(tmp_path):
    (tmp_path / "01_a.ipynb").write_text("{")
    with pytest.raises(ValueError, match="cannot read .*01_a.ipynb"):
        build_site(tmp_path / "book", tmp_path)
    with pytest.raises(ValueError, match="Name a folder that you can write to"):
        build_site(tmp_path / "01_a.ipynb" / "book")
