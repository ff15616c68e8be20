"""What a picture needs in order to draw a market that the reader made."""

import unicodedata
from collections.abc import Sequence

from ... import Market, MixedMarket


def drawable(market: MixedMarket, most: int) -> Market:
    """The market, if it is an MNL market of at most `most` items."""
    if not isinstance(market, Market):
        raise ValueError(
            "this picture needs a Market, with one utility for each item; a MixedMarket has one"
            " for each item and segment"
        )
    if market.n > most:
        raise ValueError(f"this picture draws up to {most:,} items; the market has {market.n:,}")
    return market


def width(text: str) -> int:
    """In letters. A Chinese character counts as two."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def label(name: str, most: int = 10) -> str:
    """A name on one line, cut to the width of `most` letters."""
    text = " ".join("".join(c if c.isprintable() else " " for c in name[:200]).split())
    if width(text) <= most:
        return text
    return next(text[:k] for k in range(most, -1, -1) if width(text[:k]) < most).rstrip() + "…"


def named(market: Market, S: Sequence[int], most: int = 8) -> str:
    """The items of S, for a caption."""
    names = ", ".join(label(market.names[i], 24) for i in S[:most]) or "nothing"
    return f"{names} and {len(S) - most} more" if len(S) > most else names
