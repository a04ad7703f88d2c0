"""What every format is read into, and how its values are brought within the server's limits."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from recite.api.fields import MAX_NAME_BYTES, MAX_TEXT_BYTES
from recite.api.v1.basics import EPOCH
from recite.store.keys import digest

_NOT_IN_LABELS = re.compile(r"[/?#%\x00-\x1f\x7f]|^\.\.?$")
_MILLISECONDS_FROM = 10**11
"""As seconds this is the year 5138."""


class Turn(NamedTuple):
    id: str
    """The same in every export, which is how the server knows what it has already."""
    role: str
    content: str
    said_at: datetime | None
    name: str | None = None


class Thread(NamedTuple):
    """A conversation, or one stated memory."""

    session: str
    turns: list[Turn]
    metadata: dict[str, Any]
    peer: str | None = None
    agent: str | None = None
    infer: bool = True


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_id(value: Any) -> str | None:
    return str(value) if isinstance(value, str | int) and str(value).strip() else None


def as_time(value: Any) -> datetime | None:
    """From ISO 8601, or from Unix seconds or milliseconds."""
    try:
        if isinstance(value, int | Decimal):
            moment = EPOCH + timedelta(milliseconds=int(value if value >= _MILLISECONDS_FROM else value * 1000))
        else:
            moment = datetime.fromisoformat(value)
    except (TypeError, ValueError, ArithmeticError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def as_past_time(value: Any) -> datetime | None:
    """A date in the future would outrank all that is said until then, and 0 stands for none."""
    moment = as_time(value)
    return moment if moment and EPOCH < moment < datetime.now(UTC) + timedelta(days=1) else None


def as_label(text: str) -> str:
    """One that has to change ends in a hash, so that two users never become one peer."""
    if len(text.encode()) <= MAX_NAME_BYTES and not _NOT_IN_LABELS.search(text):
        return text
    start = _NOT_IN_LABELS.sub("-", text).encode()[: MAX_NAME_BYTES - 13].decode(errors="ignore")
    return f"{start}-{digest(text)[:12]}"


def pieces(text: str) -> Iterator[str]:
    """The text in parts that each fit a message, cut at the widest break in the second half of each."""
    data, start = text.encode(), 0
    while len(data) - start > MAX_TEXT_BYTES:
        fits = data[start : start + MAX_TEXT_BYTES].decode(errors="ignore")
        cuts = (at + len(gap) for gap in ("\n\n", "\n", ". ", "。", " ") if (at := fits.rfind(gap, len(fits) // 2)) > 0)
        piece = fits[: next(cuts, None)]
        yield piece
        start += len(piece.encode())
    yield data[start:].decode()
