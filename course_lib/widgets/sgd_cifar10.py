"""The widget of lesson 05."""

from collections.abc import Callable, Sequence

import numpy as np

from course_lib.plots.sgd_cifar10 import draw_losses
from course_lib.plots.style import Drawing, figure
from course_lib.widgets.explorer import choice, explore


def explore_training(train: Callable[[float, int], tuple[np.ndarray, Sequence[float]]]) -> None:
    """`train(learning_rate, batch_size)` trains on the digits, and returns weights and losses."""

    def draw(rate: float, size: int) -> Drawing:
        _, losses = train(rate, size)
        level = np.mean(losses[-50:])
        fig, axes = figure(size=(6.4, 3.3))
        draw_losses(axes, losses, 20)
        # The axis stands still for most settings, so that they can be compared.
        low, high = min(0.03, np.min(losses) / 1.5), max(300, 10 * np.max(losses))
        axes.set(yscale="log", ylim=(low, high), ylabel="loss (log scale)")
        axes.minorticks_off()
        # Plain labels are drawn several times faster than powers of ten.
        ticks = 10 ** np.arange(np.ceil(np.log10(low)), np.log10(high))
        axes.set_yticks(ticks, [f"{tick:,g}" for tick in ticks])
        axes.set_title(f"On digits, the last 50 steps average a loss of {level:.2f}")
        return fig, (
            f"Minibatch loss against step on digits, with a learning rate of {rate:g} and batches "
            f"of {size}. Over the last 50 steps it averages {level:.2f}."
        )

    rates = [(f"{rate:g}", rate) for rate in (1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3)]
    explore(
        draw,
        rate=choice("learning rate", rates, 1e-5),
        size=choice("batch size", [1, 4, 16, 64, 256], 16),
    )
