"""Every page of the book, in Chromium, from disk. The explorers are stills: see test_site_live."""

import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect
from typesetting import maths_faults

import mnl_lib as mnl
from mnl_lib.app import course, notebooks
from mnl_lib.app.book import site
from mnl_lib.app.files import deliver
from mnl_lib.claims import LEDGER

pytestmark = pytest.mark.xdist_group("book")
PHONE = {"width": 390, "height": 844}
IDS = "[...document.querySelectorAll('[id]')].map(e => e.id)"
# Formulas, tables and code that reach past their box, and do not say that they scroll.
CLIPPED = """() => [...document.querySelectorAll('main :is(mjx-container > svg, table, pre code)')]
  .filter(e => e.checkVisibility() && !e.closest('.scrolls'))
  .filter(e => e.getBoundingClientRect().right > innerWidth - 12)
  .map(e => e.parentNode.textContent)"""
UNLINKED = """ids => { const found = [], id = RegExp(`\\\\b(${ids.join('|')})\\\\b`);
  const texts = document.createTreeWalker(document.querySelector('article'), NodeFilter.SHOW_TEXT);
  const apart = 'a, code, pre, .math, .name, button, summary, figure';
  while (texts.nextNode()) if (!texts.currentNode.parentElement.closest(apart))
    found.push(...texts.currentNode.data.match(id) ?? []);
  return found; }"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """The pages, from the notebooks' saved outputs."""
    folder, files = tmp_path_factory.mktemp("the book"), site.static()
    site.add_pages([course.Chapter(p, course.read(p), "") for p in notebooks.paths()], files, {})
    deliver(files, folder)
    return folder


def visit(page, book, name):
    page.goto((book / f"{name}.html").as_uri())
    page.evaluate("MathJax.startup.promise.then(() => 0)")
    return page.locator("article")


def test_every_page_is_whole_on_a_phone(page, book):
    faults, links, places = [], set(), set()
    page.set_viewport_size(PHONE)
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    for name in ["index", *(path.stem for path in notebooks.paths()), "notation", "claims"]:
        article = visit(page, book, name)
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        page.evaluate("markScrolling(document.body)")
        found = maths_faults(page.locator("body")) + page.evaluate(CLIPPED)
        found += page.evaluate(UNLINKED, list(LEDGER))
        faults += [f"{name}: {fault}" for fault in found]
        assert article.locator("mjx-container").count(), name
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        links |= set(page.locator("a").evaluate_all("links => links.map(a => a.href)"))
        places |= {page.url, *(f"{page.url}#{id}" for id in page.evaluate(IDS))}
    inside = {unquote(link) for link in links if link.startswith("file:")}
    assert inside - set(map(unquote, places)) == {unquote((book / "whole.html").as_uri())}
    assert not faults, "\n".join(faults)
    assert not page.outside


def test_a_claim_is_previewed_followed_and_found(page, book):
    article = visit(page, book, "09_better_policies")
    link = article.locator("a.claim", has_text="P6").first
    link.hover()
    expect(page.locator("#preview")).to_contain_text(LEDGER["P6"].title)
    expect(page.locator("#preview mjx-container").first).to_be_visible()
    link.click()
    page.wait_for_url("**/07_regret_proof.html#P6")
    expect(page.locator("#P6")).to_be_in_viewport()

    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Contents").click()
    expect(page.locator("#sections a").first).to_be_in_viewport()
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("bakery")
    expect(page.locator("#search li", has_text="Start here").first).to_be_visible()
    page.locator("#search input").fill("p3")
    page.keyboard.press("Enter")
    page.wait_for_url("**/07_regret_proof.html#P3")


def test_a_prediction_is_answered_by_a_click(page, book):
    article = visit(page, book, "04_epochs")
    vote, answer = article.locator(".vote").first, article.locator(".answer details p").first
    expect(answer).to_be_hidden()
    vote.get_by_role("button", name="They get shorter").click()
    expect(vote.locator(".verdict")).to_contain_text("No, it is B.")
    expect(answer).to_be_visible()
    expect(article.locator(".answer details p").last).to_be_hidden()


def test_the_dark_theme_is_dark_but_prints_on_white(page, book):
    def brightness(name):
        colour = page.evaluate("name => getComputedStyle(document.body)[name]", name)
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    page.add_init_script("localStorage.mode = 'dark'")
    visit(page, book, "index")
    assert brightness("backgroundColor") < 50 and brightness("color") > 200
    page.emulate_media(media="print")
    assert brightness("backgroundColor") == 255 and brightness("color") < 50
    expect(page.locator("header")).to_be_hidden()


def test_hats_and_bars_are_drawn_above_their_letters(page, book):
    article = visit(page, book, "notation")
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
    page.add_script_tag(path=site.HERE / "static/mathjax/tex-svg-full.js")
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
