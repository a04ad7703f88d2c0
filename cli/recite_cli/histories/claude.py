"""Reads a conversation of Claude's data export: `chat_messages`, which name their parents only in newer exports."""

from collections import Counter
from typing import Any

from recite_cli.histories.branches import (
    ATTACHMENTS,
    HIDDEN,
    NO_TEXT,
    THINKING,
    TOOLS,
    UNKNOWN,
    Node,
    conversation,
    kept_branch,
)
from recite_cli.histories.turns import Thread, Turn, as_id, as_list, as_object, as_past_time

ROLES = {"human": "user", "user": "user", "assistant": "assistant"}
PARENT = "parent_message_uuid"
ROOT = "00000000-0000-4000-8000-000000000000"
"""The parent of a first message."""


def read(entry: dict[str, Any], notices: Counter[str]) -> Thread:
    nodes: dict[str, Node] = {}
    messages = list(map(as_object, as_list(entry["chat_messages"])))
    is_tree = any(each.get(PARENT) for each in messages)
    for place, message in enumerate(messages):
        key = as_id(message.get("uuid")) or f"message-{place}"
        parent = as_id(message[PARENT]) if is_tree and PARENT in message else next(reversed(nodes), None)
        nodes.setdefault(
            key, Node(None if parent == ROOT else parent, as_past_time(message.get("created_at")), message)
        )
    turns = []
    for key in kept_branch(nodes, as_id(entry.get("current_leaf_message_uuid")), notices):
        message = nodes[key].message
        if not (role := ROLES.get(str(message.get("sender")))):
            notices[HIDDEN] += 1
        elif (text := _text(message, notices)).strip():
            turns.append(Turn(key, role, text, nodes[key].said_at))
        else:
            notices[NO_TEXT] += 1
    started = as_past_time(entry.get("created_at")) or as_past_time(entry.get("updated_at"))
    return conversation("claude", as_id(entry.get("uuid")), entry.get("name"), started, turns, notices)


def _text(message: dict[str, Any], notices: Counter[str]) -> str:
    if attached := len(as_list(message.get("files")) or as_list(message.get("attachments"))):
        notices[ATTACHMENTS] += attached
    blocks, texts = as_list(message.get("content")), []
    for block in blocks:
        match block:
            case {"type": "text" | "voice_note"}:
                texts.append(block.get("text"))
            case {"type": "thinking" | "redacted_thinking"}:
                notices[THINKING] += 1
            case {"type": "tool_use" | "tool_result"}:
                notices[TOOLS] += 1
            case {"type": "image" | "document"}:
                notices[ATTACHMENTS] += 1
            case _:
                notices[UNKNOWN] += 1
    said = _with_words(texts)
    # A message's own `text` runs its blocks together, so it serves only where none was left out.
    if not said and len(texts) == len(blocks):
        said = _with_words([message.get("text"), message.get("content")])[:1]
    return "\n\n".join(said)


def _with_words(values: list[Any]) -> list[str]:
    return [each for each in values if isinstance(each, str) and each.strip()]
