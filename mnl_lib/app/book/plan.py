"""Which of an explorer's millions of settings the book draws, most needed first."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product, zip_longest
from typing import Any

from ...ui import Explorer

STOPS, TOGETHER, SAMPLES = 8, 3, 3  # The least: on a slider, on each of n, K and T, and of seeds.
MOST = 256  # Positions of one control.
KINDS = "slider", "choice", "toggle", "pick", "seed"  # Any other is set only by the presets.
State = tuple[Any, ...]  # The place of each control.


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

    def state(self, /, **changes: Any) -> State:
        values = self.explorer.values(**changes)
        return tuple(c.place(values[name]) for name, c in self.explorer.controls.items())

    def values(self, state: State) -> dict[str, Any]:
        controls = self.explorer.controls.items()
        return {name: c.at(place) for (name, c), place in zip(controls, state, strict=True)}

    def _places(self, i: int, start: State) -> list[Any]:
        """Where a control may go, in the order in which those places are drawn."""
        first, size = self.opening[i], len(self.shapes[i].get("names", ()))
        match self.kinds[i]:
            case "pick":
                return [tuple(sorted({*start[i]} ^ {*flip})) for flip in _subsets(range(size))]
            case "seed":
                return list(range(first, first + 2 * SAMPLES))
            case "toggle":
                return [first, not first]
            case "fixed":
                return [start[i]]
        places = _coarse_first(first, size)
        # A long simulation's time grows with its sizes, so the large ones come late, if at all.
        if i in self.sizes and inspect.isgeneratorfunction(self.explorer.draw):
            if self.names[i] == "T":
                longer = range(first + 1, min(size, max(first + 4, STOPS)))
                return [*_coarse_first(first, first + 1), *longer]
            halfway = _coarse_first(first, (first + size + 1) // 2)
            return list(dict.fromkeys([*halfway[:TOGETHER], *places]))
        return places

    def _line(self, start: State, i: int) -> list[State]:
        """The settings that one control reaches."""
        return [(*start[:i], place, *start[i + 1 :]) for place in self._places(i, start)]

    def _grids(self, moving: Sequence[int], most: int = MOST) -> Iterator[State]:
        """Every combination of these controls' first two places, then three, and so on."""
        places = [self._places(i, self.opening) for i in range(len(self.names))]
        for stops in range(2, min(most, max((len(places[i]) for i in moving), default=0)) + 1):
            yield from product(
                *(row[: stops if i in moving else 1] for i, row in enumerate(places))
            )

    def _approach(self, goal: State) -> Iterator[State]:
        """The settings on the way from the nearest button to `goal`, in any order of moves."""
        start = min([self.opening, *self.presets], key=lambda s: len(_differences(s, goal)))
        for moved in _subsets(_differences(start, goal)):
            yield tuple((goal if i in moved else start)[i] for i in range(len(goal)))

    def required(self) -> list[State]:
        """Every named setting, each control moved from the opening, and n, K and T together."""
        states = [self.opening, *self.presets, *chain(*map(self._approach, self.cited))]
        states += self._grids(self.sizes, TOGETHER)
        starts = [self.opening, *(self.presets if "fixed" in self.kinds else [])]
        for start, (i, kind) in product(starts, enumerate(self.kinds)):
            flips = 1 + len(self.shapes[i].get("names", ()))
            stops = {"slider": STOPS, "seed": SAMPLES, "pick": flips}.get(kind, MOST)
            states += self._line(start, i)[:stops]
        return list(dict.fromkeys(states))

    def optional(self) -> Iterator[State]:
        """The rest, taking turns between finer sliders, moves from presets, and joint moves."""
        seen, every = set(self.required()), range(len(self.names))

        def new(states: Iterable[State | None]) -> Iterator[State]:
            for state in states:
                if state is not None and state not in seen:
                    seen.add(state)
                    yield state

        def lines(starts: Sequence[State]) -> Iterator[State]:
            return new(chain(*zip_longest(*(self._line(s, i) for s in starts for i in every))))

        sizes, presets = new(self._grids(self.sizes)), lines(self.presets)
        joint = new(self._grids([i for i in every if self.kinds[i] != "seed"]))
        turns = [lines([self.opening]), presets, presets, joint, *[sizes] * len(self.sizes) ** 2]
        while states := [state for turn in turns for state in islice(turn, 1)]:
            yield from states
