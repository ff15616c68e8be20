"""Run a reader's own class, with `offer()` and `observe(choice)`, in plain Python."""

import inspect
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import _validate
from ..market import NO_PURCHASE
from ..policies import Policy
from ..seller import Seller
from .customers import prepare_offer
from .own_code import OwnPolicy, PolicyError, name_of, raised
from .run import Job, Run, random_bits

MAX_KNOWN = 200_000  # Items, over all the offers that a run remembers having checked.


def is_seller(policy: Any) -> bool:
    """Is this meant as a seller's class, be it right or wrong?"""
    made = policy.func if isinstance(policy, partial) else policy
    return isinstance(made, type) and not issubclass(made, Policy)


def is_rewritten(policy: Any) -> bool:
    """Is this of a reader's subclass that replaces a rule, which only a `Seller` would ask?"""
    hers = [kind for kind in type(policy).__mro__ if not kind.__module__.startswith("mnl_lib.")]
    return any({"index", "index_at", "renews", "fixed_set"} & vars(kind).keys() for kind in hers)


class SellerPolicy(OwnPolicy):
    """A policy from a class made as `MySeller(r, K, T, rng)`, or from a `partial` of one."""

    def __init__(self, seller: Callable[..., Any], name: str | None = None) -> None:
        if not is_seller(seller):
            raise PolicyError(f"seller must be a class with offer and observe, got {seller!r}")
        self.seller, made = seller, getattr(seller, "func", seller)
        self._name = name or name_of(seller)
        for method in ("offer", "observe"):
            if not callable(getattr(made, method, None)):
                raise PolicyError(
                    f"policy {self.name} needs the methods offer() and observe(choice),"
                    f" but has no {method}"
                )
        try:
            arguments = inspect.signature(seller).bind("r", "K", "T", "rng")
        except TypeError as error:
            raise PolicyError(
                f"{self.name} is made as {made.__name__}(r, K, T, rng), so it needs"
                f" __init__(self, r, K, T, rng): {error}"
            ) from None
        arguments.apply_defaults()
        # What is known of a policy holds for the library's Seller. A subclass may do anything.
        self.runs = arguments.arguments["policy"] if made is Seller else Policy()

    @property
    def proved(self) -> bool:
        return getattr(self.runs, "proved", False) and not is_rewritten(self.runs)

    @property
    def assumes_small_u(self) -> bool:  # type: ignore[override]
        return type(self.runs) is not Policy and getattr(self.runs, "assumes_small_u", False)


class Offer(NamedTuple):
    """A checked offer. Its items are sorted, so the order in which she lists them has no effect."""

    items: tuple[int, ...]
    choices: list[int | str]  # What `observe` is told: a name if she offered the item by name.
    cumulative: list[float]
    gap: float


class SellerRun(Run):
    in_python = True

    def __init__(self, job: Job, seed: int, j: int) -> None:
        super().__init__(job, seed, j)
        market, policy = job.market, job.policy
        assert isinstance(policy, SellerPolicy)
        self.N, self.sold = [0] * market.n, [0] * market.n
        self.offer = Offer((), [], [], 0.0)
        self.known: dict[tuple[Any, ...], Offer] = {}
        own_rng = np.random.Generator(random_bits(seed, j, 1))  # Apart from the customers'.
        try:
            with job.prints.limited():
                self.seller = policy.seller(market.r.copy(), market.K, job.T, own_rng)
        except Exception as error:
            raise raised(f"{policy.name}(r, K, T, rng)", error) from error
        if isinstance(self.seller, Seller) and not getattr(self.seller, "names", None):
            self.seller.names = list(market.names)  # A subclass may offer its items by name.

    def serve(self, last_customer: int) -> None:
        with self.job.prints.limited():
            self._serve(last_customer)

    def _serve(self, last_customer: int) -> None:
        # The status stays in local variables, as NumPy's scalars would cost more than a seller.
        t, epochs, *_, in_epoch, c, switches, since, gap, regret = self.status[0].item()
        seller, N, sold, logging = self.seller, self.N, self.sold, bool(self.log.size)
        checkpoints, listed = self.job.checkpoints, None
        items, choices, cumulative, _ = self.offer
        checkpoint = int(checkpoints[c])
        for dart in self.rng.random(last_customer - t).tolist():
            try:
                S = seller.offer()
            except Exception as error:
                raise self._failure("offer()", t, error) from error
            S = tuple(S) if type(S) in (tuple, list) else self._listed(S, t)
            if S is not listed:
                listed, before = S, items
                items, choices, cumulative, new_gap = self.offer = self._checked(S, t)
                if items != before:
                    if logging and in_epoch:
                        raise self._refusal(S, t, "to be recorded, it must last a whole epoch")
                    regret += gap * (t - since)
                    gap, since, switches = new_gap, t, switches + (t > 0)
            if logging and not in_epoch:
                self.log[:, epochs] = N, sold, self._indices()

            in_epoch = place = bisect_right(cumulative, dart)
            if place:
                sold[items[place - 1]] += 1
            else:
                epochs += 1
                for i in items:
                    N[i] += 1
            try:
                seller.observe(choices[place])
            except Exception as error:
                raise self._failure(f"observe({choices[place]!r})", t, error) from error

            t += 1
            if t == checkpoint:
                self.curves[:, c] = regret + gap * (t - since), switches
                c += 1
                checkpoint = int(checkpoints[c % len(checkpoints)])
        self.status[0] = t, epochs, 0, len(items), 0, in_epoch, c, switches, since, gap, regret

    def _listed(self, S: Any, t: int) -> tuple[Any, ...]:
        try:
            if isinstance(S, np.ndarray):
                S = S.tolist()
            _validate.listing("an offer", S, "item numbers or names")
        except ValueError as error:
            raise self._refusal(S, t, error) from None
        try:
            return tuple(S)
        except Exception as error:  # A generator runs her code only now.
            raise self._failure("offer()", t, error) from error

    def _checked(self, S: tuple[Any, ...], t: int) -> Offer:
        try:
            return self.known[S]
        except (KeyError, TypeError):
            market = self.job.market
        try:
            numbers = market.items(S).tolist()
        except ValueError as error:
            raise self._refusal(S, t, error) from None
        if (k := len(S)) > market.K:
            raise self._refusal(S, t, f"that is {k} items, and there is room for K = {market.K}")
        names = {i: name for i, name in zip(numbers, S, strict=True) if isinstance(name, str)}
        numbers.sort()
        r, u, shares, _, best = self.world
        gap = best - prepare_offer(self.cumulative, r, u, shares, np.array(numbers, np.int64), k)
        if len(self.known) * (market.K + 10) > MAX_KNOWN:
            self.known.clear()
        choices = [NO_PURCHASE] + [names.get(i, i) for i in numbers]
        self.known[S] = Offer(tuple(numbers), choices, self.cumulative[:k].tolist(), max(gap, 0.0))
        return self.known[S]

    def _failure(self, call: str, t: int, error: Exception) -> PolicyError:
        return raised(f"At customer {t + 1:,}, {self.job.policy.name}.{call}", error)

    def _refusal(self, S: Any, t: int, cause: Any) -> PolicyError:
        return PolicyError(
            f"At customer {t + 1:,}, {self.job.policy.name}.offer() returned {S!r:.80}: {cause}."
        )

    def _indices(self) -> Any:
        """Only a `Seller` is known to have indices."""
        u_bar = getattr(self.seller, "u_bar", ()) if isinstance(self.seller, Seller) else ()
        return np.array(u_bar, float) if len(u_bar) == len(self.N) else np.full(len(self.N), np.nan)

    def records(self) -> tuple[Any, Any, Any, Any]:
        N, sold, indices = np.array([[self.N], [self.sold], [self._indices()]], float)
        return N, sold, indices, [self.offer.items]
