"""Snakemake's scheduler sleeps while jobs run, and still keeps to a limit on jobs a second."""

from types import SimpleNamespace

import pytest
from snakemake.scheduling.job_scheduler import JobRateLimiter
from snakemake.settings.types import MaxJobsPerTimespan

from smilebench.pipeline.snakemake import scheduler


@pytest.mark.parametrize(
    ("seconds_since_a_start", "awaits_a_queue", "timers"), [(0.5, False, [1]), (2, False, []), (2, True, [1])]
)
def test_a_round_sets_a_timer_only_if_time_can_free_a_job(monkeypatch, seconds_since_a_start, awaits_a_queue, timers):
    clock, delays = [0.0], []
    monkeypatch.setattr("snakemake.scheduling.job_scheduler.time", SimpleNamespace(time=lambda: clock[0]))
    monkeypatch.setattr(scheduler, "_set_timer", lambda _, delay: delays.append(delay))
    limiter = JobRateLimiter(MaxJobsPerTimespan(100))
    limiter.register_jobs(1)
    clock[0] += seconds_since_a_start
    limiter.get_free_jobs()  # as each round does
    dag = SimpleNamespace(has_unfinished_queue_input_jobs=lambda: awaits_a_queue)
    scheduler.set_timer_if_needed(SimpleNamespace(workflow=SimpleNamespace(dag=dag), job_rate_limiter=limiter), 1)
    assert delays == timers


def test_jobs_that_the_limit_holds_back_still_run(workspace):
    workspace.config["methods"] = ["majority"]
    workspace.run("--max-jobs-per-timespan", "1/1s", target="tabulate")
    assert workspace.column("status") == ["ok", "ok"]
