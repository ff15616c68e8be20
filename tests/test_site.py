"""`mnl site`: the book in Chromium, and what a build may do to its folder."""

import functools
import re
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect
from typesetting import maths_faults

import mnl_lib as mnl
from mnl_lib.app import notebooks
from mnl_lib.app.book import site
from mnl_lib.app.cli import main

expect.set_options(timeout=60_000)
in_one_worker = pytest.mark.xdist_group("book")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """The address of the book, served from this machine."""
    pytest.importorskip("myst_nb")
    folder = tmp_path_factory.mktemp("the book")
    site.build_site(folder)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def visit(page, address):
    page.goto(address)
    page.evaluate("window.MathJax?.startup.promise.then(() => 0)")
    return page.locator("article")


@in_one_worker
def test_every_page_is_whole(page, book):
    chapters = {path.stem: nbformat.read(path, 4).cells for path in notebooks.paths()}
    names, faults, links = ["index", *chapters, "notation"], [], set()
    page.on("response", lambda r: r.status < 400 or "favicon" in r.url or faults.append(r.url))
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    for name in names:
        article = visit(page, f"{book}/{name}.html")
        faults += [f"{name}: {fault}" for fault in maths_faults(page.locator("html"))]
        assert article.locator("mjx-container").count(), name
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        assert page.locator(".bd-sidebar-primary .toctree-l1").count() == len(names), name
        links |= set(article.locator("a").evaluate_all("links => links.map(a => a.href)"))

        cells = chapters.get(name, [])
        saved = [
            [output.metadata["image/png"]["alt"], output.data["text/plain"]]
            for cell in cells
            for output in cell.get("outputs", [])
            if "image/png" in output.get("data", {})
        ]
        shown = article.locator("figure img").evaluate_all(
            """images => images.filter(i => i.naturalWidth).map(
                 i => [i.alt, i.closest('figure').querySelector('figcaption').textContent])"""
        )
        assert shown == saved, name
        solutions = sum("solution" in cell.metadata.get("tags", []) for cell in cells)
        folded = "details:not(details details):not([open]) > summary:text-is('Solution')"
        assert article.locator(folded).count() == solutions, name

    for link in {link.partition("#")[0] for link in links if link.startswith(book)}:
        assert not unquote(urlsplit(link).path).endswith(".ipynb") and page.request.head(link).ok
    assert not faults, "\n".join(faults)
    assert not page.outside


@in_one_worker
def test_a_reader_unfolds_follows_and_searches(page, book):
    article = visit(page, f"{book}/00_start_here.html")
    solution = article.locator("details", has=page.locator("summary:text-is('Solution')")).first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()

    article.get_by_role("link", name="1 · The choice model").first.click()
    page.wait_for_url("**/01_choice_model.html")
    claim = article.locator("blockquote", has_text="M4. When one more item helps")
    expect(claim.locator("mjx-container").first).to_be_visible()

    page.goto(f"{book}/search.html?q=bakery")
    expect(page.locator("#search-results a", has_text="Start here").first).to_be_visible()
    assert not maths_faults(page.locator("html"))
    assert not page.outside


@in_one_worker
def test_hats_and_bars_are_drawn_above_their_letters(page, book):
    article = visit(page, f"{book}/notation.html")
    shapes = []
    for term in ("无偏估计量", "置信上界"):
        symbol = article.locator("tr", has_text=term).locator("[data-mml-node=mover]").first
        letter, accent = symbol.evaluate("g => [...g.children].map(c => c.getBoundingClientRect())")
        assert accent["width"] > letter["width"] / 3 and accent["height"] > 0
        assert accent["bottom"] <= letter["top"]
        shapes.append(accent["height"])
    hat, bar = shapes
    assert hat > 2 * bar


def test_the_check_on_formulas_can_fail(page):
    page.set_content(r"<p>\(\hat u\)</p><p>$x$</p><p>Fine</p><code>$ \n</code>")
    assert len(maths_faults(page.locator("body"))) == 2
    page.set_content(r"<p>\(\nonsense\) \(\frac{1}\) \(\hat u\)</p>")
    page.add_script_tag(path=Path(site.__file__).parent / "source/_static/mathjax/tex-svg-full.js")
    page.evaluate("MathJax.startup.promise.then(() => 0)")
    assert len(maths_faults(page.locator("body"))) == 2


def test_the_notation_page_names_real_code():
    text = (notebooks.FOLDER / "notation.md").read_text(encoding="utf-8")
    market = mnl.markets.shop()
    trace, result = mnl.record(market, mnl.UCB(), T=10), mnl.simulate(market, mnl.UCB(), T=10)
    owners = {"mnl": mnl, "market": market, "trace": trace, "result": result}
    names = re.findall(r"`(\w+)\.(\w+)", text)
    assert len(names) > 20
    assert [name for name in names if not hasattr(owners[name[0]], name[1])] == []


def test_a_warning_stops_the_build(tmp_path, monkeypatch, capsys):
    pytest.importorskip("myst_nb")
    cell = new_markdown_cell("# One\n\n[A dead link](99_nowhere.ipynb)")
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "01_one.ipynb")
    monkeypatch.setattr(notebooks, "FOLDER", tmp_path)
    assert main(["site", str(tmp_path / "book")]) == 2
    assert "99_nowhere" in capsys.readouterr().err
    assert not any((tmp_path / "book").iterdir())


def test_a_missing_extra_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "sphinx_book_theme", None)
    assert main(["site", str(tmp_path)]) == 2
    assert "pip install" in (message := capsys.readouterr().err) and '"myst-nb>=' in message


def test_an_unwritable_folder_gets_a_plain_message(tmp_path):
    pytest.importorskip("myst_nb")
    (tmp_path / "file").touch()
    with pytest.raises(ValueError, match="Name a folder that you can write to"):
        site.build_site(tmp_path / "file" / "book")
