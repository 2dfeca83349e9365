"""Writes down the facts of an error: the student's line, the operation that failed, its values.

An error's wording differs between `@` and `.dot`, and many mistakes share one. So the evidence
is what the operation was, and what it was given.
"""

import ast
import builtins
import dis
import linecache
import traceback
from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from types import CodeType, FrameType, TracebackType
from typing import Any

import numpy as np

from course_lib.checking.plain import to_plain
from course_lib.checking.source import tree_of

PRODUCT, ENTRYWISE, STORE, INDEX, TRUTH = "product", "entrywise", "store", "index", "truth"
RAISE = "raise"
MOST_VALUES = 6
_TESTS = ("JUMP_IF", "POP_JUMP", "TO_BOOL", "UNARY_NOT")

Operation = tuple[str, list[ast.expr]]


def describe(error: BaseException, function: Callable[..., Any]) -> dict[str, Any]:
    builtin = next(kind for kind in type(error).__mro__ if hasattr(builtins, kind.__name__))
    facts = {"type": builtin.__name__, "message": to_plain(str(error))}
    if isinstance(error, NameError):
        facts["unknown"] = to_plain(str(error.name))
    own, step = None, error.__traceback__
    while step:
        if step.tb_frame.f_globals is getattr(function, "__globals__", None):
            own = step
        step = step.tb_next
    if own is None:
        return facts
    code = own.tb_frame.f_code
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    names = [frame.f_code.co_name for frame in frames if frame.f_globals is own.tb_frame.f_globals]
    named = [name for name in names if name.isidentifier()]
    facts["function"] = named[-1] if named else ""
    facts["in_helper"] = len(named) > 1
    facts["line"] = to_plain(linecache.getline(code.co_filename, own.tb_lineno).strip())
    return facts | _scene(error, own)


def signature(error: dict[str, Any]) -> str:
    """What two crashes share if the same kind of operation was given the same kinds of value."""
    if "operation" not in error:
        return ""
    kind, operands = str(error["operation"]), error["operands"]
    shapes, kinds = ([str(value[name]) for value in operands] for name in ("shape", "kind"))
    if kind == ENTRYWISE:
        forms = sorted(shapes)
    elif kind == INDEX:
        forms = shapes + ["floats"] * any(value["floats"] for value in operands[1:])
    else:
        forms = shapes if kind in (PRODUCT, STORE) else kinds
    return " ".join([str(error["type"]), kind, *forms])


def _scene(error: BaseException, step: TracebackType) -> dict[str, Any]:
    frame = step.tb_frame
    instruction = [s for s in _instructions(frame.f_code) if s.offset <= step.tb_lasti][-1]
    at = instruction.positions or dis.Positions()
    if not (place := _place(tree_of(frame.f_code), step.tb_lineno, at)):
        return {}
    failed, statement, names = place
    values = [_value(node, frame) for node in names]
    known = {value["code"]: value for value in values if value and value["kind"] != "other"}
    scene: dict[str, Any] = {"values": list(known.values())[:MOST_VALUES], "position": list(at)}
    if found := _operation(error, instruction.opname, failed, statement, frame):
        operands = [_value(node, frame) for node in found[1][:MOST_VALUES]]
        if all(operands):
            scene |= {"operation": found[0], "operands": operands}
    return scene


@lru_cache(maxsize=16)
def _instructions(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


@lru_cache(maxsize=16)
def _place(
    tree: ast.Module, line: int, at: dis.Positions
) -> tuple[ast.AST, ast.stmt, list[ast.Name]] | None:
    """The node that failed, its statement, and the names that its line reads."""
    tops = [top for top in tree.body if top.lineno <= line]
    nodes = [n for top in tops[-1:] for n in ast.walk(top) if isinstance(n, ast.expr | ast.stmt)]
    # `walk` goes from the outside in, so the last node that fits is the innermost.
    around = [n for n in nodes if n.lineno <= line <= (n.end_lineno or 0)]
    statements = [node for node in around if isinstance(node, ast.stmt)]
    if not statements:
        return None
    end = (at.end_lineno, at.end_col_offset)
    ending = [node for node in nodes if (node.end_lineno, node.end_col_offset) == end]
    exact = [n for n in ending if (n.lineno, n.col_offset) == (at.lineno, at.col_offset)]
    # A method call that spans lines is placed at the method's name.
    failed = (exact or [node for node in ending if isinstance(node, ast.Call)] or statements)[-1]
    # A line can hold several statements.
    statement = ([node for node in statements if failed in ast.walk(node)] or statements)[-1]
    # What the line assigns to still holds an earlier value, which would only mislead.
    names = [n for n in around if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    return failed, statement, sorted(names, key=lambda node: node.col_offset)


def _operation(
    error: BaseException, opname: str, node: ast.AST, statement: ast.stmt, frame: FrameType
) -> Operation | None:
    misfit = isinstance(error, ValueError)
    # From Python 3.13, one instruction both compares and tests.
    fused = isinstance(node, ast.Compare) and "truth value" in str(error)
    if misfit and (fused or opname.startswith(_TESTS)):
        return TRUTH, []
    match node:
        case ast.Raise():
            return RAISE, []
        case ast.AugAssign(ast.Subscript() as target, _, value) if misfit:
            return STORE, [target, value]
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
            if not misfit:
                return type(op).__name__, [left, right]
            return PRODUCT if isinstance(op, ast.MatMult) else ENTRYWISE, [left, right]
        case ast.Compare(left, _, [right]) if misfit:
            return ENTRYWISE, [left, right]
        case ast.Subscript(array, index) if isinstance(error, IndexError):
            return INDEX, [array, *(index.elts if isinstance(index, ast.Tuple) else [index])]
        case ast.Subscript(ctx=ast.Store()) if misfit and isinstance(statement, ast.Assign):
            return STORE, [node, statement.value]
        case ast.Attribute(owner, name) if isinstance(error, AttributeError):
            return f"{type(_evaluate(owner, frame)).__name__}.{name}", []
        case ast.Call(func, arguments):
            return _call(misfit, func, arguments, frame)
    return None


def _call(misfit: bool, func: ast.expr, arguments: list[ast.expr], frame: FrameType) -> Operation:
    called = _evaluate(func, frame)
    name = str(getattr(called, "__name__", "")).replace("amax", "max").replace("amin", "min")
    if isinstance(func, ast.Attribute) and isinstance(_evaluate(func.value, frame), np.ndarray):
        arguments = [func.value, *arguments]
    if misfit and len(arguments) == 2:
        if name in ("dot", "matmul"):
            return PRODUCT, arguments
        if isinstance(called, np.ufunc):
            return ENTRYWISE, arguments
        if called is max or called is min:
            return TRUTH, []
    if arguments and isinstance(arguments[0], ast.List | ast.Tuple):
        return f"{name}([])", arguments[0].elts
    return f"{name}()", arguments


_UNKNOWN = object()


def _evaluate(node: ast.expr, frame: FrameType) -> Any:
    """The call is over and its arguments were copies, so running a piece again does no harm."""
    try:
        text = f"__import__('numpy').s_[{ast.unparse(node)}]"
        return eval(text, {**frame.f_globals, **frame.f_locals})
    except Exception:
        return _UNKNOWN


def _value(node: ast.expr, frame: FrameType) -> dict[str, Any] | None:
    """`kind` and `shape` are for comparing, and `text` is for the student."""
    value = _evaluate(node, frame)
    if value is _UNKNOWN:
        return None
    if isinstance(value, np.ndarray) and value.ndim:
        entries = {"b": "booleans", "f": "floats"}.get(value.dtype.kind, "integers")
        kind, shape, text = f"{value.ndim}-d {entries}", value.shape, f"has shape {value.shape}"
    elif isinstance(value, Real | np.bool_):
        shown = f"{value:.6g}" if isinstance(value, float) and value % 1 else str(value)
        kind, shape, text = "number", (), f"is {shown}"
    elif isinstance(value, list | tuple | range):
        container = type(value).__name__
        kind, shape, text = "list", (len(value),), f"is a {container} of length {len(value)}"
    else:
        kind, shape, text = "None" if value is None else "other", None, f"is `{value!r:.40}`"
    sizes = None if shape is None else list(shape)
    floats = isinstance(value, float | np.floating) or kind.endswith("floats")
    code = ast.unparse(node)[:80]
    return {"code": code, "kind": kind, "shape": sizes, "floats": floats, "text": text}
