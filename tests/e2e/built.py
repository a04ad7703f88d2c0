"""What `make build` left in .aws-sam/build, read through the built template."""

from pathlib import Path

import yaml

from recite_local.template import load
from recite_tooling.paths import BUILD

FUNCTIONS = sorted(load().functions)


def built_resources(build: Path = BUILD) -> dict:
    return yaml.safe_load((build / "template.yaml").read_text())["Resources"]


def folders_of(function: str, build: Path = BUILD) -> tuple[Path, list[Path]]:
    """The folder of a function's code, and those of its layers."""
    resources = built_resources(build)
    properties = resources[function]["Properties"]
    layers = [resources[layer["Ref"]]["Properties"]["ContentUri"] for layer in properties["Layers"]]
    return build / properties["CodeUri"], [build / layer for layer in layers]
