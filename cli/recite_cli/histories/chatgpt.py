"""Reads a conversation of ChatGPT's data export: a `mapping` of nodes, of which `current_node` ends the kept branch."""

import json
import re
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

# Private-use characters open a widget, part its fields and close it. Older replies cite as 【4†source】.
_WIDGET = re.compile("( ?)\ue200([^\ue200\ue201\n]*)\ue201?")
_FIELD = "\ue202"
_CITATION = re.compile(r" ?(?:【[^【】†\n]*†[^【】\n]*】|:contentReference\[oaicite:\d+]\{index=\d+})|[\ue201-\ue206]")


def read(entry: dict[str, Any], notices: Counter[str]) -> Thread:
    nodes = {}
    for key, node in as_object(entry["mapping"]).items():
        message = as_object(as_object(node).get("message"))
        nodes[key] = Node(as_id(as_object(node).get("parent")), as_past_time(message.get("create_time")), message)
    turns = []
    for key in kept_branch(nodes, as_id(entry.get("current_node")), notices):
        if not (message := nodes[key].message):
            continue
        if reason := _why_skipped(message):
            notices[reason] += 1
        elif (text := _text(message, notices)).strip():
            turns.append(Turn(key, message["author"]["role"], text, nodes[key].said_at))
        else:
            notices[NO_TEXT] += 1
    started = as_past_time(entry.get("create_time")) or as_past_time(entry.get("update_time"))
    own_id = as_id(entry.get("conversation_id")) or as_id(entry.get("id"))
    return conversation("chatgpt", own_id, entry.get("title"), started, turns, notices)


def _why_skipped(message: dict[str, Any]) -> str | None:
    role, metadata = as_object(message.get("author")).get("role"), as_object(message.get("metadata"))
    kind = as_object(message.get("content")).get("content_type")
    if role == "tool" or message.get("recipient") not in (None, "all"):
        return TOOLS
    if (
        role not in ("user", "assistant")
        or metadata.get("is_visually_hidden_from_conversation")
        or metadata.get("is_user_system_message")
        or message.get("weight") == 0
        or kind in ("user_editable_context", "model_editable_context")
    ):
        return HIDDEN
    if kind in ("thoughts", "reasoning_recap") or message.get("channel") in ("analysis", "commentary"):
        return THINKING
    if kind in ("code", "execution_output", "tether_quote", "tether_browsing_display"):
        return TOOLS
    return None if kind in (None, "text", "multimodal_text") else UNKNOWN


def _text(message: dict[str, Any], notices: Counter[str]) -> str:
    texts, others = [], 0
    for part in as_list(as_object(message.get("content")).get("parts")):
        match part:
            case str(text) | {"text": str(text)}:  # The second is the transcript of a spoken turn.
                texts.append(text)
            case dict():
                others += 1
    # An image is both a part and an attachment.
    if left := max(others, len(as_list(as_object(message.get("metadata")).get("attachments")))):
        notices[ATTACHMENTS] += left
    text = "\n\n".join(each for each in texts if each.strip())
    return _CITATION.sub("", _WIDGET.sub(_shown, text)) if message["author"]["role"] == "assistant" else text


def _shown(widget: re.Match[str]) -> str:
    """A name or a link is part of its sentence. A citation is not."""
    match widget[2].split(_FIELD):
        case ["url" | "link_title", words, *_]:
            return widget[1] + words
        case ["entity" | "product_entity", fields]:
            try:
                match json.loads(fields):
                    case [_, str(name), *_]:
                        return widget[1] + name.encode(errors="replace").decode()
            except (ValueError, RecursionError):
                return widget[1] + fields
    return ""
