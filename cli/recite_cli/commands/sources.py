import click

from recite_cli.commands.options import ListsByDefault, json_option, print_json, timeout_option


@click.group(cls=ListsByDefault)
def sources() -> None:
    """List and erase ingested documents.

    `recite sources` is short for `recite sources list`.
    """


@sources.command("list")
@click.option("-p", "--peer", help="Only this peer's private sources.")
@click.option("--shared", is_flag=True, help="Only the shared sources.")
@json_option
def list_(peer: str | None, shared: bool, as_json: bool) -> None:
    """List all sources by name, but not those that were replaced."""
    from recite_cli.api import Api
    from recite_cli.display import screen
    from recite_cli.display.sources import show_sources

    if shared and peer is not None:
        raise click.UsageError("Give --peer or --shared, not both. A peer's sources are private.")
    api = Api.from_env()
    found = api.fetch(api.client.sources.list, peer=peer, shared=shared)
    if as_json:
        print_json({"sources": found})
    elif found:
        show_sources(found)
    else:
        screen.remark("No source matches. `recite ingest` adds one.")


@sources.command()
@click.argument("source_id", metavar="ID")
@timeout_option
@json_option
def erase(source_id: str, timeout: int, as_json: bool) -> None:
    """Erase a source and its text, for good."""
    from recite_cli import calls
    from recite_cli.api import Api
    from recite_cli.display import screen

    api = Api.from_env()
    reply = api.fetch(api.client.sources.erase, source_id.strip())
    with calls.already(f"The erasure was accepted as job {reply['job']['id']}, but its outcome is unknown."):
        job = api.wait_for_job(reply["job"]["id"], timeout)
    if as_json:
        print_json(reply | {"job": job})
    calls.require_success(api, f"Job {job['id']}", job["status"], job["failure"])
    if not as_json:
        screen.line(f"Erased {source_id.strip()}.")
