"""Finds the JSON in what the user names: a file, a zip or a folder."""

import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from recite_cli.encoding import encoding_of
from recite_cli.transfer.checking import BadInput

ZIP = b"PK"
HEAD_BYTES = 4096
MAX_ZIP_DEPTH = 2
"""A large export comes as a zip of zips."""
OTHER_FILES = "Skipped files that hold no conversations or memories."


class JsonFile(NamedTuple):
    name: str
    data: IO[bytes]
    """Open until the next file is asked for."""


def is_history(path: Path) -> bool:
    """Whether it is for this package, and not for the reader of Recite's own exports."""
    if path.is_dir():
        return True
    with reading(str(path)), path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    text = _text(head)
    return head.startswith(ZIP) or (text.startswith(("[", "{")) and not _starts_with_record(text))


def json_files(path: Path, notices: Counter[str]) -> Iterator[JsonFile]:
    for each in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        with reading(str(each)), each.open("rb") as file:
            yield from _within(str(each), file, notices, depth=0, named=each == path)


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise BadInput(name, f"The zip is damaged or cut short ({error}). Download it again.") from None
    except NotImplementedError as error:
        raise BadInput(name, f"{error}. Unpack the zip, and import the folder.") from None
    except OSError as error:
        raise BadInput(name, f"It cannot be read: {error.strerror or error}.") from None


def _within(name: str, file: IO[bytes], notices: Counter[str], depth: int, named: bool = False) -> Iterator[JsonFile]:
    head = file.read(HEAD_BYTES)
    file.seek(0)
    # Office documents that the user uploaded are zips too.
    if head.startswith(ZIP) and (named or name.lower().endswith(".zip")) and depth < MAX_ZIP_DEPTH:
        with zipfile.ZipFile(file) as archive:
            for member in sorted(archive.infolist(), key=lambda each: each.filename):
                if member.flag_bits & 1:
                    raise BadInput(name, "The zip has a password. Unpack it, and import the folder.")
                if not member.is_dir():
                    with archive.open(member) as inner:
                        yield from _within(f"{name}/{member.filename}", inner, notices, depth + 1)
    elif named or is_named_for_conversations(name) or _text(head).startswith(("[", "{")):
        yield JsonFile(name, file)
    else:
        notices[OTHER_FILES] += 1


def is_named_for_conversations(name: str) -> bool:
    """Keys say what a file holds. Only when damage hides them does its name say that it mattered."""
    return Path(name).match("conversations*.json")


def _text(head: bytes) -> str:
    return head.decode(encoding_of(head), errors="replace").lstrip()


def _starts_with_record(text: str) -> bool:
    try:
        return text.startswith("{") and "kind" in json.loads(text.splitlines()[0])
    except (ValueError, RecursionError):
        return bool(re.match(r'\{\s*"kind"', text))
