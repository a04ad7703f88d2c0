"""A conversation is a tree, since each edit and each regenerated reply forks it. One branch was kept."""

from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

from recite.api.v1.basics import EPOCH
from recite.store.keys import digest
from recite_cli.histories.turns import Thread, Turn, as_label

MAX_TITLE_CHARACTERS = 200
ATTACHMENTS = "Skipped images, recordings and attached files."
HIDDEN = "Skipped system and hidden messages."
THINKING = "Skipped the model's thinking."
TOOLS = "Skipped tool calls and their results."
UNKNOWN = "Skipped content of an unknown kind."
NO_TEXT = "Skipped messages without text."


class Node(NamedTuple):
    parent: str | None
    said_at: datetime | None
    message: dict[str, Any]


def kept_branch(nodes: dict[str, Node], leaf: str | None, notices: Counter[str]) -> list[str]:
    """From its first node to `leaf`, or else to the newest leaf."""
    if leaf not in nodes:
        parents = {node.parent for node in nodes.values()}
        leaf = _newest(nodes, [key for key in nodes if key not in parents] or list(nodes))
    branch: dict[str, None] = {}
    while leaf is not None and leaf not in branch:
        branch[leaf] = None
        leaf = nodes[leaf].parent
        if leaf is not None and leaf not in nodes:
            notices["Messages whose parent is missing follow the last one before the gap."] += 1
            gap = min(node.said_at or EPOCH for node in nodes.values() if node.parent == leaf)
            leaf = _newest(nodes, [key for key, node in nodes.items() if node.said_at and node.said_at < gap])
    if left := sum(1 for key, node in nodes.items() if node.message and key not in branch):
        notices["Skipped messages on branches that were edited or regenerated away."] += left
    return list(reversed(branch))


def conversation(
    origin: str, key: str | None, title: Any, started: datetime | None, turns: list[Turn], notices: Counter[str]
) -> Thread:
    """A session is read in the order of its dates, so no turn is dated before the one that it follows."""
    last = turns[0].said_at if turns else None
    last = last or min(filter(None, [started, *(turn.said_at for turn in turns)]), default=None)
    dated = []
    for turn in turns:
        if turn.said_at is None and last:
            notices["Messages without a usable date take that of the one before, or of their conversation."] += 1
        last = max(filter(None, [last, turn.said_at]), default=None)
        dated.append(turn._replace(said_at=last))
    metadata = {"imported_from": origin}
    if isinstance(title, str) and title:
        metadata["title"] = title[:MAX_TITLE_CHARACTERS]
    key = key or digest(repr([(each.id, each.content, str(each.said_at)) for each in turns[:1]]))
    return Thread(as_label(f"{origin}-{key}"), dated, metadata)


def _newest(nodes: dict[str, Node], keys: list[str]) -> str | None:
    """Of equals, the last in the file."""
    return max(reversed(keys), key=lambda key: nodes[key].said_at or EPOCH, default=None)
