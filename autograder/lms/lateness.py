"""Work whose penalty cannot be worked out, because nobody said when it arrived."""

from datetime import datetime

from autograder.deadlines import Deadline
from autograder.grading.results import Result
from autograder.lms.records import Record


def lateness_is_open(result: Result, record: Record | None, deadline: Deadline) -> bool:
    if not (deadline.due and deadline.percent_per_day) or result.timestamp or record is None:
        return False
    if record.late is False:
        return False
    # Work that was collected before its due date was certainly on time.
    return deadline.days_late(result.student, datetime.fromisoformat(record.collected)) > 0
