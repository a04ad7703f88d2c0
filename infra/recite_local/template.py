"""Reads template.yaml, the one definition of routes, functions and storage."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml

ANY = "ANY"
DEFAULT = "$default"
SECONDS = {"minute": 60, "hour": 3600, "day": 86400}


class Route(NamedTuple):
    method: str
    path: str
    function: str

    @property
    def key(self) -> str:
        return DEFAULT if self.path == DEFAULT else f"{self.method} {self.path}"


class Consumer(NamedTuple):
    """The function that the job queue feeds."""

    function: str
    batch_size: int
    most_receives: int


@dataclass(frozen=True)
class Template:
    resources: dict[str, Any]
    """By logical id, with intrinsic functions in their long form."""
    variables: dict[str, Any]
    """The environment that every function gets."""
    defaults: dict[str, Any]
    """Each parameter's value when nothing overrides it."""
    default_timeout: int
    default_megabytes: int

    def properties(self, resource_type: str) -> dict[str, dict[str, Any]]:
        """The properties of each resource of one type."""
        resources = self.resources.items()
        return {name: each.get("Properties", {}) for name, each in resources if each["Type"] == resource_type}

    @property
    def functions(self) -> dict[str, str]:
        """Each function's handler, as `module.attribute`, under the name that it has outside Lambda."""
        functions = self.properties("AWS::Serverless::Function").items()
        return {name: each["Handler"].replace("recite_entry.", "recite_functions.") for name, each in functions}

    @property
    def routes(self) -> list[Route]:
        events = self._events("HttpApi")
        return [Route(event.get("Method", ANY).upper(), event.get("Path", DEFAULT), name) for name, event in events]

    @cached_property
    def timeouts(self) -> dict[str, int]:
        functions = self.properties("AWS::Serverless::Function").items()
        return {name: each.get("Timeout", self.default_timeout) for name, each in functions}

    def megabytes(self, function: str) -> int:
        return int(self.resources[function]["Properties"].get("MemorySize", self.default_megabytes))

    @property
    def consumer(self) -> Consumer:
        ((function, event),) = self._events("SQS")
        queue = self.resources[event["Queue"]["Fn::GetAtt"][0]]["Properties"]
        return Consumer(function, event["BatchSize"], queue["RedrivePolicy"]["maxReceiveCount"])

    @property
    def schedules(self) -> dict[str, int]:
        """The seconds between the runs of each function that has a `rate(...)`."""
        rates = {name: event["Schedule"][len("rate(") : -1].split() for name, event in self._events("Schedule")}
        return {name: int(count) * SECONDS[unit.removesuffix("s")] for name, (count, unit) in rates.items()}

    def _events(self, event_type: str) -> list[tuple[str, dict[str, Any]]]:
        return [
            (name, event["Properties"])
            for name, function in self.properties("AWS::Serverless::Function").items()
            for event in function.get("Events", {}).values()
            if event["Type"] == event_type
        ]


class _Loader(yaml.SafeLoader):
    pass


def _long_form(loader: _Loader, name: str, node: yaml.Node) -> dict[str, Any]:
    value: Any
    if isinstance(node, yaml.SequenceNode):
        value = loader.construct_sequence(node, deep=True)
    elif isinstance(node, yaml.MappingNode):
        value = loader.construct_mapping(node, deep=True)
    else:
        value = node.value.split(".", 1) if name == "GetAtt" else node.value
    return {name if name in ("Ref", "Condition") else f"Fn::{name}": value}


yaml.add_multi_constructor("!", _long_form, Loader=_Loader)


@cache
def load() -> Template:
    package = Path(__file__).resolve().parent
    in_wheel = package / "template.yaml"
    path = in_wheel if in_wheel.exists() else package.parents[1] / "template.yaml"
    document = yaml.load(path.read_bytes(), _Loader)
    shared = document["Globals"]["Function"]
    defaults = {name: each["Default"] for name, each in document["Parameters"].items()}
    megabytes = defaults[shared["MemorySize"]["Ref"]]
    return Template(document["Resources"], shared["Environment"]["Variables"], defaults, shared["Timeout"], megabytes)
