"""Lesson 06: drag the boundary, against the student's `geometric_margin`."""

from collections.abc import Callable

import numpy as np

from course_lib.playground.frame import TEXT, Dot, Frame, Look, Pen, count, number
from course_lib.playground.geometry import draw_shortfalls, draw_street, separable
from course_lib.playground.guard import Trouble, call
from course_lib.playground.scene import NO_STREET, Event, Scene
from course_lib.playground.widget import play
from course_lib.plots.style import PURPLE

HANDLE = Look("handle", PURPLE, "D")


def play_boundary(X: np.ndarray, y: np.ndarray, geometric_margin: Callable[..., float]) -> None:
    play(Boundary(X, y, geometric_margin))


class Boundary(Scene):
    title = "How wide can you make the street?"
    key = (
        "One diamond slides the boundary, and the other turns w. The street reaches to the nearest "
        "point. Ringed points touch it, and a red line marks a point on the wrong side."
    )

    def __init__(self, X: np.ndarray, y: np.ndarray, margin: Callable[..., float]) -> None:
        self.margin = margin
        super().__init__(X, y)

    def reset(self) -> None:
        super().reset()
        self.pivot = self.X.mean(axis=0)
        self.arrow = 0.24 * self.height * np.array([np.cos(0.3), np.sin(0.3)])
        self.best = 0.0

    def changed(self, event: Event) -> None:
        self.best = 0.0

    def on_drag(self, event: Event) -> None:
        place = self.inside(event["to"])
        if event["handle"] == "slide":
            self.pivot = place
        elif np.linalg.norm(place - self.pivot) > 0.02 * self.height:
            self.arrow = place - self.pivot

    def draw(self, frame: Frame) -> None:
        w = self.arrow / np.linalg.norm(self.arrow)
        b, margin = float(-w @ self.pivot), 0.0
        try:
            self.need_both_classes()
            margin = call(self.margin, w, b, self.X, self.y)
        finally:
            draw_street(frame, w, b, edge=margin, handle="slide")
            tip = self.inside(self.pivot + self.arrow)
            frame.draw(Pen(TEXT, 1.4), [[self.pivot, tip]])
            frame.handles = [
                Dot("slide", self.pivot.tolist(), HANDLE, "Slide the boundary", 8, tag="slide"),
                Dot("turn", tip.tolist(), HANDLE, "Turn the boundary", 8, tag="turn w"),
            ]
        rows = range(len(self.y))
        own = np.array([call(self.margin, w, b, self.X[[i]], self.y[[i]]) for i in rows])
        draw_shortfalls(frame, self.X, self.y, w, -own)
        # As near as a hand can get: about two pixels.
        touching = (own < margin + 0.005 * self.height) & (margin >= 0)
        for dot, distance, touches in zip(frame.points, own, touching.tolist(), strict=True):
            dot.about += f", margin {number(distance)}"
            dot.ringed = touches
        self.best = max(self.best, margin)
        frame.read("Margin ρ", number(margin), alarm=margin < 0)
        frame.read("Your best", number(self.best) if self.best else "none yet")
        frame.read("w", f"({number(w[0])}, {number(w[1])})")
        frame.read("b", number(b))
        if not separable(self.X, self.y):
            raise Trouble(f"{NO_STREET}, so no boundary has a positive margin.")
        if margin < 0:
            wrong = count(int(np.sum(own < 0)), "point")
            frame.sentence = f"With {wrong} on the wrong side, the margin is negative."
        elif len(set(self.y[touching])) == 1:
            frame.sentence = "Only one class touches the street. There is room on the other side."
        else:
            frame.sentence = "Both classes touch the street. Would turning it make more room?"
