"""What a search found, as attributes, as sentences and as a picture."""

import base64
import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..._validate import Floats
from ...market import MixedMarket

ALT = (
    "Both sides along each variable, above the room between them. Red marks where the claim fails."
)


def direction(relation: Any) -> int:
    """1 if the left side is meant to be the smaller, and −1 if the right side is."""
    if not isinstance(relation, str) or relation not in ("<=", "≤", ">=", "≥"):
        raise ValueError(
            f'relation must be "<=" or ">=", got {relation!r}. Rounding cannot tell < from ≤;'
            " for an identity, try both directions"
        )
    return 1 if relation in ("<=", "≤") else -1


class Curve(NamedTuple):
    """The two sides along one variable. The conjecture says that small ≤ large."""

    name: str
    x: Floats
    sides: Floats  # A row for each x: small, large, and what rounding could do.
    here: float
    log: bool = False

    @property
    def relative(self) -> bool:
        """Is the room given as a share of the larger side? Against 0 that would always be ±1."""
        return bool((np.sign(self.sides[:, 0]) * np.sign(self.sides[:, 1]) > 0).any())

    @property
    def room(self) -> Floats:
        """What the conjecture has to spare, which is negative where it fails."""
        small, large, _ = self.sides.T
        with np.errstate(all="ignore"):
            return (large - small) / (np.maximum(abs(small), abs(large)) if self.relative else 1)


@dataclass(frozen=True, repr=False)
class Finding:
    relation: str
    tightest: dict[str, Any] | None  # Where it fails, or else comes closest to failing.
    sides: tuple[float, float] | None  # Left and right, there.
    refuted: bool
    undefined: dict[str, Any] | None  # Where a side is not a number, if anywhere.
    only_at_ends: bool  # Such points are all at the ends of ranges, as with 0·ln 0.
    left_out: dict[str, Any] | None  # Where floats overflow, or rounding hides the values.
    best_constant: float | None  # The best c in "left ≤ c·right", or in "left ≥ c·right".
    searched: str
    curves: Callable[[], list[Curve]]

    @property
    def passed(self) -> bool:
        return self.tightest is not None and not self.refuted and self.only_at_ends

    @property
    def counterexample(self) -> dict[str, Any] | None:
        return self.tightest if self.refuted else None

    def __bool__(self) -> bool:
        return self.passed

    def _sentences(self) -> list[str]:
        """The verdict, and then the details."""
        if self.refuted:
            said = ["Refuted.", f"At {_place(self.tightest)}, {self._sides()}."]
        elif self.passed:
            said = [
                "No counterexample found.",
                f"This was a search of {self.searched}, not a proof.",
            ]
            said += [f"The tightest case is {_place(self.tightest)}, where {self._sides()}."]
        elif self.only_at_ends:
            said = ["Undecided.", "No case met the hypothesis and could be computed."]
        else:
            said = ["Undecided.", "Mend the formula, or leave such cases out with given=."]
        if self.undefined and not self.only_at_ends:
            said.insert(
                1 + self.refuted, f"A side is not a number (NaN) at {_place(self.undefined)}."
            )
        elif self.undefined:
            said += [
                f"A side is not a number (NaN) at the very end of a range, as at"
                f" {_place(self.undefined)}, so that end was only approached."
            ]
        if self.left_out and not self.refuted:
            said += [
                f"Cases that floats cannot settle were left out, such as {_place(self.left_out)}."
            ]
        if (c := self.best_constant) is not None and (self.refuted or self.passed):
            form = f"left {self.relation} c × right"
            if 0 < c < math.inf:
                digits = _digits(c, 1) if self.refuted else 4
                said += [f"The best constant found for {form} is c = {c:.{digits}g}."]
            else:
                said += [f"No constant c > 0 seems to give {form}."]
        return said

    def _sides(self) -> str:
        left, right = self.sides or (0, 0)
        digits = _digits(left, right) if self.refuted else 4
        return f"the left side is {left:.{digits}g} and the right side is {right:.{digits}g}"

    def __repr__(self) -> str:
        return " ".join(self._sentences())

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from ...ui import style, text

        verdict, *details = self._sentences()
        colour = style.RED if self.refuted else style.GREEN if self.passed else style.GREY
        html = (
            f"<div style='border-left:5px solid {colour};background:{colour}18;padding:.5em .8em'>"
            f"<b>{verdict}</b> {text.escape(' '.join(details))}</div>"
        )
        display({"text/plain": repr(self), "text/html": html}, raw=True)
        if (figure := self.figure()) is not None:
            figure.savefig(png := io.BytesIO(), format="png", dpi=100, metadata={"Software": None})
            image = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": ALT}
            display(image, metadata={"image/png": {"alt": ALT}}, raw=True)

    def figure(self) -> Any:
        """A matplotlib figure of both sides through the tightest case, or None if there is none."""
        from .picture import draw

        curves = self.curves()
        return draw(curves, direction(self.relation)) if curves else None


def _digits(a: float, b: float) -> int:
    """Enough significant figures to show that a and b differ."""
    return next((d + 1 for d in range(3, 16) if f"{a:.{d}g}" != f"{b:.{d}g}"), 4)


def _place(point: dict[str, Any] | None) -> str:
    return ", ".join(
        f"market = (n = {x.n}, K = {x.K})"
        if isinstance(x, MixedMarket)
        else f"{name} = {repr(x).removesuffix('.0')}"
        for name, x in (point or {}).items()
    )
