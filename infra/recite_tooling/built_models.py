"""Lambda unpacks a function's layers into one /opt/models. Elsewhere, links stand in for that."""

from collections.abc import Iterable
from pathlib import Path

from recite_tooling.layer_spec import load_spec
from recite_tooling.paths import BUILD


def merge_models(target: Path, layers: Iterable[Path] | None = None) -> Path:
    """Fills the new folder `target` with the models of the built `layers`, or of every layer."""
    target.mkdir(parents=True)
    for layer in (BUILD / name for name in load_spec().layers) if layers is None else layers:
        for model in layer.glob("models/*"):
            (target / model.name).symlink_to(model.resolve())
    return target
