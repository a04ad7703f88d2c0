import click

from recite_cli.display.text import printable


@click.command(short_help="Embed memory again after a change of model.")
def reindex() -> None:
    """Embed an account's memory again after a change of RECITE_EMBEDDER, and give old claims their kinds and echoes.

    It acts on the server at RECITE_URL, for the account of RECITE_API_KEY. Memory stays in use meanwhile.
    """
    from recite_cli.api import Api

    api = Api.from_env()
    event_id = api.fetch(api.client.reindex)["event_id"]
    click.echo(f"Reindexing as event {event_id}. It goes on if you stop waiting.", err=True)
    event = api.wait_for_event(event_id)
    if event["status"] != "succeeded":
        raise click.ClickException(printable(event["error"]["message"]))
    click.echo(f"Embedded {event.get('done', 0)} items again.")
