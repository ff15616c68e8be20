"""`mnl lab`, as a careless student meets it on a small laptop."""

import re
import time
import urllib.error
import urllib.request

import nbformat
import pytest
from browsing import (
    CHROMIUM,
    CURRENT,
    EXPLORER_CELLS,
    FIREFOX,
    LAB_OPTIONS,
    LAPTOP,
    explorer,
    notebook_url,
    open_firefox,
    open_page,
    run_all,
    server,
)  # fmt: skip
from playwright.sync_api import expect

from mnl_lib.app.notebooks import WIDGET_VIEW

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, or its path in CHROMIUM"),
    pytest.mark.xdist_group("lab"),
]
expect.set_options(timeout=120_000)

# Each cell's kind, and whether it is folded away.
CELLS = f"{CURRENT}.content.widgets.map(c => [c.model.type, !!c.headingCollapsed])"
# Notes each key that reaches Jupyter, and each arrow that is left free to scroll the page.
SPY = """() => { window.keys = []; addEventListener('keydown', e => keys.push(e), true);
  window.escaped = []; document.body.addEventListener('keydown', e => escaped.push(e.key)); }"""
LEAKED = (
    "[...escaped, ...keys.filter(e => /Arrow/.test(e.key) && !e.defaultPrevented).map(e => e.key)]"
)
SHARP = "i => i.naturalWidth >= 1.99 * i.width"
BENCH = [
    """
import gc, os, signal, time, ipywidgets
from mnl_lib.ui import Explorer, Frame, Seed, Slider, view
steps = []
view.QUICK = view.STUCK = 1e9  # However busy this machine is.
def stop_at_the_worst_moment():
    # When the page's request has arrived, but has not yet reached its view.
    if get_ipython().kernel.get_parent()["msg_type"] == "comm_msg":
        get_ipython().events.unregister("pre_execute", stop_at_the_worst_moment)
        os.kill(os.getpid(), signal.SIGINT)
def draw(ax, x, long, seed):
    for step in range(1, 10**long + 1):
        time.sleep(0.05)
        steps.append((x, long, seed, step))
        ax.plot([0, 1 / (1 - x)])
        yield Frame(f"<i>${x}$</i>, sample {seed}, step {step}.", step / 10**long)
sliders = {"x": Slider.linear("x", 0, 1, 0.1, 0.5), "long": Slider("long", [0, 9], 0)}
bench = Explorer(draw, sliders | {"seed": Seed()}, "A line.", {"Low": {"x": 0.1}}, (1,), 2)
def alive():
    kinds = ipywidgets.Widget, type(bench.canvas())
    gc.collect()
    return [sum(issubclass(type(x), k) for x in gc.get_objects()) for k in kinds]
""",
    "bench",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The server's address, and the reader's folder."""
    scratch = tmp_path_factory.mktemp("lab")
    with server(scratch, "lab", scratch / "my course", *LAB_OPTIONS) as url:
        yield url, scratch / "my course"


@pytest.fixture
def visit(lab):
    """Open a notebook, on a dense screen."""
    with open_page(viewport=LAPTOP, device_scale_factor=2) as page:
        yield lambda name: (page.goto(notebook_url(lab[0], name)), page)[1]
        page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
        assert not page.outside


def in_kernel(page, expression):
    """The value of a Python expression, as text."""
    return page.evaluate(
        f"""async x => (await {CURRENT}.sessionContext.session.kernel.requestExecute(
          {{code: '', silent: true, user_expressions: {{x}}}}).done
        ).content.user_expressions.x.data['text/plain']""",
        expression,
    )


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def open_bench(lab, visit, name):
    cells = [nbformat.v4.new_code_cell(source) for source in BENCH]
    cells[1].metadata.tags = ["explorer"]
    metadata = nbformat.read(lab[1] / "00_start_here.ipynb", as_version=4).metadata
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), lab[1] / name)
    run_all(page := visit(name))
    return page, explorer(page, 0)


def test_she_plays_slides_saves_and_reopens(lab, visit):
    url, folder = lab
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(url.split("/lab")[0] + "/api/contents")
    run_all(page := visit("00_start_here.ipynb"))

    game = explorer(page, 0)
    ticked = game.locator("[aria-pressed=true]")
    game.get_by_role("button", name="Open for day 2").click()
    expect(game).to_contain_text("2 of 12 days played")
    game.get_by_role("button", name="Bun").click()
    expect(game.get_by_role("button", name="Only 3 fit")).to_be_disabled()
    game.get_by_role("button", name="Best sellers").click()
    expect(ticked).to_have_text(["Brownie", "Scone", "Bun"])
    game.get_by_role("button", name="Reset").click()
    expect(ticked).to_have_text(["Gateau", "Tart", "Eclair"])

    watch = explorer(page, 1)
    watch.get_by_role("slider", name="customers T").press("End")  # A billion customers.
    expect(watch.locator("progress")).to_be_visible()
    watch.get_by_role("button", name="Reset").click()
    expect(watch).to_contain_text("After 200,000 customers")
    expect(watch.locator("progress")).to_have_count(0)

    page.evaluate(f"{CURRENT}.context.save()")
    assert WIDGET_VIEW not in (folder / "00_start_here.ipynb").read_text(encoding="utf-8")
    page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
    visit("00_start_here.ipynb")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
    expect(explorer(page, 1).locator(".jp-RenderedImage img")).to_be_visible()


def test_one_slip_does_not_stop_run_all(lab, visit):
    path = lab[1] / "05_concentration.ipynb"
    notebook = nbformat.read(path, as_version=4)
    slip = next(cell for cell in notebook.cells if "poisson_exponent.check" in cell.source)
    slip.source = slip.source.replace("...", "2*ln(2) - 1")
    nbformat.write(notebook, path)
    run_all(page := visit(path.name))
    in_kernel(page, "0")  # It waits its turn behind the cells.
    cells = page.evaluate(f"{CURRENT}.context.model.toJSON().cells")
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    errors = [out["ename"] for cell in code for out in cell["outputs"] if "ename" in out]
    assert errors == ["NameError"]


def test_arrow_keys_step_the_slider_after_a_preset_or_a_click(visit):
    run_all(page := visit("04_epochs.ipynb"))
    cell = explorer(page, 0)
    handle, caption = cell.get_by_role("slider").first, cell.get_by_role("status")
    cells = page.evaluate(CELLS)
    page.evaluate(SPY)
    for target in (cell.get_by_role("button", name="First customer"), cell.locator(".noUi-base")):
        target.first.click()
        expect(handle).to_be_focused()
        place = int(handle.get_attribute("aria-valuenow"))
        for key in ("ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight", "m", "x"):
            page.keyboard.press(key)
        expect(handle).to_have_attribute("aria-valuenow", str(max(place, 1) + 1))
        expect(caption).to_contain_text(f"ustomer {handle.get_attribute('aria-valuetext')} ")
        expect(cell).to_have_class(re.compile("jp-mod-active"))
        assert page.evaluate(LEAKED) == [] and page.evaluate(CELLS) == cells


def test_a_resting_slider_has_its_neighbours_drawn_and_starts_no_long_run(lab, visit):
    page, cell = open_bench(lab, visit, "ahead.ipynb")
    cell.get_by_role("slider", name="x", exact=True).press("ArrowLeft")
    until(lambda: in_kernel(page, "(0.3, 0, 0, 1) in steps") == "True")
    cell.get_by_role("slider", name="long").focus()
    until(lambda: in_kernel(page, "(0.4, 9, 0, 1) in steps") == "True")
    page.wait_for_function(SHARP, arg=cell.locator("img").element_handle())
    expect(cell).to_contain_text("$0.4$</i>, sample 0, step 1.")
    assert in_kernel(page, "max(step for *_, step in steps)") == "1"


def test_typing_sharpness_stop_and_rerun(lab, visit):
    page, cell = open_bench(lab, visit, "b.ipynb")
    before = in_kernel(page, "alive()")
    readout, long = cell.locator(".widget-readout").first, cell.get_by_role("slider", name="long")

    for typed, shown in [("1", "1"), ("0.37", "0.4"), ("0.41", "0.4"), ("abc", "0.4")]:
        readout.click()
        page.keyboard.type(f"{typed}\n")
        expect(readout).to_have_value(shown)
        expect(cell).to_contain_text("ZeroDivisionError" if typed == "1" else "<i>$0.4$</i>")
    cell.get_by_role("button", name="New sample").click()
    cell.get_by_role("button", name="Low", exact=True).click()
    expect(cell).to_contain_text("$0.1$</i>, sample 1")
    page.wait_for_function(SHARP, arg=cell.locator("img").element_handle())

    def has_stopped():
        """The pause lets a run that goes on show itself. No delay can fail one that ended."""
        count = in_kernel(page, "len(steps)")
        page.wait_for_timeout(700)
        return in_kernel(page, "len(steps)") == count

    def step():
        return int(re.search(r"step (\d+)", cell.inner_text())[1])

    def start_long_run():
        long.press("End")
        until(lambda: step() > 1)
        expect(cell.locator("progress")).to_be_visible()

    start_long_run()
    page.locator("jp-button[data-command='notebook:interrupt-kernel']").click()
    expect(cell).to_contain_text("Stopped.")
    assert has_stopped()
    last = step()
    cell.get_by_role("button", name="Go on").click()
    until(lambda: step() > last)
    expect(cell.get_by_role("button", name="Stop", exact=True)).to_be_visible()
    assert in_kernel(page, "steps.count((0.1, 9, 1, 2))") == "1", "it began again"
    in_kernel(page, "get_ipython().events.register('pre_execute', stop_at_the_worst_moment)")
    expect(cell).to_contain_text("Stopped.")
    cell.get_by_role("button", name="Go on").click()
    expect(long).to_be_focused()

    for _ in range(2):
        start_long_run()
        page.keyboard.press("Control+Enter")
        expect(long).to_have_attribute("aria-valuenow", "0")
        expect(cell).to_contain_text("$0.5$</i>, sample 0, step 1.")
    assert has_stopped()
    until(lambda: in_kernel(page, "alive()") == before)


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox on PATH, or its path in FIREFOX")
def test_a_chapter_in_firefox(lab, tmp_path):
    with open_firefox(tmp_path) as page:
        page.goto(notebook_url(lab[0], "04_epochs.ipynb"))
        run_all(page)
        cell = f"{EXPLORER_CELLS}[0]"
        page.evaluate(f"{CURRENT}.content.scrollToCell({cell}, 'center')")
        inside = f"{cell}.node.querySelector"
        page.wait_for_function(f"{inside}('.mnl-explorer img')?.naturalWidth")

        def click(element, outcome):
            """The page may shift between aiming and clicking, and then she clicks again."""
            page.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
            page.click(element)
            return page.evaluate(f"!!{inside}('{outcome}')")

        first = f"[...{inside}All('button')].find(b => b.textContent == 'First customer')"
        until(lambda: click(first, '[aria-valuetext="1"]:focus'))
        page.press("ArrowRight", "ArrowRight", "ArrowLeft")
        page.wait_for_function(f"{inside}('[role=status]').textContent.includes('ustomer 2 ')")
        until(lambda: click(f"{inside}('.widget-readout')", ".widget-readout:focus"))
        page.press(*"6.8", "Enter")
        page.wait_for_function(f"{inside}('[role=status]').textContent.includes('ustomer 7 ')")
        page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
