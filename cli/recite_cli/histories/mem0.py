"""Reads one memory of mem0's `get_all`, as a stated claim."""

import json
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter

from recite.api.fields import Metadata
from recite.store.keys import digest
from recite_cli.histories.turns import Thread, Turn, as_id, as_label, as_object, as_past_time, as_time

_METADATA: TypeAdapter[dict[str, Any]] = TypeAdapter(Metadata)


def read(entry: dict[str, Any], notices: Counter[str]) -> Thread | None:
    text = entry["memory"]
    if not isinstance(text, str) or not text.strip():
        notices["Skipped memories without text."] += 1
        return None
    if (expiry := as_time(entry.get("expiration_date"))) and expiry.date() < datetime.now(UTC).date():
        notices["Skipped memories that have expired."] += 1
        return None
    user, agent, run, actor = (_id(entry, name) for name in ("user", "agent", "run", "actor"))
    owner = user or agent
    if owner and as_label(owner) != owner:
        notices[f"The peer of {owner[:100]} is {as_label(owner)}, since an id is used in paths."] += 1
    # mem0 rewrites a memory in place, so its words date from the update, and new words are a new statement.
    said_at = as_past_time(_field(entry, "updated", "at")) or as_past_time(_field(entry, "created", "at"))
    key = f"{as_id(entry.get('id')) or 'memory'}-{digest(text)[:12]}"
    return Thread(
        session=as_label("-".join(filter(None, ["mem0", owner, run]))),
        turns=[Turn(key, "user", text, said_at, actor and as_label(actor))],
        metadata=_metadata(entry, notices),
        peer=owner and as_label(owner),
        agent=agent and as_label(agent),
        infer=False,
    )


def read_wrapper(rest: dict[str, Any], notices: Counter[str]) -> None:
    """What stands beside `results`."""
    if rest.get("relations"):
        notices["Skipped mem0's graph relations."] += 1
    if rest.get("next"):
        notices["A file is one page of a longer list. Import the later pages too."] += 1


def _field(entry: dict[str, Any], first: str, second: str) -> Any:
    """The JavaScript SDK names its fields in camel case."""
    return entry.get(f"{first}_{second}", entry.get(first + second.title()))


def _id(entry: dict[str, Any], of: str) -> str | None:
    return as_id(_field(entry, of, "id"))


def _metadata(entry: dict[str, Any], notices: Counter[str]) -> dict[str, Any]:
    own = {"imported_from": "mem0"}
    categories = {"mem0_categories": entry["categories"]} if entry.get("categories") else {}
    try:
        # The parser gives decimals.
        plain = json.dumps(as_object(entry.get("metadata")) | categories | own, default=float)
        return _METADATA.validate_python(json.loads(plain))
    except (ValueError, RecursionError):
        notices["Skipped metadata that is over the server's limits. Its memories were kept."] += 1
        return own
