"""Generated index functions: whenever the compiled one answers, Python gives the same answer."""

# ruff: noqa: SIM905

import math
import os
import random

import numpy as np
import pytest

from mnl_lib._checked import compile_checked

LEAVES = "N p L N p x x k big half 0 1 2 3 -1 0.5 2.0 1e-9 1e15 int(N) int(p) AB[0] AB[1]".split()
FORMS = [f"({{}} {sign} {{}})" for sign in "+ - * / + - * / // % ** < <= == and or".split()]
FORMS += [f"{name}({{}})" for name in "- not abs int float round math.floor math.ceil".split()]
FORMS += [f"{m}.{name}({{}})" for m in ("math", "np") for name in ("sqrt", "log", "exp", "log1p")]
FORMS += [f"{name}({{}}, {{}})" for name in "min max np.minimum np.maximum helper".split()]
FORMS += ["({} if {} > {} else {})", "np.where({} > 1, {}, {})", "np.clip({}, {}, {})"]
FORMS += ["max([{}, {}, {}])", "np.abs({})", "np.power({}, {})", "math.pow({}, {})"]
BODIES = [
    "x = {}\n return {}",
    "if {} > {}:\n  y = {}\n return y",
    "for i in range(int(N) % 4):\n  x += {} * i\n return {}",
    "while x < 50 and N > 1:\n  x *= N\n x, p = {}, x\n return {}",
]
RECORDS = [(N, p, 9.2) for N in (0.0, 1.0, 2.0, 3.0, 64.0, 3e9) for p in (0.0, 1.0, 5.0, 4e9)]


def expression(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice(LEAVES)
    form = rng.choice(FORMS)
    # A tower of integer powers could keep Python busy for ever.
    parts = [expression(rng, depth - 1) for _ in range(form.count("{}"))]
    if "**" in form:
        parts[1] = rng.choice(["-k", "k", "2", "0.5", "4", "64", "p", "-N"])
    return "(" + form.format(*parts) + ")"


def generated(seed):
    rng = random.Random(seed)
    body = rng.choice(BODIES).format(*(expression(rng, 2) for _ in range(3)))
    source = f"def helper(a, b): return a * b - 1\ndef index(N, p, L):\n x = 1\n {body}"
    scope = {"math": math, "np": np, "k": 1, "big": 2**40, "half": np.float64(0.5), "AB": (3, 0.25)}
    exec(source, scope)
    return scope["index"], source


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_generated_functions():
    functions, answers, failures = int(os.environ.get("MNL_FUNCTIONS", 30)), 0, 0
    for seed in range(functions):
        index, source = generated(seed)
        fast = compile_checked(index)
        for record in RECORDS:
            try:
                with np.errstate(all="ignore"):
                    truth = float(index(*record))
            except Exception:
                truth = math.nan
                failures += 1
            if not math.isnan(value := fast(*record)):
                answers += 1
                assert value == pytest.approx(truth, rel=1e-12, abs=0), f"{record}\n{source}"
    # Giving up every time would pass, and so would functions that never fail.
    assert answers > functions * len(RECORDS) / 2 and failures > functions


@pytest.mark.parametrize(
    "code",
    [
        "np.minimum(2, 3) ** -1",  # NumPy's integers refuse negative powers.
        "(np.sqrt(N) > 0) + (np.sqrt(N) > 0)",  # Its truth values add up to True.
        "np.exp(N > 0)",  # This has half precision.
        "min(range(N)[0], 1)",
        "(1, 2)[int(N)]",
        "float(2**53 + int(N) - 2**53)",
        "int(N) // (int(N) - 3)",
        "round(N / 7, 1)",
        "~(N > 0)",
    ],
)
def test_no_answer_where_the_machine_would_differ(code):
    try:
        value = compile_checked(eval(f"lambda N, p, L: {code}"))(3.0, 1.0, 9.0)
    except Exception:
        value = math.nan  # It does not compile.
    assert math.isnan(value)
