"""Run one claim's check."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..policies import UCB
from .evidence import Evidence, Method, always
from .latex import Misquoted
from .ledger import Claim
from .setting import ENTERS, Setting


@dataclass(frozen=True, repr=False)
class Outcome:
    claim: Claim
    evidence: tuple[Evidence, ...]
    policy: UCB | None = None  # Set if the claim was checked with another radius than its own.

    @property
    def passed(self) -> bool:
        return bool(self.evidence) and all(part.passed for part in self.evidence)

    @property
    def contradicted(self) -> bool:
        """Did a comparison come out wrong? A check also fails if it had nothing to test."""
        return not all(part.held for part in self.evidence)

    @property
    def counterexamples(self) -> list[str]:
        return [
            f"“{e.what}” fails at {e.counterexample}." for e in self.evidence if e.counterexample
        ]

    @property
    def verdict(self) -> str:
        if self.passed:
            return "refuted, as it should be" if self.claim.is_shortcut else "passed"
        return "FAILED" if self.contradicted else "NOT TESTED"

    def __repr__(self) -> str:
        return f"{self.claim.id}{' (false neighbour)' * self.claim.is_neighbour}: {self.verdict}"


def rows(claim: Claim, setting: Setting) -> Iterator[Evidence]:
    """A check's comparisons, as they are made. A statement that it cannot read fails it."""
    try:
        yield from claim.check(claim, setting)
    except Misquoted as error:
        failure = always("the check can read the statement", Method.EXACT, False, "statements")
        yield failure._replace(counterexample=f"`{error}`")


def run(claim: Claim, setting: Setting) -> Outcome:
    evidence = tuple(rows(claim, setting))
    if not claim.is_neighbour:
        other_radius = setting.policy != UCB() and claim.id in ENTERS["radius"]
        return Outcome(claim, evidence, setting.policy if other_radius else None)
    if all(part.held for part in evidence):  # A false statement can hold on one market.
        evidence = tuple(rows(claim, Setting(setting.seed)))
    return Outcome(claim, evidence)
