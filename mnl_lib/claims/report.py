"""Check many claims, and say which steps fell and what rests on them."""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from ..bounds import utilities, width_constants
from ..market import MixedMarket
from ..policies import UCB
from . import table
from .evidence import Method
from .ledger import Claim, dependants, select
from .outcome import Outcome, run
from .setting import ASSUMPTIONS, ENTERS, SMALL, Setting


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
        return all(outcome.passed for outcome in self)

    @property
    def failed(self) -> list[str]:
        """The claims that a comparison contradicted."""
        return [outcome.claim.id for outcome in self if outcome.contradicted]

    @property
    def untested(self) -> list[str]:
        """The claims that were not contradicted, but had a comparison with no case to test."""
        return [o.claim.id for o in self if not o.passed and not o.contradicted]

    @property
    def first_to_fall(self) -> list[str]:
        """The failed claims that rest on no other failed claim."""
        later = dependants(*self.failed)
        return [id for id in self.failed if id not in later]

    @property
    def undermined(self) -> list[str]:
        """The claims, checked here or not, that did not fail but whose proofs use one that did."""
        doubtful: set[str] = set()
        for id in self.failed:
            later, policy = set(dependants(id)), self[id].policy
            if policy:  # It failed for one radius, which says nothing of a claim about another.
                by_b1 = policy.proved and id in ("C8", "P4")  # B1 has its own form of these two.
                later &= set() if by_b1 else ENTERS["radius"]
            doubtful |= later
        return [id for id in dependants(*self.failed) if id in doubtful - set(self.failed)]

    @property
    def summary(self) -> str:
        text = f"{sum(outcome.passed for outcome in self)} of {len(self.outcomes)} passed."
        if self.untested:
            text += f" Not tested, and not contradicted: {', '.join(self.untested)}."
        if self.failed:
            text += f" First to fall: {', '.join(self.first_to_fall)}."
        if any(self[id].claim.is_foundation for id in self.failed):
            text += " A foundation failed, so no simulated evidence can be trusted."
        if self.undermined:
            text += f" Left without a proof: {', '.join(self.undermined)}."
        return text

    def __repr__(self) -> str:
        notes = [note.replace("**", "") for note in self.notes]
        return "\n".join([*notes, *map(repr, self), self.summary])

    def _repr_markdown_(self) -> str:
        summary = [self.summary] if not self.passed or len(self.outcomes) > 1 else []
        return "\n\n".join([*self.notes, table.as_markdown(self.outcomes), *summary])


def _swapped(claims: list[Claim], wanted: bool | str | Iterable[str]) -> list[Claim]:
    """The same claims, with false neighbours in place of the wanted ones."""
    available = [claim.id for claim in claims if claim.neighbour]
    ids = available if wanted is True else [wanted] if isinstance(wanted, str) else wanted or []
    ids = [id.upper() for id in ids]
    if wrong := [id for id in ids if id not in available]:
        raise ValueError(f"neighbour must name true claims that are being checked; got {wrong}")
    return [claim.falsified() if claim.id in ids else claim for claim in claims]


def _notes(outcomes: tuple[Outcome, ...], setting: Setting, given: list[str]) -> Iterator[str]:
    """What a reader would not expect of the arguments that she has `given`."""
    claims = [outcome.claim for outcome in outcomes]
    if setting.market and any(claim.is_neighbour for claim in claims):
        yield "A false neighbour that holds on this market is tried on the course's own."
    if setting.market and setting.market.n > SMALL:
        yield f"Checks that try every set use the {SMALL} items with the largest r·u."
    for name in given:
        if ignoring := [claim.id for claim in claims if claim.id not in ENTERS[name]]:
            yield f"Checked without this {name}: {', '.join(ignoring)}."
    if setting.policy != UCB() and setting.policy.proved:
        A, B = width_constants(*setting.policy.constants)
        yield f"B1 proves this radius without C8 and P4, with A = {A:.3g} and B = {B:.3g}."
    for claim in claims:
        if claim.is_neighbour:
            yield f"**{claim.id}′**, a false neighbour of {claim.id}: {claim.neighbour}"
    if any(not e.tested and e.method is Method.PATHWISE for o in outcomes for e in o.evidence):
        yield "A step was not tested: no index left 1 while its hypotheses held. Try a larger T."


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
    `broken` names one of ASSUMPTIONS. `radius` is the (a, b) of MNL-UCB, and `T` the length of
    each recorded run. A note names the claims that were checked without an argument.
    """
    claims, notes = _swapped(select(ids), neighbour), []
    options: dict[str, Any] = {"market": market, "radius": radius, "T": T}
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

    outcomes = tuple(run(claim, setting) for claim in claims)
    notes += _notes(outcomes, setting, [name for name in ENTERS if options[name] is not None])
    return Report(outcomes, tuple(notes))


def verify_command(ids: list[str], seed: int, as_json: bool) -> int:
    """Print each result as it comes, or all as JSON at the end. Returns the exit status."""
    claims, setting, outcomes = select(ids), Setting(seed), []
    if not as_json:
        print(table.LINE.format(*table.COLUMNS))
    # The bar goes to stderr, and only if that is a terminal.
    for claim in tqdm(claims, unit=" claims", leave=False, disable=None):
        outcomes.append(run(claim, setting))
        if not as_json:
            tqdm.write(table.as_text(outcomes[-1]))
            sys.stdout.flush()
    report = Report(tuple(outcomes))
    if as_json:
        print(json.dumps([table.as_json(outcome) for outcome in report], indent=1, allow_nan=False))
    else:
        print(f"\nSeed {seed}: {report.summary}")
    return 0 if report.passed else 1
