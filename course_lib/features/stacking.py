"""Lesson 10's recipe twice over: the second layer takes its patches from the first one's maps."""

from dataclasses import dataclass, replace

import numpy as np

from course_lib.features.assembly import Extractor, Stages, learn
from course_lib.features.settings import Settings

# The standard deviation of a region's weights, as a share of the distance between regions.
BLUR = 0.55


def learn_two_layers(
    images: np.ndarray, stages: Stages, settings: Settings, seed: int
) -> tuple[Extractor, Extractor]:
    """The first layer, and the second, which takes images too and runs the first on them."""
    stages = replace(stages, pool=blurred_pool)
    first = learn(images, stages, settings.first_of_two(images), seed)
    on_maps = replace(stages, extract_patches=PatchesOfMaps(first), normalize_contrast=_rescaled)
    return first, learn(images, on_maps, settings.second_of_two(first.grid(images[:1])), seed)


@dataclass(frozen=True)
class PatchesOfMaps:
    """An `extract_patches` that cuts up a layer's pooled maps in place of the pixels."""

    layer: Extractor

    def __call__(self, images: np.ndarray, size: int, stride: int) -> np.ndarray:
        return self.layer.stages.extract_patches(self.layer.grid(images), size, stride)


def blurred_pool(maps: np.ndarray, size: int, stride: int) -> np.ndarray:
    """As many regions as `pool` has, evenly spread, whose weights fade like a Gaussian.

    A pattern that moves by one position then never jumps from one region to the next.
    """

    def averager(length: int) -> np.ndarray:
        count = (length - size) // stride + 1
        offsets = (np.arange(length) + 0.5) * count / length - (np.arange(count)[:, None] + 0.5)
        # Weights that are all but zero would be slow to multiply.
        weights = np.exp(-0.5 * (offsets / BLUR) ** 2) * (np.abs(offsets) < 4 * BLUR)
        return (weights / weights.sum(axis=1, keepdims=True)).astype(maps.dtype)

    N, height, width, K = maps.shape
    down = averager(height) @ maps.reshape(N, height, width * K)
    return averager(width) @ down.reshape(N, -1, width, K)


def _rescaled(patches: np.ndarray, variance: float) -> np.ndarray:
    """All patches alike: in the maps, a patch's own contrast says how much was found there."""
    return patches / variance**0.5
