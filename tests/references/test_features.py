import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate
from scipy.stats import sem, zscore
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.image import extract_patches_2d
from sklearn.preprocessing import normalize

from course_lib.reference import features as ref

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)
windows = {
    "rng": seeds,
    "height": st.integers(4, 9),
    "width": st.integers(4, 9),
    "size": st.integers(1, 4),
    "stride": st.integers(1, 4),
}


@given(**windows)
def test_patches_match_scikit_learn(rng, height, width, size, stride):
    images = rng.random((2, height, width, 3))
    for image, patches in zip(images, ref.extract_patches(images, size, stride), strict=True):
        every = extract_patches_2d(image, (size, size))
        every = every.reshape(height - size + 1, width - size + 1, -1)
        np.testing.assert_array_equal(patches, every[::stride, ::stride])


@given(**windows)
def test_pooling_is_a_box_filter(rng, height, width, size, stride):
    maps = rng.random((2, height, width, 3))
    blurred = correlate(maps, np.full((1, size, size, 1), size**-2), "valid")
    np.testing.assert_allclose(ref.pool(maps, size, stride), blurred[:, ::stride, ::stride])


@given(seeds)
def test_contrast_without_eps_is_the_z_score(rng):
    patches = rng.normal(5, 3, (6, 9))
    np.testing.assert_allclose(ref.normalize_contrast(patches, 0), zscore(patches, axis=1))


@given(seeds, st.integers(1, 5), st.floats(0.01, 2))
def test_whitening_matches_pca(rng, keep, eps):
    patches = rng.normal(size=(40, 5)) @ rng.normal(size=(5, 5)) + 3
    pca = PCA(keep).fit(patches)
    expected = pca.components_.T / np.sqrt(pca.explained_variance_ * 39 / 40 + eps)
    M = ref.whitening_matrix(patches, keep, eps)
    np.testing.assert_allclose(M @ M.T, expected @ expected.T, atol=1e-7)


def test_a_dictionary_step_is_lloyds_step_on_the_sphere():
    rng = np.random.default_rng(0)
    patches, dictionary = rng.normal(size=(200, 4)), normalize(rng.normal(size=(5, 4)))
    lloyd = KMeans(5, init=dictionary, n_init=1, max_iter=1).fit(patches)
    expected = normalize(lloyd.cluster_centers_)
    np.testing.assert_allclose(ref.dictionary_step(patches, dictionary), expected)


@given(seeds, st.integers(1, 30))
def test_a_dictionary_step_never_worsens_the_match(rng, count):
    patches, before = rng.normal(size=(count, 3)), normalize(rng.normal(size=(6, 3)))
    after = ref.dictionary_step(patches, before)
    np.testing.assert_allclose(np.linalg.norm(after, axis=1), 1)
    assert (patches @ after.T).max(1).sum() >= (patches @ before.T).max(1).sum() - 1e-9


@given(seeds)
def test_two_signs_of_a_filter_split_its_response(rng):
    patches, dictionary = rng.normal(size=(7, 3)), rng.normal(size=(4, 3))
    plus, minus = ref.encode(patches, dictionary), ref.encode(patches, -dictionary)
    np.testing.assert_allclose(plus - minus, patches @ dictionary.T)
    np.testing.assert_allclose(plus + minus, np.abs(patches @ dictionary.T))


def test_the_predicted_feature_count():
    patches = ref.extract_patches(np.zeros((1, 32, 32, 3)), 6, 2)
    maps = ref.encode(patches.reshape(-1, 108), np.zeros((10, 108))).reshape(*patches.shape[:3], -1)
    assert ref.pool(maps, 8, 3).size == ref.prediction_feature_count()


def test_the_lessons_worked_examples():
    np.testing.assert_allclose(
        ref.normalize_contrast(np.array([[10.0, 10, 30, 30], [150, 150, 250, 250]]), 0),
        [[-1, -1, 1, 1]] * 2,
    )
    M = ref.whitening_matrix(np.array([[3.0, 3], [-3, -3], [1, -1], [-1, 1]]), 2, 0)
    np.testing.assert_allclose(np.abs(M), np.array([[1, 1 / 3]] * 2) / np.sqrt(2))
    step = ref.dictionary_step(np.array([[3.0, 2], [5, 4], [-1, 3]]), np.eye(2))
    np.testing.assert_allclose(step, [[0.8, 0.6], [-(0.1**0.5), 0.9**0.5]])


def test_the_paired_error_is_the_spread_of_the_gain_over_new_validation_sets():
    rng = np.random.default_rng(0)
    outcomes = np.array([[1, 1], [1, 0], [0, 1], [0, 0]], bool).repeat([50, 15, 5, 30], axis=0)
    gain, error = ref.paired_gain(*outcomes.T)
    accuracies = rng.choice(outcomes, (5000, 100)).mean(axis=1)
    np.testing.assert_allclose([gain, error], [0.1, 0.0436], atol=5e-5)
    np.testing.assert_allclose(np.std(accuracies @ [1, -1]), error, rtol=0.03)
    np.testing.assert_allclose(np.hypot(*sem(outcomes, ddof=0)), 0.0689, atol=5e-5)
