"""Which of an explorer's millions of settings the book draws, most needed first."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product, zip_longest
from typing import Any

from ...ui import Choice, Control, Explorer, Pick, Seed, Slider, Toggle

STOPS, TOGETHER, SAMPLES = 8, 3, 3  # The least: on a slider, on each of n, K and T, and of seeds.
MOST = 256  # Positions of one control.
State = tuple[Any, ...]  # A position for each control: a number, or for a Pick its numbers.


def _coarse_first(first: int, size: int) -> list[int]:
    """Positions below `size`, each as far as can be from all before it."""
    order, gaps = [first], [abs(i - first) for i in range(size)]
    while max(gaps) and len(order) < MOST:
        order.append(far := gaps.index(max(gaps)))
        gaps = [min(gap, abs(i - far)) for i, gap in enumerate(gaps)]
    return order


def _options(control: Control, named: list[Any]) -> list[Any]:
    if isinstance(control, Slider):
        return control.values
    if isinstance(control, Choice | Toggle):
        return control.ends()
    return [*range(2 * SAMPLES), *named] if isinstance(control, Seed) else named


class Plan:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.controls = explorer, explorer.controls
        settings = [explorer.values(**s) for s in ({}, *explorer.presets.values(), *explorer.cited)]
        self.options = {
            name: _options(control, [values[name] for values in settings])
            for name, control in self.controls.items()
        }
        self.named = [self._state(values) for values in settings]  # The opening, then the presets.
        self.opening = self.named[0]
        self._fine = [self._positions(i, name) for i, name in enumerate(self.controls)]

    def _state(self, values: dict[str, Any]) -> State:
        return tuple(
            value
            if isinstance(self.controls[name], Pick)
            else next(i for i, v in enumerate(self.options[name]) if v is value or v == value)
            for name, value in values.items()
        )

    def values(self, state: State) -> dict[str, Any]:
        return {
            name: place if isinstance(control, Pick) else self.options[name][place]
            for (name, control), place in zip(self.controls.items(), state, strict=True)
        }

    def _positions(self, i: int, name: str) -> list[Any]:
        """One control's positions, in the order in which they are added."""
        control, first, size = self.controls[name], self.opening[i], len(self.options[name])
        if isinstance(control, Pick):
            return self._flips(control, first)
        if isinstance(control, Seed):
            return list(dict.fromkeys([first, *range(2 * SAMPLES)]))
        if not isinstance(control, Slider | Choice | Toggle):
            return [first]  # A page has no such control, and offers the presets.
        if name == "T" and inspect.isgeneratorfunction(self.explorer.draw):
            # A long simulation costs time in proportion to T, so longer ones come last.
            quick = min(size, max(first + 1, STOPS))
            return [*_coarse_first(first, quick), *range(quick, min(size, first + 4))]
        return _coarse_first(first, size)

    @staticmethod
    def _flips(control: Pick, first: tuple[int, ...]) -> list[Any]:
        items = range(len(control.names))
        flips = chain.from_iterable(combinations(items, k) for k in range(len(items) + 1))
        return [tuple(sorted({*first} ^ {*flip})) for flip in islice(flips, MOST)]

    def _line(self, state: State, i: int) -> list[State]:
        """The settings that one control reaches from `state`."""
        control = list(self.controls.values())[i]
        places = self._flips(control, state[i]) if isinstance(control, Pick) else self._fine[i]
        return [(*state[:i], place, *state[i + 1 :]) for place in places]

    def _grid(self, moving: Iterable[int], stops: int) -> Iterator[State]:
        places = [[place] for place in self.opening]
        for i in moving:
            places[i] = self._fine[i][:stops]
        return product(*places)

    def _finer_grids(self, moving: Sequence[int]) -> Iterator[State]:
        for stops in range(2, max((len(self._fine[i]) for i in moving), default=0) + 1):
            yield from self._grid(moving, stops)

    @property
    def sizes(self) -> list[int]:
        """Where n, K and T are among the controls."""
        return [i for i, name in enumerate(self.controls) if name in ("n", "K", "T")]

    def required(self) -> list[State]:
        """Every named setting, each control moved from the opening, and n, K and T together."""
        states = [*self.named, *self._grid(self.sizes, TOGETHER)]
        for i, control in enumerate(self.controls.values()):
            stops = SAMPLES if isinstance(control, Seed) else STOPS
            if isinstance(control, Choice | Pick):
                stops = MOST if isinstance(control, Choice) else 1 + len(control.names)
            states += self._line(self.opening, i)[:stops]
        return list(dict.fromkeys(states))

    def optional(self) -> Iterator[State]:
        """The rest, taking turns between finer sliders, moves from presets, and joint moves."""
        seen, every = set(self.required()), range(len(self.controls))

        def new(states: Iterable[State | None]) -> Iterator[State]:
            for state in states:
                if state is not None and state not in seen:
                    seen.add(state)
                    yield state

        def lines(starts: Sequence[State]) -> Iterator[State]:
            return new(chain(*zip_longest(*(self._line(s, i) for s in starts for i in every))))

        controls = list(self.controls.values())
        sizes, presets = new(self._finer_grids(self.sizes)), lines(self.named[1:])
        joint = new(self._finer_grids([i for i in every if not isinstance(controls[i], Seed)]))
        turns = [lines([self.opening]), presets, presets, joint, *[sizes] * len(self.sizes) ** 2]
        while states := [state for turn in turns for state in islice(turn, 1)]:
            yield from states
