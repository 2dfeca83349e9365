"""Notices an answer whose cell Python refused, so that an older version is still in force."""

import ast
import re
import warnings
from collections.abc import Mapping
from typing import Any


def refusal(name: str, names: Mapping[str, Any]) -> str:
    """What to tell the student, if the last cell to hold `def name` had a syntax error."""
    defines = re.compile(rf"(?m)^\s*def +{name}\b")
    # IPython's history, which has magics as plain Python.
    cell = next(filter(defines.search, reversed(names.get("_ih", []))), "")
    try:
        with warnings.catch_warnings(action="ignore"):
            # IPython compiles a cell statement by statement, so a later one spoils nothing.
            for node in ast.parse(cell).body:
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    compile(ast.Module([node], []), "cell", "exec")
    except SyntaxError as error:
        return (
            f"Your latest `{name}` has not been checked: its cell stopped with "
            f"`{type(error).__name__}`. Mend that cell, and run it again."
        )
    return ""
