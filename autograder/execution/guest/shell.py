"""A stand-in for the notebook's kernel: one namespace, nobody watching, and seeded randomness."""

import ast
import builtins
import codeop
import linecache
import numbers
import random
import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from .statements import Statement, names_in, split_cell

# A top-level call into one of these only shows something, so it is not made.
FOR_SHOW = ("course_lib.checking", "course_lib.plots", "course_lib.widgets")
ASSERTING_CALL = re.compile("assert|raises|test|check|verify", re.IGNORECASE)


class Undone(Exception):
    """A statement did harm, which has been put right."""


class Inert(ModuleType):
    """Takes any call or attribute, and does nothing."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self


class InertIPython(Inert):
    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        """Students keep helpers in modules that a cell writes."""
        if name == "writefile":
            *options, path = line.split()
            with Path(path).open("a" if options else "w", encoding="utf-8") as file:
                file.write(body + "\n")


def seed_randomness() -> None:
    """Also seed the generators that are made without a seed."""
    entropy = random.Random(0)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    # NumPy takes its fresh seeds from `secrets`, which reads this.
    random._urandom = entropy.randbytes  # type: ignore[attr-defined]

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random._inst.seed


_seed = random.Random.seed


class Shell:
    def __init__(self, stubs: list[ast.stmt], has_tests: bool) -> None:
        # An instructor's test may look at a figure that the student drew.
        self._for_show = FOR_SHOW if has_tests else (*FOR_SHOW, "matplotlib")
        self._stubs = set(map(ast.dump, stubs))
        # A prediction takes no arguments, and may be answered with a bare value.
        self._called = {f.name for f in stubs if isinstance(f, ast.FunctionDef) and f.args.args}
        self._read: set[str] = set()
        self._compile = codeop.Compile()
        sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(sys.modules["__main__"])
        for name in ("google", "google.colab", "google.colab.drive", "google.colab.patches"):
            sys.modules[name] = Inert(name)
        # The import then fails alike, however the course is installed, and with no sandbox too.
        sys.modules["autograder"] = None  # type: ignore[assignment]
        vars(builtins).update(
            display=lambda *args, **kwargs: None,
            get_ipython=lambda: InertIPython("shell"),
            input=lambda prompt="": "",
            help=lambda *args: None,
            exit=sys.exit,
            quit=sys.exit,
        )
        # A pause then costs nothing, and a loop of pauses meets the CPU limit like any other.
        time.sleep = lambda seconds: None
        seed_randomness()

    def load(self, cell: int, source: str) -> list[Statement]:
        name = _file_name(cell)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        statements = split_cell(source)
        self._called.update(*(statement.inner_calls for statement in statements))
        self._read.update(*(statement.inner_globals for statement in statements))
        return statements

    def run(self, cell: int, statement: Statement) -> None:
        tree = statement.tree
        if tree is not None and (self._shows(tree) or self._is_idle_stub(statement, tree)):
            return
        functions, constants = self._at_risk(tree) if tree else ({}, {})
        try:
            self._execute(cell, statement)
        finally:
            lost = {n: f for n, f in functions.items() if not callable(self.namespace.get(n, f))}
            lost |= constants
            self.namespace.update(lost)
        if lost:
            raise Undone(f"It overwrote `{min(lost)}`, which a function needs. That was undone.")
        for node in statement.inner_imports:
            with suppress(Exception):
                exec(ast.unparse(node), {})

    def _at_risk(self, tree: ast.stmt) -> tuple[dict[str, Any], dict[str, Any]]:
        """The functions that a statement may overwrite, and the constants that it loops over.

        Scratch work such as `sum = 0` would break an answer that passed its check further up.
        """
        called = names_in(tree, ast.Store) & self._called
        values = {name: self.namespace.get(name, vars(builtins).get(name)) for name in called}
        looped = names_in(tree.target, ast.Store) if isinstance(tree, ast.For) else set()
        return (
            {name: value for name, value in values.items() if callable(value)},
            {name: self.namespace[name] for name in looped & self._read if name in self.namespace},
        )

    def run_test(self, cell: int, source: str) -> bool | float | None:
        """A test cell's verdict or score; None if it gave neither."""
        statements, value = self.load(cell, source), None
        for statement in statements:
            value = self._execute(cell, statement)
        if value is None:
            return any(_asserts(statement.tree) for statement in statements) or None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        try:
            # As in nbgrader, an object whose text is a bare number is a score.
            return float(value if isinstance(value, numbers.Real) else repr(value))
        except ValueError:
            return None

    def _execute(self, cell: int, statement: Statement) -> Any:
        tree = statement.tree
        if tree is None:
            raise SyntaxError(statement.error)
        if isinstance(tree, ast.Expr):
            code = self._compile(ast.Expression(tree.value), _file_name(cell), "eval")  # type: ignore[arg-type]
        else:
            code = self._compile(ast.Module([tree], []), _file_name(cell), "exec")  # type: ignore[arg-type]
        return eval(code, self.namespace)

    def _is_idle_stub(self, statement: Statement, tree: ast.stmt) -> bool:
        attempted = all(name in self.namespace for name in statement.names)
        replaces = attempted if statement.names else isinstance(tree, ast.Raise)
        return replaces and ast.dump(tree) in self._stubs

    def _shows(self, tree: ast.stmt) -> bool:
        if not (isinstance(tree, ast.Expr) and isinstance(tree.value, ast.Call)):
            return False
        root = tree.value.func
        while isinstance(root, ast.Attribute):
            root = root.value
        if not isinstance(root, ast.Name):
            return False
        owner = self.namespace.get(root.id)
        origin = getattr(owner, "__name__" if isinstance(owner, ModuleType) else "__module__", "")
        return str(origin).startswith(self._for_show)


def _file_name(cell: int) -> str:
    return f"<cell {cell + 1}>"


def _asserts(tree: ast.stmt | None) -> bool:
    return tree is not None and any(
        isinstance(node, ast.Assert | ast.Raise)
        or (isinstance(node, ast.Call) and ASSERTING_CALL.search(ast.unparse(node.func)))
        for node in ast.walk(tree)
    )
