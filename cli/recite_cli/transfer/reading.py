"""Reads an export file."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from recite.api.json_text import whole_characters
from recite.api.transfer.basics import Strict
from recite.api.transfer.records import VERSION, End, Header
from recite_cli.encoding import encoding_of
from recite_cli.transfer.checking import BadInput, Line, explain

S = TypeVar("S", bound=Strict)
SQLITE = b"SQLite format 3\0"


class ExportFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            start = file.read(len(SQLITE))
        if start == SQLITE:
            raise BadInput(str(path), "This is an SQLite database. If it is Marina's, add --from marina.")
        self._encoding = encoding_of(start)
        where, fields = next(self._parsed(), Line("line 1", None))
        if _kind(fields) != "recite-export":
            raise BadInput(where, 'An export starts with a record of the kind "recite-export".')
        if isinstance(version := fields.get("version"), int) and not 1 <= version <= VERSION:
            raise BadInput(where, f"This release reads versions up to {VERSION}, not {version}. Upgrade Recite.")
        self.agent = _as(Header, Line(where, fields)).agent

    def lines(self) -> Iterator[Line]:
        """Those between the header and the end record."""
        lines, counts = self._parsed(), Counter[str]()
        line = next(lines)
        for line in lines:
            if _kind(line.fields) == "end":
                break
            yield line
            counts[line.fields["kind"]] += 1
        else:
            raise BadInput(line.where, "The file stops here without its end record, so it was cut short.")
        promised = Counter(_as(End, line).counts)
        for kind in (promised - counts) + (counts - promised):
            raise BadInput(line.where, f"It counts {promised[kind]} {kind} records, but the file has {counts[kind]}.")
        for extra in lines:
            raise BadInput(extra.where, "Nothing may follow the end record. Import each export by itself.")

    def _parsed(self) -> Iterator[Line]:
        number = 0
        with self._path.open(encoding=self._encoding, errors="surrogateescape") as file:
            try:
                for number, text in enumerate(file, start=1):
                    if text.strip():
                        yield Line(f"line {number}", _parse(f"line {number}", text))
            except UnicodeError:
                raise BadInput(f"after line {number}", "The file is not valid UTF-16. It may be cut short.") from None


def _parse(where: str, text: str) -> Any:
    if "\0" in text:
        raise BadInput(where, "This is not UTF-8, nor UTF-16 with a byte-order mark. Save the file as UTF-8.")
    try:
        return from_json(whole_characters(text.strip().encode().decode()), allow_inf_nan=False)
    except UnicodeEncodeError:
        raise BadInput(where, "This is not valid UTF-8. Save the file as UTF-8.") from None
    except ValueError as error:
        raise BadInput(where, f"This is not valid JSON: {str(error).replace('line 1 ', '')}.") from None


def _kind(fields: Any) -> Any:
    return fields.get("kind") if isinstance(fields, dict) else None


def _as(shape: type[S], line: Line) -> S:
    try:
        return shape.model_validate(line.fields)
    except ValidationError as error:
        raise BadInput(line.where, explain(error)) from None
