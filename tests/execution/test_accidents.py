"""What goes wrong in one place costs nothing elsewhere."""

import math
from dataclasses import replace

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.execution import Limits, launch, run_jobs
from autograder.execution.supervise import cell_result
from autograder.notebooks.program import Cell
from autograder.notebooks.statements import statements
from tests.execution.small_lesson import DOUBLE, QUICK, SQUARE, job, run_one, small_lesson, values

BOTH_RIGHT = {"double": 6, "square": 9}
DISASTERS = {
    "error": "1 / 0",
    "exit": "exit()",
    "hard exit": "import os; os._exit(0)",
    "abort": "import os; os.abort()",
    "segfault": "import ctypes; ctypes.string_at(0)",
    "killed": "import os; os.kill(os.getpid(), 9)",
    "first thread ends": (
        "import ctypes, threading; threading.Thread(target=threading.Event().wait).start(); "
        "ctypes.CDLL(None).pthread_exit(0)"
    ),
    "interrupt": "raise KeyboardInterrupt",
    "loop": "while True: pass",
    "loop of pauses": "import time\nwhile True: time.sleep(1)",
    "loop in C": "sum(range(10**14))",
    "stubborn loop": "while True:\n    try:\n        while True: x = 1\n    except: pass",
    "output flood": "while True: print('x' * 10**6)",
    "raw output flood": "import os\nwhile True: os.write(2, b'x' * 10**6)",
    "one huge array": "import numpy; numpy.ones(10**11)",
    "memory kept": "import numpy\nglobal kept; kept = []\nwhile True: kept += [numpy.empty(10**6)]",
    "one huge file": "with open('big', 'w') as file:\n    while True: file.write('x' * 10**6)",
    "many files": "for n in range(10**9): open(str(n), 'w').close()",
    "deep folders": "import os\nwhile True: os.mkdir('a', 0o300); os.chdir('a')",
    "threads": (
        "import threading\n"
        "while True: threading.Thread(target=threading.Event().wait, daemon=True).start()"
    ),
    "recursion": "import sys; sys.setrecursionlimit(10**8)\nf = lambda: f() + 1\nf()",
    "closed pipes": "import os; os.closerange(0, 100); 1 / 0",
}


def quickly(*names):
    """These by default, and all when thorough."""
    return [pytest.param(n, marks=[pytest.mark.thorough] * (n not in names)) for n in DISASTERS]


def as_double(body):
    return "def double(x):\n" + "\n".join(f"    {line}" for line in body.split("\n"))


@pytest.mark.parametrize(
    "disaster", quickly("exit", "abort", "stubborn loop", "one huge array", "threads")
)
def test_a_disaster_in_an_answer_costs_only_that_exercise(run, disaster):
    outcome = run(as_double(DISASTERS[disaster]), SQUARE)
    assert values(outcome) == {"double": None, "square": 9}


@pytest.mark.parametrize(
    "disaster", quickly("error", "hard exit", "loop", "memory kept", "many files")
)
def test_a_disaster_between_answers_costs_nothing(run, disaster):
    outcome = run(f"{DOUBLE}\n{DISASTERS[disaster]}\n{SQUARE}")
    assert values(outcome) == BOTH_RIGHT
    assert outcome.errors


def test_a_crash_is_named(run):
    outcome = run(as_double(DISASTERS["segfault"]), f"x = 1\n{DISASTERS['loop']}")
    assert "crashed Python (Segmentation fault)" in outcome.observations["double"]["stopped"]
    (error,) = outcome.errors
    assert (error.cell, error.statement.line) == (1, 2)
    assert "0.3 s of CPU time" in error.message


@pytest.mark.thorough
def test_a_huge_result_costs_only_its_exercise(has_sandbox):
    shared = small_lesson()
    shared.tasks["double"]["seconds"] = 10
    flood = as_double("import numpy; return [numpy.ones(10**6)] * 5")
    outcome = run_one(flood, SQUARE, shared=shared)
    assert "too large" in outcome.observations["double"]["stopped"]
    assert values(outcome)["square"] == 9


@pytest.mark.parametrize(
    "cell",
    [
        f"%%time\n{DOUBLE}",
        f"\n%%capture out\n%%time\n{DOUBLE}",
        f"!pip install numpy\n%matplotlib inline\n%load_ext autoreload\n{DOUBLE}\nlen?",
        "%time two = 2\ndef double(x):\n    %time y = two * x\n    z = %time y\n    return z",
        f"from google.colab import drive, files\ndrive.mount('/content')\n{DOUBLE}",
        "def double(x):\n    display(x); input('go on?'); breakpoint()\n    !ls\n    return 2 * x",
        "def double(x):\n    import time; time.sleep(1000)\n    return 2 * x",
        ">>> def double(x):\n...     return 2 * x",
        "!pip install \\\n  numpy\nfiles = !ls\ndef double(x):\n    return (2 * x\n        % 100)",
        "  def double(x):\n      return 2 * x",
        DOUBLE.replace("\n", "\r\n"),
        "from __future__ import annotations\ndef double(x: Unknown):\n    return 2 * x",
        f"if __name__ == '__main__':\n    two = 2\n{DOUBLE.replace('2', 'two')}",
        "import dataclasses\n@dataclasses.dataclass\nclass Two:\n    n: 'int' = 2\n"
        "double = lambda x: Two().n * x",
        "from concurrent.futures import ThreadPoolExecutor\n"
        "double = lambda x: ThreadPoolExecutor().submit(lambda: 2 * x).result()",
    ],
)
def test_notebook_habits_are_no_errors(run, cell):
    outcome = run(cell, SQUARE)
    assert (values(outcome), outcome.errors) == (BOTH_RIGHT, ())


def test_a_slow_import_inside_an_answer_is_not_charged_to_it(run):
    answer = as_double("from scipy import stats\nreturn 2 * x")
    assert values(run(answer, SQUARE)) == BOTH_RIGHT


def test_a_helper_module_can_be_written_and_imported(run):
    assert values(run(f"%%writefile mine.py\n{DOUBLE}", "from mine import *", SQUARE)) == BOTH_RIGHT


@pytest.mark.thorough
def test_the_usual_libraries_work_in_the_sandbox(has_sandbox):
    outcome = run_one(
        "import scipy.optimize, sklearn.svm, sklearn.datasets, joblib, threadpoolctl",
        "digits = sklearn.datasets.load_digits(n_class=2)",
        "sklearn.svm.SVC().fit(digits.data, digits.target)",
        "scipy.optimize.minimize(lambda x: x @ x, [1.0])",
        "joblib.cpu_count(), threadpoolctl.threadpool_info()",
        "import tqdm; sum(tqdm.trange(3))",
        shared=small_lesson(limits=Limits()),
    )
    assert outcome.errors == ()


@pytest.mark.parametrize("broken", ["def square(x)\n    return 1", "def square(x):\n    return (x"])
def test_a_syntax_error_spoils_only_its_definition(run, broken):
    helper = "@(lambda f: f)\ndef two():\n    '''\nTwo.\n'''\n    return [\n2\n][0]"
    outcome = run(f"{helper}\n{broken}\ndef double(x):\n    return two() * x")
    assert values(outcome) == {"double": 6, "square": None}
    (error,) = outcome.errors
    assert error.statement.binds == {"square"}
    assert error.message.startswith("SyntaxError: ")
    assert error.statement.line in (9, 10)


def test_a_students_own_checks_are_not_run(run):
    outcome = run("from course_lib.checking import check", DOUBLE, "check('no such exercise')")
    assert outcome.errors == ()


def test_a_test_cell_can_look_at_a_students_figure(has_sandbox):
    outcome = run_one(
        "import matplotlib.pyplot as plt",
        "plt.xlabel('margin'); plt.savefig('figure.png'); plt.show()",
        Cell("assert plt.gca().get_xlabel() == 'margin'", "test", 1),
        shared=small_lesson(limits=Limits()),
    )
    assert (outcome.errors, outcome.tests["test"].score) == ((), 1)


def test_a_machine_with_too_little_memory_stops_the_run(has_sandbox):
    with pytest.raises(CourseError, match="Memory"):
        run_one(DOUBLE, shared=small_lesson(limits=replace(QUICK, memory_bytes=1 << 20)))


def test_waiting_for_ever_needs_review_and_is_no_zero(has_sandbox):
    shared = small_lesson(limits=replace(QUICK, wall_seconds=0.5))
    stuck = as_double("import threading; threading.Event().wait()")
    assert "stuck" in run_one(stuck, SQUARE, shared=shared).failure


def test_a_set_up_that_cannot_be_imported_stops_no_run():
    setup = "import no_such_package"
    outcome = run_one(setup, DOUBLE, SQUARE, shared=small_lesson(setup=(setup,)), sandbox=False)
    assert (values(outcome), outcome.errors[0].missing) == (BOTH_RIGHT, "no_such_package")


def test_the_same_submission_gives_the_same_results(run):
    draws = (
        "import random, numpy as np\n"
        "def draw():\n"
        "    return [hash('a'), random.random(), random.Random().random(), np.random.rand(),\n"
        "            np.random.default_rng().random(), np.random.RandomState().rand()]\n"
        "first = draw()\n"
        "double = lambda x: [first, draw()]"
    )
    first, second = values(run(draws))["double"]
    assert len(set(first)) > 3
    assert values(run_one(draws))["double"] == [first, second]


@pytest.mark.thorough
def test_without_fork_the_outcomes_are_the_same(run, monkeypatch):
    cells = ("import os; os._exit(1)", "print('noise')", as_double("sum(range(10**14))"), SQUARE)
    forked = run(*cells)
    monkeypatch.setattr(launch, "CAN_FORK", False)
    assert run_one(*cells, sandbox=False) == forked


@pytest.mark.parametrize("can_fork", {False, launch.CAN_FORK})
def test_a_run_that_is_abandoned_ends_its_processes(monkeypatch, can_fork):
    monkeypatch.setattr(launch, "CAN_FORK", can_fork)
    before = set(psutil.Process().children(recursive=True))
    shared = small_lesson(limits=replace(QUICK, wall_seconds=1e9))
    stuck = [job("import threading; threading.Event().wait()", id=str(n)) for n in range(5)]
    outcomes = run_jobs(shared, [job(DOUBLE), *stuck], sandbox=False, workers=2)
    assert next(outcomes).job_id == "student"
    outcomes.close()
    assert set(psutil.Process().children(recursive=True)) <= before


def test_jobs_are_read_lazily_and_each_has_its_own_outcome():
    read = []

    def jobs():
        for n in range(30):
            read.append(n)
            yield job(f"double = lambda x: {n}", id=str(n))

    outcomes = run_jobs(small_lesson(), jobs(), sandbox=False, workers=2)
    first = next(outcomes)
    assert len(read) <= 8
    found = {outcome.job_id: values(outcome)["double"] for outcome in [first, *outcomes]}
    assert found == {str(n): n for n in range(30)}


@pytest.mark.parametrize(
    ("source", "score"),
    [
        ("assert double(2) == 4", 2),
        ("print('noise'); import warnings; warnings.warn('noise')\nassert double(1)", 2),
        ("np.testing.assert_allclose(double(1), 2)", 2),
        ("np.isclose(double(1), 2)", 2),
        ("np.float64(1.5)", 1.5),
        ("assert double(2) == 5", 0),
        ("False", 0),
        ("np.float64(0.0)", 0),
        ("np.nan", 0),
        ("-1", 0),
        ("3", 0),
        ("'2'", 0),
        ("print(double(1))", 0),
        ("", 0),
        ("exit()\nassert True", 0),
        ("import os; os._exit(0)\nassert True", 0),
        ("assert True\nassert (", 0),
    ],
)
def test_a_test_cell_needs_an_explicit_pass(run, source, score):
    outcome = run("import numpy as np", DOUBLE, Cell(source, "test", 2), Cell("True", "next", 1))
    assert (outcome.tests["test"].score, outcome.tests["next"].score) == (score, 1)


def test_a_failed_test_cell_does_not_quote_itself(run):
    result = run(Cell("assert 1 == 2, 'expected 42'", "test", 1)).tests["test"]
    assert result.message == "The test raised AssertionError."


def test_only_a_test_cell_itself_can_see_its_text(run):
    look = (
        "import gc, linecache\n"
        "def double(x):\n"
        "    kept = [o for o in gc.get_objects() if type(o) in (list, tuple, dict)]\n"
        "    texts = [t for o in kept for t in o if type(t) is str]\n"
        "    return any('drowssap' in text[::-1] for text in texts)\n"
    )
    outcome = run(Cell("double('password')", "test", 1), look, "assert not double(0)")
    assert (values(outcome)["double"], outcome.errors) == (False, ())
    assert outcome.tests["test"].score == 1


@given(st.floats() | st.booleans() | st.none())
def test_a_test_cells_score_is_always_in_range(value):
    score = cell_result({"value": value}, 2.0).score
    assert math.isfinite(score) and 0 <= score <= 2


@given(st.text("adef x=():[]\n\t#%!?\\@.,1\0", max_size=30))
def test_any_text_above_a_definition_leaves_it_whole(text):
    last = statements(f"x = 1\n{text}\npass\npass\n{DOUBLE}")[-1]
    assert (last.binds, last.error) == ({"double"}, "")
