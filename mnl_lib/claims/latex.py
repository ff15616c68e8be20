"""Turn the LaTeX of a statement into Python, so that what is checked is what is shown."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from keyword import iskeyword
from typing import Any

import numpy as np

FLOATS: dict[str, Callable[..., Any]] = {
    "number": float,
    "sqrt": np.sqrt,
    "ln": np.log,
    "log": lambda base, x: np.log2(x) / np.log2(base),
    "min": np.minimum,
    "ceil": np.ceil,
}

_TOKEN = re.compile(r"\d+(?:\.\d+)?|\\(?:mathrm|text)\{\w+\}|\\[A-Za-z]+|\\.|\S")
_SPACING = {r"\,", r"\;", r"\\", "&", r"\Bigl", r"\Bigr", r"\nolimits"}
_BRACKETS = {"(": ")", "{": "}", "[": "]", r"\lvert": r"\rvert", r"\lceil": r"\rceil"}
_MEANS = {r"\lvert": "abs", r"\lceil": "ceil"}
_ENDS = {"+", "-", ",", "", *_BRACKETS.values()}


class Misquoted(Exception):
    """A statement does not say what its check takes it to say."""


def spaced(latex: str) -> str:
    """The text with a space after each token, and without the commands that only set spacing."""
    return "".join(f"{token} " for token in _TOKEN.findall(latex) if token not in _SPACING)


class Formula:
    r"""An expression, given as `spaced` text. Call it with a value for each letter.

    \mu is `mu`, \lambda is `lam`, \hat u is `u_hat`, \beta^* is `beta_star`, and u_j is `u_j`.
    The subscripts i and \ell are dropped.
    """

    def __init__(self, text: str) -> None:
        self.text, self._ahead = text, [*text.split(), ""]
        self.python = self._sum_up_to("")
        self._code = compile(self.python, "<statement>", "eval")

    def __call__(self, **values: Any) -> Any:
        return self.evaluate(FLOATS | values)

    def exact(self, **values: Any) -> Any:
        return self.evaluate({"number": Fraction} | values)

    def evaluate(self, meanings: dict[str, Any]) -> Any:
        try:
            return eval(self._code, {"__builtins__": {"abs": abs}}, meanings)
        except NameError as error:
            raise Misquoted(f"{error.name} has no meaning in {self.text}") from None

    def _skip(self, *tokens: str) -> bool:
        """Pass over these tokens, if they come next."""
        if found := tuple(self._ahead[: len(tokens)]) == tokens:
            del self._ahead[: len(tokens)]
        return found

    def _sum_up_to(self, end: str) -> str:
        total = "" if self._ahead[0] == "-" else self._product()
        while self._ahead[0] in ("+", "-"):
            total += self._ahead.pop(0) + self._product()
        if not self._skip(end):
            raise Misquoted(f"cannot read {self.text}")
        return f"({total})"

    def _product(self) -> str:
        product = self._power()
        while self._ahead[0] not in _ENDS:
            self._skip(r"\times")
            product += ("/" if self._skip("/") else "*") + self._power()
        return product

    def _power(self) -> str:
        base = self._atom()
        return f"{base}**{self._atom()}" if self._skip("^") else base

    def _atom(self) -> str:
        token = self._ahead.pop(0)
        if token[:1].isdigit():
            return f"number('{token}')"
        if token in _BRACKETS:
            return _MEANS.get(token, "") + self._sum_up_to(_BRACKETS[token])
        if token in (r"\frac", r"\dfrac"):
            return f"({self._atom()}/{self._atom()})"
        if token in (r"\sqrt", r"\ln"):
            return f"{token[1:]}({self._atom()})"
        if token == r"\log" and self._skip("_"):
            return f"log({self._atom()}, {self._atom()})"
        if token == r"\min" and self._skip("("):
            return f"min({self._sum_up_to(',')}, {self._sum_up_to(')')})"
        if token in (r"\hat", r"\bar"):
            return f"{self._atom()}_{token[1:]}"
        name = re.sub(r"\\(mathrm|text)?|[{}]", "", token).replace("lambda", "lam")
        if not (self._skip("_", "i") or self._skip("_", r"\ell")) and self._skip("_"):
            name += f"_{self._atom()}"
        if not name.isidentifier() or iskeyword(name):
            raise Misquoted(f"cannot read {self.text}")
        return f"{name}_star" if self._skip("^", "*") else name


@lru_cache(maxsize=1024)
def quote(text: str, words: str, **terms: str) -> tuple[Formula, ...]:
    """See `Claim.quote`."""
    wild = {"?": "([^$]+?)", "…": ".*?"}
    pattern = "".join(wild.get(token, re.escape(f"{token} ")) for token in spaced(words).split())
    if not (found := re.search(f" {pattern}", f" {spaced(text)}")):
        raise Misquoted(f"the statement does not say: {' '.join(words.split())}")
    formulas = []
    for part in found.groups():
        for name, term in terms.items():
            part = f" {part}".replace(f" {spaced(term)}", f" {name} ")
        formulas.append(Formula(part.lstrip()))
    return tuple(formulas)
