"""pyproject.toml, the pins, infra/layers.toml and template.yaml describe the same things."""

import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from recite_local.models import files_by_role
from recite_local.template import load
from recite_tooling.layer_spec import load_spec
from recite_tooling.paths import PINS, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def test_every_dependency_is_in_a_layer_or_marked_local():
    spec = load_spec()
    placed = spec.local_only + [library for layer in spec.layers.values() for library in layer.libraries]
    assert names(placed) == names(PROJECT["project"]["dependencies"]), "Update infra/layers.toml"


def test_every_dependency_is_pinned():
    wanted = PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["dev"]
    assert names(wanted) <= names(PINS.read_text().splitlines()), "Run `make lock`"


def test_a_function_has_the_layers_that_its_layers_build_on():
    template, layers = load(), load_spec().layers
    for function in template.functions:
        attached = {layer["Ref"] for layer in template.resources[function]["Properties"]["Layers"]}
        assert {base for name in attached for base in layers[name].on_top_of} <= attached, function


def test_each_model_is_in_one_layer():
    assert sorted(role for layer in load_spec().layers.values() for role in layer.models) == sorted(files_by_role())
