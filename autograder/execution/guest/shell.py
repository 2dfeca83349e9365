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

# Outside a function, a call into one of these only shows something, so it is not made.
FOR_SHOW = tuple(f"course_lib.{name}" for name in ("checking", "playground", "plots", "widgets"))
ASSERTING_CALL = re.compile("assert|raises|test|check|verify", re.IGNORECASE)


class Undone(Exception):
    """A statement did harm, which has been put right."""


class DoNothing(ModuleType):
    """Takes any call or attribute."""

    def __getattr__(self, name: str) -> "DoNothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "DoNothing":
        return self


class Magics(DoNothing):
    """Students keep helpers in files that one cell writes and another runs."""

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name == "writefile":
            *options, path = line.split()
            with Path(path).open("a" if options else "w", encoding="utf-8") as file:
                file.write(body + "\n")

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "run":
            path = next(word for word in line.split() if word[0] != "-").strip("'\"")
            if not Path(path).is_file():
                raise ModuleNotFoundError(f"There is no file {path!r}", name=path)
            exec(Path(path).read_bytes(), vars(sys.modules["__main__"]))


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
    def __init__(self, functions: list[str], has_tests: bool, repairs: bool) -> None:
        # An instructor's test may look at a figure that the student drew.
        self._for_show = FOR_SHOW if has_tests else (*FOR_SHOW, "matplotlib")
        # The names that the functions defined so far call, and the globals that they read.
        self._called, self._read = set(functions), set[str]()
        self._repairs = repairs
        self._compile = codeop.Compile()
        sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(sys.modules["__main__"])
        for name in ("google", "google.colab", "google.colab.drive", "google.colab.patches"):
            sys.modules[name] = DoNothing(name)
        # The import then fails alike, however the course is installed, and with no sandbox too.
        sys.modules["autograder"] = None  # type: ignore[assignment]
        vars(builtins).update(
            display=lambda *args, **kwargs: None,
            get_ipython=lambda: Magics("shell"),
            input=lambda prompt="": "",
            help=lambda *args: None,
            exit=sys.exit,
            quit=sys.exit,
        )
        # A pause then costs nothing, and a loop of pauses meets the CPU limit like any other.
        time.sleep = lambda seconds: None
        seed_randomness()

    def run(self, cell: int, line: int, python: str) -> str | None:
        """Runs a statement. Returns a module that it would import later, and that is missing."""
        missing = None
        for tree in _parse(cell, line, python):
            tree = self._without_shows(tree)
            functions, constants = self._at_risk(tree)
            try:
                self._execute(cell, tree)
            finally:
                now = self.namespace
                lost = {n: f for n, f in functions.items() if not callable(now.get(n, f))}
                lost |= constants
                self.namespace.update(lost)
            if lost:
                raise Undone(
                    f"It overwrote `{min(lost)}`, which a function needs. That was undone."
                )
            if isinstance(tree, ast.FunctionDef | ast.ClassDef):
                missing = self._study(tree)
        return missing

    def _study(self, definition: ast.stmt) -> str | None:
        """Its imports are made now, since a big library would use up an exercise's time."""
        missing, local, read = None, set[str](), set[str]()
        for node in ast.walk(definition):
            match node:
                case ast.Name(name, context):
                    (read if isinstance(context, ast.Load) else local).add(name)
                case ast.arg(name):
                    local.add(name)
                case ast.Call(ast.Name(name)):
                    self._called.add(name)
                case ast.Import() | ast.ImportFrom():
                    with suppress(Exception):
                        try:
                            exec(ast.unparse(node), {})
                        except ModuleNotFoundError as error:
                            missing = error.name
        self._read |= read - local
        return missing

    def _at_risk(self, tree: ast.stmt) -> tuple[dict[str, Any], dict[str, Any]]:
        """The functions that a statement may overwrite, and the constants that it loops over.

        Scratch work such as `sum = 0` would break an answer that passed its check further up.
        """
        if not self._repairs or isinstance(tree, ast.FunctionDef | ast.ClassDef):
            return {}, {}
        called = _stored_names(tree) & self._called
        values = {name: self.namespace.get(name, vars(builtins).get(name)) for name in called}
        looped = _stored_names(tree.target) if isinstance(tree, ast.For) else set()
        return (
            {name: value for name, value in values.items() if callable(value)},
            {name: self.namespace[name] for name in looped & self._read if name in self.namespace},
        )

    def run_test(self, cell: int, statements: list[tuple[int, str]]) -> bool | float | None:
        """A test cell's verdict or score; None if it gave neither."""
        trees = [tree for statement in statements for tree in _parse(cell, *statement)]
        value = None
        for tree in trees:
            value = self._execute(cell, tree)
        if value is None:
            return any(map(_asserts, trees)) or None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        try:
            # As in nbgrader, an object whose text is a bare number is a score.
            return float(value if isinstance(value, numbers.Real) else repr(value))
        except ValueError:
            return None

    def _execute(self, cell: int, tree: ast.stmt) -> Any:
        if isinstance(tree, ast.Expr):
            code = self._compile(ast.Expression(tree.value), _file_name(cell), "eval")  # type: ignore[arg-type]
        else:
            code = self._compile(ast.Module([tree], []), _file_name(cell), "exec")  # type: ignore[arg-type]
        return eval(code, self.namespace)

    def _without_shows(self, tree: ast.stmt) -> ast.stmt:
        if self._shows(tree):
            return ast.copy_location(ast.Pass(), tree)
        if isinstance(tree, ast.If | ast.For | ast.With):
            tree.body = [self._without_shows(inner) for inner in tree.body]
        return tree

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


def _parse(cell: int, line: int, python: str) -> list[ast.stmt]:
    """Its lines are kept where tracebacks and `inspect` look for them."""
    name = _file_name(cell)
    _, _, lines, _ = linecache.cache.setdefault(name, (0, None, [], name))  # type: ignore[misc]
    lines += ["\n"] * (line - 1 - len(lines)) + [f"{text}\n" for text in python.split("\n")]
    return ast.parse("\n" * (line - 1) + python, name).body


def _file_name(cell: int) -> str:
    return f"<cell {cell + 1}>"


def _stored_names(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _asserts(tree: ast.stmt) -> bool:
    return any(
        isinstance(node, ast.Assert | ast.Raise)
        or (isinstance(node, ast.Call) and ASSERTING_CALL.search(ast.unparse(node.func)))
        for node in ast.walk(tree)
    )
