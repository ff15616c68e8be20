"""Which of an explorer's millions of settings the book draws."""

import inspect
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product
from typing import Any, NamedTuple

from ...ui import Explorer

SAMPLES = 3
MOST = 256  # Positions of one control.
KINDS = "slider", "choice", "toggle", "pick", "seed"  # Any other is set only by the presets.
State = tuple[Any, ...]  # The place of each control.


class Detail(NamedTuple):
    from_opening: int  # Stops of each slider.
    from_presets: int  # Stops of each control.
    sizes: int  # Stops of each of n, K and T, in every combination.
    joint: int  # Frames in which all controls move together.


LEAST, SIMULATED, QUICK = Detail(8, 0, 3, 1), Detail(8, 2, 4, 1), Detail(24, 5, 5, 36)


def _coarse_first(first: int, size: int) -> list[int]:
    """Positions below `size`: the first, the ends, then each as far as can be from all before."""
    order = list(dict.fromkeys([first, size - 1, 0]))
    gaps = [min(abs(i - taken) for taken in order) for i in range(size)]
    while max(gaps) and len(order) < MOST:
        order.append(far := gaps.index(max(gaps)))
        gaps = [min(gap, abs(i - far)) for i, gap in enumerate(gaps)]
    return order


def _subsets(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The smallest first."""
    return islice(chain.from_iterable(combinations(items, k) for k in range(len(items) + 1)), MOST)


def _differences(a: State, b: State) -> list[int]:
    return [i for i in range(len(a)) if a[i] != b[i]]


class Plan:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.names = explorer, list(explorer.controls)
        self.shapes = [control.shape() for control in explorer.controls.values()]
        self.kinds = [s["kind"] if s["kind"] in KINDS else "fixed" for s in self.shapes]
        self.opening = self.state()
        self.presets = [self.state(**changes) for changes in explorer.presets.values()]
        self.cited = [self.state(**changes) for changes in explorer.cited]
        self.sizes = [i for i, name in enumerate(self.names) if name in ("n", "K", "T")]
        self.simulates = inspect.isgeneratorfunction(explorer.draw)

    def state(self, /, **changes: Any) -> State:
        values = self.explorer.values(**changes)
        return tuple(c.place(values[name]) for name, c in self.explorer.controls.items())

    def values(self, state: State) -> dict[str, Any]:
        controls = self.explorer.controls.items()
        return {name: c.at(place) for (name, c), place in zip(controls, state, strict=True)}

    def _places(self, i: int, start: State) -> list[Any]:
        """Where a control may go, the most needed places first."""
        first, size = self.opening[i], len(self.shapes[i].get("names", ()))
        match self.kinds[i]:
            case "pick":
                return [tuple(sorted({*start[i]} ^ {*flip})) for flip in _subsets(range(size))]
            case "seed":
                return list(range(first, first + SAMPLES))
            case "toggle":
                return [first, not first]
            case "fixed":
                return [start[i]]
        places = _coarse_first(first, size)
        # A long simulation's time grows with its sizes, so the large ones come late, if at all.
        if i in self.sizes and self.simulates:
            if self.names[i] == "T":
                longer = range(first + 1, min(size, max(first + 4, LEAST.from_opening)))
                return [*_coarse_first(first, first + 1), *longer]
            halfway = _coarse_first(first, (first + size + 1) // 2)
            return list(dict.fromkeys([*halfway[: SIMULATED.sizes], *places]))
        return places

    def _line(self, start: State, i: int) -> list[State]:
        """The settings that one control reaches."""
        return [(*start[:i], place, *start[i + 1 :]) for place in self._places(i, start)]

    def _grid(self, moving: Sequence[int], stops: int) -> Iterator[State]:
        """Every combination of so many stops of these controls."""
        places = [self._places(i, self.opening) for i in range(len(self.names))]
        return product(*(row[: stops if i in moving else 1] for i, row in enumerate(places)))

    def _approach(self, goal: State) -> Iterator[State]:
        """The settings on the way from the nearest button to `goal`, in any order of moves."""
        start = min([self.opening, *self.presets], key=lambda s: len(_differences(s, goal)))
        for moved in _subsets(_differences(start, goal)):
            yield tuple((goal if i in moved else start)[i] for i in range(len(goal)))

    def states(self, detail: Detail) -> list[State]:
        """The settings to draw. The opening comes first."""
        states = [self.opening, *self.presets, *chain(*map(self._approach, self.cited))]
        for i, kind in enumerate(self.kinds):
            stops = detail.from_opening
            if kind != "slider":  # Every option of a menu, and each box.
                stops = max(stops, 1 + len(self.shapes[i].get("names", ())))
            states += self._line(self.opening, i)[:stops]
            for preset in self.presets:
                states += self._line(preset, i)[: detail.from_presets]
        states += self._grid(self.sizes, detail.sizes)
        if moving := [i for i, kind in enumerate(self.kinds) if kind != "seed"]:
            stops = max(k for k in range(1, detail.joint + 1) if k ** len(moving) <= detail.joint)
            states += self._grid(moving, stops)
        return list(dict.fromkeys(states))
