"""A value with its name, so that a passage which holds only a part of a table or a form still says what it is."""

import json
from collections.abc import Iterable
from functools import lru_cache

from recite.providers.documents.limits import join_within_limit
from recite.text.credentials import mask_credentials


def named_value(name: str, value: str) -> str:
    if _names_a_secret(name[-100:]):
        # Without quotes, a password of plain words would pass for prose and stay unmasked.
        return f'"{name}": {json.dumps(value, ensure_ascii=False)}'
    return f"{name}: {value}" if name else value


def record_line(fields: Iterable[tuple[str, str]]) -> str:
    values = ((name, " ".join(value.split())) for name, value in fields)
    return join_within_limit((named_value(name, value) for name, value in values if value), " | ")


@lru_cache(maxsize=4096)
def _names_a_secret(name: str) -> bool:
    return bool(mask_credentials(f'"{name}": "plain words"')[1])
