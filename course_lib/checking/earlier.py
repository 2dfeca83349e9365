"""Takes a function of an earlier lesson from the student's own notebook of that lesson.

A handout holds no answers, so its `course_lib.reference` modules give out `Brought` functions.
"""

import ast
import json
import symtable
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from course_lib.checking import monitors
from course_lib.checking.finding import dropped_questions, exercise_names, read_key
from course_lib.checking.key import Key
from course_lib.checking.tidy import tidied
from course_lib.checking.waiting import NotBrought, let_cells_wait

EARLIER_KEYS = Path(__file__).parent / "earlier_keys"
REFERENCES = "course_lib.reference"
_LOADING_SECONDS = 20


class Brought:
    """Stands for a function until it is called, so that the notebook can be added at any time."""

    def __init__(self, name: str) -> None:
        self.__name__ = name
        self._function: Callable[..., Any] | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.load()(*args, **kwargs)

    def load(self) -> Callable[..., Any]:
        self._function = self._function or _find(self.__name__)
        return self._function


@cache
def bring(name: str) -> Brought:
    """The `__getattr__` of a handout's reference modules."""
    if name.startswith("_"):
        raise AttributeError(name)
    let_cells_wait()
    return Brought(name)


def obstacle(name: str, namespace: Mapping[str, Any]) -> str | None:
    """Why a cell cannot use `name`, or "" if it can. None for an exercise, whose check decides."""
    function = namespace[name] if name in namespace else _in_library(name)
    if _is_the_courses(function):
        return ""
    if not isinstance(function, Brought):
        if name in exercise_names():
            return None
        if callable(function) or name in dropped_questions():
            return ""
        if not (EARLIER_KEYS / f"{name}.json").is_file():
            return f"It uses `{name}`, which is not part of this assignment. You can skip it."
    try:
        bring(name).load()
    except NotBrought as error:
        return str(error)
    return ""


def _in_library(name: str) -> Any:
    """A finished model calls earlier functions that the notebook itself does not import."""
    for path, module in list(sys.modules.items()):
        if path.startswith("course_lib.") and not path.startswith(REFERENCES):
            found = vars(module).get(name)
            if isinstance(found, Brought) or _is_the_courses(found):
                return found
    return None


def _is_the_courses(function: Any) -> bool:
    return str(getattr(function, "__module__", "")).startswith(REFERENCES)


def _find(name: str) -> Callable[..., Any]:
    path = EARLIER_KEYS / f"{name}.json"
    key = read_key(path) if path.is_file() else None
    failing = []
    for notebook in _notebooks():
        statements = list(_statements(notebook))
        if not any(name in _bound(found) for found in statements if not _is_lent(found)):
            continue
        needed = _needed(name, statements)
        namespace = _run(needed)
        if name in namespace and (key is None or _passes(key, namespace)):
            return tidied(key, namespace[name]) if key else namespace[name]
        # It may only be waiting for a function from a lesson before its own.
        for word in sorted(set().union(*map(_free, needed)) - {name}):
            if isinstance(namespace.get(word), Brought):
                namespace[word].load()
        # A notebook that only imports the name holds no attempt to correct.
        written = (found for found in needed if not isinstance(found, ast.Import | ast.ImportFrom))
        if any(name in _bound(found) for found in written):
            failing.append(notebook.name)
    lesson = f"lesson {key.lesson.partition('_')[0].lstrip('0')}" if key else "an earlier lesson"
    if failing:
        step = (
            f"The one in `{failing[0]}` does not pass its check yet. Put a corrected copy of that "
            "notebook here, or paste a working version into a new cell above, and run this again."
        )
    else:
        step = (
            "Put a copy of the notebook in which you wrote it in the same folder as this one "
            "(on Colab, drag it into the Files panel), and run this cell again."
        )
    raise NotBrought(
        f"This needs your own `{name}`, from {lesson}. {step} No points depend on it: "
        "grading has the course's copy."
    )


def _notebooks() -> Iterator[Path]:
    """Those here, and then those of the student's other lessons, as the exchange lays them out."""
    here = Path.cwd()
    yield from _newest_first(here.glob("*.ipynb"))
    beside: list[Path] = []
    with suppress(OSError):
        for folder in here.parent.iterdir():
            with suppress(OSError):
                # Their code is run, so another user's folder or a stray download will not do.
                is_own = folder != here and folder.stat().st_uid == here.stat().st_uid
                if is_own and (folder / "course_lib" / "checking").is_dir():
                    beside += folder.glob("*.ipynb")
    yield from _newest_first(beside)


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(filter(Path.is_file, paths), key=lambda path: -path.stat().st_mtime)


def _passes(key: Key, namespace: dict[str, Any]) -> bool:
    from course_lib.checking.notebook import run_check

    return run_check(key, namespace).share == 1


def _statements(notebook: Path) -> Iterator[ast.stmt]:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, LookupError, TypeError):
        return
    for source in sources:
        with suppress(SyntaxError, ValueError):
            yield from ast.parse(TransformerManager().transform_cell(source)).body


def _needed(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """The definition of `name` and what it reads, without the notebook's experiments."""
    wanted, chosen = [name], set()
    for word in wanted:
        for index, statement in enumerate(statements):
            if index not in chosen and {word, "*"} & _bound(statement):
                chosen.add(index)
                wanted += sorted(_free(statement).difference(wanted))
    return [statements[index] for index in sorted(chosen)]


def _bound(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return {alias.asname or alias.name.partition(".")[0] for alias in names}
        case ast.Assign() | ast.AnnAssign():
            names_in = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            return {node.id for node in names_in if isinstance(node.ctx, ast.Store)}
    return set()


def _free(statement: ast.stmt) -> set[str]:
    """The names that a statement takes from the notebook, as opposed to its own locals."""
    tables = [symtable.symtable(ast.unparse(statement), "<earlier>", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return {s.get_name() for s in symbols if s.is_referenced() and s.is_global()}


def _is_lent(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and str(statement.module).startswith(REFERENCES)


def _run(statements: list[ast.stmt]) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with suppress(monitors.OutOfTime), monitors.quiet(), monitors.cpu_limit(_LOADING_SECONDS):
        for statement in statements:
            try:
                exec(compile(ast.Module([statement], []), "<earlier>", "exec"), namespace)
            except Exception:
                # A handout has stand-ins only for the modules that its own lesson imports.
                if _is_lent(statement):
                    namespace |= {name: bring(name) for name in _bound(statement)}
    return namespace
