"""The files in a zip or a folder. Nothing is unpacked, so no path in an archive is ever used."""

import io
import os
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from autograder.errors import CourseError
from autograder.submissions.file_names import is_clutter

MB = 2**20
MAX_FILES = 200_000
MAX_DOWNLOAD = 16_000 * MB
MAX_INNER_ZIP = 500 * MB
MAX_PER_STUDENT = 1000 * MB
MAX_NESTING = 3
# Notebooks pack about fivefold. Past both of these, a download is not a class's work.
MAX_EXPANSION, EXPANSION_MATTERS_FROM = 100, 500 * MB
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Unreadable(Exception):
    """One file cannot be read. The message completes a sentence that starts with its name."""


@dataclass(frozen=True)
class DownloadedFile:
    parts: tuple[str, ...]
    size: int
    downloaded: float  # When it reached this computer.
    load: Callable[[], bytes]
    packed: float = 0.0  # The time that the download gives it.

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.lower()

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise Unreadable(f"is {self.size // MB} MB, over the limit of {limit // MB} MB")
        try:
            return self.load()
        except DAMAGE as error:
            raise Unreadable(f"is damaged ({error})") from error


@contextmanager
def open_download(path: Path) -> Iterator[list[DownloadedFile]]:
    if path.is_dir():
        yield _checked(path, list(_folder_entries(path)))
        return
    with path.open("rb") as file:
        try:
            entries = _checked(path, _zip_entries(file, path.stat().st_mtime))
        except Unreadable as error:
            raise CourseError(f"{path} {error}. Download it again, or give a folder.") from error
        total, packed = sum(entry.size for entry in entries), path.stat().st_size
        if total > max(EXPANSION_MATTERS_FROM, MAX_EXPANSION * packed):
            raise _too_large(path, entries)
        yield entries


def inner_entries(entry: DownloadedFile) -> list[DownloadedFile]:
    """The files in a student's own zip."""
    return _zip_entries(io.BytesIO(entry.read(MAX_INNER_ZIP)), entry.downloaded, entry.parts)


def _checked(path: Path, entries: list[DownloadedFile]) -> list[DownloadedFile]:
    if len(entries) > MAX_FILES or sum(entry.size for entry in entries) > MAX_DOWNLOAD:
        raise _too_large(path, entries)
    return entries


def _too_large(path: Path, entries: list[DownloadedFile]) -> CourseError:
    largest = max(entries, key=lambda entry: entry.size)
    return CourseError(
        f"{path} is too large to be a class's notebooks: {len(entries):,} files that unpack to "
        f"{sum(entry.size for entry in entries) // MB:,} MB. The largest is {largest.path!r}. "
        "Nothing was collected. Remove what does not belong, or download the class in parts."
    )


def _parts(name: str) -> tuple[str, ...]:
    name = unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode())
    return PurePosixPath(name.replace("\\", "/")).parts


def _folder_entries(root: Path) -> Iterator[DownloadedFile]:
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(name))
        links = [name for name in subfolders if Path(folder, name).is_symlink()]
        for name in sorted(files) + links:
            if not is_clutter(name):
                path = Path(folder, name)
                status = path.lstat()
                parts = _parts(path.relative_to(root).as_posix())
                yield DownloadedFile(
                    parts,
                    status.st_size,
                    status.st_mtime,
                    partial(_read_file, path),
                    status.st_mtime,
                )


def _read_file(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise Unreadable("is a link or a special file, which is not followed")
    return path.read_bytes()


def _zip_entries(
    file: BinaryIO, downloaded: float, inside: tuple[str, ...] = ()
) -> list[DownloadedFile]:
    try:
        try:
            # macOS and some LMSs write UTF-8 names without saying so.
            archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(file)
    except DAMAGE as error:
        raise Unreadable("is not a zip, or is cut short") from error
    # Where the end is missing, zipfile finds that of a student's own zip inside, and opens that.
    if min((info.header_offset for info in archive.infolist()), default=file.seek(0, 2) - 22) > 0:
        raise Unreadable("is cut short")
    if len(archive.infolist()) > MAX_FILES:
        raise Unreadable(f"holds more than {MAX_FILES:,} files")
    return [
        DownloadedFile(
            inside + parts,
            info.file_size,
            downloaded,
            partial(_read_member, archive, info),
            _time(info),
        )
        for info in archive.infolist()
        if (parts := _parts(info.filename))
        and not info.filename.endswith(("/", "\\"))
        and not any(map(is_clutter, parts))
    ]


def _time(info: zipfile.ZipInfo) -> float:
    """A zip that gives none says 1980."""
    return time.mktime((*info.date_time, 0, 0, -1)) if info.date_time[0] > 1980 else 0


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise Unreadable("is locked with a password")
    # Only these two methods can be made to stop at the size that the archive declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is packed by an unusual method")
    with archive.open(info) as member:
        return member.read(info.file_size)
