"""Lesson 02: drag the samples while the student's gradient descends."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.playground.frame import TEXT, Frame, Look, Pen, count, number, region
from course_lib.playground.geometry import part_of
from course_lib.playground.guard import call
from course_lib.playground.scene import Choice, Event, SteppedScene
from course_lib.playground.widget import play
from course_lib.plots.style import CLASS_COLOURS, CLASS_MARKERS


def play_descent(
    X: np.ndarray,
    y: np.ndarray,
    W: np.ndarray,
    svm_loss_naive: Callable[..., Any],
    reg: float = 0.05,
) -> None:
    """X has two features and a column of ones, and W is where the descent starts."""
    play(Descent(X, y, W, svm_loss_naive, reg))


class Descent(SteppedScene):
    title = "Your gradient, descending"
    key = (
        "Each region has the colour of the class that wins there. A filled sample has a violation, "
        "and grows with its loss. Hollow samples add nothing to the gradient."
    )
    axes = ("feature 0", "feature 1")

    def __init__(
        self, X: np.ndarray, y: np.ndarray, W: np.ndarray, loss: Callable[..., Any], reg: float
    ) -> None:
        self.W_start, self.loss, self.reg = np.array(W, float), loss, reg
        if self.W_start.shape not in [(3, 2), (3, 3), (3, 4)]:
            raise ValueError("W needs 3 rows, and a column for each of 2 to 4 classes.")
        classes = range(self.W_start.shape[1])
        looks = {c: Look(f"class {c}", CLASS_COLOURS[c], CLASS_MARKERS[c]) for c in classes}
        super().__init__(np.asarray(X)[:, :2], y, looks)

    def reset(self) -> None:
        super().reset()
        self.settings["rate"] = Choice("learning rate", [0.005, 0.02, 0.1, 0.5, 2, 6], 0.1)

    def restart(self) -> None:
        self.W, self.steps = self.W_start, 0
        self.losses: list[float] = []

    def evaluate(self, rows: slice, reg: float) -> tuple[float, np.ndarray]:
        X, y = self.X[rows], self.y[rows].astype(int)
        X = np.column_stack([X, np.ones(len(X))])
        return call(self.loss, self.W, X, y, reg, gives=[(), self.W.shape])

    def on_step(self, event: Event) -> None:
        if self.ids:
            loss, dW = self.evaluate(slice(None), self.reg)
            self.W = self.W - self.settings["rate"].value * dW
            self.steps, self.losses = self.steps + 1, [*self.losses[-149:], loss]

    def draw(self, frame: Frame) -> None:
        wrong = 0
        for label, look in self.looks.items():
            leads = self.W[:, [label]] - np.delete(self.W, label, axis=1)
            wrong += np.any(self.X[self.y == label] @ leads[:2] <= -leads[2], axis=1).sum()
            # Where scores tie everywhere, as they do at W = 0, no class wins.
            if leads.any(axis=0).all():
                corners = part_of(self.window, *((lead[:2], lead[2]) for lead in leads.T))
                frame.draw(region(look.colour), [corners])
                frame.draw(Pen(TEXT, 1, 0.4), [np.vstack([corners, corners[:1]])])
        loss, _ = self.evaluate(slice(None), self.reg)
        own = np.array([self.evaluate(slice(i, i + 1), 0.0)[0] for i in range(len(self.y))])
        frame.weigh(own, "loss", full=12)
        pulling = sum(dot.filled for dot in frame.points)
        frame.read("Step", str(self.steps))
        frame.read("Loss", number(loss, 3))
        frame.read("With a violation", f"{pulling} of {len(own)}")
        frame.read("Outside their region", str(wrong))
        frame.trace("Loss, step by step", [*self.losses, loss])
        frame.pace = 0.08 if self.playing else None
        if empty := [look.name for label, look in self.looks.items() if label not in self.y]:
            frame.sentence = f"There is no sample of {empty[0]}, so nothing defends its region."
        elif pulling:
            frame.sentence = f"The weights are pulled by {count(pulling, 'sample')}."
        else:
            frame.sentence = "No sample has a violation, so only the penalty moves the weights."
