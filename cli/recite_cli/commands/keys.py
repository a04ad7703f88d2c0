from collections.abc import Sequence
from typing import Any

import click

from recite.domain.access import ALL_SCOPES, DEFAULT_ACCOUNT
from recite_cli.commands.options import json_option, print_json
from recite_cli.display.text import day, printable

ADMIN_KEY = "RECITE_ADMIN_KEY"
SCOPES = sorted(ALL_SCOPES)

id_argument = click.argument("key_id", metavar="ID")


@click.group()
def keys() -> None:
    """Issue, list, rotate and revoke keys.

    These need the admin secret in RECITE_ADMIN_KEY.
    """


@keys.command()
@click.argument("agent")
@click.option("--account", default=DEFAULT_ACCOUNT, show_default=True, help="Its keys share their memory.")
@click.option("--peer", help="The only peer that it reaches. All by default.")
@click.option("--scope", "scopes", multiple=True, type=click.Choice(SCOPES), help="Repeatable. All by default.")
@click.option("--name", help="What the key is for.")
@click.option("--expires", metavar="TIME", help="A date, or RFC 3339. Never by default.")
@json_option
def issue(
    agent: str,
    account: str,
    peer: str | None,
    scopes: Sequence[str],
    name: str | None,
    expires: str | None,
    as_json: bool,
) -> None:
    """Issue a key for AGENT, and print its secret once."""
    from recite_cli.api import Api

    api = Api.from_env(ADMIN_KEY)
    key = api.fetch(
        api.client.keys.issue, account, agent, scopes=scopes or SCOPES, peer=peer, name=name, expires_at=expires
    )
    (print_json if as_json else _show_issued)(key)


@keys.command("list")
@click.option("--account", help="Only this account's.")
@json_option
def list_(account: str | None, as_json: bool) -> None:
    """List all issued keys, oldest first."""
    from recite_cli.api import Api
    from recite_cli.display import screen

    api = Api.from_env(ADMIN_KEY)
    items = api.fetch(api.client.keys.list, account=account)
    if as_json:
        print_json({"items": items, "next_cursor": None})
    elif items:
        names = ["Id", "Account", "Agent", "Scopes", "Expires", "Name"]
        rows = [
            [key["id"], key["account"], key["agent"], _scopes(key), _expiry(key), key["name"] or ""] for key in items
        ]
        if any(key.get("peer_id") for key in items):
            names.append("Peer")
            rows = [[*row, key["peer_id"] or ""] for row, key in zip(rows, items, strict=True)]
        screen.table(names, rows)
    else:
        screen.remark("No issued key matches. Those in MEM_API_KEYS are not listed.")


@keys.command()
@id_argument
@json_option
def rotate(key_id: str, as_json: bool) -> None:
    """Give a key a new secret. The old one stops working."""
    from recite_cli.api import Api

    api = Api.from_env(ADMIN_KEY)
    key = api.fetch(api.client.keys.rotate, key_id)
    (print_json if as_json else _show_issued)(key)


@keys.command()
@id_argument
@json_option
def revoke(key_id: str, as_json: bool) -> None:
    """Delete a key. Its account's memory stays."""
    from recite_cli.api import Api

    api = Api.from_env(ADMIN_KEY)
    reply = api.fetch(api.client.keys.revoke, key_id)
    if as_json:
        print_json(reply)
    else:
        click.echo(printable(f"Revoked {reply['id']}."))


def _show_issued(key: Any) -> None:
    """Standard output gets only the secret, for `RECITE_API_KEY=$(recite keys issue ...)`."""
    bound = f", and reaches only the peer {key['peer_id']}" if key.get("peer_id") else ""
    about = f"Key {key['id']} is for {key['agent']} in {key['account']}{bound}. Scopes: {_scopes(key)}."
    click.echo(printable(f"{about} Expires: {_expiry(key)}. Its secret is shown only now:"), err=True)
    click.echo(printable(key["secret"]))


def _scopes(key: Any) -> str:
    return "all" if set(key["scopes"]) == ALL_SCOPES else ",".join(key["scopes"])


def _expiry(key: Any) -> str:
    return "expired" if key["expired"] else day(key["expires_at"]) or "never"
