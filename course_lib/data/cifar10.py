"""Finds, downloads, caches and loads CIFAR-10.

The images were collected and labelled by Alex Krizhevsky, Vinod Nair and Geoffrey Hinton.
See Krizhevsky, "Learning Multiple Layers of Features from Tiny Images" (2009).
"""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from course_lib.data import batches
from course_lib.data.dataset import DataError, Dataset

URL = "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"
SHA256 = "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"
TIMEOUT_SECONDS = 15
CACHE_NAME = "cifar-10-batches-bin"
CLASS_NAMES = tuple("airplane automobile bird cat deer dog frog horse ship truck".split())  # noqa: SIM905


def load_cifar10(path: str | os.PathLike[str] | None = None) -> Dataset:
    """CIFAR-10's 50,000 training and 10,000 test images. Raises `DataError` if it has none.

    `path` is a copy that you already have: the binary or Python release, as a folder or an
    archive. Without it, the copy in the data folder is used, and downloaded if there is none.
    """
    source = cached_copy() if path is None else _require_copy(Path(path))
    images = np.empty((len(batches.BATCH_NAMES), batches.BATCH_IMAGES, 32, 32, 3), np.uint8)
    labels = np.empty(images.shape[:2], np.int64)
    with ThreadPoolExecutor(2) as threads:
        jobs = []
        for name, records in batches.read_batches(source):
            index = batches.BATCH_NAMES.index(name)
            labels[index] = records[:, 0]
            planes = records[:, 1:].reshape(-1, 3, 32, 32)
            jobs.append(threads.submit(_interleave, planes, images[index]))
        for job in jobs:
            job.result()
    train_images = images[:-1].reshape(-1, 32, 32, 3)
    return Dataset(
        "CIFAR-10", train_images, labels[:-1].ravel(), images[-1], labels[-1], CLASS_NAMES
    )


def data_folder() -> Path:
    """`SVM_COURSE_DATA`, or else the user's cache."""
    if named := os.environ.get("SVM_COURSE_DATA"):
        return Path(named).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("svm-course", appauthor=False)


def cached_copy() -> Path:
    """The copy in the data folder, downloaded first if there is none."""
    if found := _find_copy(data_folder()):
        return found
    remedy = f"Put {URL} into that folder, or set SVM_COURSE_DATA to a copy that you have."
    if os.environ.get("SVM_COURSE_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise DataError(
            f"CIFAR-10 is not in {data_folder()}, and SVM_COURSE_OFFLINE forbids a download. "
            + remedy
        )
    import pooch

    failed = f"CIFAR-10 could not be downloaded into {data_folder()}"
    with _draft_folder() as draft:
        downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS)
        try:
            archive = pooch.retrieve(URL, SHA256, "download.tar.gz", draft, downloader=downloader)
        except ValueError as why:
            raise DataError(f"{failed}: what arrived has the wrong checksum. {remedy}") from why
        except OSError as why:
            raise DataError(f"{failed}: {_in_brief(why)}. {remedy}") from why
        return install(archive)


def install(path: str | os.PathLike[str]) -> Path:
    """Stores the copy at `path` in the data folder, in the form that loads fastest."""
    source = _require_copy(Path(path))
    cache = data_folder() / CACHE_NAME
    with _draft_folder() as draft:
        staged = draft / CACHE_NAME
        staged.mkdir()
        for name, records in batches.read_batches(source):
            records.tofile(staged / f"{name}.bin")
            # Windows cannot replace a file that is still mapped.
            del records
        try:
            staged.rename(cache)
        except OSError:
            # A copy is there: another download finished first, or a damaged one is being mended.
            for file in list(staged.iterdir()):
                file.replace(cache / file.name)
    return cache


def _in_brief(error: OSError) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason}"
    return error.strerror or f"the connection failed ({type(error).__name__})"


@contextmanager
def _draft_folder() -> Iterator[Path]:
    """A place for unfinished files, on the cache's disk but hidden from `_find_copy`."""
    try:
        data_folder().mkdir(parents=True, exist_ok=True)
        draft = tempfile.TemporaryDirectory(prefix=".unfinished-", dir=data_folder())
    except OSError as why:
        raise DataError(
            f"CIFAR-10 cannot be stored in {data_folder()}: {why.strerror}. "
            "Set SVM_COURSE_DATA to a folder that you can write to."
        ) from why
    with draft as name:
        yield Path(name)


def _require_copy(path: Path) -> Path:
    if found := _find_copy(path.expanduser()):
        return found
    raise DataError(
        f"There is no CIFAR-10 at {path}. Name the archive of the binary or Python release, "
        "or the folder that holds data_batch_1."
    )


def _find_copy(place: Path) -> Path | None:
    """The folder of batches or the archive at `place`, or up to two folders below it."""
    if place.is_file():
        return place.parent if batches.is_batch(place.name) else place
    for pattern in (f"{CACHE_NAME}/*_batch*", "*_batch*", "[!.]*/*_batch*", "[!.]*/*/*_batch*"):
        for path in sorted(place.glob(pattern)):
            if batches.is_batch(path.name):
                return path.parent
    for path in sorted(place.glob("*")):
        name = path.name.lower().replace("-", "").replace("_", "")
        is_ours = name.startswith("cifar10") and not name.startswith("cifar100")
        if is_ours and name.endswith(batches.ARCHIVE_SUFFIXES):
            return path
    return None


def _interleave(planes: np.ndarray, images: np.ndarray) -> None:
    # One colour at a time is several times faster than a transposed copy, whose innermost loop
    # has length three. Blocks keep the three passes in the processor's cache.
    for start in range(0, len(planes), 100):
        block = slice(start, start + 100)
        for colour in range(3):
            images[block, :, :, colour] = planes[block, colour]
