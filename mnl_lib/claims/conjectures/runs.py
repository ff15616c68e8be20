"""Try a conjecture on every epoch of recorded runs."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ... import _validate
from ... import markets as known
from ...engine import Trace, record
from ...market import MixedMarket
from ...policies import UCB
from .finding import Curve, Finding, direction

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
    with np.errstate(all="ignore"):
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
    shops = _assorted(seed) if markets is None else _validate.listing("markets", markets, "markets")
    closest, tightest, sides, undefined, curves = -np.inf, None, None, None, []
    runs, ratios, signed = 0, [], False
    for runs, market in enumerate(shops, 1):
        trace = record(market, policy, T, seed + runs - 1)
        policy = trace.policy  # A reader's function is compiled once.
        tables = [
            _table(*part, trace) for part in [("left", left), ("right", right), ("given", given)]
        ]
        *both, holds, _ = np.broadcast_arrays(*tables, np.empty((len(trace), 1)))
        small, large = (np.where(holds != 0, side, 0) for side in both[::step])
        missing = np.isnan(small) | np.isnan(large) | np.isnan(holds)
        if missing.any() and not undefined:
            undefined = _where(trace, seed + runs - 1, missing)
        if not (tested := (holds != 0) & ~missing).any():
            continue
        size = np.nan_to_num(np.abs(small) + np.abs(large), posinf=0)
        error = TOLERANCE * size + 1e-12 * max(1, market.r.max())
        with np.errstate(all="ignore"):
            excess = np.nan_to_num(small - large - error)
            score = np.where(tested, np.clip(excess / (size + error), -2, 2), -np.inf)
            ratios += [(small / large)[tested & (small > error)].max(initial=0)]
        signed |= bool((large < -error).any())
        if score.max() > closest:
            closest, tightest = score.max(), _where(trace, seed + runs - 1, score)
            epoch, item = tightest["epoch"], tightest.get("item", 0)
            sides = float(both[0][epoch, item]), float(both[1][epoch, item])
            columns = [np.where(tested, x, np.nan)[:, item] for x in (small, large, error)]
            curves = [
                Curve("epoch", np.arange(len(trace), dtype=float), np.transpose(columns), epoch)
            ]
    factor = float(max(ratios, default=0))
    return Finding(
        relation="≤≥"[step < 0],
        tightest=tightest,
        sides=sides,
        refuted=bool(closest > 0),
        undefined=undefined,
        only_at_ends=undefined is None,
        left_out=None,
        best_constant=factor**step if 0 < factor < np.inf and not signed else None,
        searched=f"{runs} run{'s' * (runs != 1)} with T = {T:,.0f}",
        curves=lambda: curves,
    )


def _where(trace: Trace, seed: int, values: Any) -> dict[str, Any]:
    """The place of the largest value. `record(market, policy, T, seed)` repeats the run."""
    epoch, item = divmod(int(values.argmax()), values.shape[1])
    place = {"market": trace.market, "seed": seed, "epoch": epoch}
    return place | {"item": item} if values.shape[1] > 1 else place
