"""A handout: the release, all that it needs, and a page on how to start."""

import re
import sys
import time
import zipfile
from dataclasses import dataclass
from importlib.metadata import packages_distributions, requires
from pathlib import Path
from typing import BinaryIO

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons import holdings
from autograder.lessons.earlier_answers import earlier_answers
from autograder.lessons.folder import LessonFolder
from autograder.lessons.glossary import GLOSSARY, read_glossary
from course_lib.checking.lesson_files import HANDOUT_ORIGINALS, ORIGINAL

_STUDENT_PACKAGES = (
    *("anywidget", "contourpy", "ipywidgets", "joblib", "jupyterlab", "matplotlib", "numpy"),
    *("pillow", "pooch", "scikit-learn", "scipy", "threadpoolctl", "tqdm"),
)
_README = """\
# {lesson}

Keep the files of this folder together: the notebook needs them. Hand in `{lesson}.ipynb` alone.
The course's own words are in `glossary.md`, beside the usual ones.

## On your own computer

You need Python 3.11 or newer. Open a terminal in this folder. On Linux or macOS, run:

    python3 -m venv .venv
    .venv/bin/python -m pip install -r requirements.txt
    .venv/bin/python -m jupyterlab "{lesson}.ipynb"

On Windows:

    py -m venv .venv
    .venv\\Scripts\\python -m pip install -r requirements.txt
    .venv\\Scripts\\python -m jupyterlab "{lesson}.ipynb"

Next time, only the last command is needed. If Debian or Ubuntu refuses the first one, run
`sudo apt install python3-venv`.

## On Colab

1. Open `{lesson}.ipynb` with File > Upload notebook.
2. Drag the zip that you were given into the Files panel, on the left.
3. Add a cell at the top with `!unzip -qo "*.zip" -x "*.ipynb"`, and run it.

Colab forgets uploaded files when it disconnects, so repeat steps 2 and 3 then. To hand in, use
File > Download > Download .ipynb. The extra cell costs no points.
{earlier}
## If you lose a cell

Save, and run `restore()` in a new cell. It lists what is missing, and changes nothing of yours.

## Before you hand in

Choose Kernel > Restart Kernel and Run All Cells (on Colab, Runtime > Restart session and run all).
Read what the checks say, and save.
"""
_BRING = """
## Your earlier work

Some cells use functions that you wrote in earlier lessons:

{names}

**Copy the notebooks in which you wrote them into this folder.** On Colab, drag them into the Files
panel. The functions are then found by themselves. Until then those cells say that they are
waiting. No points depend on them, so you can earn full marks without this step.
"""
_SUPPLIED = """
## Earlier work

You are given the course's own versions of these functions from earlier lessons:

{names}
"""


@dataclass(frozen=True)
class Handout:
    files: holdings.Files
    own: list[str]  # The instructor's data and modules.
    supplied: list[str]  # The earlier answers in it.
    to_bring: list[str]  # Those that it takes from the student's own notebooks.

    def write_zip(self, path: Path | BinaryIO) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in self.files.items():
                entry = zipfile.ZipInfo(name, time.localtime()[:6])
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def gather_handout(course: Course, lesson: str, *, with_answers: bool = False) -> Handout:
    """As the lesson was last built. `autograder.publishing` builds and proves it first."""
    release = course.release_notebook(lesson)
    if not release.is_file():
        raise CourseError(f"{lesson} has no release yet. Run `svm-course build`.")
    folder = LessonFolder(course, lesson)
    holdings.refuse_leaks(folder)
    earlier, own = earlier_answers(folder, supply=with_answers), holdings.own_files(folder)
    sections = ((_BRING, earlier.to_bring), (_SUPPLIED, earlier.supplied))
    text = "".join(
        section.format(names="\n".join(f"- `{name}`" for name in names))
        for section, names in sections
        if names
    )
    ours = {
        "README.md": _README.format(lesson=lesson, earlier=text).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(folder)).encode(),
    }
    files = {
        release.name: release.read_bytes(),
        GLOSSARY: read_glossary(course),
        f"{HANDOUT_ORIGINALS}/{lesson}{ORIGINAL}": release.read_bytes(),
        **own,
        # The instructor's own notes and requirements come first in these two.
        **{name: b"\n".join(filter(None, [own.get(name), ours[name]])) for name in ours},
        **holdings.library_files(folder, earlier.imports),
        **holdings.recorded_files(folder),
        **earlier.files,
    }
    return Handout(files, list(own), earlier.supplied, earlier.to_bring)


def _requirements(folder: LessonFolder) -> list[str]:
    declared = (line for line in requires("svm-course") or [] if "extra ==" not in line)
    bounds = {re.split(r"[^\w-]", line)[0]: line for line in declared}
    names = set(_STUDENT_PACKAGES)
    if further := folder.further_packages - {*sys.stdlib_module_names, "autograder", "numpy"}:
        known = packages_distributions()
        names |= {known[module][0].lower() for module in further if module in known}
    return [bounds.get(name, name) for name in sorted(names)]
