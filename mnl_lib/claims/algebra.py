"""Decide a step of algebra for all real values, with z3."""

from typing import Any

from .evidence import Evidence, Method
from .latex import Formula

EFFORT = 1_000_000  # In z3's own steps, so that a verdict does not depend on the machine's speed.


class Algebra:
    """Unknown real numbers, what is assumed about them, and what follows."""

    def __init__(self) -> None:
        import z3  # Not before a check needs it.

        self.z3 = z3
        self.context = z3.Context()  # A fresh one, or earlier checks would affect a counterexample.
        self.unknowns: dict[str, Any] = {}
        self.hypotheses: list[Any] = []

    def number(self, x: Any) -> Any:
        return x if self.z3.is_expr(x) else self.z3.RealVal(str(x), self.context)

    def reals(self, *names: str) -> list[Any]:
        self.unknowns |= {name: self.z3.Real(name, self.context) for name in names}
        return [self.unknowns[name] for name in names]

    def squares(self, *names: str) -> list[Any]:
        """Unknowns ≥ 0 whose square roots are needed. z3 is far quicker with them as squares."""
        for name, root in zip(names, self.reals(*names), strict=True):
            self.assume(root >= 0)
            self.unknowns[name] = root**2
        return [self.unknowns[name] for name in names]

    def assume(self, *hypotheses: Any) -> None:
        self.hypotheses += hypotheses

    def sqrt(self, x: Any) -> Any:
        """The square root. That of a product is taken factor by factor, so none may be negative."""
        x, z3 = self.number(x), self.z3
        if z3.is_mul(x) or z3.is_div(x):
            return x.decl()(*map(self.sqrt, x.children()))
        if z3.is_app_of(x, z3.Z3_OP_ITE):
            return z3.If(x.arg(0), self.sqrt(x.arg(1)), self.sqrt(x.arg(2)))
        if z3.is_app_of(x, z3.Z3_OP_POWER) and any(map(x.eq, self.unknowns.values())):
            return x.arg(0)
        if z3.is_rational_value(root := z3.simplify(z3.Sqrt(x))):
            return root
        # An unknown, and the first that z3 settles: P4 then takes 0.01 s, and otherwise 7 s.
        root = z3.Real(f"√({x})", self.context)
        self.hypotheses[:0] = root >= 0, root**2 == x
        return root

    def min(self, x: Any, y: Any) -> Any:
        return self.z3.If(x < y, x, y)

    def of(self, formula: Formula, **values: Any) -> Any:
        """A statement's formula, with unknowns or numbers for its letters."""
        meanings = {"number": self.number, "sqrt": self.sqrt, "min": self.min}
        return formula.evaluate(meanings | {name: self.number(x) for name, x in values.items()})

    def decide(self, what: str, conclusion: Any) -> Evidence:
        """Do the hypotheses imply the conclusion? If nothing satisfies them, that is no test."""
        possible, _ = self._solve()
        answer, solver = self._solve(self.z3.Not(conclusion))
        refuted = answer == self.z3.sat
        settled = possible == self.z3.sat and answer != self.z3.unknown
        return _row(what, refuted, settled, self._values(solver.model()) if refuted else "")

    def sharp(self, *tighter: Any) -> Evidence:
        """Has each of these conclusions, with a constant tightened by 1%, a counterexample?"""
        answers = [self._solve(self.z3.Not(conclusion))[0] for conclusion in tighter]
        spare, settled = self.z3.unsat in answers, self.z3.unknown not in answers
        return _row("tightened by 1%, the step fails", spare, settled)

    def _solve(self, *more: Any) -> tuple[Any, Any]:
        solver = self.z3.With("qfnra-nlsat", reorder=False, ctx=self.context).solver()
        solver.set(rlimit=EFFORT)
        solver.add(*self.hypotheses, *more)
        return solver.check(), solver

    def _values(self, model: Any) -> str:
        """Each unknown as a fraction, or as the first digits of an irrational number."""
        parts = []
        for name, unknown in self.unknowns.items():
            value = model.eval(unknown, model_completion=True)
            if not self.z3.is_rational_value(value):
                value = value.as_decimal(9).replace("?", "…")
            parts.append(f"{name} = {value}")
        return ", ".join(parts)


def _row(what: str, failed: bool, settled: bool, counterexample: str = "") -> Evidence:
    numbers = float(failed), "=", 0, -float(failed)
    row = Evidence(what, Method.DECIDED, *numbers, int(settled), "steps", not failed)
    return row._replace(counterexample=counterexample)
