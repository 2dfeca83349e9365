"""A miniature CIFAR-10, with four images to a batch, in each of its formats."""

import pickle

import numpy as np
import pytest

from course_lib.data import batches

PER_BATCH = 4


class Miniature:
    def __init__(self):
        rng = np.random.default_rng(0)
        self.images = rng.integers(256, size=(6 * PER_BATCH, 32, 32, 3), dtype=np.uint8)
        self.labels = rng.integers(10, size=6 * PER_BATCH)

    def batches(self):
        planes = self.images.transpose(0, 3, 1, 2).reshape(6, PER_BATCH, -1)
        return zip(batches.BATCH_NAMES, self.labels.reshape(6, -1), planes, strict=True)

    def binary(self, parent):
        folder = parent / "cifar-10-batches-bin"
        folder.mkdir(parents=True)
        for name, labels, pixels in self.batches():
            np.column_stack([labels, pixels]).astype(np.uint8).tofile(folder / f"{name}.bin")
        return folder

    def python(self, parent, dumps=pickle.dumps):
        folder = parent / "cifar-10-batches-py"
        folder.mkdir(parents=True)
        for name, labels, pixels in self.batches():
            (folder / name).write_bytes(dumps({b"labels": labels.tolist(), b"data": pixels}))
        return folder

    def assert_is(self, data):
        assert data.name == "CIFAR-10"
        assert len(data.test_images) == len(data.test_labels) == PER_BATCH
        images = np.concatenate([data.train_images, data.test_images])
        np.testing.assert_array_equal(images, self.images, strict=True)
        np.testing.assert_array_equal([*data.train_labels, *data.test_labels], self.labels)


@pytest.fixture
def miniature(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_IMAGES", PER_BATCH)
    return Miniature()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A data folder that does not exist yet."""
    monkeypatch.setenv("SVM_COURSE_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("SVM_COURSE_OFFLINE", "1")
    return tmp_path / "cache"
