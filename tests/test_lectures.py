"""`mnl present`: what goes on the screens, and both lectures in Chromium."""

import re
import socket
import sys
import urllib.request
from pathlib import Path
from queue import Queue
from types import SimpleNamespace
from urllib.parse import urlsplit

import nbformat
import pytest
from browsing import server
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect
from typesetting import maths_faults

from mnl_lib.app import notebooks
from mnl_lib.app.cli import main
from mnl_lib.app.lectures.screens import LECTURES, lecture
from mnl_lib.chapters import explorers

expect.set_options(timeout=60_000)

# Text is 30 px at scale 1 and may shrink to 21. An explorer's type is small to begin with.
SMALLEST = {"text": 0.7, "explorer": 0.95}
SHOWN = ".screen:not([inert])"
CUT_OFF = """screen => {
  const room = screen.getBoundingClientRect();
  return [...screen.querySelectorAll('p, li, pre, table, img, button, mjx-math, .widget-readout')]
    .filter(e => { const box = e.getBoundingClientRect();
      return box.width && (box.right > room.right + 3 || box.bottom > room.bottom + 3
        || box.left < room.left - 3); })
    .map(e => 'cut off: ' + e.outerHTML.slice(0, 60));
}"""


def test_tags_decide_what_is_on_each_screen(tmp_path, monkeypatch):
    def text(source, *tags):
        return new_markdown_cell(source, metadata={"tags": list(tags)})

    def code(source, *tags, prints=True):
        outputs = [new_output("stream", text="1")] * prints
        return new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)

    cells = [
        text("# 5 · Five", "slide"),
        code("import this", "setup", prints=False),
        text("## Aside"),
        text("Left out", "vote"),
        code("silent = 1", "slide", prints=False),
        text("See [four](04_epochs.ipynb), $[0,1](x)$", "step"),
        text("Which?", "vote", "step"),
        code("picture", "explorer", "slide"),
    ]
    for name in ("05_five", "09_in_no_lecture"):
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    monkeypatch.setattr(notebooks, "FOLDER", tmp_path)
    made = [(c.source, *c.metadata.roles, "opens" in c.metadata) for c in lecture(2).cells[1:]]
    assert made == [
        ("# 5 · Five", True),
        ("import this", "unseen", False),
        ("silent = 1", "unseen", False),
        ("Aside", "running-head", True),
        ("See four, $[0,1](x)$", False),
        ("Which?", "vote", "step", False),
        ("picture", "explorer", True),
    ]


@pytest.mark.parametrize("number", LECTURES)
def test_every_chapter_of_a_lecture_has_screens(number):
    chapters = [c.metadata.opens for c in lecture(number).cells[1:] if "opens" in c.metadata]
    assert {int(title.split()[0]) for title in chapters} == set(LECTURES[number][1])


@pytest.mark.parametrize("number", LECTURES)
def test_the_teaching_page_matches_the_lecture(number):
    page = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text("utf-8")
    text = page.split(f"## Lecture {number}")[1].split("\n## ")[0]
    screen, shown = 0, {}
    for cell in lecture(number).cells:
        screen += "opens" in cell.metadata
        if "explorer" in cell.metadata.roles:
            shown[screen] = explorers()[cell.source.removeprefix("ch").replace(".", "_")]

    plan = [list(map(int, row)) for row in re.findall(r"(?m)^\| (\d+)–(\d+) \| (\d+) ", text)]
    assert [s for first, last, _ in plan for s in range(first, last + 1)] == [*range(1, screen + 1)]
    assert sum(minutes for *_, minutes in plan) == 75
    advice = {int(s): row for s, row in re.findall(r"(?m)^\| (\d+) \| (.*)", text)}
    assert advice.keys() == shown.keys()
    for s, row in advice.items():
        assert set(re.findall(r"\*\*(.+?)\*\*", row)) <= shown[s].presets.keys()


def test_a_missing_extra_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "voila", None)
    assert main(["present", "1"]) == 2
    assert "pip install" in (message := capsys.readouterr().err) and '"voila>=' in message


def test_the_browser_is_opened_with_the_token(monkeypatch):
    pytest.importorskip("voila")

    from mnl_lib.app.lectures.server import LectureServer

    opened = Queue()
    monkeypatch.setattr("webbrowser.get", lambda _: SimpleNamespace(open_new_tab=opened.put))
    app = LectureServer()
    app.parse_command_line(["--port=9123"])
    app.identity_provider = SimpleNamespace(token="abc")
    app.launch_browser()
    assert opened.get(timeout=10) == "http://127.0.0.1:9123/?token=abc"


def wait_for_curtain(page):
    page.wait_for_selector("#curtain", state="detached", timeout=300_000)
    expect(page.locator("#stage")).to_be_visible()


def position(page):
    return page.evaluate("location.hash")


def go_to(page, selector):
    """Show the first screen that holds such an element, and return the screen's number."""
    screen = page.locator(".screen", has=page.locator(selector)).first
    number = screen.evaluate("s => [...document.querySelectorAll('.screen')].indexOf(s) + 1")
    page.evaluate(f"location.hash = '#{number}'")
    expect(page.locator("#number")).to_contain_text(f"{number} /")
    return number


def faults_on_the_way_to_the_end(page):
    faults, screen, footer = [], page.locator(SHOWN), page.locator("footer")
    layout = "s => JSON.stringify([...s.querySelectorAll('.cell')].map(c => c.getClientRects()[0]))"
    total = page.locator(".screen").count()
    for number in range(1, total + 1):
        assert page.inner_text("#number") == f"{number} / {total}"
        before = screen.evaluate(layout)
        for left in reversed(range(screen.locator(".step").count())):
            page.keyboard.press("Space")
            assert screen.locator(".step[inert]").count() == left
        found = maths_faults(screen) + maths_faults(footer) + screen.evaluate(CUT_OFF)
        if screen.evaluate(layout) != before:
            found.append("a step moved the layout")
        words, scale = " ".join(screen.inner_text().split()), screen.get_attribute("data-scale")
        pictures = screen.locator(".explorer").count()
        if float(scale) < SMALLEST["explorer" if pictures else "text"]:
            found.append(f"too full: shrunk to {scale}")
        if screen.locator(".mnl-explorer img").count() != pictures:
            found.append("an explorer is missing")
        if not words or "error when executing" in words or "model not found" in words:
            found.append("empty, or an error")
        name = f"screen {number} ({page.inner_text('#chapter')}: {words[:60]}…)"
        faults += [f"{name}: {fault}" for fault in found]
        page.keyboard.press("ArrowRight")
    assert screen.locator(".step[inert]").count() == 0
    return faults


def work_a_slider(page):
    number = go_to(page, ".noUi-handle")
    screen = page.locator(SHOWN)
    handle, picture = screen.locator(".noUi-handle").first, screen.locator("img").first
    track = screen.locator(".noUi-base").first.bounding_box()

    # However the screen is scaled, the handle follows the mouse.
    low, high, now = (float(handle.get_attribute(f"aria-value{x}")) for x in ("min", "max", "now"))
    target = round(low + (high - low) * (0.75 if now < (low + high) / 2 else 0.25))
    before = picture.get_attribute("src"), picture.screenshot()
    handle.hover()
    page.mouse.down()
    x = track["x"] + track["width"] * (target - low) / (high - low)
    page.mouse.move(x, track["y"], steps=3)
    page.mouse.up()
    assert abs(float(handle.get_attribute("aria-valuenow")) - target) <= (high - low) / 50
    expect(picture).not_to_have_attribute("src", before[0])
    assert picture.screenshot() != before[1]

    dragged = handle.get_attribute("aria-valuenow")
    handle.press("ArrowRight" if target < high else "ArrowLeft")
    expect(handle).not_to_have_attribute("aria-valuenow", dragged)
    assert position(page) == f"#{number}"

    moved = handle.get_attribute("aria-valuenow")
    page.keyboard.press("PageDown")
    assert position(page) != f"#{number}"
    page.keyboard.press("PageUp")
    assert (position(page), handle.get_attribute("aria-valuenow")) == (f"#{number}", moved)
    for key in ("PageDown", "Space"):
        screen.get_by_role("button", name="Reset").first.click()
        page.keyboard.press(key)
        assert position(page) != f"#{number}"
        page.keyboard.press("ArrowLeft")


def reload(page, log):
    number = go_to(page, ".step")
    page.keyboard.press("PageDown")
    page.reload(timeout=300_000)
    wait_for_curtain(page)
    assert position(page) == f"#{number}.1"
    assert page.locator(f"{SHOWN} .step:not([inert])").count() == 1
    assert "Kernel shutdown" in log.read_text(), "each reload would leave a kernel behind"


@pytest.mark.parametrize("number", LECTURES)
def test_a_lecturer_pages_to_the_end_and_moves_a_slider(number, page, tmp_path):
    pytest.importorskip("voila")
    beside = sorted(notebooks.FOLDER.iterdir())
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with server(tmp_path, "present", number, "--no-browser", "--port", port) as url:
            assert urlsplit(url).port != port
            with urllib.request.urlopen(url.partition("?")[0]) as without_token:
                assert "/login" in without_token.url

            page.goto(f"{url}#3", timeout=300_000)
            wait_for_curtain(page)
            assert page.inner_text("#number").startswith("3 /") and position(page) == "#3"
            page.keyboard.press("Home")
            assert page.locator(".jp-InputArea-editor").count() == 0
            faults = faults_on_the_way_to_the_end(page)
            end = position(page)
            page.keyboard.press("Home")
            page.keyboard.press("End")
            assert position(page) == end != "#1"

            go_to(page, ".vote")
            expect(page.locator(f"{SHOWN} .vote").first).to_have_css("border-top-style", "solid")
            page.set_viewport_size({"width": 1920, "height": 1080})
            page.wait_for_function("stage.getBoundingClientRect().width == 1920")
            work_a_slider(page)
            if number == 1:  # Once is enough: a reload draws every picture again.
                reload(page, tmp_path / "server.log")
    assert not page.outside
    assert sorted(notebooks.FOLDER.iterdir()) == beside
    assert not faults, "\n".join(faults)
