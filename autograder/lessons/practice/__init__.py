"""By-hand problems. A lesson's practice.py lists its generators in `KINDS`, with these names."""

from autograder.lessons.practice.kinds import Dice, Problem, require
from autograder.lessons.practice.tex import added, dot, factor, tex

__all__ = ["Dice", "Problem", "added", "dot", "factor", "require", "tex"]
