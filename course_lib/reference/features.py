"""Lesson 10: the stages that turn an image into features (after Coates, Lee and Ng, 2011)."""

import numpy as np


def extract_patches(images: np.ndarray, size: int, stride: int) -> np.ndarray:
    """Cut square patches out of every image, and flatten each patch.

    images: (N, height, width, channels).
    size: the side of a patch, in pixels.
    stride: the step from one patch to the next, both down and across.

    Returns (N, rows, columns, size * size * channels). Entry [n, i, j] is the patch of image n
    whose top left pixel is (i * stride, j * stride), in the order that `.ravel()` gives for a
    (size, size, channels) array. Every patch that fits wholly inside the image is taken.
    """
    ### BEGIN SOLUTION
    windows = np.lib.stride_tricks.sliding_window_view(images, (size, size), axis=(1, 2))
    # The view puts a window's two axes last, so the channels must move behind them.
    patches = windows[:, ::stride, ::stride].transpose(0, 1, 2, 4, 5, 3)
    return patches.reshape(*patches.shape[:3], -1)
    ### END SOLUTION


def normalize_contrast(patches: np.ndarray, eps: float) -> np.ndarray:
    """Remove each patch's own brightness and contrast.

    patches: (P, D) floats, one patch in each row.
    eps: a positive number that is added to each patch's variance.

    Returns (P, D): each row minus its mean, divided by sqrt(its variance + eps).
    The variance is the mean of the D squared deviations.
    The experiment passes 50,000 patches, so there is no room for an array of shape (P, P).
    """
    ### BEGIN SOLUTION
    centred = patches - patches.mean(axis=1, keepdims=True)
    variance = np.vecdot(centred, centred) / patches.shape[1]
    centred /= np.sqrt(variance + eps)[:, None]
    return centred
    ### END SOLUTION


def whitening_matrix(patches: np.ndarray, keep: int, eps: float) -> np.ndarray:
    """The matrix that turns centred patches into uncorrelated coordinates of similar variance.

    patches: (P, D) floats, one patch in each row, with P > D > 1. The columns are not
        yet centred.
    keep: how many directions to keep, those of greatest variance.
    eps: a positive number that is added to each direction's variance.

    Returns M, (D, keep). Each column is a unit eigenvector of the patches' (D, D) covariance,
    divided by sqrt(its eigenvalue + eps). The covariance is a mean over the P patches, so it
    divides by P. The order and the signs of the columns do not matter.
    The experiment passes 50,000 patches, so there is no room for an array of shape (P, P).
    """
    ### BEGIN SOLUTION
    centred = patches - patches.mean(axis=0)
    covariance = centred.T @ centred / len(patches)
    variances, directions = np.linalg.eigh(covariance)  # in ascending order
    return directions[:, -keep:] / np.sqrt(variances[-keep:] + eps)
    ### END SOLUTION


def dictionary_step(patches: np.ndarray, dictionary: np.ndarray) -> np.ndarray:
    """One round of spherical k-means.

    patches: (P, D) floats, one whitened patch in each row.
    dictionary: (K, D) floats, one filter of length 1 in each row.

    Returns a new (K, D) dictionary. Each patch joins the filter with which it has the largest
    dot product, or any one such filter on a tie. Each filter becomes the sum of its patches,
    scaled to length 1: that sum is never zero. A filter that no patch joins stays as it was.
    The experiment passes 50,000 patches, so there is no room for an array of shape (P, K, D).
    """
    ### BEGIN SOLUTION
    nearest = (patches @ dictionary.T).argmax(axis=1)
    updated = dictionary.copy()
    for k in range(len(dictionary)):
        total = patches[nearest == k].sum(axis=0)
        length = np.linalg.norm(total)
        if length > 0:
            updated[k] = total / length
    return updated
    ### END SOLUTION


def encode(patches: np.ndarray, dictionary: np.ndarray) -> np.ndarray:
    """How strongly each filter responds to each patch, rectified.

    patches: (P, D), one whitened patch in each row.
    dictionary: (K, D), one filter in each row.

    Returns (P, K). Entry [p, k] is the dot product of patch p and filter k where that is
    positive, and 0 elsewhere.
    """
    ### BEGIN SOLUTION
    responses = patches @ dictionary.T
    # NumPy compares with a row of zeros about twice as fast as with the number 0.
    zeros = np.zeros(len(dictionary), responses.dtype)
    return np.maximum(responses, zeros, out=responses)
    ### END SOLUTION


def pool(maps: np.ndarray, size: int, stride: int) -> np.ndarray:
    """Average each filter's responses over square regions, which may overlap.

    maps: (N, height, width, K) floats, the response of K filters at each position.
    size: the side of a region, in positions.
    stride: the step from one region to the next, both down and across.

    Returns (N, rows, columns, K). Entry [n, i, j, k] is the mean of map k of image n over the
    region whose top left position is (i * stride, j * stride). Every region that fits wholly
    inside the map is taken.
    """
    ### BEGIN SOLUTION
    N, height, width, K = maps.shape

    def averager(length: int) -> np.ndarray:
        # Row i holds 1 / size at the positions that region i covers, and 0 elsewhere.
        offsets = np.arange(length) - np.arange(0, length - size + 1, stride)[:, None]
        return ((offsets >= 0) & (offsets < size)).astype(maps.dtype) / size

    # A mean over a square is a mean down and then a mean across, and each is a matrix product.
    down = averager(height) @ maps.reshape(N, height, width * K)
    return averager(width) @ down.reshape(N, -1, width, K)
    ### END SOLUTION


def prediction_feature_count() -> int:
    """The number of features for one image, with the sizes given in the question."""
    ### BEGIN SOLUTION
    return 90
    ### END SOLUTION


def prediction_no_rectifier() -> str:
    """The letter of the outcome that you expect: "a", "b" or "c"."""
    ### BEGIN SOLUTION
    return "c"
    ### END SOLUTION


def paired_gain(new_right: np.ndarray, old_right: np.ndarray) -> tuple[float, float]:
    """How much more accurate a new classifier is than an old one, and how sure that is.

    new_right: (n,) booleans: which validation images the new classifier gets right.
    old_right: (n,) booleans: the same for the old classifier, on the same images.

    Returns (gain, standard_error): the new accuracy minus the old, as a fraction, and the
    standard error of that difference. A variance is a mean, so it divides by n.
    """
    ### BEGIN SOLUTION
    differences = new_right.astype(float) - old_right
    return float(differences.mean()), float(np.sqrt(differences.var() / len(differences)))
    ### END SOLUTION
