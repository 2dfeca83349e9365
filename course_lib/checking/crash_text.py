"""Tells the student the facts of an error, and only what follows from them for certain."""

import builtins
from typing import Any

from course_lib.checking import crash

# Errors of the check's own, whose message is a whole explanation.
MALFORMED, UNCALLABLE, OUT_OF_TIME = "Malformed", "Uncallable", "OutOfTime"
_LONGEST_MESSAGE = 400
_UNKNOWN_NAME = "Is it spelled as where it is made, and has the line or cell that makes it run?"
_BRACKETS = "`&` and `|` act before `<` and `>`, so comparisons need brackets: `(a > 0) & (b < 1)`."
_PYTHON_2 = {"xrange": "That was Python 2's name for `range`."}


def error_text(error: dict[str, Any], hidden: bool, name: str, signature: str) -> str:
    kind = str(error["type"])[:40]
    if kind == OUT_OF_TIME:
        return "Your function ran out of time. Is there a loop that never ends, or a very slow one?"
    # Student code chooses an error's words, and could put a hidden case's inputs in them.
    if hidden:
        raised = (
            f"raised `{kind}`" if hasattr(builtins, kind) else "gave no result that can be used"
        )
        return f"Your function {raised}."
    message = str(error["message"]).strip()[:_LONGEST_MESSAGE]
    if kind == MALFORMED:
        return message
    if kind == UNCALLABLE:
        return (
            f"The check calls `{name}` as the lesson does, and that fails before your code starts: "
            f"{message}. Give it this first line, and run its cell again: `def {name}{signature}:`"
        )
    place = f" at `{str(error['line'])[:120]}`" if error.get("line") else ""
    place += f", in `{str(error['function'])[:60]}`" if error.get("in_helper") else ""
    said = f": {_whole_sentences(str(error['message'])).rstrip('.')}" if message else ""
    sentences = [f"Your function raised `{kind}`{place}{said}{'.' * (said[-1:] != '?')}"]
    if kind == "NameError":
        return f"{sentences[0]} {_PYTHON_2.get(str(error.get('unknown')), _UNKNOWN_NAME)}"
    operands = error.get("operands", [])[: crash.MOST_VALUES]
    values = {str(value["code"]): value for value in [*operands, *error.get("values", [])]}
    shown = [
        f"`{code[:80]}` {str(value['text'])[:80]}"
        for code, value in values.items()
        if value["kind"] != "other" and value["text"] not in (f"is {code}", f"is `{code}`")
    ]
    if shown:
        sentences.append(f"There, {listed(shown[: crash.MOST_VALUES])}.")
    if error.get("operation") in ("BitAnd", "BitOr") and {*"<>"} & {*str(error.get("line"))}:
        sentences.append(_BRACKETS)
    sentences.append(_rule_broken(error.get("operation"), [value["shape"] for value in operands]))
    return " ".join(filter(None, sentences))


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _whole_sentences(message: str) -> str:
    text = " ".join(message[: 2 * _LONGEST_MESSAGE].split())
    if len(text) <= _LONGEST_MESSAGE:
        return text
    start = text[:_LONGEST_MESSAGE]
    return start.rpartition(". ")[0] or f"{start}…"


def _rule_broken(operation: Any, shapes: list[Any]) -> str:
    if operation == crash.TRUTH:
        return (
            "Python's own `if`, `and`, `or`, `max` and `min` need a single number, and this one "
            "was given an array."
        )
    if len(shapes) != 2 or not all(shapes):
        return ""
    left, right = ([int(size) for size in shape] for shape in shapes)
    if operation == crash.PRODUCT and len(right) <= 2 and left[-1] != right[0]:
        return (
            "In a matrix product, the last size on the left must equal the first on the right. "
            f"Here they are {left[-1]} and {right[0]}."
        )
    pairs = zip(left[::-1], right[::-1], strict=False)
    clashes = [(a, b) for a, b in pairs if a != b and 1 not in (a, b)]
    if operation in (crash.ENTRYWISE, crash.STORE) and clashes:
        return "NumPy lines shapes up from the right, and here {} meets {}.".format(*clashes[0])
    return ""
