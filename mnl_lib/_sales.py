"""Read a record of offers and choices, in the forms that people keep one."""

from collections import Counter
from typing import Any

import numpy as np

from . import _validate

Item = int | str
Visits = Counter[tuple[frozenset[Item], Item | None]]  # (offer, choice) → customers
MAX_ITEM_NUMBER = 10**8
_NOTHING = {"", "-1", "-1.0", "None", "nan", "<NA>"}  # No purchase, or an empty cell, as text.


def _item(value: Any) -> Item | None:
    if (text := str(value).strip()) in _NOTHING:
        return None
    if isinstance(value, str):
        return text
    return _validate.whole("an item that is not a name", value, 0, MAX_ITEM_NUMBER)


def _is_table(rows: list[Any], chosen: list[Any], n: int | None) -> bool:
    """Do the rows mark the offered items with True or 1, rather than list them?"""
    cells = [cell for row in rows for cell in row]
    if len(set(map(len, rows))) != 1 or not cells or not set(cells) <= {0, 1}:
        return False
    if isinstance(cells[0], bool | np.bool_):
        return True
    if n not in (None, len(rows[0])) or len(rows[0]) == 1:
        return False
    if len(rows[0]) > 2 or any(a == b for a, b in rows):
        return True  # As a list, some row would repeat an item.
    # Only [0, 1] and [1, 0] are left. If they are lists, about half the sales fall on a 0.
    on_zero = [row[int(i)] == 0 for row, i in zip(rows, chosen, strict=True) if _item(i) in (0, 1)]
    if len(set(rows)) == 1 or 4 * sum(on_zero) > len(on_zero):
        return False
    raise ValueError(
        "offers is ambiguous: [1, 0] can mean items 1 and 0, or a table's mark for item 0 alone."
        " For a table pass np.array(offers, bool); for lists of items, sort each list"
    )


def _offered(offers: Any, chosen: list[Any], n: int | None) -> tuple[list[Any], list[Any]]:
    """Each customer's items, and the columns of the table if the offers are one."""
    columns = list(getattr(offers, "columns", []))
    rows = offers.to_numpy(object, na_value=None) if columns else offers
    if isinstance(offers, np.ndarray) and offers.dtype == bool and offers.ndim == 2:
        columns = list(range(offers.shape[1]))  # Known even with no customers.
    rows = _validate.listing("offers", rows.tolist() if hasattr(rows, "tolist") else rows, "lists")
    rows = [tuple(_validate.listing("each customer's offer", S, "items")) for S in rows]
    if len(rows) != len(chosen):
        raise ValueError(f"there are offers for {len(rows)} customers, but {len(chosen)} choices")
    if columns and {cell for row in rows for cell in row} <= {0, 1, None}:
        if any(None in row for row in rows):
            raise ValueError("the table of offers has empty cells; if they mean 0, use .fillna(0)")
    elif columns and any(max(row.count(0), row.count(1)) > 1 for row in rows):  # So no lists.
        cells = (cell for row in rows for cell in zip(columns, row, strict=True))
        column, stray = next(cell for cell in cells if cell[1] not in (0, 1, None))
        raise ValueError(f"a table of offers holds 0 and 1, but column {column!r} has {stray!r}")
    elif _is_table(rows, chosen, n):
        columns = list(range(len(rows[0])))
    else:
        return rows, []
    if n not in (None, len(columns)):
        raise ValueError(
            f"a table of offers needs a row a customer and a column an item, {n} in all"
        )
    return [tuple(i for i, on in zip(columns, row, strict=True) if on) for row in rows], columns


def read(offers: Any, choices: Any, n: int | None) -> tuple[list[Item], Visits]:
    """The items that occur, and how many customers made each choice from each offer."""
    choices = _validate.matched("choices", choices, "offers", offers)
    chosen = list(_validate.listing("choices", choices, "items"))
    rows, columns = _offered(offers, chosen, n)
    items: list[Any] = [_item(column) for column in columns]
    if len(set(items) - {None}) < len(items):
        raise ValueError(f"each column of offers must be a different item, got {columns}")
    named = bool(items) and isinstance(items[0], str)
    # A number means the column that spells it, as in a CSV's header, or else the one at that place.
    spelled = {int(i): i for i in items if named and str(i).isdecimal()}
    columns_by_number = spelled or dict(enumerate(items if named else []))
    visits: Visits = Counter()
    for t, (row, choice) in enumerate(zip(rows, chosen, strict=True)):
        try:
            S, bought = [i for i in map(_item, row) if i is not None], _item(choice)
            if isinstance(bought, int):
                bought = columns_by_number.get(bought, bought)
            if len(set(S)) < len(S):
                raise ValueError(f"the offer {S} repeats an item, or is no row of 0 and 1")
            if bought is not None and bought not in S:
                raise ValueError(
                    f"the choice {bought!r} was not on offer in {S}; no purchase is None or -1"
                )
        except ValueError as error:
            raise ValueError(f"customer {t}: {error}") from None
        visits[frozenset(S), bought] += 1
    seen = {i for S, _ in visits for i in S}.union(items)
    if len(set(map(type, seen))) > 1:
        number, name = (min(i for i in seen if type(i) is kind) for kind in (int, str))
        raise ValueError(
            f"offers mixes item numbers, such as {number}, with names such as {name!r}"
        )
    return items if named else sorted(seen), visits
