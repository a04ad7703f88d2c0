"""CSV and its relatives: a line for each row, with the header's name before each value."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.fields import record_line
from recite.providers.documents.grid import row_line
from recite.providers.documents.limits import MAX_CHARACTERS, join_within_limit

if TYPE_CHECKING:
    from _csv import Reader

# A tie goes to the earlier: values hold commas more often than semicolons, as in "Tea;3,50".
_USUAL, _RARE = "\t;|,", "\x1f~^:"
_DECLARED = re.compile(r'"?sep=([^"\n ])"?\n', re.IGNORECASE)
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 100_000
# Years can head columns. Other numbers, dates and times are data.
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[\W_]*\d[\W\dTZ]*")

csv.field_size_limit(MAX_CHARACTERS)


def read_delimited(text: str) -> str:
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    reader = _reader(text, declared[1] if declared else _separator(text[:_SAMPLE_CHARACTERS]), strict=True)
    try:
        return join_within_limit(_lines(reader), "\n")
    except csv.Error:
        raise Unreadable(
            "damaged",
            f"The table is damaged: a quotation mark is misplaced or unclosed, by line {reader.line_num}. "
            "Mend it, or send the file as text/plain.",
        ) from None


def _reader(text: str, separator: str, *, strict: bool = False) -> "Reader":
    return csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(sample: str) -> str:
    """The one that cuts most rows into the same number of cells. csv.Sniffer gives up on rows of unequal length."""

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(row) for row in islice(filter(None, _reader(sample, separator)), _SAMPLE_ROWS)]
        alike = max(Counter(width for width in widths if width > 1).values(), default=0)
        if separator in _RARE:
            return alike if alike == len(widths) > 1 else 0, 0
        return sum(width > 1 for width in widths), alike

    best = max(_USUAL + _RARE, key=fit)
    return best if any(fit(best)) else ","


def _lines(reader: Iterator[list[str]]) -> Iterator[str]:
    filled = ([" ".join(cell.split()) for cell in row] for row in reader if any(map(str.strip, row)))
    opening = list(islice(filled, _SAMPLE_ROWS))
    # A sheet can start with titles, which fill only their first cell.
    titles = next((number for number, row in enumerate(opening) if any(row[1:])), 0)
    yield from (row[0] for row in opening[:titles])
    rows = chain(opening[titles:], filled)
    header = next(rows, [])
    yield row_line(header)
    if any(map(_FIGURE.fullmatch, header)):
        yield from map(row_line, rows)
    else:
        yield from (record_line(zip(chain(header, repeat("")), row, strict=False)) for row in rows)
