"""The lectures, live and in the book: what goes on the screens, and how they behave in Chromium."""

import base64
import io
import json
import os
import re
import shutil
import signal
import sys
import time
import urllib.request
from pathlib import Path
from queue import Queue
from types import SimpleNamespace
from urllib.parse import urlsplit

import nbformat
import pytest
from browsing import CHROMIUM, open_page, server
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect
from ports import busy_port
from typesetting import maths_faults

import mnl_lib as mnl
from mnl_lib.app import course, notebooks
from mnl_lib.app.book.site import build_site, static
from mnl_lib.app.cli import main
from mnl_lib.app.files import deliver
from mnl_lib.app.lectures import live
from mnl_lib.app.lectures.pages import add_lectures
from mnl_lib.app.lectures.present import lecture_of
from mnl_lib.app.lectures.screens import LECTURES, choose, is_shown, screens
from mnl_lib.chapters import ch00, explorers

PID = "import os\nprint('pid', os.getpid())"
TEACHING = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text("utf-8")
# Text is 30 px at scale 1 and may shrink to 21. An explorer's type is small to begin with.
SMALLEST = {"text": 0.7, "explorer": 0.95}
SHOWN = ".screen:not([inert])"
CUT_OFF = """screen => {
  const room = screen.getBoundingClientRect();
  return [...screen.querySelectorAll('p, li, pre, table, img, button, .math, input')]
    .filter(e => { const box = e.getBoundingClientRect();
      return box.width && (box.right > room.right + 3 || box.bottom > room.bottom + 3
        || box.left < room.left - 3); })
    .map(e => 'cut off: ' + e.outerHTML.slice(0, 60));
}"""

# All in one task of the browser's, so that nothing but the key can change the screen.
REVEAL_STEPS = f"""async screen => {{
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  const boxes = () => [...screen.querySelectorAll('.cell')].map(c => c.getClientRects()[0]);
  const before = JSON.stringify(boxes()), faults = [];
  for (let left = screen.querySelectorAll('.step').length - 1; left >= 0; left--) {{
    document.body.dispatchEvent(new KeyboardEvent('keydown', {{key: ' ', bubbles: true}}));
    if (screen.querySelectorAll('.step[inert]').length != left) faults.push('a step out of turn');
  }}
  if (JSON.stringify(boxes()) != before) faults.push('a step moved the layout');
  return [...faults, ...({CUT_OFF})(screen)];
}}"""
# A kernel's TCP ports are chosen before it starts, and another test could take one meanwhile.
PRESENT_OPTIONS = "--no-browser", "--KernelManager.transport=ipc"


def text(source, *tags, **more):
    return new_markdown_cell(source, metadata={"tags": list(tags)}, **more)


def code(source, *tags, prints=""):
    outputs = [new_output("stream", text=prints)] * bool(prints)
    return new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def saved_screens(lecture):
    return screens(lecture, [course.read(path).cells for path in lecture.paths], {})


def test_tags_decide_what_is_on_each_screen(tmp_path):
    path = write(
        tmp_path / "05_five.ipynb",
        text("# Five\n\n### Under the title", "slide"),
        code("import this", "setup", prints="Zen"),
        text("## Aside\n\n```\n## No heading\n```"),
        text("Left out", "vote"),
        text("Run All", "notebook-only", "slide"),
        code("silent = 1", "slide"),
        text("See [four](04_epochs.ipynb)", "step"),
        text("Which?", "vote", "step"),
        text("<details><summary>The answer</summary>\n\n**B**\n\n</details>", "answer", "step"),
        text("## Titled", "slide"),
        code("print('<b>')", "step", prints="<b>"),
    )
    cover, *made = saved_screens(choose([path, tmp_path / "09_in_no_lecture.ipynb"], 2))
    assert [[(c["class"], *c.text.split()) for c in screen.cells] for screen in made] == [
        [("cell", "Five", "Under", "the", "title")],
        [
            ("running-head", "Aside"),
            ("cell", "See", "four"),
            ("cell vote step", "Which?"),
            ("cell answer step", "B"),
        ],
        [("cell", "Titled"), ("cell step", "<b>")],
    ]
    assert not any(cell.select("a, details") for screen in made for cell in screen.cells)
    assert [(a["href"], a.text) for a in cover.cells[0].select("a")] == [("#2", "Five 2")]


def test_only_code_that_can_matter_to_a_screen_is_run(tmp_path):
    def run():
        made = live.notebook(choose([write(tmp_path / notebooks.paths()[6].name, *cells)], 2))
        return [cell.source for cell in made.cells[1:] if cell.cell_type == "code"]

    cells = course.read(notebooks.paths()[6]).cells
    ours = [cell for cell in cells if cell.cell_type == "code"]
    least = [c.source for c in ours if is_shown(c) or "setup" in course.tags(c)]
    cells += [text("A sentence of hers", "slide")]
    assert run() == least
    cells += [code("%time np.random.seed(1)"), code("seller.offer()", "slide"), code("never()")]
    assert run() == [cell.source for cell in [*ours, *cells[-3:-1]]]


@pytest.mark.parametrize(
    "words, said",
    [
        ("", "name a lecture"),
        ("--chapters 4-2", "got '4-2'"),
        ("--chapters one", "got 'one'"),
        ("--chapters ,", "got ','"),
        ("--chapters 1 77", "no chapter 77"),
        ("--chapters 1,9", "no cell is tagged slide in 09_bare.ipynb"),
        ("2", "no chapter of lecture 2"),
        ("1 --from nowhere", "holds no chapter"),
        ("1", "cannot read"),
    ],
)
def test_what_cannot_be_shown_is_refused(words, said, tmp_path, monkeypatch, capsys):
    pytest.importorskip("voila")
    write(tmp_path / "01_one.ipynb", text("# One", "slide"))
    write(tmp_path / "09_bare.ipynb", text("# Nine"))
    (tmp_path / "02_damaged.ipynb").write_text("{")
    monkeypatch.chdir(tmp_path)
    assert main(["present", *words.split()]) == 2
    assert said in capsys.readouterr().err


def test_chosen_chapters_keep_their_order():
    lecture = lecture_of(None, ["6,0-1", "4", "0"], notebooks.FOLDER)
    assert [path.name[:2] for path in lecture.paths] == ["06", "00", "01", "04"]
    assert lecture.subject == "Chapters 6, 0, 1 and 4"


@pytest.mark.parametrize("number", LECTURES)
def test_the_teaching_page_matches_the_lecture(number):
    part = TEACHING.split(f"## Lecture {number}")[1].split("\n## ")[0]
    lecture = choose(notebooks.paths(), number)
    made = saved_screens(lecture)
    assert {int(screen.chapter.split()[0]) for screen in made[1:]} == set(LECTURES[number][1])

    plan = [list(map(int, row)) for row in re.findall(r"(?m)^\| (\d+)–(\d+) \| (\d+) ", part)]
    assert [s for a, b, _ in plan for s in range(a - 1, b)] == [*range(len(made))]
    assert sum(minutes for *_, minutes in plan) == 75

    by_alt = {explorer.alt: explorer for explorer in explorers().values()}
    cells = [(n, cell) for n, screen in enumerate(made, 1) for cell in screen.cells]
    shown = {n: by_alt[cell.img["alt"]] for n, cell in cells if cell.img}
    advice = {int(s): row for s, row in re.findall(r"(?m)^\| (\d+) \| (.*)", part)}
    assert advice.keys() == shown.keys()
    for s, row in advice.items():
        assert set(re.findall(r"\*\*(.+?)\*\*", row)) <= shown[s].presets.keys()
    content = [cell for path in lecture.paths for cell in course.read(path).cells]
    demos = [i for i, c in enumerate(content) if is_shown(c) and "explorer" in course.tags(c)]
    answers = (next(c.source for c in content[i:] if "answer" in course.tags(c)) for i in demos)
    right = [re.search(r"\*\*([A-Z])\.?\*\*", answer)[1] for answer in answers]
    assert [row.split(" | ")[1] for row in advice.values()] == right


def test_the_plans_for_other_slots_fill_them():
    plans = re.findall(r"(?m)^\| .* of (\d+) \| `(.*)` \| ([\d +]+) \|", TEACHING)
    assert {slot for slot, *_ in plans} == {"45", "90"}
    for slot, chapters, minutes in plans:
        times = list(map(int, minutes.split("+")))
        assert sum(times) == int(slot)
        assert len(times) == len(lecture_of(None, [chapters], notebooks.FOLDER).paths)


def test_the_lucky_sample_is_as_the_teaching_page_says():
    shop, days = mnl.markets.shop(), ch00.by_hand.presets["Most expensive every day"]
    said = " ".join(TEACHING.split())
    for seed, words in enumerate(["earn {:.0f} in twelve days", "the same windows earn {:.0f}."]):
        caption = ch00.by_hand.render(**days | {"seed": seed})[1]
        assert words.format(float(re.search(r"earned (\d+\.\d)", caption)[1])) in said
    assert f"own average is {600 * shop.revenue([0, 1, 2]):.0f}" in said
    assert f"window's average of {600 * shop.revenue([1, 2, 3]):.0f}" in said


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
    assert opened.get(timeout=120) == "http://127.0.0.1:9123/?token=abc"


def wait_for_curtain(page):
    page.wait_for_selector("#stage[aria-busy=false]", timeout=300_000)
    page.wait_for_load_state()  # Her own pictures.
    for explorer in page.locator(".live-explorer").all():
        expect(explorer.locator("button", has_text="Reset")).to_be_attached()
    assert not page.locator("#curtain").count()
    expect(page.locator("#trouble")).to_have_text("")


def wait_for_screen(page, number):
    expect(page.locator("#number")).to_have_text(re.compile(f"^{number} /"))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def position(page):
    return page.evaluate("location.hash")


def go_to(page, selector):
    """Show the first screen that holds such an element, and return the screen's number."""
    screen = page.locator(".screen", has=page.locator(selector)).first
    number = screen.evaluate("s => [...document.querySelectorAll('.screen')].indexOf(s) + 1")
    page.keyboard.press("Escape")
    page.keyboard.type(f"{number}\n")
    wait_for_screen(page, number)
    return number


def faults_on_the_way_to_the_end(page):
    faults, screen = [], page.locator(SHOWN)
    total = page.locator(".screen").count()
    for number in range(1, total + 1):
        assert page.inner_text("#number") == f"{number} / {total}"
        found = screen.evaluate(REVEAL_STEPS) + maths_faults(screen)
        words, scale = " ".join(screen.inner_text().split()), screen.get_attribute("data-scale")
        pictures = screen.locator(".explorer, .live-explorer").count()
        if float(scale) < SMALLEST["explorer" if pictures else "text"]:
            found.append(f"too full: shrunk to {scale}")
        if screen.locator(":is(.explorer, .mnl-explorer) img").count() != pictures:
            found.append("an explorer is missing")
        if not screen.locator(".cell, .cover").count() or screen.locator(".error, details").count():
            found.append("empty, folded, or an error")
        name = f"screen {number} ({words[:60]}…)"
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
    caption = screen.locator(".mnl-explorer [role=status]")
    before = caption.text_content(), picture.screenshot()
    handle.hover()
    page.mouse.down()
    x = track["x"] + track["width"] * (target - low) / (high - low)
    page.mouse.move(x, track["y"], steps=3)
    page.mouse.up()
    assert abs(float(handle.get_attribute("aria-valuenow")) - target) <= (high - low) / 50
    expect(caption).not_to_have_text(before[0])
    wait_until(lambda: picture.screenshot() != before[1])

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


def step_after_a_click(page):
    """After a preset, or a click on the track, → works the slider and does not turn the screen."""
    number, screen = go_to(page, "button:text-is('First customer')"), page.locator(SHOWN)
    caption = screen.locator("figcaption, .mnl-explorer [role=status]")
    screen.get_by_role("button", name="First customer").click()
    expect(caption).to_contain_text("Customer 1 ")
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text(re.compile(r"Customer [2-9] "))
    for move in (
        screen.locator(".noUi-base, [type=range]").click,
        lambda: page.keyboard.press("ArrowUp"),
    ):
        before = caption.text_content()
        move()
        expect(caption).not_to_have_text(before)
    assert position(page) == f"#{number}"
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    assert position(page) == f"#{number + 1}"


def jump_about(page):
    page.keyboard.type("13")
    page.keyboard.press("Backspace")
    page.keyboard.type("0\n")
    assert position(page) == "#10"
    page.evaluate("location.href += '#4'")
    wait_for_screen(page, 4)
    page.get_by_role("link", name="Contents").click()
    link = page.locator(".cover li a").last
    title, _, number = link.text_content().rpartition(" ")
    link.click()
    expect(page.locator(f"{SHOWN} h1")).to_have_text(title)
    assert position(page) == f"#{number}"


def prints_a_page_a_screen(page):
    pages = re.findall(rb"/MediaBox \[0 0 (\d+) (\d+)\]", page.pdf(prefer_css_page_size=True))
    assert pages == [(b"960", b"540")] * page.locator(".screen").count()
    page.emulate_media(media="print")
    faded = "all => all.filter(e => getComputedStyle(e).opacity < 1).length"
    assert not page.locator(".screen, .step").evaluate_all(faded)
    assert not [f for screen in page.locator(".room").all() for f in screen.evaluate(CUT_OFF)]
    page.emulate_media(media="screen")


@pytest.mark.parametrize("number", LECTURES)
def test_a_lecturer_pages_to_the_end_and_moves_a_slider(number, page, tmp_path):
    pytest.importorskip("voila")
    beside = sorted(notebooks.FOLDER.iterdir())
    options = [*PRESENT_OPTIONS, "--from", notebooks.FOLDER]
    with (
        busy_port(21_000) as port,
        server(tmp_path, "present", number, *options, "--port", port) as url,
    ):
        assert urlsplit(url).port != port
        with urllib.request.urlopen(url.partition("?")[0]) as without_token:
            assert "/login" in without_token.url

        page.goto(f"{url}#3", timeout=300_000)
        wait_for_curtain(page)
        assert page.inner_text("#number").startswith("3 /") and position(page) == "#3"
        page.keyboard.press("Home")
        assert page.locator("pre.source").count() == 0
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
        jump_about(page)
        if number == 1:
            step_after_a_click(page)
    assert not page.outside
    assert sorted(notebooks.FOLDER.iterdir()) == beside
    assert not faults, "\n".join(faults)


@pytest.fixture
def her_copy(tmp_path):
    """Chapter 4 with only its first explorer, and a chapter of her own. Nothing has been run."""
    folder = tmp_path / "my course"
    folder.mkdir()
    cells = nbformat.read(notebooks.paths()[4], 4).cells
    cells = cells[: next(i for i, c in enumerate(cells) if "answer" in course.tags(c)) + 1]
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs = []
    shutil.copy(write(folder / "04_epochs.ipynb", *cells), folder / "04_epochs-Copy1.ipynb")
    Image.new("RGB", (30, 20), "red").save(folder / "my shop.png")
    Image.new("RGB", (40, 20), "blue").save(pasted := io.BytesIO(), "png")
    attachments = {"image.png": {"image/png": base64.b64encode(pasted.getvalue()).decode()}}
    (folder / "sales.txt").write_text("17")
    write(
        folder / "03_mine.ipynb",
        text("# Mine & <b>yours</b> $u_i$\n\n### Under the title", "slide"),
        text("![pasted](attachment:image.png)", "step", attachments=attachments),
        text("![file](my%20shop.png)\n\n\\begin{align}a&=b\\\\c&=d\\end{align}", "step"),
        code("import matplotlib.pyplot as plt\nshop = open('sales.txt').read()"),
        code("print('sold', shop, 'cakes ' * 20)\nplt.plot([1, 2]);", "slide"),
    )
    return folder


def shows_her_work(page):
    assert page.locator(".cover li").count() == 2
    widths = page.locator(".cell p img").evaluate_all("all => all.map(e => e.naturalWidth)")
    assert widths == [40, 30]
    assert page.locator("h3").text_content() == "Under the title"
    assert page.locator(".formula [data-mml-node=mtable]").count() == 1
    plot = page.locator(".cell", has_text="sold 17")
    assert plot.locator("img").evaluate("e => e.naturalWidth") > 400
    assert "Figure size" not in plot.text_content()
    assert not maths_faults(page.locator("#stage"))


def test_her_own_copy_live(page, her_copy):
    pytest.importorskip("voila")
    mine, log = nbformat.read(her_copy / "03_mine.ipynb", 4), her_copy / "server.log"
    # Chapter 4 has a `shop` too, which her widget must not see.
    shown = "from IPython.display import Image\nImage(url='my shop.png')"
    widget = "from ipywidgets import interact\ninteract(lambda k=1: print(shop, 'times', k));"
    write(her_copy / "03_mine.ipynb", *mine.cells, code(widget, "slide"), code(shown, "step"))
    with server(her_copy, "present", 1, *PRESENT_OPTIONS, "--port=22000") as url:
        page.goto(url, timeout=300_000)
        wait_for_curtain(page)
        assert f"Using the 2 notebooks in {her_copy}" in log.read_text()
        shows_her_work(page)
        assert page.locator(".rich > img").evaluate("e => e.naturalWidth") == 30
        number = go_to(page, ".widget-readout[contenteditable]")
        page.locator(f"{SHOWN} .noUi-handle").press("ArrowRight")
        expect(page.locator(SHOWN)).to_contain_text("17 times 2")
        assert page.request.get(url.partition("?")[0] + "favicon.ico", timeout=120_000).ok
        assert "favicon" not in log.read_text()

        # A reload keeps her place and shows her edits, and her slips.
        slips = code("hidden = 1 / 0"), code("typo", "slide"), code("def (", "step")
        write(her_copy / "03_mine.ipynb", *mine.cells, *slips, code(PID, "step"))
        page.reload(timeout=300_000)
        wait_for_curtain(page)
        assert position(page) == f"#{number}"
        wait_until(lambda: "Kernel shutdown" in log.read_text())  # Or each reload would leave one.
        said = page.locator(SHOWN).text_content()
        assert all(word in said for word in ("hidden = 1 / 0", "ZeroDivision", "'typo'", "Syntax"))
        assert page.locator(".cover .failed a").all_text_contents() == [str(number)]

        os.kill(int(re.search(r"pid (\d+)", said)[1]), signal.SIGTERM)
        expect(page.locator("#trouble")).to_contain_text("Python has stopped")
        page.reload(timeout=300_000)
        wait_for_curtain(page)
        (her_copy / "03_mine.ipynb").write_text("{")
        assert "03_mine.ipynb as a notebook" in page.request.get(url, timeout=120_000).text()
    expect(page.locator("#trouble")).to_contain_text("The server has stopped")


def test_a_kernel_that_does_not_start_shows_on_the_screen(page, her_copy, monkeypatch):
    pytest.importorskip("voila")
    (kernel := her_copy / "kernels" / "python3").mkdir(parents=True)
    spec = {"argv": [sys.executable, "-c", ""], "language": "python", "display_name": "Broken"}
    (kernel / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(her_copy))
    with server(her_copy, "present", 1, *PRESENT_OPTIONS, "--port=24000") as url:
        page.goto(url)
        expect(page.locator("#trouble")).to_contain_text("did not finish loading")
        expect(page.locator("#curtain")).to_contain_text("Kernel died")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_her_own_copy_in_the_book_from_disk(her_copy, tmp_path):
    build_site(book := tmp_path / "book", her_copy, least=True)
    assert not (book / "lecture_2.html").exists()
    with open_page(has_touch=True) as page:
        page.context.set_offline(True)
        page.goto((book / "index.html").as_uri())
        page.locator("main").get_by_role("link", name="Lecture 1").first.click()
        wait_for_curtain(page)
        shows_her_work(page)
        prints_a_page_a_screen(page)
        assert not faults_on_the_way_to_the_end(page)
        step_after_a_click(page)

        page.set_viewport_size({"width": 844, "height": 390})
        page.wait_for_function("Math.abs(stage.getBoundingClientRect().height - 390) < 1")
        page.keyboard.press("Home")
        touch = page.context.new_cdp_session(page)
        for type, xs in ("Start", [600]), ("Move", [450]), ("Move", [300]), ("End", []):
            points = [{"x": x, "y": 40} for x in xs]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{type}", "touchPoints": points})
        wait_for_screen(page, 2)


def test_the_warning_about_late_pictures_is_taken_back_when_they_come(page, tmp_path):
    path = write(tmp_path / "01_a.ipynb", text('<div class="live-explorer"></div>', "slide"))
    add_lectures([course.Chapter(path, course.read(path), "")], files := static())
    deliver(files, tmp_path)
    page.clock.install()
    page.goto((tmp_path / "lecture_1.html").as_uri())
    page.clock.fast_forward(61_000)
    expect(page.locator("#trouble")).to_contain_text("still loading")
    expect(page.locator("#curtain")).to_have_count(0)
    Image.new("RGB", (2, 2)).save(tmp_path / "late.png")
    arrive = "holder => holder.innerHTML = '<img src=late.png><button>Reset</button>'"
    page.locator(".live-explorer").evaluate(arrive)
    wait_for_curtain(page)
