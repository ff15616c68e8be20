"""The built book's explorers and exercises, from disk and with the network off.

It builds two chapters. To test all of a book that `mnl site DIR` has built, set MNL_BOOK=DIR.
"""

import ast
import io
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from browsing import FIREFOX, open_firefox
from PIL import Image
from playwright.sync_api import expect

from mnl_lib.app import course, notebooks
from mnl_lib.app.book.site import build_site
from mnl_lib.chapters import ch00, ch01
from mnl_lib.ui import Choice, Explorer, Number, OneOf, Pick, Seed, Slider, Toggle

BUILT = os.environ.get("MNL_BOOK")
PATHS = [path for path in notebooks.paths() if BUILT or path.name[:2] in ("00", "01")]
each_chapter = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
pytestmark = pytest.mark.xdist_group("live book")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    if BUILT:
        return Path(BUILT).resolve()
    source, folder = tmp_path_factory.mktemp("notebooks"), tmp_path_factory.mktemp("a book")
    for path in PATHS:
        shutil.copy(path, source)
    build_site(folder, source, least=True)
    return folder


def visit(page, book, path):
    page.context.set_offline(True)
    page.goto((book / f"{path.stem}.html").as_uri())
    page.evaluate("MathJax.startup.promise.then(() => 0)")


def objects(path):
    """A notebook's explorers and exercises, made here, apart from the book's own run."""
    names, found = {}, []
    for cell in course.read(path).cells:
        if cell.cell_type != "code" or cell.source.startswith("claims."):
            continue
        *first, last = ast.parse(cell.source).body
        if "exercise" in course.tags(cell):
            found.append(eval(ast.unparse(last.value.func.value), names))
        elif "explorer" in course.tags(cell):
            exec(ast.unparse(first), names)
            found.append(eval(ast.unparse(last), names))
        elif "scratch" not in course.tags(cell):
            exec(cell.source, names)
    return found


def differs(file, png):
    """Beyond the loss of keeping 256 colours?"""
    a, b = (np.asarray(Image.open(f).convert("RGB"), int) for f in (file, io.BytesIO(png)))
    return a.shape != b.shape or abs(a - b).max() > 64 or abs(a - b).mean() > 3


class Reader:
    """Knows an explorer in the page only by what its controls show."""

    def __init__(self, figure, explorer, book):
        self.figure, self.explorer, self.book = figure, explorer, book
        self.hidden, self.seen = explorer.values(), set()

    def input(self, name):
        return self.figure.locator(f"[name='{name}']")

    def values(self):
        expect(self.figure).not_to_have_attribute("aria-busy", "true")
        values = dict(self.hidden)  # Only a preset can set a control that the page lacks.
        for name, control in self.explorer.controls.items():
            shown = self.input(name).evaluate_all(
                """inputs => inputs.map(e => e.type == 'checkbox' ? e.checked : (e.selectedOptions
                     ?.[0] ?? e.closest('.control').querySelector('output')).textContent)"""
            )
            if isinstance(control, Slider):
                (values[name],) = (v for v in control.values if str(control.show(v)) == shown[0])
            elif isinstance(control, Choice):
                values[name] = control.options[shown[0]]
            elif isinstance(control, Pick):
                values[name] = tuple(np.flatnonzero(shown).tolist())
            elif isinstance(control, Toggle | Seed):
                values[name] = shown[0] if isinstance(control, Toggle) else int(shown[0])
        return values

    def check(self):
        values, image = self.values(), self.figure.locator("img")
        file, said = image.get_attribute("src"), self.figure.locator("figcaption").text_content()
        assert image.evaluate("i => i.complete && i.naturalWidth && i.checkVisibility()")
        if (shown := (repr(values), file, said)) not in self.seen:
            self.seen.add(shown)
            canvas, caption = self.explorer.render(**values)
            assert said == caption and not differs(self.book / file, canvas.png()), values
        return values

    def press(self, button):
        self.figure.get_by_role("button", name=button, exact=True).click()
        self.hidden = self.explorer.values(**self.explorer.presets.get(button, {}))

    def reach(self, goal):
        """Press the nearest button, then move each control that is not yet right."""
        starts = {"Reset": {}, **self.explorer.presets}
        self.press(min(starts, key=lambda b: distance(self.explorer.values(**starts[b]), goal)))
        for name, control in self.explorer.controls.items():
            if isinstance(control, Choice):
                self.input(name).select_option(index=control.values.index(goal[name]))
            elif isinstance(control, Pick | Toggle):
                for i, box in enumerate(self.input(name).all()):
                    box.set_checked(goal[name] if isinstance(control, Toggle) else i in goal[name])
            for _ in range(200):
                if (now := self.values()[name]) == goal[name]:
                    break
                if isinstance(control, Slider):
                    up = control.place(now) < control.place(goal[name])
                    self.input(name).press("ArrowRight" if up else "ArrowLeft")
                else:
                    self.input(name).click()

    def move(self, name, rng):
        control, inputs = self.explorer.controls[name], self.input(name)
        if isinstance(control, Slider):
            inputs.fill(str(rng.randint(0, int(inputs.get_attribute("max")))))
        elif isinstance(control, Choice):
            inputs.select_option(label=rng.choice(list(control.options)))
        elif inputs.count():
            inputs.nth(rng.randrange(inputs.count())).click()


def distance(a, b):
    return sum(a[name] != b[name] for name in a)


def others(values, name):
    return {key: value for key, value in values.items() if key != name}


def sweep(reader, name, control):
    """From the opening, one control takes each of its stops, and no other moves."""
    reader.press("Reset")
    opening, inputs, reached = reader.check(), reader.input(name), []
    if isinstance(control, Slider):
        for key in ("ArrowLeft", "ArrowRight"):
            reader.press("Reset")
            for _ in range(8):
                inputs.press(key)
                if others(values := reader.values(), name) != others(opening, name):
                    break  # It has reached a stop that only a preset has.
                reached.append(values[name])
            reader.check()
        assert len({opening[name], *reached}) >= min(8, len(control.values)), name
    elif isinstance(control, Choice):
        for label, value in control.options.items():
            inputs.select_option(label=label)
            assert reader.check() == opening | {name: value}
    else:
        for one in inputs.all():
            reader.press("Reset")
            one.click()
            values = reader.check()
            assert values[name] != opening[name] and others(values, name) == others(opening, name)


@each_chapter
def test_each_picture_is_the_one_that_its_controls_ask_for(page, book, path):
    visit(page, book, path)
    explorers = [found for found in objects(path) if isinstance(found, Explorer)]
    figures, rng = page.locator("figure.explorer").all(), random.Random(0)
    for figure, explorer in zip(figures, explorers, strict=True):
        reader = Reader(figure, explorer, book)
        assert reader.check() == explorer.values()
        for name, control in explorer.controls.items():
            sweep(reader, name, control)
        for preset, changes in explorer.presets.items():
            reader.press(preset)
            assert reader.check() == explorer.values(**changes)
        for changes in explorer.cited:
            reader.reach(explorer.values(**changes))
            assert reader.check() == explorer.values(**changes)
        for name in rng.choices(list(explorer.controls), k=6):
            reader.move(name, rng)
            reader.check()

        reader.press("Reset")
        opening, sizes = reader.values(), [name for name in "nKT" if name in explorer.controls]
        for name in sizes:
            inputs = reader.input(name)
            inputs.press("End" if inputs.input_value() == "0" else "Home")
        values = reader.check()
        assert all(values[name] != opening[name] for name in sizes), values
    assert not page.outside


@each_chapter
def test_exercises_reply_as_in_the_notebook(page, book, path):
    visit(page, book, path)
    exercises = [found for found in objects(path) if isinstance(found, Number | OneOf)]
    for form, exercise in zip(page.locator("form.exercise").all(), exercises, strict=True):
        attempts = [exercise.answer, *exercise.mistakes]
        if isinstance(exercise, Number):
            attempts += ["1,234,567", "-1/3", "０．００１", "2·10⁹", "0,5%"]
            attempts += [f"{exercise.answer:.1g}", f"{100 * exercise.answer:.4g}"]
        for attempt in attempts:
            if isinstance(exercise, Number):
                form.locator("input").fill(str(attempt))
            else:
                for box in form.locator("input").all():
                    box.set_checked(box.get_attribute("value") in exercise.read(attempt))
            form.get_by_role("button").click()
            assert form.locator(".verdict").text_content() == repr(exercise.check(attempt))


@pytest.mark.parametrize("path", [*PATHS, Path("lecture_1"), Path("whole")], ids=lambda p: p.stem)
def test_a_page_loads_under_three_megabytes(page, book, path):
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix(book.as_uri() + "/")))
    visit(page, book, path)
    assert 2e6 < sum((book / name).stat().st_size for name in set(asked)) < 3e6


def test_a_picture_that_does_not_arrive_is_not_replaced_by_the_last(page, book):
    visit(page, book, PATHS[1])
    page.route("**/*.webp", lambda route: route.abort())
    figure = page.locator("figure.explorer").first
    figure.locator(".presets button").first.click()
    expect(figure).to_contain_text("could not be loaded")
    expect(figure.locator("img")).to_be_hidden()


def test_the_comparison_of_pictures_sees_the_smallest_step():
    a, b = (ch01.newcomer.render(r=r)[0].png() for r in ch01.newcomer.controls["r"].values[50:52])
    assert differs(io.BytesIO(a), b) and not differs(io.BytesIO(a), a)


def test_a_dragged_handle_never_jumps_back(page, book):
    visit(page, book, PATHS[0])
    figure = page.locator("figure.explorer", has=page.locator("[name=n]")).first
    figure.locator("[name=K]").press("Home")  # From here only some of n's stops were drawn.
    slider, places = figure.locator("[name=n]"), []
    slider.hover(position={"x": 2, "y": 8})
    box = slider.bounding_box()
    page.mouse.down()
    for x in range(2, int(box["width"]), 8):
        page.mouse.move(box["x"] + x, box["y"] + box["height"] / 2)
        places.append(int(slider.input_value()))
    assert places == sorted(places) and len(set(places)) >= 3


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox")
def test_firefox_moves_a_slider_and_typesets(book, tmp_path):
    figure = "document.querySelector('[name=n]').closest('figure')"
    shown = f"[{figure}.querySelector('img').src, {figure}.querySelector('figcaption').textContent]"
    with open_firefox(tmp_path) as page:
        page.goto((book / f"{PATHS[0].stem}.html").as_uri())
        page.wait_for_function("document.querySelector('mjx-container svg')")
        page.evaluate("document.querySelector('[name=n]').focus()")
        page.press("Home")
        page.wait_for_function(f"{figure}.dataset.frame && !{figure}.hasAttribute('aria-busy')")
        address, said = page.evaluate(shown)
    canvas, caption = ch00.watch.render(n=ch00.watch.controls["n"].values[0])
    assert said == caption and not differs(book / "frames" / Path(address).name, canvas.png())
