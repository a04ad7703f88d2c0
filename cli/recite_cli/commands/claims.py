from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from recite_cli.commands.options import ListsByDefault, json_option, peer_option, print_json, read_text, text_argument

if TYPE_CHECKING:
    from recite_client import Recite

STATES = ("current", "disputed", "superseded", "withdrawn")
LARGEST_PAGE = 200

id_argument = click.argument("claim_id", metavar="ID")
reason_option = click.option("--reason", help="Kept in the claim's history.")
revision_option = click.option(
    "--revision", help="Refuse if the claim has changed since this revision, which `claims show` prints."
)


@click.group(cls=ListsByDefault)
def claims() -> None:
    """List, show, correct, approve and withdraw claims.

    `recite claims [PEER]` is short for `recite claims list [PEER]`.
    """


@claims.command("list")
@click.argument("named_peer", metavar="[PEER]", required=False)
@peer_option
@click.option("-s", "--session", help="Only those from this conversation.")
@click.option(
    "--state",
    "states",
    multiple=True,
    type=click.Choice([*STATES, "all"], case_sensitive=False),
    help="Repeatable. current and disputed by default.",
)
@click.option("--page", default=1, type=click.IntRange(1), help="From 1.")
@click.option("-n", "--limit", default=50, show_default=True, type=click.IntRange(1, LARGEST_PAGE), help="On a page.")
@json_option
def list_(
    named_peer: str | None, peer: str, session: str | None, states: Sequence[str], page: int, limit: int, as_json: bool
) -> None:
    """List a peer's claims, latest first."""
    from recite_cli.api import Api
    from recite_cli.calls import for_peer
    from recite_cli.display import screen
    from recite_cli.display.claims import show_claims
    from recite_cli.display.text import counted

    api, state = Api.from_env(), STATES if "all" in states else states or None

    def read(whose: str) -> Any:
        return api.fetch(api.client.claims.page, whose, page, size=limit, state=state, session=session)

    peer, reply = for_peer(api, peer, read) if named_peer is None else (named_peer, read(named_peer))
    total = reply["total"]
    if as_json:
        print_json(reply)
    elif reply["items"]:
        show_claims(reply["items"])
    elif total:
        screen.remark(f"Page {page} is past the end of {counted(total, 'claim')}.")
    else:
        screen.remark(f"No claims match for the peer {peer}.")
    if total > page * limit:
        screen.remark(f"{total - page * limit:,} more of {total:,}. Add --page {page + 1} for the next.")


@claims.command()
@id_argument
@json_option
def show(claim_id: str, as_json: bool) -> None:
    """Show a claim with its citations and history."""
    from recite_cli.api import Api
    from recite_cli.calls import read_claim
    from recite_cli.display.claims import show_claim

    api = Api.from_env()
    claim, history = read_claim(api, claim_id), api.fetch(api.client.claims.history, claim_id.strip())
    if as_json:
        print_json(claim | {"history": history})
    else:
        show_claim(claim, history)


@claims.command()
@id_argument
@text_argument
@reason_option
@revision_option
@click.option("--valid-at", metavar="TIME", help="When the new words became true, if not all along.")
@json_option
def correct(
    claim_id: str, words: Sequence[str], reason: str | None, revision: str | None, valid_at: str | None, as_json: bool
) -> None:
    """Give a claim new words. TEXT is - for standard input."""
    reply = _change(
        lambda client: client.claims.correct,
        claim_id,
        revision,
        content=read_text(words),
        reason=reason,
        valid_at=valid_at,
    )
    approve_it = f"Corrected. Answers warn of it until you run: recite claims approve {reply['id']}"
    _report(reply, as_json, approve_it if reply["state"] == "current" else reply["message"])


@claims.command()
@id_argument
@revision_option
@json_option
def approve(claim_id: str, revision: str | None, as_json: bool) -> None:
    """Accept a correction, or this side of a dispute."""
    reply = _change(lambda client: client.claims.approve, claim_id, revision)
    _report(reply, as_json, f"Approved {reply['id']}: {reply['content']}")


@claims.command()
@id_argument
@reason_option
@revision_option
@json_option
def withdraw(claim_id: str, reason: str | None, revision: str | None, as_json: bool) -> None:
    """Stop serving a claim, for good. Its history stays."""
    reply = _change(lambda client: client.claims.withdraw, claim_id, revision, reason=reason)
    _report(reply, as_json, f"Withdrew {reply['id']}.")


def _change(
    method: Callable[["Recite"], Callable[..., Any]], claim_id: str, revision: str | None, **fields: str | None
) -> Any:
    from recite_cli.api import Api
    from recite_cli.calls import read_claim

    api = Api.from_env()
    if revision is None:
        revision = read_claim(api, claim_id)["head_revision"]
    return api.fetch(method(api.client), claim_id.strip(), head_revision=revision, **fields)


def _report(reply: Any, as_json: bool, sentence: str) -> None:
    from recite_cli.display.text import printable

    if as_json:
        print_json(reply)
    else:
        click.echo(printable(sentence))
