"""From a cell as typed to top-level statements of Python, and the names that they use.

Nothing here runs code. Each statement can run, and fail, by itself.
"""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

ANY_NAME = "*"  # What `from module import *` and `%run` bind.
# A magic, a shell line, `files = !ls` or `np.sum?`.
IPYTHON_LINE = re.compile(
    r"^([ \t]*)(?:(\w[\w, ]*= *)?(?:%(\w*)|!)|\?|[\w.]+\?+[ \t]*$)(.*)", re.MULTILINE
)
CELL_MAGIC = re.compile(r"(\s*)%%(\w+)(.*)")
RUNNING_MAGICS = ("time", "capture", "prun")  # They run Python in the notebook's namespace.
PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| +\.\.\.+:)(?: |$)", re.MULTILINE)
STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
DEFINES = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", re.MULTILINE)
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, *IMPORTS)
# Each of these costs one more parse.
MOST_MAGICS, MOST_JOINS = 20, 300


@dataclass(frozen=True)
class Statement:
    line: int  # Within the cell, from 1.
    python: str  # With IPython's additions translated.
    key: str  # The text without its spacing, by which two copies of a statement are matched.
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()  # Global names, those inside its functions included.
    is_definition: bool = False  # A def, a class or an import.
    is_import: bool = False
    is_stub: bool = False  # It does nothing but raise NotImplementedError.
    error: str = ""  # Why it is not Python. `line` is then the line at fault.


@lru_cache(maxsize=2048)
def compiles(source: str) -> bool:
    """Whether a notebook could run this as a cell."""
    with warnings.catch_warnings(action="ignore"), suppress(*UNPARSABLE):
        tree, _ = _parse(_without_cell_magic(source))
        return bool(compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True))
    return False


@lru_cache(maxsize=2048)
def statements(source: str) -> tuple[Statement, ...]:
    source = _without_cell_magic(re.sub(r"\r\n?", "\n", source))
    with warnings.catch_warnings(action="ignore"):
        try:
            return _split(source, 0)
        except UNPARSABLE:
            return tuple(_salvage(source.split("\n")))


@lru_cache(maxsize=2048)
def changed_names(statement: Statement) -> frozenset[str]:
    """`table` in `table[0] = 1`, `table.append(1)` or `global table`, also within a function."""
    if statement.error:
        return frozenset()
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(statement.python)))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return statement.reads.intersection(map(_changed, nodes)) | declared


def _without_cell_magic(source: str) -> str:
    while magic := CELL_MAGIC.match(source):
        above, body = "\n" * magic[1].count("\n"), source[magic.end() :]
        if magic[2] not in RUNNING_MAGICS:
            return f"{above}get_ipython().run_cell_magic{(magic[2], magic[3], body[1:])!r}"
        source = above + body
    return source


def _parse(source: str) -> tuple[ast.Module, list[str]]:
    """Only a line that Python refuses is translated: `%` may also begin a line of a formula."""
    with suppress(SyntaxError):
        return ast.parse(source), source.split("\n")
    if PROMPT.match(source.lstrip("\n")):
        source = PROMPT.sub("", source)
    lines = textwrap.dedent(source).split("\n")
    for _ in range(MOST_MAGICS):
        try:
            return ast.parse("\n".join(lines)), lines
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            if not (magic := IPYTHON_LINE.match(lines[number])):
                raise
            last = number
            while lines[last].endswith("\\") and last + 1 < len(lines):
                last += 1
            lines[number : last + 1] = [_translated(*magic.groups("")), *[""] * (last - number)]
    return ast.parse("\n".join(lines)), lines


def _translated(indent: str, target: str, magic: str, rest: str) -> str:
    if magic in RUNNING_MAGICS and rest.strip():
        return indent + target + rest.strip()
    return f"{indent}{target}get_ipython().run_line_magic{(magic, rest.strip())!r}"


def _split(source: str, lines_above: int) -> tuple[Statement, ...]:
    tree, lines = _parse(source)
    typed = source.split("\n")
    found = []
    for start, stop, nodes in _by_line(tree):
        python = "\n".join(lines[start:stop])
        binds, reads = _names(python)
        if re.search(r"\bimport *\*|run_line_magic\('run'", python):
            binds |= {ANY_NAME}
        found.append(
            Statement(
                *(lines_above + start + 1, python, _key(typed[start:stop]), binds, reads),
                is_definition=all(isinstance(node, DEFINITIONS) for node in nodes),
                is_import=all(isinstance(node, IMPORTS) for node in nodes),
                is_stub=_is_stub(nodes[0]),
            )
        )
    return tuple(found)


def _salvage(lines: list[str]) -> Iterator[Statement]:
    """Cut a cell at its unindented lines, so that a syntax error spoils only its own piece."""
    cuts, decorated = [0], False
    for number, line in enumerate(lines):
        if STARTS_STATEMENT.match(line):
            if number and not decorated:
                cuts.append(number)
            decorated = line.startswith("@")
    cuts.append(len(lines))
    first, last, joins = 0, 1, 0
    while last < len(cuts):
        try:
            yield from _split("\n".join(lines[cuts[first] : cuts[last]]), cuts[first])
        except UNPARSABLE as error:
            if last == first + 1:
                broken = _broken(lines[cuts[first] : cuts[last]], cuts[first], error)
            # An open string or bracket may end in a later piece.
            if UNFINISHED.search(str(error)) and last + 1 < len(cuts) and joins < MOST_JOINS:
                last, joins = last + 1, joins + 1
                continue
            yield broken
            last = first + 1
        first, last = last, last + 1


def _broken(lines: list[str], lines_above: int, error: Exception) -> Statement:
    defined = DEFINES.search(piece := "\n".join(lines))
    return Statement(
        *(lines_above + (getattr(error, "lineno", None) or 1), piece, _key(lines)),
        binds=frozenset([defined[1] or defined[2]] if defined else []),
        is_definition=bool(defined and defined[1]),
        error=f"{type(error).__name__}: {getattr(error, 'msg', error)}",
    )


def _key(lines: list[str]) -> str:
    return "".join("".join(lines).split()).replace("'", '"')


def _by_line(tree: ast.Module) -> list[tuple[int, int, list[ast.stmt]]]:
    """Statements that share a line are one, since lines are what is kept or left out."""
    groups: list[tuple[int, int, list[ast.stmt]]] = []
    for node in tree.body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        nodes = [node]
        if groups and start < groups[-1][1]:
            start, _, nodes = groups.pop()
            nodes.append(node)
        groups.append((start, node.end_lineno or node.lineno, nodes))
    return groups


def _names(python: str) -> tuple[frozenset[str], frozenset[str]]:
    try:
        module = symtable.symtable(python, "<cell>", "exec")
    except UNPARSABLE:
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


def _changed(node: ast.AST) -> str | None:
    target = node
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        target = node.value.func
    elif not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return None
    while isinstance(target, ast.Attribute | ast.Subscript):
        if isinstance(target := target.value, ast.Name):
            return target.id
    return None


def _is_stub(node: ast.stmt) -> bool:
    is_function = isinstance(node, ast.FunctionDef)
    match node.body[ast.get_docstring(node) is not None :] if is_function else [node]:  # type: ignore[attr-defined, arg-type]
        case [ast.Raise(exc=ast.Call(func=ast.Name(id=name)) | ast.Name(id=name))]:
            return name == "NotImplementedError"
    return False
