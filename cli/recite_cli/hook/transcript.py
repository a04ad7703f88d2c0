"""Reads the last turn from the end of a Claude Code transcript, which has one JSON entry a line."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from recite_cli.hook.events import whole_characters
from recite_cli.hook.prompts import typed_words

CHUNK_BYTES = 256 * 1024
FARTHEST_BYTES = 256 * 1024 * 1024
LONGEST_LINE_BYTES = 32 * 1024 * 1024
_NOT_SAID = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")


class Turn(NamedTuple):
    id: str = ""
    """Of the prompt's entry. Empty if none was found."""
    prompt_id: str = ""
    prompt: str = ""
    """Empty if the tool began the turn."""
    reply: str = ""
    """What the assistant said after its last use of a tool."""


def last_turn(path: Path) -> Turn:
    reply: list[str] = []
    in_reply, own_prompt = True, ""
    for entry in _entries_backwards(path):
        content = entry["message"].get("content")
        blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
        blocks = [block for block in blocks if isinstance(block, dict)]
        texts = [block["text"] for block in blocks if block.get("type") == "text" and block.get("text")]
        if any(block.get("type") in ("tool_use", "tool_result") for block in blocks):
            # A prompt of the tool's own that came amid the work began no turn.
            in_reply, own_prompt = False, ""
        elif entry["type"] == "assistant":
            if own_prompt:
                break
            reply = texts + reply if in_reply else reply
        else:
            entry_id = str(entry.get("uuid") or entry.get("timestamp") or entry["offset"])
            if prompt := _joined(list(map(typed_words, texts))):
                return Turn(entry_id, str(entry.get("promptId") or ""), prompt, _joined(reply))
            if not texts:  # only an image
                return Turn(entry_id, reply=_joined(reply))
            in_reply, own_prompt = False, entry_id
    return Turn(own_prompt, reply=_joined(reply))


def _joined(texts: list[str]) -> str:
    return whole_characters("\n\n".join(text.strip() for text in texts if text.strip()))


def _entries_backwards(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        for offset, line in _lines_backwards(file):
            try:
                entry = json.loads(line.decode("utf-8-sig", "replace"))
            except ValueError:  # the last line may be half written
                continue
            match entry:
                case {"type": "user" | "assistant", "message": dict()} if not any(map(entry.get, _NOT_SAID)):
                    yield entry | {"offset": offset}


def _lines_backwards(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each line with its offset. One too long to hold is passed over: nobody typed it."""
    end = size = file.seek(0, os.SEEK_END)
    pieces: list[bytes] = []
    while end > max(0, size - FARTHEST_BYTES):
        start = file.seek(max(0, end - CHUNK_BYTES))
        *earlier, last = file.read(end - start).split(b"\n")
        offset = end - len(last)
        pieces.append(last)
        for piece in reversed(earlier):
            yield offset, b"".join(reversed(pieces))
            offset, pieces = offset - len(piece) - 1, [piece]
        if len(pieces) * CHUNK_BYTES > LONGEST_LINE_BYTES:
            pieces = []
        end = start
    yield end, b"".join(reversed(pieces))
