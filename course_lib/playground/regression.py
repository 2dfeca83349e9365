"""Lesson 12: drag the tube of the student's regression."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.playground.frame import (
    BOUNDARY,
    EDGE,
    SLACK,
    STREET,
    Dot,
    Frame,
    Look,
    number,
)
from course_lib.playground.guard import call
from course_lib.playground.scene import Choice, Event, Scene
from course_lib.playground.widget import play
from course_lib.plots.style import BLUE, GREY, ORANGE, PURPLE

Function = Callable[..., Any]
POINT = Look("point", GREY, "o")
PULLS_UP, PULLS_DOWN = Look("point", BLUE, "o"), Look("point", ORANGE, "s")
HANDLE = Look("handle", PURPLE, "D")
SCALES = [0.1, 0.3, 1, 3, 10, 30]


def play_tube(
    x: np.ndarray,
    y: np.ndarray,
    solve_regression_dual: Function,
    regression_bias: Function,
    rbf_kernel: Function,
    *,
    C: float = 3,
    epsilon: float = 0.2,
    gamma: float = 1,
) -> None:
    """x holds one feature, as (N,) or (N, 1), and y the targets."""
    functions = solve_regression_dual, regression_bias, rbf_kernel
    play(Tube(np.column_stack([x, y]), (C, epsilon, gamma), *functions))


class Tube(Scene):
    title = "Your regression, and its tube"
    key = (
        "Drag an edge of the tube to change ε. Circles that are filled pull the curve up, and "
        "squares pull it down, by their size |β|. Hollow points have β = 0. Red lines are slacks."
    )
    axes = ("x", "y")
    same_scale = False

    def __init__(self, points: np.ndarray, start: tuple[float, ...], *functions: Function) -> None:
        self.start = start
        self.solve, self.bias, self.rbf = functions
        super().__init__(points, np.zeros(len(points)), {0: POINT})

    def reset(self) -> None:
        super().reset()
        C, self.epsilon, gamma = self.start
        self.settings["kernel"] = Choice("kernel", ["linear", "RBF"], "RBF")
        self.settings["C"] = Choice("C", SCALES, C)
        self.settings["gamma"] = Choice("γ", SCALES, gamma)

    def unused_settings(self) -> set[str]:
        return set() if self.settings["kernel"].value == "RBF" else {"gamma"}

    def on_drag(self, event: Event) -> None:
        # The curve moves with ε, so the pointer's own movement is what counts, not its place.
        growth = event["by"][1] if event["handle"] == "upper" else -event["by"][1]
        self.epsilon = float(np.clip(self.epsilon + growth, 0, self.height / 2))

    def gram(self, Z: np.ndarray) -> np.ndarray:
        x, gamma = self.X[:, :1], float(self.settings["gamma"].value)
        if self.settings["kernel"].value == "linear":
            return Z @ x.T
        return call(self.rbf, Z, x, gamma, gives=(len(Z), len(x)))

    def draw(self, frame: Frame) -> None:
        (x, y), epsilon = self.X.T, float(self.epsilon)
        across = np.linspace(*self.window[:2], 161)
        curve = np.full(len(across), y.mean())
        # Half a pixel. A loose tolerance keeps a drag quick.
        tolerance = self.height / 800
        try:
            K, C = self.gram(x[:, None]), float(self.settings["C"].value)
            beta = call(self.solve, K, y, C, epsilon, tolerance, gives=y.shape)
            b = call(self.bias, beta, K, y, C, epsilon)
            curve = self.gram(across[:, None]) @ beta + b
        finally:
            upper, lower = (np.column_stack([across, curve + e]) for e in (epsilon, -epsilon))
            for name, place in [("upper", upper[154]), ("lower", lower[6])]:
                at, about = self.inside(place).tolist(), f"The tube's {name} edge"
                frame.handles.append(Dot(name, at, HANDLE, about, 8, tag="ε", vertical=True))
        frame.draw(STREET, [np.vstack([upper, lower[::-1]])])
        frame.draw(EDGE, [upper], "upper")
        frame.draw(EDGE, [lower], "lower")
        frame.draw(BOUNDARY, [np.column_stack([across, curve])])

        fitted = K @ beta + b
        in_tube = np.clip(y, fitted - epsilon, fitted + epsilon)
        outside = np.abs(y - in_tube) > tolerance
        frame.draw(SLACK, np.stack([self.X, np.column_stack([x, in_tube])], axis=1)[outside])
        frame.weigh(beta, "β", full=1.5 * np.abs(beta).max())
        for dot, pull in zip(frame.points, beta, strict=True):
            if dot.filled:
                dot.look = PULLS_UP if pull > 0 else PULLS_DOWN
        supports = sum(dot.filled for dot in frame.points)
        frame.read("ε", number(epsilon))
        frame.read("Support vectors", f"{supports} of {len(y)}")
        frame.read("Outside the tube", str(outside.sum()))
        frame.read("Total slack", number(np.abs(y - in_tube).sum()))
        frame.sentence = (
            "Only the points on the tube's edges, or outside it, hold the curve."
            if supports
            else "Every β is 0: a flat tube holds all the points, so nothing bends the curve."
        )
