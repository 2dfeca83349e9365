"""Times as people and LMSs write them, and as nbgrader stores them."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from autograder.errors import CourseError

EXAMPLE = "2027-01-15 23:59"
MONTH_LANGUAGES = "ca cs da de el es fi fr gl it nb nl pl pt ro ru sv tr uk"
DAY_MONTH_YEAR = re.compile(
    r"(\d{1,2})\W+(?:de |d\W)?([^\W\d]+)\W+(?:de )?(\d{4})\D+(\d{1,2})[:.h](\d\d)$"
)


def find_zone(name: str) -> ZoneInfo:
    wanted = name.strip().casefold().replace(" ", "_")
    for key in available_timezones():
        # Bare abbreviations such as EST are left out: they ignore summer time.
        if key.casefold() == wanted and ("/" in key or key == "UTC"):
            return ZoneInfo(key)
    raise CourseError(f"There is no time zone {name!r}. Give a name such as Europe/Berlin or UTC.")


def parse_time(text: str) -> datetime:
    """A time as written, with an offset only if it has one. A day alone means its last second."""
    text = " ".join(text.split())
    if (match := DAY_MONTH_YEAR.search(text)) and match[2].casefold() not in _english_months():
        day, month, year, hour, minute = match.groups()
        text = f"{year}-{_months().get(month.casefold(), month)}-{day} {hour}:{minute}"
    # dateutil follows POSIX, where UTC+2 lies west of Greenwich. People mean east.
    text = re.sub(r"(?:UTC|GMT) ?(?=[+-]\d)", "", text)
    year_first = bool(re.match(r"\d{4}\D", text))
    try:
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_offset_only)
            for default, day_first in (
                (datetime(2000, 1, 1), False),
                (datetime(2004, 3, 3, 1), not year_first),
            )
        )
    except (ValueError, OverflowError) as error:
        raise CourseError(f"Cannot read {text!r} as a time. Write it like {EXAMPLE}.") from error
    if one.date() != other.date():
        raise CourseError(f"{text!r} could mean more than one day. Write it like {EXAMPLE}.")
    return one if one == other else one.replace(hour=23, minute=59, second=59)


def _offset_only(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise CourseError(
            f"{name} means different time zones in different places. Leave it out, "
            "and name the zone with `svm-course due --timezone`, as in America/New_York."
        )
    return offset


def _english_months() -> set[str]:
    return {name.casefold() for names in parser.parserinfo.MONTHS for name in names}


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.casefold(): number
        for language in MONTH_LANGUAGES.split()
        for number, name in get_month_names("wide", locale=language).items()
    }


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
