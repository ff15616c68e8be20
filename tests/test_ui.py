"""The explorer, the kernel's half of its widget, and the plot style."""

import base64
import io
import json

import matplotlib
import numpy as np
import pictures
import pytest
from matplotlib import pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from scipy import ndimage

from mnl_lib import Seller, markets, simulate
from mnl_lib.chapters import ch01, explorers
from mnl_lib.chapters.shared.races import regret_curve
from mnl_lib.ui import Explorer, Frame, OneOf, Pick, Seed, Slider, lettering, style, table
from mnl_lib.ui.view import View, kernel

HOSTILE = "<img src=x onerror=alert(1)> $\\frac{a$ & $b$"


def counting(log):
    """An explorer that takes `steps` pictures, and fails part of the way through 4."""

    def draw(ax, steps, seed):
        for step in range(1, steps + 1):
            if (steps, step) == (4, 3):
                raise RuntimeError("planted")
            log.append((steps, step))
            ax.plot([0, step + seed])
            yield Frame(f"{step} of {steps}", step / steps)

    controls = {"steps": Slider("steps", [1, 2, 4, 1000], 2), "seed": Seed()}
    return Explorer(draw, controls, "A line.", {"Short": {"steps": 1}}, panels=(1,))


def ask(view, place, **request):
    return view.answer({"places": {"steps": place, "seed": 0}, **request})


def sent(reply):
    return base64.b64decode(reply["picture"].partition(",")[2])


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), float)


def naming(*names):
    def draw(ax):
        style.item_axis(ax, names)
        return names[0]

    return Explorer(draw, {}, "Names.", panels=(1,))


def test_long_work_goes_on_only_when_asked_and_reports_errors():
    view = View(counting(log := []))
    assert view.plan["caption"] == "2 of 2"
    assert ask(view, 3)["progress"] == 0.001
    assert [ask(view, 2)["caption"], ask(view, 2, more=True)["caption"]] == ["1 of 4", "2 of 4"]
    assert ask(view, 2, more=True)["error"] == "RuntimeError: planted"
    assert log[2:] == [(1000, 1), (4, 1), (4, 2)]
    assert ask(view, 0)["caption"] == "1 of 1"


def test_stop_ends_a_run_that_can_then_go_on():
    view = View(counting([]))
    ask(view, 3)
    kernel().stops += 1
    assert ask(view, 3, more=True)["stopped"]
    assert ask(view, 3)["caption"] == "2 of 1000"


@pytest.mark.parametrize(("stuck", "then"), [(1e9, "3 of 1000"), (-1, "1 of 1000")])
def test_stop_breaks_into_a_picture_only_if_it_is_stuck(monkeypatch, stuck, then):
    class Stopping(list):
        def append(self, entry):
            if entry == (1000, 2):
                kernel()._stop()

    monkeypatch.setattr("mnl_lib.ui.view.STUCK", stuck)
    view = View(counting(Stopping()))
    ask(view, 3)
    assert ("stopped" in ask(view, 3, more=True)) == (stuck < 0)
    assert ask(view, 3, more=True)["stopped"]
    kernel()._stop()  # Between pictures it raises nothing.
    assert ask(view, 3)["caption"] == then


def test_drawing_ahead_makes_one_picture_and_disturbs_no_run():
    view = View(counting(log := []))
    finished = ask(view, 1)
    ahead = ask(view, 3, ahead=True)
    assert log[2:] == [(1000, 1)]
    assert sent(ask(view, 1)) == sent(finished) != sent(ahead) and len(log) == 3
    real = ask(view, 3)
    assert (sent(real), real["caption"]) == (sent(ahead), ahead["caption"])
    ask(view, 0, ahead=True)
    assert ask(view, 3, more=True)["caption"] == "2 of 1000"


def test_a_preset_leaves_the_seed_alone():
    assert View(counting([])).plan["presets"][0]["places"] == {"steps": 0}


@pytest.mark.parametrize("name", explorers())
def test_every_value_survives_the_trip_to_the_page(name):
    for control in explorers()[name].controls.values():
        json.dumps(control.shape())
        for value in (control.default, *control.ends()):
            assert control.at(json.loads(json.dumps(control.place(value)))) == value


def test_typing_moves_a_slider_to_its_nearest_position():
    tenths, sizes = Slider.linear("x", 0, 1, 0.1, 0.5), Slider.log("T", 100, 10**9, 100)
    time = Slider("time", range(101), 0, lambda now: f"{now}% of T")
    for slider, text, value in [
        *((tenths, *case) for case in {"0.37": 0.4, "1/3": 0.3, "-5": 0, "1e999": 1}.items()),
        *((tenths, nonsense, 0.7) for nonsense in ("", "abc")),
        *((sizes, text, 2 * 10**6) for text in ("2e6", "2·10⁶", "1,900,000")),
        *((time, text, 50) for text in ("50", "50%", "50% of T")),
    ]:
        assert slider.at(slider.typed(text, 7)) == value, text


def test_a_dense_screen_gets_the_same_picture_with_more_pixels():
    view = View(ch01.shares)
    plain, dense, again = (
        pixels(sent(view.answer({"places": view.plan["places"], "scale": scale})))
        for scale in (1, 2, 1)
    )
    height, width, _ = plain.shape
    assert dense.shape == (2 * height, 2 * width, 3) and np.array_equal(plain, again)
    assert np.abs(dense.reshape(height, 2, width, 2, 3).mean(axis=(1, 3)) - plain).mean() < 6


def test_an_impossible_setting_is_named():
    explorer = counting([])
    for changes, said in [
        ({"N": 3}, "no control is called 'N'"),
        ({"steps": 700}, "no position 700; nearest: 1000, 4"),
        ({"steps": "many"}, "no position 'many'"),
        ({"seed": -1}, "seed"),
        ({"market": markets.shop()}, "cannot show another market"),
    ]:
        for use in (explorer, explorer.render):
            with pytest.raises(ValueError, match=said):
                use(**changes)
    assert Slider.linear("x", 0, 1, 0.1, 0.1 + 0.2).default == 0.3
    assert Pick("cakes", ["Tart", "Bun"], ["Bun", 0]).default == (0, 1)


def test_her_market_is_shown_rendered_and_saved(tmp_path):
    def of(market):
        controls = {"i": Slider("item", range(market.n), 0)}
        return Explorer(lambda ax, i: f"{i} of {market.n}", controls, "", {}, (1,), for_market=of)

    explorer, hers = of(markets.shop()), markets.graded(9, 2)
    assert (
        explorer(market=hers, i=8).render()[1] == explorer.render(market=hers, i=8)[1] == "8 of 9"
    )
    assert explorer.save(tmp_path / "hers.svg", market=hers) == "0 of 9"
    with pytest.raises(TypeError, match="must be a Market, got a list"):
        explorer(market=[1, 2])


def test_a_readers_text_stays_text():
    assert naming("$\\frac{$").render()[0].png()
    for markup in (table(["a"], [[HOSTILE]]).rich, OneOf("A", "", {}).check(HOSTILE)._repr_html_()):
        assert "<img" not in markup and "<span>$</span>b<span>$</span>" in markup


def test_chinese_names_are_drawn():
    if len(style.RC["font.family"]) == 1:
        pytest.skip("needs a CJK font, such as fonts-noto-cjk")
    # Empty boxes would look alike.
    assert naming("蛋糕").render()[0].png() != naming("面包").render()[0].png()


def test_pictures_keep_their_look_under_her_settings():
    usual = ch01.shares.render()[0].png()
    hers = {"font.family": "serif", "text.usetex": True, "axes.grid": True, "savefig.bbox": "tight"}
    with plt.style.context(["dark_background", hers]):
        before = dict(matplotlib.rcParams)
        canvas, _ = ch01.shares.render()
        assert canvas.png() == usual and pixels(canvas.enlarged(2)).shape[1] == 2000
        assert dict(matplotlib.rcParams) == before


def test_numbers_and_names_are_written_plainly():
    numbers = [0.35349, -0.0, -1e-9, 4087975, 999.7, 12.0, 2.5e12, np.inf]
    assert " ".join(map(style.number, numbers)) == "0.353 0 −1·10⁻⁹ 4,087,975 1,000 12 2.5·10¹² ∞"
    assert style.change(0.3531, 0.3534) == "rises from 0.3531 to 0.3534"
    assert style.change(0.3, 0.1 + 0.2) == "stays at 0.3"
    assert [style.count(n, "run") for n in (1, 1500)] == ["1 run", "1,500 runs"]
    names = ["", "Tart\n\x00tatin", "Chocolate gateau", "巧克力蛋糕卷"]
    assert list(map(style.label, names)) == ["", "Tart tatin", "Chocolate…", "巧克力蛋…"]


def test_a_readers_class_gets_a_regret_curve():
    result = simulate(markets.shop(), type("Mine", (Seller,), {}), 50, runs=2)
    regret_curve(ax := Figure().add_subplot(), result)
    assert ax.lines[0].get_ydata()[-1] == result.mean[-1] and ax.collections


@pytest.mark.parametrize("angle", [0, 90, -30])
def test_stamped_text_lands_where_matplotlib_puts_it(angle):
    """If this fails after an upgrade, matplotlib has changed what lettering.py replaces."""

    def ink(canvas_type):
        figure = Figure((3, 3), 100)
        figure.text(0.4, 0.4, "ūgly β* 10⁶", rotation=angle, color="red", alpha=0.6, size=14)
        canvas = canvas_type(figure)
        canvas.draw()
        green = 255.0 - np.asarray(canvas.buffer_rgba())[..., 1]
        return green.sum(), np.array(ndimage.center_of_mass(green))

    lettering._stamp.cache_clear()
    (ours, here), (theirs, there) = ink(lettering.StampingCanvas), ink(FigureCanvasAgg)
    assert lettering._stamp.cache_info().misses == 1, "matplotlib no longer calls our draw_text"
    assert ours == pytest.approx(theirs, rel=0.03)
    assert np.abs(here - there).max() < 1


def test_a_stale_picture_is_told_from_one_that_moved_by_a_pixel():
    fresh = naming("0.353", "Tart").render()[0].png()
    Image.fromarray(np.roll(pixels(fresh), 1, axis=1).astype(np.uint8)).save(
        out := io.BytesIO(), "png"
    )
    assert not pictures.differ(fresh, out.getvalue())
    for names in [("0.358", "Tart"), ("0.353", "Tort")]:
        assert pictures.differ(fresh, naming(*names).render()[0].png())
