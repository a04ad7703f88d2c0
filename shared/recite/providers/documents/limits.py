"""Bounds on what a small file may grow into."""

from collections.abc import Iterable

from recite.providers.documents.errors import Unreadable

MAX_CHARACTERS = 5_000_000
MAX_EXPANDED_BYTES = 100_000_000
MAX_DEPTH = 100_000


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(
            "too_large", f"The file is too large: it holds over {MAX_CHARACTERS:,} characters of text. Split it."
        )


def check_expansion(size: int) -> None:
    if size > MAX_EXPANDED_BYTES:
        raise Unreadable(
            "too_large", f"The file is too large: its content unpacks to over {MAX_EXPANDED_BYTES // 10**6} MB."
        )


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable("too_large", f"The file is too large: its parts nest over {MAX_DEPTH:,} deep.")


def join_within_limit(parts: Iterable[str], separator: str) -> str:
    """Stops drawing on `parts` as soon as they hold too much."""
    kept, length = [], 0
    for part in filter(None, parts):
        length += len(part)
        check_length(length)
        kept.append(part)
    return separator.join(kept)
