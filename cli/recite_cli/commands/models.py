import os
from pathlib import Path

import click


@click.command(short_help="Copy the model files, for use with no network.")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def models(folder: Path) -> None:
    """Put the model files in DIR, for use as RECITE_MODELS on a machine with no network.

    RECITE_READER=none leaves the reader out.
    """
    from recite_local.models import copy_models

    folder = folder.expanduser()
    reader = [] if os.environ.get("RECITE_READER", "").strip().lower() == "none" else ["reader"]
    try:
        copy_models(folder, ["embedder", "reranker", *reader])
    except OSError as error:
        raise click.ClickException(f"Cannot write the models to {folder}: {error}.") from error
    click.echo(f"The models are in {folder}. Set RECITE_MODELS to that folder.")
