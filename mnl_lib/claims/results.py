"""Run checks, and say which steps fell and what rests on them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..bounds import utilities
from ..market import MixedMarket
from . import display
from .evidence import Evidence, Method
from .ledger import Claim, dependants, select
from .setting import ASSUMPTIONS, SMALL, Setting

# In a narrow column, a browser would break "1e-9" at its hyphen.
_UNBROKEN = str.maketrans(" -", "\N{NO-BREAK SPACE}\N{MINUS SIGN}")


@dataclass(frozen=True, repr=False)
class Outcome:
    """The result of one claim's check, or of the same check on its false neighbour."""

    claim: Claim
    evidence: tuple[Evidence, ...]
    neighbour: bool = False

    @property
    def passed(self) -> bool:
        return bool(self.evidence) and all(part.passed for part in self.evidence)

    @property
    def contradicted(self) -> bool:
        """Did a comparison come out wrong? A check also fails if it had nothing to test."""
        return not all(part.held for part in self.evidence)

    @property
    def verdict(self) -> str:
        if self.passed:
            return "refuted, as it should be" if self.claim.is_shortcut else "passed"
        return "FAILED" if self.contradicted else "NOT TESTED"

    def __repr__(self) -> str:
        return f"{self.claim.id}{' (false neighbour)' * self.neighbour}: {self.verdict}"


@dataclass(frozen=True, repr=False)
class Report:
    outcomes: tuple[Outcome, ...]
    notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    def __getitem__(self, id: str) -> Outcome:
        return {outcome.claim.id: outcome for outcome in self}[id]

    @property
    def passed(self) -> bool:
        return not self.failed

    @property
    def failed(self) -> list[str]:
        return [outcome.claim.id for outcome in self if not outcome.passed]

    @property
    def first_to_fall(self) -> list[str]:
        """The failed claims that rest on no other failed claim."""
        later = dependants(*self.failed)
        return [id for id in self.failed if id not in later]

    @property
    def undermined(self) -> list[str]:
        """The claims, checked here or not, that did not fail but whose proofs use one that did."""
        return [id for id in dependants(*self.failed) if id not in self.failed]

    @property
    def summary(self) -> str:
        total = len(self.outcomes)
        text = f"{total - len(self.failed)} of {total} passed."
        if self.failed:
            text += f" First to fall: {', '.join(self.first_to_fall)}."
        if self.undermined:
            text += f" Left without a proof: {', '.join(self.undermined)}."
        return text

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self), self.summary])

    def _repr_markdown_(self) -> str:
        rows = [["Claim", "Verdict", *display.COLUMNS], [":--"] * 4 + ["--:"] * 4]
        for outcome in self:
            mark = "✓" if outcome.passed else "✗"
            verdict = f"{mark} {outcome.verdict.split(',')[0]}".translate(_UNBROKEN)
            lead = [f"**{outcome.claim.id}{'′' * outcome.neighbour}**", verdict]
            for part in outcome.evidence:
                what, method, *numbers = display.cells(part)
                numbers = [cell.translate(_UNBROKEN) for cell in numbers]
                rows.append([*lead, what if part.passed else f"**✗ {what}**", method, *numbers])
                lead = ["", ""]
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        summary = [self.summary] if self.failed or len(self.outcomes) > 1 else []
        return "\n\n".join([*self.notes, table, *summary])


def run(claim: Claim, setting: Setting, neighbour: bool = False) -> Outcome:
    arguments = claim.neighbour.arguments if neighbour and claim.neighbour else {}
    return Outcome(claim, tuple(claim.check(setting, **arguments)), bool(arguments))


def _neighbours(wanted: bool | str | Iterable[str], claims: list[Claim]) -> dict[str, str]:
    """The false statements to check in place of true ones, by id."""
    available = {claim.id: claim.neighbour.statement for claim in claims if claim.neighbour}
    if isinstance(wanted, bool):
        return available if wanted else {}
    ids = [wanted] if isinstance(wanted, str) else list(wanted)
    ids = [claim.id for claim in select(ids)] if ids else []
    if wrong := [id for id in ids if id not in available]:
        raise ValueError(f"neighbour must name true claims that are being checked; got {wrong}")
    return {id: available[id] for id in ids}


def check(
    *ids: str,
    seed: int = 0,
    market: MixedMarket | None = None,
    neighbour: bool | str | Iterable[str] = False,
    broken: str | None = None,
    radius: tuple[float, float] | None = None,
    T: int | None = None,
    allow_large_u: bool = False,
) -> Report:
    """Check these claims, or the whole ledger if no id is given.

    `market` replaces the course's markets, in all but the lower bound and the shortcuts.
    `neighbour` swaps in the false neighbours of the claims that it names, or of all if True.
    `broken` names one of ASSUMPTIONS. `radius` is the (a, b) of MNL-UCB in C8 and P1 to P7, and
    `T` the length of each recorded run.
    """
    claims, notes = select(ids), []
    options: dict[str, Any] = {"market": market, "radius": radius}
    if broken is not None:
        if broken not in ASSUMPTIONS:
            raise ValueError(f"broken must be one of {', '.join(ASSUMPTIONS)}; got {broken!r}")
        description, arguments = ASSUMPTIONS[broken]
        if clash := [name for name in arguments if options.get(name) is not None]:
            raise ValueError(f"broken={broken!r} sets the {clash[0]} itself; give one or the other")
        options |= arguments
        notes.append(f"Broken on purpose: {description}.")
    setting = Setting(seed, options["market"], options["radius"], T)

    if setting.market:
        u = utilities(setting.market)
        needy = [claim.id for claim in claims if claim.assumes_small_u]
        if needy and u.max() > 1 and not (allow_large_u or options.get("allow_large_u")):
            raise ValueError(
                f"u[{u.argmax()}] is {u.max():g}, but {needy[0]} assumes that every u is at most 1."
                " Pass allow_large_u=True to see what fails without that assumption."
            )
        if setting.market.n > SMALL:
            notes.append(f"Checks that try every set use the {SMALL} items with the largest r·u.")

    false = _neighbours(neighbour, claims)
    notes += [f"**{id}′**, a false neighbour of {id}: {text}" for id, text in false.items()]
    outcomes = tuple(run(claim, setting, claim.id in false) for claim in claims)
    if any(not e.tested and e.method is Method.PATHWISE for o in outcomes for e in o.evidence):
        notes.append(
            "A step was not tested: no index left 1 while its hypotheses held. A larger T may help."
        )
    return Report(outcomes, tuple(notes))
