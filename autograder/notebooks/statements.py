"""The top-level statements of a cell and the names that they use. Nothing here runs code."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")

# A magic, a shell line, `files = !ls` or `np.sum?`.
IPYTHON_LINE = re.compile(r"^([ \t]*)(?:[%!?]|\w+ *= *[%!]|[\w.]+\?+[ \t]*$).*", re.MULTILINE)
DEFINITION_START = re.compile(r"(?:def|class) +(\w+)|(?:import|from) |@")
UNINDENTED = re.compile(r"\n(?=[^\s#)])(?!def |class )")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True)
class Statement:
    lines: range  # Within the cell, from 0.
    key: str  # The text without its spacing, by which two copies of a statement are matched.
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()  # Global names, those inside its functions included.
    changes: frozenset[str] = frozenset()  # `table` in `table[0] = 1` or `table.append(1)`.
    is_definition: bool = False  # A def, a class or an import.
    is_stub: bool = False  # A function that does nothing but raise NotImplementedError.


def compiles(source: str) -> bool:
    """Whether a notebook could run this as a cell."""
    return _compiles(source) or _compiles(_without_ipython(source))


@lru_cache(maxsize=2048)
def statements(source: str) -> tuple[Statement, ...]:
    """Text that is not Python is split at each definition, so that the rest is still understood."""
    if (whole := _parsed(source, 0)) is not None:
        return whole
    lines = source.split("\n")
    starts = [
        number
        for number, line in enumerate(lines)
        if number and DEFINITION_START.match(line) and not lines[number - 1].startswith("@")
    ]
    return tuple(
        statement
        for start, stop in pairwise([0, *starts, len(lines)])
        for statement in _salvaged("\n".join(lines[start:stop]), start)
    )


def _salvaged(piece: str, offset: int) -> tuple[Statement, ...]:
    if (parsed := _parsed(piece, offset)) is not None:
        return parsed
    header = DEFINITION_START.match(piece)
    end = UNINDENTED.search(piece)
    if header and end and (head := _parsed(piece[: end.start()], offset)):
        rest = offset + piece.count("\n", 0, end.end())
        return (*head, *(_parsed(piece[end.end() :], rest) or [_broken(piece[end.end() :], rest)]))
    return (_broken(piece, offset, header[1] if header else None),)


def _broken(piece: str, offset: int, name: str | None = None) -> Statement:
    lines = range(offset, offset + piece.count("\n") + 1)
    names = frozenset([name] if name else [])
    return Statement(lines, _key(piece), names, is_definition=bool(name))


def _attempt(parse: Callable[[], T]) -> T | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return parse()
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


@lru_cache(maxsize=2048)
def _compiles(source: str) -> bool:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return _attempt(lambda: compile(source, "<cell>", "exec", flags, True)) is not None


def _without_ipython(source: str) -> str:
    return textwrap.dedent(IPYTHON_LINE.sub(r"\1pass", source))


def _key(source: str) -> str:
    return "".join(source.split())


def _parsed(source: str, offset: int) -> tuple[Statement, ...] | None:
    python = source
    if (tree := _attempt(lambda: ast.parse(python))) is None:
        python = _without_ipython(source)
        if (tree := _attempt(lambda: ast.parse(python))) is None:
            return None
    typed, plain = source.split("\n"), python.split("\n")
    found = []
    for start, stop, nodes in _by_line(tree):
        binds, reads = _names("\n".join(plain[start:stop]))
        found.append(
            Statement(
                range(offset + start, offset + stop),
                _key("".join(typed[start:stop])),
                binds,
                reads,
                changes=frozenset(name for node in nodes for name in _changed(node)),
                is_definition=all(isinstance(node, DEFINITIONS) for node in nodes),
                is_stub=_is_stub(nodes[0]),
            )
        )
    return tuple(found)


def _by_line(tree: ast.Module) -> list[tuple[int, int, list[ast.stmt]]]:
    """Statements that share a line are one, since lines are what is kept or left out."""
    groups: list[tuple[int, int, list[ast.stmt]]] = []
    for node in tree.body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        nodes = [node]
        if groups and start < groups[-1][1]:
            start, _, earlier = groups.pop()
            earlier.append(node)
            nodes = earlier
        groups.append((start, node.end_lineno or node.lineno, nodes))
    return groups


def _names(python: str) -> tuple[frozenset[str], frozenset[str]]:
    module = _attempt(lambda: symtable.symtable(python, "<cell>", "exec"))
    if module is None:
        return frozenset(), frozenset()
    binds = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    reads: set[str] = set()
    scopes = [module]
    for scope in scopes:
        reads.update(
            symbol.get_name()
            for symbol in scope.get_symbols()
            if symbol.is_referenced() and (scope is module or symbol.is_global())
        )
        scopes += scope.get_children()
    return frozenset(binds), frozenset(reads)


def _changed(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, DEFINITIONS):
        return
    for node in ast.walk(statement):
        target: ast.AST
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            target = node.value.func
        elif isinstance(node, ast.AugAssign):
            target = ast.Attribute(node.target, "", ast.Store())
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            target = node
        else:
            continue
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
            if isinstance(target, ast.Name):
                yield target.id


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    match node.body[ast.get_docstring(node) is not None :]:
        case [ast.Raise(exc=ast.Call(func=ast.Name(id=name)) | ast.Name(id=name))]:
            return name == "NotImplementedError"
    return False
