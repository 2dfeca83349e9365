"""Checks answers against recorded keys: `observe` runs a function, `judge` grades what it did."""

from course_lib.checking.by_hand import practice
from course_lib.checking.model_answers import solution
from course_lib.checking.notebook import check, hint, ready, score_card
from course_lib.checking.restoring import restore

__all__ = ["check", "hint", "practice", "ready", "restore", "score_card", "solution"]
