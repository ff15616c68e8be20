"""The statements, what each rests on, and the register of their checks."""

import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

from . import latex


@dataclass(frozen=True, repr=False)
class Claim:
    id: str
    title: str
    chapter: int
    rests_on: tuple[str, ...]  # For a shortcut: the true claims that it distorts.
    statement: str
    counterexample: str = ""
    neighbour: str = ""  # A false statement close to this one, in words.
    slip: dict[str, str] = field(default_factory=dict, compare=False)  # The edits that give it.
    is_neighbour: bool = False

    def quote(self, words: str, **terms: str) -> tuple[latex.Formula, ...]:
        """Find `words` in the statement, and return the formulas that stand at each "?" in them.

        "…" skips any text. `terms` gives a name to what is not arithmetic, such as a sum.
        """
        return latex.quote(self.statement + self.counterexample, words, **terms)

    def falsified(self) -> "Claim":
        """The false neighbour, which the same check must reject."""
        statement = self.statement
        for right, wrong in self.slip.items():
            statement = statement.replace(right, wrong)
        return replace(self, statement=statement, is_neighbour=True)

    @property
    def is_shortcut(self) -> bool:
        """Is the statement false? Its check then passes by reproducing the counterexample."""
        return bool(self.counterexample)

    @property
    def is_foundation(self) -> bool:
        """Is the statement about the program, and not a step of the mathematics?"""
        return self.id[0] == "F"

    @property
    def assumes_small_u(self) -> bool:
        """Does the statement take u ≤ 1? From C3 on all do, but for P5 and the lower bound."""
        return self.id[0] in "CPB" and self.id not in ("C1", "C2", "P5")

    @property
    def check(self) -> Callable[["Claim", Any], Any]:
        return CHECKS[self.id]

    def __repr__(self) -> str:
        return f"{self.id}. {self.title}{' (false)' if self.is_shortcut else ''}"

    def _repr_markdown_(self) -> str:
        text = f"**{self.id}. {self.title}.** {self.statement}"
        if self.is_shortcut:
            text = (
                f"**{self.id}. A false shortcut: “{self.title}.”** {self.statement}\n\n"
                f"**This is false.** {self.counterexample}"
            )
        # One line a paragraph: a quotation mark inside a formula would be typeset as ">".
        return "\n>\n".join(f"> {' '.join(part.split())}" for part in text.split("\n\n"))


def _read() -> dict[str, Claim]:
    text = (files(__package__) / "statements.toml").read_text(encoding="utf-8")
    return {
        id: Claim(id, **entry | {"rests_on": tuple(entry["rests_on"])})
        for id, entry in tomllib.loads(text).items()
    }


LEDGER = _read()
CHECKS: dict[str, Callable[[Claim, Any], Any]] = {}


def checks(id: str) -> Callable[[Any], Any]:
    """Make the decorated function the check of a claim."""
    return lambda check: CHECKS.setdefault(id, check)


def select(ids: Iterable[str]) -> list[Claim]:
    """The claims with these ids, in the order given; all of them if there are no ids."""
    wanted = [str(id).upper() for id in ids]
    if unknown := [id for id in wanted if id not in LEDGER]:
        raise ValueError(f"unknown claim {', '.join(unknown)}; the ids are {', '.join(LEDGER)}")
    return [LEDGER[id] for id in dict.fromkeys(wanted or LEDGER)]


def dependants(*ids: str) -> list[str]:
    """The true claims whose proofs use any of these, directly or not, in course order."""
    roots = {claim.id for claim in select(ids)} if ids else set()
    found: list[str] = []
    for claim in LEDGER.values():  # A claim rests only on earlier ones, so one pass is enough.
        if not claim.is_shortcut and roots.union(found).intersection(claim.rests_on):
            found.append(claim.id)
    return found


@dataclass(frozen=True, repr=False)
class Statements:
    claims: tuple[Claim, ...]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.claims))

    def _repr_markdown_(self) -> str:
        return "\n\n<!-- -->\n\n".join(claim._repr_markdown_() for claim in self.claims)


def state(*ids: str) -> Statements:
    """The statements of these claims, for a notebook to show."""
    return Statements(tuple(select(ids)))
