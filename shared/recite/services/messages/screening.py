"""Masks the credentials in a write, and finds what would quarantine it."""

from typing import Any, NamedTuple

from recite.api.v1.messages import NewMessages
from recite.api.v1.new_message import NewMessage, Utterance
from recite.store.keys import digest
from recite.text.credentials import mask_credentials
from recite.text.injection import injection_reason
from recite.text.metadata import mask_metadata


class ScreenedMessage(NamedTuple):
    given: NewMessage
    utterances: list[Utterance]
    id_hash: str | None
    was_masked: bool
    quarantine: str | None


class Screened(NamedTuple):
    messages: list[ScreenedMessage]
    metadata: dict[str, Any]


def screen(new: NewMessages) -> Screened:
    return Screened([_screened(message) for message in new.messages], mask_metadata(new.metadata))


def _screened(message: NewMessage) -> ScreenedMessage:
    masked = [(each, *mask_credentials(each.content)) for each in message.utterances]
    utterances = [each._replace(content=text) for each, text, _ in masked]
    reasons = (injection_reason(text) for each in utterances for text in (each.content, each.name or ""))
    identity = message.identity if utterances else None
    was_masked = any(count for _, _, count in masked)
    return ScreenedMessage(
        message, utterances, identity and digest(identity), was_masked, next(filter(None, reasons), None)
    )
