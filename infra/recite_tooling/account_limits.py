"""Says what to pass or raise when an AWS account's Lambda quotas are too low, as a new account's are."""

import re
from typing import Any

import click
from botocore.exceptions import ClientError

from recite_local.template import load
from recite_tooling.stack_state import chosen

USUAL_CONCURRENCY = 1000
# The least that the template allows.
FEWEST_WORKERS, LEAST_MEGABYTES = 2, 512
MEMORY_REFUSAL = re.compile(r"MemorySize.*?less than or equal to (\d+)")


def check_concurrency(functions: Any, arguments: list[str], stack: dict[str, Any]) -> None:
    """Stops a deployment whose workers could starve the API by default. A number that someone chose gets a warning."""
    try:
        limits = functions.get_account_settings()["AccountLimit"]
    except ClientError as error:
        click.echo(f"Warning: the account's Lambda quotas could not be read, so they are unchecked. {error}", err=True)
        return
    given = chosen("WorkerConcurrency", arguments, stack)
    workers = click.INT(given or load().defaults["WorkerConcurrency"])
    shared = limits["UnreservedConcurrentExecutions"]
    if workers <= max(FEWEST_WORKERS, shared // 2):
        return
    overrides = f"WorkerConcurrency={max(FEWEST_WORKERS, shared // 3)}"
    # No API reports the cap on memory. A stack that exists has already passed it.
    may_be_capped = limits["ConcurrentExecutions"] < USUAL_CONCURRENCY and "Outputs" not in stack
    unsized = may_be_capped and chosen("MemorySize", arguments, stack) is None
    lines = [
        f"This account runs {shared} Lambda invocations at once in {functions.meta.region_name}, "
        f"so {workers} workers could leave too few for the API. Add to your arguments:",
        _command(f"{overrides} MemorySize={LEAST_MEGABYTES}" if unsized else overrides),
        'Or raise Lambda\'s "Concurrent executions" in the Service Quotas console.',
    ]
    if unsized:
        lines[-1] += f" A new account may also cap memory at {LEAST_MEGABYTES} MB, which AWS shows only by refusing."
    if given is None:
        raise click.ClickException("\n\n".join(lines))
    click.echo("Warning: " + "\n\n".join(lines), err=True)


def explain_memory_cap(reasons: list[str]) -> str | None:
    """None unless one of CloudFormation's `reasons` is Lambda's refusal of the memory size."""
    refusal = MEMORY_REFUSAL.search("\n".join(reasons))
    if refusal is None:
        return None
    return (
        f"This account caps a Lambda function at {refusal[1]} MB. AWS lifts the cap as an account is used, "
        f"or you can ask AWS Support. Until then, add to your arguments:\n\n{_command(f'MemorySize={refusal[1]}')}"
    )


def _command(overrides: str) -> str:
    return f'  make deploy ARGS="--parameter-overrides {overrides}"'
