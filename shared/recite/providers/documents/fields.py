"""A value with its name, so that a passage which holds only a part of a table or a form still says what it is."""

from collections.abc import Iterable
from functools import lru_cache
from json.encoder import encode_basestring

from recite.providers.documents.limits import join_within_limit
from recite.text.credentials import mask_credentials
from recite.text.named_secrets import has_secret_name


def named_value(name: str, value: str) -> str:
    if _names_a_secret(name[-100:]):
        # Without quotes, a password of plain words would pass for prose and stay unmasked.
        return f'"{name}": {encode_basestring(value)}'
    return f"{name}: {value}" if name else value


def record_line(fields: Iterable[tuple[str, str]]) -> str:
    return join_within_limit(map(field_text, fields), " | ")


def field_text(field: tuple[str, str]) -> str:
    value = " ".join(field[1].split())
    return value and named_value(field[0], value)


@lru_cache(maxsize=4096)
def _names_a_secret(name: str) -> bool:
    return has_secret_name(name) and bool(mask_credentials(f'"{name}": "plain words"')[1])
