"""`mnl lab`, as a reader meets it."""

import urllib.error
import urllib.request

import pytest
from browsing import CURRENT, LAB_OPTIONS, explorer, run_all, server
from playwright.sync_api import expect

from mnl_lib.app.notebooks import WIDGET_VIEW

expect.set_options(timeout=60_000)


def test_a_reader_runs_slides_plays_saves_and_reopens(page, tmp_path):
    folder = tmp_path / "my course"
    with server(tmp_path, "lab", folder, *LAB_OPTIONS) as url:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(url.split("/lab")[0] + "/api/contents")
        page.goto(url)
        run_all(page)
        assert page.evaluate(f"{CURRENT}.context.path") == "00_start_here.ipynb"

        game = explorer(page, 0)
        game.get_by_role("button", name="Open for day 2").click()
        expect(game).to_contain_text("2 of 12 days played")
        game.get_by_role("button", name="Bun").click()
        expect(game.get_by_role("button", name="Only 3 fit")).to_be_disabled()

        watch = explorer(page, 1)
        picture, (n, _, T) = (
            watch.locator("img"),
            [watch.locator(".noUi-handle").nth(i) for i in range(3)],
        )
        expect(watch).to_contain_text("After 200,000 customers")
        before = picture.screenshot()
        n.press("Home")
        expect(watch).to_contain_text("1 of the best set's 1 and")
        assert picture.screenshot() != before

        T.press("End")  # A billion customers: the picture grows, and Reset abandons the run.
        expect(watch.locator("progress")).to_be_visible()
        watch.get_by_role("button", name="Reset").click()
        expect(watch).to_contain_text("After 200,000 customers")
        expect(watch.locator("progress")).to_have_count(0)

        page.evaluate(f"{CURRENT}.context.save()")
        assert WIDGET_VIEW not in (folder / "00_start_here.ipynb").read_text(encoding="utf-8")
        page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
        page.reload()
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
        expect(explorer(page, 1).locator(".jp-RenderedImage img")).to_be_visible()
