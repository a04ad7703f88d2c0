"""What the methods for personal notes and for a pool's notes have in common. Times are in Unix milliseconds."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

NoteType = Literal["observation", "fact", "decision", "inference", "skill", "episode", "principle"] | str
Relationship = Literal["supports", "contradicts", "caused_by", "related_to", "part_of", "supersedes"] | str


class LinkTo(TypedDict):
    target: int
    relationship: Relationship


class NoteFields(TypedDict, total=False):
    importance: float | None
    """From 1 to 10."""
    type: NoteType | None
    links: Sequence[LinkTo] | None
    metadata: Mapping[str, Any] | None
    created_at: int | None


class NewNote(NoteFields):
    content: str


class Filters(TypedDict, total=False):
    type: NoteType | None
    author: str | None
    since: int | None
    until: int | None
    metadata: Mapping[str, Any] | None
    """Values that the note's metadata must have. The key `a.b` reaches a nested one."""


class RecallOptions(Filters, total=False):
    limit: int | None
    pools: Sequence[str] | None
    """Searched as well."""
    preset: Literal["accuracy", "efficient"] | None
    touch: bool | None
    """False does not count the recall as a use of its notes."""
    explain: bool | None
    weight_importance: float | None
    weight_recency: float | None
    weight_relevance: float | None


_ON_THE_WIRE = {"pools": "pool", "weight_importance": "wi", "weight_recency": "wr", "weight_relevance": "wrel"}


def checked(fields: Mapping[str, Any], shape: Any) -> dict[str, Any]:
    """Those with a value. `/mem` ignores a field that it does not know, so a misspelt one has to fail here."""
    if unknown := sorted(fields.keys() - shape.__annotations__.keys()):
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")
    return {name: value for name, value in fields.items() if value is not None}


def parameters(options: Mapping[str, Any], shape: Any) -> dict[str, Any]:
    params = {_ON_THE_WIRE.get(name, name): value for name, value in checked(options, shape).items()}
    wanted = params.pop("metadata", {})
    return params | {f"meta.{key}": each if isinstance(each, str) else json.dumps(each) for key, each in wanted.items()}
