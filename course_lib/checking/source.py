"""Reads an answer's own code: the names that it uses, the lines that only print, its numbers."""

import ast
import dis
import linecache
import re
from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from functools import lru_cache
from numbers import Number
from types import CodeType, FunctionType
from typing import Any

import numpy as np

_MAGIC = re.compile(r"^([ \t]*)[%!](?!=).*", re.MULTILINE)
_SHOWS = re.compile(
    r"p?print|display|[\w.]*\.(pprint|debug|info|warn|warning|error|critical|write|flush)"
    r"|log(ging|ger)\.log"
)
_STORES = {"append", "extend", "insert", "add", "update", "put", "fill", "at", "__setitem__"}
_SIZE = "__size__"


def tree_of(code: CodeType) -> ast.Module:
    """The cell that holds `code`. It is empty if Python has not kept the text."""
    return _parse("".join(linecache.getlines(code.co_filename)))


@lru_cache(maxsize=64)
def _parse(text: str) -> ast.Module:
    for attempt in (text, _MAGIC.sub(r"\1pass", text)):
        try:
            return ast.parse(attempt)
        except (SyntaxError, ValueError):
            continue
    return ast.Module([], [])


def names_used(function: FunctionType, stop_at: Collection[str] = ()) -> list[str]:
    """The notebook's names in a function, and in the notebook's functions that it names."""
    names = list(_globals_in(function.__code__))
    for name in names:
        value = function.__globals__.get(name)
        if name in stop_at or not isinstance(value, FunctionType):
            continue
        if value.__globals__ is function.__globals__:
            names += [inner for inner in _globals_in(value.__code__) if inner not in names]
    return names


@lru_cache(maxsize=256)
def _globals_in(code: CodeType) -> tuple[str, ...]:
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names += _globals_in(inner)
    return tuple(dict.fromkeys(names))


def data_read(function: FunctionType, helpers: Collection[str]) -> list[str]:
    """The notebook's arrays and numbers that a function uses. A CONSTANT is meant to be shared."""

    def is_data(name: str) -> bool:
        value = function.__globals__.get(name)
        constant = name.isupper() and len(name) > 1
        return isinstance(value, np.ndarray) or (isinstance(value, Number) and not constant)

    return list(filter(is_data, names_used(function, stop_at=helpers)))


def counts_in(function: FunctionType, size: int) -> list[float]:
    """Its numbers from 10 up, any of which may limit a loop. `100 * n` counts as `100 * size`."""

    def number(node: ast.AST) -> Any:
        match node:
            case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))):
                return base ** min(power, 20)
            case ast.Constant(value):
                return value
        return function.__globals__.get(node.id) if isinstance(node, ast.Name) else None

    def counts(node: ast.AST, factor: int) -> Iterator[float]:
        if isinstance(value := number(node), int | float):
            if value >= 10:
                yield value * factor
            return
        is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        for child in ast.iter_child_nodes(node):
            yield from counts(child, size if is_product else 1)

    definition = _definition(tree_of(function.__code__), function.__code__)
    return list(counts(definition, 1)) if definition else []


def printing_lines(code: CodeType) -> frozenset[int]:
    """The lines in the cell of `code` that do nothing but print or log, in a loop or not."""
    return _printing_lines(tree_of(code))


@lru_cache(maxsize=64)
def _printing_lines(tree: ast.Module) -> frozenset[int]:
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    printing = {line for node in statements if _only_prints(node) for line in _lines(node)}
    # `total += x; print(total)` is still work.
    working = {node.lineno for node in statements if not _only_prints(node)}
    return frozenset(printing - working)


def _lines(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _only_prints(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(func)):
            shows = bool(_SHOWS.fullmatch(ast.unparse(func)))
        case ast.For() | ast.If():
            shows = all(map(_only_prints, node.body + node.orelse))
        case _:
            return False
    return shows and not any(
        isinstance(inner, ast.NamedExpr) or getattr(inner, "attr", "") in _STORES
        for inner in ast.walk(node)
    )


def with_size(
    function: FunctionType, expressions: list[str], sizes: list[int]
) -> Iterator[Callable[..., Any]]:
    """Copies of a function, with each of `sizes` in turn in place of `expressions`.

    There are none if the function holds no such expression.
    """
    code = function.__code__
    definition = None if code.co_freevars else _definition(tree_of(code), code)
    if definition is None:
        return
    lines = linecache.getlines(code.co_filename)[definition.lineno - 1 : definition.end_lineno]
    text = "".join("".join(lines).split())
    if not (present := [each for each in expressions if each.replace(" ", "") in text]):
        return
    found = [
        n for n in ast.walk(definition) if isinstance(n, ast.expr) and ast.unparse(n) in present
    ]
    if not found:
        return
    # Seeding the memo makes the copy hold the name wherever the tree holds an expression.
    memo: dict[int, Any] = {id(n): ast.copy_location(ast.Name(_SIZE, ast.Load()), n) for n in found}
    repaired = deepcopy(definition, memo)
    repaired.decorator_list = []
    compiled = compile(ast.Module([repaired], []), code.co_filename, "exec")
    for size in sizes:
        namespace: dict[str, Any] = function.__globals__ | {_SIZE: size}
        exec(compiled, namespace)
        yield namespace[definition.name]


def _definition(tree: ast.Module, code: CodeType) -> ast.FunctionDef | None:
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            if first == code.co_firstlineno:
                return node
    return None
