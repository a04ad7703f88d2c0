"""Runs one job to a final status. A delivery may come twice, or die at any point."""

from collections.abc import Callable

from recite.api.v1.messages import Failure
from recite.domain.errors import Misconfigured, TooLarge, Unavailable
from recite.services.erasure.account import erase_account
from recite.services.erasure.agent import erase_agent
from recite.services.erasure.event import erase_event
from recite.services.erasure.expiry import expire_session
from recite.services.erasure.peer import erase_peer
from recite.services.erasure.session import erase_part, erase_session
from recite.services.erasure.source import erase_source
from recite.services.jobs.states import MAX_ATTEMPTS, JobFailed, find_job, finish, unfinished_job
from recite.services.messages.derive import derive
from recite.services.messages.transcript import show_in_transcript
from recite.services.runtime import Runtime
from recite.services.sources.ingest import ingest
from recite.services.telemetry import log_failed_job, log_failure
from recite.services.worker.reindex import reindex
from recite.store.contention import retry_on_conflict
from recite.store.job_items import JobItem

# Each commits its results together with `finish`.
WORK: dict[str, Callable[[Runtime, JobItem], None]] = {
    "messages": derive,
    "reindex": reindex,
    "ingest": ingest,
    "erase_source": erase_source,
    "erase_peer": erase_peer,
    "erase_session": erase_session,
    "erase_part": erase_part,
    "expire_session": expire_session,
    "erase_event": erase_event,
    "erase_agent": erase_agent,
    "erase_account": erase_account,
}

# Shorter than the time for which the queue holds back a crashed worker's message, so every redelivery is recorded.
FIRST_DELIVERY_MS = 30_000


def run_job(runtime: Runtime, account: str, job_id: str) -> None:
    """Raises `Unavailable` when the job should be delivered again."""
    job = _start(runtime, account, job_id)
    if job is None:
        return
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise JobFailed("gave_up", f"The job was interrupted {MAX_ATTEMPTS} times.", retryable=True)
        WORK[job.kind](runtime, job)
    except JobFailed as error:
        _fail(runtime, job, error.failure)
    except TooLarge as error:
        _fail(runtime, job, Failure(code="too_large", message=str(error), retryable=True))
    except Misconfigured as error:
        _fail(runtime, job, Failure(code="misconfigured", message=str(error), retryable=True))
    except Unavailable as error:
        if not job.attempts:
            _start(runtime, account, job_id, record=True)
        if job.attempts < MAX_ATTEMPTS:
            raise
        _fail(runtime, job, Failure(code="unavailable", message=str(error), retryable=True))
    except Exception as error:
        log_failure(error)
        message = f"The job failed unexpectedly ({type(error).__name__}). The worker's log has the details."
        _fail(runtime, job, Failure(code="internal_error", message=message, retryable=True))


@retry_on_conflict
def _start(runtime: Runtime, account: str, job_id: str, *, record: bool = False) -> JobItem | None:
    job = find_job(runtime, account, job_id)
    if job is None or not job.unfinished:
        return None
    if not record and _is_quick(runtime, job):
        return job
    job.status, job.updated_at = "running", runtime.clock()
    job.attempts += 1
    runtime.table.transact([job.put_if_unchanged()])
    return job


def _is_quick(runtime: Runtime, job: JobItem) -> bool:
    """Whether this is a first attempt that will end too soon for `running` to be worth a write."""
    is_first = not job.attempts and runtime.clock() - job.updated_at < FIRST_DELIVERY_MS
    return is_first and "brief" in job.params and runtime.language_model is None


@retry_on_conflict
def _fail(runtime: Runtime, started: JobItem, failure: Failure) -> None:
    if job := unfinished_job(runtime, started):
        hide = show_in_transcript(runtime, job, shown=False)
        runtime.table.transact([*finish(runtime, job, "failed", failure), *hide])
        # An erasure overtook it, as someone asked, so there is nothing for an operator to mend.
        if failure.code != "erased":
            log_failed_job(job.id, job.kind, failure.code)
