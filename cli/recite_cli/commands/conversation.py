"""`recite say`, `recite ask` and `recite profile`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from recite_cli.commands.options import (
    json_option,
    metadata_option,
    peer_option,
    print_json,
    read_text,
    text_argument,
    timeout_option,
)

if TYPE_CHECKING:
    from recite_cli.api import Api

NOT_READY = 4
MAX_CLAIMS_SHOWN = 20


@click.command()
@text_argument
@peer_option
@click.option(
    "-s",
    "--session",
    default="cli",
    envvar="RECITE_SESSION",
    show_default=True,
    show_envvar=True,
    help="The conversation that it belongs to.",
)
@click.option(
    "--role",
    default="user",
    show_default=True,
    type=click.Choice(["user", "assistant", "system", "tool"]),
    help="Only a user's words give claims.",
)
@click.option("--at", metavar="TIME", help="When it was said, as a date or in RFC 3339. Now by default.")
@click.option("--verbatim", is_flag=True, help="Keep the whole text as one claim.")
@click.option("--source", "sources", metavar="ID", multiple=True, help="Make this source evidence for the peer.")
@timeout_option
@json_option
def say(
    words: Sequence[str],
    peer: str,
    session: str,
    role: str,
    at: str | None,
    verbatim: bool,
    sources: Sequence[str],
    timeout: int,
    as_json: bool,
) -> None:
    """Record a message, and show the claims that it gives.

    TEXT is - for standard input. Exits with 5 if the event fails or is quarantined, and 6 if the wait times out.
    """
    from recite_cli import calls
    from recite_cli.api import Api
    from recite_cli.display import screen

    api = Api.from_env()
    message = {"role": role, "content": read_text(words)}
    fields = {"created_at": at, "infer": not verbatim, "source_ids": sources}
    peer, receipt = calls.for_peer(api, peer, lambda whose: calls.record(api, whose, session, message, **fields))
    event = calls.await_event(api, receipt, timeout)
    if as_json:
        print_json(event)
    else:
        screen.warn(event["warnings"])
    calls.require_success(api, f"Event {event['event_id']}", event["status"], event["error"])
    if not as_json:
        with calls.already("The message is recorded, but its claims could not be read."):
            _show_derived(api, peer, event["claim_ids"])


def _show_derived(api: "Api", peer: str, claim_ids: Sequence[str]) -> None:
    from recite_cli.calls import read_claim
    from recite_cli.display import screen
    from recite_cli.display.claims import show_claims
    from recite_cli.display.text import counted

    if not claim_ids:
        screen.line(f"Recorded for {peer}. It gave no claim, but can be found as evidence.")
        return
    claims = [read_claim(api, claim_id) for claim_id in claim_ids[:MAX_CLAIMS_SHOWN]]
    screen.line(f"Recorded for {peer}, with {counted(len(claim_ids), 'claim')}.")
    show_claims(claims)
    if len(claim_ids) > len(claims):
        screen.remark(f"These are the first {len(claims)}. `recite claims` lists them all.")


@click.command()
@text_argument
@peer_option
@click.option("-s", "--session", help="Draw only on this conversation.")
@click.option("-n", "--limit", default=5, show_default=True, type=click.IntRange(1, 50), help="The most evidence.")
@click.option("--as-of", metavar="TIME", help="What was held true then. A date, or RFC 3339.")
@click.option("--preset", type=click.Choice(["accuracy", "efficient"]), help="efficient skips reranking.")
@click.option("--shared", is_flag=True, help="Also search the account's shared documents.")
@metadata_option("Only the shared documents with this metadata. Repeatable, and implies --shared.")
@json_option
def ask(
    words: Sequence[str],
    peer: str,
    session: str | None,
    limit: int,
    as_of: str | None,
    preset: str | None,
    shared: bool,
    metadata: dict[str, str],
    as_json: bool,
) -> None:
    """Ask a question, and get cited evidence or the reason for none.

    TEXT is - for standard input. Exits with 4 unless the status is ready.
    """
    from recite_cli import calls
    from recite_cli.api import Api

    api = Api.from_env()
    question = {"query": read_text(words), "session": session, "top_k": limit, "as_of": as_of, "preset": preset}
    documents = {"sources": "shared" if shared or metadata else None, "source_metadata": metadata or None}
    _, answer = calls.for_peer(api, peer, lambda whose: calls.ask(api, whose, **question, **documents))
    _show(answer, as_json)


@click.command()
@peer_option
@click.option("--max-tokens", default=400, show_default=True, type=click.IntRange(1, 100_000), help="The budget.")
@json_option
def profile(peer: str, max_tokens: int, as_json: bool) -> None:
    """Show what an assistant should always know of a peer.

    Exits with 4 unless the status is ready.
    """
    from recite_cli.api import Api
    from recite_cli.calls import for_peer

    api = Api.from_env()
    _, answer = for_peer(api, peer, lambda whose: api.fetch(api.client.profile, whose, max_tokens=max_tokens))
    _show(answer, as_json)


def _show(answer: Any, as_json: bool) -> None:
    from recite_cli.display.claims import show_answer

    (print_json if as_json else show_answer)(answer)
    if answer["status"] != "ready":
        raise click.exceptions.Exit(NOT_READY)
