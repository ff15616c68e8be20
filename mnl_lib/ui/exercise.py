"""Exercises that answer back. The question, hints and solution are in the notebook."""

import copy
import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np

from .style import GREEN, GREY, RED
from .text import escape

Status = Literal["Correct", "Not yet", "Not attempted"]


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str

    def __repr__(self) -> str:
        return f"{self.status}. {self.message}"

    def _repr_html_(self) -> str:
        colour = {"Correct": GREEN, "Not yet": RED, "Not attempted": GREY}[self.status]
        return (
            f"<div style='border-left:5px solid {colour};background:{colour}18;padding:.5em .8em'>"
            f"<b>{self.status}.</b> {escape(self.message)}</div>"
        )


UNTOUCHED = Verdict("Not attempted", "Replace the three dots with your answer, and run the cell.")


class Exercise:
    """`answer` is right, for the reason `why`. `mistakes` maps likely wrong answers to advice."""

    def __init__(self, answer: Any, why: str, mistakes: Mapping[Any, str]) -> None:
        self.answer, self.why, self.mistakes = answer, why, mistakes

    def check(self, attempt: Any) -> Verdict:
        if self.is_blank(attempt):
            return UNTOUCHED
        fault = self.fault(attempt, self.answer)
        if fault is None:
            return Verdict("Correct", self.why)
        advice = (text for wrong, text in self.mistakes.items() if not self.fault(attempt, wrong))
        return Verdict("Not yet", next(advice, f"{fault} The hints below may help."))

    def is_blank(self, attempt: Any) -> bool:
        return attempt is ... or attempt is None

    def fault(self, attempt: Any, target: Any) -> str | None:
        """How `attempt` differs from `target`, or None if they agree."""
        raise NotImplementedError


class Number(Exercise):
    """A number, to a relative tolerance. Whole answers must be exact."""

    def __init__(
        self, answer: float, why: str, mistakes: Mapping[float, str], tolerance: float = 5e-3
    ) -> None:
        super().__init__(answer, why, mistakes)
        self.tolerance = 0 if isinstance(answer, int) else tolerance

    def fault(self, attempt: Any, target: Any) -> str | None:
        if not _is_number(attempt):
            return f"The answer is a number, such as 0.25 or 1/4; you gave {attempt!r}."
        if abs(attempt) < 1e300 and math.isclose(attempt, target, rel_tol=self.tolerance):
            return None
        if not self.tolerance and abs(attempt - target) < 1 and attempt % 1:
            return "That is close, but the answer is a whole number. Which way should it round?"
        return f"That is too {'small' if attempt < target else 'large'}."


class OneOf(Exercise):
    """A choice: a letter or a word, in any case; or a set of them or of items, in any order."""

    def fault(self, attempt: Any, target: Any) -> str | None:
        def plain(value: Any) -> set[str]:
            many = isinstance(value, Collection) and not isinstance(value, str)
            text = " ".join(map(str, np.ravel([*value]) if many else [value])).casefold()
            # "B and C", "b, c" and "BC" all name the options B and C.
            words = set(re.findall(r"-?\w+", text)) - {"and"}
            return {part for w in words for part in (w if re.fullmatch("[a-f]+", w) else [w])}

        return None if plain(attempt) == plain(target) else f"It is not {attempt!r}."


class Function(Exercise):
    """A function, compared with a reference on `cases`, each a tuple of arguments.

    Every call gets its own copy of the arguments, so a case may hold a seeded generator.
    """

    def __init__(
        self,
        answer: Callable[..., Any],
        why: str,
        mistakes: Mapping[Callable[..., Any], str],
        cases: Sequence[tuple[Any, ...]],
        same: Callable[[Any, Any], bool] | None = None,
    ) -> None:
        super().__init__(answer, why, mistakes)
        self.cases, self.same = cases, same or _close

    def is_blank(self, attempt: Any) -> bool:
        try:
            return super().is_blank(attempt) or attempt(*copy.deepcopy(self.cases[0])) is ...
        except Exception:
            return False  # `fault` reports it.

    def fault(self, attempt: Any, target: Any) -> str | None:
        if not callable(attempt):
            return "Pass the function itself, without calling it."
        for case in self.cases:
            call = f"For the arguments ({', '.join(map(_brief, case))}) your function"
            with np.errstate(all="ignore"):
                try:
                    got = attempt(*copy.deepcopy(case))
                except Exception as error:
                    return f"{call} raised {type(error).__name__}: {error}."
                expected = target(*copy.deepcopy(case))
            if got is None and expected is not None:
                return f"{call} returned nothing. Is a `return` missing?"
            try:
                agree = self.same(got, expected)
            except (TypeError, ValueError, IndexError):
                agree = False
            if not agree:
                return f"{call} returned {_brief(got)}, but {_brief(expected)} is right."
        return None


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and value == value


def _close(got: Any, expected: Any) -> bool:
    return np.shape(got) == np.shape(expected) and np.allclose(got, expected, 1e-7, 1e-300)


def _brief(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_brief, value[:8]))}{', …' * (len(value) > 8)}]"
    return f"{value:.6g}" if isinstance(value, float) else getattr(value, "__name__", repr(value))
