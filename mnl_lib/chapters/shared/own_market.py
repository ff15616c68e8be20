"""What a picture needs in order to draw a market that the reader made."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ... import Market, MixedMarket
from ...ui import Explorer, style


def drawable(market: MixedMarket, most: int) -> Market:
    """The market, if it is an MNL market of at most `most` items."""
    if not isinstance(market, Market):
        raise ValueError(
            "this picture needs a Market, with one utility for each item; a MixedMarket has one"
            " for each item and segment"
        )
    at_most(market, most)
    return market


def at_most(market: MixedMarket, most: int) -> MixedMarket:
    if market.n > most:
        raise ValueError(f"this picture draws up to {most:,} items; the market has {market.n:,}")
    return market


def with_market(explorer: Explorer, market: MixedMarket, *presets: str) -> Explorer:
    """The explorer with this market in place of the controls that chose one, and these presets."""
    fixed = {"market": market, "n": market.n, "K": market.K}
    return replace(
        explorer,
        draw=partial(explorer.draw, **fixed),
        controls={name: c for name, c in explorer.controls.items() if name not in fixed},
        presets={name: explorer.presets[name] for name in presets},
        cited=(),
    )


def width(text: str) -> int:
    """In letters. A Chinese character counts as two."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def item_names(market: Market, S: Sequence[int], most: int = 8) -> str:
    """The items of S, for a caption."""
    names = ", ".join(style.label(market.names[i], 24) for i in S[:most]) or "nothing"
    if S and all(market.names[i] == str(i) for i in S):  # Bare numbers would read as amounts.
        names = f"item{'s' * (len(S) > 1)} {names}"
    return f"{names} and {len(S) - most} more" if len(S) > most else names


def large_u_note(market: MixedMarket) -> str:
    """A sentence about the largest utility, if it breaks the theorem's assumption."""
    u = market.segments.max(axis=0)
    if u.max() <= 1:
        return ""
    return (
        f" Item {u.argmax()} has u = {style.number(u.max(), 6)}, but the theorem assumes u ≤ 1:"
        " an index that stops at 1 underrates that item for ever."
    )


def unit(market: MixedMarket) -> float:
    """The highest price, which the theorem takes to be at most 1."""
    return float(market.r.max()) or 1.0


def round_unit(market: MixedMarket) -> float:
    """The power of ten nearest to it, from which a logarithmic axis counts."""
    return 10.0 ** round(math.log10(unit(market)))


def money(x: float, market: MixedMarket, digits: int = 3) -> str:
    """An amount in the market's unit, short enough for a column. Rounding errors read as 0."""
    if abs(x) < 1e-9 * unit(market):
        return "0"
    return style.number(x, digits) if abs(x) < 1e7 else style.short(x)
