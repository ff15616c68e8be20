"""Other processes give the results of this one, bit for bit."""

import math
import multiprocessing
import os
from concurrent.futures import Executor, ProcessPoolExecutor

import pytest
from test_simulator import assert_same

import mnl_lib as mnl

SHOP = mnl.markets.shop()


@pytest.fixture(scope="module")
def experiments():
    cell = {"__name__": "__main__", "math": math}  # As in a notebook, which no worker can import.
    exec(
        "WIDTH = 0.5\n"
        "def bonus(N, L): return WIDTH * math.sqrt(L / N)\n"
        "def index(N, sold, L, rng): return sold / N + rng.random() * bonus(N, L) if N else 1.0",
        cell,
    )
    policies = [mnl.UCB(), mnl.Thompson(), mnl.NaiveUCB(), mnl.ExploreThenCommit(), cell["index"]]
    return [(SHOP, policy, 5000) for policy in policies]


def assert_matches_this_process(experiments, executor):
    here = mnl.sweep(experiments, 3, seed=5)
    for result, remote in zip(here, mnl.sweep(experiments, 3, 5, executor=executor), strict=True):
        assert_same(result, remote)


def test_a_pool_of_processes(experiments):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_matches_this_process(experiments, pool)
        with pytest.raises(mnl.PolicyError, match="N=77.*returned -1"):
            mnl.simulate(SHOP, lambda N, sold, L: -1 if N == 77 else 1, 5000, executor=pool)


def test_a_dask_cluster_also_when_a_worker_dies(experiments, tmp_path):
    distributed = pytest.importorskip("distributed", reason="Dask is an optional extra")
    marker = tmp_path / "died"

    def die_once(task, *arguments):
        if not marker.exists():
            marker.touch()
            os._exit(1)
        return task(*arguments)

    class Unlucky(Executor):
        """The worker that takes the third task dies, and Dask must place that run again."""

        submitted = 0

        def submit(self, *call):
            self.submitted += 1
            return (
                executor.submit(die_once, *call) if self.submitted == 3 else executor.submit(*call)
            )

    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            local_directory=tmp_path,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        executor = client.get_executor()
        assert_matches_this_process(experiments, executor)
        assert_matches_this_process(experiments, Unlucky())
        assert marker.exists()
        with pytest.raises(ValueError, match=r"client.get_executor\(\)"):
            mnl.simulate(SHOP, mnl.UCB(), 10, executor=client)
