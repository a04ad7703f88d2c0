"""What follows a deployment: a first key, and a check that the stack works."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click
import httpx

from recite.domain.access import ALL_SCOPES, DEFAULT_ACCOUNT
from recite_cli.api import Api
from recite_tooling.stack_state import describe

FIRST_KEY = {"account": DEFAULT_ACCOUNT, "agent": "agent", "name": "first", "scopes": sorted(ALL_SCOPES)}
CHECK_KEY = FIRST_KEY | {"account": "recite-check", "name": "make deploy"}
CHECK_KEY_LIFE = timedelta(hours=1)


def hand_over(cloudformation: Any, secrets: Any, stack_name: str, endpoint: str | None = None) -> str:
    """What to tell whoever deployed. `endpoint` replaces the stack's own, which on an emulator leads nowhere."""
    outputs = _outputs(cloudformation, stack_name, endpoint)
    with _admin(secrets, outputs) as admin:
        key = _first_key(admin)
    read = ["aws", "secretsmanager", "get-secret-value", "--region", secrets.meta.region_name]
    read += ["--secret-id", outputs["AdminSecret"], "--query", "SecretString", "--output", "text"]
    lines = ["Recite is deployed.", "", f"  export RECITE_URL={shlex.quote(outputs['Endpoint'])}"]
    if key:
        lines += [f"  export RECITE_API_KEY={key}", "", "Keep this key: it is shown only now."]
    else:
        lines += ["", "Your keys still work, so no new one was issued."]
    if "DomainTarget" in outputs:
        lines += [f"Point your domain's DNS record at {outputs['DomainTarget']}."]
    return "\n".join(
        [*lines, "The admin secret issues and rotates keys at /admin/keys. To read it:", "", f"  {shlex.join(read)}"]
    )


def check(
    cloudformation: Any, secrets: Any, stack_name: str, endpoint: str | None = None, options: Sequence[str] = ()
) -> int:
    """The exit status of `recite check`. An upgrade issues no first key, so the check always has one of its own."""
    outputs = _outputs(cloudformation, stack_name, endpoint)
    with _admin(secrets, outputs) as admin:
        # It expires in case this process dies before it can revoke it.
        expiry = (datetime.now(UTC) + CHECK_KEY_LIFE).isoformat()
        key = admin.call("POST", "/admin/keys", json=CHECK_KEY | {"expires_at": expiry})
        environment = os.environ | {"RECITE_URL": outputs["Endpoint"], "RECITE_API_KEY": key["secret"]}
        try:
            return subprocess.call([Path(sys.executable).with_name("recite"), "check", *options], env=environment)
        finally:
            admin.call("DELETE", f"/admin/keys/{key['id']}")


def _first_key(admin: Api) -> str | None:
    """Rotating on a redeploy would lock out whoever holds the key, so a stack that has any is left alone."""
    if admin.call("GET", "/admin/keys", params={"limit": 1})["items"]:
        return None
    return str(admin.call("POST", "/admin/keys", json=FIRST_KEY)["secret"])


def _outputs(cloudformation: Any, stack_name: str, endpoint: str | None) -> dict[str, str]:
    stack = describe(cloudformation, stack_name)
    outputs = {each["OutputKey"]: each["OutputValue"] for each in stack.get("Outputs", ())}
    if not outputs:
        raise click.ClickException(f"The stack {stack_name} has not been deployed.")
    return outputs | {"Endpoint": endpoint or outputs["Endpoint"]}


@contextmanager
def _admin(secrets: Any, outputs: dict[str, str]) -> Iterator[Api]:
    secret = secrets.get_secret_value(SecretId=outputs["AdminSecret"])["SecretString"].strip()
    with httpx.Client(base_url=outputs["Endpoint"], headers={"Authorization": f"Bearer {secret}"}, timeout=60) as http:
        yield Api(http)
