"""Fits a turn's texts to the API's limits."""

import json
from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256

Message = dict[str, str]

MAX_QUERY_CHARACTERS = 2000
MAX_TEXT_BYTES = 100 * 1024
MAX_MESSAGES = 100
MAX_WRITE_BYTES = 3 * 1024 * 1024


def digest(*parts: str) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]


def as_query(prompt: str) -> str:
    """Both ends of a long prompt, since the request comes before or after what was pasted."""
    half = MAX_QUERY_CHARACTERS // 2
    return prompt if len(prompt) <= MAX_QUERY_CHARACTERS else f"{prompt[: half - 1]}\n{prompt[-half:]}"


def as_messages(role: str, text: str, turn: str) -> list[Message]:
    """All of `text`. The same words in the same turn get the same ids, so the server stores them once."""
    now, name = datetime.now().astimezone().isoformat(timespec="milliseconds"), digest(turn, role, text)
    return [
        {"id": f"{name}-{number}", "role": role, "content": part, "created_at": now}
        for number, part in enumerate(_parts(text))
        if part.strip()
    ]


def first_write(messages: list[Message]) -> list[Message]:
    """The leading messages that fit one request."""
    room = MAX_WRITE_BYTES
    for count, message in enumerate(messages):
        room -= len(json.dumps(message))
        if room < 0 or count == MAX_MESSAGES:
            return messages[:count]
    return messages


def _parts(text: str) -> Iterator[str]:
    """Cut at the widest gap near the limit: the server masks only a credential that it sees whole."""
    start = 0
    while start < len(text):
        part = text[start : start + MAX_TEXT_BYTES].encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
        if start + len(part) < len(text):
            gaps = (part.rfind(gap, len(part) // 2) for gap in ("\n\n", "\n-----BEGIN", "\n", ". ", " "))
            part = part[: next((place + 1 for place in gaps if place >= 0), None)]
        yield part
        start += len(part)
