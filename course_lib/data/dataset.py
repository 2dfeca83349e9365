"""What every loader returns, and what it raises."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np


class DataError(OSError):
    """Data that is missing or damaged. The message is one line, with the remedy."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through our files.
        return [f"DataError: {self}"]


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Images are uint8, (N, height, width, 3). Labels are int64 and index `class_names`."""

    name: str
    train_images: np.ndarray
    train_labels: np.ndarray
    test_images: np.ndarray
    test_labels: np.ndarray
    class_names: tuple[str, ...]

    def __repr__(self) -> str:
        _, height, width, _ = self.train_images.shape
        return (
            f"{self.name}: {len(self.train_labels):,} training and {len(self.test_labels):,} "
            f"test images of {height} × {width} pixels, in {len(self.class_names)} classes"
        )

    def shuffled(self) -> "Dataset":
        """The training images in a fixed random order, whatever order this copy stores them in."""
        pairs = zip(self.train_images, self.train_labels.tolist(), strict=True)
        keys = [(hashlib.sha256(image).digest(), label) for image, label in pairs]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        return replace(
            self, train_images=self.train_images[order], train_labels=self.train_labels[order]
        )
