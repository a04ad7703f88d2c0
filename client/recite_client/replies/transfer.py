"""Exports and imports."""

from typing import Any

from recite_client.replies.base import Reply


class Header(Reply):
    kind: str = "recite-export"
    version: int
    agent: str
    exported_at: int


class ExportPage(Reply):
    header: Header
    discard: int = 0
    records: list[dict[str, Any]] = []
    notices: list[str] = []
    next_cursor: str | None = None


class Imported(Reply):
    agent: str
    done: int = 0
    added: int = 0
    present: int = 0
    skipped: int = 0
    notices: dict[str, int] = {}
    jobs: list[str] = []
