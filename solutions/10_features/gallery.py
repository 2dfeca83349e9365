import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist

from autograder.lessons.gallery import Gallery

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


def starts(length, size, stride):
    return range(0, length - size + 1, stride)


def each_window(array, size, stride, reduce, starts=starts):
    """Loops over the positions, as most students will."""
    rows, columns = (starts(length, size, stride) for length in array.shape[1:3])
    grid = [[reduce(array[:, i : i + size, j : j + size]) for j in columns] for i in rows]
    return np.moveaxis(np.array(grid), 2, 0)


def flatten(window):
    return window.reshape(len(window), -1)


@right("extract_patches")
def position_by_position(images, size, stride):
    return each_window(images, size, stride, flatten)


@right("extract_patches")
def by_fancy_indexing(images, size, stride):
    i, j = (np.add.outer(starts(n, size, stride), range(size)) for n in images.shape[1:3])
    patches = images[:, i[:, None, :, None], j[None, :, None, :]]
    return patches.reshape(len(images), len(i), len(j), -1).astype(np.float32)


@wrong("extract_patches", "channels_first_in_patch")
def colour_planes(images, size, stride):
    return each_window(images, size, stride, lambda w: flatten(np.moveaxis(w, 3, 1)))


@wrong("extract_patches", "patch_stride_ignored")
def every_pixel(images, size, stride):
    return each_window(images, size, 1, flatten)


@wrong("extract_patches")
def assumes_a_square(images, size, stride):
    side = min(images.shape[1:3])
    return each_window(images[:, :side, :side], size, stride, flatten)


@wrong("extract_patches")
def assumes_three_channels(images, size, stride):
    return each_window(images, size, stride, lambda w: w.reshape(len(w), size * size * 3))


@wrong("extract_patches", score=1)
def image_by_image(images, size, stride):
    return np.concatenate([each_window(image[None], size, stride, flatten) for image in images])


@right("normalize_contrast")
def with_var(patches, eps):
    spread = (np.var(patches, axis=-1, keepdims=True) + eps) ** 0.5
    return (patches - np.mean(patches, axis=-1, keepdims=True)) / spread


@right("normalize_contrast")
def by_transposing(patches, eps):
    return ((patches.T - patches.mean(1)) / np.sqrt(patches.std(1) ** 2 + eps)).T


@wrong("normalize_contrast", "contrast_eps_outside_root")
def std_plus_eps(patches, eps):
    return (patches - patches.mean(1)[:, None]) / (patches.std(1)[:, None] + eps)


@wrong("normalize_contrast", "contrast_eps_missing")
def z_scores(patches, eps):
    return (patches - patches.mean(1)[:, None]) / patches.std(1)[:, None]


@wrong("normalize_contrast", "row_means_not_in_a_column")
def forgets_keepdims(patches, eps):
    return (patches - patches.mean(1)) / np.sqrt(patches.var(1) + eps)


@right("whitening_matrix")
def by_svd(patches, keep, eps):
    _, sizes, Vt = np.linalg.svd(patches - patches.mean(0), full_matrices=False)
    return -Vt[:keep].T @ np.diag((sizes[:keep] ** 2 / len(patches) + eps) ** -0.5)


@right("whitening_matrix")
def by_eig_and_sorting(patches, keep, eps):
    values, vectors = np.linalg.eig(np.cov(patches, rowvar=False, bias=True))
    best = np.argsort(-values)[:keep]
    return np.matrix(vectors[:, best] / np.sqrt(values[best] + eps))


@wrong("whitening_matrix", "covariance_divides_by_one_less", score=1)
def default_cov(patches, keep, eps):
    values, vectors = np.linalg.eigh(np.cov(patches.T))
    return (vectors / np.sqrt(values + eps))[:, ::-1][:, :keep]


@wrong("whitening_matrix", "least_variance_kept", score=0)
def first_columns(patches, keep, eps):
    values, vectors = np.linalg.eigh(np.cov(patches.T, bias=True))
    return (vectors / np.sqrt(values + eps))[:, :keep]


@wrong("whitening_matrix", score=1)
def only_vectors_reversed(patches, keep, eps):
    values, vectors = np.linalg.eigh(np.cov(patches.T, bias=True))
    return vectors[:, ::-1][:, :keep] / np.sqrt(values[-keep:] + eps)


@wrong("whitening_matrix", "whitening_matrix_misshapen", score=0)
def returns_whitened_patches(patches, keep, eps):
    return (patches - patches.mean(0)) @ by_svd(patches, keep, eps)


def sums_by_filter(patches, dictionary):
    sums = np.zeros_like(dictionary)
    np.add.at(sums, cdist(patches, dictionary).argmin(1), patches)
    return sums, np.linalg.norm(sums, axis=1, keepdims=True)


@right("dictionary_step")
def by_distance(patches, dictionary):
    sums, lengths = sums_by_filter(patches, dictionary)
    return np.where(lengths > 0, sums / lengths, dictionary)


@right("dictionary_step")
def by_one_hot_product(patches, dictionary):
    sums = np.eye(len(dictionary))[np.argmax(dictionary @ patches.T, axis=0)].T @ patches
    unused = ~sums.any(axis=1)
    sums[unused] = dictionary[unused]
    return sums / np.sqrt((sums**2).sum(1))[:, None]


@right("dictionary_step")
def skips_filters_without_patches(patches, dictionary):
    chosen, filters = np.inner(patches, dictionary).argmax(1), dictionary.copy()
    for k in np.unique(chosen):
        mean = patches[chosen == k].mean(0)
        filters[k] = mean / np.linalg.norm(mean)
    return filters


@wrong("dictionary_step", "one_patch_per_filter")
def adds_by_fancy_index(patches, dictionary):
    sums = np.zeros_like(dictionary)
    sums[np.inner(patches, dictionary).argmax(1)] += patches
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return np.where(lengths > 0, sums / lengths, dictionary)


@wrong("dictionary_step", "empty_filter_divided")
def divides_regardless(patches, dictionary):
    sums, lengths = sums_by_filter(patches, dictionary)
    return sums / lengths


@wrong("dictionary_step")
def guards_with_a_tiny_number(patches, dictionary):
    sums, lengths = sums_by_filter(patches, dictionary)
    return sums / (lengths + 1e-12)


@wrong("dictionary_step")
def one_length_for_all(patches, dictionary):
    sums, lengths = sums_by_filter(patches, dictionary)
    return np.where(lengths > 0, sums / np.linalg.norm(sums), dictionary)


@right("encode")
def clipped(patches, dictionary):
    return np.einsum("pd,kd->pk", patches, dictionary).clip(min=0)


@right("encode")
def masked(patches, dictionary):
    responses = np.inner(patches, dictionary)
    return responses * (responses > 0)


@wrong("encode", "response_is_yes_or_no")
def ones_and_zeros(patches, dictionary):
    return np.where(np.inner(patches, dictionary) > 0, 1.0, 0.0)


@wrong("encode", "filters_not_in_columns")
def dictionary_not_transposed(patches, dictionary):
    return np.maximum(0, patches @ dictionary)


@wrong("encode", score=0.5)
def patch_by_patch(patches, dictionary):
    return [np.maximum(0, dictionary @ patch) for patch in patches]


@right("pool")
def region_by_region(maps, size, stride):
    return each_window(maps, size, stride, lambda region: region.mean(axis=(1, 2)))


@right("pool")
def through_patches(maps, size, stride):
    patches = position_by_position(maps, size, stride)
    return patches.reshape(*patches.shape[:3], size * size, -1).mean(axis=3)


@right("pool")
def through_a_view(maps, size, stride):
    return sliding_window_view(maps, (size, size), (1, 2)).mean((-1, -2))[:, ::stride, ::stride]


@wrong("pool", "max_pooling")
def largest(maps, size, stride):
    return each_window(maps, size, stride, lambda region: region.max(axis=(1, 2)))


@wrong("pool", "region_mean_without_axis")
def one_mean_for_a_region(maps, size, stride):
    return each_window(maps, size, stride, lambda r: np.full(r.shape[::3], r.mean()))


@wrong("pool", "regions_side_by_side")
def tiles(maps, size, stride):
    return region_by_region(maps, size, size)


@wrong("pool")
def one_region_short(maps, size, stride):
    return region_by_region(maps[:, :-1, :-1], size, stride)


@right("prediction_feature_count")
def multiplied_out():
    return 3 * 3 * 10


@wrong("prediction_feature_count", "counted_before_pooling")
def all_responses():
    return 14 * 14 * 10


@right("prediction_no_rectifier")
def capital_in_brackets():
    return "(C)"


@wrong("prediction_no_rectifier", "pooling_helps_anyway")
def halfway():
    return "B"


@right("paired_gain")
def by_counting(new_right, old_right):
    n, won, lost = len(new_right), sum(new_right & ~old_right), sum(old_right & ~new_right)
    return (won - lost) / n, (won + lost - (won - lost) ** 2 / n) ** 0.5 / n


@right("paired_gain")
def by_the_covariance(new_right, old_right):
    p, q, both = new_right.mean(), old_right.mean(), (new_right & old_right).mean()
    variance = p * (1 - p) + q * (1 - q) - 2 * (both - p * q)
    return [p - q, np.sqrt(abs(variance) / new_right.size)]


@wrong("paired_gain", "taken_as_independent", score=1)
def two_error_bars(new_right, old_right):
    p, q = np.mean(new_right), np.mean(old_right)
    return p - q, np.sqrt((p * (1 - p) + q * (1 - q)) / len(new_right))


@wrong("paired_gain", "mean_not_subtracted", score=1)
def root_of_the_disagreements(new_right, old_right):
    return new_right.mean() - old_right.mean(), sum(new_right ^ old_right) ** 0.5 / len(new_right)


@wrong("dictionary_step")
def joins_every_best_filter(patches, dictionary):
    responses = patches.dot(dictionary.T)
    sums = (responses == responses.max(1, keepdims=True)).T.dot(patches)
    sums = np.where(sums.any(1, keepdims=True), sums, dictionary)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)
