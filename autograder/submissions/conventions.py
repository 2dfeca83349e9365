"""Whose file is whose, by the way that each LMS names the files in its download."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from autograder.errors import CourseError
from autograder.submissions.archives import MB, DownloadedFile, Unreadable
from autograder.submissions.canvas_names import CanvasNames
from autograder.submissions.folders import WORK, plain_reader
from autograder.submissions.records import Owned, Record
from autograder.times import parse_time

# Those who are in no group share the "Default group", which has no number.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<owner>.+?_.+?)_(?:attempt|[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]*?\d{4}|\d{4}-\d\d-\d\d),? "
    r"(?P<hour>\d{1,2})[:_h]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?[Mm]\.?)?(?: ?- ?(?P<file>.+))?"
)
LONGEST_NAME = 500

Reader = Callable[[DownloadedFile], Owned | None]


@dataclass
class Attempt:
    """The files that one student handed in at one time, with the names that they gave them."""

    record: Record
    files: list[tuple[str, DownloadedFile]] = field(default_factory=list)


@dataclass
class Download:
    lms: str
    attempts: dict[str, list[Attempt]]  # By the LMS's id for the student, oldest first.
    unowned: list[DownloadedFile]


def sort_out(
    entries: list[DownloadedFile],
    lessons: list[str],
    zipped: bool,
    lms: str | None = None,
    known_in_canvas: Collection[str] = (),
) -> Download:
    """By the convention of `lms`, or else by the one that the names follow."""
    safe = [entry for entry in entries if not _is_unsafe(entry)]
    canvas = CanvasNames(safe, lessons, known_in_canvas, is_certain=lms == "canvas")
    readers = _readers(safe, canvas)
    if lms is None:
        lms = _convention(safe, readers)
        if lms == "canvas":
            canvas.check_is_canvas()
    if lms == "canvas":
        canvas.check_readings()
    owner_of = readers.get(lms) or plain_reader(safe, lessons, zipped)
    grouped: dict[str, dict[str, Attempt]] = defaultdict(dict)
    unowned = []
    for entry in entries:
        if (owned := None if _is_unsafe(entry) else owner_of(entry)) is None:
            if not (lms == "brightspace" and entry.parts[-1] == "index.html"):
                unowned.append(entry)
            continue
        record, name = owned
        attempt = grouped[record.lms_id].setdefault(record.sent, Attempt(record))
        attempt.record.name = attempt.record.name or record.name
        if record.attachment > attempt.record.attachment:
            attempt.record = record
        if name:
            attempt.files.append((name, entry))
    attempts = {key: [group[o] for o in sorted(group)] for key, group in grouped.items()}
    return Download(lms, attempts, unowned)


def is_lms_download(entries: list[DownloadedFile]) -> bool:
    readers = _readers(entries, CanvasNames(entries, [], (), is_certain=False))
    owner_of = readers.get(_convention(entries, readers), lambda entry: None)
    return len({owned[0].lms_id for owned in map(owner_of, entries) if owned}) > 1


def _is_unsafe(entry: DownloadedFile) -> bool:
    absolute = entry.parts[0].startswith("/") or entry.parts[0].endswith(":")
    return absolute or ".." in entry.parts or max(map(len, entry.parts)) > LONGEST_NAME


def _readers(entries: list[DownloadedFile], canvas: CanvasNames) -> dict[str, Reader]:
    return {
        "moodle": _moodle,
        "brightspace": _brightspace,
        "blackboard": _blackboard_reader(entries),
        "canvas": canvas.owner_of,
    }


def _convention(entries: list[DownloadedFile], readers: dict[str, Reader]) -> str:
    work = [entry for entry in entries if entry.suffix in WORK] or entries
    for lms, owner_of in readers.items():
        if 2 * sum(owner_of(entry) is not None for entry in work) >= max(1, len(work)):
            return lms
    return "folder"


def _first_match(
    pattern: re.Pattern[str], entry: DownloadedFile
) -> tuple[re.Match[str], str] | None:
    """The outermost part of the path that fits, and the student's name for the file."""
    for depth, part in enumerate(entry.parts, 1):
        if match := pattern.fullmatch(part):
            return match, (match["file"] or "") if depth == len(entry.parts) else entry.parts[-1]
    return None


def _moodle(entry: DownloadedFile) -> Owned | None:
    if not (found := _first_match(MOODLE, entry)):
        return None
    match, file = found
    # Moodle takes the participant id from the second field, so the name must be one field.
    name = match["name"].replace("_", " ")
    prefix = f"{name.lstrip('.~ ')}_{match['id']}_assignsubmission_file_"
    return Record(
        "moodle", match["id"] or name, name, upload_prefix=prefix * bool(match["id"])
    ), file


def _brightspace(entry: DownloadedFile) -> Owned | None:
    if not (found := _first_match(BRIGHTSPACE, entry)):
        return None
    match, file = found
    record = Record("brightspace", match["id"], match["name"].strip())
    written = f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}"
    try:
        record.sent = parse_time(written).isoformat()
    except CourseError:
        record.notes.append(f"The time {written!r} could not be read, so none is recorded.")
    return record, file


def _blackboard_reader(entries: list[DownloadedFile]) -> Reader:
    """Titles and user names can both hold underscores. A receipt says where the user starts."""
    receipts = {}
    for entry in entries:
        if (found := _first_match(BLACKBOARD, entry)) and not found[1]:
            with suppress(Unreadable):
                text = entry.read(MB).decode("utf-8-sig", "replace")
                line = re.match(r"[^:\n]*: *(.*) \(([^()]+)\)\s*$", text.split("\n")[0][:500])
                if line and found[0]["owner"].endswith(f"_{line[2]}"):
                    receipts[found[0]["owner"]] = (line[2], line[1])
    owners = {found[0]["owner"] for e in entries if (found := _first_match(BLACKBOARD, e))}
    titles = {owner.removesuffix(user) for owner, (user, _) in receipts.items()}
    fields = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
    titles.add("".join(f"{f[0]}_" for f in takewhile(lambda f: len(set(f)) == 1, fields)))

    def owner_of(entry: DownloadedFile) -> Owned | None:
        if not (found := _first_match(BLACKBOARD, entry)):
            return None
        match, file = found
        owner = match["owner"]
        title = max((t for t in titles if owner.startswith(t)), key=len, default="")
        user, name = receipts.get(owner, (owner.removeprefix(title), ""))
        record = Record("blackboard", user, name)
        with suppress(ValueError):
            record.sent = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").isoformat()
        return record, file

    return owner_of
