"""Tells the formats apart by their keys, entry by entry."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recite_cli.histories import chatgpt, claude, mem0
from recite_cli.histories.files import OTHER_FILES, JsonFile, is_named_for_conversations, json_files, reading
from recite_cli.histories.streaming import LISTS, Damaged, entries
from recite_cli.histories.turns import Thread
from recite_cli.transfer.checking import BadInput

UNKNOWN_FILE = (
    'It holds no conversation of ChatGPT (with the key "mapping") or Claude ("chat_messages"), and no memory of mem0 '
    '("memory"). An export of Recite starts with a record of the kind "recite-export".'
)


def threads(path: Path, notices: Counter[str]) -> Iterator[Thread]:
    found, unreadable = 0, ""
    for file in json_files(path, notices):
        here = Counter[str]()
        try:
            with reading(file.name):
                yield from _threads_in(file, here, notices)
        except Damaged as error:
            if here["known"] or file.name == str(path) or is_named_for_conversations(file.name):
                after = f" The fault follows entry {here.total()}." if here else ""
                raise BadInput(file.name, f"{error}{after}") from None
            # An export also holds whatever the user uploaded.
            notices[f"Skipped {file.name}. {error}"] += 1
            unreadable = f" {file.name} could not be read. {error}"
            continue
        found += here["known"]
        if not here["known"]:
            notices[OTHER_FILES] += 1
        elif here["unknown"]:
            notices["Skipped entries that are neither a conversation nor a memory."] += here["unknown"]
    if not found:
        raise BadInput(str(path), UNKNOWN_FILE + unreadable)


def _threads_in(file: JsonFile, counts: Counter[str], notices: Counter[str]) -> Iterator[Thread]:
    for entry in entries(file.data):
        thread: Thread | None
        match entry:
            case {"mapping": dict() | None}:
                thread = chatgpt.read(entry, notices)
            case {"chat_messages": list() | None}:
                thread = claude.read(entry, notices)
            case {"memory": str() | None}:
                thread = mem0.read(entry, notices)
            case _ if _is_wrapper(entry):
                mem0.read_wrapper(entry, notices)
                continue
            case _:
                counts["unknown"] += 1
                continue
        counts["known"] += 1
        if thread and thread.turns:
            yield thread
        elif thread:
            notices["Skipped conversations in which nothing was said."] += 1


def _is_wrapper(entry: Any) -> bool:
    return isinstance(entry, dict) and any(entry.get(key) == [] for key in LISTS)
