"""The numbers that shape the features, and the choice of them for a size of image."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Settings:
    """The constants were chosen on CIFAR-10 images held out from the training set."""

    patch_size: int
    stride: int
    pool_size: int
    pool_stride: int
    mirror: bool
    n_filters: int = 448
    n_components: int = 48
    n_rounds: int = 8
    contrast_eps: float = 0.01  # as a share of the variance of all pixels
    whitening_eps: float = 0.1
    both_signs: bool = False  # each filter's negative is used too, at almost no cost
    root: bool = True
    decorrelate: bool = True
    decorrelating_eps: float = 3.0  # times the pooled responses' variance; less overfits
    n_outputs: int | None = None  # if given, a region's responses are compressed to so many

    @classmethod
    def for_images(
        cls, images: np.ndarray, patch_size: int | None = None, stride: int | None = None
    ) -> "Settings":
        """Settings for (N, height, width, channels) images, with about four regions to a side."""
        _, height, width, _ = images.shape
        side = min(height, width)
        patch_size = patch_size or min(side, max(3, min(7, side // 4)))
        if patch_size > side:
            raise ValueError(f"patch_size={patch_size} does not fit in {height} x {width} images.")
        stride = stride or max(1, side // 16)
        positions = (side - patch_size) // stride + 1
        pool_stride = max(1, positions * 2 // 11)
        pool_size = max(1, positions - 3 * pool_stride)
        # A photograph's mirror image shows the same thing. That of a grey digit or letter does not.
        coloured = any((image != image[..., :1]).any() for image in images)
        return cls(patch_size, stride, pool_size, pool_stride, mirror=coloured)

    def first_of_two(self, images: np.ndarray) -> "Settings":
        """Few filters, pooled only a little, so that patterns of their responses remain."""
        positions = (min(images.shape[1:3]) - self.patch_size) // self.stride + 1
        cell = min(2, positions)
        return replace(
            self,
            pool_size=cell,
            pool_stride=cell,
            mirror=False,
            n_filters=64,
            n_components=32,
            contrast_eps=0.1,
            whitening_eps=0.01,
            both_signs=True,
            n_outputs=64,
        )

    def second_of_two(self, maps: np.ndarray) -> "Settings":
        """For the first layer's (N, rows, columns, channels) maps, with three regions to a side."""
        side = min(maps.shape[1:3])
        patch_size = min(2, side)
        cell = max(1, (side - patch_size + 1) // 3)
        return replace(
            self,
            patch_size=patch_size,
            stride=1,
            pool_size=cell,
            pool_stride=cell,
            n_components=96,
            n_rounds=0,  # In so many dimensions, patches as they are do better than their means.
            contrast_eps=1.0,
            whitening_eps=1.0,
            both_signs=True,
        )
