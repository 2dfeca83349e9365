"""From a rebuilt notebook to a job, and from the job's outcome to scores. It needs no gradebook.

scorer = Scorer.prepare(course, lesson, secret)
rebuilt = rebuild(scorer.lesson, read_notebook(path))
[outcome] = run_jobs(scorer.shared, [scorer.job("mine", rebuilt)])
scores = scorer.score(rebuilt, outcome)
"""

from dataclasses import dataclass, field, replace

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution.jobs import Job, Limits, Outcome, SharedInputs
from autograder.grading.exercise_result import ExerciseResult
from autograder.grading.missing_code import missing_code
from autograder.lessons.folder import LessonFolder
from autograder.lessons.holdings import sandbox_files
from autograder.lessons.record import grading_keys
from autograder.notebooks.lesson import Lesson, LessonCell, Role
from autograder.notebooks.notebook import text
from autograder.notebooks.rebuild import Rebuilt
from course_lib.checking.judge import judge
from course_lib.checking.key import Key

MOST_ERROR_NOTES = 5
LONGEST_MESSAGE = 300


@dataclass(frozen=True)
class Scores:
    """With a reason for `review` there are no scores."""

    exercises: dict[str, ExerciseResult] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    review: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scorer:
    lesson: Lesson
    keys: dict[str, Key]
    shared: SharedInputs

    @classmethod
    def prepare(
        cls, course: Course, lesson: str, secret: str | None, limits: Limits | None = None
    ) -> "Scorer":
        """Without a secret, only the visible cases count."""
        source = Lesson.load(course, lesson)
        recorded = grading_keys(LessonFolder(course, lesson), secret)
        checks = source.having(Role.CHECK)
        if unknown := [cell.name for cell in checks if cell.name not in recorded]:
            raise CourseError(f"{lesson} checks `{unknown[0]}`, which is not one of its exercises.")
        keys = {cell.name: recorded[cell.name] for cell in checks}
        shared = SharedInputs(
            lesson,
            files=sandbox_files(course, lesson),
            setup=tuple(cell.source for cell in source.having(Role.GIVEN)),
            tasks={name: key.task() for name, key in keys.items()},
            functions=tuple(name for name, key in keys.items() if key.cases[0].inputs),
            limits=limits or Limits(),
        )
        return cls(source, keys, shared)

    def job(self, job_id: str, rebuilt: Rebuilt) -> Job:
        return Job(job_id, rebuilt.program.cells)

    def score(self, rebuilt: Rebuilt, outcome: Outcome) -> Scores:
        if outcome.failure or rebuilt.review:
            review = (*rebuilt.review, *filter(None, [outcome.failure]))
            return Scores(notes=rebuilt.notes, review=review)
        exercises = {
            cell.name: (self._checked if cell.role is Role.CHECK else _tested)(cell, outcome)
            for cell in self.lesson.having(Role.CHECK, Role.TEST)
        }
        errors = _errors(rebuilt, outcome)
        notes = (*rebuilt.notes, *errors[:MOST_ERROR_NOTES])
        lost_points = any(result.score < result.max_score for result in exercises.values())
        if lost_points and (missing := missing_code(rebuilt.program, outcome)):
            reason = f"An answer needs `{missing}`, which grading does not have."
            return Scores(notes=notes, review=(reason,))
        return Scores(exercises, notes)

    def _checked(self, cell: LessonCell, outcome: Outcome) -> ExerciseResult:
        report = judge(self.keys[cell.name], outcome.observations.get(cell.name))
        # The instructor may have given the cell other points than the exercise declares.
        share = report.score / report.max_score if report.max_score else 0.0
        result = ExerciseResult(
            cell.name,
            round(share * cell.points, 4),
            cell.points,
            feedback=text(report.text()),
            attempted=report.attempted,
            mistakes=tuple(report.mistakes),
            section=report.section,
        )
        failures = [error.message for error in outcome.errors if cell.name in error.statement.binds]
        if report.attempted or not failures:
            return result
        why = text(failures[-1][:LONGEST_MESSAGE])
        feedback = f"{_heading(cell, 0)}\nIts definition could not be run. {why}"
        return replace(result, feedback=feedback, attempted=True)


def _heading(cell: LessonCell, score: float) -> str:
    return f"{cell.name}: {score:g} of {cell.points:g} point{'s' * (cell.points != 1)}."


def _tested(cell: LessonCell, outcome: Outcome) -> ExerciseResult:
    result = outcome.tests[cell.grade_id]
    feedback = f"{_heading(cell, result.score)}\n{result.message}"
    return ExerciseResult(cell.name, result.score, cell.points, text(feedback.strip()))


def _errors(rebuilt: Rebuilt, outcome: Outcome) -> list[str]:
    """Scratch work that leans on an experiment fails in grading, and that is no news."""
    program = rebuilt.program
    numbers = dict(enumerate(program.numbers))
    notes = []
    for error in outcome.errors:
        if not (error.message and (number := numbers.get(error.cell))):
            continue
        matters = error.statement.binds & program.needed
        if matters or not (error.kind == "NameError" or error.missing):
            message = text(error.message[:LONGEST_MESSAGE])
            notes.append(f"Cell {number}, line {error.statement.line}, failed: {message}")
    return notes
