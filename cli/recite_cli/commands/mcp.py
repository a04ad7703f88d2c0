from urllib.parse import urlencode

import click


@click.command()
@click.option("--agent", is_flag=True, help="Serve the four tools of /mcp/agent, for the key's peer.")
@click.option("--peer", metavar="NAME", help="Serve those four tools for this peer.")
def mcp(agent: bool, peer: str | None) -> None:
    """Serve MCP on standard input and output.

    An MCP client starts this. Each request goes to the Recite at RECITE_URL, with the key in RECITE_API_KEY.
    """
    if peer is not None and not peer.strip():
        raise click.BadParameter("must not be empty.", param_hint="--peer")

    from recite_cli.api import Api

    api = Api.from_env()

    from recite_cli.mcp_stdio import relay

    query = "?" + urlencode({"peer": peer}) if peer else ""
    relay(api.http, f"/mcp/agent{query}" if agent or peer else "/mcp")
