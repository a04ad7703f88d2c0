"""Builds, deploys with the caller's AWS settings, then hands over and checks the stack. Arguments go to SAM."""

import argparse
import os
import shlex
import subprocess
import sys
import tomllib
from typing import Any

import boto3
import click
from botocore.exceptions import BotoCoreError, ClientError

from recite_tooling.account_limits import check_concurrency, explain_memory_cap
from recite_tooling.handover import check, hand_over
from recite_tooling.layers import ARCHITECTURE_VARIABLE, MACHINES
from recite_tooling.offline import offline_environment
from recite_tooling.paths import ROOT, SAM
from recite_tooling.stack_state import chosen, describe, failures

CONFIG = ROOT / "infra" / "samconfig.toml"
# CloudFormation can only delete a stack whose creation has failed.
NEVER_CREATED = ("ROLLBACK_COMPLETE", "ROLLBACK_FAILED", "ROLLBACK_IN_PROGRESS")


def deploy(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--stack-name", default=tomllib.loads(CONFIG.read_text())["default"]["global"]["parameters"]["stack_name"]
    )
    parser.add_argument("--region")
    parser.add_argument("--profile")
    options, _ = parser.parse_known_args(arguments)
    session = boto3.Session(profile_name=options.profile, region_name=options.region)
    cloudformation, secrets = session.client("cloudformation"), session.client("secretsmanager")
    # Asking first also reports missing credentials before the build and not after it.
    before = describe(cloudformation, options.stack_name)
    if before.get("StackStatus") in NEVER_CREATED:
        raise click.ClickException(_explain_failure(cloudformation, before, options.profile))
    check_concurrency(session.client("lambda"), arguments, before)
    if _sam(["build"], offline_environment() | {ARCHITECTURE_VARIABLE: architecture(arguments, before)}):
        raise click.ClickException("The build failed, so nothing was deployed.")
    if _sam(["deploy", "--config-file", str(CONFIG), *arguments], dict(os.environ)):
        after = describe(cloudformation, options.stack_name)
        # If the stack is as it was, its events are those of an earlier deployment.
        explanation = _explain_failure(cloudformation, after, options.profile) if after and after != before else ""
        raise click.ClickException(f"The deployment failed. {explanation}".strip())
    # The key is shown first, so that no failure of the check can lose it.
    click.echo(hand_over(cloudformation, secrets, options.stack_name) + "\n\nRunning `recite check`:\n")
    if check(cloudformation, secrets, options.stack_name):
        raise click.ClickException("The stack is deployed, but its check failed. The cause is above.")


def architecture(arguments: list[str], stack: dict[str, Any]) -> str:
    """What the functions will run on."""
    name = chosen("Architecture", arguments, stack) or "x86_64"
    if name not in MACHINES:
        raise click.ClickException(f"Architecture must be one of: {', '.join(MACHINES)}.")
    return name


def _explain_failure(cloudformation: Any, stack: dict[str, Any], profile: str | None) -> str:
    steps = [explain_memory_cap(failures(cloudformation, stack))]
    if stack["StackStatus"] in NEVER_CREATED:
        delete = [str(SAM), "delete", "--stack-name", stack["StackName"], "--region", cloudformation.meta.region_name]
        delete += ["--profile", profile] if profile else []
        steps += [f"The stack was never created. Delete it before you deploy again:\n\n  {shlex.join(delete)}"]
    return "\n\n".join(filter(None, steps))


def _sam(arguments: list[str], environment: dict[str, str]) -> int:
    return subprocess.call([SAM, *arguments], cwd=ROOT, env=environment)


if __name__ == "__main__":
    try:
        deploy(sys.argv[1:])
    except (BotoCoreError, ClientError, click.ClickException) as failure:
        sys.exit(f"Error: {failure}")
