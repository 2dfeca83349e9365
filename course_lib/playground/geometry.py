"""Turns scores into the outlines that a frame draws."""

from collections.abc import Callable

import numpy as np
from contourpy import contour_generator

from course_lib.playground.frame import ASPECT, BOUNDARY, EDGE, SLACK, STREET, Frame, region
from course_lib.plots.street import Window
from course_lib.plots.style import BLUE, ORANGE


def window_around(X: np.ndarray, same_scale: bool = True) -> Window:
    """A window with room to spare, on which distances are true if `same_scale`."""
    half = 0.62 * np.ptp(X, axis=0)
    half[half == 0] = half.max() or 1
    if same_scale:
        half = max(half[0] / ASPECT, half[1]) * np.array([ASPECT, 1])
    centre = (X.min(axis=0) + X.max(axis=0)) / 2
    (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
    return left, right, bottom, top


def part_of(window: Window, *sides: tuple[np.ndarray, float]) -> np.ndarray:
    """The corners of the part of the window where w @ x + b >= 0 for each (w, b) of `sides`."""
    left, right, bottom, top = window
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    for w, b in sides:
        scores, kept = corners @ w + b, []
        for i in range(len(corners)):
            if (scores[i - 1] >= 0) != (scores[i] >= 0):
                share = scores[i - 1] / (scores[i - 1] - scores[i])
                kept.append(corners[i - 1] + share * (corners[i] - corners[i - 1]))
            if scores[i] >= 0:
                kept.append(corners[i])
        corners = np.reshape(kept, (-1, 2))
    return corners


def draw_street(
    frame: Frame, w: np.ndarray, b: float, edge: float = 1, handle: str | None = None
) -> None:
    """A straight boundary, and its street out to the scores ±edge."""
    if w @ w < 1e-18:
        return
    spans = np.reshape(frame.window, (2, 2))
    centre, size = spans.mean(axis=1), np.ptp(spans, axis=1).sum()
    along = np.outer([-size, size], [-w[1], w[0]]) / np.linalg.norm(w)

    def line(score: float) -> np.ndarray:
        return centre + w * (score - b - w @ centre) / (w @ w) + along

    edge = max(edge, 0)
    frame.draw(region(BLUE), [part_of(frame.window, (w, b - edge))])
    frame.draw(region(ORANGE), [part_of(frame.window, (-w, -b - edge))])
    if edge:
        frame.draw(STREET, [part_of(frame.window, (w, b + edge), (-w, edge - b))])
        frame.draw(EDGE, [line(-edge), line(edge)])
    frame.draw(BOUNDARY, [line(0)], handle)


def draw_shortfalls(
    frame: Frame, X: np.ndarray, y: np.ndarray, w: np.ndarray, shortfalls: np.ndarray
) -> None:
    """A line from each point whose score falls short, to where it would have to be."""
    if w @ w >= 1e-18:
        ends = X + np.outer(y * shortfalls, w) / (w @ w)
        frame.draw(SLACK, np.stack([X, ends], axis=1)[shortfalls > 1e-6])


def draw_curved_street(
    frame: Frame, score: Callable[[np.ndarray], np.ndarray], X: np.ndarray, y: np.ndarray
) -> None:
    """The street of any score, and a line from each of the points given to its own edge."""
    across, up = np.linspace(*frame.window[:2], 78), np.linspace(*frame.window[2:], 60)
    grid = np.stack(np.meshgrid(across, up), axis=-1)
    scores = score(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    contours = contour_generator(across, up, scores, line_type="Separate", fill_type="OuterOffset")
    for pen, low, high in [
        (region(ORANGE), -np.inf, -1),
        (STREET, -1, 1),
        (region(BLUE), 1, np.inf),
    ]:
        for outline, starts in zip(*contours.filled(low, high), strict=True):
            frame.draw(pen, np.split(outline, starts[1:-1]))
    for label in (-1, 1):
        edges, own = [np.asarray(line) for line in contours.lines(label)], X[y == label]
        frame.draw(EDGE, edges)
        if edges:
            frame.draw(SLACK, np.stack([own, _nearest(edges, own)], axis=1))
    frame.draw(BOUNDARY, contours.lines(0))


def _nearest(paths: list[np.ndarray], X: np.ndarray) -> np.ndarray:
    starts = np.vstack([path[:-1] for path in paths])
    spans = np.vstack([np.diff(path, axis=0) for path in paths])
    shares = ((X[:, None] - starts) * spans).sum(axis=2) / ((spans**2).sum(axis=1) + 1e-300)
    feet = starts + shares.clip(0, 1)[..., None] * spans
    return feet[np.arange(len(X)), np.linalg.norm(feet - X[:, None], axis=2).argmin(axis=1)]


def separable(X: np.ndarray, y: np.ndarray) -> bool:
    """Whether a line parts the classes: the arrows from one to the other fit in half a turn."""
    arrows = (X[y > 0][:, None] - X[y < 0]).reshape(-1, 2)
    angles = np.sort(np.arctan2(arrows[:, 1], arrows[:, 0]))
    widest_gap = np.diff(angles, append=angles[0] + 2 * np.pi).max()
    return bool(arrows.any(axis=1).all() and widest_gap > np.pi + 1e-9)
