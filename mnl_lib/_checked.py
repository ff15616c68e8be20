"""Compile a reader's function so that it gives Python's answer, or no answer at all.

Machine arithmetic agrees with Python's as long as every result is a finite number below 2⁵³.
Beyond that, integers wrap around, and NaN or infinity stands where Python raises an error. So each
operation is replaced by one that checks its result and gives up otherwise, and the caller then asks
Python. A function that does anything not listed here is not compiled.
"""

import inspect
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from numba.core import analysis, compiler, compiler_machinery, ir, ir_utils, postproc
from numba.core.untyped_passes import IRProcessing

EXACT = 2.0**53  # Below this a float holds every integer, so it cannot matter which a number is.
MAX_ROUNDS = 10**6  # Of the loops in one call. Compiled code cannot be interrupted.


class NotCompiled(Exception):
    """The function does something whose compiled meaning might not be Python's."""


@njit
def _require(condition: bool) -> None:
    if not condition:
        raise ArithmeticError


@njit
def _ordinary(x: Any) -> Any:
    _require(abs(x) < EXACT)  # False for NaN.
    return x


@njit
def _real(x: Any) -> float:
    _require(not isinstance(x, bool))  # NumPy's truth values have an arithmetic of their own.
    return 1.0 * x


def _arithmetic(operation: Any) -> Any:
    def checked(x: Any, y: Any) -> Any:
        _require(not (isinstance(x, bool) and isinstance(y, bool)))
        _ordinary(operation(1.0 * x, 1.0 * y))  # In floats first, as they cannot wrap around.
        return operation(x, y)

    return njit(checked)


def _of_one(function: Any) -> Any:
    return njit(lambda x: _ordinary(function(_real(x))))


def _of_two(function: Any) -> Any:
    return njit(lambda x, y: _ordinary(function(_real(x), _real(y))))


def _keeping_integers(function: Any) -> Any:
    def checked(x: Any) -> Any:
        _ordinary(_real(x))
        return function(x)

    return njit(checked)


def _on_floats(function: Any) -> Any:
    """For a NumPy function that could return one of its integers, which refuse negative powers."""

    def checked(*values: Any) -> Any:
        _require(isinstance(max(0, *values), float))
        return _ordinary(1.0 * function(*values))

    return njit(checked)


@njit
def _range(*ends: Any) -> range:
    _require(isinstance(max(0, *ends), int))
    return range(*ends)


@njit
def _positive(x: Any) -> float:
    _require(x > 0)
    return _ordinary(_real(x))


@njit
def _uniform(rng: Any, low: Any = 0.0, high: Any = 1.0) -> float:
    _positive(high - low)
    return rng.uniform(_ordinary(_real(low)), _ordinary(_real(high)))


@njit
def _count_down(rounds: int) -> int:
    _require(rounds > 0)
    return rounds - 1


_SMOOTH = ["sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "sin", "cos", "tanh", "fabs"]
_AS_THEY_ARE = [bool, min, max, operator.not_]  # No NaN ever reaches them.
_AS_THEY_ARE += [getattr(operator, name) for name in ["lt", "le", "gt", "ge", "eq", "ne"]]
STAND_INS: dict[Any, Any] = {
    **{f: f for f in _AS_THEY_ARE},
    **{f: _arithmetic(f) for f in (operator.add, operator.sub, operator.mul, operator.truediv)},
    **{f: _arithmetic(f) for f in (operator.floordiv, operator.mod)},
    **{f: _of_two(operator.pow) for f in (operator.pow, pow, math.pow)},
    **{f: _of_one(f) for f in (getattr(m, name) for m in (math, np) for name in _SMOOTH)},
    **{f: _keeping_integers(f) for f in (operator.neg, abs, int, round, math.floor, math.ceil)},
    **{f: _on_floats(f) for f in (np.minimum, np.maximum, np.abs, np.square, np.floor, np.ceil)},
    np.power: _on_floats(_of_two(operator.pow)),
    np.clip: _on_floats(njit(lambda x, low, high: min(max(_real(x), low), high))),
    np.where: _on_floats(njit(lambda test, x, y: _real(x) if test else _real(y))),
    float: njit(lambda x: 1.0 * x),
    range: _range,
}
DRAWS = {
    "random": njit(lambda rng: rng.random()),
    "uniform": _uniform,
    "standard_normal": njit(lambda rng: rng.standard_normal()),
    "normal": njit(lambda rng, loc=0.0, scale=1.0: rng.normal(_real(loc), _positive(scale))),
    "exponential": njit(lambda rng, scale=1.0: rng.exponential(_positive(scale))),
    "beta": njit(lambda rng, a, b: _ordinary(rng.beta(_positive(a), _positive(b)))),
    "gamma": njit(lambda rng, shape, scale=1.0: rng.gamma(_positive(shape), _positive(scale))),
}
# Building, unpacking and looping over tuples and ranges, and calling what has been checked.
_HARMLESS = "build_tuple exhaust_iter getitem static_getitem getiter iternext pair_first"
_HARMLESS += " pair_second cast call null"


def _is_constant(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_constant, value))
    if type(value) in (float, np.float64):
        return not math.isnan(value)
    return value is None or (type(value) in (int, bool) and abs(value) < EXACT)


def _read_before_set(blocks: dict[int, Any]) -> set[str]:
    """The variables that some path through the function reads before it has set them."""
    uses, sets = analysis.compute_use_defs(blocks)
    needed = {label: set(uses[label]) for label in blocks}
    for _ in blocks:  # No path needs more steps than there are blocks.
        for label, block in blocks.items():
            for target in block.terminator.get_targets():
                needed[label] |= needed[target] - sets[label]
    return needed[min(blocks)]


class _Rewriter:
    """Puts the checks into numba's list of a function's statements."""

    def __init__(self, code: Any, callers: tuple[Any, ...]) -> None:
        self.code, self.callers = code, callers
        self.definitions = ir_utils.build_definitions(code.blocks)

    def rewrite(self) -> None:
        blocks = self.code.blocks
        first = min(blocks)
        self.scope, self.line = blocks[first].scope, blocks[first].loc
        # numba reads a variable that was never set as 0. Here it is NaN, and checked when read.
        unset = _read_before_set(blocks)
        rounds = self.scope.redefine("$rounds", self.line)
        for label, block in blocks.items():
            self.body: list[Any] = []
            if label == first:
                self.assign(ir.Const(MAX_ROUNDS, self.line), rounds)
                for name in sorted(unset):
                    self.assign(ir.Const(math.nan, self.line), self.scope.get_exact(name))
            for statement in block.body:
                self.line = statement.loc
                if isinstance(statement, ir.Assign):
                    read = statement.value
                    read = read.list_vars() if isinstance(read, ir.Expr) else [read]
                else:
                    read = statement.list_vars()
                for variable in read:
                    if isinstance(variable, ir.Var) and variable.name in unset:
                        self.assign(self.call(_ordinary, variable))
                if isinstance(statement, ir.Assign):
                    self.assign(self.checked(statement.value), statement.target)
                    continue
                if not isinstance(statement, ir.Jump | ir.Branch | ir.Return):
                    raise self.refusal("this kind of statement")
                if any(target <= label for target in statement.get_targets()):
                    self.assign(self.call(_count_down, rounds), rounds)
                self.body.append(statement)
            block.body = self.body
        self.code._definitions = ir_utils.build_definitions(blocks)
        postproc.PostProcessor(self.code).run()

    def checked(self, value: Any) -> Any:
        """What to assign in place of `value`."""
        if isinstance(value, ir.Var | ir.Arg):
            return value
        if (known := self.known(value)) is not self:
            return self.stand_in(known, self.attribute(value) or vars(value).get("name"))
        if value.op in ("binop", "inplace_binop", "unary"):
            function = value.immutable_fn if value.op == "inplace_binop" else value.fn
            if function not in STAND_INS:
                raise self.refusal(f"the operator `{function.__name__}`")
            operands = [value.value] if value.op == "unary" else [value.lhs, value.rhs]
            return value if function in _AS_THEY_ARE else self.call(STAND_INS[function], *operands)
        if value.op == "build_list":  # Nothing that compiles can change a list.
            return ir.Expr.build_tuple(value.items, self.line)
        if self.attribute(value) in DRAWS:  # rng.beta(a, b) becomes DRAWS["beta"](rng, a, b).
            return value.value
        if value.op == "call" and (draw := self.attribute(self.source(value.func))) in DRAWS:
            call = self.call(DRAWS[draw], value.func, *value.args)
            call.kws, call.vararg = value.kws, value.vararg
            return call
        if value.op not in _HARMLESS.split():
            raise self.refusal(f"`.{value.attr}`" if value.op == "getattr" else "this expression")
        return value

    def stand_in(self, value: Any, name: str | None) -> Any:
        if _is_constant(value) or inspect.ismodule(value):
            return ir.Global("constant", value, self.line)
        if isinstance(value, float):
            return self.call(_ordinary, self.assign(ir.Const(math.nan, self.line)))
        if any(value is function for function in STAND_INS):
            return ir.Global("checked", STAND_INS[value], self.line)
        if inspect.isfunction(value) and value not in self.callers:
            return ir.Global("checked", _compiled(value, self.callers), self.line)
        if name == "mark_try_block":
            raise self.refusal("`try`")
        if inspect.iscode(value):
            raise self.refusal("an inner function or a comprehension")
        raise self.refusal(f"`{name}`" if name else f"{value!r:.40}")

    def source(self, value: Any) -> Any:
        """What a variable stands for, if it is assigned only once."""
        while isinstance(value, ir.Var) and len(found := self.definitions[value.name]) == 1:
            value = found[0]
        return value

    def attribute(self, value: Any) -> Any:
        return value.attr if isinstance(value, ir.Expr) and value.op == "getattr" else None

    def known(self, value: Any) -> Any:
        """The value of a constant, an outer variable or a module's attribute; else `self`."""
        if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
            return value.value
        if self.attribute(value) and inspect.ismodule(
            owner := self.known(self.source(value.value))
        ):
            return getattr(owner, value.attr)
        return self

    def call(self, function: Any, *arguments: Any) -> Any:
        callee = self.assign(ir.Global("checked", function, self.line))
        return ir.Expr.call(callee, list(arguments), (), self.line)

    def assign(self, value: Any, target: Any = None) -> Any:
        target = target or self.scope.redefine("$checked", self.line)
        self.body.append(ir.Assign(value, target, self.line))
        return target

    def refusal(self, what: str) -> NotCompiled:
        return NotCompiled(
            f"cannot compile {what}, in line {self.line.line} of {self.callers[-1].__name__}"
        )


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _AddChecks(compiler_machinery.FunctionPass):
    _name = "mnl_lib_add_checks"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        _Rewriter(state.func_ir, state.callers).rewrite()
        return True


def _compiled(function: Any, callers: tuple[Any, ...] = ()) -> Any:
    if not inspect.isfunction(function):
        raise NotCompiled(f"cannot compile a {type(function).__name__} in place of a function")
    if function.__code__.co_kwonlyargcount or not _is_constant(function.__defaults__):
        raise NotCompiled(f"cannot compile the optional arguments of `{function.__name__}`")

    class Checking(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            self.state.callers = (*callers, function)
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(_AddChecks, IRProcessing)
            passes.finalize()
            return [passes]

    return njit(function, pipeline_class=Checking)


def compile_checked(function: Callable[..., Any]) -> Any:
    """A compiled `index(N, purchases, L[, rng])`, which returns NaN where Python must be asked."""
    inner = _compiled(function)

    def attempt(*arguments: Any) -> float:
        try:
            return 1.0 * inner(*arguments)
        except Exception:
            return math.nan

    return njit(attempt)
