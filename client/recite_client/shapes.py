"""Messages as models' SDKs make them, as plain data. The server reads their shapes."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from recite_client.errors import InvalidArgument

# Recite stores only text and warns of the rest, so a picture's bytes would only overflow the request.
MEDIA = ("image", "image_url", "input_image", "input_audio", "file", "input_file", "document")


def as_messages(given: object) -> list[Any]:
    """From the user's text, a message, a model's whole response, or any sequence of those."""
    if isinstance(given, str):
        return [{"role": "user", "content": given}]
    if isinstance(given, Iterable) and not isinstance(given, Mapping | BaseModel | bytes):
        return [message for each in given for message in as_messages(each)]
    if not isinstance(given, Mapping | BaseModel):
        raise InvalidArgument(f"A message must be text, a dict or an SDK's object, not {type(given).__name__}.")
    return [_without_media(_plain(given))]


def _plain(value: Any) -> Any:
    match value:
        case BaseModel():
            return _plain(value.model_dump(by_alias=True, exclude_none=True, warnings=False))
        case Mapping():
            return {name: _plain(each) for name, each in value.items()}
        case list() | tuple():
            return [_plain(each) for each in value]
        case bytes() | bytearray():
            return ""
        case _:
            return value


def _without_media(part: Any) -> Any:
    if not isinstance(part, dict):
        return part
    if part.get("type") in MEDIA:
        return {"type": part["type"]}
    holders = [name for name in ("content", "output") if isinstance(part.get(name), list)]
    return part | {name: [_without_media(each) for each in part[name]] for name in holders}
