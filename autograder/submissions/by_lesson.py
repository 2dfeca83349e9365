"""Decides which lesson each notebook in a download is handed in for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from autograder.errors import CourseError
from autograder.submissions.filing import LessonAttempt
from autograder.submissions.records import now
from autograder.submissions.unpacking import Found, Unpacked

UNRECOGNISED = "Damaged, or like no lesson. Placed all the same, so that grading flags it."


@dataclass
class Collection:
    lms: str
    outcomes: dict[tuple[str, str], str] = field(default_factory=dict)  # By student and lesson.
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # Each path, and why.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # And on whom.


class LessonSorter:
    """A download is for the lessons that most of the class sent, unless one is chosen."""

    def __init__(
        self,
        collection: Collection,
        lessons: list[str],
        work: dict[str, list[Unpacked]],
        chosen: str | None,
    ) -> None:
        self.collection, self.lessons, self.chosen = collection, lessons, chosen
        self.collected = now()
        votes = Counter(lesson for attempts in work.values() for lesson in self._sent(attempts))
        most = max(votes.values(), default=0)
        self.assigned = [chosen] if chosen else sorted(n for n in votes if 2 * votes[n] >= most)
        if chosen and votes and not any({chosen, None} & self._all(a) for a in work.values()):
            raise CourseError(f"No notebook here is {chosen}. They are {', '.join(sorted(votes))}.")
        if not self.assigned:
            raise CourseError(
                "No notebook here is a lesson of this course. "
                "If it is the right download, say which lesson it is for with --lesson."
            )

    def _all(self, attempts: list[Unpacked]) -> set[str | None]:
        return {found.lesson for attempt in attempts for found in attempt.notebooks}

    def _sent(self, attempts: list[Unpacked]) -> set[str]:
        """A student who zips their whole folder also sends lessons that they have not begun."""
        notebooks = [found for attempt in attempts for found in attempt.notebooks]
        begun = {found.lesson for found in notebooks if found.lesson and not found.untouched}
        recognised = begun or {found.lesson for found in notebooks if found.lesson}
        return recognised or {name for found in notebooks if (name := self._named_in(found))}

    def _named_in(self, found: Found) -> str | None:
        return next((name for name in self.lessons if name in found.origin.lower()), None)

    def by_lesson(self, attempts: list[Unpacked]) -> dict[str, list[LessonAttempt]]:
        sent = self._sent(attempts)
        everything = self._all(attempts)
        if self.collection.lms == "folder" and not self.chosen:
            wanted = sent
        else:
            wanted = {n for n in self.assigned if n in sent or n in everything} or (
                set() if self.chosen else sent
            )
        fallback = max(wanted or self.assigned)
        submissions = defaultdict(list)
        for attempt in attempts:
            self.collection.unplaced += attempt.others
            groups = self._group(attempt, wanted, fallback)
            for lesson, notebooks in groups.items():
                submissions[lesson].append(self._submission(attempt, lesson, notebooks))
        # A folder with no trace of a notebook is not a student's, but an LMS's entry always is.
        last = attempts[-1]
        tried = any(".ipynb" in p or ".zip" in p for attempt in attempts for p, _ in attempt.others)
        if not submissions and (self.collection.lms != "folder" or tried):
            submissions[fallback].append(self._submission(last, fallback, []))
        elif submissions.keys().isdisjoint(self.assigned) and self.collection.lms != "folder":
            # The wrong lesson's notebook is an accident to look at, and not a missing submission.
            empty = self._submission(last, self.assigned[-1], [])
            empty.record.notes[-1] += f" One of {fallback} came in its place."
            submissions[self.assigned[-1]].append(empty)
        return submissions

    def _group(self, attempt: Unpacked, wanted: set[str], fallback: str) -> dict[str, list[Found]]:
        groups = defaultdict(list)
        has_a_lesson = any(found.lesson in wanted for found in attempt.notebooks)
        for found in attempt.notebooks:
            if found.lesson in wanted:
                groups[found.lesson].append(found)
            elif found.lesson:
                why = f"is lesson {found.lesson}, which this download is not for"
                if not (found.untouched and has_a_lesson):
                    self.collection.unplaced.append((found.origin, why))
            elif found.readable and has_a_lesson:
                self.collection.unplaced.append((found.origin, "is not a lesson of this course"))
            else:
                named = self._named_in(found)
                trusted = named in self.assigned or self.collection.lms == "folder"
                groups[named if named and trusted else fallback].append(found)
                self.collection.remarks[UNRECOGNISED].append(found.origin)
        return groups

    def _submission(self, attempt: Unpacked, lesson: str, notebooks: list[Found]) -> LessonAttempt:
        on_purpose = lesson in self.assigned or self.collection.lms == "folder"
        record = replace(
            attempt.record,
            collected=self.collected,
            download_lesson=self.assigned[-1] if on_purpose else "",
            notes=list(attempt.record.notes),
        )
        if not on_purpose:
            record.notes.append(f"This was handed in where {self.assigned[-1]} was expected.")
        if not notebooks:
            reasons = [
                f"`{path.rpartition('/')[2].removeprefix(record.upload_prefix)}` {why}."
                for path, why in attempt.others[:5]
            ]
            record.notes.append(" ".join([f"No notebook of {lesson} was handed in.", *reasons]))
        return LessonAttempt(record, notebooks)
