"""Code and prose, cut into the pieces that are compared."""

import ast
import io
import re
import tokenize
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

PHRASE_WORDS = 4
SHORTEST_REMARK = 4
WORD = re.compile(r"[\u3040-\u9fff]|\w+")
TOKEN = re.compile(r"[\w.]+|[^\w\s]")


@dataclass(frozen=True)
class Code:
    """A definition's lines, without its layout, header and docstring."""

    named: frozenset[str] = frozenset()  # With the author's own names and remarks.
    shape: frozenset[str] = frozenset()  # With every local name made the same.
    remarks: frozenset[str] = frozenset()

    def __sub__(self, other: "Code") -> "Code":
        return Code(
            self.named - other.named, self.shape - other.shape, self.remarks - other.remarks
        )


@lru_cache(maxsize=8192)
def code_of(source: str) -> Code:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        named = _lines(tree)
        nodes = list(ast.walk(tree))
        local = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        local -= {node.arg for node in nodes if isinstance(node, ast.arg)}
        for node in nodes:
            if isinstance(node, ast.Name) and node.id in local:
                node.id = "_"
        remarks = _remarks(source)
        return Code(named | remarks, _lines(tree), remarks)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Code()


def size(line: str) -> int:
    return len(TOKEN.findall(line))


def phrases(text: str) -> frozenset[str]:
    words = WORD.findall(text.casefold())
    starts = range(len(words) - PHRASE_WORDS + 1)
    return frozenset(" ".join(words[start : start + PHRASE_WORDS]) for start in starts)


def _lines(tree: ast.Module) -> frozenset[str]:
    body = [
        inner
        for outer in tree.body
        for inner in (outer.body if isinstance(outer, ast.FunctionDef) else [outer])
        if not (isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Constant))
    ]
    return frozenset(line.strip() for node in body for line in ast.unparse(node).splitlines())


def _remarks(source: str) -> frozenset[str]:
    found = []
    if "#" in source:
        with suppress(tokenize.TokenError):
            tokens = tokenize.generate_tokens(io.StringIO(source).readline)
            found = [
                WORD.findall(t.string.casefold()) for t in tokens if t.type == tokenize.COMMENT
            ]
    return frozenset("# " + " ".join(words) for words in found if len(words) >= SHORTEST_REMARK)
