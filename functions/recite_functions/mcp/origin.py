"""Which web pages may call. The Host header proves nothing, since a page can rebind its own name to this server."""

import re
from collections.abc import Collection

from recite.domain.errors import WrongCredential

_LOOPBACK = re.compile(r"https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?")


def check_origin(origin: str, allowed: Collection[str]) -> None:
    origin = origin.strip().lower()
    if origin not in allowed and "*" not in allowed and not _LOOPBACK.fullmatch(origin):
        raise WrongCredential(
            "This Origin is not allowed. Add it to RECITE_ALLOWED_ORIGINS, or to the stack's CorsOrigins."
        )
