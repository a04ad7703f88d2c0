import click

from recite_cli.commands.options import ListsByDefault, json_option, print_json, timeout_option
from recite_cli.display.text import day


@click.group(cls=ListsByDefault)
def peers() -> None:
    """List and erase peers.

    `recite peers` is short for `recite peers list`.
    """


@peers.command("list")
@click.option("--prefix", help="Only those whose id starts with this.")
@click.option("--page", default=1, type=click.IntRange(1), help="From 1.")
@click.option("-n", "--limit", default=50, show_default=True, type=click.IntRange(1, 200), help="On a page.")
@json_option
def list_(prefix: str | None, page: int, limit: int, as_json: bool) -> None:
    """List peers by id."""
    from recite_cli.api import Api
    from recite_cli.display import screen

    api = Api.from_env()
    reply = api.fetch(api.client.peers.page, page, size=limit, prefix=prefix)
    if as_json:
        print_json(reply)
    elif reply["items"]:
        screen.table(["Since", "Peer"], ((day(each["created_at"]), each["id"]) for each in reply["items"]))
    else:
        screen.remark("No peer matches.")
    if (more := reply["total"] - page * limit) > 0:
        screen.remark(f"{more:,} more. Add --page {page + 1} for the next.")


@peers.command()
@click.argument("peer")
@timeout_option
@json_option
def erase(peer: str, timeout: int, as_json: bool) -> None:
    """Erase a peer's messages, claims and private sources, for good."""
    from recite_cli import calls
    from recite_cli.api import Api
    from recite_cli.display import screen

    api = Api.from_env()
    event_id = api.fetch(api.client.peers.erase, peer)["event_id"]
    with calls.already(f"The erasure was accepted as event {event_id}, but its outcome is unknown."):
        event = api.wait_for_event(event_id, timeout)
    if as_json:
        print_json(event)
    calls.require_success(api, f"Event {event_id}", event["status"], event["error"])
    if not as_json:
        screen.line(f"Erased the peer {peer}.")
