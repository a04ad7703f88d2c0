"""Finds the words in a message as the SDKs of OpenAI, Anthropic and Bedrock Converse emit it."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

MAX_LEVELS = 6
TEXT_FIELDS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}
"""By the type of a part."""
TOOL_RESULTS = ("tool_result", "_call_output", "program_output", "toolResult")
"""How their types end. Each provider has one for functions, and another for each built-in tool."""
CHAT_FIELDS = {"role", "content", "name", "id", "created_at", "tool_call_id", "cache_control", "status", "phase"}
ASSISTANT_FIELDS = {"refusal", "audio", "annotations", "parsed", "tool_calls", "function_call"}
_TYPE_NAME = re.compile(r"[A-Za-z_]{1,40}")


@dataclass
class Words:
    said: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    """What tools returned. It is never the speaker's, whichever turn wraps it."""
    left_out: set[str] = field(default_factory=set)
    """The types of the other parts."""


def unwrapped(given: dict[str, Any]) -> dict[str, Any] | None:
    """The message in a whole response, or None if this is no response."""
    if "role" in given or "type" in given:
        return None
    match given:
        case {"choices": [{"message": dict(message)}, *others]}:
            own = {"id": given.get("id"), "created_at": given.get("created")}
            return message | own | {"type": "message", "other_choices": bool(others)}
        case {"object": "response", "output": list(items)}:
            own = {"id": given.get("id"), "created_at": given.get("created_at")}
            return own | {"type": "message", "role": "assistant", "content": items}
        case {"output": {"message": dict(message)}}:
            return message | {name: given[name] for name in ("id", "created_at") if name in given}
    return None


def as_item(message: dict[str, Any]) -> dict[str, Any]:
    """Mends the two Responses items that would pass for faulty messages."""
    if {name for name, value in message.items() if value is not None} == {"id"}:
        return message | {"type": "item_reference"}
    if message.get("type") == "additional_tools":
        return message | {"role": None}
    return message


def unknown_fields(message: dict[str, Any]) -> list[str]:
    """A misspelt field must not pass. What an SDK returned is taken whole, since each release adds fields to it."""
    is_reply = message.get("role") == "assistant" and ASSISTANT_FIELDS & message.keys()
    if message.get("type") or is_reply:
        return []
    return [name for name in message if name not in CHAT_FIELDS | ASSISTANT_FIELDS | {"type", "reasoning_content"}]


def lacks_role(message: dict[str, Any]) -> bool:
    """Calls, their results and reasoning have no role. Anything else with words in it needs one."""
    kind = message.get("type")
    if message.get("role") is not None:
        return False
    if not isinstance(kind, str) or kind == "message" or kind in TEXT_FIELDS:
        return True
    return bool(message.get("content")) and kind != "reasoning" and not kind.endswith(TOOL_RESULTS)


def words_in(message: dict[str, Any]) -> Words:
    words = Words()
    if message.get("role") is None:
        _read(message, words, words.said, 0)
        return words
    into = words.results if message["role"] in ("tool", "function") else words.said
    _read(message.get("content"), words, into, 0)
    audio = message.get("audio")
    for text in (message.get("refusal"), audio.get("transcript") if isinstance(audio, dict) else None):
        if text not in into:
            _read(text, words, into, 0)
    others = ("tool_calls", "function_call", "audio", "reasoning", "reasoning_content", "other_choices")
    words.left_out.update(name for name in others if message.get(name))
    return words


def _read(content: Any, words: Words, into: list[str], level: int) -> None:
    if level > 2 * MAX_LEVELS:
        raise ValueError(f"has content that is nested over the limit of {MAX_LEVELS} levels")
    if isinstance(content, str):
        into += [content] if content.strip() else []
    elif isinstance(content, list):
        for part in content:
            _read(part, words, into, level + 1)
    elif isinstance(content, dict):
        _read_part(content, words, into, level + 1)
    elif content is not None:
        raise ValueError("has content that is neither text nor a content part")


def _read_part(part: dict[str, Any], words: Words, into: list[str], level: int) -> None:
    # A Converse block has no type: its one field names it.
    filled = [name for name, value in part.items() if value is not None]
    kind = part.get("type") or ("text" if "text" in filled else next(iter(filled), "empty"))
    if not isinstance(kind, str):
        raise ValueError("has a content part whose type is not text")
    body = part if part.get("type") else part.get(kind)
    inner = body if isinstance(body, dict) else {}
    is_result = into is words.results

    if kind in TEXT_FIELDS:
        name = TEXT_FIELDS[kind]
        # The Assistants API and Converse's guarded text wrap the string once more.
        text = part[name].get("value", part[name].get("text")) if isinstance(part.get(name), dict) else part.get(name)
        if name not in part or not isinstance(text, str | None):
            raise ValueError(f"has a {kind} part whose {name} is not a string")
        _read(text, words, into, level)
    elif kind.endswith(TOOL_RESULTS) or (kind == "mcp_call" and inner.get("output")):
        _read(inner.get("content") or inner.get("output") or inner.get("result"), words, words.results, level)
    elif kind in ("message", "citationsContent") or (is_result and kind in ("search_result", "searchResult")):
        _read(inner.get("content"), words, into, level)
    elif kind == "guardContent":
        _read(inner, words, into, level)
    elif is_result and kind == "json" and "json" in part:
        into.append(json.dumps(part["json"], ensure_ascii=False))
    elif is_result and "stdout" in part:
        _read([part["stdout"], part.get("stderr")], words, into, level)
    else:
        # The name goes into a warning, which outlives an erasure, so it must be no more than a name.
        words.left_out.add(kind if _TYPE_NAME.fullmatch(kind) else "unknown")
