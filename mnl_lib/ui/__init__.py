"""What the notebooks are made of: explorers, their controls, exercises and one plot style."""

from .controls import Choice, Control, Diary, Pick, Seed, Slider, Toggle
from .exercise import Exercise, Fault, Function, Number, OneOf, Verdict
from .explorer import Explorer, Frame
from .text import source, table

__all__ = [
    "Choice", "Control", "Diary", "Exercise", "Explorer", "Fault", "Frame", "Function", "Number",
    "OneOf", "Pick", "Seed", "Slider", "Toggle", "Verdict", "source", "table",
]  # fmt: skip
