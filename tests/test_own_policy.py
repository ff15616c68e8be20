import gc
import math
import pickle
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
from mnl_lib.engine import own_index_runs
from mnl_lib.engine.plan import plan
from mnl_lib.engine.simulation import finish

SHOP = mnl.markets.shop()
WIDTH = 8
slow = partial(pytest.warns, mnl.SlowPolicyWarning, match="plain Python")
fast_or_slow = pytest.mark.filterwarnings("ignore::mnl_lib.SlowPolicyWarning")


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
    assert mnl.IndexPolicy(own_ucb).compiled() is mnl.IndexPolicy(own_ucb).compiled()


def test_closures_defaults_and_the_librarys_radius():
    def with_a(a):
        return lambda N, sold, L, b=3: (
            min(1, sold / N + mnl.radius(sold / N, N, L, a, b)) if N else 1
        )

    for a in (1, 5):
        policy = mnl.IndexPolicy(with_a(a))
        assert not policy.why_slow
        assert_same(run(policy), run(mnl.UCB(a, 3)))


def test_a_changed_setting_in_a_module_is_seen_and_travels(monkeypatch):
    settings = types.ModuleType("settings")
    monkeypatch.setitem(sys.modules, "settings", settings)
    scope = {"settings": settings, "__name__": "__main__"}
    exec("def index(N, purchases, L):\n a, b = settings.AB\n return a * b", scope)  # As in a cell.
    for settings.AB in (1, 0.25), (2, 0.25):
        assert (run(scope["index"]).index == math.prod(settings.AB)).all()
    sent = pickle.dumps(mnl.IndexPolicy(scope["index"]))
    settings.AB = 0, 0  # What a worker would import.
    assert (run(pickle.loads(sent)).index == 0.5).all()


def test_a_class_that_the_function_uses_is_left_alone():
    scope = {"__name__": "__main__"}
    exec("class A:\n def get(self): return C\nC = 1\ndef index(N, p, L): return A().get()", scope)
    with slow():
        mnl.IndexPolicy(scope["index"])
    scope["C"] = 2
    assert scope["A"]().get() == 2


def test_a_random_function_is_redrawn_for_every_item():
    def own_thompson(N, purchases, L, rng):
        return min(1, 1 / rng.beta(1 + N, 1 + purchases) - 1)

    class EveryDraw(mnl.Thompson):
        skips_draws = False

    policy = mnl.IndexPolicy(own_thompson)
    assert not policy.why_slow
    assert_same(run(policy), run(EveryDraw()))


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


def test_data_that_cannot_be_copied_stays_whole():
    held = [0.25, threading.Lock(), 0.5]

    def last():
        return held[-1]

    with slow():
        assert (run(lambda N, sold, L: held[0] + last()).index == 0.75).all()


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


@fast_or_slow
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
    assert (first.index < 1).any()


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
        "returned 'high'": lambda N, sold, L: "high" if at == N else 1.0,
    }[kind]


@fast_or_slow
@pytest.mark.parametrize("at", [0, 77], ids=["at once", "mid-run"])
@pytest.mark.parametrize(
    "kind",
    [f"raised {error}" for error in ("KeyError: 'my mistake'", "ZeroDivisionError", "IndexError")]
    + [f"returned {value}" for value in ("nan", "inf", "-0.5", "None", "'high'")],
)
def test_a_failure_names_the_call(kind, at):
    with pytest.raises(mnl.PolicyError, match=rf"\(N={at}, purchases=\d+, L=.*\) {kind}"):
        run(failing(kind, at))
    assert run(mnl.UCB()).progress == 1


def test_a_failure_reaches_streams_and_records():
    policy = mnl.IndexPolicy(failing("returned nan", 77))
    with pytest.raises(mnl.PolicyError, match="N=77"):
        list(mnl.stream([(SHOP, policy, 2000)]))
    with pytest.raises(mnl.PolicyError, match="N=77"):
        mnl.record(SHOP, policy, 2000)


def forgetful(N, purchases, L):
    if N != 77:
        width = 1.0
    return 1 + width


def kl_by_bisection(N, purchases, L):
    if purchases >= N:
        return 1.0
    p = low = purchases / N
    high = 1.0
    for _ in range(30):
        q = (low + high) / 2
        d = p * math.log(p / q) - (1 + p) * math.log((1 + p) / (1 + q))
        low, high = (q, high) if N * d <= 2 * L else (low, q)
    return q


HIDING = {
    "min": (lambda N, sold, L: min(1, math.sqrt(abs(N - 77) - 0.5)), "N=77.*ValueError"),
    "max": (lambda N, sold, L: max(1, 0.5, math.log(abs(N - 77) - 0.5)), "N=77.*ValueError"),
    "a power": (lambda N, sold, L: min([1.0, (abs(N - 77) - 0.5) ** 0.5]), "N=77.*TypeError"),
    "if": (lambda N, sold, L: 0.5 if math.sqrt(abs(N - 77) - 1) < 0 else 1, "N=77.*ValueError"),
    "a draw": (lambda N, sold, L, rng: min(1, rng.beta(abs(N - 77), 1)), "N=77.*ValueError"),
    "never set": (forgetful, "N=77.*UnboundLocalError"),
    "0 ln 0": (kl_by_bisection, r"(?s)purchases=0,.*ValueError.*math.log\(p / q\)"),
}


@pytest.mark.parametrize("kind", HIDING)
def test_a_domain_error_is_not_hidden(kind):
    index, message = HIDING[kind]
    policy = mnl.IndexPolicy(index)
    assert not policy.why_slow
    with pytest.raises(mnl.PolicyError, match=message):
        mnl.simulate(SHOP, policy, 2000, runs=8)


def in_python(index):
    """The same function, in a form that is never compiled."""
    with slow():
        return mnl.IndexPolicy(partial(index))


k, T = 1, 10**5
SAME_AS_PYTHON = {
    "a negative power": lambda N, p, L: p / N + 2**-k * math.sqrt(L / N) if N else 1,
    "a large integer": lambda N, p, L: p / N + math.sqrt(math.log(T**4) / N) if N else 1,
    "a rare overflow": lambda N, p, L: (int(N) ** (19 if N == 77 else 1) % 7 + 1) / 7,
    "an overflow to 0": lambda N, p, L: 1 if N != 77 or 2**32 * int(N - 76) * 2**32 else 0,
    "infinity": lambda N, p, L: min(1, (p + 9) / N if N % 50 else math.inf * k),
    "where": lambda N, p, L: np.where((p + 9) / (N + 1) > 1, 1.0, (p + 9) / (N + 1)),
    "clip": lambda N, p, L: np.clip((p + 9) / (N + 1), 0, 1),
    "a rare draw": lambda N, p, L, rng: min(1, rng.random() * 1e9 ** (3 * (N % 50 == 9))) / 2,
}


@pytest.mark.parametrize("kind", SAME_AS_PYTHON)
def test_compiling_changes_only_the_speed(kind):
    index = SAME_AS_PYTHON[kind]
    with slow() if kind == "a large integer" else nullcontext():
        policy = mnl.IndexPolicy(index)
    fast, plain = (mnl.record(SHOP, p, 1500) for p in (policy, in_python(index)))
    np.testing.assert_allclose(fast.index, plain.index, rtol=1e-14)
    np.testing.assert_array_equal(fast.counts, plain.counts)
    *_, (alone,) = mnl.stream([(SHOP, policy, 300)], 12)
    assert_same(mnl.simulate(SHOP, policy, 300, 12), alone)


def test_try_and_an_inner_import_run_and_only_offered_items_are_asked():
    class Count:
        calls = 0

    def index(N, purchases, L):
        from math import sqrt

        Count.calls += 1
        try:
            return min(1, purchases / N + (sqrt(8 * (purchases / N) * (L / N)) + 4 * (L / N)))
        except ZeroDivisionError:
            return 1

    with slow() as warned:
        policy = mnl.engine.as_policy(index)
    assert warned[0].filename == __file__
    market, Count.calls = mnl.markets.graded(50, 2), 0
    result = mnl.simulate(market, policy, 2000)
    assert_same(result, mnl.simulate(market, mnl.UCB(8, 4), 2000))
    assert Count.calls <= market.n + result.N.sum()


def test_a_missing_import_is_a_name_error():
    index = eval("lambda N, sold, L: math.sqrt(L / N) if N else 1", {})
    with pytest.raises(mnl.PolicyError, match="N=1,.*NameError: name 'math' is not defined"):
        run(index)


def test_prints_do_not_flood(capsys):
    with slow():
        mnl.simulate(SHOP, lambda N, sold, L: print(N, sold) or 1, 5000, 2, progress=False)
    out = capsys.readouterr().out
    assert out.startswith("0.0 0.0\n") and out.endswith("not shown.)\n") and len(out) < 2100


def test_an_endless_compiled_loop_is_reported(monkeypatch):
    def index(N, purchases, L):
        while N == 77:
            purchases += 1
        return 1

    monkeypatch.setattr(own_index_runs, "PATIENCE", 0.1)
    with pytest.raises(mnl.PolicyError, match="N=77.*Does a loop never end"):
        run(index)


@pytest.mark.parametrize("index", [lambda N, sold: 1, lambda a, b, c, d, e: 1, max, "ucb"])
def test_the_wrong_arguments(index):
    with pytest.raises(mnl.PolicyError, match=r"must take \(N, purchases, L\)"):
        mnl.IndexPolicy(index)


def test_an_optional_rng_is_given_the_generator():
    def optional(N, purchases, L, rng=None):
        return rng.beta(1 + purchases, 1 + N)

    def required(N, purchases, L, rng):
        return rng.beta(1 + purchases, 1 + N)

    np.testing.assert_array_equal(run(optional).regret, run(required).regret)
    with pytest.raises(mnl.PolicyError, match="must take"):
        mnl.IndexPolicy(lambda N, purchases, L, c=1, rng=None: 1)


def test_ctrl_c_does_not_wait_for_an_endless_loop(monkeypatch):
    def index(N, purchases, L):
        while N == 50:
            purchases += 1
        return 1

    monkeypatch.setattr(own_index_runs, "PATIENCE", math.inf)
    endless = plan(mnl.markets.shop(), index, 10**4).start(0, 0)
    with pytest.raises(mnl.PolicyError, match="N=50"):
        finish(endless, lambda customers: endless.epochs < 50)
