"""The API's account of itself, read from the OpenAPI document that `make openapi` generates from the routes."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from recite.api.mem.notes import NoteType, Relationship

FEATURES = {
    "recall": "score = wi * importance/10 + wr * recency + wrel * relevance. Relevance fuses keywords and meaning.",
    "intent_detection": "Without weights, the wording of the query chooses them.",
    "spreading_activation": "Notes linked to the five best results gain 0.3 of their scores.",
    "superseding": "The target of a supersedes link ranks below its successor.",
    "decay": "Unrecalled notes lose importance, and recalled ones gain it.",
    "core_memory": "Values by key, with versions and history. If-Match guards a write.",
    "pools": "Notes shared by the agents of an account.",
    "paging": "Pass a list's next_cursor as cursor. Times are Unix milliseconds.",
}


@cache
def openapi_text() -> bytes:
    return files("recite.web").joinpath("openapi.json").read_bytes()


@cache
def describe_mem() -> dict[str, Any]:
    document = json.loads(openapi_text())
    return {
        "name": "Recite Memory API",
        "version": 1,
        "description": "Long-term memory for agents: notes, recall, a knowledge graph, core memory and shared pools.",
        "auth": {
            "header": "Authorization: Bearer <secret>",
            "keys": "The operator issues keys, or sets MEM_API_KEYS=secret:agent. A key names its agent.",
            "open_mode": "With MARINA_OPEN_API=true and no keys, send X-Agent-Name: <agent>. For development only.",
        },
        "endpoints": [
            _endpoint(method, path, operation, document["components"]["schemas"])
            for path, operations in document["paths"].items()
            if path.startswith("/mem")
            for method, operation in operations.items()
        ],
        "note_types": get_args(NoteType),
        "relationships": get_args(Relationship),
        "features": FEATURES,
        "openapi": "/openapi.json",
    }


def _endpoint(method: str, path: str, operation: dict[str, Any], schemas: dict[str, Any]) -> dict[str, Any]:
    endpoint = {"method": method.upper(), "path": path, "description": operation["description"]}
    if query := [parameter for parameter in operation.get("parameters", ()) if parameter["in"] == "query"]:
        endpoint["query"] = {each["name"]: "required" if each["required"] else "optional" for each in query}
    if "requestBody" in operation:
        endpoint["body"] = standalone(operation["requestBody"]["content"]["application/json"]["schema"], schemas)
    return endpoint


def standalone(schema: Any, schemas: dict[str, Any]) -> Any:
    """A JSON Schema that stands alone."""
    if isinstance(schema, list):
        return [standalone(each, schemas) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return standalone(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    return {name: standalone(value, schemas) for name, value in schema.items() if name != "title"}
