"""The pages of a PDF's text. A blank line ends each, so they are found again in the text alone."""

import re
from collections.abc import Iterator

from recite.text.credentials import MASK, blank_credentials, mask_credentials

PAGE_BREAK = "\n\n"


def pages_in(text: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """The number, from 1, of each page with text between the offsets, and where that text starts and ends."""
    first = 0
    for number, page in enumerate(text[:end].split(PAGE_BREAK), 1):
        if max(first, start) < first + len(page):
            yield number, max(first, start), first + len(page)
        first += len(page) + len(PAGE_BREAK)


def mask_pages(text: str) -> tuple[str, int]:
    """As `mask_credentials`, but a credential that runs over the end of a page leaves that end in place."""
    masked, count = mask_credentials(text)
    if masked.count(PAGE_BREAK) == text.count(PAGE_BREAK):
        return masked, count
    blanked, pages, start = blank_credentials(text, "\0"), [], 0
    for page in text.split(PAGE_BREAK):
        pages.append(mask_credentials(re.sub("\0+", MASK, blanked[start : start + len(page)]))[0])
        start += len(page) + len(PAGE_BREAK)
    return PAGE_BREAK.join(pages), count
