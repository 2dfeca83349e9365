"""Shares the unmarked answers among assistants, as one HTML file each."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.marks import Answer
from autograder.gradebook.marks_packs import Lent, Pack, save_pack
from autograder.gradebook.names import slug
from autograder.marking.page import answer_html, question_data, render_page
from autograder.marking.workload import Workload

Share = dict[str, list[Answer]]  # By question.


def write_packs(course: Course, workload: Workload, typed: list[str]) -> Iterator[str]:
    """`typed` holds what followed each `--split`. Yields what to tell the instructor."""
    shares = _deal(workload, _assistants(workload, typed))
    if not any(shares.values()):
        raise CourseError(f"No answer in {workload.lesson.name} is left for an assistant to mark.")
    left = workload.waiting
    for marker, share in shares.items():
        size = sum(map(len, share.values()))
        left -= size
        where = _write_pack(course, workload, marker, share) if share else "so no file"
        yield f"{marker}: {size} answer{'s' * (size != 1)}, {where}"
    if left:
        yield f"Left for you in `svm-course mark`: {left}."
    yield "A pack holds the model answers. Take its marks back with `--merge FILE`."


def _assistants(workload: Workload, typed: list[str]) -> dict[str, set[str]]:
    """Each name with its sections, if it has any."""
    known = {people[0].section.casefold(): people[0].section for people in workload.people.values()}
    known.pop("", None)
    assistants: dict[str, set[str]] = {}
    for option in typed:
        first, _, rest = option.partition("=")
        is_one = "," not in first and rest.strip().casefold() in known  # A section with a comma.
        for part in filter(str.strip, [option] if is_one else option.split(",")):
            name, equals, section = (piece.strip() for piece in part.partition("="))
            if equals and section.casefold() not in known:
                choices = ", ".join(sorted(known.values())) or "none: see `svm-course roster`"
                raise CourseError(f"No work is from a section {section!r}. Sections: {choices}.")
            if not name:
                raise CourseError(f"{part!r} has no name. Type `--split Ann={section}`.")
            assistants.setdefault(name, set()).update([known[section.casefold()]] if equals else [])
    if not assistants:
        raise CourseError("Name the assistants, as in `--split Ann,Bo`.")
    return assistants


def _deal(workload: Workload, assistants: dict[str, set[str]]) -> dict[str, Share]:
    """In turn, like cards: each gets some of every kind, so their means can be compared."""
    shares: dict[str, Share] = {name: defaultdict(list) for name in assistants}
    unattached = tuple(name for name, sections in assistants.items() if not sections)
    turns: dict[tuple[str, ...], Iterator[int]] = defaultdict(count)
    for pile in workload.piles:
        takers: dict[tuple[tuple[str, ...], str], str] = {}
        for answer in pile.in_like_order():
            # Without its text, an answer can only be judged from the whole notebook.
            if answer.marking.is_given or not (answer.text and pile.question.points):
                continue
            section = workload.people[answer.student][0].section
            team = tuple(name for name, own in assistants.items() if section in own) or unattached
            if team:
                if (team, answer.work) not in takers:
                    takers[team, answer.work] = team[next(turns[team]) % len(team)]
                shares[takers[team, answer.work]][pile.question.name].append(answer)
    return shares


def _write_pack(course: Course, workload: Workload, marker: str, share: Share) -> Path:
    lesson = workload.lesson.name
    piles = [pile for pile in workload.piles if pile.question.name in share]
    pack = Pack(
        *(secrets.token_hex(16), lesson, marker),
        rubrics={pile.question.name: list(pile.rubric) for pile in piles},
        lent=[Lent(a.name, a.work, a.notebook, a.marking) for own in share.values() for a in own],
    )
    path = _free_path(course, f"{lesson}-{slug(marker)}")
    data = {
        "key": pack.id,
        "marker": marker,
        "file": f"{path.stem}-marks.json",
        # A comment that was given only once may speak to one student, by name.
        "questions": [question_data(p, share[p.question.name], least_uses=2) for p in piles],
        "texts": {
            pile.question.name: {
                answer.work: answer_html(course, workload, pile, answer, answer.text)
                for answer in share[pile.question.name]
            }
            for pile in piles
        },
    }
    with open_gradebook(course) as db:
        save_pack(db, pack)
    path.write_bytes(render_page(workload, "packed.js", data))
    return path


def _free_path(course: Course, stem: str) -> Path:
    """An earlier pack may be in use, and only that file can show the marks made in it."""
    folder = course.root / "marking"
    folder.mkdir(exist_ok=True)
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.html" for number in count(1))
    return next(path for path in paths if not path.exists())
