"""Try a conjecture on every epoch of recorded runs."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ... import _validate
from ... import markets as known
from ...engine import Trace, record
from ...market import MixedMarket
from ...policies import UCB
from .finding import Case, Finding, Point, direction
from .picture import Curve, draw

TOLERANCE = 1e-9  # As a share of the two sides, which may be long sums.


def _assorted(seed: int) -> list[MixedMarket]:
    """Twenty markets: the course's, some with ties and extreme utilities, and some at random."""
    rng = np.random.default_rng(seed)
    sizes = [(n, int(rng.integers(1, n + 1))) for n in rng.integers(2, 11, 14).tolist()]
    return [
        known.shop(),
        known.shop(1),
        known.graded(10, 4),
        known.lower_bound(8, 2, 1.0, seed),
        known.Market([1, 1, 0.5, 0.5, 0], [1, 0, 1, 0.01, 1], 2),
        known.Market([1], [0.5], 1),
        *(known.uniform(n, K, int(rng.integers(2**32))) for n, K in sizes),
    ]


def _table(role: str, side: Any, trace: Trace) -> Any:
    """A side as an array with a row for each epoch, and one column or a column for each item."""
    M, n = len(trace), trace.market.n
    values = np.asarray(side(trace) if callable(side) else side)
    if values.dtype.kind not in "biuf":
        raise ValueError(f"{role} must be numbers, or a function from a trace to numbers")
    if values.shape == (M,) == (n,) and n > 1:
        raise ValueError(f"a run has {n} epochs and {n} items, so {role} is ambiguous; raise T")
    if values.shape not in [(), (M,), (n,), (M, 1), (1, n), (M, n)]:
        raise ValueError(
            f"{role} has shape {values.shape}, but the run has {M} epochs and {n} items."
            " Give one number for each epoch, each item or each pair. To compare an epoch with the"
            " one before, use np.diff(x, axis=0, prepend=x[:1])"
        )
    return values.astype(float)[:, None] if values.shape == (M,) else values.astype(float)


@np.errstate(all="ignore")
def every_epoch(
    left: Any,
    relation: str,
    right: Any,
    /,
    policy: Any = UCB(),
    markets: MixedMarket | Iterable[MixedMarket] | None = None,
    T: int = 20_000,
    seed: int = 0,
    given: Any = True,
) -> Finding:
    """Look for an epoch in which `left <= right` (or `>=`) is false, in one run on each market.

    Each side is a number, or a function from a `Trace` to a value for each epoch, each item, or
    each pair. So is `given`, which says where the conjecture is meant to hold.
    """
    step, seed = direction(relation), _validate.whole("seed", seed, 0)
    markets = [markets] if isinstance(markets, MixedMarket) else markets
    markets = _assorted(seed) if markets is None else markets
    shops = list(_validate.listing("markets", markets, "markets"))
    cases: list[Case] = []
    closest, undefined, curves = None, None, []
    for run_seed, market in enumerate(shops, seed):
        trace = record(market, policy, T, run_seed)
        policy = trace.policy  # A reader's function is compiled once.
        parts = {"left": left, "right": right, "given": given}
        tables = [_table(role, side, trace) for role, side in parts.items()]
        *both, holds, _ = np.broadcast_arrays(*tables, np.empty((len(trace), 1)))
        small, large = both[::step]
        missing = (holds != 0) & (np.isnan(small) | np.isnan(large) | np.isnan(holds))
        if missing.any() and not undefined:
            undefined = _largest(missing, market, run_seed)
        if not (tested := (holds != 0) & ~missing).any():
            continue
        size = np.nan_to_num(np.abs(small) + np.abs(large), posinf=0)
        error = TOLERANCE * size + 1e-12 * max(1, market.r.max())
        sides = np.where(tested, [small, large, error], np.nan)
        relative = np.clip(np.nan_to_num(small - large - error) / (size + error), -2, 2)
        # The first two decide the best constant, and the last is the closest to failing.
        for score in (np.where(small > error, small / abs(large), 0), -large, relative):
            point = _largest(np.where(tested, np.nan_to_num(score), -np.inf), market, run_seed)
            column = sides[:, :, point.get("item", 0)]
            cases.append(Case(point, *column[:, point["epoch"]].tolist()))
        if not closest or cases[-1].relative > closest.relative:
            closest = cases[-1]
            curves = [Curve("epoch", np.arange(len(trace)), point["epoch"], column)]
    searched = f"{len(shops)} run{'s' * (len(shops) != 1)} with T = {T:,.0f}"
    return Finding(
        step, closest, cases, searched, lambda: draw(curves, step), undefined, bool(undefined)
    )


def _largest(values: Any, market: MixedMarket, seed: int) -> Point:
    """The place of the largest value. `record(market, policy, T, seed)` repeats the run."""
    epoch, item = divmod(int(values.argmax()), values.shape[1])
    place = {"market": market, "seed": seed, "epoch": epoch}
    return place | {"item": item} if values.shape[1] > 1 else place
