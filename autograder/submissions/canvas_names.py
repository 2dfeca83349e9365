"""Canvas's file names, `NAME[_LATE]_USER_UPLOAD_FILE`, in which NAME and FILE may hold numbers."""

import re
from collections import defaultdict
from collections.abc import Collection

from autograder.errors import CourseError
from autograder.gradebook.names import squashed
from autograder.submissions.archives import DownloadedFile
from autograder.submissions.records import Owned, Record

CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?:(?P<late>LATE|late)_)?(?P<id>[1-9]\d*|(?<![^_])anon_[^\W_]+)_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
# Uploads are numbered in turn over the whole site, so one assignment's numbers are alike in size.
MOST_GROWTH = 3


class CanvasNames:
    def __init__(
        self,
        entries: list[DownloadedFile],
        lessons: list[str],
        known: Collection[str],
        is_certain: bool,
    ) -> None:
        """`known` has the class's Canvas ids and its groups' names, if a sheet gave them."""
        self._lessons, self._known = tuple(lessons), known
        found = {e.parts: readings for e in entries if (readings := _readings(e.parts[-1]))}
        if not is_certain:
            folders = _download_folders(entries, found)
            found = {parts: readings for parts, readings in found.items() if parts[:-1] in folders}
        uploads = [r[0][0].attachment for r in found.values() if len(r) == 1 and r[0][0].attachment]
        self._lowest = min(uploads, default=0) / MOST_GROWTH
        self._highest = max(uploads, default=0) * MOST_GROWTH
        self._found = {parts: self._narrowed(readings) for parts, readings in found.items()}

    def _narrowed(self, readings: list[Owned]) -> list[Owned]:
        for fits in (
            lambda record, file: record.lms_id in self._known,
            lambda record, file: squashed(record.name) in self._known,
            lambda record, file: file.startswith(self._lessons) and file[0].isdigit(),
            lambda record, file: self._lowest <= record.attachment <= self._highest,
        ):
            readings = [reading for reading in readings if fits(*reading)] or readings
        return readings

    def owner_of(self, entry: DownloadedFile) -> Owned | None:
        return self._found[entry.parts][0] if entry.parts in self._found else None

    def check_readings(self) -> None:
        for parts, ((one, _), *others) in self._found.items():
            for other, _ in others:
                advice = (
                    "Rename the file so that what follows the upload's number starts with a letter."
                    if one.lms_id in self._known
                    else "Give Canvas's gradebook export with --sheet FILE, which settles it."
                )
                raise CourseError(
                    f"{parts[-1]} could be from Canvas's user {one.lms_id}, or from "
                    f"{other.lms_id} under the name {other.name}. Nothing was collected. {advice}"
                )

    def check_is_canvas(self) -> None:
        """In Canvas a user has one name, and an upload has one user."""
        self.check_readings()
        names, uploaders = defaultdict(set), defaultdict(set)
        for parts, [(record, _)] in self._found.items():
            names[parts[:-1], record.lms_id].add(record.name)
            uploaders[record.attachment or parts].add(record.lms_id)
        if any(len(found) > 1 for found in (*names.values(), *uploaders.values())):
            raise CourseError(
                "These files are named as Canvas names them, but different students' files share "
                "a number. Say what they are, with --lms canvas or --lms folder."
            )


def _readings(name: str) -> list[Owned]:
    """Two, if the name may end in a number (`team_3`) or the student's file start with one."""
    if not (match := CANVAS.fullmatch(name)):
        return []
    late, user, upload, file = bool(match["late"]), match["id"], match["attachment"], match["file"]
    record = Record("canvas", user, match["name"] or "", late=late, attachment=int(upload or 0))
    if not upload:
        return [(record, name)]
    record.upload_prefix = name[: match.start("file")]
    shifted = re.fullmatch(r"(?:([1-9]\d*)_(.+))|(?:text|link)\.html", file)
    if late or not user.isdigit() or not shifted:
        return [(record, file)]
    other = Record("canvas", upload, name[: match.end("id")], late=False)
    if shifted[1]:
        other.attachment, other.upload_prefix = int(shifted[1]), name.removesuffix(shifted[2])
    second = (other, shifted[2] or name)
    # Only an anonymous download has no names, and Canvas's own pages have no upload's number.
    return [(record, file), second] if match["name"] is not None and shifted[1] else [second]


def _download_folders(
    entries: list[DownloadedFile], found: dict[tuple[str, ...], list[Owned]]
) -> set[tuple[str, ...]]:
    """A student's own `hw_2_1_final.ipynb` fits too, but Canvas puts a class in one folder."""
    users, uploads = defaultdict(set), []
    for parts, readings in found.items():
        users[parts[:-1]].add(readings[-1][0].lms_id)
        uploads.append(tuple((record.lms_id, record.attachment) for record, _ in readings))
    # The same ids on every file are a course's number, as in `cs_229_2_alice.ipynb`.
    if len(uploads) > len(set(uploads)) == 1:
        return set()
    alone = len({entry.parts[:-1] for entry in entries}) == 1
    return {folder for folder in users if len(users[folder]) > 1 or alone or not folder}
