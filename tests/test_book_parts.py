"""The book's Markdown, its formulas, and its choice of frames."""

import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnl_lib.app.book import formulas, prose
from mnl_lib.app.book.plan import LEAST, QUICK, SIMULATED, Detail, Plan
from mnl_lib.chapters import explorers
from mnl_lib.ui import Explorer, Slider


def formulas_in(text):
    return [span.text for span in prose.markdown(text).select(".math")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("$a*b$ and $c*d_1$ or $e_2$", [r"\(a*b\)", r"\(c*d_1\)", r"\(e_2\)"]),
        ("| a |\n|---|\n| $|x|<1$ |", [r"\(|x|<1\)"]),
        ("> $a\n> +b$", ["\\(a\n+b\\)"]),
        (r"It costs \$5 or \$6, in `$x$` code.", []),
        ("$5\n\nor $6", []),
        ("```python\nprint('$a$')\n```\n\n    $b$", []),
        ("![$x$](a.png)", []),
        ("So\n\\begin{align*}a\\\\b\\end{align*}", [r"\[\begin{align*}a\\b\end{align*}\]"]),
    ],
)
def test_formulas_are_found_where_jupyter_finds_them(text, found):
    assert formulas_in(text) == found


def test_text_cannot_spill_out_of_its_cell_or_run():
    shown = prose.markdown("<div onclick='x()'><script>x()</script>\n\n[a](javascript:x()) a<b")
    assert str(shown).endswith("</div>") and "x()" not in str(shown) and "a<b" in shown.text


def test_only_whole_ids_in_prose_are_links():
    shown = prose.markdown("P3's, (C4), MP3, P33, `P1`, $P2$, [P4](a), <!-- P5 --> M1–M4.")
    prose.link_claims(shown)
    assert [link.text for link in shown.select(".claim")] == ["P3", "C4", "M1", "M4"]


_TEX = st.recursive(
    st.sampled_from(["x", r"\alpha ", "+", "=", r"\le ", r"\qquad ", "<", r"\leftarrow "]),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=8).map("".join),
        *(inner.map(f.__mod__) for f in ("{%s}", r"\left(%s\right.", r"\sqrt{%s}", "(%s]")),
    ),
    max_leaves=40,
)


@settings(derandomize=True, deadline=None)
@given(_TEX)
def test_cutting_a_formula_loses_nothing_and_breaks_no_group(tex):
    pieces = [span.text[2:-2] for span in prose.parse(formulas.inline(tex)).select(".math")]
    assert re.sub(r"\s|\{\}", "", "".join(pieces)) == re.sub(r"\s", "", tex)
    for piece in pieces:
        assert piece.count("{") == piece.count("}")
        assert piece.count(r"\left(") == piece.count(r"\right.")


@pytest.mark.parametrize("name", explorers())
@pytest.mark.parametrize("detail", [LEAST, SIMULATED, QUICK])
def test_the_frames_keep_the_book_s_promises(name, detail):
    plan = Plan(explorer := explorers()[name])
    drawn, opening = [plan.values(state) for state in plan.states(detail)], explorer.values()
    assert all(explorer.values(**s) in drawn for s in [*explorer.presets.values(), *explorer.cited])
    moved = [{key for key in opening if values[key] != opening[key]} for values in drawn]
    for key, control in explorer.controls.items():
        if isinstance(control, Slider):
            assert 1 + moved.count({key}) >= min(8, len(control.values))
    assert {*"nKT"} & set(opening) in moved


def test_at_full_detail_every_setting_is_drawn_once():
    controls = {name: Slider(name, range(9), 4) for name in "nKx"}
    plan = Plan(Explorer(str, controls, "", presets={"corner": {"n": 0, "x": 1}}))
    states = plan.states(Detail(9, 9, 9, 9**3))
    assert sorted(states) == list(product(range(9), repeat=3))
