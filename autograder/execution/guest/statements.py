"""From a cell as typed to top-level statements that can run, and fail, one by one."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

# Magics that run Python in the notebook's namespace. All others do nothing here.
RUNNING_MAGICS = {"time", "capture", "prun"}
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
DEFINES = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", re.MULTILINE)
MOST_JOINED_PIECES = 200
IMPORTS = (ast.Import, ast.ImportFrom)
BIG_LIBRARY = re.compile(r"(?:import|from) (?:matplotlib|pandas|scipy|sklearn)\b")


@dataclass(frozen=True)
class Statement:
    """It has a syntax tree, or else the reason why not."""

    line: int
    names: tuple[str, ...]
    tree: ast.stmt | None = None
    error: str = ""

    @property
    def inner_imports(self) -> list[ast.stmt]:
        """The imports of big libraries in a function, which would use up an exercise's time."""
        if not isinstance(self.tree, ast.FunctionDef | ast.ClassDef):
            return []
        imports = (node for node in ast.walk(self.tree) if isinstance(node, IMPORTS))
        return [node for node in imports if BIG_LIBRARY.match(ast.unparse(node))]

    @property
    def inner_calls(self) -> set[str]:
        """The bare names that a function or class calls."""
        if not isinstance(self.tree, ast.FunctionDef | ast.ClassDef):
            return set()
        called = (node.func for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        return {name.id for name in called if isinstance(name, ast.Name)}

    @property
    def inner_globals(self) -> set[str]:
        """The names that a function reads and does not set."""
        if not isinstance(self.tree, ast.FunctionDef):
            return set()
        parameters = {node.arg for node in ast.walk(self.tree) if isinstance(node, ast.arg)}
        return names_in(self.tree, ast.Load) - names_in(self.tree, ast.Store) - parameters


def names_in(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}


def split_cell(source: str) -> list[Statement]:
    lines = re.sub(r"\r\n?", "\n", source).split("\n")
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if magic := re.match(r"\s*%%(\w+)(.*)", lines[first]):
        body = "\n".join(lines[first + 1 :])
        if magic[1] in RUNNING_MAGICS:
            return split_cell("\n" * (first + 1) + body)
        return _parse(f"get_ipython().run_cell_magic{(magic[1], magic[2], body)!r}", first)
    try:
        return _parse("\n".join(lines), 0)
    except UNPARSABLE:
        return list(_salvage(lines))


def _parse(source: str, lines_above: int) -> list[Statement]:
    try:
        module = ast.parse(source)
    except SyntaxError:
        # IPython is slow to import, and most notebooks never get here.
        from IPython.core.inputtransformer2 import TransformerManager

        code = source.lstrip("\n")
        blank_lines = "\n" * (len(source) - len(code))
        module = ast.parse(blank_lines + TransformerManager().transform_cell(code))
        module = ast.fix_missing_locations(_Untime().visit(module))
    ast.increment_lineno(module, lines_above)
    return [Statement(tree.lineno, _defined_names(tree), tree) for tree in module.body]


def _salvage(lines: list[str]) -> Iterator[Statement]:
    """Cut a cell at its unindented lines, so that a syntax error spoils only its own piece."""
    cuts, decorated = [0], False
    for number, line in enumerate(lines):
        if STARTS_STATEMENT.match(line):
            if number and not decorated:
                cuts.append(number)
            decorated = line.startswith("@")
    cuts.append(len(lines))
    piece = 0
    while piece < len(cuts) - 1:
        statements, used = _first_statements(lines, cuts[piece : piece + MOST_JOINED_PIECES])
        yield from statements
        piece += used


def _first_statements(lines: list[str], cuts: list[int]) -> tuple[list[Statement], int]:
    """The first piece, with as many more as an open string or bracket needs, and their count."""
    start, errors = cuts[0], []
    for used, end in enumerate(cuts[1:], 1):
        try:
            return _parse("\n".join(lines[start:end]), start), used
        except UNPARSABLE as error:
            errors.append(error)
            if not UNFINISHED.search(str(error)):
                break
    defined = DEFINES.search("\n".join(lines[start : cuts[1]]))
    names = (defined[1] or defined[2],) if defined else ()
    line = start + (getattr(errors[0], "lineno", None) or 1)
    reason = f"{type(errors[0]).__name__}: {getattr(errors[0], 'msg', errors[0])}"
    return [Statement(line, names, error=reason)], 1


def _defined_names(tree: ast.stmt) -> tuple[str, ...]:
    if isinstance(tree, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return (tree.name,)
    if isinstance(tree, ast.Assign | ast.AnnAssign):
        return tuple(sorted(names_in(tree, ast.Store)))
    return ()


class _Untime(ast.NodeTransformer):
    """Turns IPython's translation of `%time code` back into the code, in its own scope."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return self._timed(node.value) or node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match self._timed(node.value):
            case [ast.Expr(value)]:
                node.value = value
        return node

    def _timed(self, call: ast.expr) -> list[ast.stmt]:
        match call:
            case ast.Call(
                ast.Attribute(attr="run_line_magic"),
                [ast.Constant("time"), ast.Constant(str(code))],
            ):
                return ast.increment_lineno(ast.parse(code), call.lineno - 1).body
        return []
