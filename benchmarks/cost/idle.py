"""A month of an empty stack that gets no requests, worked out from template.yaml with its default parameters."""

from collections import Counter

from benchmarks.cost.prices import Quantities, scaled
from benchmarks.cost.stack import Stack
from recite_local.template import Template

MONTH_SECONDS = 730 * 3600
# Lambda keeps five long polls open on an empty queue, and no fewer once MaximumConcurrency is set.
POLLERS, POLL_SECONDS = 5, 20
# Assumed: a scheduled function starts cold once an hour, and SAM's bucket holds one build.
COLD_STARTS, COLD_START_SECONDS, BUILD_GB = 730, 3, 0.25
_RUNS = 20

MONTHLY = {
    "AWS::CloudWatch::Dashboard": "dashboard_months",
    "AWS::CloudWatch::Alarm": "alarm_months",
    "AWS::SecretsManager::Secret": "secret_months",
}
BILLED_BY_USE = {
    "AWS::DynamoDB::Table",
    "AWS::IAM::ManagedPolicy",
    "AWS::IAM::Role",
    "AWS::Logs::LogGroup",
    "AWS::S3::Bucket",
    "AWS::S3::BucketPolicy",
    "AWS::SQS::Queue",
    "AWS::Serverless::Function",
    "AWS::Serverless::HttpApi",
    "AWS::Serverless::LayerVersion",
}


def standing(template: Template) -> dict[str, Quantities]:
    """What is billed for existing. Every resource with a condition is off by default."""
    types = Counter(each["Type"] for each in template.resources.values() if "Condition" not in each)
    if unknown := types.keys() - MONTHLY.keys() - BILLED_BY_USE:
        raise SystemExit(f"Say in benchmarks/cost/idle.py what these cost when idle: {', '.join(sorted(unknown))}")
    return {f"{types[kind]} x {kind}": {price: types[kind]} for kind, price in MONTHLY.items() if types[kind]} | {
        "Polling the empty queue": {"queue_requests": POLLERS * MONTH_SECONDS / POLL_SECONDS},
        "The build in SAM's bucket": {"blob_gb_months": BUILD_GB},
    }


def scheduled(template: Template, stack: Stack) -> dict[str, Quantities]:
    lines: dict[str, Quantities] = {}
    for function, seconds in template.schedules.items():
        stack.run_scheduled(function)
        stack.meter.reset()
        stack.metrics.clear()
        for _ in range(_RUNS):
            stack.run_scheduled(function)
        runs = MONTH_SECONDS / seconds
        month = scaled(stack.meter.billed, runs / _RUNS)
        month["gb_seconds"] += COLD_STARTS * COLD_START_SECONDS * template.megabytes(function) / 1024
        if template.resources[function]["Properties"].get("Tracing") == "PassThrough":
            del month["traces"]
        # DynamoDB keeps a caller's table key for five minutes, so each run has it decrypted again.
        lines[f"{runs:,.0f} runs of {function}"] = month | {"kms_requests": runs, "metric_months": len(stack.metrics)}
    return lines
