"""Exercises that answer back. The question, hints and solution are in the notebook."""

import copy
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any, Literal

import numpy as np
from IPython.utils.capture import capture_output

from . import reading
from .style import GREEN, GREY, RED
from .text import verdict_box
from .trial import SECONDS, Endless, Outcome, trial

Status = Literal["Correct", "Not yet", "Not attempted", "Not checked"]
HINTS = "The hints below may help."
PRINTED_LINES = 10


@dataclass(frozen=True)
class Verdict:
    """True only if the answer is correct."""

    status: Status
    message: str
    detail: str = ""  # Where her code failed, and the start of what it printed.

    def __bool__(self) -> bool:
        return self.status == "Correct"

    def __repr__(self) -> str:
        return f"{self.status}. {self.message}\n{self.detail}".strip()

    def _repr_html_(self) -> str:
        colour = {"Correct": GREEN, "Not yet": RED}.get(self.status, GREY)
        return verdict_box(self.status, self.message, colour, self.detail)


UNTOUCHED = Verdict("Not attempted", "Replace the three dots with your answer, and run the cell.")


class Fault(Exception):
    """What is wrong with her function, in the checker's own words."""


class Exercise:
    """`answer` is right, for the reason `why`. `mistakes` maps likely wrong answers to advice."""

    def __init__(self, answer: Any, why: str, mistakes: Mapping[Any, str]) -> None:
        self.answer, self.why, self.mistakes = answer, why, mistakes

    def check(self, attempt: Any) -> Verdict:
        """The verdict on any object at all."""
        with capture_output() as printed:
            try:
                verdict = UNTOUCHED if self.is_blank(attempt) else self.judge(attempt)
            except Exception as error:
                said = "The checker itself failed, which says nothing about your answer."
                verdict = Verdict("Not checked", said, _named(error))
        if lines := (printed.stdout + printed.stderr).splitlines():
            shown = [line[:200] for line in lines[:PRINTED_LINES]]
            shown += [f"… and {len(lines) - len(shown):,} more lines"] * (len(lines) > len(shown))
            detail = "\n".join([verdict.detail, "Your code printed:", *shown])
            return replace(verdict, detail=detail.strip())
        return verdict

    def is_blank(self, attempt: Any) -> bool:
        return attempt is ... or attempt is None

    def judge(self, attempt: Any) -> Verdict:
        raise NotImplementedError


class Number(Exercise):
    """A number, to a relative tolerance. Whole answers must be exact."""

    def __init__(
        self, answer: float, why: str, mistakes: Mapping[float, str], tolerance: float = 5e-3
    ) -> None:
        super().__init__(answer, why, mistakes)
        self.tolerance = 0 if isinstance(answer, int) else tolerance

    def judge(self, attempt: Any) -> Verdict:
        x = trial(reading.number, attempt).value
        if x is None:
            said = f"The answer is a number, such as 0.25 or 1/4; you gave {brief(attempt)}."
            comma = " In Python, a comma separates two numbers." * isinstance(attempt, tuple)
            return Verdict("Not yet", said + comma)
        for target, text in [(self.answer, self.why), *self.mistakes.items()]:
            if math.isclose(x, target, rel_tol=self.tolerance or 1e-12):
                return Verdict("Correct" if target == self.answer else "Not yet", text)
        if not self.tolerance and abs(x - self.answer) < 1:
            said = "That is close, but the answer is a whole number. Which way should it round?"
            return Verdict("Not yet", said)
        hint = HINTS
        if any(x == float(f"{self.answer:.{digits}g}") for digits in (1, 2, 3)):
            hint = "If you rounded, give more digits."
        elif 0 < self.answer < 1 and math.isclose(x, 100 * self.answer, rel_tol=0.02):
            hint = "If it is a percentage, divide it by 100."
        side = "small" if x < self.answer else "large"
        return Verdict("Not yet", f"{x:,.10g} is too {side}. {hint}")


class OneOf(Exercise):
    """A letter, or a set of letters or of item numbers.

    `names` are the items' names in order, or a mapping from other words to what they stand for.
    """

    def __init__(
        self,
        answer: Any,
        why: str,
        mistakes: Mapping[Any, str],
        names: Sequence[str] | Mapping[str, Any] = (),
    ) -> None:
        super().__init__(answer, why, mistakes)
        numbered = {name: i for i, name in enumerate(names)}
        self.names = dict(names) if isinstance(names, Mapping) else numbered

    def read(self, attempt: Any) -> frozenset[str]:
        """The letters or item numbers that she means: none if that is not clear."""
        return trial(reading.choice, attempt, self.names).value or frozenset()

    def judge(self, attempt: Any) -> Verdict:
        chosen, right = self.read(attempt), self.read(self.answer)
        if chosen == right:
            return Verdict("Correct", self.why)
        letters = min(right).isalpha()
        if not chosen or any(word.isalpha() != letters for word in chosen):
            form = 'letters, such as "A" or "A, B"' if letters else "item numbers, such as [0, 5]"
            if self.names and not letters:
                form += f", or with the names {', '.join(self.names)}"
            return Verdict("Not yet", f"Answer with {form}; you gave {brief(attempt)}.")
        known = {self.read(wrong): text for wrong, text in self.mistakes.items()}
        if chosen in known:
            return Verdict("Not yet", known[chosen])
        if not (extra := chosen - right):
            return Verdict("Not yet", f"What you chose is right, but there is more. {HINTS}")
        first = min(extra)
        advice = known.get(right | {first}) or known.get(frozenset([first]), HINTS)
        called = {str(i): f": it is {name}" for name, i in self.names.items()}.get(first, "")
        said = f"{first} does not belong" if letters else f"Item {first} does not belong{called}"
        return Verdict("Not yet", f"{said}. {advice}")


def _close(got: Any, expected: Any) -> bool:
    return np.shape(got) == np.shape(expected) and np.allclose(got, expected, 1e-7, 1e-300)


class _Blank(BaseException):
    """Her function still returns the three dots."""


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    value = getattr(function, "py_func", function)(*arguments)  # Compiled, it cannot be stopped.
    if value is ...:
        raise _Blank
    if value is None:
        raise Fault("Your function returned nothing. Is a `return` missing?")
    return list(islice(value, 10**6)) if isinstance(value, Iterator) else value


class Function(Exercise):
    """A function, compared with a reference on `cases`, each a tuple of arguments.

    Every call gets its own copy of the case, so it may hold a seeded generator. To see more than
    one call, `observe(function, *case)` returns what is to be compared. `same(got, expected)`
    may raise a `Fault` to say how they differ, and so may anything that her function calls.
    """

    def __init__(
        self,
        answer: Callable[..., Any],
        why: str,
        mistakes: Mapping[Callable[..., Any], str],
        cases: Sequence[tuple[Any, ...]],
        same: Callable[[Any, Any], bool] = _close,
        observe: Callable[..., Any] = operator.call,
        endless: str = "Does each pass of the loop bring it nearer to its end?",
        seconds: float = SECONDS,
    ) -> None:
        super().__init__(answer, why, mistakes)
        self.cases, self.same, self.observe = cases, same, observe
        self.endless, self.seconds = endless, seconds
        self._known = cache(self._run)  # For the answer and the mistakes, which never change.

    def judge(self, attempt: Any) -> Verdict:
        if not callable(attempt):
            return Verdict("Not yet", "Pass the function itself, without calling it.")
        hers: list[Outcome] = []
        for k in range(len(self.cases)):
            hers.append(self._run(attempt, k))
            if isinstance(hers[-1].error, _Blank):
                return UNTOUCHED
            if isinstance(hers[-1].error, Endless):
                break
        faults = {k: fault for k, got in enumerate(hers) if (fault := self._fault(got, k))}
        if not faults:
            return Verdict("Correct", self.why)
        for wrong, advice in self.mistakes.items():
            if self._resembles(hers, wrong, list(faults)):
                failed = [f"{faults[k]}\n{hers[k].line}" for k in faults if hers[k].error]
                return Verdict("Not yet", advice, "".join(failed[:1]).strip())
        k = min(faults)
        return Verdict("Not yet", f"{faults[k]} {HINTS}", hers[k].line)

    def _run(self, function: Callable[..., Any], k: int) -> Outcome:
        entered = []

        def watched(*arguments: Any) -> Any:
            entered.append(True)
            value = _call(function, *arguments)
            entered.pop()
            return value

        outcome = trial(self.observe, watched, *copy.deepcopy(self.cases[k]), seconds=self.seconds)
        if outcome.error and not entered and not isinstance(outcome.error, Fault | Endless):
            raise outcome.error  # It arose outside the function.
        return outcome

    def _compare(self, got: Outcome, expected: Outcome) -> Outcome:
        """An error here means that she returned something of another kind."""
        return trial(lambda: bool(self.same(got.value, expected.value)))

    def _fault(self, got: Outcome, k: int) -> str | None:
        if (expected := self._known(self.answer, k)).error:
            raise RuntimeError(f"the reference failed with {_named(expected.error)}")
        call = f"For the arguments ({', '.join(map(brief, self.cases[k]))}) your function"
        call = call if self.observe is operator.call else "Your function"
        if isinstance(got.error, Endless):
            return f"{call} was still running after {self.seconds:g} seconds. {self.endless}"
        if got.error and "ellipsis" in _named(got.error):
            return "Three dots are still left in your function, or in an earlier one that it calls."
        if got.error:
            own_words = isinstance(got.error, Fault)
            return str(got.error) if own_words else f"{call} raised {_named(got.error)}."
        if (same := self._compare(got, expected)).value:
            return None
        if isinstance(same.error, Fault):
            return str(same.error)
        return f"{call} returned {brief(got.value)}, but {brief(expected.value)} is right."

    def _resembles(self, hers: list[Outcome], wrong: Callable[..., Any], failed: list[int]) -> bool:
        """She fails once just as `wrong` does, and differs only where either divides by zero."""
        shared = False
        for k, got in enumerate(hers):
            other = self._known(wrong, k)
            failures = {_failure(got), _failure(other)}
            alike = self._compare(got, other).value if failures == {None} else len(failures) == 1
            if not alike and ZeroDivisionError not in failures:
                return False
            shared |= bool(alike) and k in failed
        return shared


def _failure(outcome: Outcome) -> Any:
    """The kind of failure, if any. NumPy divides by zero where Python raises."""
    if outcome.error:
        return str(outcome.error) if isinstance(outcome.error, Fault) else type(outcome.error)
    infinite = isinstance(outcome.value, float) and not math.isfinite(outcome.value)
    return ZeroDivisionError if infinite else None


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}: {trial(str, error).value or ''}"[:300].rstrip(":. ")


def brief(value: Any) -> str:
    """Any object in a few words."""

    def words(value: Any) -> str:
        if isinstance(value, np.random.Generator):
            return "rng"
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(words, value[:8]))}{', …' * (len(value) > 8)}]"
        if isinstance(value, float):
            return f"{value:.6g}"
        return re.sub(" at 0x[0-9a-fA-F]+", "", getattr(value, "__name__", None) or repr(value))

    text = trial(words, value).value or f"a {type(value).__name__}"
    return text if len(text) <= 120 else f"{text[:120]}…"
