"""The widget of lesson 11."""

import numpy as np

from course_lib.plots.style import BLUE, INK, ORANGE, SKY, Drawing, figure
from course_lib.widgets.explorer import choice, explore


def explore_caps(X: np.ndarray, y: np.ndarray, names: list[str]) -> None:
    """X has two features, and the rare class has the label +1."""
    from sklearn.svm import SVC

    Z, rare = (X - X.mean(axis=0)) / X.std(axis=0), y > 0
    # A linear score is known everywhere from its values at the window's corners.
    corners = np.stack(np.meshgrid(*zip(Z.min(0) - 0.4, Z.max(0) + 0.4, strict=True)), axis=-1)

    def draw(factor: float) -> Drawing:
        model = SVC(kernel="linear", C=1, class_weight={1: factor}).fit(Z, y)
        flagged, scores = model.predict(Z) > 0, corners @ model.coef_[0] + model.intercept_
        fig, axes = figure(size=(6, 4.2))
        # A fixed layout saves a second drawing, and keeps the axes still under the slider.
        fig.set_layout_engine("none")
        axes.set_position((0.11, 0.12, 0.86, 0.79))
        across, up = corners.transpose(2, 0, 1)
        if scores.max() > 0:
            axes.contourf(across, up, scores, [0, scores.max()], colors=[SKY], alpha=0.2)
            axes.contour(across, up, scores, [0], colors=INK)
        axes.plot(*Z[~rare].T, "s", color=ORANGE, markersize=4, label="benign")
        axes.plot(*Z[rare].T, "o", color=BLUE, markersize=7, label="malignant")
        outcome = (
            f"{np.sum(flagged & rare)} of {rare.sum()} found, "
            f"{np.sum(flagged & ~rare)} of {np.sum(~rare)} falsely flagged"
        )
        axes.set(xlim=across[0], ylim=up[:, 0], title=outcome)
        axes.set(xlabel=f"{names[0]}, standardised", ylabel=f"{names[1]}, standardised")
        axes.legend(loc="upper right", frameon=True)
        return fig, (
            "A few malignant tumours among many benign ones, and the side of the boundary that "
            f"is called malignant, with a factor of {factor:g} on their cap: {outcome}."
        )

    explore(draw, factor=choice("rare class's cap ×", [1, 2, 3, 5, 8, 13, 20, 50, 100], 1))
