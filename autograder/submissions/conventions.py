"""Whose file is whose, by the way that each LMS names the files in its download."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from autograder.errors import CourseError
from autograder.submissions.archives import MB, DownloadedFile, Unreadable
from autograder.submissions.folders import plain_reader
from autograder.submissions.records import Owned, Record
from autograder.times import parse_time

CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?:(?P<late>LATE|late)_)?(?P<id>[1-9]\d*|(?<![^_])anon_[^\W_]+)_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<owner>.+?_.+?)_(?:attempt|[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]*?\d{4}|\d{4}-\d\d-\d\d),? "
    r"(?P<hour>\d{1,2})[:_h]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?[Mm]\.?)?(?: ?- ?(?P<file>.+))?"
)
LONGEST_NAME = 500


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


def sort_out(entries: list[DownloadedFile], lessons: list[str], zipped: bool) -> Download:
    lms, owner_of = _convention(entries, lessons, zipped)
    grouped: dict[str, dict[tuple[str, int], Attempt]] = defaultdict(dict)
    unowned = []
    owners = [(entry, None if _is_unsafe(entry) else owner_of(entry)) for entry in entries]
    versions = _canvas_versions(owned for _, owned in owners if owned and owned[0].attachment)
    for entry, owned in owners:
        if owned is None:
            if not (lms == "brightspace" and entry.parts[-1] == "index.html"):
                unowned.append(entry)
            continue
        record, name = owned
        order = (record.sent, versions.get((record.lms_id, record.attachment), 0))
        attempt = grouped[record.lms_id].setdefault(order, Attempt(record))
        attempt.record.name = attempt.record.name or record.name
        if record.attachment > attempt.record.attachment:
            attempt.record = record
        if name:
            attempt.files.append((name, entry))
    attempts = {key: [group[o] for o in sorted(group)] for key, group in grouped.items()}
    return Download(lms, attempts, unowned)


def is_lms_download(entries: list[DownloadedFile]) -> bool:
    download = sort_out(entries, [], zipped=True)
    return download.lms != "folder" and len(download.attempts) > 1


def _is_unsafe(entry: DownloadedFile) -> bool:
    absolute = entry.parts[0].startswith("/") or entry.parts[0].endswith(":")
    return absolute or ".." in entry.parts or max(map(len, entry.parts)) > LONGEST_NAME


def _convention(
    entries: list[DownloadedFile], lessons: list[str], zipped: bool
) -> tuple[str, Callable[[DownloadedFile], Owned | None]]:
    entries = [entry for entry in entries if not _is_unsafe(entry)]
    work = [entry for entry in entries if entry.suffix in (".ipynb", ".zip")] or entries
    for lms, owner_of in (
        ("moodle", _moodle),
        ("brightspace", _brightspace),
        ("blackboard", _blackboard_reader(entries)),
        ("canvas", _canvas_reader(entries)),
    ):
        if 2 * sum(owner_of(entry) is not None for entry in work) >= max(1, len(work)):
            return lms, owner_of
    return "folder", plain_reader(entries, lessons, zipped)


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
    return Record("moodle", match["id"], name, upload_prefix=prefix), file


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


def _blackboard_reader(entries: list[DownloadedFile]) -> Callable[[DownloadedFile], Owned | None]:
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


def _canvas_reader(entries: list[DownloadedFile]) -> Callable[[DownloadedFile], Owned | None]:
    """A student's own `hw_2_1_final.ipynb` fits too, but Canvas puts a class in one folder."""
    users, uploads = defaultdict(set), []
    for entry in entries:
        if match := CANVAS.fullmatch(entry.parts[-1]):
            users[entry.parts[:-1]].add(match["id"])
            uploads.append(match.group("id", "attachment"))
    alone = len({entry.parts[:-1] for entry in entries}) == 1
    downloads = {folder for folder in users if len(users[folder]) > 1 or alone or not folder}
    # The same ids on every file are a course's number, as in `cs_229_2_alice.ipynb`.
    if len(uploads) > len(set(uploads)) == 1:
        downloads = set()

    def owner_of(entry: DownloadedFile) -> Owned | None:
        match = CANVAS.fullmatch(entry.parts[-1])
        if not match or entry.parts[:-1] not in downloads:
            return None
        late, attachment = bool(match["late"]), int(match["attachment"] or 0)
        record = Record(
            "canvas", match["id"], match["name"] or "", late=late, attachment=attachment
        )
        if attachment:
            record.upload_prefix = match.string[: match.start("file")]
        return record, match["file"] or entry.parts[-1]

    return owner_of


def _canvas_versions(files: Iterable[Owned]) -> dict[tuple[str, int], int]:
    """Canvas names a file that is sent again `name-1`. The newest is 0, the one before is -1."""
    uploads = defaultdict(list)
    for record, name in files:
        uploads[record.lms_id, re.sub(r"-\d+(?=\.\w+$)", "", name)].append(record.attachment)
    return {
        (user, attachment): -age
        for (user, _), attachments in uploads.items()
        for age, attachment in enumerate(sorted(attachments, reverse=True))
    }
