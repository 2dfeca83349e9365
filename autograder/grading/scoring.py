"""From rebuilt notebooks to scores, through as many runs as each needs. It needs no gradebook."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution import Job, JobQueue, Limits, Outcome, SharedInputs, run_jobs
from autograder.grading.doubts import Doubt
from autograder.grading.exercise_result import ExerciseResult
from autograder.grading.findings import Findings, findings_of
from autograder.lessons.folder import LessonFolder
from autograder.lessons.holdings import sandbox_files
from autograder.lessons.record import record
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.program import Program
from autograder.notebooks.rebuild import Rebuilt
from autograder.notebooks.releases import Edition, releases_of
from autograder.notebooks.settings import read_settings
from course_lib.checking import carry
from course_lib.checking.judge import judge
from course_lib.checking.key import Key


@dataclass(frozen=True)
class Scores:
    """With a reason for `review`, only the exercises that are here and not `held` are scored."""

    exercises: dict[str, ExerciseResult] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # Like `review`, these are fit for the student.
    review: tuple[str, ...] = ()
    instructor_notes: tuple[str, ...] = ()
    held: dict[str, Doubt] = field(default_factory=dict)  # By exercise.
    not_counted: tuple[str, ...] = ()  # The grade ids that the student's release lacked.
    may_pass_later: bool = False  # The fault may be the machine's, so it is worth another run.


class RunFailed(Exception):
    """A job gave nothing to judge."""


@dataclass(frozen=True)
class Scorer:
    lesson: Lesson
    keys: dict[str, Key]
    shared: SharedInputs
    releases: list[Edition]
    is_preview: bool  # Only what a student can see is run, and nothing is at stake.
    _second_tasks: dict[str, dict[str, Any]] = field(default_factory=dict)  # Slow to make.

    @classmethod
    def prepare(
        cls, course: Course, lesson: str, secret: str | None, cell_seconds: float | None = None
    ) -> "Scorer":
        """Without a secret, no hidden case or hidden test comes near the student's code."""
        source = Lesson.load(course, lesson)
        folder = LessonFolder(course, lesson)
        checks, declared = source.having(Role.CHECK), {e.name for e in folder.exercises}
        if unknown := [cell.name for cell in checks if cell.name not in declared]:
            raise CourseError(f"{lesson} checks `{unknown[0]}`, which is not one of its exercises.")
        keys = _keys(folder, {cell.name: cell.points for cell in checks}, secret)
        untried = tuple(cell.name for cell in checks if cell.name not in keys)
        seconds = cell_seconds or read_settings(course).cell_seconds or Limits.statement_seconds
        shared = SharedInputs(
            lesson,
            files=sandbox_files(course, lesson),
            setup=tuple(cell.source for cell in source.having(Role.GIVEN)),
            tasks={name: key.task() for name, key in keys.items()},
            functions=(*(name for name, key in keys.items() if key.cases[0].inputs), *untried),
            limits=Limits(statement_seconds=seconds),
            private=(str(course.root),),
        )
        return cls(source, keys, shared, releases_of(course, source), is_preview=secret is None)

    def score_all(
        self,
        notebooks: Iterable[tuple[str, Rebuilt]],
        *,
        sandbox: bool,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[tuple[str, Scores]]:
        """In order of completion. `notebooks`, each under a name of its own, are read lazily."""
        scorings: dict[str, Generator[Job, Outcome, Scores]] = {}

        def first_jobs() -> Iterator[Job]:
            for name, rebuilt in notebooks:
                scorings[name] = self._scoring(name, rebuilt)
                yield next(scorings[name])

        jobs = JobQueue(first_jobs())
        for outcome in run_jobs(
            self.shared, jobs, sandbox=sandbox, workers=workers, scheduler=scheduler
        ):
            try:
                jobs.add(scorings[outcome.job_id].send(outcome))
                continue
            except StopIteration as end:
                scores = end.value
            except Exception as error:  # One submission never stops the rest.
                scores = Scores(review=(surprise(error),))
            del scorings[outcome.job_id]
            yield outcome.job_id, scores

    def _scoring(self, name: str, rebuilt: Rebuilt) -> Generator[Job, Outcome, Scores]:
        """Yields each job that it needs, and is sent its outcome."""
        found = Findings()
        try:
            for program in rebuilt.programs:
                found.update(first := (yield from self._run(name, rebuilt, program, True)))
                # The card saw no repair, so a repair must not cost points.
                if first.was_repaired and first.has_losses:
                    found.improve((yield from self._run(name, rebuilt, program, False)))
        except RunFailed as error:
            review = (*rebuilt.review, str(error))
            return Scores(notes=rebuilt.notes, review=review, may_pass_later=True)
        if rebuilt.review:
            return Scores(notes=rebuilt.notes, review=rebuilt.review)
        not_counted = self._settle_absences(rebuilt, found)
        doubts = found.doubts.values()
        return Scores(
            found.results,
            notes=_distinct(*rebuilt.notes, *found.notes),
            review=_distinct(*(doubt.reason for doubt in doubts)),
            instructor_notes=_distinct(
                *(doubt.advice for doubt in doubts), *rebuilt.instructor_notes, *found.remarks
            ),
            held=found.doubts,
            not_counted=not_counted,
            may_pass_later=any(doubt.cause == "set-up" for doubt in doubts),
        )

    def _run(
        self, name: str, rebuilt: Rebuilt, program: Program, repairs: bool
    ) -> Generator[Job, Outcome, Findings]:
        released = {cell.grade_id: cell.released for cell in self.lesson.having(Role.TEST)}
        cells = tuple(
            replace(cell, source=released[cell.test_id])
            if cell.test_id and self.is_preview
            else cell
            for cell in program.cells
        )
        outcome = yield from _outcome_of(Job(name, cells, repairs=repairs))
        reports = {
            exercise: judge(key, outcome.observations.get(exercise))
            for exercise, key in self.keys.items()
        }
        second = {}
        due = carry.due_again(self.keys, reports)
        if tasks := {
            n: self._second_task(n) for n in due if self.is_preview or self.keys[n].points
        }:
            # In a process of its own, so that the helpers' records cannot earn the helpers' points.
            code = tuple(cell for cell in cells if not cell.test_id)
            second = (yield from _outcome_of(Job(name, code, tasks, repairs))).observations
        reports = carry.settle(self.keys, reports, second)
        saved = {} if self.is_preview else rebuilt.saved_shares
        return findings_of(
            self.lesson, self.keys, program, outcome, reports, saved, self.is_preview
        )

    def _second_task(self, name: str) -> dict[str, Any]:
        if name not in self._second_tasks:
            self._second_tasks[name] = carry.second_task(self.keys[name])
        return self._second_tasks[name]

    def _settle_absences(self, rebuilt: Rebuilt, found: Findings) -> tuple[str, ...]:
        """What has left no trace was deleted, or was never given. Returns the latter."""
        not_counted = []
        for cell in (self.lesson.cells[place] for place in sorted(rebuilt.absent)):
            if not cell.points:
                continue
            had = rebuilt.edition.was_given(cell.grade_id, self.releases)
            if had is False:
                not_counted.append(cell.grade_id)
                found.notes.append(f"`{cell.name}` came after this release, and is not counted.")
                found.doubts.pop(cell.name, None)
                if cell.name in found.results:
                    feedback = f"{cell.name}: not in your release, so not counted."
                    found.results[cell.name] = ExerciseResult(
                        cell.name, 0.0, 0.0, feedback, attempted=False, counted=False
                    )
            elif had or self.is_preview or not cell.is_autograded:
                how = "were deleted" if had else "were deleted, or this is an older release"
                found.notes.append(f"There is no answer `{cell.name}`: its cells {how}.")
            else:
                found.doubts[cell.name] = Doubt(
                    "release",
                    f"`{cell.name}` is absent: it was deleted, or this release lacked it.",
                    "Find out which release the student had, and enter the score.",
                )
        return tuple(not_counted)


def surprise(error: Exception) -> str:
    return f"The grader could not make sense of this submission ({type(error).__name__})."


def _keys(folder: LessonFolder, points: dict[str, float], secret: str | None) -> dict[str, Key]:
    """Grading leaves the challenges, which are slow, to the card, unless points depend on them."""
    keys: dict[str, Key] = {}
    for exercise in reversed(folder.exercises):
        name = exercise.name
        is_at_stake = points.get(name) or any(name in key.helper_calls for key in keys.values())
        if name in points and (is_at_stake or secret is None or not exercise.challenge):
            # Hidden cases guard points, so what has none does without them.
            key = record(folder, exercise, secret if folder.points(exercise) else None)
            keys[name] = replace(key, points=points[name])
    return {name: keys[name] for name in points if name in keys}


def _outcome_of(job: Job) -> Generator[Job, Outcome, Outcome]:
    outcome = yield job
    if outcome.failure:
        raise RunFailed(outcome.failure)
    return outcome


def _distinct(*lines: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lines))
