import gc
import math
import random
import sys
import threading
import types
from contextlib import nullcontext
from fractions import Fraction
from functools import partial

import comm
import ipywidgets
import numpy as np
import pytest
from test_simulator import assert_offers_are_optimal, assert_same

import mnl_lib as mnl

SHOP = mnl.markets.shop()
WIDTH = 8
slow = partial(pytest.warns, mnl.SlowPolicyWarning, match="plain Python")


def bonus(u_hat, z):
    return math.sqrt(WIDTH * u_hat * z) + 4 * z


def own_ucb(N, purchases, L):
    return 1 if N == 0 else min(1, purchases / N + bonus(purchases / N, L / N))


def run(policy):
    return mnl.simulate(SHOP, policy, 2000, runs=2)


def test_a_function_and_its_helper_compile_and_follow_a_changed_global(monkeypatch):
    early = mnl.IndexPolicy(own_ucb, "Mine")
    assert not early.why_slow and early.label == "Mine, no proof here"
    monkeypatch.setitem(globals(), "WIDTH", 2)
    assert_same(run(own_ucb), run(mnl.UCB(2, 4)))
    assert_same(run(early), run(mnl.UCB(8, 4)))


def test_the_same_function_is_compiled_once():
    assert mnl.IndexPolicy(own_ucb).refresher() is mnl.IndexPolicy(own_ucb).refresher()


def test_closures_defaults_and_the_librarys_radius():
    def with_a(a):
        return lambda N, sold, L, b=3: (
            min(1, sold / N + mnl.radius(sold / N, N, L, a, b)) if N else 1
        )

    for a in (1, 5):
        policy = mnl.IndexPolicy(with_a(a))
        assert not policy.why_slow
        assert_same(run(policy), run(mnl.UCB(a, 3)))


def test_a_changed_setting_in_a_module_is_seen(monkeypatch):
    settings = types.ModuleType("settings")
    monkeypatch.setitem(sys.modules, "settings", settings)
    scope = {"settings": settings, "__name__": "__main__"}
    exec("def index(N, purchases, L): return settings.level", scope)  # As in a notebook cell.
    for settings.level in (0.25, 0.5):
        assert (run(scope["index"]).index == settings.level).all()


def test_a_random_function_is_redrawn_for_every_item():
    def own_thompson(N, purchases, L, rng):
        return min(1, 1 / rng.beta(1 + N, 1 + purchases) - 1)

    policy = mnl.IndexPolicy(own_thompson)
    assert not policy.why_slow
    assert_same(run(policy), run(mnl.Thompson()))


def test_offers_are_optimal_under_wild_indices():
    policy = mnl.IndexPolicy(lambda N, sold, L, rng: 10 ** rng.uniform(-6, 3) * (N % 5 != 4))
    trace = mnl.record(mnl.markets.uniform(40, 7), policy, 3000)
    np.testing.assert_array_less(1, trace.index.max())
    assert_offers_are_optimal(trace)


def test_what_cannot_be_compiled_runs_all_the_same_and_says_so():
    lock = threading.Lock()

    def with_fractions(N, purchases, L):
        return min(1, Fraction(int(purchases), int(N))) if N else 1

    def with_a_lock(N, purchases, L):  # This cannot even be pickled.
        with lock:
            return min(1, purchases / N) if N else 1

    for index in (with_fractions, with_a_lock, partial(with_fractions)):
        with slow():
            result = mnl.simulate(SHOP, index, 300)
        assert_same(result, mnl.simulate(SHOP, mnl.Greedy(), 300))


def test_a_slider_that_the_function_reads_stays_open():
    slider = ipywidgets.FloatSlider(0.25)
    with slow():
        assert (mnl.simulate(SHOP, lambda N, sold, L: slider.value, 10).index == 0.25).all()
    gc.collect()
    assert slider.model_id in comm.get_comm_manager().comms


def unseeded():
    shared, calls = np.random.default_rng(0), []

    def counting(N, purchases, L):
        calls.append(N)
        return 1 / len(calls)

    return {
        "numpy": lambda N, sold, L: np.random.random(),  # noqa: NPY002
        "numpy, rarely": lambda N, sold, L: np.random.random() if N == 77 else 1.0,  # noqa: NPY002
        "random, rarely": lambda N, sold, L: random.random() if N == 77 else 1.0,
        "hidden by a cap": lambda N, sold, L: Fraction(min(1, 1e9 * random.random())),
        "a shared generator": lambda N, sold, L: shared.random(),
        "beside rng": lambda N, sold, L, rng: rng.random() * random.random(),
        "memory": counting,
    }


@pytest.mark.parametrize("kind", unseeded())
def test_randomness_that_the_seed_does_not_control_is_refused(kind):
    with pytest.raises(mnl.PolicyError, match="fourth argument, rng"):
        run(unseeded()[kind])


def test_hidden_memory_is_kept_within_each_run():
    calls = []

    def tiring(N, purchases, L):
        calls.append(N)
        return min(1, 200 / len(calls))

    with slow():
        first, second = (mnl.simulate(SHOP, tiring, 200, runs=2) for _ in range(2))
    assert_same(first, second)
    assert (first.index < 1).all()  # Those of the items that wait were refreshed too.


def failing(kind, at):
    def raising(N, purchases, L):
        if at == N:
            raise KeyError("my mistake")
        return 1.0

    return {
        "raised KeyError: 'my mistake'": raising,
        "raised ZeroDivisionError": lambda N, sold, L: 1 + 1 / (N - at) ** 2,
        "raised IndexError": lambda N, sold, L: np.ones(3)[9 * (at == N)],
        "returned nan": lambda N, sold, L: math.nan if at == N else 1.0,
        "returned inf": lambda N, sold, L: math.inf if at == N else 1.0,
        "returned -0.5": lambda N, sold, L: -0.5 if at == N else 1.0,
        "returned None": lambda N, sold, L: None if at == N else 1.0,
        "returned high": lambda N, sold, L: "high" if at == N else 1.0,
    }[kind]


@pytest.mark.parametrize("at", [0, 77], ids=["at once", "mid-run"])
@pytest.mark.parametrize(
    "kind",
    [f"raised {error}" for error in ("KeyError: 'my mistake'", "ZeroDivisionError", "IndexError")]
    + [f"returned {value}" for value in ("nan", "inf", "-0.5", "None", "high")],
)
def test_a_failure_names_the_call(kind, at):
    warned = slow() if kind == "returned high" and at else nullcontext()
    with warned, pytest.raises(mnl.PolicyError, match=rf"\(N={at}, purchases=\d+, L=.*\) {kind}"):
        run(failing(kind, at))
    assert run(mnl.UCB()).progress == 1


def test_a_failure_reaches_streams_and_records():
    policy = mnl.IndexPolicy(failing("returned nan", 77))
    with pytest.raises(mnl.PolicyError, match="N=77"):
        list(mnl.stream([(SHOP, policy, 2000)]))
    with pytest.raises(mnl.PolicyError, match="N=77"):
        mnl.record(SHOP, policy, 2000)


HIDING = {
    "min": (lambda N, sold, L: min(1, math.sqrt(abs(N - 77) - 0.5)), "N=77.*ValueError"),
    "max": (lambda N, sold, L: max(1, 0.5, math.log(abs(N - 77) - 0.5)), "N=77.*ValueError"),
    "a power": (lambda N, sold, L: min([1.0, (abs(N - 77) - 0.5) ** 0.5]), "N=77.*TypeError"),
    "an array": (lambda N, sold, L: max(np.sqrt(np.array([1, abs(N - 77) - 0.5]))), "NaN"),
    "NumPy": (lambda N, sold, L: min(1, np.sqrt(abs(N - 77) - 0.5)), r"min\(\) was given NaN"),
    "if": (lambda N, sold, L: 0.5 if math.sqrt(77 - N) < 0 else 1.0, "ValueError"),
}


@pytest.mark.parametrize("kind", HIDING)
def test_a_domain_error_is_not_hidden(kind):
    index, message = HIDING[kind]
    with pytest.raises(mnl.PolicyError, match=message):
        run(index)


@pytest.mark.parametrize("index", [lambda N, sold: 1, lambda a, b, c, d, e: 1, max, "ucb"])
def test_the_wrong_arguments(index):
    with pytest.raises(mnl.PolicyError, match=r"must take \(N, purchases, L\)"):
        mnl.IndexPolicy(index)
