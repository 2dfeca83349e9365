"""The rules of lesson 11, where many answers are right, or the answer is handed a trainer."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, describe_form, in_shape
from course_lib.checking.key import Case
from course_lib.checking.plain import as_numbers
from course_lib.checking.rule import Malformed, Prediction, Rule
from course_lib.checking.typed import read_answer

CLASSES, SIZES = "share of each class", "size of each fold"
PRODUCTS = "matrix of the features' dot products"
Model = Callable[[Any], np.ndarray]


class Percentages(Prediction):
    """Several of them, which may also be typed as shares: 0.5 and "50%" are 50."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        answer = function()
        if isinstance(items := read_answer(answer), tuple):
            answer = [100 * x if isinstance(x, float) and x <= 1 else x for x in items]
        return super().observe(lambda: answer, inputs)


class EvenFolds(Rule):
    """Counts the rows that each fold was dealt."""

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        y, k, result = case.inputs["y"], case.inputs["k"], outputs.get("folds")
        folds = in_shape(result, y.shape)
        if folds is None:
            text = describe_form("result", result, y.shape)
            yield from (Fault(aspect, text) for aspect in (CLASSES, SIZES))
            return
        if len(strays := folds[~np.isin(folds, range(k))]):
            text = f"`k` is {k}, but you put a row in fold {strays[0]:g}."
            yield from (Fault(aspect, text, "no_such_fold") for aspect in (CLASSES, SIZES))
            return
        members = folds == np.arange(k)[:, None]
        uneven = [label for label in np.unique(y) if np.ptp(members[:, y == label].sum(1)) > 1]
        if uneven:
            counts = members[:, y == uneven[0]].sum(axis=1).tolist()
            yield Fault(CLASSES, f"Your folds hold {counts} rows of class {uneven[0]:g}.", "uneven")
        if np.ptp(sizes := members.sum(axis=1)) > 1:
            symptom = "" if uneven else "leftovers_pile_up"
            yield Fault(SIZES, f"Your folds hold {sizes.tolist()} rows in all.", symptom)


def _rows(X: Any, features: int, receiver: str) -> np.ndarray:
    rows = np.array(X, float)
    if rows.ndim != 2 or rows.shape[1] != features:
        raise Malformed(f"{receiver} takes shape (rows, {features}), but was given {rows.shape}.")
    return rows


def _training_set(X: Any, y: Any, features: int) -> tuple[np.ndarray, np.ndarray]:
    rows, labels = _rows(X, features, "`train`"), np.array(y)
    if not len(rows):
        raise Malformed("`train` was given no rows.")
    if labels.shape != (len(rows),):
        raise Malformed(f"`train` was given {len(rows)} rows, and labels of shape {labels.shape}.")
    return rows, labels


class HeldOut(Rule):
    """The trainer's scores change with any shift or stretch of its rows, so a leak shows."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        features = inputs["X"].shape[1]

        def train(X: Any, y: Any) -> Model:
            rows, labels = _training_set(X, y, features)
            w = 1 + (labels + 2) @ rows / len(rows)
            return lambda Z: _rows(Z, features, "The scoring function") @ w + labels.mean()

        return self.unpack(function(train, inputs["X"], inputs["y"], inputs["folds"]))


class Nested(Rule):
    """The trainer lets the nearest rows vote, and a setting says how many."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        X, y, folds, settings = (inputs[name] for name in ("X", "y", "folds", "settings"))
        features, known = X.shape[1], list(settings)

        def train(X: Any, y: Any, setting: Any) -> Model:
            rows, labels = _training_set(X, y, features)
            if np.ndim(setting) or setting not in known:
                raise Malformed(f"`train` was given the setting {setting}, not one of {known}.")

            def predict(Z: Any) -> np.ndarray:
                gaps = _rows(Z, features, "The predicting function")[:, None] - rows
                nearest = (gaps**2).sum(axis=2).argsort(axis=1)[:, : int(setting)]
                return np.where(labels[nearest].sum(axis=1) > 0, 1, -1)

            return predict

        return self.unpack(function(train, X, y, folds, settings))


class SameProducts(Rule):
    """Features are right if their dot products are, also between rows of separate calls."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        K_rows, K_landmarks = inputs.values()
        first = _features(function, K_rows[:1].copy(), K_landmarks.copy())
        together = _features(function, K_rows, K_landmarks)
        alike = first.shape[1] == together.shape[1]
        if not alike or np.abs(first - together[:1]).max() > 1e-3 * np.abs(together).max():
            text = "The first row gets other features when it comes alone."
            raise Malformed(text, "depends_on_company")
        return {PRODUCTS: together @ together.T}


def _features(function: Callable[..., Any], K_rows: np.ndarray, K: np.ndarray) -> np.ndarray:
    (N, M), result = K_rows.shape, function(K_rows, K)
    F = as_numbers(result)
    if F is None or F.ndim != 2 or len(F) != N or not 0 < F.shape[1] <= M:
        raise Malformed(describe_form("result", result, (N, M)) + " Fewer columns will do too.")
    if not np.isfinite(F).all():
        raise Malformed("Your features hold `nan` or infinity.", "not_finite")
    return F
