from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.times import find_zone, in_zone, parse_time


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-04 21:26",
        "2027/3/4 9:26 pm",
        "2027-03-04T21:26:00",
        "Thursday, 4 March 2027, 9:26 PM",
        "Thursday, March 4, 2027, 9:26\u202fPM",
        "Donnerstag, 4. März 2027, 21:26",
        "jueves, 4 de marzo de 2027, 21:26",
        "jeudi 4 mars 2027, 21:26",
        "четверг, 4 марта 2027, 21:26",
        "quinta-feira, 4 mar. 2027, 21:26",
        "torstai 4. maaliskuuta 2027, 21.26",
        "2027年 03月 4日(木曜日) 21:26",
        "4 March 2027 9:26 P.M.",
        "Thu 2027-03-04 21:26",
        "2027-03-04 15:26-05:00",
        "2027-03-04 20:26 UTC",
        "2027-03-04 20:26Z",
        "2027-03-04 15:26 -05:00",
        "2027-03-04 22:26 UTC+2",
    ],
)
def test_spellings_of_one_time(text):
    berlin = find_zone("europe/berlin")
    assert in_zone(parse_time(text), berlin) == datetime(2027, 3, 4, 20, 26, tzinfo=UTC)


def test_months_that_are_spelt_like_english_or_cut_short():
    assert parse_time("Montag, 2. November 2026, 21:30") == datetime(2026, 11, 2, 21, 30)
    assert parse_time("8 out. 2026") == datetime(2026, 10, 8, 23, 59, 59)


def test_a_day_alone_lasts_to_its_end():
    assert parse_time("4 March 2027") == datetime(2027, 3, 4, 23, 59, 59)


@pytest.mark.parametrize(
    "text",
    [
        *("03/04/2027 10:00", "Montag 03.04.2027 10:00", "March 4", "4. März", "Friday", "", "9"),
        *("2027-03-04 9-11", "2027-03-04 9:00-11", "15-16 Jan 2027"),
        *("2027-02-30", "9999-12-31", "0001-01-01", "4 March 2027 midnight", "tomorrow"),
        *("2027-03-04 10:00 IST", "4 March 2027 10:00 est", "2027-03-04 10:00 +25:00"),
        *("2027-03-04 17:00-18:00", "2027-03-04 09:00-10:00", "2027-03-04 17:00 - 18:00"),
        *("2027-03-04 17:00 to 18:00", "4 March 2027 9:00am-10:00", "2027-03-04 17:00 18:00"),
    ],
)
def test_what_is_unclear_is_refused(text):
    with pytest.raises(CourseError):
        parse_time(text)


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2090, 1, 1)),
    st.sampled_from(["%Y-%m-%d %H:%M", "%A, %d %B %Y, %I:%M %p", "%b %d, %Y %I:%M%p"]),
)
def test_a_written_time_reads_back(time, spelling):
    assert parse_time(time.strftime(spelling)) == time.replace(second=0, microsecond=0)
