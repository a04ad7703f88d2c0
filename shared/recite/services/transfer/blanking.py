"""Hides credentials in imported words without moving a citation. An earlier release masked fewer kinds."""

import re

from recite.api.transfer.peers import BLANK, Evidence
from recite.text.credentials import blank_credentials

BLANKED = "Overwrote credentials with asterisks."
_BLANKS = re.compile(f"{re.escape(BLANK)}+")


def blanked(text: str) -> str:
    return blank_credentials(text, BLANK)


def blanked_evidence(cited: Evidence, message: str | None) -> Evidence:
    """`message` is the stored text that it cites, or None for a correction.

    Its words are not searched for credentials, since the date or question that code added can make them look like one.
    """
    if message is None:
        return cited.model_copy(update={"text": blanked(cited.text)})
    text, content = message[cited.at.start : cited.at.start + len(cited.text)], cited.content
    for run in _BLANKS.finditer(text):
        content = content and content.replace(cited.text[run.start() : run.end()], run[0])
    return cited.model_copy(update={"text": text, "content": content})
