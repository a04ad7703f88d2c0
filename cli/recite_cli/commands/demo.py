import click

from recite_cli.commands.options import json_option, print_json


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Load a small invented story, and show what Recite makes of it.

    It adds notes with the metadata demo=true, the core key demo/goal, the pool demo-bakery and the peer demo-ines.
    Running it again adds nothing.
    """
    from recite_cli.api import Api
    from recite_cli.demo.loading import load
    from recite_cli.demo.telling import tell

    api = Api.from_env()
    replies = load(api)
    if as_json:
        print_json(replies)
    else:
        tell(replies, api.url)
