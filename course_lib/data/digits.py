"""scikit-learn's handwritten digits, on their own or standing in for CIFAR-10.

The images are from E. Alpaydin and C. Kaynak's optical digits, in the UCI repository.
"""

import numpy as np

from course_lib import display
from course_lib.data.cifar10 import load_cifar10
from course_lib.data.dataset import DataError, Dataset

TEST_IMAGES = 297


def load_digits() -> Dataset:
    """1,500 training and 297 test digits: 8 × 8 pixels, 0 to 255, grey in three equal channels."""
    from sklearn import datasets

    digits = datasets.load_digits()
    # They are stored writer by writer, and a slice should be a fair sample.
    order = np.random.default_rng(0).permutation(len(digits.target))
    grey = np.round(digits.images[order] * (255 / 16)).astype(np.uint8)
    images = np.stack([grey] * 3, axis=-1)
    labels = digits.target[order].astype(np.int64)
    train, test = slice(-TEST_IMAGES), slice(-TEST_IMAGES, None)
    names = tuple("0123456789")
    return Dataset("digits", images[train], labels[train], images[test], labels[test], names)


def load_cifar10_or_digits() -> Dataset:
    """CIFAR-10 or, under a banner that says why and what to do, the digits. `.name` says which."""
    try:
        return load_cifar10()
    except DataError as error:
        display.note(
            "No CIFAR-10: carrying on with scikit-learn's digits.",
            str(error),
            "If you have a copy, as a folder or an archive, you can instead run this once, with "
            'its path: `from course_lib.data.cifar10 import install; install(r"PATH")`',
            "Then run the notebook again. Your points are the same either way.",
            tone=display.WARNING,
        )
        return load_digits()
