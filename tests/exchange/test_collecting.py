"""The exchange's rules, in one process and as one user, with a quick lesson."""

import json
import os
import shutil
import sys
from datetime import date

import pytest
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default
from traitlets.config import Config

from autograder.course import Course
from autograder.nbgrader import collect
from autograder.nbgrader.exchange import name_in_exchange
from tests.course.helpers import command
from tests.grading import courses
from tests.grading.courses import RIGHT, results_of
from tests.grading.test_nbgrader import api_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")
LESSON = "91_sums[1]"
FETCHED = name_in_exchange(LESSON)


class Room:
    def __init__(self, root):
        self.root, self.course = root, Course(root.resolve() / "course")
        self.api = api_of(self.course, exchange=root / "exchange")

    def press(self, button):
        outcome = getattr(self.api, button)(LESSON)
        assert outcome["success"], outcome
        return outcome["log"]

    def student(self, login, step, time=None):
        """With nbgrader as it comes."""
        settings = Config()
        settings.Exchange.root = str(self.root / "exchange")
        settings.Exchange.cache = str(self.root / login / "cache")
        settings.Exchange.assignment_dir = str(self.root / login)
        folders = CourseDirectory(course_id="svm-course", assignment_id=FETCHED, student_id=login)
        app = step(coursedir=folders, authenticator=self.api.authenticator, config=settings)
        if time:
            app.set_timestamp = lambda: setattr(app, "timestamp", f"{time} 09:00:00.000000 UTC")
        app.start()

    def hand_in(self, login, time, answer=RIGHT):
        """Returns the folder that it makes in the exchange."""
        path = self.root / login / FETCHED / f"{LESSON}.ipynb"
        if not path.exists():
            self.student(login, default.ExchangeFetchAssignment)
        path.write_text(json.dumps(courses.edited(json.loads(path.read_bytes()), double=answer)))
        self.student(login, default.ExchangeSubmit, time)
        return next(self.root.glob(f"exchange/*/inbound/{login}+*+{time}*"))

    def run(self, *words):
        return command(self.course, *words)

    def enrol(self, text="id,name,login\nS1,Ada King,ada\nS2,Ben Okri,ben"):
        (self.root / "class.csv").write_text(text)
        self.run("roster", self.root / "class.csv")

    def scores(self):
        self.run("grade", "--no-sandbox")
        return {who: result.score for who, result in results_of(self.course, LESSON).items()}

    def pages(self, login):
        self.student(login, default.ExchangeFetchFeedback)
        return [page.read_text() for page in sorted((self.root / login).glob("*/feedback/*/*"))]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = tmp_path_factory.mktemp("released")
    for name in ("course", "exchange"):
        (root / name).mkdir()
    source = courses.make_course(root / "course").source_notebook(LESSON)
    source.parent.mkdir(parents=True)
    source.write_text(json.dumps(courses.edited(courses.own_lesson(), trial="factor = 2")))
    Room(root).press("release_assignment")
    return root


@pytest.fixture
def room(released, tmp_path):
    return Room(shutil.copytree(released, tmp_path / "room"))


@pytest.mark.parametrize("roster_first", [True, False])
def test_work_and_feedback_reach_the_rosters_student(room, roster_first):
    assert room.api.get_assignment(LESSON)["status"] == "released"
    room.hand_in("ada", "2021-03-01", answer="double = abs; del double")
    if roster_first:
        room.enrol()
    room.press("collect")
    room.enrol()
    ada = "S1" if roster_first else "ada"  # An id that holds work is kept.
    assert room.scores() == {ada: 0, "S2": None}
    room.hand_in("ada", "2021-03-02")
    room.hand_in("stray", "2021-03-02")
    assert "ID LOGIN`: stray" in room.press("collect")
    room.run("join", "S2", "stray")
    assert room.scores() == {ada: 3, "S2": 3}
    assert len(list(room.course.root.glob("attempts/*/*/*/*.ipynb"))) == 1
    for login in ("ada", "stray"):
        assert room.api.generate_feedback(LESSON, login)["success"]
        assert room.api.release_feedback(LESSON, login)["success"]
    assert ["Ada King" in page for page in room.pages("ada")] == [True]
    assert ["Ben Okri" in page for page in room.pages("stray")] == [True]
    room.press("unrelease")
    assert room.api.get_assignment(LESSON)["status"] == "draft"


def test_a_time_that_the_instructor_gave_and_an_extension_both_hold(room):
    room.enrol()
    room.run("due", LESSON, "2021-03-02 12:00", "--timezone", "UTC", "--penalty", "20")
    room.run("extend", LESSON, "ben", "--days", "2")
    room.hand_in("ada", "2021-03-03")
    for day, answer in (("01", "pass"), ("04", RIGHT), ("06", "1")):
        room.hand_in("ben", f"2021-03-{day}", answer)
    room.api.config.ExchangeCollect.before_duedate = True
    room.press("collect")
    assert room.scores() == {"S1": 2, "S2": 3}
    room.run("received", LESSON, "ada", "2021-03-01 10:00")
    room.press("collect")
    assert room.scores() == {"S1": 3, "S2": 3}


def test_work_that_was_changed_after_it_was_due_is_not_final_until_its_time_is_given(room):
    room.run("due", LESSON, "2021-03-02 12:00", "--timezone", "UTC", "--penalty", "20")
    room.hand_in("ada", "2021-03-01")  # Its files are written today.
    room.press("collect")
    room.scores()
    courses.mark(room.course, "ada", "written_why", 2)
    assert "possibly late" in room.run("totals")
    assert "last changed" in room.run("export")
    room.run("extend", LESSON, "ada", "--days", (date.today() - date(2021, 3, 1)).days + 1)
    assert results_of(room.course, LESSON)["ada"].is_final
    room.run("extend", LESSON, "ada", "--days", "0")
    room.run("received", LESSON, "ada", "2021-03-03 10:00")
    room.press("collect")
    result = results_of(room.course, LESSON)["ada"]
    assert (result.is_final, result.score) == (True, 4)


def test_only_a_students_own_files_are_collected_and_one_bad_folder_stops_nobody(room):
    folder = room.hand_in("ada", "2021-03-01")
    (folder / "linked.ipynb").symlink_to(room.course.source_notebook(LESSON))
    (folder / "linked").symlink_to(room.course.root)
    os.mkfifo(folder / "pipe")
    (folder / "collected.json").write_text("{}")
    (folder / "timestamp.txt").write_text("2001-01-01")
    shutil.copytree(room.hand_in("ben", "2021-03-01"), folder.with_name(f"cleo+{FETCHED}+soon"))
    folder.with_name(f"ada+{FETCHED}+2021-03-05 09:00:00.000000 UTC+cut").mkdir()
    log = room.press("collect")
    assert log.count("Not collected") == 2 and "linked.ipynb" in log and "last changed" in log
    collected = room.course.submitted / "ada" / LESSON
    assert {path.name for path in collected.iterdir()} == {
        *(f"{LESSON}.ipynb", "README.md", "glossary.md", "requirements.txt"),
        *("submission_secret.txt", "timestamp.txt", "last_changed.txt"),
    }
    assert (collected / "timestamp.txt").read_text().startswith("2021-03-01")
    assert {path.name for path in room.course.submitted.iterdir()} == {"ada", "ben"}


def test_work_sent_in_anothers_name_is_not_collected(room, monkeypatch):
    room.enrol()
    for name in ("ada", "S2"):
        room.hand_in(name, "2021-03-01")
    monkeypatch.setattr(collect, "_student_login", lambda user: "ben")
    assert "sent by ben, in the name of ada" in room.press("collect")
    assert [path.name for path in room.course.submitted.iterdir()] == ["S2"]


def test_a_refused_release_leaves_the_last_one(room):
    assert not room.course.root.stat().st_mode & 0o077
    broken = courses.edited(courses.own_lesson(), trial="", test_double="assert False")
    room.course.source_notebook(LESSON).write_text(json.dumps(broken))
    room.api.config.ExchangeReleaseAssignment.force = True
    assert not room.api.release_assignment(LESSON)["success"]
    assert (room.root / "exchange/svm-course/outbound" / FETCHED / f"{LESSON}.ipynb").is_file()
