"""Lesson 10's references as a scikit-learn transformer."""

from dataclasses import replace
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_array, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted

from course_lib.features.assembly import Stages, learn
from course_lib.features.settings import Settings
from course_lib.features.stacking import learn_two_layers
from course_lib.reference import features as reference

MOST_CHANNELS = 4
REFERENCE_STAGES = Stages(
    reference.extract_patches,
    reference.normalize_contrast,
    reference.whitening_matrix,
    reference.dictionary_step,
    reference.encode,
    reference.pool,
)


class PatchFeatures(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Features for a linear classifier, learned from unlabelled images.

    Patches are normalised, whitened and compared with a dictionary found by k-means. The responses
    are rectified, averaged over regions, square-rooted and decorrelated. Images are
    (N, height, width) or (N, height, width, channels), in any units. The features are float32,
    `n_filters` for each region, and square images of 8 pixels or more have 4 x 4 regions.

    Parameters
    ----------
    n_filters : the size of the dictionary. Time and memory grow with it.
    patch_size, stride : in pixels. By default 7 and 2 for 32 x 32 images, 3 and 1 for 8 x 8.
    n_layers : 1 or 2. With 2, the recipe is run again on the maps of 64 first filters, and gives
        `2 * n_filters` features for each of 3 x 3 regions.
    mirror : whether an image and its left-right mirror image get the same features. By default
        they do if the training images have colour, and not if they are grey, as digits are.
    random_state : the seed of the sampling. `None` gives a different fit each time.

    Attributes
    ----------
    filters_ : (filters, patch_size, patch_size, channels), the first layer's weights on a
        normalised patch.
    settings_ : every setting of the last layer, the chosen defaults among them.
    image_shape_ : (height, width, channels) of the training images.
    """

    def __init__(
        self,
        n_filters: int = Settings.n_filters,
        *,
        patch_size: int | None = None,
        stride: int | None = None,
        n_layers: int = 1,
        mirror: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_filters = n_filters
        self.patch_size = patch_size
        self.stride = stride
        self.n_layers = n_layers
        self.mirror = mirror
        self.random_state = random_state

    @classmethod
    def large(cls) -> Self:
        """The setting for the best accuracy on 32 x 32 photographs."""
        return cls(512, patch_size=5, stride=1, n_layers=2)

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self._check_settings()
        images = _as_images(X)
        settings = Settings.for_images(images, self.patch_size, self.stride)
        mirror = settings.mirror if self.mirror is None else bool(self.mirror)
        settings = replace(settings, n_filters=self.n_filters, mirror=mirror)
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        if self.n_layers == 1:
            first = self._extractor = learn(images, REFERENCE_STAGES, settings, seed)
        else:
            first, self._extractor = learn_two_layers(images, REFERENCE_STAGES, settings, seed)
        self.settings_ = self._extractor.settings
        self._n_features_out = self._extractor.transform(images[:1]).shape[1]
        self.filters_ = first.filters()
        self.image_shape_ = images.shape[1:]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        images = _as_images(X)
        if images.shape[1:] != self.image_shape_:
            raise ValueError(
                f"These images have (height, width, channels) = {images.shape[1:]}, but "
                f"PatchFeatures was fitted on {self.image_shape_}. For one image, pass image[None]."
            )
        return self._extractor.transform(images)

    def _check_settings(self) -> None:
        check_scalar(self.n_filters, "n_filters", Integral, min_val=1)
        check_scalar(self.n_layers, "n_layers", Integral, min_val=1, max_val=2)
        for name in ("patch_size", "stride"):
            if getattr(self, name) is not None:
                check_scalar(getattr(self, name), name, Integral, min_val=1)
        if self.mirror not in (None, True, False):
            raise ValueError(f"mirror must be True, False or None, not {self.mirror!r}.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _as_images(X: ArrayLike) -> np.ndarray:
    """A finite (N, height, width, channels) array, in the caller's own dtype and not copied."""
    images = check_array(X, allow_nd=True, ensure_2d=False, input_name="X")
    if images.ndim not in (3, 4) or images.size == 0:
        raise ValueError(
            "PatchFeatures takes images, (N, height, width) or (N, height, width, channels), but X "
            f"has shape {images.shape}. Reshape flat rows first, as in X.reshape(-1, 8, 8)."
        )
    images = images.reshape(*images.shape[:3], -1)
    if images.shape[3] > MOST_CHANNELS:
        raise ValueError(
            f"X has shape {images.shape}, but its last axis must hold at most {MOST_CHANNELS} "
            "channels. If the channels come first, pass X.transpose(0, 2, 3, 1)."
        )
    return images
