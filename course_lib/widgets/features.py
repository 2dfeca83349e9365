"""The widget of lesson 10."""

from functools import partial

import numpy as np

from course_lib.data import Dataset
from course_lib.features.assembly import Extractor
from course_lib.plots.features import draw_image, moved_right
from course_lib.plots.style import SEQUENTIAL, Drawing, as_colours, figure
from course_lib.widgets.explorer import explore, slider


def explore_responses(extractor: Extractor, data: Dataset) -> None:
    explore(
        partial(_draw, extractor, data),
        index=slider("image", 0, 49, 7, 1),
        k=slider("filter", 0, len(extractor.dictionary) - 1, 0, 1),
        shift=slider("move right", 0, data.train_images.shape[2] // 4, 2, 1),
    )


def _draw(extractor: Extractor, data: Dataset, index: int, k: int, shift: int) -> Drawing:
    image, settings = data.train_images[index], extractor.settings
    both = np.stack([image, moved_right(image, shift)])
    maps = extractor.maps(both)[..., [k]]
    pooled = np.asarray(extractor.stages.pool(maps, settings.pool_size, settings.pool_stride))
    weights = extractor.filters()[k]

    fig, panels = figure(1, 4, size=(8.4, 2.5))
    # Fixed margins save the time of an automatic layout in every redraw.
    fig.set_layout_engine(None)
    fig.subplots_adjust(left=0.01, right=0.99, bottom=0.02, top=0.82, wspace=0.05)
    draw_image(panels[0], both[1], f"image {index} of {data.name}")
    draw_image(panels[1], as_colours(weights, np.abs(weights).max()), f"filter {k}")
    for axes, pair, title in [(panels[2], maps, "rectified map"), (panels[3], pooled, "pooled")]:
        change = np.linalg.norm(pair[1] - pair[0]) / (np.linalg.norm(pair[0]) or 1)
        draw_image(axes, pair[1, ..., 0], f"{title}\nchanged by {change:.0%}")
        axes.images[0].set(cmap=SEQUENTIAL, clim=(0, pair.max() or 1))
    return fig, (
        f"An image of {data.name} moved right by {shift} pixels, one filter, the map of that "
        "filter's responses (bright where it matches), and the same map pooled to a small grid."
    )
