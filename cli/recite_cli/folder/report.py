"""What a sync has done so far."""

from dataclasses import dataclass, field
from typing import Literal

Outcome = Literal["added", "updated", "unchanged", "erased", "failed"]


@dataclass
class Report:
    """Lists hold document ids. `--json` prints this as it is."""

    folder: str
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    erased: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    """No longer in the folder, and not erased."""
    failed: dict[str, str] = field(default_factory=dict)
    """With the cause of each."""
    warnings: list[str] = field(default_factory=list)
    complete: bool = False
    """False if the sync stopped before it had tried every file."""
