"""Judges a training loop by what it asks of its loss function.

The loop may draw its minibatches in any sound way, so there is no one right result. It is handed a
loss function that logs each call, and the log is judged: were the minibatches a fair draw, did
each lead to the right next weights, and were their losses returned?
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, compare, describe_form, in_shape, same
from course_lib.checking.key import Case
from course_lib.checking.plain import as_numbers
from course_lib.checking.rule import Malformed, Rule

BATCHES, UPDATE, LOSSES = "minibatch", "update", "list of losses"
# With this many draws for each sample, a fair method leaves one out less than once in 10**9 runs.
DRAWS_TO_SEE_ALL = 25


def _squared_error(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """Unlike the hinge's, its gradient is never zero, so that every step leaves a trace."""
    errors = X.dot(W) - y[:, None]
    e, w = errors.ravel(), W.ravel()
    return e.dot(e) / (2 * len(X)) + reg * w.dot(w), X.T.dot(errors) / len(X) + 2 * reg * W


class Descent(Rule):
    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        settings = dict(inputs)
        start, samples, labels = (settings.pop(name) for name in ("W", "X", "y"))
        rng = np.random.default_rng(settings.pop("seed"))
        log = []

        def logged(W: Any, X: Any, y: Any, reg: float) -> tuple[float, np.ndarray]:
            call = (*_usable(W, X, y, start.shape), reg)
            log.append(call)
            return _squared_error(*call)

        def loss_fn(*args: Any, **kwargs: Any) -> tuple[float, np.ndarray]:
            return logged(*args, **{k.removesuffix("_batch"): v for k, v in kwargs.items()})

        returned = self.unpack(function(loss_fn, start, samples, labels, **settings, rng=rng))
        if not log:
            raise Malformed("Your function never calls `loss_fn`.", "never_called")
        visited, batches, batch_labels, regs = zip(*log, strict=True)
        return returned | {
            "visited": np.array(visited),
            "sizes": np.array([len(batch) for batch in batches]),
            "rows": _row_numbers(np.concatenate(batches), samples),
            "labels": np.concatenate(batch_labels).astype(np.int16),
            "regs": np.array(regs, float),
        }

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        steps = _steps(case.inputs, outputs)
        if len(steps) != case.inputs["num_iters"]:
            text = f"`num_iters` is {case.inputs['num_iters']}, but you take {len(steps)}."
            yield from (Fault(aspect, text, "step_count") for aspect in (UPDATE, LOSSES))
        yield from _batch_faults(case.inputs, steps)
        yield from _update_faults(case.inputs, steps, outputs["W"], tolerance)
        yield from filter(None, [_losses_fault(case.inputs, steps, outputs["losses"], tolerance)])


def _usable(
    W: Any, X: Any, y: Any, shape: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Copies of a call's arrays, if a real loss function could work with them."""
    if not isinstance(X, np.ndarray):
        raise Malformed("The samples that you pass to `loss_fn` must be a NumPy array.")
    W, X, y = np.array(W, float), np.array(X, float), np.array(y)
    if X.shape == shape[:1] and not y.ndim:
        text = "`loss_fn` was given a single row, without an axis for the samples."
        raise Malformed(text, "one_row")
    if not X.size:
        raise Malformed("`loss_fn` was given an empty minibatch.", "empty_batch")
    if W.shape != shape or X.shape[1:] != shape[:1] or y.shape != X.shape[:1]:
        raise Malformed(
            f"`loss_fn` was given the shapes {W.shape}, {X.shape} and {y.shape}. It needs "
            f"{shape}, (batch_size, {shape[0]}) and (batch_size,), in that order."
        )
    if y.dtype.kind not in "iu":
        raise Malformed("The labels that you pass to `loss_fn` are no longer integers.")
    return W, X, y


def _row_numbers(drawn: np.ndarray, X: np.ndarray) -> np.ndarray:
    rows = ((X**2).sum(axis=1) - 2 * drawn @ X.T).argmin(axis=1)
    if not np.abs(drawn - X[rows]).max() < 1e-5:
        raise Malformed("Your minibatches hold samples that are not rows of `X`.")
    return rows.astype(np.int16)


@dataclass
class _Step:
    W: np.ndarray
    rows: np.ndarray
    labels: np.ndarray
    reg: float
    loss: float
    dW: np.ndarray


def _steps(inputs: dict[str, Any], outputs: dict[str, Any]) -> list[_Step]:
    """The calls that were steps. A loop may also call twice over, or to report its progress."""
    ends = np.cumsum(outputs["sizes"]).tolist()
    calls = []
    for W, reg, a, b in zip(outputs["visited"], outputs["regs"], [0, *ends], ends, strict=False):
        rows, labels = outputs["rows"][a:b], outputs["labels"][a:b]
        loss, dW = _squared_error(W, inputs["X"][rows], labels, reg)
        calls.append(_Step(W, rows, labels, reg, loss, dW))
    if len(calls) <= inputs["num_iters"]:
        return calls
    calls = [call for call in calls if len(call.rows) != len(inputs["X"])] or calls
    following = [call.W for call in calls[1:]] + [outputs["W"]]
    moved = [c for c, W in zip(calls, following, strict=True) if not np.array_equal(c.W, W)]
    return moved or calls


def _batch_faults(inputs: dict[str, Any], steps: list[_Step]) -> Iterator[Fault]:
    count, size = len(inputs["X"]), inputs["batch_size"]
    sizes = {len(step.rows) for step in steps}
    # When the samples do not divide evenly, a shuffled pass has some batches of another size.
    allowed = set(range(1, size + count % size + 1)) if count % size else {size}
    if sizes - allowed:
        text = f"`batch_size` is {size}, but one of your batches has {max(sizes - allowed)} rows."
        yield Fault(BATCHES, text, "whole_data" if sizes == {count} else "batch_size")
    rows = np.concatenate([step.rows for step in steps])
    labels = np.concatenate([step.labels for step in steps])
    if len(wrong := np.flatnonzero(labels != inputs["y"][rows])):
        row, label = rows[wrong[0]], labels[wrong[0]]
        text = f"`X[{row}]` came with the label {label}, but `y[{row}]` is {inputs['y'][row]}."
        yield Fault(BATCHES, text, "unpaired")
    batches = [frozenset(step.rows.tolist()) for step in steps]
    if sizes == {size} and size > 1 and len(steps) > 3 and len(set(batches)) == 1:
        symptom = "rows_left_out" if batches[0] == set(range(size)) else "one_batch"
        yield Fault(BATCHES, f"Every step uses the rows {sorted(batches[0])}.", symptom)
    elif sizes == {size} and count % size == 0 and len(rows) >= DRAWS_TO_SEE_ALL * count:
        yield from filter(None, [_unfair_draw(inputs, rows, batches)])


def _unfair_draw(
    inputs: dict[str, Any], rows: np.ndarray, batches: list[frozenset[int]]
) -> Fault | None:
    count, features = inputs["X"].shape
    draws = np.bincount(rows, minlength=count)
    if all(len(batch) == 1 for batch in batches):
        return Fault(BATCHES, "Each batch is one sample, repeated.", "one_sample")
    if unseen := np.flatnonzero(draws == 0).tolist():
        symptom = "rows_left_out"
        if unseen == list(range(features, count)):
            symptom = "from_features"
        elif unseen in ([0], [count - 1]):
            symptom = "end_left_out"
        return Fault(BATCHES, f"In {len(batches)} steps you never draw the rows {unseen}.", symptom)
    # A run of neighbours, which may wrap around, has only one row without its successor.
    runs = sum(sum((row + 1) % count not in batch for row in batch) == 1 for batch in batches)
    if runs > 0.8 * len(batches):
        return Fault(BATCHES, f"One of your batches is the rows {sorted(batches[1])}.", "in_order")
    if draws.max() > 3 * draws.mean():
        text = (
            f"Row {draws.argmax()} is drawn {draws.max()} times, where {draws.mean():.0f} is fair."
        )
        return Fault(BATCHES, text, "uneven")
    return None


def _update_faults(
    inputs: dict[str, Any], steps: list[_Step], returned: Any, tolerance: float
) -> Iterator[Fault]:
    start, rate, reg = inputs["W"], inputs["learning_rate"], inputs["reg"]
    if (final := in_shape(returned, start.shape)) is None:
        swapped = same(returned, [step.loss for step in steps], tolerance)
        yield Fault(UPDATE, describe_form("`W`", returned, start.shape), "swapped" * swapped)
        return
    if passed := [step.reg for step in steps if not abs(step.reg - reg) < tolerance]:
        yield Fault(
            UPDATE, f"`reg` is {reg:g}, but `loss_fn` was given {passed[0]:g}.", "other_reg"
        )
    if not same(steps[0].W, start, tolerance):
        yield Fault(UPDATE, "Your first call of `loss_fn` is not at `W`.", "other_start")

    before, dW = np.array([step.W for step in steps]), np.array([step.dW for step in steps])
    after, right = np.array([*before[1:], final]), before - rate * dW
    if same(after, right, tolerance):
        return
    if len(steps) > 1 and (before == before[0]).all():
        symptoms = ["stands_still"] if same(before[0], start, tolerance) else []
    elif len(steps) > 1 and same(after[:-1], right[:-1], tolerance):
        symptoms = ["other_result"]
    elif same(after[0], before[0] - rate * steps[0].loss, tolerance):
        symptoms = ["by_loss"]
    else:
        symptoms = _step_symptoms(inputs, before[:3], dW[:3], after[:3], tolerance)
    pairs = enumerate(zip(after, right, strict=True), start=1)
    found = (compare(f"`W` after step {number}", *pair, tolerance) for number, pair in pairs)
    fault = next(filter(None, found), Fault(UPDATE, "Your weights do not stay finite."))
    yield from (replace(fault, aspect=UPDATE, symptom=symptom) for symptom in symptoms or [""])


def _step_symptoms(
    inputs: dict[str, Any], before: np.ndarray, dW: np.ndarray, after: np.ndarray, tolerance: float
) -> list[str]:
    """The fewest known slips that together give these steps."""
    rate, reg, size = inputs["learning_rate"], inputs["reg"], inputs["batch_size"]
    # Each list holds the right value of one factor in a step, and then the known wrong ones.
    factors: list[list[tuple[str, float]]] = [
        [("", -1), ("uphill", 1)],
        [("", rate), ("no_rate", 1)],
        [("", 1), ("averaged_again", 1 / size), ("summed_again", size)],
        [("", 0), ("penalty_again", 2 * reg), ("penalty_again", reg)],
        [("", 1), ("replaced", 0)],
    ]
    fitting = []
    for choice in product(*factors):
        sign, length, mean, penalty, origin = (value for _, value in choice)
        moved = origin * before + sign * length * (mean * dW + penalty * before)
        if all(same(*pair, tolerance) for pair in zip(after, moved, strict=True)):
            fitting.append([name for name, _ in choice if name])
    slips = min(fitting, key=len, default=[])
    # Once the weights are thrown away, a step has no direction to be wrong about.
    return [name for name in slips if name != "uphill" or "replaced" not in slips]


def _losses_fault(
    inputs: dict[str, Any], steps: list[_Step], returned: Any, tolerance: float
) -> Fault | None:
    losses = as_numbers(returned)
    if losses is not None and losses.size == len(steps):
        returned = losses.ravel()
    fault = compare(LOSSES, returned, [step.loss for step in steps], tolerance)
    if fault and losses is not None and losses.size == 1 < len(steps):
        fault.symptom = "one_loss"
    elif fault and fault.got is not None:
        first = steps[0]
        moved = first.W - inputs["learning_rate"] * first.dW
        late, _ = _squared_error(moved, inputs["X"][first.rows], first.labels, first.reg)
        full = [_squared_error(W, inputs["X"], inputs["y"], first.reg)[0] for W in (first.W, moved)]
        if same(fault.got[0], late, tolerance):
            fault.symptom = "late_loss"
        elif any(same(fault.got[0], loss, tolerance) for loss in full):
            fault.symptom = "full_loss"
    return fault
