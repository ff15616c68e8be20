"""The page's half of an explorer, with the test as its kernel and its clock: no race is left."""

import random

import pytest

from mnl_lib.ui import Explorer, Seed, Slider
from mnl_lib.ui.view import View

MOUNT = """async ([source, plan]) => {
  const { render } = (await import(`data:text/javascript,${encodeURIComponent(source)}`)).default;
  window.requests = [];
  const send = (request) => requests.push(structuredClone(request));
  render({ el: document.body, model: { get: () => plan, send, on: (_, f) => (window.hear = f) } });
}"""
SEEN = """() => ({
  x: +document.querySelector("[role=slider]").ariaValueNow,
  caption: document.querySelector("[role=status] span").textContent,
  notice: document.querySelector("[role=status] b").textContent,
  picture: decodeURI(document.querySelector("img").src.split("#")[1]),
  asked: requests,
})"""


class Bench:
    """A slider x from 0 to 30, at 10. Each picture and caption names the values that it shows."""

    def __init__(self, page):
        controls = {"x": Slider("x", range(31), 10), "seed": Seed()}
        explorer = Explorer(lambda ax, x, seed: f"{x} {seed}", controls, "", panels=(1,), height=2)
        view = View(explorer)
        self.page, self.blank = page, view.plan["picture"]
        page.clock.install(time=0)
        page.clock.pause_at(10**6)
        page.set_content(f"<style>{view._css}</style><input id=elsewhere>")
        page.evaluate(MOUNT, [str(View._esm), view.plan | {"picture": f"{self.blank}#10 0"}])
        page.get_by_role("slider").focus()

    def seen(self):
        seen = self.page.evaluate(SEEN)
        assert len(seen["asked"]) <= 1
        return seen

    def press(self, key):
        self.page.keyboard.press(key)
        return self.seen()["caption"]

    def answer(self, **more):
        """Answer the request that is waiting, and return it."""
        request = self.page.evaluate("requests.shift()")
        places = request["places"] | {name: int(text) for name, text in request["typed"].items()}
        said = "{x} {seed}".format(**places)
        reply = {"page": request["page"], "places": places, "quick": True, "progress": 1}
        reply |= {"caption": said, "picture": f"{self.blank}#{said}"}
        self.page.evaluate("reply => hear(reply)", reply | more)
        return request

    def rest(self, **more):
        """Let the page ask for all that it wants, and return those values of x."""
        asked = []
        while self.page.clock.run_for(250) or self.seen()["asked"]:
            asked.append(self.answer(**more)["places"]["x"])
            assert len(asked) < 9
        return asked


@pytest.fixture
def bench(page):
    return Bench(page)


def test_a_step_drawn_ahead_shows_at_once(bench):
    assert bench.rest() == []
    assert bench.press("ArrowLeft") == "10 0"
    assert bench.rest() == [9, 8, 10] and bench.seen()["caption"] == "9 0"
    assert bench.press("ArrowRight") == "10 0" and not bench.seen()["asked"]
    bench.page.get_by_role("button", name="New sample").click()
    assert bench.rest() == [10, 11, 9]
    assert bench.press("ArrowLeft") == "9 1"


def test_a_late_answer_does_not_replace_a_newer_picture(bench):
    bench.press("End")
    assert bench.rest() == [30, 29]
    bench.press("Home")
    bench.press("End")
    assert bench.press("ArrowLeft") == "29 0"
    bench.answer()
    assert bench.seen()["caption"] == "29 0"


def test_nothing_is_drawn_ahead_of_a_slow_drawing_or_an_absent_reader(bench):
    bench.press("ArrowLeft")
    assert bench.rest(quick=False) == [9]
    bench.press("ArrowLeft")
    bench.page.locator("#elsewhere").focus()
    assert bench.rest() == [8]
    for _ in range(2):  # What was drawn before she left is not trusted.
        bench.page.get_by_role("slider").focus()
        assert bench.rest() == [7, 9]
        bench.page.locator("#elsewhere").focus()


def test_a_long_run_or_an_error_next_door_waits_for_her_step(bench):
    bench.press("ArrowLeft")
    bench.answer()
    bench.page.clock.run_for(250)
    bench.answer(picture=None, error="planted")
    assert bench.rest(progress=0.1) == [10] and bench.seen()["notice"] == ""
    assert bench.press("ArrowRight") == "10 0"
    assert "more" not in bench.answer(progress=0.1) and bench.answer()["more"]
    bench.press("ArrowLeft")
    bench.answer()
    assert bench.press("ArrowLeft") == "9 0"
    bench.answer(picture=None, error="planted")
    assert bench.seen()["notice"] == "planted"


def test_few_pictures_are_kept(bench):
    for _ in range(12):
        bench.press("ArrowRight")
        bench.rest()
    shown = [bench.press("ArrowLeft") for _ in range(12)]
    assert shown[0] == "21 0" and len(set(shown)) <= 8


def test_in_any_order_of_moves_and_answers_the_picture_follows_her(bench):
    rng, page, seed = random.Random(0), bench.page, 0
    visited = ["10 0"]  # Her values, from those in the picture up to the present.
    for _ in range(25):
        for action in rng.choices(["key", "answer", "wait", "type", "seed"], [8, 8, 5, 1, 1], k=8):
            if action == "key":
                bench.press(rng.choice(["ArrowLeft", "ArrowRight"]))
            elif action == "answer" and bench.seen()["asked"]:
                bench.answer()
            elif action == "wait":
                page.clock.run_for(50)
            elif action == "type":
                page.get_by_role("textbox", name="Type x").fill(typed := str(rng.randrange(31)))
                bench.press("Enter")
                visited.append(f"{typed} {seed}")
            elif action == "seed":
                page.get_by_role("button", name="New sample").dispatch_event("click")
                seed += 1
            seen = bench.seen()
            visited.append(f"{seen['x']} {seed}")
            assert seen["picture"] == seen["caption"] and seen["caption"] in visited
            visited = visited[visited.index(seen["caption"]) :]
        bench.rest()
        seen = bench.seen()
        assert seen["picture"] == seen["caption"] == f"{seen['x']} {seed}"
        visited = [seen["caption"]]
