"""Masks credentials in the structured parts of a request."""

from typing import Any

from recite.text.credentials import MASK, mask_credentials
from recite.text.named_secrets import is_secret_field


def mask_metadata(value: Any, names: tuple[str, ...] = ()) -> Any:
    """`names` are those of the fields around `value`. All that a field such as `password` holds is a credential."""
    if isinstance(value, dict):
        return {key: mask_metadata(inner, (*names, key)) for key, inner in value.items()}
    if isinstance(value, list):
        return [mask_metadata(inner, names) for inner in value]
    # A small number is a count or a setting, such as a password's least length.
    if value is None or (not isinstance(value, str) and abs(value) < 100):
        return value
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    if any(is_secret_field(name, text) for name in names):
        return MASK
    # The name is read with the value, since it tells an order number from a card's.
    prefix = mask_credentials(names[-1][-40:])[0] + ": " if names else ""
    masked = mask_credentials(prefix + text)[0]
    masked = masked.removeprefix(prefix) if masked.startswith(prefix) else mask_credentials(text)[0]
    return value if masked == text else masked
