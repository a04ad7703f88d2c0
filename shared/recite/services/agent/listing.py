"""Writes a status, its warnings and a list of items as plain text within a budget."""

from collections.abc import Sequence
from typing import NamedTuple

from recite.api.v1.context import ContextStatus
from recite.services.agent.items import Item
from recite.services.agent.lines import quoted, quoted_start
from recite.services.ask.context import CUT
from recite.services.ask.disputes import DISPUTED, MORE_DISPUTES
from recite.services.ask.packing import BYTES_A_TOKEN, CLOSING, OPENING

MIN_TOKENS = 10
"""The longest status line fits in this."""
WARNINGS_SHARE = 0.4
"""Warnings get what the first item leaves of the budget, or this share if that item must be cut anyway."""


class Listing(NamedTuple):
    status: ContextStatus
    warnings: Sequence[str]
    items: Sequence[Item]
    essential: int
    """How many of the leading items must be there in full for the status to be `ready`."""


def write(listing: Listing, max_tokens: int) -> str:
    # Those two speak of a field that the text does not have. Here the sides of a dispute are items.
    warnings = [each for each in listing.warnings if each not in (DISPUTED, MORE_DISPUTES)]
    text, whole = _within(listing.status, warnings, listing.items, max_tokens * BYTES_A_TOKEN)
    if whole < min(listing.essential, len(listing.items)):
        status = "partial" if listing.status == "ready" else listing.status
        text, _ = _within(status, [*dict.fromkeys([CUT, *warnings])], listing.items, max_tokens * BYTES_A_TOKEN)
    return text


def _within(status: ContextStatus, warnings: Sequence[str], items: Sequence[Item], budget: int) -> tuple[str, int]:
    """The text, and how many items from the first it holds in full."""
    head = [f"status: {status}"]
    spare = budget - _size([OPENING, _start(items[0]) + quoted(items[0].text), CLOSING]) if items else budget
    for line in (f"warning: {' '.join(each.split())}" for each in warnings):
        if _size([*head, line]) <= (spare if spare >= _size(head[:1]) else WARNINGS_SHARE * budget):
            head.append(line)
    room, lines, whole = budget - _size([*head, OPENING, CLOSING]), list[str](), 0
    for place, item in enumerate(items):
        start = _start(item)
        line = start + quoted(item.text)
        if _size([line]) <= room:
            whole += whole == place
        elif place > 0:
            continue
        elif cut := quoted_start(item.text, room - _size([start])):
            line = start + cut
        else:
            break
        lines.append(line)
        room -= _size([line])
    return "\n".join([*head, OPENING, *lines, CLOSING] if lines else head), whole


def _start(item: Item) -> str:
    return f"[{item.id}] {item.origin}: "


def _size(lines: Sequence[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
