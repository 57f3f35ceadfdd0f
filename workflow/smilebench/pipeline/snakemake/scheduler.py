"""Let Snakemake's scheduler sleep while jobs run.

It sets a timer after each round, in case its limit on jobs a second has held some back, and each timer starts a round.
So every finished job adds a round a second for good, and the suite's rounds would take half a core.
"""

from typing import Any

from snakemake.scheduling.job_scheduler import JobScheduler

_set_timer = JobScheduler._schedule_reevalutation


def set_timer_if_needed(scheduler: Any, delay: int) -> None:
    """The limit holds nothing back unless a job has started within its span. A job that ends starts a round itself."""
    if scheduler.workflow.dag.has_unfinished_queue_input_jobs() or scheduler.job_rate_limiter._jobs:
        _set_timer(scheduler, delay)


def spare_idle_rounds() -> None:
    """Have every scheduler of this process set its timers so."""
    JobScheduler._schedule_reevalutation = set_timer_if_needed
