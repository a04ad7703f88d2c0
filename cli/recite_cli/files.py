"""Reads a file, or standard input, up to a limit."""

import sys

import click


class Unsendable(Exception):
    """Its words complete a sentence about the file."""


def read_bytes(file: str, most: int) -> bytes:
    """`file` is a path, or `-`."""
    if file == "-" and sys.stdin is None:
        raise click.UsageError("Standard input is closed.")
    with click.open_file(file, "rb") as stream:
        return bytes(stream.read(most))


def read_document(file: str) -> bytes:
    # Imported on use, since it loads pydantic, which most commands do without.
    from recite.api.v1.sources import MAX_UPLOAD_BYTES

    try:
        data = read_bytes(file, MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise Unsendable(f"cannot be read: {error.strerror}") from error
    if not data:
        raise Unsendable("is empty")
    if len(data) > MAX_UPLOAD_BYTES:
        raise Unsendable(f"is over the limit of {MAX_UPLOAD_BYTES // 2**20} MB")
    return data
