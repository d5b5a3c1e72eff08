"""Turns a formula's text into nested closures. Only the syntax listed in `_compile` exists; nothing is `eval`ed."""

import ast
import inspect
import re
import warnings
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from labs.formulas import values
from labs.formulas.functions import FUNCTIONS, SORTING
from labs.formulas.operators import BINARY, rows_of, whole
from labs.formulas.scope import Scope
from labs.formulas.values import NotYet, Value
from labs.problems import Problem, unknown

MAX_LENGTH = 1_000
MAX_DEPTH = 40
# One step of a formula takes about as long as reading this many cells.
STEP_COST = 500
# Sorting or hashing a cell, or taking its power or remainder, takes about as long as reading this many.
SLOW_COST = 20
QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
CONSTANTS = {"true": True, "false": False}

Step = Callable[[Scope], Value]
T = TypeVar("T")


class Formula:
    def __init__(self, source: str, line: int) -> None:
        self.source, self.line = " ".join(source.splitlines()).strip(), line
        self.names: set[str] = set()
        self.compared: set[tuple[str, str]] = set()
        """Each `name == "text"` in it, so that a misspelt option can be found."""
        self.fields: set[tuple[str, str]] = set()
        """Each `name.field` in it, so that a misspelt one can be found in a branch that no check reaches."""
        self._cost = 0
        if len(self.source) > MAX_LENGTH:
            raise Problem(line, f"A formula can have at most {MAX_LENGTH:,} characters. Name its parts in `let`.")
        if "#" in QUOTED.sub("", self.source):
            raise self.problem("A formula cannot hold a # comment.")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.source, mode="eval")
        except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
            raise self.problem(f"This is not a formula ({getattr(error, 'msg', 'it cannot be read')}).") from None
        self._evaluate = self._compile(tree.body, 0)

    def __call__(self, scope: Scope) -> Value:
        return self.read(scope, lambda value: value)

    def read(self, scope: Scope, expect: Callable[[Value], T]) -> T:
        """Evaluate, then pass the value through `expect`, whose complaint also gets this formula's line."""
        try:
            scope.budget.spend(self._cost)
            with np.errstate(all="ignore"):
                return expect(self._evaluate(scope))
        except Problem:
            raise
        except (ValueError, OverflowError) as error:
            raise self.problem(str(error)) from None

    def holds(self, scope: Scope) -> bool:
        return self.read(scope, values.truth)

    def number(self, scope: Scope) -> float:
        return self.read(scope, values.number)

    def problem(self, message: str) -> Problem:
        shown = self.source if len(self.source) <= 60 else f"{self.source[:57]}..."
        return Problem(self.line, f"In `{shown}`: {message}")

    def _compile(self, node: ast.expr, depth: int) -> Step:
        if depth > MAX_DEPTH:
            raise self.problem(f"A formula can nest at most {MAX_DEPTH} deep. Name its parts in `let`.")
        self._cost += STEP_COST

        def sub(child: ast.expr) -> Step:
            return self._compile(child, depth + 1)

        match node:
            case ast.Constant(value=str() as text) if re.search("[\0-\x1f\ud800-\udfff]", text):
                raise self.problem("Text in a formula cannot hold a control character.")
            case ast.Constant(value=bool() | str() as constant):
                return lambda scope: constant
            case ast.Constant(value=int() | float() as literal) if abs(literal) < 1e300:
                return lambda scope: float(literal)
            case ast.Name(id=name) if name in CONSTANTS:
                return lambda scope: CONSTANTS[name]
            case ast.Name(id=name):
                self.names.add(name)
                return _lookup(name)
            case ast.Attribute(value=owner, attr=name):
                if isinstance(owner, ast.Name):
                    self.fields.add((owner.id, name))
                return _field(sub(owner), name)
            case ast.List(elts=items):
                return _apply(lambda *items: values.column_of(list(items)), *map(sub, items))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return _apply(lambda x: -values.numeric(x), sub(operand))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return _apply(values.numeric, sub(operand))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _apply(lambda x: np.logical_not(values.condition(x)), sub(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in BINARY:
                is_slow = isinstance(op, ast.Pow | ast.Mod | ast.FloorDiv)
                return _apply(BINARY[type(op)], sub(left), sub(right), weight=SLOW_COST if is_slow else 1)
            case ast.BinOp(op=ast.BitXor()):
                raise self.problem("Write a power as `**`, not `^`.")
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
                raise self.problem("Write `and` or `or`. They work on columns too.")
            case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(op) in BINARY for op in ops):
                operands = [sub(term) for term in [left, *rest]]
                self.compared |= _compared_with_text([left, *rest])
                hashes = any(isinstance(op, ast.In | ast.NotIn) for op in ops)
                return _apply(_chain([BINARY[type(op)] for op in ops]), *operands, weight=SLOW_COST if hashes else 1)
            case ast.BoolOp(op=op, values=terms):
                return _logical([sub(term) for term in terms], stop_at=isinstance(op, ast.Or))
            case ast.IfExp(test=test, body=body, orelse=orelse):
                choose, yes, no = sub(test), sub(body), sub(orelse)
                return lambda scope: yes(scope) if values.truth(choose(scope)) else no(scope)
            case ast.Subscript(value=owner, slice=ast.Slice(lower=lower, upper=upper, step=None)):
                ends = [sub(end) if end else lambda scope: None for end in (lower, upper)]
                return _apply(_slice, sub(owner), *ends)
            case ast.Subscript(value=owner, slice=rows):
                return _apply(_index, sub(owner), sub(rows))
            case ast.Call(keywords=keywords) if len({k.arg for k in keywords} - {None}) < len(keywords):
                raise self.problem("Name each argument once, as in `cost(m, fp=1, fn=5)`.")
            case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords):
                return self._call(name, [sub(arg) for arg in args], {str(k.arg): sub(k.value) for k in keywords})
            case ast.Call(func=ast.Attribute(value=owner, attr=name), args=args, keywords=keywords):
                # `s.at(t)` is another way to write `at(s, t)`.
                return sub(ast.Call(ast.Name(name), [owner, *args], keywords))
        raise self.problem(f"A formula cannot use `{ast.get_source_segment(self.source, node)}`.")

    def _call(self, name: str, args: list[Step], keywords: dict[str, Step]) -> Step:
        if name not in FUNCTIONS:
            raise self.problem(unknown("function", name, FUNCTIONS))
        function = FUNCTIONS[name]
        signature = inspect.signature(function)
        try:
            signature.bind(*args, **keywords)
        except TypeError as error:
            advice = f" For two values, write {name}imum(a, b)." if name in ("max", "min") else ""
            raise self.problem(f"{name}({', '.join(signature.parameters)}): {error}.{advice}") from None

        def call(*given: Value) -> Value:
            return function(*given[: len(args)], **dict(zip(keywords, given[len(args) :], strict=True)))

        return _apply(call, *args, *keywords.values(), weight=SLOW_COST if name in SORTING else 1)


def _compared_with_text(terms: list[ast.expr]) -> set[tuple[str, str]]:
    items = [item for term in terms for item in (term.elts if isinstance(term, ast.List) else [term])]
    texts = [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
    return {(ast.unparse(term), text) for term in terms if isinstance(term, ast.Name | ast.Attribute) for text in texts}


def _lookup(name: str) -> Step:
    def step(scope: Scope) -> Value:
        if name not in scope.names:
            raise ValueError(f"`{name}` cannot be used here, because it changes with a control.")
        return scope.names[name]

    return step


def _apply(operation: Callable[..., Value], *operands: Step, weight: int = 1) -> Step:
    def step(scope: Scope) -> Value:
        given = [operand(scope) for operand in operands]
        scope.budget.spend(weight * sum(map(values.cells_in, given)))
        result = values.settled(operation(*given))
        scope.budget.spend(values.cells_in(result))
        return result

    return step


def _field(owner: Step, name: str) -> Step:
    def step(scope: Scope) -> Value:
        result = values.field_of(found := owner(scope), name)
        if not isinstance(found, values.Table):
            scope.budget.spend(values.cells_in(found))
        return result

    return step


def _chain(comparisons: list[Callable[[Value, Value], Value]]) -> Callable[..., Value]:
    def compare(*terms: Value) -> Value:
        return reduce(np.logical_and, (test(a, b) for test, a, b in zip(comparisons, terms, terms[1:], strict=False)))

    return compare


def _logical(terms: list[Step], *, stop_at: bool) -> Step:
    """`and` and `or`. They stop early on single conditions, so `x.done and x.recorded.t > 0` is safe."""
    combine = np.logical_or if stop_at else np.logical_and

    def step(scope: Scope) -> Value:
        result: Any = not stop_at
        waiting = False
        for term in terms:
            try:
                value = values.condition(term(scope))
            except NotYet:
                # A later term may settle it without this answer.
                waiting = True
                continue
            values.same_length(result, value)
            result = values.settled(combine(result, value))
            if result is stop_at:
                return result
        if waiting:
            raise NotYet
        return result

    return step


def _slice(owner: Value, lower: Value, upper: Value) -> Value:
    return rows_of(owner, slice(*(None if end is None else whole(end) for end in (lower, upper))))


def _index(owner: Value, rows: Value) -> Value:
    if isinstance(owner, values.Table) and not isinstance(rows, np.ndarray):
        raise ValueError("Pick a column before a row, as in `table.column[0]`.")
    return rows_of(owner, rows)
