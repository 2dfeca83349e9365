"""A real scheduler and two worker processes, all on the loopback interface."""

import socket

import psutil
import pytest

from autograder.errors import CourseError
from autograder.execution import cluster, run_jobs
from tests.execution.small_lesson import SQUARE, job, small_lesson

distributed = pytest.importorskip("distributed")


def a_class(tmp_path):
    answers = [
        "{n} * x",
        "1 / 0",
        "__import__('os').abort()",
        f"open({str(tmp_path / 'f')!r}, 'w')",
    ]
    return [
        job(f"double = lambda x: {answers[n % 4].replace('{n}', str(n))}", SQUARE, id=str(n))
        for n in range(32)
    ]


@pytest.mark.thorough
def test_outcomes_equal_a_local_runs_though_a_worker_is_killed(has_sandbox, tmp_path):
    shared, jobs = small_lesson(), a_class(tmp_path)
    local = {outcome.job_id: outcome for outcome in run_jobs(shared, jobs)}
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path),
        silence_logs=50,
    ) as scheduler:
        victim = psutil.Process(scheduler.workers[0].pid)
        remote = []
        for outcome in run_jobs(shared, jobs, scheduler=scheduler.scheduler_address):
            remote.append(outcome)
            if len(remote) == 10:
                victim.kill()
        assert len(remote) == len(jobs)
    assert {outcome.job_id: outcome for outcome in remote} == local
    assert not (tmp_path / "f").exists()


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(CourseError, match="No Dask scheduler answers"):
            list(run_jobs(small_lesson(), [job()], scheduler=address))


@pytest.mark.thorough
def test_a_scheduler_without_workers_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 2)
    with (
        distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as empty,
        pytest.raises(CourseError, match="no workers"),
    ):
        list(run_jobs(small_lesson(), [job()], scheduler=empty.scheduler_address))
