"""Reads a document that is to be ingested."""

from recite.api.v1.sources import MAX_UPLOAD_BYTES
from recite_cli.commands.options import read_bytes


class Unsendable(Exception):
    """Its words complete a sentence about the file."""


def read_document(file: str) -> bytes:
    """`file` is a path, or `-`."""
    try:
        data = read_bytes(file, MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise Unsendable(f"cannot be read: {error.strerror}") from error
    if not data:
        raise Unsendable("is empty")
    if len(data) > MAX_UPLOAD_BYTES:
        raise Unsendable(f"is over the limit of {MAX_UPLOAD_BYTES // 2**20} MB")
    return data
