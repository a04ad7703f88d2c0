"""Follows a list from page to page."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from recite_client.calls import Found, Listing, fetch, send
from recite_client.errors import TooLarge
from recite_client.replies.base import Page

R = TypeVar("R")
T = TypeVar("T")
# A power of two, so that a page of half the size starts where the last one ended.
FIRST_PAGE_SIZE = 128


def numbered(path: str, reply: type[Page[T]], **filters: Any) -> Listing[T]:
    """The server refuses a page of large items that no reply could hold, so such a page is asked for in halves."""
    start, size = 0, FIRST_PAGE_SIZE
    while True:
        try:
            page = yield from fetch(path, reply, page=start // size + 1, page_size=size, **filters)
        except TooLarge:
            if size == 1:
                raise
            size //= 2
            continue
        for item in page.items:
            yield Found(item)
        start += size
        if start >= page.total:
            return


def by_cursor(
    path: str, reply: type[R], split: Callable[[R], tuple[Iterable[T], str | None]], params: Mapping[str, Any]
) -> Listing[T]:
    """`split` gives a page's items and the next page's cursor."""
    cursor = None
    while True:
        items, cursor = split((yield from send("GET", path, reply, params={**params, "cursor": cursor})))
        for item in items:
            yield Found(item)
        if not cursor:
            return
