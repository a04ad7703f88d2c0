import json

import click


@click.command()
def openapi() -> None:
    """Print the OpenAPI document of all the functions."""
    from recite_local.openapi import merged_document

    click.echo(json.dumps(merged_document(), indent=2))
