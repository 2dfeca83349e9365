import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline

from course_lib.data import DataError, load_cifar10, load_digits
from course_lib.features import PatchFeatures, assembly
from course_lib.features.settings import Settings
from course_lib.features.stacking import blurred_pool
from course_lib.features.transformer import REFERENCE_STAGES
from course_lib.models import LinearSVM
from tests.shipped import gallery_of


@pytest.fixture(scope="module")
def photos():
    return np.random.default_rng(0).integers(0, 256, (30, 12, 12, 3), dtype=np.uint8)


@pytest.fixture(scope="module", params=[1, 2], ids=["one layer", "two layers"])
def fitted(photos, request):
    return PatchFeatures(8, n_layers=request.param).fit(photos)


def accuracy(model, data, train, held_out):
    model.fit(data.train_images[:train], data.train_labels[:train])
    return model.score(data.train_images[-held_out:], data.train_labels[-held_out:])


def test_defaults_classify_digits():
    model = make_pipeline(PatchFeatures(), LinearSVM())
    assert accuracy(model, load_digits(), 1100, 400) > 0.97
    assert not model[0].settings_.mirror


def test_features_beat_pixels_on_cifar10():
    try:
        data = load_cifar10()
    except DataError:
        pytest.skip("needs CIFAR-10")
    features = accuracy(make_pipeline(PatchFeatures(64), LinearSVM()), data, 2000, 1000)
    assert features > accuracy(LinearSVM(), data, 2000, 1000) + 0.15


def test_the_seed_decides_the_fit(photos, fitted):
    np.testing.assert_array_equal(clone(fitted).fit_transform(photos), fitted.transform(photos))
    reseeded = clone(fitted).set_params(random_state=1).fit(photos)
    assert not np.allclose(reseeded.filters_, fitted.filters_)


def test_pickles_and_names_its_features(photos, fitted):
    features = pickle.loads(pickle.dumps(fitted)).transform(photos)
    np.testing.assert_array_equal(features, fitted.transform(photos))
    count = {1: 4 * 4 * 8, 2: 4 * 4 * 2 * 8}[fitted.n_layers]
    assert features.shape == (30, len(fitted.get_feature_names_out())) == (30, count)


def test_chunks_do_not_change_the_features(photos, fitted, monkeypatch):
    whole = fitted.transform(photos)
    monkeypatch.setattr(assembly, "CHUNK_VALUES", 7 * 2 * 100 * 8)
    np.testing.assert_allclose(fitted.transform(photos), whole, atol=1e-3)


@pytest.mark.parametrize("mirror", [None, True, False])
def test_mirror_images_share_features_unless_told_not_to(photos, fitted, mirror):
    model = clone(fitted).set_params(mirror=mirror).fit(photos)
    same = np.allclose(model.transform(photos), model.transform(photos[:, :, ::-1]), atol=1e-3)
    assert same == (mirror is not False)


def test_units_do_not_matter(photos, fitted):
    scaled = clone(fitted).fit_transform(photos / 256)
    np.testing.assert_allclose(scaled, fitted.transform(photos), atol=1e-2)


def test_filters_are_what_the_maps_apply(photos):
    plan = replace(Settings.for_images(photos), n_filters=8)
    extractor = assembly.learn(photos, REFERENCE_STAGES, plan)
    patch = photos[0, 2:5, 4:7].ravel().astype(float)
    patch = (patch - patch.mean()) / np.sqrt(patch.var() + extractor.contrast_eps)
    expected = extractor.filters().reshape(8, -1) @ (patch - extractor.mean_patch)
    np.testing.assert_allclose(extractor.maps(photos[:1])[0, 2, 4], expected.clip(0), atol=1e-4)


@pytest.mark.parametrize(
    "entry",
    [
        entry
        for entry in gallery_of("10_features").entries
        if entry.right and hasattr(REFERENCE_STAGES, entry.exercise)
    ],
    ids=lambda entry: entry.function.__name__,
)
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_every_right_answer_gives_the_same_features(photos, entry):
    plan = replace(Settings.for_images(photos), n_filters=8, n_rounds=1)
    theirs = replace(REFERENCE_STAGES, **{entry.exercise: entry.function})
    expected, got = (
        assembly.learn(photos, stages, plan).transform(photos)
        for stages in (REFERENCE_STAGES, theirs)
    )
    np.testing.assert_allclose(got, expected, atol=0.02)


def test_decorrelating_whitens_the_pooled_responses(photos):
    plan = replace(Settings.for_images(photos), n_filters=8)
    extractor = assembly.learn(photos, REFERENCE_STAGES, plan)
    before, after = (
        np.linalg.eigvalsh(np.cov(version.transform(photos).reshape(-1, 8).T, bias=True))
        for version in (replace(extractor, decorrelator=None), extractor)
    )
    eps = plan.decorrelating_eps * before.mean()
    np.testing.assert_allclose(after, eps * before / (before + eps), rtol=1e-3)


def test_an_error_in_a_thread_reaches_the_caller(photos):
    def pool_one_image(maps, size, stride):
        if len(maps) > 2:
            raise IndexError("only one")
        return REFERENCE_STAGES.pool(maps, size, stride)

    stages = replace(REFERENCE_STAGES, pool=pool_one_image)
    with pytest.raises(IndexError, match="only one"):
        assembly.learn(photos, stages, replace(Settings.for_images(photos), n_filters=4))


@settings(max_examples=25, deadline=None)
@given(
    count=st.integers(1, 4),
    height=st.integers(1, 20),
    width=st.integers(1, 20),
    channels=st.sampled_from([(), (1,), (3,), (4,)]),
    levels=st.sampled_from([1, 2, 256]),
    dtype=st.sampled_from([bool, np.uint8, np.int64, np.float64]),
    layers=st.integers(1, 2),
)
def test_any_images_give_finite_features(count, height, width, channels, levels, dtype, layers):
    shape = (count, height, width, *channels)
    images = np.random.default_rng(0).integers(0, levels, shape).astype(dtype)
    images.flags.writeable = False
    features = PatchFeatures(5, n_layers=layers).fit_transform(images)
    assert features.dtype == np.float32
    assert len(features) == count
    assert np.isfinite(features).all()


@pytest.mark.parametrize(
    ("options", "images", "message"),
    [
        ({}, np.ones((5, 64)), "Reshape flat rows"),
        ({}, np.ones((5, 3, 8, 8)), "channels come first"),
        ({}, np.ones((0, 8, 8)), "0 sample"),
        ({}, np.full((5, 8, 8), np.nan), "NaN"),
        ({"patch_size": 9}, np.ones((5, 8, 8)), "does not fit"),
        ({"stride": 0}, np.ones((5, 8, 8)), "stride"),
        ({"n_filters": 0}, np.ones((5, 8, 8)), "n_filters"),
        ({"n_layers": 3}, np.ones((5, 8, 8)), "n_layers"),
        ({"mirror": "no"}, np.ones((5, 8, 8)), "mirror"),
    ],
)
def test_bad_input_is_named(options, images, message):
    with pytest.raises(ValueError, match=message):
        PatchFeatures(**options).fit(images)


def test_transform_needs_a_fit_on_like_images(photos, fitted):
    with pytest.raises(NotFittedError):
        PatchFeatures().transform(photos)
    with pytest.raises(ValueError, match=r"image\[None\]"):
        fitted.transform(photos[0])


def test_the_assembly_loads_no_answer():
    code = (
        "import sys, course_lib.features.assembly;"
        "sys.exit('course_lib.reference.features' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_short_cut_to_both_signs_equals_a_dictionary_that_holds_them(photos):
    settings = replace(Settings.for_images(photos), n_filters=6, root=False, decorrelate=False)
    short = assembly.learn(photos, REFERENCE_STAGES, replace(settings, both_signs=True))
    doubled = np.vstack([short.dictionary, -short.dictionary])
    plain = replace(short, settings=settings, dictionary=doubled)
    np.testing.assert_allclose(short.transform(photos), plain.transform(photos), atol=1e-5)


def test_the_large_setting_is_an_ordinary_estimator_that_classifies_digits():
    features = clone(PatchFeatures.large()).set_params(n_filters=96, patch_size=3)
    assert accuracy(make_pipeline(features, LinearSVM()), load_digits(), 1100, 400) > 0.97
    assert len(features.get_feature_names_out()) == 2 * 2 * 2 * 96


def test_a_second_layer_adds_to_the_first_on_cifar10():
    try:
        data = load_cifar10()
    except DataError:
        pytest.skip("needs CIFAR-10")
    one, two = (
        accuracy(make_pipeline(features, LinearSVM()), data, 2000, 1000)
        for features in (PatchFeatures(64), PatchFeatures.large().set_params(n_filters=64))
    )
    assert two > one + 0.02


@settings(max_examples=25, deadline=None)
@given(height=st.integers(4, 30), width=st.integers(4, 30), cell=st.integers(1, 4))
def test_blurred_regions_are_means_that_lie_evenly_about_the_centre(height, width, cell):
    maps = np.random.default_rng(0).random((2, height, width, 3))
    pooled = blurred_pool(maps, cell, cell)
    assert pooled.shape == REFERENCE_STAGES.pool(maps, cell, cell).shape
    np.testing.assert_allclose(blurred_pool(maps + 5, cell, cell), pooled + 5)
    turned = blurred_pool(maps[:, ::-1, ::-1], cell, cell)
    np.testing.assert_allclose(turned[:, ::-1, ::-1], pooled, atol=1e-3)
