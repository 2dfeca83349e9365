"""Runs lesson 10's six stages over many images. The stages themselves are passed in."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from course_lib.features.settings import Settings
from course_lib.progress import progress

Stage = Callable[..., np.ndarray]

SAMPLE_IMAGES = 4000
SAMPLE_PATCHES = 50_000
POOLED_IMAGES = 1000
SHARED_DIRECTIONS = 32
# The responses of one chunk of images stay in the processor's cache from one stage to the next.
CHUNK_VALUES = 2**20


@dataclass(frozen=True)
class Stages:
    """The functions of lesson 10, the student's or the references."""

    extract_patches: Stage
    normalize_contrast: Stage
    whitening_matrix: Stage
    dictionary_step: Stage
    encode: Stage
    pool: Stage


@dataclass(frozen=True)
class Extractor:
    """What was learned from the training images, and the stages that apply it."""

    stages: Stages
    settings: Settings
    contrast_eps: float
    mean_patch: np.ndarray
    whitener: np.ndarray
    dictionary: np.ndarray
    decorrelator: np.ndarray | None = None
    compressor: np.ndarray | None = None

    def filters(self) -> np.ndarray:
        """The dictionary as weights on a normalised patch: (K, size, size, channels)."""
        size = self.settings.patch_size
        return (self.dictionary @ self.whitener.T).reshape(len(self.dictionary), size, size, -1)

    def maps(self, images: np.ndarray) -> np.ndarray:
        """Every filter's response at every position of a few images: (N, rows, columns, K)."""
        return self._responses(self._whitened(images))

    def transform(self, images: np.ndarray, title: str = "") -> np.ndarray:
        """One float32 row of features for each image, on all cores. A title shows progress."""
        features = np.empty((len(images), self.grid(images[:1]).size), np.float32)
        views = 2 if self.settings.mirror else 1
        step = max(1, CHUNK_VALUES // (views * self.maps(images[:1]).size))

        def fill(start: int) -> None:
            part = images[start : start + step]
            features[start : start + step] = self.grid(part).reshape(len(part), -1)

        # BLAS would share out only the products; a thread for each core shares out every stage.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(cpu_count()) as threads:
            starts = range(0, len(images), step)
            filled = threads.map(fill, starts)
            for _ in progress(starts, title) if title else starts:
                next(filled)
        return features

    def _whitened(self, images: np.ndarray) -> np.ndarray:
        patches = _patches(images, self.stages, self.settings)
        flat = patches.reshape(-1, patches.shape[-1])
        white = _float32(self.stages.normalize_contrast(flat, self.contrast_eps)) @ self.whitener
        white -= self.mean_patch @ self.whitener
        return white.reshape(*patches.shape[:3], -1)

    def _responses(self, white: np.ndarray) -> np.ndarray:
        responses = self.stages.encode(white.reshape(-1, white.shape[-1]), self.dictionary)
        return _float32(responses).reshape(*white.shape[:3], -1)

    def _pooled(self, maps: np.ndarray, views: int) -> np.ndarray:
        """Each image's regions, averaged over its views."""
        pool = self.stages.pool
        pooled = _float32(pool(maps, self.settings.pool_size, self.settings.pool_stride))
        return pooled if views == 1 else pooled.reshape(views, -1, *pooled.shape[1:]).mean(axis=0)

    def grid(self, images: np.ndarray) -> np.ndarray:
        """The features of a few images, region by region: (N, rows, columns, features)."""
        settings = self.settings
        views = [images, images[:, :, ::-1]] if settings.mirror else [images]
        white = self._whitened(np.concatenate(views))
        pooled = self._pooled(self._responses(white), len(views))
        regions = pooled.reshape(-1, pooled.shape[-1])
        if settings.both_signs:
            # max(0, -z) is max(0, z) - z, and z is linear, so it can be pooled before it is made.
            unrectified = self._pooled(white, len(views)).reshape(len(regions), -1)
            regions = np.hstack([regions, regions - unrectified @ self.dictionary.T])
        if settings.root:
            # Pooling by running sums can round a true zero to just below it.
            regions = np.sqrt(np.maximum(regions, 0))
        if self.decorrelator is not None:
            regions -= (regions @ self.decorrelator) @ self.decorrelator.T
        if self.compressor is not None:
            regions = regions @ self.compressor
        return regions.reshape(*pooled.shape[:3], -1)


def sample_patches(
    images: np.ndarray, stages: Stages, settings: Settings, rng: np.random.Generator
) -> np.ndarray:
    """Raw patches from random places in random images, one in each row, shuffled."""
    chosen = rng.permutation(len(images))[:SAMPLE_IMAGES]
    patch_values = _patches(images[:1], stages, settings).size
    groups = np.array_split(chosen, math.ceil(len(chosen) / max(1, CHUNK_VALUES // patch_values)))
    samples = []
    for group in groups:
        patches = _patches(images[group], stages, settings)
        flat = patches.reshape(-1, patches.shape[-1])
        samples.append(flat[rng.permutation(len(flat))[: SAMPLE_PATCHES // len(groups)]])
    return rng.permutation(np.concatenate(samples))


def learn(
    images: np.ndarray, stages: Stages, settings: Settings, seed: int | None = 0, title: str = ""
) -> Extractor:
    """Learn a whitening matrix and a dictionary from (N, height, width, channels) images.

    A title shows progress.
    """
    rng = np.random.default_rng(seed)
    raw = sample_patches(images, stages, settings, rng)
    # Tied to the pixels' variance, so that 0..255, 0..16 and 0..1 images behave alike.
    contrast_eps = settings.contrast_eps * (float(raw.var()) or 1.0)
    patches = _float32(stages.normalize_contrast(raw, contrast_eps))
    keep = min(settings.n_components, patches.shape[1])
    whitener = _float32(stages.whitening_matrix(patches, keep, settings.whitening_eps))
    mean_patch = patches.mean(axis=0)
    white = (patches - mean_patch) @ whitener

    # The filters start as patches. A little noise separates equal ones and gives blank ones a way
    # to point.
    start = np.resize(white, (settings.n_filters, white.shape[1]))
    start = start + rng.normal(scale=1e-3, size=start.shape)
    dictionary = _float32(start / np.linalg.norm(start, axis=1, keepdims=True))
    rounds = range(settings.n_rounds)
    for _ in progress(rounds, title) if title else rounds:
        dictionary = _improved(dictionary, white, stages, settings.both_signs)
    extractor = Extractor(stages, settings, contrast_eps, mean_patch, whitener, dictionary)
    if not settings.decorrelate:
        return extractor
    sample = images[rng.permutation(len(images))[:POOLED_IMAGES]]
    count = settings.n_filters * (1 + settings.both_signs)
    regions = extractor.transform(sample).reshape(-1, count).astype(np.float64)
    eps = settings.decorrelating_eps * (float(regions.var(axis=0).mean()) or 1.0)
    if settings.n_outputs is None:
        return replace(extractor, decorrelator=_decorrelator(regions, stages, eps))
    compressor = stages.whitening_matrix(regions, min(count, settings.n_outputs), eps)
    return replace(extractor, compressor=_float32(compressor))


def _improved(
    dictionary: np.ndarray, white: np.ndarray, stages: Stages, both_signs: bool
) -> np.ndarray:
    """One round of k-means. With both signs, a filter and its negative move as one."""
    if not both_signs:
        return _float32(stages.dictionary_step(white, dictionary))
    plus, minus = np.split(stages.dictionary_step(white, np.vstack([dictionary, -dictionary])), 2)
    return _float32((plus - minus) / np.linalg.norm(plus - minus, axis=1, keepdims=True))


def _decorrelator(regions: np.ndarray, stages: Stages, eps: float) -> np.ndarray:
    """B, such that x - x B Bᵀ whitens a region's K responses along their strongest directions.

    Like filters fire together, which slows SGD. The other directions vary by much less than eps,
    so whitening would scale them all alike, and leaving them alone saves a (K, K) product.
    """
    whitener = stages.whitening_matrix(regions, min(regions.shape[1], SHARED_DIRECTIONS), eps)
    directions, gains, _ = np.linalg.svd(np.asarray(whitener).real, full_matrices=False)
    return _float32(directions * np.sqrt(np.maximum(1 - gains * np.sqrt(eps), 0)))


def _patches(images: np.ndarray, stages: Stages, settings: Settings) -> np.ndarray:
    return _float32(stages.extract_patches(_float32(images), settings.patch_size, settings.stride))


def _float32(values: np.ndarray) -> np.ndarray:
    """One stage that answers in a wider type must not slow down all that follow it."""
    return np.asarray(np.real(values), dtype=np.float32)
