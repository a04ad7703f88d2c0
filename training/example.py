"""A pair of texts for one of the reader's tasks, with what the reader should make of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from recite.domain.candidates import Span
from recite.providers.reader.encoding import Task
from training.chats import Claim

Embed = Callable[[str], NDArray[Any]]
"""Gives a unit vector."""


@dataclass
class Example:
    task: Task
    first: str
    second: str
    held_out: bool
    source: str
    """`line` if it was written as a pair, `made` if code paired it, or else `chat`, `topic` or `revision`."""
    label: str | None = None
    flags: dict[str, bool] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    """The claims, carried words or echoes in the text that the task marks."""
    claims: list[Claim] | None = None
    shares: dict[str, float] | None = None
    """What each label should get, where `label` is only the likeliest."""
