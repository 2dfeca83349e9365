"""`nbgrader collect`, filing work under the roster's ids and keeping what it replaces."""

import os
import tempfile
from collections import defaultdict
from datetime import UTC, timedelta
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect

from autograder.errors import CourseError
from autograder.gradebook.deadlines import read_deadlines
from autograder.lessons.holdings import write_files
from autograder.nbgrader.exchange import close_course, name_in_exchange
from autograder.nbgrader.inbound import HandIn
from autograder.nbgrader.plugins import chosen_lessons, chosen_students, course_of
from autograder.submissions.enrolment import read_roster
from autograder.submissions.filing import attempts_folder, free_slot
from autograder.submissions.records import CHANGED_FILE, SECRET_FILE, read_arrival, write_timestamp
from autograder.times import shown

TIME_TO_COPY = timedelta(minutes=10)


class Collect(ExchangeCollect):
    def init_src(self) -> None:
        self.inbound = Path(self.root, self.coursedir.course_id, "inbound")
        if not os.access(self.inbound, os.R_OK | os.X_OK):
            self.fail(f"Cannot read {self.inbound}. Whoever releases a lesson can collect it.")

    def copy_files(self) -> None:
        try:
            self.course = course_of(self.coursedir)
            close_course(self.course, self)
            self.roster, self.deadlines = read_roster(self.course), read_deadlines(self.course)
            for lesson in chosen_lessons(self.course, self.coursedir):
                self._collect(lesson)
        except CourseError as error:
            self.fail(str(error))

    def _collect(self, lesson: str) -> None:
        found = self._hand_ins(lesson)
        if not found:
            self.log.warning("Nobody has handed in %s.", lesson)
            return
        for student in sorted(chosen_students(found, self.coursedir, self.roster) or found):
            hand_ins = found[student]
            due = self.deadlines[lesson].due_for(student)
            in_time = [one for one in hand_ins if self.before_duedate and due and one.sent <= due]
            latest = max(in_time or hand_ins, key=lambda one: one.sent)
            try:
                self._file(latest, student, lesson)
            except (CourseError, OSError) as error:
                self.log.warning("Not collected: %s. %s", latest.folder, error)
        listed = {student.id for student in self.roster.students.values() if student.keys}
        if listed and (strangers := sorted(found.keys() - listed)):
            self.log.warning(
                "The roster has nobody with these logins, so each counts as one more student. "
                "If it is somebody in the class, run `svm-course join ID LOGIN`: %s",
                ", ".join(strangers),
            )

    def _hand_ins(self, lesson: str) -> dict[str, list[HandIn]]:
        name, found = name_in_exchange(lesson), defaultdict(list)
        student_of = self.roster.login_finder()
        for folder in sorted(self.inbound.iterdir()):
            if f"+{name}+" not in folder.name:
                continue
            try:
                hand_in = HandIn.at(folder, name)
                student, sender = student_of(hand_in.login), _student_login(hand_in.owner)
                if self.check_owner and sender and student_of(sender) != student:
                    raise CourseError(
                        f"It was sent by {sender}, in the name of {hand_in.login}. If they are one "
                        f"person, run `svm-course join {student} {sender}`."
                    )
                found[student].append(hand_in)
            except (CourseError, OSError, ValueError, OverflowError) as error:
                self.log.warning("Not collected: %r. %s", str(folder), error)
        return found

    def _file(self, hand_in: HandIn, student: str, lesson: str) -> None:
        homes = [self.course.submitted / name / lesson for name in self.roster.ids_of(student)]
        folder = next((home for home in homes if home.is_dir()), homes[0])
        contents, before = hand_in.read(), read_arrival(folder).sent
        before = before and before.replace(tzinfo=UTC)
        if is_there := folder.exists():
            # The secret still tells it when the instructor has changed its time or mended it.
            secret = folder / SECRET_FILE
            is_same = secret.is_file() and secret.read_bytes() == contents.files.get(SECRET_FILE)
            is_older = before is not None and hand_in.sent < before and not self.before_duedate
            if is_same or is_older or before == hand_in.sent:
                self.log.info("%s has no newer work on %s.", student, lesson)
                return
            if not (self.update or self.before_duedate):
                self.log.warning("%s has handed in %s again. Add --update.", student, lesson)
                return
        was_changed = contents.changed > hand_in.sent + TIME_TO_COPY
        with tempfile.TemporaryDirectory(dir=self.course.private) as scratch:
            (draft := Path(scratch, lesson)).mkdir()
            write_files(contents.files, draft)
            write_timestamp(draft, hand_in.sent)
            if was_changed:
                write_timestamp(draft, contents.changed, CHANGED_FILE)
            if is_there:
                earlier = attempts_folder(self.course) / student / lesson
                earlier.mkdir(parents=True, exist_ok=True)
                name = f"{before:%Y%m%d-%H%M%S}" if before else "undated"
                folder.rename(free_slot(earlier, name))
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)
        self.log.info("%s %s of %s.", "Updated" if is_there else "Collected", lesson, student)
        if contents.left_out:
            self.log.warning(
                "Left out, as they are not %s's own files: %s", student, contents.left_out
            )
        if was_changed:
            self.log.warning(
                "%s's work is dated %s, but its files were last changed %s. "
                "If that would cost points, say which time counts with `svm-course received`.",
                *(student, shown(hand_in.sent, UTC), shown(contents.changed, UTC)),
            )


def _student_login(user: int) -> str:
    """Empty where a file's owner says nothing, as in containers that all run as one user."""
    import pwd

    try:
        return "" if user in (0, os.getuid()) else pwd.getpwuid(user).pw_name
    except KeyError:
        return ""
