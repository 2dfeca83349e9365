"""Lesson 07: drag a newcomer, and watch the prices and the student's KKT residuals."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.black_box import optimum_with_newcomer
from course_lib.playground.frame import Frame, number
from course_lib.playground.geometry import draw_shortfalls, draw_street, separable
from course_lib.playground.guard import Trouble, call
from course_lib.playground.scene import NO_STREET, Choice, Scene
from course_lib.playground.widget import play

CONDITIONS = ("stationarity", "primal feasibility", "dual feasibility", "complementary slackness")
TOO_NARROW = "The classes all but touch. The street is too narrow to draw, and its prices are huge."


def play_newcomer(
    X: np.ndarray,
    y: np.ndarray,
    weights_from_alpha: Callable[..., np.ndarray],
    kkt_residuals: Callable[..., Any],
    newcomer: tuple[float, float] = (10, 1),
) -> None:
    """The newcomer is one more positive point."""
    play(Newcomer(np.vstack([X, newcomer]), np.append(y, 1), weights_from_alpha, kkt_residuals))


class Newcomer(Scene):
    title = "Which points hold the street?"
    key = (
        "Support vectors are filled, and grow with their price α. Hollow points have α = 0. "
        "A red line joins a point that breaks its constraint to its own edge."
    )

    def __init__(
        self, X: np.ndarray, y: np.ndarray, weights: Callable[..., Any], kkt: Callable[..., Any]
    ) -> None:
        self.weights, self.kkt = weights, kkt
        super().__init__(X, y)

    def reset(self) -> None:
        super().reset()
        self.newcomer = self.ids[-1]
        self.settings["solution"] = Choice("w, b and α", ["follow", "frozen"], "follow")
        self.solution: tuple[np.ndarray, float, dict[int, float]] | None = None

    def solve(self) -> tuple[np.ndarray, float, dict[int, float]]:
        self.need_both_classes()
        if not separable(self.X, self.y):
            raise Trouble(f"{NO_STREET}, so there is no street, and the prices rise without end.")
        try:
            is_old = np.array(self.ids) != self.newcomer
            found, b, alpha = optimum_with_newcomer(self.X, self.y, is_old)
        except ValueError:
            raise Trouble(TOO_NARROW) from None
        # In a street under half a pixel wide, rounding would swamp the residuals.
        if np.linalg.norm(found) * self.height > 2000:
            raise Trouble(TOO_NARROW)
        w = call(self.weights, alpha, self.X, self.y, gives=(2,))
        return w, b, dict(zip(self.ids, alpha, strict=True))

    def draw(self, frame: Frame) -> None:
        for dot in frame.points:
            if dot.id == self.newcomer:
                dot.ringed, dot.tag, dot.about = True, "newcomer", f"newcomer, {dot.about}"
        frozen = self.settings["solution"].value == "frozen"
        if not frozen or self.solution is None:
            self.solution = self.solve()
        w, b, prices = self.solution
        alpha = np.array([prices.get(id, 0.0) for id in self.ids])
        draw_street(frame, w, b)
        if frozen:
            alone = ((alpha[[i]], self.X[[i]], self.y[[i]]) for i in range(len(alpha)))
            shortfalls = [call(self.kkt, w, b, *point, gives=(4,))[1] for point in alone]
            draw_shortfalls(frame, self.X, self.y, w, np.array(shortfalls))
        frame.weigh(alpha, "α", full=20 / self.height**2)
        frame.read("Margin ρ", number(1 / np.linalg.norm(w)))
        frame.read("Support vectors", str(sum(dot.filled for dot in frame.points)))
        if self.newcomer in self.ids:
            frame.read("Newcomer's α", number(alpha[self.ids.index(self.newcomer)], 3))
        residuals = call(self.kkt, w, b, alpha, self.X, self.y, gives=(4,))
        fails = residuals > 5e-4
        for name, residual, alarm in zip(CONDITIONS, residuals, fails, strict=True):
            frame.read(name.capitalize(), number(residual, 3), alarm)
        if fails.any():
            failed = ", ".join(np.array(CONDITIONS)[fails])
            frame.sentence = f"By your residuals, this is not the optimum. What fails: {failed}."
        elif frozen:
            frame.sentence = "All four residuals are 0, so the frozen solution is still optimal."
        else:
            frame.sentence = "All four KKT conditions hold, so this is the widest street."
