"""The exercises: one module per lesson, each with a list called EXERCISES."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from autograder.course import lesson_slug

if TYPE_CHECKING:
    from autograder.exercises.spec import Exercise

LESSONS = (
    "01_hinge_loss",
    "02_naive_loop",
    "03_vectorization",
    "04_gradient_check",
    "05_sgd_cifar10",
    "06_max_margin",
    "07_lagrangian_kkt",
    "08_dual_solver",
    "09_soft_margin_kernels",
    "10_features",
)


def exercises_of(lesson: str) -> list["Exercise"]:
    """A lesson of an instructor's own, graded by assert cells alone, has none."""
    module = f"{__name__}.{lesson_slug(lesson)}"
    return import_module(module).EXERCISES if lesson in LESSONS and find_spec(module) else []


def withheld_references(lesson: str) -> list[str]:
    """The reference modules that a student of `lesson` may neither hold nor call."""
    later = LESSONS[LESSONS.index(lesson) :] if lesson in LESSONS else LESSONS
    return [f"course_lib.reference.{lesson_slug(name)}" for name in later]
