"""Lesson 09: change C, γ and the kernel of the student's machine."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.playground.frame import Frame, count, number
from course_lib.playground.geometry import draw_curved_street
from course_lib.playground.guard import call
from course_lib.playground.scene import Choice, Scene
from course_lib.playground.widget import play

Function = Callable[..., Any]
SCALES = [0.1, 0.3, 1, 3, 10, 30, 100]
TOLERANCE = 1e-3


def play_kernels(
    X: np.ndarray,
    y: np.ndarray,
    validation: tuple[np.ndarray, np.ndarray],
    *,
    solver: tuple[Function, Function],
    kernels: tuple[Function, Function],
    kernel_scores: Function,
    slacks: Function,
    point_kinds: Function,
) -> None:
    """`solver` is (solve_dual, recover_bias), and `kernels` is (polynomial_kernel, rbf_kernel)."""
    play(Kernels(X, y, validation, *solver, *kernels, kernel_scores, slacks, point_kinds))


class Kernels(Scene):
    title = "Your kernel machine"
    key = (
        "The solid line is the boundary, and the dashed lines are the street's edges. Support "
        "vectors are filled, and grow with α. A red line joins a point with slack to its own edge."
    )

    def __init__(
        self, X: np.ndarray, y: np.ndarray, validation: tuple[Any, Any], *functions: Function
    ) -> None:
        self.validation = validation
        self.solve, self.bias, self.polynomial, self.rbf, *rest = functions
        self.scores, self.slacks, self.kinds = rest
        super().__init__(X, y)

    def reset(self) -> None:
        super().reset()
        self.settings["kernel"] = Choice("kernel", ["linear", "cubic", "RBF"], "RBF")
        self.settings["C"] = Choice("C", SCALES, 3)
        self.settings["gamma"] = Choice("γ", SCALES, 1)

    def unused_settings(self) -> set[str]:
        return set() if self.settings["kernel"].value == "RBF" else {"gamma"}

    def gram(self, Z: np.ndarray) -> np.ndarray:
        kernel, *options = {
            "linear": (self.polynomial, 1, 1.0, 0.0),
            "cubic": (self.polynomial, 3, 0.3, 1.0),
            "RBF": (self.rbf, float(self.settings["gamma"].value)),
        }[self.settings["kernel"].value]
        return call(kernel, self.X, Z, *options, gives=(len(self.X), len(Z)))  # type: ignore[arg-type]

    def draw(self, frame: Frame) -> None:
        self.need_both_classes()
        y, C, K = self.y, float(self.settings["C"].value), self.gram(self.X)
        alpha = call(self.solve, K, y, C, TOLERANCE, gives=y.shape)
        b = call(self.bias, alpha, K, y, C)

        def score(Z: np.ndarray) -> np.ndarray:
            return call(self.scores, alpha, b, self.gram(Z), y, gives=(len(Z),))

        scores = score(self.X)
        # To `slacks`, a score is one feature that has a weight of 1.
        slacks = call(self.slacks, np.ones(1), 0.0, scores[:, None], y, gives=y.shape)
        kinds = call(self.kinds, alpha, C, gives=y.shape)
        short = slacks > TOLERANCE
        draw_curved_street(frame, score, self.X[short], y[short])
        frame.weigh(alpha, "α", full=2 * alpha.max())
        for dot, slack in zip(frame.points, slacks, strict=True):
            dot.about += f", slack {number(slack)}"

        idle, free, capped = (int(np.sum(kinds == kind)) for kind in range(3))
        violations = [*slacks[kinds != 2], *(y * scores - 1)[kinds != 0], 0]
        unseen = np.mean(np.sign(score(np.asarray(self.validation[0]))) == self.validation[1])
        frame.read("Training accuracy", f"{np.mean(np.sign(scores) == y):.0%}")
        frame.read("Validation accuracy", f"{unseen:.0%}")
        frame.read("Total slack", number(slacks.sum(), 1))
        frame.read("KKT violation", number(max(violations), 3), max(violations) > 2 * TOLERANCE)
        frame.sentence = (
            f"The machine rests on {count(free + capped, 'support vector')}, {free} free and "
            f"{capped} capped. It could forget the other {count(idle, 'point')}."
            if idle
            else f"Every point is a support vector: {free} free and {capped} capped."
        )
