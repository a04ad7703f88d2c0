"""Builds, deploys with the caller's AWS settings, and hands over the stack. Arguments go to `sam deploy`."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tomllib
from typing import Any

import boto3
import click
import httpx
from botocore.exceptions import BotoCoreError, ClientError

from recite.domain.access import ALL_SCOPES, DEFAULT_ACCOUNT
from recite_cli.api import Api
from recite_tooling.layers import ARCHITECTURE_VARIABLE, MACHINES
from recite_tooling.offline import offline_environment
from recite_tooling.paths import ROOT, SAM

CONFIG = ROOT / "infra" / "samconfig.toml"
FIRST_KEY = {"account": DEFAULT_ACCOUNT, "agent": "agent", "name": "first", "scopes": sorted(ALL_SCOPES)}
ARCHITECTURE_OVERRIDE = re.compile(r"""\bArchitecture(?:=|,ParameterValue=)["']?(\w+)""")


def deploy(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--stack-name", default=tomllib.loads(CONFIG.read_text())["default"]["global"]["parameters"]["stack_name"]
    )
    parser.add_argument("--region")
    parser.add_argument("--profile")
    options, _ = parser.parse_known_args(arguments)
    session = boto3.Session(profile_name=options.profile, region_name=options.region)
    # Asking first also reports missing credentials before the build and not after it.
    before = _describe(session.client("cloudformation"), options.stack_name)
    _sam(["build"], offline_environment() | {ARCHITECTURE_VARIABLE: architecture(arguments, before)})
    _sam(["deploy", "--config-file", str(CONFIG), *arguments], dict(os.environ))
    print(hand_over(session.client("cloudformation"), session.client("secretsmanager"), options.stack_name))


def architecture(arguments: list[str], stack: dict[str, Any]) -> str:
    """What the functions will run on: a deployment keeps each parameter that it does not override."""
    kept = {each["ParameterKey"]: each["ParameterValue"] for each in stack.get("Parameters", ())}
    chosen: str = [kept.get("Architecture", "x86_64"), *ARCHITECTURE_OVERRIDE.findall(" ".join(arguments))][-1]
    if chosen not in MACHINES:
        raise click.ClickException(f"Architecture must be one of: {', '.join(MACHINES)}.")
    return chosen


def hand_over(cloudformation: Any, secrets: Any, stack_name: str, endpoint: str | None = None) -> str:
    """What to tell whoever deployed. `endpoint` replaces the stack's own, which on an emulator leads nowhere."""
    stack = _describe(cloudformation, stack_name)
    outputs = {each["OutputKey"]: each["OutputValue"] for each in stack.get("Outputs", ())}
    if not outputs:
        raise click.ClickException(f"The stack {stack_name} has not been deployed.")
    endpoint = endpoint or outputs["Endpoint"]
    admin_secret = secrets.get_secret_value(SecretId=outputs["AdminSecret"])["SecretString"].strip()
    with httpx.Client(base_url=endpoint, headers={"Authorization": f"Bearer {admin_secret}"}, timeout=60) as http:
        key = _first_key(Api(http))
    read = ["aws", "secretsmanager", "get-secret-value", "--region", secrets.meta.region_name]
    read += ["--secret-id", outputs["AdminSecret"], "--query", "SecretString", "--output", "text"]
    lines = ["Recite is deployed.", "", f"  export RECITE_URL={shlex.quote(endpoint)}"]
    if key:
        lines += [f"  export RECITE_API_KEY={key}", "", "Keep this key: it is shown only now."]
    else:
        lines += ["", "Your keys still work, so no new one was issued."]
    if "DomainTarget" in outputs:
        lines += [f"Point your domain's DNS record at {outputs['DomainTarget']}."]
    return "\n".join(
        [*lines, "The admin secret issues and rotates keys at /admin/keys. To read it:", "", f"  {shlex.join(read)}"]
    )


def _first_key(admin: Api) -> str | None:
    """Rotating on a redeploy would lock out whoever holds the key, so a stack that has any is left alone."""
    if admin.call("GET", "/admin/keys", params={"limit": 1})["items"]:
        return None
    return str(admin.call("POST", "/admin/keys", json=FIRST_KEY)["secret"])


def _describe(cloudformation: Any, stack_name: str) -> dict[str, Any]:
    """Empty for a stack that does not exist."""
    try:
        return dict(cloudformation.describe_stacks(StackName=stack_name)["Stacks"][0])
    except ClientError as error:
        if "does not exist" in str(error):
            return {}
        raise


def _sam(arguments: list[str], environment: dict[str, str]) -> None:
    if status := subprocess.call([SAM, *arguments], cwd=ROOT, env=environment):
        sys.exit(status)


if __name__ == "__main__":
    try:
        deploy(sys.argv[1:])
    except (BotoCoreError, ClientError, click.ClickException) as failure:
        sys.exit(f"Error: {failure}")
