"""Plain, slow simulators written from the definitions. They use nothing of mnl_lib.

Each returns the regret of one run: the sum of β* − R(S_t) over T customers.
"""

import math
from itertools import combinations


def revenue(r, u, S):
    return sum(r[i] * u[i] for i in S) / (1 + sum(u[i] for i in S))


def assortments(n, K):
    return [S for k in range(min(n, K) + 1) for S in combinations(range(n), k)]


def best_set(r, u, K):
    """Take the K largest positive scores (r_i − β)u_i and set β to their revenue, until it stalls.

    Given fractions, this is exact.
    """
    best, beta = [], 0
    while True:
        scores = [(price - beta) * weight for price, weight in zip(r, u, strict=True)]
        ranked = sorted(range(len(r)), key=scores.__getitem__, reverse=True)
        S = [i for i in ranked[:K] if scores[i] > 0]
        if revenue(r, u, S) <= beta:
            return best
        best, beta = S, revenue(r, u, S)


def upper_bound(N, purchases, L, a=32, b=80):
    if N == 0:
        return 1.0
    u_hat = purchases / N
    return min(1.0, u_hat + math.sqrt(a * u_hat * L / N) + b * L / N)


def customer(u, S, rng):
    """The item bought, or None."""
    x = rng.random() * (1 + sum(u[i] for i in S))
    for i in S:
        x -= u[i]
        if x < 0:
            return i
    return None


def epoch_policy_regret(r, u, K, T, rng, offer):
    """`offer(epoch, N, purchases)` names each epoch's set."""
    best = revenue(r, u, best_set(r, u, K))
    N, purchases = [0] * len(r), [0] * len(r)
    t, epoch, regret = 0, 0, 0.0
    while t < T:
        S = offer(epoch, N, purchases)
        gap = best - revenue(r, u, S)
        while t < T:
            t, regret = t + 1, regret + gap
            bought = customer(u, S, rng)
            if bought is None:
                break
            purchases[bought] += 1
        epoch += 1
        for i in S:
            N[i] += 1
    return regret


def reference_regret(r, u, K, T, rng, a=32, b=80):
    """MNL-UCB."""
    r, u, L = list(map(float, r)), list(map(float, u)), math.log(len(r) * T)

    def offer(epoch, N, purchases):
        return best_set(r, [upper_bound(N[i], purchases[i], L, a, b) for i in range(len(r))], K)

    return epoch_policy_regret(r, u, K, T, rng, offer)


def explore_then_commit_regret(r, u, K, T, rng, m):
    blocks = [range(len(r))[first : first + K] for first in range(0, len(r), K)]
    committed = []

    def offer(epoch, N, purchases):
        if epoch < m * len(blocks):
            return blocks[epoch // m]
        if not committed:
            committed.append(best_set(r, [sold / m for sold in purchases], K))
        return committed[0]

    return epoch_policy_regret(r, u, K, T, rng, offer)


def naive_regret(r, u, K, T, rng):
    """UCB1 on the non-empty assortments, each tried once in random order."""
    sets = assortments(len(r), K)[1:]
    arms = [sets[j] for j in rng.permutation(len(sets))]
    means = [revenue(r, u, S) for S in arms]
    pulls, rewards = [0] * len(arms), [0.0] * len(arms)
    for t in range(1, T + 1):
        if t <= len(arms):
            arm = t - 1
        else:
            pairs = zip(rewards, pulls, strict=True)
            indices = [won / tries + math.sqrt(2 * math.log(t) / tries) for won, tries in pairs]
            arm = indices.index(max(indices))
        bought = customer(u, arms[arm], rng)
        pulls[arm] += 1
        rewards[arm] += 0 if bought is None else r[bought] / max(r)
    return sum(tries * (max(means) - mean) for tries, mean in zip(pulls, means, strict=True))
