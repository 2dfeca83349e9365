import pytest

from course_lib.models import dual_rounds


@pytest.fixture
def idle_blocks(monkeypatch):
    """Neither of the dual solver's Newton methods moves anything."""
    monkeypatch.setattr(dual_rounds.ActiveSet, "_follow", lambda *_: None)
    monkeypatch.setattr(dual_rounds, "interior_point", lambda alpha, *_: alpha)
