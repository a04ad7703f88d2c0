"""The list of sources."""

from collections.abc import Sequence
from typing import Any

from recite_cli.display import screen
from recite_cli.display.text import day, shortened


def show_sources(sources: Sequence[Any]) -> None:
    rows = (
        (each["id"], screen.state(each["status"]), day(each["createdAt"]), each["peerId"] or "", _about(each))
        for each in sorted(sources, key=lambda each: (_name(each), each["createdAt"]))
    )
    screen.table(["Id", "Status", "Added", "Private to", "Document"], rows)


def _name(source: Any) -> str:
    return str(source["documentId"] or source["source"]["title"])


def _about(source: Any) -> str:
    metadata = ", ".join(f"{key}={value}" for key, value in source["metadata"].items())
    notes = [f"({shortened(metadata)})" if metadata else "", source["failure"]["message"] if source["failure"] else ""]
    return "  ".join(filter(None, [_name(source), *notes]))
