"""Writes exports in the formats of ChatGPT and Claude."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

MARCH_2023 = 1677672000
"""Noon on the first, in Unix seconds."""
DAY = 86400


def said(role: str, *parts: Any, at: float | None = None, kind: str = "text", **others: Any) -> dict[str, Any]:
    """A message of ChatGPT."""
    content = {"content_type": kind, "parts": list(parts)}
    return {"author": {"role": role}, "create_time": at, "content": content, "recipient": "all", **others}


def chatgpt(name: str, *messages: dict[str, Any], **others: Any) -> dict[str, Any]:
    """A conversation of one branch. Its nodes are n0, the empty root, then n1 and so on."""
    mapping = {
        f"n{place}": {"id": f"n{place}", "parent": f"n{place - 1}" if place else None, "message": message}
        for place, message in enumerate([None, *messages])
    }
    return {"title": name, "mapping": mapping, "current_node": f"n{len(messages)}", "conversation_id": name, **others}


def claude(name: str, *messages: dict[str, Any], **others: Any) -> dict[str, Any]:
    """Its messages are m0, m1 and so on, a minute apart, and the human speaks first."""
    filled = [
        {
            "uuid": f"m{place}",
            "sender": "assistant" if place % 2 else "human",
            "created_at": f"2024-05-06T07:{place:02}:00.000000Z",
        }
        | message
        for place, message in enumerate(messages)
    ]
    return {"uuid": name, "name": name, "chat_messages": filled, **others}


def save(path: Path, entries: Iterable[Any]) -> Path:
    """As one line, like the real ones, and an entry at a time."""
    with path.open("w") as file:
        file.write("[")
        for place, entry in enumerate(entries):
            file.write(("," if place else "") + json.dumps(entry))
        file.write("]")
    return path
