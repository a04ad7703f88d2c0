"""What the server and the command line both know about errors."""

from collections.abc import Mapping
from typing import Any

# Headers, because callers rely on the fields and codes of an error's body.
REASON_HEADER = "Recite-Reason"
RECORD_HEADER = "Recite-Record"
NO_ROUTE = "no_route"
KEY_EXPIRED = "key_expired"
USE_AN_UPLOAD = "A file over 3 MB goes through POST /v1/ingest/uploads."
# Some of pydantic's messages quote the input, however long it is.
_MESSAGE_CHARACTERS = 500


def issue_sentence(path: str, issue: Mapping[str, Any]) -> str:
    """One of pydantic's errors, about the field that the reader knows as `path`."""
    if issue["type"] == "value_error":
        return f"{path} {issue['msg'].removeprefix('Value error, ')}."
    return f"{path}: {issue['msg'][:_MESSAGE_CHARACTERS]}."
