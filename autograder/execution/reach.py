"""Which files student code needs to read, and which it must not."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import site_cache_path, user_cache_path

from autograder.course import PACKAGE_ROOT, Course
from autograder.errors import CourseError

OUR_PACKAGES = ("course_lib", "autograder")
SITE_FOLDERS = ("site-packages", "dist-packages")
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
# What NumPy, SciPy, scikit-learn and Matplotlib read of the system.
SYSTEM_FILES = (
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu",
    "/sys/fs/cgroup/cpu.max",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
)


def font_cache(for_all_users: bool = False) -> Path:
    """Matplotlib's list of fonts takes seconds to make, so it is kept between runs."""
    folder = site_cache_path if for_all_users else user_cache_path
    return (folder("svm-course") / "matplotlib").resolve()


def import_paths() -> list[Path]:
    """The standard library and the installed packages, without a checkout or working directory."""
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    numpy = find_spec("numpy")
    assert numpy and numpy.origin
    beside_numpy = Path(numpy.origin).parents[1].resolve()
    paths = dict.fromkeys(Path(entry).resolve() for entry in sys.path)
    return [
        path
        for path in paths
        if path.is_dir()
        and (
            path.name in (*SITE_FOLDERS, "lib-dynload", "DLLs") or path in (standard, beside_numpy)
        )
    ]


def private_folders(courses: Iterable[str]) -> list[Path]:
    """The folders that hold answers, or the grader's own things."""
    imported = import_paths()
    folders = {Path.home(), PACKAGE_ROOT, *map(Path, courses)}
    folders |= {root / name for root in (PACKAGE_ROOT, *imported) for name in OUR_PACKAGES}
    with suppress(CourseError):
        folders.add(Course.find().root)
    found = {folder.resolve() for folder in folders if os.path.isdir(folder)}
    return sorted(found - {*imported, Path("/")})


def readable_paths(handout: Path, courses: Iterable[str]) -> dict[str, list[str]]:
    """For Landlock: what may be read `whole`, and the folders that may only be `listed`."""
    imported = import_paths()
    libraries = {
        Path(folder).resolve()
        for folder in (*SYSTEM_LIBRARIES, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib")
    }
    private = {handout.parents[1], *private_folders(courses)}
    # Any installation of Python may hold a copy of this course, with its answers.
    hidden = private | {python for folder in libraries for python in folder.glob("python*")}
    hidden |= {folder / name for folder in imported for name in SITE_FOLDERS}
    hidden = {path.resolve() for path in hidden if path.exists()}

    roots = {handout, font_cache(), *imported, *libraries}
    roots |= {Path(name).resolve() for name in SYSTEM_FILES}
    found: dict[str, list[str]] = {"whole": [], "listed": []}
    for root in sorted(roots - private):
        if os.path.exists(root):
            found["whole"] += map(str, carve(root, hidden))
            if root in imported:
                found["listed"].append(str(root))
    return found


def carve(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Paths that cover `root` but nothing hidden below it: Landlock can grant, and cannot deny."""
    below = {path for path in hidden if root in path.parents}
    if not below:
        yield root
        return
    for child in root.iterdir():
        if child not in below and not child.is_symlink():
            yield from carve(child, below)
