from typing import Any

import click

from recite_cli.commands.options import ListsByDefault, json_option, print_json
from recite_cli.display.text import counted, printable

ADMIN_KEY = "RECITE_ADMIN_KEY"
FOREVER = "forever"


@click.group(cls=ListsByDefault)
def accounts() -> None:
    """List accounts, and set how long they keep sessions.

    These need the admin secret in RECITE_ADMIN_KEY. `recite accounts` is short for `recite accounts list`.
    """


@accounts.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List all accounts by name."""
    from recite_cli.api import Api
    from recite_cli.display import screen

    api = Api.from_env(ADMIN_KEY)
    items = api.fetch(api.client.accounts.list)
    if as_json:
        print_json({"items": items})
    elif items:
        screen.table(["Account", "Retention"], ((each["account"], _retention(each)) for each in items))
    else:
        screen.remark("There is no account yet. `recite keys issue` starts one.")


def _as_days(_context: click.Context, _argument: click.Parameter, text: str) -> int | None:
    if text.strip().lower() == FOREVER:
        return None
    try:
        return int(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a number of days nor {FOREVER}.") from None


@accounts.command()
@click.argument("account")
@click.argument("days", metavar=f"DAYS|{FOREVER}", callback=_as_days)
@json_option
def retain(account: str, days: int | None, as_json: bool) -> None:
    """Erase ACCOUNT's sessions once they have had no write for DAYS.

    This covers the sessions that it has now, claims that have no other evidence, and the old private sources of peers
    that have been silent as long. An erasure cannot be undone.
    """
    from recite_cli.api import Api

    api = Api.from_env(ADMIN_KEY)
    reply = api.fetch(api.client.accounts.retain, account, days)
    if as_json:
        print_json(reply)
    else:
        click.echo(printable(f"The retention of {reply['account']} is now {_retention(reply)}."))


def _retention(account: Any) -> str:
    return counted(account["retention_days"], "day") if account["retention_days"] else FOREVER
