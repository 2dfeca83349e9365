"""Judges a descent by the loss that it reaches on a budget of noisy gradients.

The minibatches are drawn here, so an answer ends at the same loss in every run. The path that it
took earns nothing, and is looked at only to explain a miss.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, describe_form, in_shape
from course_lib.checking.key import Case
from course_lib.checking.rule import Malformed, Rule

NEAR, NEARER = "loss, within 25%", "loss, within 5%"
GOALS = {NEAR: 0.25, NEARER: 0.05}
# Inputs are plain data, so a case names its loss by the formula that a report shows.
ABSOLUTE_ERROR = "of sum(abs(X @ W - Y)) / N + reg * sum(W**2), on 4 random rows"
BATCH_SIZE = 4


def objective(W: np.ndarray, inputs: dict[str, Any]) -> float:
    errors = inputs["X"] @ W - inputs["Y"]
    return float(np.abs(errors).sum() / len(errors) + inputs["reg"] * np.vdot(W, W))


class Budget(Rule):
    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        start, X, Y, reg = (inputs[name] for name in ("W", "X", "Y", "reg"))
        draws = np.random.default_rng(0).integers(len(X), size=(inputs["steps"], BATCH_SIZE))
        batches, targets = X[draws], Y[draws]
        visited: list[np.ndarray] = []
        slopes: list[np.ndarray] = []

        def gradient(W: Any) -> np.ndarray:
            if np.shape(W) != start.shape:
                raise Malformed(f"`gradient` takes shape {start.shape}, not {np.shape(W)}.")
            step = len(visited) % len(draws)
            visited.append(W := np.array(W, float))
            signs = np.sign(batches[step].dot(W) - targets[step])
            slopes.append(batches[step].T.dot(signs) / BATCH_SIZE + 2 * reg * W)
            return slopes[-1].copy()

        result = function(gradient, start, reg, inputs["steps"])
        habit = _habit(np.array(visited), np.array(slopes), in_shape(result, start.shape), reg)
        return {"W": result, "calls": len(visited), "habit": habit}

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        shape, budget, calls = case.inputs["W"].shape, case.inputs["steps"], int(outputs["calls"])
        W = in_shape(outputs.get("W"), shape)
        for aspect, goal in GOALS.items():
            if W is None:
                yield Fault(aspect, describe_form("`W`", outputs.get("W"), shape))
            elif calls > budget:
                text = f"`steps` is {budget}, but you call `gradient` {calls} times."
                yield Fault(aspect, text, "over_budget")
            elif not (loss := objective(W, case.inputs)) <= (1 + goal) * case.facts["lowest"]:
                excess = loss / case.facts["lowest"] - 1
                text = f"Your loss is {loss:.4g}, and the lowest is {case.facts['lowest']:.4g}"
                text += f": yours is {excess:.1%} higher." if excess < 10 else "."
                yield Fault(aspect, text, str(outputs["habit"]))


def _habit(visited: np.ndarray, slopes: np.ndarray, result: np.ndarray | None, reg: float) -> str:
    """What the path shows for certain, if it is made of plain steps along the gradient."""
    if len(visited) < 3 or result is None:
        return ""
    # The first steps say enough about the rates, and a diverging path has not yet overflowed.
    moves = (visited[:-1] - visited[1:])[:30]
    rates = np.array([_multiple(*pair) for pair in zip(moves, slopes, strict=False)])
    if np.isnan(rates).any():
        return ""
    if (rates < 0).all():
        return "uphill"
    last_rate = _multiple(visited[-2] - visited[-1], slopes[-2])
    if np.allclose([*rates, last_rate], rates[0], atol=0):
        return "constant_rate"
    if (rates * reg > 1).all():
        return "beyond_critical"
    if not np.isnan(_multiple(visited[-1] - result, slopes[-1])):
        return "last_weights"
    # A mean of all the weights may include the start, the weights after the last step, or both.
    for path in (visited, visited[1:]):
        leftover = (len(path) + 1) * result - path.sum(axis=0)
        with_last = not np.isnan(_multiple(visited[-1] - leftover, slopes[-1]))
        if with_last or np.allclose(result, path.mean(axis=0), atol=0):
            return "mean_of_all"
    return ""


def _multiple(move: np.ndarray, slope: np.ndarray) -> float:
    """The number that turns `slope` into `move`, or nan if there is none."""
    factor = np.vdot(move, slope) / np.vdot(slope, slope)
    fits = np.abs(move - factor * slope).max() <= 1e-6 * np.abs(move).max()
    return float(factor) if fits else np.nan
