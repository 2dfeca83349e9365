"""Times as people and LMSs write them, and as nbgrader stores them."""

import re
import warnings
from datetime import UTC, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz
from tzlocal import get_localzone

from autograder.errors import CourseError

EXAMPLE = "2027-01-15 23:59"
YEARS = range(1990, 2200)
CLOCK = re.compile(r"\d{1,2}:\d\d(?::\d\d)?")
# From 9:00-10:00 to 17:00 - 18:00, as against an offset such as 23:59-05:00 or 9:00 -10:00.
RANGE = re.compile(r"(?<![\dT:])(\d\d?):\d\d(?:-|( ?- ))(\d\d?)(?!\d)")


def find_zone(name: str) -> ZoneInfo:
    wanted = name.strip().casefold().replace(" ", "_")
    for key in available_timezones():
        # Bare abbreviations such as EST are left out: they ignore summer time.
        if key.casefold() == wanted and ("/" in key or key == "UTC"):
            return ZoneInfo(key)
    raise CourseError(f"There is no time zone {name!r}. Give a name such as Europe/Berlin or UTC.")


def system_zone() -> tzinfo:
    """It has a name that can be stored only if the system gives it one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return get_localzone()
    except (KeyError, ValueError):
        return tz.tzlocal()


def saved_zone(name: str) -> tzinfo:
    # Release 0.1.0 stored "local" for a system's zone that has no name.
    return ZoneInfo(name) if is_zone_name(name) else system_zone()


def is_zone_name(name: str) -> bool:
    try:
        return bool(ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


def parse_time(text: str) -> datetime:
    """A time as written, with an offset only if it has one. A day alone means its last second."""
    text = " ".join(text.split())
    plain = re.sub(r"(?i)(?<![^\d ])([ap])\. ?m\b\.?", r"\1m", text)
    # dateutil follows POSIX, where UTC+2 lies west of Greenwich. People mean east.
    plain = re.sub(r"(?:UTC|GMT) ?(?=[+-]\d)", "", plain)
    if _holds_two_times(plain):
        raise CourseError(f"{text!r} holds two times. Give one, like {EXAMPLE}.")
    one: datetime | None
    other: datetime | None
    try:
        one, other = _both_readings(plain)
    except (ValueError, OverflowError):
        one = other = _in_another_language(plain)
    # dateutil would read 15-16 Jan 2027 as in 2015, at 20:27.
    years = re.findall(r"\b20\d\d\b", plain)
    if not (one and other and one.year in YEARS) or (years and str(one.year) not in plain):
        raise CourseError(f"Cannot read {text!r} as a time. Write it like {EXAMPLE}.")
    if one.date() != other.date():
        raise CourseError(f"{text!r} could mean more than one day. Write it like {EXAMPLE}.")
    return one if one == other else one.replace(hour=23, minute=59, second=59)


def _holds_two_times(text: str) -> bool:
    if re.search(r" \d\d?-\d\d?$", text):
        return True
    if match := RANGE.search(text):
        return bool(match[2]) or len(match[3]) == 1 or int(match[3]) >= int(match[1])
    return len(CLOCK.findall(re.sub(r"(?<![mM])[+-]\d\d?:\d\d$", "", text))) > 1


def _both_readings(text: str) -> tuple[datetime, datetime]:
    """They differ in whatever the text leaves open: the order of day and month, or a part."""
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=_offset_only)
        for default, day_first in (
            (datetime(2000, 1, 1), False),
            (datetime(2004, 3, 3, 1), not re.search(r"\d{4}([-/.])\d\d?\1\d", text)),
        )
    )
    return one, other


def _in_another_language(text: str) -> datetime | None:
    """Only for a date in words, which says which number is the day."""
    if not re.search(r"[^\W\d]", text) or re.search(r"\d[-/.]\d\d?[-/.]\d", text):
        return None
    from dateparser.date import DateDataParser

    settings: Any = {
        "PARSERS": ["absolute-time"],
        "STRICT_PARSING": True,
        "RETURN_TIME_AS_PERIOD": True,
    }
    found = DateDataParser(settings=settings).get_date_data(text[:100])
    if found.date_obj is None or found.date_obj.tzinfo or str(found.date_obj.year) not in text:
        return None
    if found.period != "time":
        return found.date_obj.replace(hour=23, minute=59, second=59)
    # "Midnight" is either end of its day.
    return found.date_obj if re.search(r"\d ?[:.h_时時] ?\d\d(?!\d)", text) else None


def _offset_only(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise CourseError(
            f"{name} means different time zones in different places. Leave it out, "
            "and name the zone with `svm-course due --timezone`, as in America/New_York."
        )
    if offset and not -12 * 3600 <= offset <= 14 * 3600:
        raise CourseError(f"No clocks are {offset / 3600:+g} hours from UTC.")
    return offset


def in_zone(time: datetime, zone: tzinfo) -> datetime:
    """The instant in UTC, reading a time that has no offset on the clocks of `zone`."""
    return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(UTC)


def shown(time: datetime, zone: tzinfo) -> str:
    return time.astimezone(zone).strftime("%a %d %b %Y, %H:%M %Z")


def stored(time: datetime) -> str:
    """As the gradebook holds it. Here and below, a time with no offset is in UTC."""
    return in_zone(time, UTC).replace(tzinfo=None).isoformat(" ", "microseconds")


def loaded(text: str, zone: tzinfo = UTC) -> datetime:
    """The instant that the gradebook or a record holds in ISO form."""
    return in_zone(datetime.fromisoformat(text), zone)


def nbgrader_timestamp(time: datetime) -> str:
    return f"{stored(time)} UTC"


def read_timestamp(text: str) -> datetime:
    """The instant in a timestamp.txt, written by nbgrader or by hand."""
    try:
        # nbgrader's own form, which is much quicker to read like this.
        time = datetime.strptime(text, "%Y-%m-%d %H:%M:%S.%f UTC")
    except ValueError:
        time = parse_time(text[:100])
    return in_zone(time, UTC)
