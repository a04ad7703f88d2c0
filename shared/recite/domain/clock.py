"""Time is integer Unix milliseconds throughout."""

from datetime import datetime, timedelta

HOUR = 3_600_000
DAY = 24 * HOUR
END_OF_TIME = 2**53 - 1


def is_in_future(moment: int, now: int) -> bool:
    """By more than a caller's clock is likely to be off."""
    return moment > now + HOUR


def utc_offset_of(moment: datetime) -> int:
    """In seconds."""
    return int((moment.utcoffset() or timedelta()).total_seconds())


def next_written(now: int, previous: int) -> int:
    """A position in microseconds that follows `previous`, even when instances' clocks disagree."""
    return max(now * 1000, previous + 1)
