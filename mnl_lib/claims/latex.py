"""Evaluate the LaTeX of a statement, so that what is checked is what is shown."""

import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

Arithmetic = Mapping[str, Callable[..., Any]]
Tree = Fraction | str | tuple[Any, ...]  # A number, a letter, or (operation, *operands).

_OPERATORS: Arithmetic = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": operator.pow, r"\lvert": abs,
}  # fmt: skip
FLOATS: Arithmetic = {
    "number": float, r"\sqrt": np.sqrt, r"\ln": np.log, r"\min": np.minimum, r"\lceil": np.ceil,
    r"\log": lambda base, x: np.log2(x) / np.log2(base),
}  # fmt: skip

_TOKEN = re.compile(r"\d+(?:\.\d+)?|\\(?:mathrm|text)\{\w+\}|\\[A-Za-z]+|\\.|\S")
_SPACING = {r"\,", r"\;", r"\\", "&", r"\Bigl", r"\Bigr", r"\nolimits"}
_BRACKETS = {"(": ")", "{": "}", "[": "]", r"\lvert": r"\rvert", r"\lceil": r"\rceil"}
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
        self.tree = self._sum_up_to("")

    def __call__(self, **values: Any) -> Any:
        return self.evaluate(FLOATS, values)

    def exact(self, **values: Any) -> Any:
        return self.evaluate({"number": Fraction}, values)

    def evaluate(self, arithmetic: Arithmetic, values: Mapping[str, Any]) -> Any:
        known = {**_OPERATORS, **arithmetic, **values}

        def value(tree: Tree) -> Any:
            if isinstance(tree, Fraction):
                return arithmetic["number"](tree)
            head = tree if isinstance(tree, str) else tree[0]
            if head not in known:
                raise Misquoted(f"{head} has no meaning in {self.text}")
            return known[head] if isinstance(tree, str) else known[head](*map(value, tree[1:]))

        return value(self.tree)

    def _skip(self, *tokens: str) -> bool:
        """Pass over these tokens, if they come next."""
        if found := tuple(self._ahead[: len(tokens)]) == tokens:
            del self._ahead[: len(tokens)]
        return found

    def _sum_up_to(self, end: str) -> Tree:
        tree = Fraction(0) if self._ahead[0] == "-" else self._product()
        while self._ahead[0] in ("+", "-"):
            tree = self._ahead.pop(0), tree, self._product()
        if not self._skip(end):
            raise Misquoted(f"cannot read {self.text}")
        return tree

    def _product(self) -> Tree:
        tree = self._power()
        while self._ahead[0] not in _ENDS:
            self._skip(r"\times")
            tree = "/" if self._skip("/") else "*", tree, self._power()
        return tree

    def _power(self) -> Tree:
        tree = self._atom()
        return ("^", tree, self._atom()) if self._skip("^") else tree

    def _atom(self) -> Tree:
        if self._ahead[0] in _ENDS:
            raise Misquoted(f"cannot read {self.text}")
        token = self._ahead.pop(0)
        if token[0].isdigit():
            return Fraction(token)
        if token in _BRACKETS:
            inside = self._sum_up_to(_BRACKETS[token])
            return (token, inside) if token.startswith("\\") else inside
        if token in (r"\frac", r"\dfrac"):
            return "/", self._atom(), self._atom()
        if token in (r"\sqrt", r"\ln"):
            return token, self._atom()
        if token == r"\log" and self._skip("_"):
            return token, self._atom(), self._atom()
        if token == r"\min" and self._skip("("):
            return token, self._sum_up_to(","), self._sum_up_to(")")
        if token in (r"\hat", r"\bar"):
            return f"{self._atom()}_{token[1:]}"
        name = re.sub(r"\\(mathrm|text)?|[{}]", "", token).replace("lambda", "lam")
        if not (self._skip("_", "i") or self._skip("_", r"\ell")) and self._skip("_"):
            name += f"_{self._atom()}"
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
