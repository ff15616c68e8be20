"""Chapter 11's exercise checks."""

import math

from ... import bounds
from ...claims import LEDGER
from ...ui import Function, Number

RESTS_ON = {id: list(claim.rests_on) for id, claim in LEDGER.items() if not claim.is_shortcut}


def _undermined(fallen: str, rests_on: dict[str, list[str]]) -> set[str]:
    shaken = {fallen}
    for id, supports in rests_on.items():
        if shaken.intersection(supports):
            shaken.add(id)
    return shaken - {fallen}


def _direct_only(fallen: str, rests_on: dict[str, list[str]]) -> set[str]:
    return {id for id, supports in rests_on.items() if fallen in supports}


def _with_itself(fallen: str, rests_on: dict[str, list[str]]) -> set[str]:
    return _undermined(fallen, rests_on) | {fallen}


def _all_supports(fallen: str, rests_on: dict[str, list[str]]) -> set[str]:
    shaken = {fallen}
    for id, supports in rests_on.items():
        if supports and shaken.issuperset(supports):
            shaken.add(id)
    return shaken - {fallen}


def _backwards(fallen: str, rests_on: dict[str, list[str]]) -> set[str]:
    return {id for id in rests_on if fallen in _undermined(id, rests_on)}


what_falls = Function(
    _undermined,
    "Doubt travels down the arrows, and one pass is enough because no proof looks ahead.",
    {
        _direct_only: "Those use the claim directly. What about the claims that use them?",
        _with_itself: "Nearly. Leave out the fallen claim itself.",
        _all_supports: "One doubtful support is enough to put a proof in doubt.",
        _backwards: "Those are what the claim rests on. Follow the arrows the other way.",
    },
    [("A", {"A": [], "B": ["A"], "C": ["B"], "D": []}), *((id, RESTS_ON) for id in RESTS_ON)],
    same=lambda got, expected: set(got) == expected,
)

best_constant = Number(
    float(bounds.H(2, 1)),
    "That is ln(32/27), Chernoff's own exponent at μ = 1 and Δ = 1.",
    {
        1 / 8: "That is the constant that we proved. It can be raised.",
        1 / 5: "That is the false neighbour, which the check rejects.",
        1 / 6: "That is what C3 gives at this point. Use H itself, not its lower bound.",
        -float(bounds.H(2, 1)): "The minus sign is already in the exponent, so c is positive.",
        27 / 32: "That is e⁻ᶜ. Take its logarithm, and change the sign.",
        float(bounds.H(2, 1)) / math.log(10): "Use the natural logarithm, not base 10.",
        float(bounds.H(0, 1)): "That is the lower tail. The upper tail has λ = 1 + Δ = 2.",
    },
)

_CHANCE = 2 / (10 * 10**5)

runs_needed = Number(
    math.log(0.05) / math.log1p(-_CHANCE),
    "About 3/p runs, of 100,000 customers each. Rare events have to be computed, not awaited.",
    {
        1 / _CHANCE: "After 1/p runs, the chance of having seen no failure is still 1/e.",
        10**5 * math.log(0.05) / math.log1p(-_CHANCE): "That counts customers. How many runs?",
        math.log10(0.05) / math.log1p(-_CHANCE): "Use the natural logarithm on both sides.",
        -math.log(0.05) / math.log1p(-_CHANCE): "Both logarithms are negative, so k is positive.",
        math.log(0.95) / math.log1p(-_CHANCE): "A clean record should have chance 5%, not 95%.",
        math.log(0.05) / math.log1p(-_CHANCE / 2): "The chance in C9 is 2/(nT), not 1/(nT).",
    },
    tolerance=0.02,
)
