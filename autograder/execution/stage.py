"""The temporary folder, environment and working folders that student code is given."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from autograder.execution import own_user
from autograder.execution.guest.leftovers import empty, remove
from autograder.execution.jobs import SharedInputs
from autograder.execution.reach import font_cache, import_paths, private_folders, readable_paths
from autograder.notebooks.statements import statements

GUEST = "grading_guest"
LARGEST_COPY = 1 << 20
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

    def __init__(self, shared: SharedInputs, slots: int, sandbox: bool, stack: ExitStack) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="svm-course-")).resolve()
        stack.callback(remove, self.folder)
        self.handout = self.folder / "handout"
        self.scratch = [self.folder / f"scratch-{slot}" for slot in range(slots)]
        self._data = {name.partition("/")[0] for name in shared.files} - {"course_lib"}
        self._libraries = [self.handout, *import_paths()]
        self.descriptors: dict[Path, int] = {}
        self._users: list[int] = []
        for folder in (self.handout, *self.scratch):
            folder.mkdir()
        guest = Path(__file__).with_name("guest").glob("*.py")
        files = shared.files | {f"{GUEST}/{path.name}": path.read_bytes() for path in guest}
        for name, content in files.items():
            (self.handout / name).parent.mkdir(parents=True, exist_ok=True)
            (self.handout / name).write_bytes(content)
        if sandbox and own_user.is_needed():
            self._prepare_users(shared, stack)
        is_landlock = sandbox and not self._users
        settings = {
            "stage": str(self.folder),
            "slots": [self._slot_settings(slot) for slot in range(slots)],
            "sandbox": sandbox,
            "readable": readable_paths(self.handout, shared.private) if is_landlock else None,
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

    def _prepare_users(self, shared: SharedInputs, stack: ExitStack) -> None:
        """Those users reach their folders by open descriptors, since the way to one may be closed.

        Python often lies in root's home, or in the course directory.
        """
        self._users = own_user.spare_users(len(self.scratch))
        for path in (self.handout, *self.handout.rglob("*")):
            path.chmod(0o755)
        for folder, user in zip(self.scratch, self._users, strict=True):
            os.chown(folder, user, own_user.GROUP)
        for folder in (*self._libraries, *self.scratch):
            self.descriptors[folder] = os.open(folder, os.O_PATH)
            stack.callback(os.close, self.descriptors[folder])
        for folder in private_folders(shared.private):
            stack.enter_context(own_user.closed(folder))

    def _as_reached(self, folder: Path) -> str:
        return f"/proc/self/fd/{self.descriptors[folder]}" if self._users else str(folder)

    def _slot_settings(self, slot: int) -> dict[str, object]:
        scratch = self.scratch[slot]
        return {
            "scratch": self._as_reached(scratch),
            "user": (self._users[slot], own_user.GROUP) if self._users else None,
            "descriptors": [
                self.descriptors[f] for f in (scratch, *self._libraries) if self._users
            ],
        }

    @contextmanager
    def workplace(self, slot: int) -> Iterator[None]:
        """For one run, a scratch folder with the lesson's own files, as a student has them."""
        scratch = self.scratch[slot]
        for name in self._data:
            source, target = self.handout / name, scratch / name
            if os.name == "posix" and (source.is_dir() or source.stat().st_size > LARGEST_COPY):
                target.symlink_to(Path(self._as_reached(self.handout), name))
                continue
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, target)
            if self._users:
                os.chown(target, self._users[slot], own_user.GROUP)
        try:
            yield
        finally:
            with suppress(FileNotFoundError):
                empty(scratch)
            if self._users:
                own_user.sweep(self._users[slot])

    def environment(self) -> dict[str, str]:
        return {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            **dict.fromkeys(THREAD_COUNTS, "1"),
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(self.folder)),
            "PYTHONPATH": os.pathsep.join(map(self._as_reached, self._libraries)),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "PYTHONBREAKPOINT": "0",
            # Each further arena would reserve 64 MB of the memory limit.
            "MALLOC_ARENA_MAX": "1",
            "MPLBACKEND": "agg",
            "MPLCONFIGDIR": str(font_cache(for_all_users=bool(self._users))),
            "SVM_COURSE_OFFLINE": "1",
        }
