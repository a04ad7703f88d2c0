"""A table as a line for each row, in which every value keeps its column."""

from collections.abc import Iterable

from recite.providers.documents.errors import Unreadable
from recite.providers.documents.layout import Layout
from recite.providers.documents.limits import MAX_CELLS, MAX_EXPANDED_BYTES, check_length

# A longer cell holds prose, as in a table that lays out a page. It keeps its lines and is not repeated.
_LONGEST_VALUE = 500
_WIDEST_SPAN = 1000
MAX_COLUMNS = 20_000
# Even an empty cell takes time.
_CELL_WORK = MAX_EXPANDED_BYTES // MAX_CELLS


def row_line(cells: Iterable[str]) -> str:
    """An empty cell keeps its bar, so that the next value stays in its column."""
    return " |".join(f" {cell}" if cell else "" for cell in cells).strip(" ")


class Grid:
    """A merged cell's value is repeated in each row and column that it covers."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._row: list[str] = []
        self._row_length = 0
        self._own: list[str] = []
        self._above: list[str] = []
        self._rows_left: dict[int, int] = {}

    @property
    def has_cells(self) -> bool:
        return bool(self._own)

    def add(self, text: str, columns: int = 1, rows: int = 1) -> None:
        self._fill_spanned()
        self._own.append(text)
        for position in range(min(max(columns, 1), _WIDEST_SPAN)):
            if rows > 1:
                self._rows_left[len(self._row)] = rows
            self._put(_repeated(text) if position else text)

    def add_from_above(self, columns: int) -> None:
        self.add(self._value_above(), columns)

    def add_from_left(self) -> None:
        self._put(_repeated("".join(self._row[-1:])))

    def end_row(self) -> None:
        if not self._own and not self._rows_left:
            return
        last = max(self._rows_left, default=-1)
        while len(self._row) <= last:
            self._put(self._value_above() if len(self._row) in self._rows_left else "")
        self._layout.break_line()
        if len(self._own) == 1 and set(self._row) <= {self._own[0]}:
            # A heading across the table, or a box around some text.
            self._layout.write(self._own[0])
        elif any(self._own):
            cells = (" ".join(cell.split()) if len(cell) <= _LONGEST_VALUE else cell for cell in self._row)
            self._layout.write(row_line(cells))
        self._layout.break_line()
        self._rows_left = {column: left - 1 for column, left in self._rows_left.items() if left > 1}
        self._above, self._row, self._own, self._row_length = self._row, [], [], 0

    def end_group(self) -> None:
        """No cell reaches from a table's head into its body."""
        self.end_row()
        self._rows_left = {}

    def _fill_spanned(self) -> None:
        while len(self._row) in self._rows_left:
            self._put(self._value_above())

    def _value_above(self) -> str:
        return _repeated("".join(self._above[len(self._row) : len(self._row) + 1]))

    def _put(self, text: str) -> None:
        self._row_length += len(text) + 1
        check_length(self._row_length)
        if len(self._row) == MAX_COLUMNS:
            raise Unreadable("too_large", f"The file is too large: a table has over {MAX_COLUMNS:,} columns.")
        self._layout.spend(_CELL_WORK + len(text))
        self._row.append(text)


def _repeated(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else ""
