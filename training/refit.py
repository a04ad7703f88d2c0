"""Fit these bars again for the committed reader. This needs no torch, and `make train` does it too."""

import json

import click

from recite.providers.embedder import load_embedder
from recite.providers.reader.loading import load_reader
from recite.providers.reader.port import CALIBRATION_FILE
from recite_local.models import ensure_models, ensure_reader
from training.plain_changes import fit_plain_changes
from training.weighing import fit_weighing


@click.command(help=__doc__)
@click.argument("which", nargs=-1, required=True, type=click.Choice(["answers", "changes"]))
@click.option("--unseen", metavar="PREFIX", multiple=True, help="Also use these files, which the adapter has not seen.")
def main(which: tuple[str, ...], unseen: tuple[str, ...]) -> None:
    reader, embedder = load_reader(ensure_reader(None)), load_embedder("minilm", ensure_models(None))
    assert embedder is not None
    bars = json.loads(CALIBRATION_FILE.read_bytes())
    if "answers" in which:
        bars |= fit_weighing(reader, embedder.embed_query, unseen)
    if "changes" in which:
        bars |= fit_plain_changes(reader, bars["replaces"], unseen)
    CALIBRATION_FILE.write_text(json.dumps(bars, indent=1) + "\n")
    print(CALIBRATION_FILE.read_text())


if __name__ == "__main__":
    main()
