"""Lesson 08: step or play the student's SMO, or pick its pairs by hand."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.playground.frame import Frame, number
from course_lib.playground.geometry import draw_shortfalls, draw_street, separable
from course_lib.playground.guard import Trouble, call
from course_lib.playground.scene import NO_STREET, Choice, Event, SteppedScene
from course_lib.playground.widget import play

TOLERANCE = 1e-3


def play_smo(
    X: np.ndarray,
    y: np.ndarray,
    wanted_biases: Callable[..., np.ndarray],
    choose_pair: Callable[..., tuple[int, int]],
    pair_step: Callable[..., np.ndarray],
) -> None:
    scene = Smo(X, y, wanted_biases, choose_pair, pair_step)
    # Before the first step there is no street to see.
    scene.respond([{"do": "step"}])
    play(scene)


class Smo(SteppedScene):
    title = "Your SMO, one pair at a time"
    key = (
        "Filled points have a positive α, and grow with it. The ringed pair is next. "
        "A red line joins a point that is short of its edge to that edge."
    )

    def __init__(self, X: np.ndarray, y: np.ndarray, *functions: Callable[..., Any]) -> None:
        self.wanted_biases, self.choose_pair, self.pair_step = functions
        super().__init__(X, y)

    def reset(self) -> None:
        super().reset()
        self.settings["C"] = Choice("cap C", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, np.inf], np.inf)

    def restart(self) -> None:
        self.alpha, self.steps, self.news = np.zeros(len(self.y)), 0, ""
        self.violations: list[float] = []
        self.picked: int | None = None

    def changed(self, event: Event) -> None:
        # Moving or adding a point leaves α feasible, so the solver can go on from where it is.
        self.news = ""
        if event["do"] == "add":
            self.alpha = np.append(self.alpha, 0)
        elif event["do"] != "move":
            self.restart()

    def tools(self) -> list[dict[str, Any]]:
        return [{"do": "pick", "text": "Pick a pair"}, *super().tools()]

    @property
    def C(self) -> float:
        return float(self.settings["C"].value)

    def survey(self) -> tuple[np.ndarray, int, int]:
        """Each point's wanted bias, and the pair that the student's rule would take."""
        self.need_both_classes()
        n = len(self.y)
        wanted = call(self.wanted_biases, self.alpha, self.X @ self.X.T, self.y, gives=(n,))
        i, j = call(self.choose_pair, self.alpha, wanted, self.y, self.C, gives=[(), ()])
        if i not in range(n) or j not in range(n):
            raise Trouble(f"`choose_pair` returned ({i:g}, {j:g}), which are not two indices.")
        return wanted, int(i), int(j)

    def advance(self, pair: tuple[int, int] | None = None) -> None:
        wanted, i, j = self.survey()
        violation = float(wanted[i] - wanted[j])
        if pair is None and violation <= TOLERANCE:
            return
        i, j = pair or (i, j)
        old, K = self.alpha, self.X @ self.X.T
        self.alpha = call(self.pair_step, old, wanted, K, self.y, i, j, self.C, gives=old.shape)
        self.steps, self.violations = self.steps + 1, [*self.violations[-149:], violation]
        self.picked = None
        moves = (f"from {number(old[k], 3)} to {number(self.alpha[k], 3)}" for k in (i, j))
        self.news = "One α went {}, and the other {}.".format(*moves)
        if np.array_equal(old, self.alpha):
            agree = abs(wanted[i] - wanted[j]) < 1e-9
            reason = "they want the same bias" if agree else "the step would cross a bound on α"
            self.news = f"That pair did not move: {reason}."

    def on_step(self, event: Event) -> None:
        self.advance()

    def on_pick(self, event: Event) -> None:
        first, second = self.picked, self.ids.index(event["point"])
        self.playing, self.picked = False, second if first is None else None
        if first is not None and first != second:
            self.advance((first, second))

    def weights(self) -> np.ndarray:
        """Reads w off the wanted biases of two idle points, one unit along each axis."""
        X, y = np.vstack([self.X, np.eye(2)]), np.append(self.y, [1, 1])
        alpha = np.append(self.alpha, [0, 0])
        return 1 - call(self.wanted_biases, alpha, X @ X.T, y, gives=y.shape)[-2:]

    def draw(self, frame: Frame) -> None:
        frame.weigh(self.alpha, "α", full=min(self.C, 40 / self.height**2))
        wanted, i, j = self.survey()
        w, b, violation = self.weights(), (wanted[i] + wanted[j]) / 2, float(wanted[i] - wanted[j])
        solved = violation <= TOLERANCE
        draw_street(frame, w, b)
        draw_shortfalls(frame, self.X, self.y, w, self.y * (wanted - b) - TOLERANCE)
        for dot, bias in zip(frame.points, wanted, strict=True):
            dot.about += f", wants b = {number(bias)}"
        tags = {} if solved else {i: "highest floor", j: "lowest ceiling"}
        for k, tag in (tags if self.picked is None else {self.picked: "picked"}).items():
            frame.points[k].ringed, frame.points[k].tag = True, tag
        frame.read("Step", str(self.steps))
        frame.read("KKT violation", number(max(violation, 0), 3), alarm=not solved)
        frame.read("Support vectors", str(sum(dot.filled for dot in frame.points)))
        frame.read("Sum of α", number(self.alpha.sum(), 3))
        frame.trace("KKT violation, step by step", [*self.violations, max(violation, 0)])
        frame.pace = 0.15 if self.playing and not solved else None
        if self.picked is not None:
            frame.sentence = f"It wants b = {number(wanted[self.picked])}. Now pick its partner."
        elif np.inf == self.C and not separable(self.X, self.y):
            frame.sentence = f"{NO_STREET}, so without a cap the multipliers grow without end."
            frame.trouble = True
        elif solved:
            frame.sentence = f"Solved: no floor is more than {TOLERANCE} above a ceiling."
        elif self.alpha.any() or self.news:
            frame.sentence = self.news or "The points have changed. SMO can go on from this α."
        else:
            frame.sentence = "Every α is 0, so w = 0 and there is no street yet. Press Step."
