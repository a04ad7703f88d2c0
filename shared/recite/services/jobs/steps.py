"""A job of any length, as small steps that are each safe to repeat."""

from collections.abc import Callable
from typing import Any

from recite.services.jobs.states import enqueue, finish, send_wakeup, unfinished_job
from recite.services.runtime import Runtime
from recite.store.contention import retry_on_conflict
from recite.store.job_items import JobItem

# Well inside the time that the worker reserves for one delivery.
SLICE_MS = 45_000

Progress = dict[str, Any]
"""A step's notes for the next one. They stay on the job, so they must hold no user text."""
Step = Callable[[Progress], bool]
"""Returns whether there is more to do."""


def run_steps(runtime: Runtime, job: JobItem, step: Step) -> None:
    """Call `step` until it returns False. When this delivery's time is up, another takes over."""
    progress, deadline = dict(job.result), runtime.clock() + SLICE_MS
    while (more := step(progress)) and runtime.clock() < deadline:
        pass
    _save(runtime, job, progress, more)
    if more:
        send_wakeup(runtime, job)


def in_stages(*stages: Step) -> Step:
    """One step of the first stage that is not over."""

    def step(progress: Progress) -> bool:
        stage = progress.get("stage", 0)
        progress["stage"] = stage + (not stages[stage](progress))
        return bool(progress["stage"] < len(stages))

    return step


def only_while(writers_are_out: Callable[[], bool], step: Step) -> Step:
    """An erasure that died after it let writers back in starts again, and must spare what they have written since."""
    return lambda progress: writers_are_out() and step(progress)


@retry_on_conflict
def _save(runtime: Runtime, started: JobItem, progress: Progress, more: bool) -> None:
    if job := unfinished_job(runtime, started):
        # A finished job's row stays, so it lets go of what it was about.
        job.result, job.params = progress, job.params if more else {}
        runtime.table.transact(enqueue(runtime, job) if more else finish(runtime, job, "succeeded"))
