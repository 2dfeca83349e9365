"""The sliders that notebooks of release 0.1.0 call where today's lessons have a playground."""

import numpy as np
import pytest

from course_lib.plots.soft_margin_kernels import moons
from course_lib.reference.dual_solver import solve_dual
from course_lib.reference.max_margin import geometric_margin
from course_lib.widgets import explorer
from course_lib.widgets.dual_solver import explore_steps, record_steps
from course_lib.widgets.lagrangian_kkt import explore_newcomer
from course_lib.widgets.max_margin import explore_boundaries
from course_lib.widgets.naive_loop import explore_descent
from course_lib.widgets.soft_margin_kernels import explore_settings

X, y = np.array([[0.0, 1], [1, 0], [3, 1], [5, 5], [7, 4], [4, 6]]), np.repeat([-1.0, 1], 3)
PATH = np.random.default_rng(0).normal(size=(6, 3, 3))


def train(C, gamma):
    return np.ones(20), lambda Z: C * Z[:, 1]


@pytest.mark.parametrize(
    "explore",
    [
        lambda: explore_descent(PATH, np.c_[X, np.ones(6)], np.arange(6) % 3),
        lambda: explore_boundaries(geometric_margin, X, y),
        lambda: explore_newcomer(X, y),
        lambda: explore_steps(X, y, record_steps(solve_dual, X @ X.T, y)),
        lambda: explore_settings(train, moons(20, 0), moons(20, 1)),
    ],
)
def test_a_slider_redraws_its_picture(explore, monkeypatch):
    shown = []
    monkeypatch.setattr(explorer, "show_live", lambda widget, *still: shown.append(widget))
    explore()
    panel, view, _ = shown[0].children
    slider, before = panel.children[0], view.value
    slider.value = slider.options[0] if hasattr(slider, "options") else slider.min
    assert view.value != before
