"""The `mnl verify` command."""

import json
import math
import sys
from typing import Any

from tqdm import tqdm

from . import display
from .ledger import select
from .results import Outcome, Report, run
from .setting import Setting

_ROW = "    {:<44} {:<22} {:>12} {:>14} {:>12}  {}"


def _strict(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_json(outcome: Outcome) -> dict[str, Any]:
    claim = outcome.claim
    return {
        "id": claim.id,
        "passed": outcome.passed,
        "title": claim.title,
        "chapter": claim.chapter,
        "shortcut": claim.is_shortcut,
        "rests_on": claim.rests_on,
        "evidence": [
            {name: _strict(value) for name, value in part._asdict().items()}
            | {"passed": part.passed}
            for part in outcome.evidence
        ],
    }


def _as_text(outcome: Outcome) -> str:
    lines = [f"{outcome.claim.id:<4}{outcome.claim.title}: {outcome.verdict}"]
    for part in outcome.evidence:
        line = _ROW.format(*display.cells(part))
        lines.append(line if part.passed else f"  !{line[3:]}")
    return "\n".join(lines + [f"    {text}" for text in outcome.counterexamples])


def verify_command(ids: list[str], seed: int, as_json: bool) -> int:
    """Print each result as it comes, or all as JSON at the end. Returns the exit status."""
    claims, setting, outcomes = select(ids), Setting(seed), []
    if not as_json:
        print(_ROW.format(*display.COLUMNS))
    # The bar goes to stderr, and only if that is a terminal.
    for claim in tqdm(claims, unit=" claims", leave=False, disable=None):
        outcomes.append(run(claim, setting))
        if not as_json:
            tqdm.write(_as_text(outcomes[-1]))
            sys.stdout.flush()
    report = Report(tuple(outcomes))
    if as_json:
        print(json.dumps([_as_json(outcome) for outcome in report], indent=1, allow_nan=False))
    else:
        print(f"\nSeed {seed}: {report.summary}")
    return 0 if report.passed else 1
