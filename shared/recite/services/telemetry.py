"""Logs and metrics. They hold route templates, statuses and code locations, never a path, a body or a key."""

import os
import traceback

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from botocore.exceptions import ClientError

SERVICE = os.environ.get("POWERTOOLS_SERVICE_NAME", "recite")
logger = Logger(service=SERVICE)


def log_failure(error: BaseException) -> None:
    """An exception's message can quote the data that caused it, so only its type and place are logged."""
    places = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(error.__traceback__)]
    cause = type(error.__cause__).__name__ if error.__cause__ else None
    codes = [each.response["Error"].get("Code") for each in (error, error.__cause__) if isinstance(each, ClientError)]
    logger.error("failure", error=type(error).__name__, cause=cause, aws_code=next(iter(codes), None), stack=places)


def log_request(request_id: str, method: str, route: str | None, status: int, milliseconds: float) -> None:
    logger.info("request", request_id=request_id, method=method, route=route, status=status, ms=round(milliseconds, 1))
    _emit(("Latency", MetricUnit.Milliseconds, milliseconds), ("ServerErrors", MetricUnit.Count, int(status >= 500)))


def log_tool(request_id: str, tool: str, status: int) -> None:
    """A failed MCP tool is an HTTP 200, which the gateway's own metric does not count."""
    logger.info("tool", request_id=request_id, tool=tool, status=status)
    if status >= 500:
        _emit(("FailedTools", MetricUnit.Count, 1))


def log_batch(received: int, failed: int) -> None:
    logger.info("batch", received=received, failed=failed)
    _emit(("Wakeups", MetricUnit.Count, received), ("FailedWakeups", MetricUnit.Count, failed))


def log_failed_job(job_id: str, kind: str, code: str) -> None:
    """The worker returns normally after it records a failure, so no metric of Lambda's or the queue's counts it."""
    logger.error("job_failed", job_id=job_id, kind=kind, code=code)
    _emit(("FailedJobs", MetricUnit.Count, 1))


def log_oldest_job(milliseconds: int) -> None:
    _emit(("OldestJobAge", MetricUnit.Seconds, milliseconds / 1000))


def _emit(*measures: tuple[str, MetricUnit, float]) -> None:
    # Not the shared Metrics, whose state the local server's threads would mix.
    metrics = EphemeralMetrics(namespace="Recite", service=SERVICE)
    for name, unit, value in measures:
        metrics.add_metric(name, unit, value)
    metrics.flush_metrics()
