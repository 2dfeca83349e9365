"""A rule says how to call an answer, and how to find the faults in what came back."""

import hashlib
from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, compare
from course_lib.checking.key import Case
from course_lib.checking.typed import Answer, read_answer

_FORMS = {
    "float": "Return one number and nothing else, as in `return 2.5` or `return 1 / 8`.",
    "str": 'Return the letter or word and nothing else, in quotes, as in `return "x"`.',
    "tuple": "Return all the values that the question asks for, with commas between them.",
}
_FAR_FROM_OPTIMAL = 0.1


class Malformed(Exception):
    """Raised while observing, with a sentence for the student, when a result cannot be used."""

    def __init__(self, text: str, symptom: str = "") -> None:
        super().__init__(text)
        self.symptom = symptom


class Rule:
    """The usual rule: one call, and a comparison of each returned value with the reference's."""

    # One error costs every point. Where an error is slow to come, no case is tried after it.
    stops_at_error = False

    def __init__(self, returns: list[str]) -> None:
        self.returns = returns

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        """Runs beside student code. Returns a value for each aspect, and passes no verdict."""
        return self.unpack(function(*inputs.values()))

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        """Runs where student code cannot reach it. `outputs` may hold anything."""
        for aspect, expected in case.expected.items():
            accept = case.accept.get(aspect)
            if fault := compare(aspect, outputs.get(aspect), expected, tolerance, accept):
                yield fault

    def error_faults(
        self, case: Case, error: dict[str, Any], text: str, aspects: list[str]
    ) -> Iterator[Fault]:
        """The faults of a call that raised. `text` gives the facts. Usually all is spoiled."""
        return (Fault(aspect, text, str(error.get("symptom", ""))) for aspect in aspects)

    def unpack(self, result: Any) -> dict[str, Any]:
        if len(self.returns) == 1:
            return {self.returns[0]: result}
        if isinstance(result, np.ndarray) and result.ndim == 1:
            result = list(result)
        if not isinstance(result, tuple | list) or len(result) != len(self.returns):
            wanted = f"{len(self.returns)} values, `({', '.join(self.returns)})`"
            missing = " It returned `None`: is a `return` missing?" if result is None else ""
            raise Malformed(f"Your function should return {wanted}.{missing}")
        return dict(zip(self.returns, result, strict=True))


class Solver(Rule):
    """Its cases are small, so a long run shows whether a loop allows the lesson's experiments."""

    # It raises only when it has used up all of its steps.
    stops_at_error = True

    def long_run(self, function: Callable[..., Any]) -> float:
        """Runs beside student code. How far from optimal it leaves a problem of many steps."""
        raise NotImplementedError

    def gives_up(self, function: Callable[..., Any]) -> bool:
        try:
            return self.long_run(function) > _FAR_FROM_OPTIMAL
        except RuntimeError:
            return True


class Prediction(Rule):
    """A number or a word. Only digests are recorded, so that no key or report spells it out."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        answer = function()
        if answer is None:
            raise Malformed("Your function returned `None`. Write `return` before your prediction.")
        answer = read_answer(answer)
        digest = hashlib.sha256(_canonical(answer).encode()).hexdigest()
        return {self.returns[0]: f"{type(answer).__name__}:{digest[:16]}"}

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        for aspect, digest in case.expected.items():
            given = str(outputs.get(aspect))
            form = digest.partition(":")[0]
            if not given.startswith(form):
                yield Fault(aspect, f"That cannot be read as an answer here. {_FORMS[form]}")
            elif given != digest:
                yield Fault(aspect, "That is not what will happen. Read the question once more.")


def load_rule(name: str, returns: list[str]) -> Rule:
    return resolve_name(name)(returns)


def _canonical(answer: Answer) -> str:
    """Numbers agree if their first three digits do."""
    if isinstance(answer, tuple):
        return ",".join(map(_canonical, answer))
    return answer if isinstance(answer, str) else f"{round(answer, 9) + 0.0:.3g}"
