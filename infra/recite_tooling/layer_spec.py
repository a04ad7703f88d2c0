"""Reads infra/layers.toml."""

import tomllib
from dataclasses import dataclass, field

from recite_tooling.paths import ROOT

SPEC_FILE = ROOT / "infra" / "layers.toml"


@dataclass(frozen=True)
class Layer:
    libraries: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    on_top_of: list[str] = field(default_factory=list)
    aws_services: list[str] = field(default_factory=list)
    prune: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class LayerSpec:
    layers: dict[str, Layer]
    local_only: list[str]


def load_spec() -> LayerSpec:
    document = tomllib.loads(SPEC_FILE.read_text())
    return LayerSpec({name: Layer(**fields) for name, fields in document["layers"].items()}, document["local_only"])
