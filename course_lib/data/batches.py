"""CIFAR-10's file formats: the binary and Python releases, as a folder or an archive.

A batch is an array of records, each a label followed by a red, a green and a blue plane.
"""

import codecs
import io
import mmap
import pickle
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from course_lib.data.dataset import DataError

BATCH_NAMES = (*(f"data_batch_{number}" for number in range(1, 6)), "test_batch")
BATCH_IMAGES = 10_000
RECORD_BYTES = 1 + 3 * 32 * 32
# A batch takes 31 MB, or up to 62 MB as an old-style pickle saved again by Python 3.
MAX_FILE_BYTES = 128 * 2**20
ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".tar", ".zip")

Content = bytes | mmap.mmap


def is_batch(filename: str) -> bool:
    return PurePosixPath(filename).name.removesuffix(".bin") in BATCH_NAMES


def read_batches(source: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Each batch's name and records, in the order stored. Raises unless all six are whole."""
    missing = list(BATCH_NAMES)
    try:
        for filename, content in _contents(source):
            name = PurePosixPath(filename).stem
            if name in missing:
                missing.remove(name)
                yield name, _records(filename, content)
        if missing:
            raise ValueError(f"it lacks {', '.join(missing)}")
    except (ValueError, EOFError, OSError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as why:
        reason = str(why).partition("\n")[0].rstrip(":")
        raise DataError(
            f"{source} is not a whole copy of CIFAR-10: {reason}. "
            "Replace it, or remove it to have a whole one downloaded."
        ) from why


def _contents(source: Path) -> Iterator[tuple[str, Content]]:
    # Nothing is extracted, so the paths inside an archive can do no harm.
    if source.is_dir():
        for path in sorted(source.iterdir()):
            if is_batch(path.name):
                with path.open("rb") as file:
                    # Mapping the file halves the time of a load, by sparing it a copy.
                    yield path.name, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    elif source.suffix.lower() == ".zip":
        with zipfile.ZipFile(source) as zipped:
            for name in filter(is_batch, zipped.namelist()):
                with zipped.open(name) as entry:
                    yield name, entry.read(MAX_FILE_BYTES)
    else:
        with tarfile.open(source) as archive:
            for member in archive:
                if member.isfile() and is_batch(member.name):
                    stored = archive.extractfile(member) or io.BytesIO()
                    yield member.name, stored.read(MAX_FILE_BYTES)


def _records(filename: str, content: Content) -> np.ndarray:
    if filename.endswith(".bin"):
        expected = BATCH_IMAGES * RECORD_BYTES
        if len(content) != expected:
            raise ValueError(f"{filename} has {len(content):,} bytes instead of {expected:,}")
        records = np.frombuffer(content, np.uint8).reshape(BATCH_IMAGES, RECORD_BYTES)
    else:
        records = _unpickled_records(filename, content)
    if records[:, 0].max() > 9:
        raise ValueError(f"{filename} has labels above 9")
    return records


def _unpickled_records(filename: str, content: Content) -> np.ndarray:
    try:
        batch = _ArrayUnpickler(io.BytesIO(content[:MAX_FILE_BYTES]), encoding="latin-1").load()
        labels, pixels = (batch.get(key, batch.get(key.encode())) for key in ("labels", "data"))
        records = np.column_stack([np.array(labels, np.uint8), pixels])
    except Exception as why:  # A damaged pickle can raise nearly anything.
        raise ValueError(f"{filename} cannot be read ({why})") from why
    if records.shape != (BATCH_IMAGES, RECORD_BYTES) or records.dtype != np.uint8:
        raise ValueError(f"{filename} does not hold {BATCH_IMAGES:,} images of 3,072 bytes")
    return records


def _integer_dtype(code: str, *_flags: bool) -> np.dtype:
    if np.dtype(code).kind not in "iu":
        raise pickle.UnpicklingError(f"it holds an array of type {code}, which is refused")
    return np.dtype(code, copy=True)


class _ArrayUnpickler(pickle.Unpickler):
    """Builds plain values and arrays of integers, and calls nothing that the file names."""

    def find_class(self, module: str, name: str) -> Any:
        stand_ins = {
            ("numpy", "ndarray"): None,
            ("numpy", "dtype"): _integer_dtype,
            ("numpy", "_reconstruct"): lambda *_: np.empty(0, np.uint8),
            ("numpy", "_frombuffer"): lambda raw, dtype, shape, order: np.frombuffer(
                raw, dtype
            ).reshape(shape, order=order),
            ("_codecs", "encode"): lambda text, _: codecs.encode(text, "latin-1"),
        }
        wanted = (module.partition(".")[0], name)
        if wanted not in stand_ins:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is refused")
        return stand_ins[wanted]
