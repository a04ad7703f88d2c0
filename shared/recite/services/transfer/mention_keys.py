"""Turns the key of a mention into the spot that a file names, and back."""

from recite.api.transfer.peers import Spot
from recite.store.keys import Namespace
from recite.store.memory_items import MENTION, quote_key


def location_of(mention_key: str) -> Spot:
    origin, start, *number = mention_key.removeprefix(MENTION).split("#")
    return Spot(origin=origin, start=int(start), number=int(number[0]) if number else None)


def mention_key(namespace: Namespace, spot: Spot) -> str:
    key = quote_key(namespace, MENTION, spot.origin, spot.start).sk
    return key if spot.number is None else f"{key}#{spot.number:04d}"
