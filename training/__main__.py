"""Train the reader, calibrate it, and write the adapter and its calibration into the source tree."""

import hashlib
import json
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from recite.providers.embedder import Embedder, load_embedder
from recite.providers.model_files import MODEL_FILE, TOKENIZER_FILE
from recite.providers.reader.deberta import Deberta
from recite.providers.reader.port import CALIBRATION_FILE, NEIGHBOURS_FILE
from recite.providers.reader.turning import turning
from recite_local.models import READER_BASE, ensure_models
from recite_local.reader.base import load_base, prune_tokenizer
from recite_local.reader.graph import ADAPTER_FILE, convert
from training.calibrate import Calibrator
from training.example import Embed
from training.examples import examples
from training.fit import LEARNING_RATE, REVIEW_SHARE, Lesson, fit
from training.intents import fit_intents
from training.neighbours import fit_likeness, fit_turnings
from training.network import Network
from training.screening import already_learnt
from training.targets import encoded
from training.weighing import fit_weighing


@click.command(help=__doc__)
@click.option(
    "--work",
    default=".tools/reader",
    show_default=True,
    type=click.Path(path_type=Path),
    help="Holds the checkpoint, from which a run resumes, and errors.txt.",
)
@click.option("--epochs", default=4, show_default=True, help="0 only calibrates the adapter that --start names.")
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Go on from this adapter.")
@click.option("--rate", default=LEARNING_RATE, show_default=True, help="The highest learning rate.")
@click.option(
    "--focus", metavar="PREFIX", multiple=True, help="These files are new to --start. The rest count as learnt."
)
@click.option("--review", default=REVIEW_SHARE, show_default=True, help="The share of what is learnt in each epoch.")
@click.option("--screen", is_flag=True, help="In the new files too, a pair that --start is sure of counts as learnt.")
def main(
    work: Path, epochs: int, start: Path | None, rate: float, focus: tuple[str, ...], review: float, screen: bool
) -> None:
    if screen and not (start and focus):
        raise click.UsageError("--screen needs --start and --focus.")
    work.mkdir(parents=True, exist_ok=True)
    repository, revision = READER_BASE
    weights, published = (
        Path(hf_hub_download(repository, name, revision=revision)) for name in ("model.safetensors", TOKENIZER_FILE)
    )
    prune_tokenizer(published, work / TOKENIZER_FILE)
    embedder = load_embedder("minilm", ensure_models(None))
    assert embedder is not None
    tokenizer, embed = Tokenizer.from_file(str(work / TOKENIZER_FILE)), _embedding(embedder)
    data = examples(embed)
    print("examples:", dict(sorted(Counter(f"{each.task} {each.source}" for each in data).items())), flush=True)

    torch.manual_seed(0)
    network = Network(load_base(weights))
    if start:
        network.load(load_file(start))
    focused = [each for prefix in focus for each in examples(embed, prefix)]
    new = {(each.first, each.second) for each in focused}
    if start and screen:
        convert(weights, work / MODEL_FILE, start)
        new -= {(each.first, each.second) for each in already_learnt(work, focused)}
    lessons = [
        Lesson(each.task, encoded(tokenizer, each), learnt=bool(focus) and (each.first, each.second) not in new)
        for each in data
        if not each.held_out
    ]
    fit(network, lessons, epochs, work / "checkpoint.pt", rate, review)
    fit_intents(network, [each.pair for each in lessons if each.task == "intent"])
    adapter = work / ADAPTER_FILE.name
    save_file({name: values.detach().half().numpy() for name, values in network.adapter.items()}, adapter)

    convert(weights, work / MODEL_FILE, adapter)
    # The reader turns vectors by what is saved here.
    np.savez(NEIGHBOURS_FILE, allow_pickle=False, **fit_turnings(embed))
    turning.cache_clear()
    reader, vector = _remembering(work), cache(embedder.embed_query)
    calibrator = Calibrator(reader, [each for each in data if each.held_out], vector)
    fitted = calibrator.bars() | fit_likeness(reader, data, vector) | fit_weighing(reader, vector)
    (work / "errors.txt").write_text("".join(f"{line!r}\n" for line in calibrator.errors), encoding="utf-8")

    name = f"reader-{hashlib.sha256(adapter.read_bytes()).hexdigest()[:12]}"
    ADAPTER_FILE.write_bytes(adapter.read_bytes())
    bars = {bar: float(f"{value:.4g}") for bar, value in fitted.items()}
    CALIBRATION_FILE.write_text(json.dumps({"model": name, **bars}, indent=1) + "\n")
    print(CALIBRATION_FILE.read_text())


def _remembering(folder: Path) -> Deberta:
    """Calibration asks about many a pair more than once."""

    class Remembering(Deberta):
        _run = cache(Deberta._run)

    return Remembering(folder / MODEL_FILE, folder / TOKENIZER_FILE)


def _embedding(embedder: Embedder) -> Embed:
    @cache
    def embed(text: str) -> NDArray[Any]:
        return np.frombuffer(embedder.embed_query(text), np.int8) / np.float32(127)

    return embed


if __name__ == "__main__":
    main()
