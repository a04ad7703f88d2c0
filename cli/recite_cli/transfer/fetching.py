"""Writes an export file from the server's pages."""

import json
import os
from collections import Counter
from collections.abc import Callable
from typing import IO, Any

from recite.api.transfer.records import End
from recite_cli.api import Api, reporting

# JSON allows these bare, but some tools end a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@reporting()
def fetch_export(
    api: Api, file: IO[bytes], advance: Callable[[int], object], peer: str | None = None
) -> tuple[int, list[str]]:
    """Returns the number of records, and the server's notices. `file` must be able to seek."""
    written: list[tuple[int, str]] = []
    notices: list[str] = []
    for number, page in enumerate(each.to_dict() for each in api.client.transfer.pages(peer=peer)):
        if number == 0:
            file.write(_line(page["header"]))
        if discard := page["discard"]:
            file.seek(written[-discard][0])
            file.truncate()
            del written[-discard:]
        for record in page["records"]:
            written.append((file.tell(), record["kind"]))
            file.write(_line(record))
        advance(len(page["records"]) - discard)
        notices += page["notices"]
    file.write(_line(End(counts=Counter(kind for _, kind in written)).model_dump()))
    return len(written), list(dict.fromkeys(notices))


def _line(fields: Any) -> bytes:
    # Windows PowerShell's > would read anything but ASCII in the console's code page.
    text = json.dumps(fields, ensure_ascii=os.name == "nt", separators=(",", ":"))
    return text.translate(_LINE_BREAKS).encode() + b"\n"
