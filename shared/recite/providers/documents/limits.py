"""Bounds on what a small file may grow into."""

from collections.abc import Iterable

from recite.providers.documents.errors import Unreadable

MAX_CHARACTERS = 5_000_000
MAX_EXPANDED_BYTES = 100_000_000
MAX_DEPTH = 100_000
MAX_CELLS = 1_000_000
# An element costs time whether or not it holds text. Even a formatted cell of one digit needs fewer.
ELEMENTS_A_CHARACTER = 50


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


def check_markup(elements: int, characters: int, free: int) -> None:
    """Takes the counts so far, so that the rest of such a file goes unread. `free` elements need no text."""
    if elements > free + ELEMENTS_A_CHARACTER * characters:
        raise Unreadable("too_large", f"The file is too large: it has over {free:,} tags with hardly any text in them.")


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable("too_large", f"The file is too large: its tables have over {MAX_CELLS:,} cells. Split it.")


def join_within_limit(parts: Iterable[str], separator: str) -> str:
    """Stops drawing on `parts` as soon as they hold too much."""
    kept, length = [], 0
    for part in filter(None, parts):
        length += len(part)
        check_length(length)
        length += len(separator)
        kept.append(part)
    return separator.join(kept)
