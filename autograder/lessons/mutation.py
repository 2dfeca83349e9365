"""Tests the checks: damages each reference mechanically, and sees that it loses points.

A mutant that keeps its points may merely be another right answer, as when `>` becomes `>=` at a
kink. So it is tried again on the cases of many other secrets. If it fails any, it is a survivor.
Otherwise it is listed, for a person to confirm that it changes nothing.
"""

import ast
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from autograder.lessons.folder import LessonFolder
from autograder.lessons.record import record
from autograder.lessons.spec import Exercise
from autograder.lessons.variants import answer_source, define
from autograder.lessons.waiting import bar
from course_lib.checking.key import Key
from course_lib.checking.notebook import run_check

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.Gt, ast.LtE),
    ast.LtE: (ast.GtE, ast.Lt),
    ast.Gt: (ast.Lt, ast.GtE),
    ast.GtE: (ast.LtE, ast.Gt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
}
_PAIRS = [("max", "min"), ("maximum", "minimum"), ("argmax", "argmin"), ("sum", "mean")]
_PAIRS += [("zeros", "ones"), ("zeros_like", "ones_like"), ("any", "all")]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_DROPPABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.Break, ast.Continue)
_WIDER_SAMPLES = 20
# Many mutants of a solver never stop, and the reference needs a small part of this.
_SECONDS = 1.5


@dataclass
class Tally:
    """Mutants that lost points, and descriptions of those that kept them."""

    caught: int = 0
    equivalent: list[str] = field(default_factory=list)
    survivors: list[str] = field(default_factory=list)


def mutate(lesson: LessonFolder, exercise: Exercise, secret: str) -> Tally:
    key = replace(record(lesson, exercise, secret), seconds=_SECONDS)

    @cache
    def wider_key(sample: int) -> Key:
        return record(lesson, exercise, f"{secret}/{sample}")

    tally = Tally()
    for description, source in bar([*mutants(answer_source(exercise))], exercise.name, "mutants"):
        answer = {exercise.name: define(exercise, source)}
        if run_check(key, answer).share < 1:
            tally.caught += 1
        elif all(run_check(k, answer).share == 1 for k in map(wider_key, range(_WIDER_SAMPLES))):
            tally.equivalent.append(description)
        else:
            tally.survivors.append(description)
    return tally


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each single change to the body of the function in `source`: a description, and the text."""
    tree = ast.parse(source)
    function = tree.body[0]
    assert isinstance(function, ast.FunctionDef)
    if ast.get_docstring(function):
        del function.body[0]
    for node in [inner for statement in function.body for inner in ast.walk(statement)]:
        for changed in _changes(node):
            before, after = (ast.unparse(n).partition("\n")[0] for n in (node, changed))
            line = source.splitlines()[getattr(node, "lineno", 1) - 1].strip()
            description = f"`{before}` to `{after}`" + (f" in `{line}`" if line != before else "")
            # Seeding the memo makes the copy hold `changed` where the tree holds `node`.
            yield description, ast.unparse(deepcopy(tree, {id(node): changed}))


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    def altered(**fields: Any) -> ast.AST:
        copy = deepcopy(node)
        vars(copy).update(fields)
        return copy

    if isinstance(node, _DROPPABLE):
        yield ast.Pass()
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (altered(op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.Compare(ops=[op, *rest]):
            yield from (altered(ops=[other(), *rest]) for other in _OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=operand) | ast.Attribute(attr="T", value=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            # For `axis=1` and `shape[0]`, these are the other axis.
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield altered(attr=_OPPOSITES[name])
        case ast.Name(id="max" | "min" as name):
            yield altered(id=_OPPOSITES[name])
        case ast.Call(keywords=keywords):
            yield from (
                altered(keywords=[k for k in keywords if k is not gone]) for gone in keywords
            )
