"""Turns a MemoryContext into a hook's reply: data with its status, inside the agent's limit."""

import json
from typing import Any

from recite_client.prompt import CLOSING, OPENING

# Over this, Claude Code gives the model only a preview. It counts UTF-16 units.
MAX_CHARACTERS = 10_000
MAX_TOKENS = 1500
MAX_WARNINGS = 6
LONGEST_WARNING = 200
LONGEST_SIDE = 600
SUBJECTS = {
    "SessionStart": "Recite's profile of this project, from earlier sessions",
    "UserPromptSubmit": "What Recite recalls for this prompt, from earlier sessions",
}
STATUSES = {
    "ready": "ready.",
    "partial": "partial. It may be incomplete, out of date or only related.",
    "conflicted": "conflicted. These statements contradict each other, and none is settled.",
}
CUT = "Some evidence is left out, to fit the hook's limit."


def framed(event_name: str, found: Any) -> str | None:
    """None if there is no evidence to give."""
    status = found["status"]
    lines = found["context"].removeprefix(OPENING).removesuffix(CLOSING).strip().splitlines() + _disputes(
        found["conflicts"]
    )
    if status not in STATUSES or not lines:
        return None
    warnings = [_flat(warning, LONGEST_WARNING) for warning in found["warnings"][:MAX_WARNINGS]]
    while _length(reply := _reply(event_name, status, warnings, lines)) >= MAX_CHARACTERS:
        lines = lines[:-1] or [_flat(lines[0], len(lines[0]) // 2)]
        status = "partial" if status == "ready" else status
        warnings = warnings if CUT in warnings else [*warnings, CUT]
    return reply


def _disputes(conflicts: list[Any]) -> list[str]:
    return [
        "- Disputed: " + " | ".join(_flat(side["text"], LONGEST_SIDE) for side in dispute["sides"])
        for dispute in conflicts
    ]


def _reply(event_name: str, status: str, warnings: list[str], lines: list[str]) -> str:
    heading = f"{SUBJECTS[event_name]}. Status: {STATUSES[status]}"
    text = "\n".join([heading, *warnings, OPENING, *lines, CLOSING])
    output = {"hookEventName": event_name, "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output}, ensure_ascii=False)


def _flat(text: str, longest: int) -> str:
    """As the server writes its own lines, so that stored text can neither close the fence nor start an item."""
    line = " ".join(text.split()).replace("<", "&lt;")
    return line if len(line) <= longest else f"{line[:longest]}…"


def _length(reply: str) -> int:
    """With its line break."""
    return len(reply.encode("utf-16-le")) // 2 + 1
