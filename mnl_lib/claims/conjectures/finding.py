"""What a search found, as attributes, as sentences and as a picture."""

import io
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...market import MixedMarket

ALT = (
    "Both sides along each variable, above the room between them. Red marks where the claim fails."
)
Point = dict[str, Any]


def direction(relation: Any) -> int:
    """1 if the left side is meant to be the smaller, and −1 if the right side is."""
    if relation not in ("<=", "≤", ">=", "≥"):
        raise ValueError(
            f'relation must be "<=" or ">=", got {relation!r}. Rounding cannot tell < from ≤;'
            " for an identity, try both directions"
        )
    return 1 if relation in ("<=", "≤") else -1


class Case(NamedTuple):
    """The two sides at one point, arranged so that the conjecture says small ≤ large."""

    point: Point
    small: float
    large: float
    error: float  # What rounding could do to their difference.
    guessed: bool = False  # That error is only an estimate.

    @property
    def excess(self) -> float:
        """By how much the conjecture fails, beyond rounding."""
        return (self.small - self.large if self.small != self.large else 0) - self.error

    @property
    def relative(self) -> float:
        """The excess as a share of the sides, from −1 to 1."""
        size = abs(self.small) + abs(self.large) + self.error
        return self.excess / size if 0 < size < math.inf else (1 if self.excess > 0 else -1)


@dataclass(frozen=True, repr=False)
class Finding:
    step: int  # The direction.
    case: Case | None  # Where it fails, or else comes closest to failing.
    cases: list[Case]
    searched: str
    figure: Callable[[], Any]  # Both sides through that case, as a matplotlib figure, or None.
    undefined: Point | None  # Where a side is not a number, if anywhere.
    gap: bool  # That point is not just the end of a range, as with 0·ln 0.
    left_out: Point | None = None  # Where floats overflow, or rounding hides the values.

    @property
    def tightest(self) -> Point | None:
        return self.case.point if self.case else None

    @property
    def sides(self) -> Any:
        return (self.case.small, self.case.large)[:: self.step] if self.case else None

    @property
    def fails(self) -> bool:
        return self.case is not None and self.case.excess > 0

    @property
    def passed(self) -> bool:
        return self.case is not None and not self.fails and not self.gap

    @property
    def counterexample(self) -> Point | None:
        return self.case.point if self.case and self.fails and not self.case.guessed else None

    @property
    def best_constant(self) -> float | None:
        """The best c found in "left ≤ c·right", or in "left ≥ c·right"."""
        known = [c for c in self.cases if c.small > c.error and c.large < math.inf]
        signed = any(c.large < -c.error for c in self.cases)
        if signed or not known or all(c.large <= c.error for c in self.cases):
            return None
        factor = max((c.small - c.error / 2) / (c.large + c.error / 2 or 1e-320) for c in known)
        return (factor if factor < 1e12 else math.inf) ** self.step if factor else None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return " ".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        left, right = _apart(self.sides or (0, 0), self.fails)
        place = _place(self.tightest)
        sides = f"the left side is {left} and the right side is {right}"
        if self.counterexample:
            yield f"Refuted. At {place}, {sides}."
        elif self.fails:
            yield f"Seems false. At {place}, {sides}. Your code needs real floats, so its rounding"
            yield "could not be followed. Check that point by hand."
        elif self.passed:
            yield f"No counterexample found. This was a search of {self.searched}, not a proof."
            yield f"The tightest case is {place}, where {sides}."
        else:
            yield "Undecided."
        if self.gap:
            yield f"A side is not a number (NaN) at {_place(self.undefined)}."
            yield "Mend the formula, or leave such cases out with given=."
        elif not self.case:
            yield "No case met the hypothesis and could be computed."
        elif self.undefined:
            yield "A side is not a number (NaN) at the very end of a range, as at"
            yield f"{_place(self.undefined)}. That end was only approached, and has not passed."
        if self.left_out and not self.fails:
            yield f"Cases that floats cannot settle were left out, such as {_place(self.left_out)}."
        if (self.fails or self.passed) and (c := self.best_constant) is not None:
            form = "left ≤ c × right" if self.step > 0 else "left ≥ c × right"
            if 0 < c < math.inf:
                yield f"The best constant found for {form} is c = {_apart((c, 1), self.fails)[0]}."
            else:
                yield f"No constant c > 0 seems to give {form}."

    def _ipython_display_(self) -> None:
        from IPython.display import Image, display

        from ...ui import style, text

        verdict, _, details = repr(self).partition(". ")
        colour = style.RED if self.counterexample else style.GREEN if self.passed else style.GREY
        html = text.verdict_box(verdict, details, colour)
        display({"text/plain": repr(self), "text/html": html}, raw=True)
        if (figure := self.figure()) is not None:
            figure.savefig(png := io.BytesIO(), format="png", dpi=100, metadata={"Software": None})
            display(Image(png.getvalue(), alt=ALT))


def _apart(pair: tuple[float, float], needed: bool) -> tuple[str, str]:
    """Two numbers to four figures, or to as many as are needed to show that they differ."""
    a, b = pair
    digits = next((d + 1 for d in range(3, 16) if not needed or f"{a:.{d}g}" != f"{b:.{d}g}"), 0)
    return (f"{a:.{digits}g}", f"{b:.{digits}g}") if digits else (str(a), str(b))


def _place(point: Point | None) -> str:
    return ", ".join(
        f"market = (n = {x.n}, K = {x.K})"
        if isinstance(x, MixedMarket)
        else f"{name} = {repr(x).removesuffix('.0')}"
        for name, x in (point or {}).items()
    )
