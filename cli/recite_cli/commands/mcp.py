import click


@click.command()
def mcp() -> None:
    """Serve MCP on standard input and output.

    An MCP client starts this. Each request goes to the Recite at RECITE_URL, with the key in RECITE_API_KEY.
    """
    from recite_cli.api import Api

    api = Api.from_env()

    from recite_cli.mcp_stdio import relay

    relay(api.http)
