"""The temporary folder, environment and readable files that student code is given."""

import json
import os
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution.jobs import SharedInputs
from autograder.notebooks.statements import statements

GUEST = "grading_guest"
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
# Some interpreters cannot start without these.
INHERITED = ("SYSTEMROOT", "PATH") if sys.platform == "win32" else ("LD_LIBRARY_PATH",)
THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Stage:
    """A private folder with the handout, and one scratch folder for each job that runs at once."""

    def __init__(self, shared: SharedInputs, slots: int, sandbox: bool) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="svm-course-")).resolve()
        self.handout = self.folder / "handout"
        self.scratch = [self.folder / f"scratch-{slot}" for slot in range(slots)]
        for folder in (self.handout, *self.scratch):
            folder.mkdir()
        guest = Path(__file__).with_name("guest").glob("*.py")
        files = shared.files | {f"{GUEST}/{path.name}": path.read_bytes() for path in guest}
        for name, content in files.items():
            (self.handout / name).parent.mkdir(parents=True, exist_ok=True)
            (self.handout / name).write_bytes(content)
        settings = {
            "stage": str(self.folder),
            "scratch": [str(folder) for folder in self.scratch],
            "readable": readable_paths(self.handout) if sandbox else None,
            "imports": [s.python for cell in shared.setup for s in statements(cell) if s.is_import],
            "functions": shared.functions,
            "rules": [task["rule"].partition(":")[0] for task in shared.tasks.values()],
            "memory_bytes": shared.limits.memory_bytes,
            "scratch_bytes": shared.limits.scratch_bytes,
        }
        settings_file = self.folder / "settings.json"
        settings_file.write_text(json.dumps(settings), encoding="utf-8")
        # Without `site`, no .pth file puts a checkout on the path.
        self.command = [sys.executable, "-S", "-P", "-m", GUEST, str(settings_file)]

    def environment(self) -> dict[str, str]:
        return {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            **dict.fromkeys(THREAD_COUNTS, "1"),
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(self.folder)),
            "PYTHONPATH": os.pathsep.join(map(str, [self.handout, *import_paths()])),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "PYTHONBREAKPOINT": "0",
            # Each further arena would reserve 64 MB of the memory limit.
            "MALLOC_ARENA_MAX": "1",
            "MPLBACKEND": "agg",
            "MPLCONFIGDIR": str(_font_cache()),
            "SVM_COURSE_OFFLINE": "1",
        }


def _font_cache() -> Path:
    """Matplotlib's list of fonts takes seconds to make, so it is kept between runs."""
    return (user_cache_path("svm-course") / "matplotlib").resolve()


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


def readable_paths(handout: Path) -> dict[str, list[str]]:
    """What may be read `whole`, and the folders that may only be `listed`."""
    imported = import_paths()
    libraries = {
        Path(folder).resolve()
        for folder in (*SYSTEM_LIBRARIES, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib")
    }
    private = {Path.home().resolve(), handout.parents[1]}
    with suppress(CourseError):
        private.add(Course.find().root)
    # Any installation of Python may hold a copy of this course, with its answers.
    hidden = private | {python for folder in libraries for python in folder.glob("python*")}
    hidden |= {folder / name for folder in imported for name in (*OUR_PACKAGES, *SITE_FOLDERS)}
    hidden = {path.resolve() for path in hidden if path.exists()}

    roots = {handout, _font_cache(), *imported, *libraries}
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
