"""Verdicts, one at a time and remembered, so that a switch reruns only what it must."""

from functools import lru_cache

from ...claims import ASSUMPTIONS, LEDGER, Outcome
from ...claims.outcome import run
from ...claims.setting import Setting

TRUE = [id for id, claim in LEDGER.items() if not claim.is_shortcut]


@lru_cache(maxsize=1)  # A setting keeps its recorded runs, which are large.
def _setting(seed: int, broken: str) -> Setting:
    arguments = ASSUMPTIONS[broken].arguments if broken else {}
    return Setting(seed, arguments.get("market"), arguments.get("radius"))


@lru_cache(maxsize=4096)
def verdict(id: str, seed: int, broken: str, neighbour: bool) -> Outcome:
    """What `claims.check` would say of one claim. `broken` is "" if nothing is."""
    return run(LEDGER[id].falsified() if neighbour else LEDGER[id], _setting(seed, broken))
