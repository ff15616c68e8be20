"""MNL-UCB, one customer at a time."""

from numpy.typing import ArrayLike

from . import _validate
from .assortment import best_assortment
from .epochs import log_term
from .market import NO_PURCHASE, Seed, generator
from .policies import UCB, NaiveUCB, Policy


class Seller:
    """Call `offer()` for each customer, then `observe(choice)`. The seller never sees u."""

    def __init__(
        self, r: ArrayLike, K: int, T: int, rng: Seed = None, policy: Policy = UCB()
    ) -> None:
        self.r, self.names = _validate.amounts("r", r), _validate.names(r) or []
        self.n, self.K, self.T = len(self.r), _validate.whole("K", K), _validate.whole("T", T)
        self.L, self.rng, self.policy = log_term(self.n, T), generator(rng), _in_epochs(policy)
        self.N = [0] * self.n  # The completed epochs that offered each item.
        self.purchases = [0] * self.n
        self.u_bar = [1.0] * self.n  # The indices.
        self.epochs = 0
        self.S: tuple[int, ...] | None = None  # None between epochs.

    def index(self, i: int) -> float:
        """ū_i: the highest utility that item i's record makes plausible."""
        return self.policy.index_at(self.N[i], self.purchases[i], self.L, self.rng)

    def offer(self) -> tuple[int, ...]:
        """The set for the next customer. It is chosen anew only when an epoch begins."""
        if self.S is None:
            for i in range(self.n):
                if self.policy.renews(self.N[i], self.T):  # Always, in MNL-UCB.
                    self.u_bar[i] = self.index(i)
            fixed = self.policy.fixed_set(self.epochs, self.n, self.K, self.T)  # None, in MNL-UCB.
            self.S = fixed or best_assortment(self.r, self.u_bar, self.K).items
        return self.S

    def observe(self, choice: int | str) -> None:
        """Count a purchase, or end the epoch if the customer bought nothing."""
        choice, S = _validate.choice(choice, self.S, self.names)
        if choice == NO_PURCHASE:
            for i in S:
                self.N[i] += 1
            self.epochs += 1
            self.S = None
        else:
            self.purchases[choice] += 1


def _in_epochs(policy: Policy) -> Policy:
    if not isinstance(policy, Policy) or isinstance(policy, NaiveUCB):
        raise ValueError(
            f"policy must work in epochs, like UCB() or IndexPolicy(function); got {policy!r}"
        )
    return policy
