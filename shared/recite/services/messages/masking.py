"""Masks credentials in the structured parts of a request."""

from typing import Any

from recite.text.credentials import mask_credentials


def mask_metadata(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: mask_metadata(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [mask_metadata(inner, name) for inner in value]
    if not isinstance(value, str):
        return value
    # A password is known only by the name beside it, so the two are read as an assignment.
    prefix = mask_credentials(name)[0] + "="
    masked = mask_credentials(prefix + value)[0]
    return masked.removeprefix(prefix) if masked.startswith(prefix) else mask_credentials(value)[0]
