"""The sliders that lesson 09 calls in notebooks of release 0.1.0."""

from course_lib.plots.soft_margin_kernels import Points, Trainer, draw_machine
from course_lib.plots.style import Drawing, figure
from course_lib.widgets.explorer import choice, explore


def explore_settings(train: Trainer, training: Points, validation: Points) -> None:
    def draw(C: float, gamma: float) -> Drawing:
        fig, axes = figure(size=(5.6, 4.3))
        # A fixed layout saves a second drawing, and keeps the axes still under the sliders.
        fig.set_layout_engine("none")
        axes.set_position((0.13, 0.11, 0.83, 0.76))
        accuracies = draw_machine(axes, train, C, gamma, training, validation)
        return fig, (
            f"The boundary of an RBF machine between two noisy moons, with C = {C:g} and "
            f"gamma = {gamma:g}. Support vectors are filled. Accuracy: {accuracies}."
        )

    explore(
        draw,
        C=choice("C", [0.1, 0.3, 1, 3, 10, 30, 100], 3),
        gamma=choice("γ", [0.1, 0.3, 1, 3, 10, 30, 100], 1),
    )
