"""The opaque ids of /v1."""

import secrets
from typing import Literal


def new_id(prefix: Literal["mem", "msg", "rev"]) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"
