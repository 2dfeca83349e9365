"""Which exercises a student was given, once a lesson has gained some after its release.

A release lists its graded cells in its metadata, which a notebook may lose. So the course also
remembers each release of a lesson, and a notebook is taken to come from those that it is most like.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.notebooks.lesson import Lesson, LessonCell
from autograder.notebooks.notebook import STAMP, Notebook, content_id, read_notebook
from autograder.notebooks.settings import read_settings


@dataclass(frozen=True)
class Edition:
    """What tells a release from another, or as much of that as a notebook has kept. All sorted."""

    texts: list[str]  # The `content_id` of each cell.
    grade_ids: list[str]
    listed: list[str] | None  # The graded cells, by the metadata. 0.1.0 wrote no such list.

    @classmethod
    def of(cls, notebook: Notebook) -> "Edition":
        return cls._of(((cell.source, cell.grade_id) for cell in notebook), notebook.released_with)

    @classmethod
    def released_from(cls, cells: Iterable[LessonCell], listed: Iterable[str] | None) -> "Edition":
        return cls._of(((cell.released, cell.grade_id) for cell in cells), listed)

    @classmethod
    def _of(cls, cells: Iterable[tuple[str, str]], listed: Iterable[str] | None) -> "Edition":
        pairs = [(source.strip(), grade_id) for source, grade_id in cells]
        return cls(
            sorted({content_id(source) for source, _ in pairs if source}),
            sorted({grade_id for _, grade_id in pairs if grade_id}),
            None if listed is None else sorted(listed),
        )

    def was_given(self, grade_id: str, releases: list["Edition"]) -> bool | None:
        """Whether this notebook came with a cell that it now lacks. None if that is not clear."""
        if grade_id in (self.listed or ()):
            return True

        def likeness(release: Edition) -> tuple[int, bool]:
            # With no metadata at all, the lack of a list says nothing.
            lists_agree = bool(self.grade_ids) and release.listed == self.listed
            return len({*release.texts}.intersection(self.texts)), lists_agree

        best = max(map(likeness, releases))
        origins = (release for release in releases if likeness(release) == best)
        return None if any(grade_id in origin.grade_ids for origin in origins) else False


def stamp_release(
    course: Course, lesson: str, document: dict[str, Any], *, remember: bool = True
) -> None:
    """Call this on a new release before it replaces the old one. A trial is not to `remember`."""
    cells = [LessonCell.parse(cell, read_settings(course)) for cell in document["cells"]]
    graded = [cell.grade_id for cell in cells if cell.has_points]
    document["metadata"][STAMP] = {"graded_cells": graded}
    if remember:
        _remember(course, lesson, [*_known(course, lesson), Edition.released_from(cells, graded)])


def releases_of(course: Course, lesson: Lesson) -> list[Edition]:
    """A lesson that has had no release went to its students as it is now."""
    known = _known(course, lesson.name) or [Edition.released_from(lesson.cells, None)]
    return _remember(course, lesson.name, known)


def record_path(course: Course, lesson: str) -> Path:
    return course.root / ".svm-course" / "releases" / f"{lesson}.json"


def _known(course: Course, lesson: str) -> list[Edition]:
    # A course begins with the shipped release, which students may also have from elsewhere.
    paths = (source.release_notebook(lesson) for source in (Course.bundled(), course))
    return _recorded(course, lesson) + [Edition.of(read_notebook(p)) for p in paths if p.is_file()]


def _recorded(course: Course, lesson: str) -> list[Edition]:
    path = record_path(course, lesson)
    return [Edition(**saved) for saved in json.loads(path.read_bytes())] if path.is_file() else []


def _remember(course: Course, lesson: str, releases: list[Edition]) -> list[Edition]:
    distinct = list({repr(release): release for release in releases}.values())
    if distinct != _recorded(course, lesson) and course != Course.bundled():
        path = record_path(course, lesson)
        (course.private / path.parent.name).mkdir(exist_ok=True)
        draft = path.with_suffix(".new")
        draft.write_text(json.dumps([*map(asdict, distinct)]), encoding="utf-8")
        draft.replace(path)
    return distinct
