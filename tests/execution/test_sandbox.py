"""The walls, tried against scratch files, loopback listeners and processes that the tests own."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack

import psutil
import pytest

from autograder.course import PACKAGE_ROOT
from autograder.errors import CourseError
from autograder.execution import own_user, probe, reach, stage
from autograder.execution.pool import open_runner
from tests.execution.small_lesson import SQUARE, job, run_one, small_lesson, values

NOBODY = 65534
pytestmark = pytest.mark.usefixtures("has_sandbox")


@pytest.fixture(scope="module", params=["Landlock", "own user"][: 1 + (os.geteuid() == 0)])
def run(request):
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(own_user, "is_needed", lambda: request.param == "own user")
            runner = stack.enter_context(open_runner(small_lesson(), 1, sandbox=True))
        yield lambda *cells: runner(job(*cells))


def needs(function):
    return pytest.mark.skipif(not hasattr(os, function), reason=f"this Python lacks os.{function}")


def refusal(run, code):
    """The error that the code meets in the sandbox."""
    outcome = run("import ctypes, fcntl, os, resource, signal, socket, subprocess", code)
    assert outcome.failure is None
    return " ".join(error.message for error in outcome.errors)


@pytest.mark.parametrize(
    "code",
    [
        "open(FILE).read()",
        "os.listdir(os.path.dirname(FILE))",
        "open(FILE, 'a')",
        "open(FILE + '.new', 'w')",
        "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(FILE, 0)",
        "os.remove(FILE)",
        "os.rename(FILE, 'mine')",
        "os.link(FILE, 'mine')",
        "os.symlink(FILE, 'mine')",
        "os.chmod(FILE, 0o777)",
        "os.chown(FILE, os.getuid(), os.getgid())",
        "os.utime(FILE, (0, 0))",
        "os.setxattr(FILE, 'user.note', b'x')",
    ],
)
def test_other_files_are_out_of_reach(run, tmp_path, code):
    file = tmp_path / "secret"
    file.write_text("kept")
    before = file.stat()
    assert "PermissionError" in refusal(run, f"FILE = {str(file)!r}\n{code}")
    assert (file.stat(), os.listdir(tmp_path)) == (before, ["secret"])


@pytest.mark.parametrize("path", ["course_lib/reference/__init__.py", "autograder/course.py"])
def test_the_installed_course_is_unreadable(run, path):
    assert "PermissionError" in refusal(run, f"open({str(PACKAGE_ROOT / path)!r})")


def test_only_the_handouts_part_of_the_course_can_be_imported(run):
    assert "ModuleNotFoundError" in refusal(run, "import course_lib.reference")
    assert refusal(run, "import autograder.lessons")
    assert "PermissionError" in refusal(run, "import course_lib\nopen(course_lib.__file__, 'a')")


def test_files_are_safe_with_the_first_version_of_landlock(tmp_path):
    file = tmp_path / "gradebook"
    file.write_text("kept")
    shared = small_lesson(setup=("import old_kernel",))
    shared.files["old_kernel.py"] = b"import py_landlock; py_landlock.get_abi_version = lambda: 1"
    outcome = run_one(
        f"import os, old_kernel; FILE = {str(file)!r}",
        "os.truncate(FILE, 0)",
        "os.open(FILE, os.O_TRUNC | os.O_ACCMODE)",
        "open(FILE, 'w')",
        "open('mine', 'w').close()",
        shared=shared,
    )
    assert [error.cell for error in outcome.errors] == [1, 2, 3]
    assert file.read_text() == "kept"


def test_a_course_inside_site_packages_is_cut_out(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    answers = [site / "autograder/material/solutions/a.py", site / "course_lib/reference/a.py"]
    for path in [*answers, site / "neighbour/__init__.py"]:
        path.parent.mkdir(parents=True)
        path.touch()
    monkeypatch.syspath_prepend(site)
    outcome = run_one("import neighbour", *(f"open({str(path)!r})" for path in answers))
    assert [(e.cell, e.message[:15]) for e in outcome.errors] == [
        (1, "PermissionError"),
        (2, "PermissionError"),
    ]


def test_carving_covers_everything_but_what_is_hidden(tmp_path):
    for name in ("a/b/hidden", "a/b/c", "a/d", "e"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "a/b/hidden")
    found = set(reach.carve(tmp_path, {tmp_path / "a/b/hidden"}))
    assert found == {tmp_path / name for name in ("a/b/c", "a/d", "e")}


def test_the_graders_environment_is_not_inherited(monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "made-up-token")
    outcome = run_one(
        "import os\ndouble = lambda x: str(os.environ)", f"open('/proc/{os.getpid()}/environ')"
    )
    assert "PYTHONHASHSEED" in values(outcome)["double"]
    assert "made-up-token" not in values(outcome)["double"]
    assert "PermissionError" in outcome.errors[0].message


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_no_listener_hears_anything(run, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else "")
        listener.setblocking(False)
        if kind == "SOCK_STREAM":
            listener.listen()
        code = (
            f"with socket.socket(socket.{family}, socket.{kind}) as s:\n"
            f"    s.connect({listener.getsockname()!r}); s.send(b'hello')"
        )
        assert "PermissionError" in refusal(run, code)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(5)


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(PID, signal.SIGKILL)",
        pytest.param("os.pidfd_open(PID)", marks=needs("pidfd_open")),
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
        "resource.prlimit(PID, resource.RLIMIT_CPU, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
        "open(f'/proc/{PID}/mem', 'rb')",
    ],
)
def test_other_processes_are_out_of_reach(run, code):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert "PermissionError" in refusal(run, f"PID = {bystander.pid}\n{code}")
        assert bystander.poll() is None


@pytest.mark.parametrize(
    "code",
    [
        "os.fork() or os._exit(0)",
        "subprocess.run(['true'])",
        "os.execv('/bin/true', ['true'])",
        "os.setsid()",
        pytest.param("os.memfd_create('unlimited')", marks=needs("memfd_create")),
        "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    ],
)
def test_it_cannot_start_processes_or_lift_its_limits(run, code):
    assert refusal(run, code).startswith(("PermissionError", "ValueError: not allowed"))


def test_it_holds_no_file_or_socket_but_its_two_pipes(run):
    count = (
        "import os, stat\ndef is_open(n):\n    try: return not stat.S_ISDIR(os.fstat(n).st_mode)\n"
        "    except OSError: pass"
    )
    outcome = run(count, "double = lambda x: sum(1 for n in range(3, 999) if is_open(n))")
    assert values(outcome)["double"] == 2


def test_nothing_passes_from_one_submission_to_the_next(run):
    assert not run("import numpy; numpy.note = 1; open('note', 'w').close()").errors
    look = "import os, numpy\ndouble = lambda x: [os.listdir(), hasattr(numpy, 'note')]"
    assert values(run(look))["double"] == [[], False]


def test_what_student_code_writes_to_the_pipes_never_breaks_the_grader(run):
    for reply in ("b'[]'", "b'{'", "b'\\xff'", "b'[' * 10**5", """b'{"$array": "array O 1 "}'"""):
        noise = (
            "import os\ndef double(x):\n    for n in range(3, 64):\n"
            f"        try: os.write(n, {reply} + b'\\n')\n        except OSError: pass"
        )
        outcome = run(noise, SQUARE)
        assert "cannot be read" in outcome.observations["double"]["stopped"]
        assert values(outcome)["square"] == 9


@pytest.mark.parametrize("victim", ["grader", pytest.param("keeper", marks=pytest.mark.thorough)])
def test_student_code_does_not_outlive_a_killed_run(tmp_path, victim):
    script = (
        "from tests.execution.small_lesson import *\n"
        'run_one(\'open("running", "w")\\nimport threading\\nthreading.Event().wait()\')'
    )
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=PACKAGE_ROOT,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.DEVNULL,
    ) as grader:
        while not list(tmp_path.glob("*/*/running")):
            assert grader.poll() is None
            time.sleep(0.02)
        family = psutil.Process(grader.pid).children(recursive=True)
        (student,) = (process for process in family if not process.children())
        (grader if victim == "grader" else student.parent()).kill()
    deadline = time.monotonic() + 30
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert not list(tmp_path.iterdir())


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_probe_passes_here():
    probe.probe_sandbox()


def test_the_probe_notices_a_sandbox_that_does_not_hold(monkeypatch):
    unconfined = stage.Stage.__init__
    monkeypatch.setattr(
        stage.Stage,
        "__init__",
        lambda self, shared, slots, sandbox, stack: unconfined(self, shared, slots, False, stack),
    )
    with pytest.raises(CourseError, match=r"(?s)read other files.*open a socket.*--no-sandbox"):
        probe.probe_sandbox.__wrapped__()


def test_the_probe_names_the_ways_forward_on_other_systems(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CourseError, match=r"(?s)needs Linux.*--scheduler.*--no-sandbox"):
        probe.probe_sandbox.__wrapped__()


def test_no_student_code_runs_if_the_sandbox_cannot_be_made(tmp_path):
    shared = small_lesson()
    shared.files["pyseccomp.py"] = b"raise RuntimeError('Unable to find libseccomp')"
    with pytest.raises(CourseError, match="libseccomp"):
        run_one(f"open({str(tmp_path / 'ran')!r}, 'w')", shared=shared)
    assert not list(tmp_path.iterdir())


@pytest.mark.thorough
def test_the_walls_also_hold_for_an_ordinary_user():
    """Root runs this file again as nobody, with an interpreter that nobody can reach."""
    if os.geteuid() != 0:
        pytest.skip("the other tests have already run as an ordinary user")
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, NOBODY, NOBODY)
        paths = [PACKAGE_ROOT, *(p for p in reach.import_paths() if p.name in reach.SITE_FOLDERS)]
        as_nobody = {
            "user": NOBODY,
            "group": NOBODY,
            "extra_groups": [],
            "cwd": home,
            "env": {
                "HOME": home,
                "PATH": os.defpath,
                "PYTHONPATH": os.pathsep.join(map(str, paths)),
            },
            "capture_output": True,
            "text": True,
        }
        name = f"python3.{sys.version_info.minor}"
        for python in filter(None, [sys.executable, shutil.which(name, path=os.defpath)]):
            try:
                trial = subprocess.run([python, "-c", "import numpy, tests.execution"], **as_nobody)
            except PermissionError:
                continue
            if trial.returncode == 0:
                command = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__]
                as_nobody["env"]["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
                result = subprocess.run(command, **as_nobody)
                assert result.returncode == 0, result.stdout + result.stderr
                assert result.stdout.count("SKIPPED") == result.stdout.count("this Python lacks")
                return
    pytest.skip("an ordinary user cannot reach this installation")
