"""Outcomes as text, which must read the same on every machine, so rounding errors never show."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .evidence import TOLERANCE, Evidence, Method
from .outcome import Outcome

COLUMNS = ["What is compared", "Method", "Observed", "Claimed", "Slack", "Tested"]
LINE = "    {:<44} {:<22} {:>12} {:>14} {:>12}  {}"
# In a narrow column, a browser would break "1e-9" at its hyphen.
_UNBROKEN = str.maketrans(" -", "\N{NO-BREAK SPACE}\N{MINUS SIGN}")


def number(x: float, digits: int = 3) -> str:
    """Three significant figures, or as many as are asked for."""
    if not math.isfinite(x):
        return "none" if math.isnan(x) else f"{x}".replace("inf", "∞")
    if abs(x) < 1e-12:
        return "0"
    # In two stages, so that 0.3125 ± 1e-16 has one answer.
    x = float(f"{float(f'{x:.{digits + 4}g}'):.{digits}g}")
    return f"{x:,.0f}" if 10 ** (digits - 1) <= abs(x) < 1e7 else f"{x:.{digits}g}"


def _from_log(x: float) -> str:
    """eˣ, even if that is beyond the range of a float."""
    if not math.isfinite(x) or abs(x) < 9:
        return number(math.exp(x))
    exponent, rest = divmod(round(x / math.log(10), 7), 1)
    mantissa = round(10**rest, 2)
    return f"{mantissa:g}e{exponent:+03.0f}" if mantissa < 10 else f"1e{exponent + 1:+03.0f}"


def _slack(evidence: Evidence) -> str:
    if math.isnan(evidence.slack):
        return "none"
    if evidence.relation == "=" and evidence.held:
        return f"error < {TOLERANCE:.0e}".replace("-0", "-") if evidence.rounded else "0"
    if evidence.held and abs(evidence.slack) <= TOLERANCE * (1 + abs(evidence.claimed)):
        return "0 (tight)"
    return f"×{_from_log(evidence.slack)}" if evidence.log else number(evidence.slack)


def cells(evidence: Evidence) -> list[str]:
    """One row of a table with the headings COLUMNS."""
    if evidence.method is Method.DECIDED:
        answer = str(evidence.held).lower() if evidence.tested else "undecided"
        return [evidence.what, evidence.method, answer, "true", "", "all values" * evidence.tested]
    show: Callable[[float], str] = _from_log if evidence.log else number
    if not (evidence.held or evidence.log):  # A failure must not read "1 ≤ 1".
        sides = evidence.observed, evidence.claimed
        apart = (k for k in range(3, 12) if len({number(x, k) for x in sides}) == 2)
        show = partial(number, digits=next(apart, 3))
    return [
        evidence.what,
        evidence.method,
        show(evidence.observed),
        f"{evidence.relation} {show(evidence.claimed)}",
        _slack(evidence),
        f"{evidence.tested:,} {evidence.unit.removesuffix('s' * (evidence.tested == 1))}",
    ]


def as_markdown(outcomes: Sequence[Outcome]) -> str:
    """One table for them all, and below it any exact counterexamples."""
    rows, found = [["Claim", "Verdict", *COLUMNS], [":--"] * 4 + ["--:"] * 4], []
    for outcome in outcomes:
        name = f"**{outcome.claim.id}{'′' * outcome.claim.is_neighbour}**"
        verdict = f"{'✓' if outcome.passed else '✗'} {outcome.verdict.split(',')[0]}"
        lead = [name, verdict.translate(_UNBROKEN)]
        for part in outcome.evidence:
            what, method, *numbers = cells(part)
            numbers = [cell.translate(_UNBROKEN) for cell in numbers]
            rows.append([*lead, what if part.passed else f"**✗ {what}**", method, *numbers])
            lead = ["", ""]
        found += [f"{name}: {text}" for text in outcome.counterexamples]
    return "\n\n".join(["\n".join(f"| {' | '.join(row)} |" for row in rows), *found])


def as_text(outcome: Outcome) -> str:
    lines = [f"{outcome.claim.id:<4}{outcome.claim.title}: {outcome.verdict}"]
    for part in outcome.evidence:
        line = LINE.format(*cells(part))
        lines.append(line if part.passed else f"  !{line[3:]}")
    return "\n".join(lines + [f"    {text}" for text in outcome.counterexamples])


def as_json(outcome: Outcome) -> dict[str, Any]:
    def strict(value: Any) -> Any:  # JSON has no NaN or infinity.
        return None if isinstance(value, float) and not math.isfinite(value) else value

    claim = outcome.claim
    return {
        "id": claim.id,
        "passed": outcome.passed,
        "title": claim.title,
        "chapter": claim.chapter,
        "shortcut": claim.is_shortcut,
        "rests_on": claim.rests_on,
        "evidence": [
            {name: strict(value) for name, value in part._asdict().items()}
            | {"passed": part.passed}
            for part in outcome.evidence
        ],
    }
