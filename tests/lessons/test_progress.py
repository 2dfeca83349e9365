import pytest

from course_lib.progress import progress


@pytest.mark.parametrize(
    ("count", "shown"),
    [(0, ""), (3, " 30% 60% 100%"), (995, "".join(f" {n}%" for n in range(10, 101, 10)))],
)
def test_the_line_grows_by_tenths(count, shown, capsys):
    assert list(progress(range(count), "Work")) == list(range(count))
    assert capsys.readouterr().out == f"Work:{shown}\n"


def test_an_item_counts_once_its_work_is_done(capsys):
    printed = [capsys.readouterr().out for _ in progress("ab", "Work")]
    assert printed == ["Work:", " 50%"]
