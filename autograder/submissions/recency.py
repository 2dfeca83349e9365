"""Which of a student's attempts is the latest.

The answer rests on what the downloads say, and never on the order in which they were collected.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import tzinfo

from autograder.submissions.records import Record
from autograder.times import loaded

# Packing one download takes a while, so its files' times say nothing within this many seconds.
SAME_DOWNLOAD = 60


def latest(records: list[Record], lesson: str, zone: tzinfo) -> list[Record]:
    """One, or several if nothing tells them apart."""

    def sent(record: Record) -> float:
        time = record.resent or record.sent
        return loaded(time, zone).timestamp() if time else 0

    def keep(measure: Callable[[Record], float], within: float = 0) -> None:
        """A kind of evidence counts only if there is some on each."""
        if all(values := [measure(record) for record in records]):
            records[:] = [r for r in records if measure(r) >= max(values) - within]

    best = min(_remoteness(record, lesson) for record in records)
    records = [record for record in records if _remoteness(record, lesson) == best]
    systems = {record.lms for record in records}
    if len(systems) > 1:
        by_system = ([r for r in records if r.lms == lms] for lms in systems)
        records = [record for same in by_system for record in latest(same, lesson, zone)]
        keep(sent)
    else:
        if systems == {"canvas"}:
            # Release 0.1.0 took only a part of some attempts.
            keep(lambda record: record.attachment + bool(record.downloaded) / 2)
        # Moodle's times come from a worksheet, which may be older or newer than the download.
        if systems != {"moodle"}:
            keep(sent)
        last = max(records, key=sent) if all(map(sent, records)) else None
        keep(lambda record: record.packed, within=SAME_DOWNLOAD)
        keep(sent)
        if last and sent(last) > sent(records[0]):
            # The worksheets and the files' own times contradict each other.
            return sorted([last, *records], key=lambda record: record.digest)
    keep(lambda record: record.downloaded or loaded(record.collected or "1970-01-01").timestamp())
    keep(lambda record: record.packed)
    return sorted(records, key=lambda record: record.digest)


def merged(one: Record, other: Record, lesson: str, zone: tzinfo) -> Record:
    """What two downloads say of the same work, whichever came first."""
    pair = [one, other]
    received = one.received or other.received
    if _remoteness(one, lesson) != _remoteness(other, lesson):
        return replace(min(pair, key=lambda r: _remoteness(r, lesson)), received=received)
    base = max(pair, key=lambda r: (r.lms != "folder", r.lms, r.attachment, r.packed, r.downloaded))
    times = sorted(
        {t for r in pair for t in (r.sent, r.resent) if t}, key=lambda t: loaded(t, zone)
    )
    first, last = (times[0], times[-1]) if times else ("", "")
    flags = [record.late for record in pair if record.late is not None]
    return replace(
        base,
        # Sending it again does not make it late. But an earlier time in Moodle is a stale sheet's.
        sent=last if base.lms == "moodle" else first,
        resent=last,
        received=received,
        is_draft=all(r.is_draft for r in pair if r.sent == last)
        and (one.is_draft or other.is_draft),
        late=all(flags) if flags else None,
        email=base.email or one.email or other.email,
        packed=max(one.packed, other.packed),
        downloaded=max(one.downloaded, other.downloaded),
        collected=min(filter(None, (one.collected, other.collected)), default=""),
    )


def _remoteness(record: Record, lesson: str) -> tuple[bool, str]:
    """Least for work that was handed in for this lesson.

    Next is what came along with the nearest later one, as when a student zips their whole folder,
    and last what came by mistake.
    """
    if record.lms == "folder" or record.download_lesson == lesson:
        return False, ""
    return not record.download_lesson, record.download_lesson
