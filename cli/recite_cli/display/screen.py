"""Lines and tables. All text comes through here as `Text`, which rich never reads as markup."""

import sys
from collections.abc import Iterable, Sequence

import click
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from recite_cli.display.text import printable

GAP = 2
NARROWEST_LAST_COLUMN = 24
UNWRAPPED = 1_000_000
COLOURS = {
    **dict.fromkeys(["ready", "succeeded", "current"], "green"),
    **dict.fromkeys(["partial", "conflicted", "disputed", "withheld", "quarantined", "queued", "running"], "yellow"),
    **dict.fromkeys(["insufficient_evidence", "failed", "withdrawn"], "red"),
    "superseded": "dim",
}

Cell = str | int | Text


def styled(text: str, style: str) -> Text:
    return Text(printable(text), style)


def state(word: str) -> Text:
    return styled(word, COLOURS.get(word, ""))


def line(*parts: Cell, indent: int = 0) -> None:
    _print(Padding(Text.assemble(*map(_text, parts)), (0, 0, 0, indent), expand=False))


def command(words: str) -> None:
    """Never wrapped, so that it can be copied."""
    _echo(f"  {printable(words)}")


def table(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Only the last column wraps. Where that leaves it too little room, each row becomes a list of fields."""
    titles, cells = [styled(header, "bold") for header in headers], [list(map(_text, row)) for row in rows]
    *fixed, last = (max(cell.cell_len for cell in column) for column in zip(titles, *cells, strict=True))
    if sum(fixed) + GAP * len(fixed) + min(last, NARROWEST_LAST_COLUMN) <= _console().width:
        _print(_grid([titles, *cells]))
        return
    for row in cells:
        fields(zip(headers, row, strict=True))
        line()


def fields(pairs: Iterable[tuple[str, Cell | None]]) -> None:
    """Leaves out those with no value."""
    _print(_grid([[styled(name, "bold"), _text(value)] for name, value in pairs if value is not None and value != ""]))


def remark(message: str) -> None:
    """On standard error, which leaves a piped table nothing but its rows."""
    click.echo(printable(message), err=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        remark(f"Warning: {warning}")


def _text(cell: Cell) -> Text:
    return cell if isinstance(cell, Text) else styled(str(cell), "")


def _grid(rows: Sequence[Sequence[Text]]) -> Table:
    grid = Table.grid(padding=(0, GAP, 0, 0))
    for _ in rows[0][:-1]:
        grid.add_column(no_wrap=True, overflow="fold")
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _console() -> Console:
    """A pipe gets a whole row on each line, for grep."""
    console = Console()
    if not console.is_terminal:
        return Console(width=UNWRAPPED)
    return Console(color_system=None) if console.no_color else console


def _print(renderable: RenderableType) -> None:
    console = _console()
    with console.capture() as capture:
        console.print(renderable)
    _echo("\n".join(each.rstrip() for each in capture.get().splitlines()))


def _echo(text: str) -> None:
    encoding = sys.stdout.encoding
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), color=True)
