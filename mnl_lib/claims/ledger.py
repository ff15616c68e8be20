"""The ledger: each statement, joined to its check and its false neighbour."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

from .evidence import Evidence
from .formulas import Formula, Misquoted, spaced

Check = Callable[..., Iterable[Evidence]]
Slip = dict[str, str] | None  # Symbols of a statement, and what a false neighbour writes for them.


class Neighbour(NamedTuple):
    """A false statement close to a true one, and the arguments that turn the check on it."""

    statement: str
    arguments: dict[str, Any]


_CHECKS: dict[str, tuple[Check, Neighbour | None]] = {}


def checks(id: str, neighbour: str = "", /, **arguments: Any) -> Callable[[Check], Check]:
    """Make the decorated function the check of a claim. With `arguments` it checks `neighbour`."""

    def register(check: Check) -> Check:
        _CHECKS[id] = check, Neighbour(neighbour, arguments) if neighbour else None
        return check

    return register


@dataclass(frozen=True, repr=False)
class Claim:
    id: str
    title: str
    chapter: int
    rests_on: tuple[str, ...]  # For a shortcut: the true claims that it distorts.
    statement: str
    counterexample: str = ""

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
    def check(self) -> Check:
        return _CHECKS[self.id][0]

    @property
    def neighbour(self) -> Neighbour | None:
        return _CHECKS[self.id][1]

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


def quote(id: str, words: str, slip: Slip = None, /, **terms: str) -> list[Formula]:
    """Find `words` in a statement, and return the formulas that stand at each "?" in them.

    "…" skips any text. `terms` gives a name to what is not arithmetic, such as a sum over a set.
    """
    wild = {"?": "([^$]+?)", "…": ".*?"}
    pattern = "".join(wild.get(token, re.escape(f"{token} ")) for token in spaced(words).split())
    found = re.search(f" {pattern}", f" {spaced(LEDGER[id].statement + LEDGER[id].counterexample)}")
    if not found:
        raise Misquoted(f"{id} does not say: {' '.join(words.split())}")
    edits = {spaced(term): f"{name} " for name, term in terms.items()}
    edits |= {spaced(right): spaced(wrong) for right, wrong in (slip or {}).items()}
    any_edit = f"(?<![^ ])({'|'.join(map(re.escape, edits))})"
    return [
        Formula(re.sub(any_edit, lambda edit: edits.get(edit[1], ""), text))
        for text in found.groups()
    ]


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
