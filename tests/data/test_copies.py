import dataclasses
import functools
import os
import pickle
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from course_lib.data import DataError, load_cifar10, load_cifar10_or_digits, load_digits


def python2_pickle(batch):
    """The opcodes of the official release, whose byte strings are Python 2's `str`."""
    pixels = batch[b"data"]
    return b"".join(
        [
            b"\x80\x02}(U\x04datacnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\n",
            b"K\x00\x85U\x01b\x87R(K\x01M" + struct.pack("<H", len(pixels)) + b"M\x00\x0c\x86",
            b"cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R",
            b"(K\x03U\x01|NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb",
            b"\x89T" + struct.pack("<I", pixels.size) + pixels.tobytes() + b"tbU\x06labels](",
            *(b"K" + bytes([label]) for label in batch[b"labels"]),
            b"eu.",
        ]
    )


def archived(folder, kind, destination):
    return Path(shutil.make_archive(destination, kind, folder.parent, folder.name))


@pytest.mark.parametrize("release", ["binary", "python"])
@pytest.mark.parametrize("kind", ["folder", "parent", "batch", "gztar", "tar", "zip"])
def test_opens_every_kind_of_copy(miniature, cache, tmp_path, release, kind):
    folder = getattr(miniature, release)(tmp_path / "my [data]")
    places = {"folder": folder, "parent": folder.parent, "batch": next(folder.iterdir())}
    miniature.assert_is(load_cifar10(places.get(kind) or archived(folder, kind, tmp_path / "a")))
    assert not cache.exists()


@pytest.mark.parametrize(
    "dumps", [python2_pickle, *(functools.partial(pickle.dumps, protocol=n) for n in (2, 4, 5))]
)
def test_reads_pickles_of_every_age(miniature, tmp_path, dumps):
    miniature.assert_is(load_cifar10(miniature.python(tmp_path, dumps)))


@pytest.mark.parametrize("name", ["cifar-10-python", "CIFAR10", "cifar-10-python (1)"])
def test_finds_an_archive_in_the_data_folder(miniature, cache, tmp_path, name):
    archived(miniature.python(tmp_path), "gztar", cache / name)
    (cache / "cifar-100-python.tar.gz").write_bytes(b"another data set")
    miniature.assert_is(load_cifar10())


def test_a_pickle_runs_no_code(miniature, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(DataError, match="mkdir, which is refused"):
        load_cifar10(miniature.python(tmp_path, lambda _: pickle.dumps(MakesAFolder())))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"labels": [0], "data": np.array([[None]])}, "refused"),
        ({"labels": [0], "data": np.zeros((1, 3072), np.uint8)}, "does not hold 4 images"),
        ({"labels": [10] * 4, "data": np.zeros((4, 3072), np.uint8)}, "labels above 9"),
        ([1, 2], "cannot be read"),
    ],
)
def test_a_pickle_of_something_else_is_named(miniature, tmp_path, content, cause):
    with pytest.raises(DataError, match=cause):
        load_cifar10(miniature.python(tmp_path, lambda _: pickle.dumps(content)))


@pytest.mark.parametrize("kind", ["binary", "python", "gztar", "tar", "zip"])
def test_any_truncation_gets_one_clear_line(miniature, tmp_path, kind):
    source = miniature.python(tmp_path) if kind == "python" else miniature.binary(tmp_path)
    if kind not in ("binary", "python"):
        source = archived(source, kind, tmp_path / "a")
    file = source if source.is_file() else next(source.iterdir())
    whole = file.read_bytes()

    @settings(max_examples=15, suppress_health_check=list(HealthCheck))
    @given(st.floats(0, 0.8))
    def cut(fraction):
        file.write_bytes(whole[: int(fraction * len(whole))])
        with pytest.raises(DataError, match="not a whole copy") as raised:
            load_cifar10(source)
        assert "\n" not in str(raised.value)

    cut()


def test_a_missing_batch_is_named(miniature, cache):
    (miniature.binary(cache) / "data_batch_3.bin").unlink()
    with pytest.raises(DataError, match="lacks data_batch_3"):
        load_cifar10()


def test_without_data_it_raises_and_writes_nothing(cache):
    with pytest.raises(DataError, match="SVM_COURSE_OFFLINE"):
        load_cifar10()
    with pytest.raises(DataError, match="no CIFAR-10 at"):
        load_cifar10(cache / "typo")
    assert not cache.exists()


def test_lessons_get_digits_under_a_banner_whose_remedy_works(miniature, cache, tmp_path, capsys):
    data = load_cifar10_or_digits()
    assert data.name == "digits"
    banner = capsys.readouterr().out
    assert "digits" in banner and "SVM_COURSE_DATA" in banner
    miniature.binary(tmp_path / "a gift")
    exec(re.findall(r"`(from [^`]+)`", banner)[0].replace("PATH", str(tmp_path / "a gift")))
    miniature.assert_is(load_cifar10_or_digits())


def test_lessons_get_cifar10_without_a_banner(miniature, cache, capsys):
    miniature.binary(cache)
    miniature.assert_is(load_cifar10_or_digits())
    assert capsys.readouterr().out == ""


def test_digits_have_the_form_of_cifar10():
    data = load_digits()
    assert (data.train_images.shape, data.test_images.shape) == ((1500, 8, 8, 3), (297, 8, 8, 3))
    assert (data.train_images.dtype, data.train_images.max()) == (np.uint8, 255)
    assert set(data.test_labels) == set(range(len(data.class_names)))


def test_shuffling_forgets_the_stored_order():
    data = load_digits()
    backwards = dataclasses.replace(
        data, train_images=data.train_images[::-1], train_labels=data.train_labels[::-1]
    )
    shuffled = data.shuffled()
    np.testing.assert_array_equal(backwards.shuffled().train_images, shuffled.train_images)

    def pairs(d):
        return sorted(zip(map(bytes, d.train_images), d.train_labels, strict=True))

    assert pairs(shuffled) == pairs(data)


def test_the_real_images_have_their_published_statistics(monkeypatch):
    monkeypatch.setenv("SVM_COURSE_OFFLINE", "1")
    try:
        data = load_cifar10()
    except DataError:
        pytest.skip("needs CIFAR-10")
    assert data.train_images.shape == (50_000, 32, 32, 3)
    assert data.train_images.flags.c_contiguous
    means = data.train_images.mean(axis=0).mean(axis=(0, 1))
    np.testing.assert_allclose(means, [125.307, 122.950, 113.865], atol=1e-3)
    assert np.bincount(data.test_labels).tolist() == [1000] * 10


def test_imports_leave_the_slow_libraries_alone():
    code = (
        "import sys, course_lib.data, course_lib.models, course_lib.models.sweep;"
        "print(*{'sklearn', 'scipy', 'pooch', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-B", "-c", code], text=True).strip() == ""
