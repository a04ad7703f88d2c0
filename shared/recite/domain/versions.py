"""`If-Match`: a change that applies only to the version its caller saw."""

from recite.domain.errors import Stale


def require_version(expected: int | None, present: int) -> None:
    """Version 0 stands for something that does not exist."""
    if expected is not None and expected != present:
        found = f"the version is {present}" if present else "it does not exist"
        raise Stale(f"If-Match is {expected}, but {found}. Nothing was changed.")


def require_tag(expected: str | None, present: str, otherwise: str) -> None:
    """For an etag or an id, which unlike a version never comes back after a delete."""
    if expected is not None and expected != present:
        raise Stale(f"If-Match is {expected}, but {otherwise}. Nothing was changed.")
